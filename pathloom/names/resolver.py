"""Look names up, tier by tier, and never guess between two proteins."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import pandas as pd

from pathloom.names.dates import symbols_behind_date
from pathloom.names.index import ALIAS, DESCRIPTION, GENE, ID, SYMBOL, UNREVIEWED, Entry, NameIndex
from pathloom.names.merging import with_foreign_ids_joined
from pathloom.names.orthologues import Orthologues
from pathloom.names.spellings import spellings
from pathloom.names.verdicts import Kind, Verdict, report_genes
from pathloom.organisms import TAXA, accession_age
from pathloom.report import Report

_REMEMBERED = 100_000


class Names:
    """Every name of an organism's proteins, from tables that ``read_name_table`` made.

    The first tier with a match wins: a primary id or an isoform of one; a reviewed entry's
    symbol, entry name, Entrez or Ensembl id; its alias; these in another letter case; and last
    an unreviewed entry. The order of the tables does not matter. With MGI's table among them, a
    list of mouse genes is read as their human orthologues.

    >>> Names([]).resolve(["egfr"], within={"EGFR"})[0].protein
    'EGFR'
    """

    def __init__(self, tables: Sequence[pd.DataFrame] = ()) -> None:
        self._index = with_foreign_ids_joined(NameIndex.from_tables(tables))
        self._matches: dict[str, tuple[Kind, list[str]]] = {}
        self._orthologues = Orthologues(self, tables)
        self._other_genes = {
            name for table in tables for name in table["name"][table["kind"] == GENE].tolist()
        }
        organisms = {name for table in tables for name in table["organism"].unique()} - {""}
        self.organism: str | None = organisms.pop() if len(organisms) == 1 else None

    def __bool__(self) -> bool:
        return len(self._index) > 0

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The symbol of each primary id that has one."""
        return self._index.preferred(SYMBOL)

    def candidates(self, name: str) -> list[str]:
        """The primary ids in the first tier that has the name: none, one, or several."""
        return list(self.match(name)[1])

    def candidates_of(self, names: Collection[str]) -> dict[str, list[str]]:
        """The ``candidates`` of each name of one file, whose genes may be a mouse's."""
        if not any(map(self._orthologues.has, names)):
            return {name: self.candidates(name) for name in names}
        verdicts = (each for each in self.resolve(names) if each.verdict != "date")
        found = {v.given: [v.protein] if v.protein else list(v.candidates) for v in verdicts}
        return {name: found.get(name, []) for name in names}

    def is_reviewed(self, protein: str) -> bool:
        return self._index.is_reviewed(protein)

    def primary(self, ids: Iterable[str]) -> dict[str, str]:
        """Each name's primary id. One that is unknown or ambiguous maps to itself."""
        matches = ((name, self.candidates(name)) for name in dict.fromkeys(ids))
        return {name: found[0] if len(found) == 1 else name for name, found in matches}

    def is_alias(self, name: str) -> bool:
        """Whether the tables know a name only as a synonym, in any letter case."""
        if self.match(name)[0] not in ("alias", "case"):
            return False
        entries = next(filter(None, map(self._index.named, spellings(name))))
        return all(each.kind == ALIAS for each in entries if each.protein in self.match(name)[1])

    def synonymous(self, ids: Iterable[str]) -> dict[str, str]:
        """The primary id of each id that is surely another spelling of it.

        An alias is not sure: it may be the name of another protein, which the tables lack.
        """
        found = self.primary(ids).items()
        return {name: own for name, own in found if own != name and not self.is_alias(name)}

    def resolve(self, given: Iterable[str], within: Container[str] | None = None) -> list[Verdict]:
        """A verdict for each name, in order.

        ``within`` holds the ids of an interactome, primary or kept as they were given. It breaks
        ties inside a tier, never across tiers, and a verdict's protein is the id that it holds.
        """
        # Regulons, gene sets and measurements all ask for the same genes in the same interactome.
        judge = _kept_judge(self, within) if isinstance(within, frozenset) else self._judge(within)
        verdicts = self._orthologues.reconsider([judge(str(name)) for name in given], judge)
        return [self._labelled(each) if each.candidates else each for each in verdicts]

    def _judge(self, within: Container[str] | None) -> Callable[[str], Verdict]:
        @cache
        def by_case() -> dict[str, list[str]]:
            groups: dict[str, list[str]] = defaultdict(list)
            members: Iterable[str] = within if isinstance(within, Iterable) else ()
            for member in members:
                groups[member.upper()].append(member)
            return groups

        return lru_cache(_REMEMBERED)(lambda name: self._verdict(name, within, by_case))

    def label(self, protein: str) -> str:
        """An id as a person would know it, such as ``CDKN2A, Tumor suppressor ARF (Q8N726)``."""
        words = self.symbol(protein), self._descriptions.get(self._owner(protein), "")
        known = ", ".join(word for word in words if word not in ("", protein))
        return f"{known} ({protein})" if known else protein

    def _labelled(self, verdict: Verdict) -> Verdict:
        return replace(verdict, labels=tuple(map(self.label, verdict.candidates)))

    def identify(
        self,
        labels: Iterable[str],
        within: Container[str] | None = None,
        report: Report | None = None,
    ) -> dict[str, str]:
        """One id for each label of a table that speaks of genes, such as regulons or RNA-seq.

        A gene with several proteins, such as GNAS, is represented by one: the first described of
        those that ``within`` holds, or else of all. A label that names no one gene, such as the
        complex NFKB, stays as it is. So does one that is only an alias of a gene that the table has
        too.
        """
        verdicts = self.resolve(dict.fromkeys(labels), within)
        ids = {each.given: self._representative(each, within) for each in verdicts}
        indirect = {each.given for each in verdicts if self._is_indirect(each)}
        taken = {protein for label, protein in ids.items() if label not in indirect}
        ids |= {label: None for label in indirect if ids[label] in taken}
        if report is not None:
            report_genes(verdicts, ids, report)
        return {label: protein or label for label, protein in ids.items()}

    def _representative(self, verdict: Verdict, within: Container[str] | None) -> str | None:
        protein = verdict.protein
        if verdict.candidates and verdict.verdict != "date":
            own = [p for p in verdict.candidates if self.symbol(p) == verdict.given.upper()]
            one_gene = len(set(map(self.symbol, verdict.candidates))) == 1
            if own or one_gene or verdict.proteins:
                protein = min(own or verdict.candidates, key=accession_age)
        if protein is None or within is None or protein in within:
            return protein
        siblings = self.candidates(self.symbols.get(protein) or protein) or [protein]
        held = [member for each in siblings if (member := self._member(each, within))]
        return min(held or siblings, key=accession_age)

    def _is_indirect(self, verdict: Verdict) -> bool:
        """Whether a name was found only as an alias, or in another letter case."""
        if verdict.verdict == "absent":
            return self.match(verdict.given)[0] in ("alias", "case")
        return verdict.verdict in ("alias", "case")

    def describe(self, ids: Iterable[str]) -> pd.DataFrame:
        """The columns id, symbol, name and aliases (a list of all its other names), in order."""
        rows, ids = [], list(ids)
        among = set(ids)
        for given, protein in ((each, self._owner(each, among)) for each in ids):
            symbol = self.symbols.get(protein, "")
            others = dict.fromkeys(entry.name for entry in self._index.of(protein))
            aliases = [name for name in others if name not in (given, symbol)]
            rows.append((given, symbol, self._descriptions.get(protein, ""), aliases))
        return pd.DataFrame(rows, columns=["id", "symbol", "name", "aliases"])

    def symbol(self, protein: str, among: Container[str] | None = None) -> str:
        """The symbol for an id, primary or kept as given, or an empty string.

        An alias has none if the protein itself is ``among`` the other ids.
        """
        return self.symbols.get(self._owner(protein, among), "")

    def complete(
        self, prefix: str, within: Container[str] | None = None, limit: int = 20
    ) -> list[tuple[str, str]]:
        """The id and symbol of proteins with a name that starts so, the likeliest first."""
        prefix = prefix.strip()
        if not prefix:
            return []
        found: dict[str, str] = {}
        for entry in self._index.starting(prefix):
            if len(found) >= limit:
                break
            if member := self._member(entry.protein, within):
                found.setdefault(member, self.symbols.get(entry.protein, ""))
        if len(found) < limit and isinstance(within, Iterable):
            for member in sorted(m for m in within if m.upper().startswith(prefix.upper()))[:limit]:
                found.setdefault(member, self.symbol(member))
        return list(found.items())[:limit]

    @cached_property
    def _descriptions(self) -> dict[str, str]:
        return self._index.preferred(DESCRIPTION)

    def _owner(self, name: str, among: Container[str] | None = None) -> str:
        owner = name if name in self.symbols else self.primary([name])[name]
        if owner == name or among is None or not self.is_alias(name):
            return owner
        return owner if self._member(owner, among) in (None, name) else name

    def match(self, name: str) -> tuple[Kind, list[str]]:
        """The first tier that has a name, and its proteins. A gene that makes none is absent."""
        if (found := self._matches.get(name)) is None:
            if len(self._matches) >= _REMEMBERED:
                self._matches.clear()
            found = self._matches[name] = self._look_up(name)
        return found

    def _look_up(self, name: str) -> tuple[Kind, list[str]]:
        for spelling in spellings(name):
            entries = self._index.named(spelling)
            tiers = [_tier(entry, spelling) for entry in entries]
            if spelling in self._other_genes and all(
                entry.kind == ALIAS for entry in entries if entry.reviewed
            ):
                return "absent", []
            if entries:
                best = _, other_case, rank, _ = min(tiers)
                proteins = {e.protein for e, t in zip(entries, tiers, strict=True) if t == best}
                kind: Kind = "case" if other_case else "alias" if rank == ALIAS else "exact"
                return kind, sorted(proteins)
        return "unknown", []

    def _member(self, protein: str, within: Container[str] | None) -> str | None:
        """The id under which ``within`` holds a protein: its own, or another of its names."""
        if within is None or protein in within:
            return protein
        prefixes = ["", *(f"{taxon}." for taxon in TAXA.get(self.organism or "", ()))]
        others = (start + entry.name for entry in self._index.of(protein) for start in prefixes)
        held = (name for name in others if name in within)
        return next((name for name in held if protein in self.candidates(name)), None)

    def _verdict(
        self, given: str, within: Container[str] | None, by_case: Callable[[], dict[str, list[str]]]
    ) -> Verdict:
        name = given.strip()
        if within is not None and name in within:
            return Verdict(given, "exact", name, self.symbol(name, within))
        kind, proteins = self.match(name)
        present = {member for protein in proteins if (member := self._member(protein, within))}
        if not present and within is not None:
            if bare := {spelling for spelling in spellings(name) if spelling in within}:
                kind, present = "exact", bare
            elif cased := {m for m in by_case().get(name.upper(), ()) if self._fits(m, proteins)}:
                kind, present = "case", cased
        if len(present) == 1:
            member = present.pop()
            return Verdict(given, kind, member, self.symbol(member))
        if present or len(proteins) > 1:
            return Verdict(given, "ambiguous", candidates=tuple(sorted(present or proteins)))
        if proteins:
            return Verdict(given, "absent", proteins[0], self.symbols.get(proteins[0], ""))
        if (symbols := symbols_behind_date(name)) is not None:
            # Every gene that was ever called so, since the date may be as old as any of them.
            meant = {e.protein for each in symbols for e in self._index.named(each) if e.reviewed}
            candidates = {self._member(protein, within) or protein for protein in meant}
            if within is not None:
                candidates.update(symbol for symbol in symbols if symbol in within)
            return Verdict(given, "date", candidates=tuple(sorted(candidates)))
        return Verdict(given, kind)

    def _fits(self, member: str, proteins: list[str]) -> bool:
        """Whether an id in another letter case can be one of these proteins, if any are known."""
        return not proteins or not set(proteins).isdisjoint(self.candidates(member))


_kept_judge = lru_cache(2)(Names._judge)


def _tier(entry: Entry, spelling: str) -> tuple[bool, bool, int, bool]:
    rank = entry.kind if entry.kind in (ID, ALIAS) else SYMBOL
    other_case = entry.name != spelling
    # An accession is its own entry, reviewed or not, even if a foreign table lists it as a name.
    unreviewed = not entry.reviewed and (rank != ID or other_case)
    # A mapping that gives CALM1 to all three calmodulins yields to the entry that bears the name.
    second_hand = entry.standing > UNREVIEWED
    return unreviewed, other_case, rank, second_hand
