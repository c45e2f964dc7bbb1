"""The windows of a table's sites, and the sites that only a sequence states."""

import re
from dataclasses import dataclass

from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.site_cells import windows_in
from pathloom.formats.tables.table import Table
from pathloom.model import sites
from pathloom.model.sites import FLANK, Site, parse_sites, peptide_windows

_PEPTIDE = re.compile(r"(?:\[?[A-Z-]+\]?\.)?([A-Za-z]{6,})(?:\.\[?[A-Z-]+\]?)?")
_SEQUENCE = re.compile("[A-Z_]{2}.*[A-Z_]{2}")


@dataclass
class Stated:
    """For each row, the names of its sites and their windows, each joined by semicolons."""

    column: Column
    names: Coded
    windows: Coded | None = None
    proteins: Coded | None = None


def counted_in(column: Column, texts: list[Column]) -> Column | None:
    """The column of peptides along which these residues are counted, if not along the protein."""
    for other in texts:
        if other is not column and other.holds(_PEPTIDE.pattern):
            pairs = list(zip(column.top[:40], other.top[:40], strict=True))
            fits = [
                all(_along(parse_sites(cell), peptide))
                for cell, peptide in pairs
                if parse_sites(cell)
            ]
            if fits and sum(fits) >= 0.9 * len(fits):
                return other
    return None


def _along(found: list[Site], peptide: str) -> list[str]:
    """The window that a peptide gives each site, or a blank where it has another residue."""
    plain = match[1].upper() if (match := _PEPTIDE.fullmatch(peptide)) else ""
    return [
        sites.around(plain, site.position - 1)
        if plain[site.position - 1 : site.position] == site.residue
        else ""
        for site in found
    ]


def in_peptides(table: Table, column: Column, peptide: Column, texts: list[Column]) -> Stated:
    """Residues counted along a peptide. Its place in the protein, if given, numbers them."""
    place = next((c for c in texts if c.holds(r".*\[\d+-\d+\].*")), None)
    table.roles |= {column.at: "residues", peptide.at: "windows"}
    starts = [""] * len(table)
    if place is not None:
        table.roles[place.at] = "residues"
        starts = table.coded(place.at).sub(r"^[^\[]*(?:\[(\d+)-.*)?$", r"\1").tolist()
    names, windows = [], []
    for cell, sequence, start in zip(
        table.text(column.at), table.text(peptide.at), starts, strict=True
    ):
        found = parse_sites(cell)
        placed = [
            Site("", site.residue, site.position + int(start) - 1 if start.isdigit() else 0, window)
            for site, window in zip(found, _along(found, sequence), strict=True)
            if window
        ]
        names.append(";".join(site.name for site in placed))
        windows.append(";".join(site.window for site in placed))
    return Stated(column, Coded.of(names), Coded.of(windows))


def by_sequence(table: Table, columns: list[Column]) -> Stated | None:
    """Sites that have a window or a marked peptide, and no position."""
    before = set(table.roles)
    if (windows := row_windows(table, columns)) is None:
        return None

    def name(cell: str) -> str:
        return ";".join(Site("", each[FLANK], 0, each).name for each in cell.split(";") if each)

    return Stated(table.columns[min(table.roles.keys() - before)], windows.map(name), windows)


def row_windows(table: Table, texts: list[Column]) -> Coded | None:
    """Each row's windows, from the column that has them or else from marked peptides."""

    def has_windows(column: Column) -> bool:
        middles = [each[FLANK : FLANK + 1] for each in windows_in(Coded.of(column.judged)).tolist()]
        return 10 * sum(each in ("S", "T", "Y") for each in middles) >= 8 * len(middles)

    def has_marks(column: Column) -> bool:
        return column.mostly(lambda cell: _is_peptide(cell) and peptide_windows(cell))

    texts = [c for c in texts if c.at not in table.roles and c.mostly(_SEQUENCE.search)]
    if column := next(filter(has_windows, texts), None):
        table.roles[column.at] = "windows"
        return windows_in(table.coded(column.at))
    if column := next(filter(has_marks, texts), None):
        table.roles[column.at] = "windows"
        return table.coded(column.at).map(lambda cell: ";".join(peptide_windows(cell)))
    return None


def _is_peptide(cell: str) -> bool:
    bare = re.sub(r"\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|[_.*#@-]", "", cell)
    return bool(re.fullmatch(r"n?[ACDEFGHIKLMNPQRSTVWYstymcpkq]{6,}\d?", bare)) and 2 * sum(
        map(str.isupper, bare)
    ) > len(bare)
