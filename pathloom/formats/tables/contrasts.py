"""Sort a table's statistics into comparisons, which stand side by side or one below another."""

from collections import Counter

import numpy as np

from pathloom.errors import NotFoundError
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.comparisons import Contrast, side_by_side
from pathloom.formats.tables.statistics import confirmed_statistics
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import (
    P_VALUES,
    fold,
    naming,
    statistic_in,
)

GROUP_WORDS = "cluster|contrast|comparison|coef(ficient)?"


def find_contrasts(table: Table) -> list[Contrast]:
    """The table's comparisons. One that has no statistics has a single one, with no columns."""
    _join_header_rows(table)
    confirmed = confirmed_statistics(table)
    found = side_by_side(confirmed)
    whole = found[0] if found else Contrast("", {})
    for each in found or [whole]:
        each.probabilities = confirmed.probabilities
    if len(found) > 1:
        return found
    # Cuffdiff names each comparison by its two sides.
    sides = [c for c in table.free() if found and c.says("(sample|group|condition)[12]")]
    sides = [column for column in sides if column.kind is not Kind.NUMBER]
    if len(sides) == 2 and table.asked.get("group_column") is None:
        first, second = (table.text(side.at) for side in sides)
        table.roles |= {side.at: "groups" for side in sides}
        return whole.by_groups(Coded.of(second + " vs " + first))
    groups = _distinct_groupings(table, [c for c in table.free() if found and _groups(table, c)])
    at = table.choose("group_column", groups)
    return [whole] if at is None else whole.by_groups(table.coded(at))


def _join_header_rows(table: Table) -> None:
    """Where statistics repeat across a header, the row above says which comparison each is of."""
    above = table.titles[-1] if table.titles else []
    counts = Counter(table.header)
    titled = {title: found.meaning for title in counts if (found := statistic_in(title))}
    tests = [title for title, meaning in titled.items() if meaning in P_VALUES]
    if len(set(above) - {""}) < 2 or not any(counts[title] > 1 for title in tests or titled):
        return
    label = ""
    for at, column in enumerate(table.columns):
        label = above[at] if at < len(above) and above[at] else label
        if label and counts[column.title] > 1 and column.title:
            table.header[at] = column.title = f"{label} {column.title}"
    table.report.decide("The row above the header names the comparisons.")


def named_contrast(table: Table, contrasts: list[Contrast], label: str) -> Contrast:
    contrasts = contrasts + [side for each in contrasts if each.rows is None for side in each.sides]
    for spelling in (str, fold):
        for contrast in contrasts:
            if spelling(contrast.label) == spelling(str(label)):
                return contrast
    raise NotFoundError.among(f"contrast of {table.name}", str(label), (c.label for c in contrasts))


def _groups(table: Table, column: Column) -> bool:
    """Whether a column tells comparisons apart: by its title, or as names recur in its groups."""
    if column.kind in (Kind.NUMBER, Kind.EMPTY) or naming(column.title) > 0:
        return False
    if column.is_numeric and not column.says(f"{GROUP_WORDS}|group|condition|time.*|day"):
        return False
    groups = table.coded(column.at)
    count = len(groups.distinct())
    if count < 2 or 2 * count > max(len(table), 20):
        return False
    named = [c for c in table.columns if c.kind < Kind.WHOLE and naming(c.title) > 0]
    if column.says(GROUP_WORDS):
        # Clusters of genes give each gene one row, and comparisons of clusters give it many.
        is_partition = "" in groups or (len(table) > 1000 and bool(named))
        return not is_partition or any(tells_apart(groups, table.coded(c.at)) for c in named)
    return 2 * count <= len(table) and any(tells_apart(groups, table.coded(c.at)) for c in named)


def tells_apart(cells: Coded, names: Coded) -> bool:
    """Whether many rows share a name, and hardly any share both it and their cell."""
    named = ~names.equals("")
    codes = names.codes[named].astype(np.int64)
    distinct = int(np.count_nonzero(np.bincount(codes)))
    if distinct >= 0.8 * len(codes):
        return False
    pairs = len(np.unique(codes * len(cells.texts) + cells.codes[named]))
    return pairs > 0.95 * len(codes) and distinct < 0.8 * pairs


def _distinct_groupings(table: Table, columns: list[Column]) -> list[Column]:
    """Less those that only restate another, as a numerator restates its comparison."""
    columns = sorted(columns, key=lambda column: not column.says(GROUP_WORDS))
    if len(columns) < 2:
        return columns
    first = table.coded(columns[0].at)
    count = len(first.distinct())

    def restates(cells: Coded) -> bool:
        return (
            len(np.unique(first.codes.astype(np.int64) * len(cells.texts) + cells.codes)) == count
        )

    return [columns[0], *(c for c in columns[1:] if not restates(table.coded(c.at)))]
