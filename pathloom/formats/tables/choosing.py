"""Choose the columns that lists, differential tables and matrices share: names and samples."""

import re

import numpy as np

from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind, leading, name_ranks, same_proteins
from pathloom.formats.tables.marks import MISSING
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import fold, naming
from pathloom.model.network import Mask
from pathloom.names import Names

_ANNOTATION = re.compile(
    "g(weight|order)|(entrez|ncbi|hgnc|gene|protein|tax)(gene)?(id|name|symbol)?|id|gi|index|row(no)?"
    "|chr|chrom(osome)?|start|end|stop|strand|position|(gene|effective|sequence)?(length|width)"
    "|gc(content)?|mol(ecular)?weight.*|description|name|symbol"
)
_PEPTIDE = r"_?[A-Z]{11,}_?([\[(].*)?|(?=.{12})\S*[A-Z]([\[(](ph|ox|[+\d.]+)[\])])[A-Z._]\S*"
_GENE_SET = r"GO:\d+|[A-Z]{2,}(_[A-Z\d]+)*(_[A-Z]{3,}){2}(_\w+)?|n=\d+\|.*|[^/ ]+(/[^/ ]+){4,}"
_GENE_SET += r"|[^| ]+(\|[^| ]+;[^| ]+){4,}"
NO_NAME = f"{_PEPTIDE}|{_GENE_SET}"


def choose_names(table: Table, among: list[Column], names: Names | None) -> tuple[int, Coded]:
    """The column of names and its cells. Another id of the same row stands in for a blank."""
    ranks = name_ranks(among, names)
    fit = [c for c in among if c.at in ranks and (not c.is_numeric or _holds_numbered_genes(c))]
    fit = table.columns if table.width == 1 else sorted(fit, key=lambda c: ranks[c.at])
    best, others = next(iter(fit), None), fit[1:]
    rivals = [
        other
        for other in others
        if best
        and ranks[other.at][:-3] == ranks[best.at][:-3]
        and not _is_patchy(other)
        and same_proteins(best, other, names) is False
    ]
    at = table.choose("column", [best, *rivals] if best else [])
    is_guessed = (table.width > 1 or len(table.preview) > 20) and table.asked.get("column") is None
    if at is None or (is_guessed and table.columns[at].holds(NO_NAME)):
        raise table.unsure("column", "has no column that seems to hold names of proteins")
    cells = _tidy(table, table.columns[at])
    for other in others if table.asked.get("column") is None else ():
        blank = cells.equals("")
        is_id = not any(ranks[other.at][:2]) and (naming(other.title) > 0 or not other.title)
        if blank.any() and is_id and same_proteins(table.columns[at], other, names) is not False:
            spare = _tidy(table, other)
            # What stands in many rows, such as "Empty", is nobody's id.
            is_id_of_one = np.bincount(spare.codes)[spare.codes] < max(len(spare) / 20, 50)
            cells = cells.where(~(blank & is_id_of_one), spare)
            if filled := (blank & ~cells.equals("")).sum():
                table.roles[other.at] = "names, where the first is blank"
                table.report.count(f"rows named by column {other} instead", filled)
    return at, cells


def _is_patchy(column: Column) -> bool:
    """Whether a column has gaps all the way down, as remarks have and a second list has not."""
    return 2 * len(column.cells) < len(column.top) and not all(column.top[: len(column.cells)])


def _holds_numbered_genes(column: Column) -> bool:
    if column.kind is Kind.COUNTER:
        return column.says("entrez.*|gene(id)?|idref")
    return naming(column.title) > 0 or (column.at == 0 and not column.title)


def sample_columns(table: Table) -> list[Column]:
    """The free columns of numbers, less those whose titles say that they describe the genes."""
    numeric = [c for c in table.free() if c.is_numeric or (c.kind is Kind.EMPTY and c.title)]
    return [
        column
        for column in numeric
        if not _ANNOTATION.fullmatch(fold(column.title))
        and (column.kind is not Kind.COUNTER or len(column.top) < 5)
        and (column.kind is Kind.NUMBER or column.at or (column.title and not naming(column.title)))
    ]


def _tidy(table: Table, column: Column) -> Coded:
    cells = table.ids(column.at)
    if column.kind is Kind.ACCESSION and table.width > 1 and cells.matches(";").any():
        table.report.decide("Each group of proteins was read as its leading protein.")
        return cells.map(leading)
    return cells


def leaders(cells: Coded) -> Coded:
    """The first of the names in each cell."""
    return cells.map(leading) if cells.matches("[;,/]").any() else cells


def genuine_rows(table: Table, cells: Coded) -> Mask:
    """All rows but those that a mass-spectrometry search marks as decoys or contaminants."""
    marked = cells.matches("^((REV|CON|DECOY)__|rev_|contam_)")
    for column in table.free():
        if column.says("reverse|decoy|contaminants?|onlyidentifiedbysite"):
            marks = table.coded(column.at).map(str.lower)
            if set(marks.distinct()) <= {"+", "true", "false", *MISSING}:
                table.roles[column.at] = "marks of decoys or contaminants"
                marked |= marks.equals("+") | marks.equals("true")
    table.report.count("decoys and contaminants left out", marked.sum())
    return ~marked
