"""Find a table's phosphosites, whether they are in one cell or spread over columns."""

import re
from dataclasses import dataclass
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.formats.tables.choosing import choose_names, leaders
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.site_cells import sites_in
from pathloom.formats.tables.site_sequences import (
    Stated,
    by_sequence,
    counted_in,
    in_peptides,
    row_windows,
)
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import fold, naming
from pathloom.model import sites
from pathloom.model.network import Ints
from pathloom.model.sites import FLANK, PROTEIN_ID, Site, parse_sites
from pathloom.names import Names

_SITE_WORDS = "(p|phospho|phos|ptm|mod)?(sites?|residues?|rsd)|phospho|ptm|modifications?"
_PLACE_WORDS = f"{_SITE_WORDS}|pos|positions?|locations?|offset"
# The members of a set, as an enrichment lists them.
_MEMBERS = r"[^/]{8,}(/[^/]{8,}){2,}|.{200,}"
_LONGEST_PEPTIDE = 60
_LONGEST_PROTEIN = 40_000


@dataclass
class SiteRows:
    """For each site that the table states: its row, its protein, its label and its window."""

    rows: Ints
    labels: Coded
    windows: Coded | None
    # For each row of the table.
    proteins: Coded


def find_sites(table: Table, among: list[Column], names: Names | None) -> SiteRows | None:
    """The sites of a table that has a row for each, or None. A row with several counts for each."""
    asked, named = table.asked.get("site_column"), table.asked.get("column")
    if asked == "none":
        return None
    texts = [column for column in among if not column.is_numeric and column.cells]
    given = [table.columns[table.pick(each)] for each in (asked, named) if each is not None]
    columns = given[:1] if asked is not None else [*given, *texts]
    found = (
        _in_one_cell(table, columns, texts, names)
        or _in_two_cells(table, given[:1] if asked else [], among, texts)
        or by_sequence(table, columns)
    )
    if found is None:
        if asked is not None:
            raise table.unsure("site_column", "has no residues such as T185 in", given[:1])
        return None
    others = [column for column in among if column.at not in table.roles]
    proteins = _proteins(table, found, [c for c in others if c is not found.column], names)
    if asked is None and found.proteins is None and _is_of_proteins(proteins, found):
        table.roles = {at: r for at, r in table.roles.items() if r not in ("residues", "windows")}
        return None
    if found.windows is None:
        found.windows = row_windows(table, [c for c in texts if c.at not in table.roles])
    return _each_site(table, proteins, found)


def site_labels(table: Table, among: list[Column]) -> Column | None:
    """The column whose cells are whole sites, if no other column has their proteins."""
    asked = table.asked.get("column")
    texts = [c for c in among if c.kind < Kind.WHOLE or c.kind is Kind.PHRASE]
    texts = texts if asked is None else [table.columns[table.pick(asked)]]
    parsed = {column: _parsed(column) for column in texts}
    if any(
        not found and (naming(c.title) > 1 or c.kind is Kind.ACCESSION)
        for c, found in parsed.items()
    ):
        return None
    whole = (c for c, found in parsed.items() if found and all(site.protein for site in found))
    return next((column for column in whole if _is_varied(table, column, parsed[column])), None)


def proteins_of_sites(table: Table, column: Column) -> Coded:
    cells = table.ids(column.at)
    proteins = sites_in(cells, _has_bare_numbers(column))[0]
    return proteins.where(~proteins.equals(""), cells)


def _parsed(column: Column) -> list[Site]:
    """The first site of each judged cell, if most of the cells have one."""
    if not column.mostly(
        re.compile(r"(?i)([STYKCH]|Ser|Thr|Tyr|[;_@:~ ])[-_ (]?\d|\d.?[STY]$").search
    ):
        return []
    if column.holds(_MEMBERS):
        return []
    bare = _has_bare_numbers(column)
    firsts = [found[0] for cell in column.judged if (found := parse_sites(cell, bare))]
    firsts = [site for site in firsts if re.fullmatch(r"[\w.@-]*", site.protein)]
    return firsts if 2 * len(firsts) > len(column.judged) else []


def _has_bare_numbers(column: Column) -> bool:
    return column.says(_SITE_WORDS) or column.holds(r"[A-Za-z][\w-]*;\d{1,5}(;[A-Z_]*)?")


