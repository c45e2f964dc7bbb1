"""Choose the columns that lists, differential tables and matrices share: names and contrasts."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pathloom.errors import NotFoundError
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind, leading, name_ranks, same_proteins
from pathloom.formats.tables.marks import MISSING
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import (
    FOLD_CHANGES,
    P_VALUES,
    TEST_STATISTICS,
    Statistic,
    fold,
    naming,
    statistic_in,
)
from pathloom.model.network import Mask
from pathloom.names import Names

_ANNOTATION = re.compile(
    "g(weight|order)|(entrez|ncbi|hgnc|gene|protein|tax)(gene)?(id|name|symbol)?|id|gi|index|row(no)?"
    "|chr|chrom(osome)?|start|end|stop|strand|position|(gene|effective|sequence)?(length|width)"
    "|gc(content)?|mol(ecular)?weight.*|description|name|symbol"
)
_PROBABILITY = r"0([.,]\d+)?|1([.,]0+)?|.*[eE]-\d+"
_GROUP_WORDS = "cluster|contrast|comparison|coef(ficient)?"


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
    if at is None:
        raise table.unsure("column", "has no column that seems to hold names of proteins")
    cells = _tidy(table, table.columns[at])
    for other in others if table.asked.get("column") is None else ():
        blank = cells.equals("")
        is_id = not any(ranks[other.at][:2]) and (naming(other.title) > 0 or not other.title)
        if blank.any() and is_id and same_proteins(table.columns[at], other, names) is not False:
            cells = cells.where(~blank, _tidy(table, other))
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
    if column.kind is Kind.ACCESSION and table.width > 1 and cells.test(lambda c: ";" in c).any():
        table.report.decide("Each group of proteins was read as its leading protein.")
        return cells.map(leading)
    return cells


def genuine_rows(table: Table, cells: Coded) -> Mask:
    """All rows but those that a mass-spectrometry search marks as decoys or contaminants."""
    marked = cells.test(re.compile(r"(REV|CON|DECOY)__|rev_|contam_").match)
    for column in table.free():
        if column.says("reverse|decoy|contaminants?|onlyidentifiedbysite"):
            marks = table.coded(column.at).map(str.lower)
            if set(marks.distinct()) <= {"+", "true", "false", *MISSING}:
                table.roles[column.at] = "marks of decoys or contaminants"
                marked |= marks.equals("+") | marks.equals("true")
    table.report.count("decoys and contaminants left out", marked.sum())
    return ~marked


@dataclass
class Contrast:
    """One comparison's columns, by their meaning. In a long table it has only some ``rows``."""

    label: str
    columns: dict[str, list[Column]]
    rows: Mask | None = None
    is_default: bool = False
    has_names: bool = False

    def best(self, meanings: tuple[str, ...]) -> list[Column]:
        return next((self.columns[each] for each in meanings if each in self.columns), [])

    def has_any(self, given: list[Column]) -> bool:
        own = [column for columns in self.columns.values() for column in columns]
        return any(column in own or self.is_titled(column) for column in given)

    def own_names(self, among: list[Column]) -> list[Column]:
        """Those titled for it, as scanpy gives each group its own names; or else all."""
        return [column for column in among if self.is_titled(column)] if self.has_names else among

    def is_titled(self, column: Column) -> bool:
        pattern = rf"{re.escape(self.label)}[\W_]+(n|names?|genes?|symbols?)"
        return self.rows is None and bool(re.fullmatch(pattern, column.title, re.IGNORECASE))


def find_contrasts(table: Table) -> list[Contrast]:
    """The comparisons whose statistics stand side by side, or one below another."""
    found = _side_by_side(table)
    if len(found) > 1:
        return found
    whole = found[0] if found else Contrast("", {})
    # Cuffdiff names each comparison by its two sides.
    sides = [c for c in table.free() if found and c.says("(sample|group|condition)[12]")]
    if len(sides) == 2 and table.asked.get("group_column") is None:
        first, second = (table.text(side.at) for side in sides)
        cells = Coded.of(second + " vs " + first)
        table.roles |= {side.at: "groups" for side in sides}
    else:
        groups = [c for c in table.free() if found and _groups_rows(table, c)]
        if (at := table.choose("group_column", groups)) is None:
            return [whole]
        cells = table.coded(at)
    labels = dict.fromkeys(cells.tolist())
    return [Contrast(label, whole.columns, cells.equals(label)) for label in labels if label]


