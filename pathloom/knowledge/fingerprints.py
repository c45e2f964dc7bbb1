"""Know a pathway again under another name, without keeping its content."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from pathloom.model.pathway import Pathway
from pathloom.result import Result

# In a result's provenance: the fingerprint, by key, of each pathway that its model learned from.
TRAINED_ON = "trained_on"
# Likewise: the key of the pathway that the result answers, if that is one of them.
LEARNED = "learned"
# Likewise: the inputs, such as annotations, that a method read beside the interactome.
KNOWLEDGE = "knowledge"
PATTERN = r"^[1-9][0-9]{0,8}( [0-9a-f]{8})+$"
SAMPLE_SIZE = 20
# Resolving ids anew changes a few interactions, so a copy need not be exact.
LEAST_JACCARD = 0.7
# Sources and targets that overlap this much with a pathway's ask for that pathway.
LEAST_TERMINAL_JACCARD = 0.5


def fingerprint(pathway: Pathway) -> str:
    """How many interactions it has, and the least of their hashes: a sample (Broder 1997)."""
    hashes = _hashes(pathway)
    return " ".join([str(len(hashes)), *sorted(hashes)[:SAMPLE_SIZE]])


def is_among(pathway: Pathway, fingerprints: Mapping[str, str]) -> bool:
    """Whether one of these pathways has the same key, or mostly the same interactions.

    >>> wnt = Pathway("lab", "wnt", "Wnt", ("FZD1", "LEF1"), (("FZD1", "LEF1"),))
    >>> is_among(wnt, {"other:name": fingerprint(wnt)})
    True
    """
    if pathway.key in fingerprints:
        return True
    own = _hashes(pathway) if fingerprints else set()
    for size, *sample in map(str.split, fingerprints.values()):
        shared = min(int(size) * len(own.intersection(sample)) / len(sample), len(own))
        if shared >= LEAST_JACCARD * (int(size) + len(own) - shared):
            return True
    return False


def mark_learned(result: Result, pathway: Pathway | None, others: Iterable[Pathway] = ()) -> None:
    """Have a result say so if its model learned the pathway that it was asked for.

    That is ``pathway``, or one of the ``others`` whose receptors and regulators were typed out.
    """
    trained_on = result.provenance.get(TRAINED_ON)
    if not trained_on or LEARNED in result.provenance:
        return
    asked = {*result.sources, *result.targets}

    def has_these_terminals(other: Pathway) -> bool:
        own = {*other.receptors, *other.regulators}
        return len(own & asked) > LEAST_TERMINAL_JACCARD * len(own | asked)

    for each in filter(None, [pathway, *filter(has_these_terminals, others)]):
        if is_among(each, trained_on):
            result.provenance[LEARNED] = each.key
            result.notes[:0] = learned_notes([result])
            return


def learned_notes(results: Iterable[Result]) -> list[str]:
    """What must be said wherever these results, or something made of them, are shown."""
    keys = {result.provenance[LEARNED] for result in results if LEARNED in result.provenance}
    return [
        f"The model learned from {key} itself, so the result partly recalls that pathway."
        for key in sorted(keys)
    ]


def training_behind(results: Iterable[Result]) -> dict[str, Any]:
    """The provenance that a result inherits from those it was made of."""
    behind = [result.provenance for result in results]
    inherited = {
        TRAINED_ON: {
            key: text for each in behind for key, text in each.get(TRAINED_ON, {}).items()
        },
        LEARNED: next((each[LEARNED] for each in behind if LEARNED in each), None),
        KNOWLEDGE: sorted({name for each in behind for name in each.get(KNOWLEDGE, ())}),
    }
    return {name: value for name, value in inherited.items() if value}


def _hashes(pathway: Pathway) -> set[str]:
    texts = ("\0".join(sorted(pair)).encode() for pair in pathway.interactions)
    return {hashlib.blake2b(text, digest_size=4).hexdigest() for text in texts}