def _is_varied(table: Table, column: Column, found: list[Site]) -> bool:
    """Sites are many and lie all along proteins, unlike labels such as T24, S3 and KO_vs_T1."""
    if column.says(_SITE_WORDS):
        return True
    is_usual = 2 * sum(site.residue in "STYX" for site in found) > len(found)
    proteins, furthest = {site.protein for site in found}, max(site.position for site in found)
    if not (is_usual or len(proteins) > 2) or furthest <= min(3 * len(found), _LONGEST_PEPTIDE):
        return False
    has_many = len(table.coded(column.at).texts) > min(len(table) / 4, 30)
    return (
        has_many
        and (len(found) > 1 or len(table) == 1)
        and not column.holds("(?i).*[\\W_]vs?[\\W_].*")
    )


def _in_one_cell(
    table: Table, columns: list[Column], texts: list[Column], names: Names | None
) -> Stated | None:
    is_asked = table.asked.get("site_column") is not None
    parsed = {column: firsts for column in columns if (firsts := _parsed(column))}
    peptides = {column: peptide for column in parsed if (peptide := counted_in(column, texts))}
    fit = [c for c in parsed if c not in peptides and (is_asked or _is_varied(table, c, parsed[c]))]
    if not fit:
        return in_peptides(table, *next(iter(peptides.items())), texts) if peptides else None

    def rank(column: Column) -> tuple[bool, bool, float, int]:
        proteins = Column(0, "", [site.protein for site in parsed[column]])
        known = round(proteins.known_share(names), 1)
        return column not in table.given(), not proteins.cells, -known, -len(column.cells)

    column = min(fit, key=rank)
    cells = table.coded(column.at)
    has_proteins = 2 * sum(bool(site.protein) for site in parsed[column]) > len(parsed[column])
    table.roles[column.at] = "residues"
    proteins, joined, windows = sites_in(cells, _has_bare_numbers(column) or is_asked)
    found = Stated(column, joined, None, proteins if has_proteins else None)
    if 2 * sum(bool(site.window) for site in parsed[column]) > len(parsed[column]):
        found.windows = windows
    elif peptides:
        found.windows = in_peptides(table, *next(iter(peptides.items())), []).windows
    return found


def _in_two_cells(
    table: Table, given: list[Column], among: list[Column], texts: list[Column]
) -> Stated | None:
    """A position in one column, and its residue in another or in the middle of a window."""
    letters = [c for c in [*given, *texts] if c.holds(r"(?i)([A-Z]|Ser|Thr|Tyr)([;,] ?[A-Z])*")]
    acids = [c for c in letters if c.says("amino|aminoacid|residue|aa") or _are_acids(c)]
    numbers = [c for c in [*given, *among] if _are_positions(c)]
    places = [c for c in numbers if c in given or (c.says(_PLACE_WORDS) and not c.says("peptide"))]
    places = places or [c for c in numbers if acids and abs(c.at - acids[0].at) == 1]
    if not places or (given and given[0] not in acids + places):
        return None
    place = min(places, key=lambda c: (c not in given, fold(c.title) != "position", -_middle(c)))
    positions = table.coded(place.at).sub(r"\.0$| ", "")
    windows = None
    if acids:
        table.roles[acids[0].at] = "residues"
        residues = table.coded(acids[0].at).map(_letters)
    elif (windows := row_windows(table, texts)) is not None:
        residues = windows.map(lambda window: window[FLANK : FLANK + 1] or sites.UNSTATED_RESIDUE)
    elif given or place.says(_SITE_WORDS) or fold(place.title) in ("position", "pos"):
        residues = Coded.repeated(sites.UNSTATED_RESIDUE, len(table))
    else:
        return None
    table.roles[place.at] = "residues"

    def name(pair: str) -> str:
        # Further positions with no further residue are those in other proteins of a group.
        each = zip(*(re.split("[;,]", part) for part in pair.split(" ")), strict=False)
        return ";".join(acid + at for acid, at in each if acid and at.isdigit() and int(at))

    return Stated(place, _joined(residues, positions, " ").map(name), windows)


def _letters(cell: str) -> str:
    return ";".join(
        found[0].residue
        for part in re.split("[;,] ?", cell)
        if (found := parse_sites(f"{part.title()}1"))
    )


def _are_acids(column: Column) -> bool:
    return "S" in column.judged and 10 * sum(c in ("S", "T", "Y") for c in column.cells) > 8 * len(
        column.cells
    )


def _are_positions(column: Column) -> bool:
    if column.kind is not Kind.WHOLE and not column.holds(r"\d+(; ?\d+)+|\d+"):
        return False
    is_counter = column.kind is Kind.COUNTER and len(column.top) > 3
    return not is_counter and 0 < _middle(column) < _LONGEST_PROTEIN / 10


