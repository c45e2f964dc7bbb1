"""Which proteins a perturbation that is stated in words switches on or off."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

Effects = dict[str, int]
Words = tuple[str, ...]

_LOWERS = re.compile(
    r"ko|kd|knock(out|down)|s[ih]rna|crispri|silencing|ablation|deficien(cy|t)|deletion|null"
    r"|deplet(ion)?|inactivation|(drug)?inhibit(ion|or)|domneg|dn|defectivemutant|antagonist"
    r"|blockade|withdrawal|off"
)
_RAISES = re.compile(
    r"oe|overexpression|crispra|(drug)?acti?vation|induc(ed|tion)|hyperactive|activemutant"
    r"|agonist|stimulation|on"
)
# A mutant may have lost its function or gained one.
_UNCLEAR = re.compile(r"mut|mutant|mutation|knockin|truncat(ed|ion)|unk")
_DOSE = re.compile(r"^[\d.]+ ?([pnuµμm]?(M|g/ml|g/mL)|U/ml) (of )?")
_DONE_TO = re.compile(r"^(\S+) (?:of|against) (\S+)")
_SIGNED = re.compile(r"([^\s,;=]+)\s*=\s*([+-]?1)\b")


class Perturbations:
    """Reads ``EGFR=-1``, a gene with what was done to it, a drug, or a ligand.

    ``protein_of`` gives a name's id, or None. ``compounds`` has the signs of each compound's
    primary targets by id, and serves for whatever the bundled table of agents lacks.
    """

    def __init__(
        self, protein_of: Callable[[str], str | None], compounds: Mapping[str, Effects]
    ) -> None:
        self._protein_of = protein_of
        self._agents = {_words(name): effects for name, effects in compounds.items()}
        for name, effects in _agents().items():
            ids = {protein_of(symbol): sign for symbol, sign in effects.items()}
            self._agents[name] = {each: sign for each, sign in ids.items() if each}

    def effects(self, text: str) -> Effects:
        """The sign of each protein that was acted on. It is empty if the words do not tell."""
        if stated := _SIGNED.findall(text):
            return {each: int(sign) for name, sign in stated if (each := self._protein_of(name))}
        text = _DONE_TO.sub(r"\2 \1", _DOSE.sub("", text.strip()))
        first, _, rest = text.partition(" ")
        verb = _verb(_words(rest))
        if verb is not None and (protein := self._protein_of(first)):
            return {protein: verb} if verb else {}
        words = _words(text)
        for length in range(len(words), 0, -1):
            if effects := self._agents.get(words[:length]):
                way = -1 if _verb(words[length:]) == -1 and max(effects.values()) > 0 else 1
                return {each: way * sign for each, sign in effects.items()}
        return {protein: 1} if not rest and (protein := self._protein_of(first)) else {}


def _verb(words: Words) -> int | None:
    """What the first of these words does to a protein: 1, -1, 0 if unclear, or None if nothing."""
    for word in (*words[:1], "".join(words[:2])):
        for pattern, sign in ((_LOWERS, -1), (_RAISES, 1), (_UNCLEAR, 0)):
            if pattern.fullmatch(word):
                return sign
    return None


def _words(text: str) -> Words:
    return tuple(re.findall(r"[a-z0-9]+|[\u03b1-\u03c9]", text.lower()))


@cache
def _agents() -> dict[Words, Effects]:
    table = pd.read_csv(Path(__file__).with_name("agents.tsv"), sep="\t", comment="#").fillna("")
    return {
        _words(name): dict.fromkeys(on.split(), 1) | dict.fromkeys(off.split(), -1)
        for names, on, off in table.itertuples(index=False)
        for name in names.split("|")
    }
