"""Which nodes SIGNOR's proteins, families, complexes and small molecules stand for."""

import re
from collections import defaultdict
from collections.abc import Collection

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.tables import read_table
from pathloom.model.nodes import NODE_COLUMNS
from pathloom.names import Names

_ACCESSION = re.compile(r"([A-Z]\d[A-Z\d]{3}\d([A-Z][A-Z\d]{2}\d)?)([-_].*)?")
_COLUMNS = (("SIGNOR ID",), 0), (("LIST OF ENTITIES", "MEMBERS", "COMPONENTS"), 2)
# What biologists call the second messengers. ChEBI's names would not fit in a figure.
_SHORT_NAMES = {
    "CHEBI:17489": "cAMP",
    "CHEBI:16356": "cGMP",
    "CHEBI:143093": "cGAMP",
    "CHEBI:29108": "calcium",
    "CHEBI:17815": "DAG",
    "CHEBI:16595": "IP3",
    "CHEBI:18348": "PIP2",
    "CHEBI:16618": "PIP3",
}
# ChEBI has an id for each state of ionisation, and SIGNOR uses both of these.
_SAME_MOLECULE = {"CHEBI:203600": "CHEBI:16595"}


def read_groups(path: PathLike | None) -> dict[str, list[str]]:
    """The members of each complex or family, which may themselves be complexes or families."""
    if path is None:
        return {}
    table = read_table(path, known=[title for titles, _ in _COLUMNS for title in titles])
    # The download page and the API title these differently, and both put them first and third.
    found = ((table.find(*titles), usual) for titles, usual in _COLUMNS)
    ids, members = (table.text(usual if at is None else at) for at, usual in found)
    if not all(group.upper().startswith("SIGNOR-") for group in ids):
        raise InputError(f"{table.name} is not SIGNOR's list of complexes or of families.")
    return {
        group.upper(): re.findall(r"[^\s,;]+", cell.upper())
        for group, cell in zip(ids, members, strict=True)
    }


class Entities:
    def __init__(
        self,
        rows: pd.DataFrame,
        complexes: dict[str, list[str]],
        families: dict[str, list[str]],
        names: Names,
    ) -> None:
        self._names = names
        # The relations themselves give the members of a complex that is newer than the list.
        formed = defaultdict(list)
        for member, group in rows.loc[rows["effect"] == "form complex", ["ida", "idb"]].to_numpy():
            formed[group].append(member)
        self._groups = {**formed, **complexes, **families}
        self._described: dict[str, tuple[str, str]] = {}
        # What no protein makes or moves, and is listed as a chemical, is a drug.
        made = rows["typeb"].eq("chemical") & rows["typea"].isin(["protein", "complex"])
        self._made = set(rows["idb"][made])

    def nodes_of(self, rows: pd.DataFrame, side: str) -> list[list[str]]:
        """For each row, the nodes that its entity on side a or b stands for; perhaps none."""
        columns = (rows[f"{title}{side}"].tolist() for title in ("id", "type", "entity"))
        entities = list(zip(*columns, strict=True))
        found = {each: self._nodes(*each) for each in dict.fromkeys(entities)}
        return [found[each] for each in entities]

    def describe(self, ids: Collection[str]) -> pd.DataFrame:
        """The table of those of these nodes that are not proteins."""
        rows = []
        for node in sorted(self._described.keys() & ids):
            members = sorted((self._names.symbol(p) or p, p) for p in self._proteins(node))
            joined = ("|".join(each[at] for each in members) for at in (1, 0))
            rows.append((node, *self._described[node], *joined))
        return pd.DataFrame(rows, columns=NODE_COLUMNS, dtype=str)

    def _nodes(self, entity: str, kind: str, name: str) -> list[str]:
        if kind in ("protein", "proteinfamily", "protein family"):
            return sorted(self._proteins(entity))
        if kind == "complex" and self._proteins(entity):
            self._described.setdefault(entity, ("complex", name.replace("_", " ").strip()))
        elif kind == "smallmolecule" or (kind == "chemical" and entity in self._made):
            entity = _SAME_MOLECULE.get(entity, entity)
            self._described.setdefault(entity, ("molecule", _SHORT_NAMES.get(entity, _tidy(name))))
        else:
            return []
        return [entity]

    def _proteins(self, entity: str, inside: tuple[str, ...] = ()) -> set[str]:
        if entity in self._groups and entity not in inside:
            members = self._groups[entity]
            return {p for member in members for p in self._proteins(member, (*inside, entity))}
        # An isoform or a cleaved chain stands for its protein.
        if not (accession := _ACCESSION.fullmatch(entity)):
            return set()
        found = self._names.candidates(accession[1]) if self._names else [accession[1]]
        return set(found) if len(found) == 1 else set()


def _tidy(name: str) -> str:
    """A name as it was before R made it a variable's, as far as that can be told."""
    if "_" not in name:
        return name
    return " ".join(re.sub(r"^X(?=\d)|_\d__$", "", name).replace("_", " ").lower().split())