def _middle(column: Column) -> float:
    return median(
        [int(found[0]) for cell in column.cells if (found := re.match(r"\d+", cell))] or [0]
    )


def _proteins(table: Table, found: Stated, among: list[Column], names: Names | None) -> Coded:
    """Each row's protein: its symbol if it has one, since that also serves for another organism."""
    own, asked = found.proteins, table.asked.get("column")
    if asked is not None and table.pick(asked) != found.column.at:
        return leaders(choose_names(table, among, names)[1])
    symbols = [c for c in among if c.kind is Kind.SYMBOL and naming(c.title) > 1 and not _parsed(c)]
    ids = [c for c in among if c.kind is Kind.ACCESSION]
    if own is not None:
        are_ids = Column(0, "", own[:40].tolist()).mostly(PROTEIN_ID.fullmatch)
        if asked is not None or not (symbols and are_ids):
            table.roles[found.column.at] = "names"
            return own
    elif asked is not None or (not symbols and not any(c.kind < Kind.PROBE for c in among)):
        table.roles[found.column.at] = "names"
        return Coded.repeated(sites.UNSTATED_PROTEIN if found.windows else "", len(table))
    symbols.sort(key=lambda column: not column.says("genes?|symbols?|gene(name|symbol)s?"))
    proteins = leaders(choose_names(table, symbols[:1] or among, names)[1])
    if not symbols or (own is None and not ids):
        return proteins
    spare = leaders(table.ids(ids[0].at)) if own is None else own
    # A spreadsheet makes dates of symbols such as SEPT2.
    lacking = proteins.equals("") | proteins.matches(r"^\d+-|^[A-Z][a-z]{2}-\d\d$")
    if names and (unknown := ~proteins.test(names.candidates)).any():
        lacking[unknown] |= Coded.of(spare[unknown].to_arrow()).test(names.candidates)
    lacking &= ~spare.equals("")
    table.report.count("rows with no known symbol named by their accession", lacking.sum())
    return proteins.where(~lacking, spare) if lacking.any() else proteins


def _is_of_proteins(proteins: Coded, found: Stated) -> bool:
    """Whether the rows are proteins, of which a column only lists the modifications."""
    if len(proteins) < 50:
        return False
    is_listing = found.names.equals("").mean() > 0.3 or found.names.matches(";").mean() > 0.5
    is_bare = found.names[:1].tolist()[0].startswith(
        sites.UNSTATED_RESIDUE
    ) and not found.column.says(_SITE_WORDS)
    return bool(len(proteins.distinct()) > 0.95 * len(proteins) and (is_listing or is_bare))


def _joined(first: Coded, second: Coded, between: str) -> Coded:
    return Coded.of(pc.binary_join_element_wise(first.to_arrow(), second.to_arrow(), between))


def _each_site(table: Table, proteins: Coded, found: Stated) -> SiteRows:
    lists = pc.split_pattern(found.names.to_arrow(), ";")
    rows, names = pc.list_parent_indices(lists).to_numpy(), Coded.of(pc.list_flatten(lists))
    counts = np.bincount(rows, minlength=len(table))
    table.report.count("rows with several sites, counted for each", (counts > 1).sum())
    windows = None
    if found.windows is not None:
        # Windows are of use only where there is one for each site, in the order of the sequence.
        split = pc.split_pattern(found.windows.to_arrow(), ";")
        fits = (pc.list_value_length(split).to_numpy() == counts)[rows]
        order = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
        if (counts > 1).any():
            places = np.array(
                [int(n[1:]) if n[1:].isdigit() else 0 for n in names.texts.to_pylist()]
            )
            order[np.lexsort((places[names.codes], rows))] = order.copy()
        flat = pc.list_flatten(split).take(
            np.where(fits, split.offsets.to_numpy()[rows] + order, 0)
        )
        middles, acids = (
            pc.utf8_slice_codeunits(flat, FLANK, FLANK + 1),
            pc.utf8_slice_codeunits(names.to_arrow(), 0, 1),
        )
        is_named = pc.match_substring_regex(names.to_arrow(), r"\D$")
        fits = pc.and_(pa.array(fits), pc.or_(pc.equal(middles, acids), is_named))
        windows = Coded.of(pc.if_else(fits, flat, ""))
    stated = ~names.equals("")
    table.report.count("rows with no site left out", (~stated).sum())
    labels = _joined(proteins[rows], names, "_")
    return SiteRows(rows[stated], labels[stated], windows and windows[stated], proteins)
