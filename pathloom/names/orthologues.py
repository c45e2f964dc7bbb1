"""Recognise a list of mouse genes, and read it as their human orthologues."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import pandas as pd

from pathloom.names.index import ORTHOLOGUE
from pathloom.names.verdicts import Kind, Verdict
from pathloom.organisms import accession_age

Judge = Callable[[str], Verdict]


class HumanNames(Protocol):
    def match(self, name: str) -> tuple[Kind, list[str]]: ...

    def symbol(self, protein: str) -> str: ...


class Orthologues:
    """Each mouse symbol or id, with its human genes as ``symbol|Entrez id``."""

    def __init__(self, names: HumanNames, tables: Sequence[pd.DataFrame]) -> None:
        self._names = names
        self._tables = [table[table["kind"] == ORTHOLOGUE] for table in tables]

    @cached_property
    def _human(self) -> dict[str, list[str]]:
        genes: dict[str, list[str]] = {}
        symbols: dict[str, str] = {}
        for table in self._tables:
            for mouse, gene in zip(table["name"].tolist(), table["protein"].tolist(), strict=True):
                if "|" in gene:
                    genes.setdefault(mouse, []).append(gene)
                else:
                    symbols[mouse] = gene
        # An Ensembl or Entrez id leads to the mouse's symbol, and that to the human genes.
        return genes | {key: genes[symbol] for key, symbol in symbols.items() if symbol in genes}

    def reconsider(self, verdicts: list[Verdict], judge: Judge) -> list[Verdict]:
        """Turn a list's verdicts as human names into those for the organism that fits it better.

        Only names that belong to one organism alone are evidence: ``C3`` and ``1956`` are not.
        """
        # An interactome that itself goes by mouse symbols needs no orthologue.
        open_names = (each for each in verdicts if each.protein != each.given.strip())
        mouse = {v.given: self._translated(v, judge) for v in open_names if self.has(v.given)}
        if not mouse:
            return verdicts
        for_mouse = [v for v in verdicts if v.given in mouse and not self._is_human(v.given)]
        for_human = [v for v in verdicts if v.given not in mouse and self._is_symbol(v.given)]
        if len(for_mouse) <= len(for_human):
            stray = {each.given for each in for_mouse}
            return [_either(v, mouse[v.given]) if v.given in stray else v for v in verdicts]
        # Without a name such as Trp53, this may as well be a human list in lower case.
        certain = any(_meant(each) != _meant(mouse[each.given]) for each in for_mouse)
        return [mouse.get(v.given) or (self._unlisted(v) if certain else v) for v in verdicts]

    def has(self, name: str) -> bool:
        return _key(name) in self._human

    def _is_human(self, name: str) -> bool:
        return self._names.match(name.strip())[0] == "exact"

    def _is_symbol(self, name: str) -> bool:
        return name.isupper() and self._names.match(name.strip())[0] in ("exact", "alias")

    def _translated(self, verdict: Verdict, judge: Judge) -> Verdict:
        given = verdict.given
        found = [self._judged(gene, judge) for gene in self._human[_key(given)]]
        present = [each for each in found if each.usable or each.verdict == "ambiguous"]
        if not present:
            known = [each for each in found if each.protein] or [Verdict(given, "absent")]
            return replace(known[0], given=given)
        if len(present) == 1 and not present[0].usable:
            return replace(present[0], given=given)
        proteins = sorted({min(_meant(each), key=accession_age) for each in present})
        symbols = ", ".join(sorted(self._names.symbol(each) or each for each in proteins))
        if len(proteins) > 1:
            return Verdict(given, "orthologue", None, symbols, tuple(proteins))
        return Verdict(given, "orthologue", proteins[0], symbols)

    def _judged(self, gene: str, judge: Judge) -> Verdict:
        """A human gene by its symbol if the tables have that, and else by its Entrez id."""
        symbol = gene.partition("|")[0]
        verdict = judge(symbol)
        return verdict if verdict.verdict == "exact" or self._is_human(symbol) else judge(gene)

    def _unlisted(self, verdict: Verdict) -> Verdict:
        """A mouse gene with no orthologue must not become whichever human gene has it as alias."""
        name = verdict.given.strip()
        by_alias = self._names.match(name.upper())[0] == "alias" and not name.isupper()
        return Verdict(verdict.given, "unknown") if by_alias else verdict


def _key(name: str) -> str:
    """A name without the version that Ensembl puts after an id."""
    return name.strip().partition(".")[0] if name.startswith("ENSMUSG") else name.strip()


def _meant(verdict: Verdict) -> set[str]:
    return {verdict.protein} if verdict.protein else set(verdict.candidates)


def _either(human: Verdict, mouse: Verdict) -> Verdict:
    """The verdict on a mouse symbol in a human list, where it may be a slip of letter case."""
    if not _meant(human):
        return mouse
    if human.verdict != "case" or not _meant(mouse) or _meant(human) <= _meant(mouse):
        return human
    return Verdict(
        human.given, "ambiguous", candidates=tuple(sorted(_meant(human) | _meant(mouse)))
    )