def named_contrast(table: Table, contrasts: list[Contrast], label: str) -> Contrast:
    for spelling in (str, fold):
        for contrast in contrasts:
            if spelling(contrast.label) == spelling(str(label)):
                return contrast
    raise NotFoundError.among(f"contrast of {table.name}", str(label), (c.label for c in contrasts))


def statistics(table: Table) -> dict[int, Statistic]:
    """The columns of numbers whose titles name a statistic."""
    numeric = [column for column in table.columns if column.is_numeric or not column.cells]
    titled = {column.at: found for column in numeric if (found := statistic_in(column.title))}
    if any(c.says(r"(pg|t|majority)?protein(ids|groups?)") for c in table.columns):
        # A search engine's own score and q-value are of identifying a protein, not of a change.
        own = r"(N: )?(Q[-.]value|Score)|(PG|Global)\..*(Q\.?[Vv]alue|score)"
        titled = {at: s for at, s in titled.items() if not re.fullmatch(own, table.header[at])}
    # A vague title, such as T or P, may be a sample's, and counts only with other evidence.
    sure = {
        at: each
        for at, each in titled.items()
        if not each.is_vague or (each.meaning == "p" and table.columns[at].holds(_PROBABILITY))
    }
    contrasts = {fold(each.contrast) for each in sure.values()}
    return {
        at: each
        for at, each in titled.items()
        if at in sure
        or (each.meaning != "p" and fold(each.contrast) in contrasts)
        or (not each.contrast and (len(table.header[at]) > 1 or len(numeric) == 1))
    }


def _side_by_side(table: Table) -> list[Contrast]:
    groups: dict[str, Contrast] = {}
    merged: dict[str, list[Column]] = defaultdict(list)
    for at, (meaning, label, _) in statistics(table).items():
        if meaning != "summary":
            contrast = groups.setdefault(fold(label), Contrast(label, {}))
            contrast.columns.setdefault(meaning, []).append(table.columns[at])
            merged[meaning].append(table.columns[at])
    if all(len(columns) == 1 for columns in merged.values()):
        label = max((each.label for each in groups.values()), key=len, default="")
        return [Contrast(label, dict(merged))] if merged else []
    bare = groups.get("")
    if bare and len(groups) > 1 and not bare.best(FOLD_CHANGES + TEST_STATISTICS):
        # A plain "padj" among several contrasts belongs to those that have none of their own.
        del groups[""]
        lacking = [each for each in groups.values() if not each.best(P_VALUES)] or [
            each for each in groups.values() if bare.columns.keys().isdisjoint(each.columns)
        ]
        for each in lacking:
            each.columns |= bare.columns
            each.is_default = len(lacking) == 1
    texts = [column for column in table.columns if not column.is_numeric]
    has_names = any(each.is_titled(column) for each in groups.values() for column in texts)
    for each in groups.values():
        each.has_names = has_names
    tested = [each for each in groups.values() if each.best(P_VALUES)]
    if len(tested) == 1:
        tested[0].is_default = True
    if len(groups) > 1 and "" in groups:
        groups[""].label = next(iter(groups[""].columns.values()))[0].title
    return list(groups.values())


def _groups_rows(table: Table, column: Column) -> bool:
    """Whether a column tells comparisons apart: by its title, or as names recur in its groups."""
    if column.kind in (Kind.NUMBER, Kind.EMPTY) or naming(column.title) > 0:
        return False
    if column.is_numeric and not column.says(f"{_GROUP_WORDS}|group|condition|time.*|day"):
        return False
    groups = table.coded(column.at)
    count = len(groups.distinct())
    if count < 2 or column.says(_GROUP_WORDS):
        return count > 1
    for other in table.columns if 2 * count <= len(table) else ():
        if other.kind < Kind.WHOLE and other is not column and naming(other.title) > 0:
            codes = table.coded(other.at).codes.astype(np.int64)
            pairs = len(np.unique(codes * len(groups.texts) + groups.codes))
            if pairs > 0.95 * len(table) and len(np.unique(codes)) < 0.8 * pairs:
                return True
    return False
