"""The contrasts of a whole table: those that titles name, or else its columns of changes."""

from dataclasses import replace

import numpy as np

from pathloom.formats.named_rows import NamedRows, grouping_column
from pathloom.formats.tables import Table
from pathloom.formats.tables.choosing import sample_columns
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.comparisons import Contrast
from pathloom.formats.tables.evidence import ENOUGH_ROWS, is_ratio
from pathloom.formats.tables.statistics import changing_columns
from pathloom.formats.tables.titles import EFFECTS, P_VALUES, fold, statistic_in


def with_values(table: Table, found: list[Contrast], named: NamedRows) -> list[Contrast]:
    """The contrasts that have a change to give, from those that ``find_contrasts`` found."""
    found = (_by_columns if _needs_columns(table, found) else _with_changes)(table, found)
    if found[0].rows is None and table.asked.get("group_column") is None:
        return _by_groups(table, found, named)
    return found


def _needs_columns(table: Table, found: list[Contrast]) -> bool:
    """Whether the titles leave it to the values to say which columns are contrasts."""
    if table.asked.get("value_column") is not None or table.asked.get("fold_column") is not None:
        return False
    if any(each.best(P_VALUES) or each.sides for each in found):
        has_changes = any(each.best(EFFECTS) or each.signed_p(table) for each in found)
        return not has_changes and len(changing_columns(table)) == 1
    titles = (statistic_in(c.title) for each in found for c in each.having(EFFECTS))
    return all(titled is None or titled.is_vague for titled in titles)


def _with_changes(table: Table, found: list[Contrast]) -> list[Contrast]:
    if table.asked.get("value_column") is not None or table.asked.get("fold_column") is not None:
        own = [
            e for e in found if len(found) == 1 or e.rows is not None or e.has_any(table.given())
        ]
        return own or [Contrast("", {})]
    signed = [each for each in found if each.best(EFFECTS) or each.signed_p(table)] or found
    # Columns under one title, with no test of them, are replicates.
    return [
        part
        for each in signed
        for part in (
            _apart(each, each.best(EFFECTS))
            if each.best(EFFECTS)[1:] and not each.best(P_VALUES) and each.rows is None
            else [each]
        )
    ]


def _by_columns(table: Table, found: list[Contrast]) -> list[Contrast]:
    """A contrast for each column of changes, or else of ratios."""
    numeric, columns = sample_columns(table), changing_columns(table)
    ratios = [c for c in numeric if (titled := statistic_in(c.title)) and titled.meaning == "fold"]
    ratios = [c for c in ratios if c not in columns and is_ratio(table.glimpse(c.at))]
    # MaxQuant writes each ratio again before normalising, and for each number of phosphates.
    ratios = [column for column in ratios if column.says("normali[sz]ed")] or ratios
    titles = {column.title for column in ratios}
    ratios = [c for c in ratios if "___" not in c.title or c.title.split("___")[0] not in titles]
    if ratios and (len(ratios) >= len(columns) or ratios[0].says("normali[sz]ed")):
        columns = ratios
    elif len(table) < ENOUGH_ROWS:
        columns = [
            c for c in numeric if c in columns or _may_have_risen(table, c, columns, numeric)
        ]
    if not columns:
        doubt = "has no column of both signs, so it seems to hold counts or levels and not changes"
        raise table.unsure("value_column", doubt if numeric else "has no column of numbers")
    if not table.header and columns[1:]:
        raise table.unsure("value_column", "has no header to tell what is in", columns)
    meaning = "fold" if columns is ratios else "statistic"
    table.roles |= {c.at: "fold changes" if columns is ratios else "values" for c in columns}
    if len(columns) == 1:
        tests = {m: c for m, c in found[0].columns.items() if m in P_VALUES and not found[1:]}
        alike = [each for each in found if each.rows is not None] or [found[0]]
        label = found[0].label if tests and found[0].label else columns[0].title or "value"
        own = tests | {meaning: columns}
        return [replace(e, label=label if e.rows is None else e.label, columns=own) for e in alike]
    parts = _apart(Contrast("", {meaning: columns}), columns)
    groups = [each for each in found if each.rows is not None]
    return _crossed(groups, parts) if groups else parts


def _may_have_risen(
    table: Table, column: Column, signed: list[Column], numeric: list[Column]
) -> bool:
    """Whether a short column with no fall is still a change, being like the others that are."""
    values, titled = table.glimpse(column.at), statistic_in(column.title)
    if not signed:
        return titled is not None and titled.meaning in EFFECTS and len(numeric) == 1
    stems = {fold(each.title).rstrip("0123456789") for each in signed}
    if fold(column.title).rstrip("0123456789") in stems:
        return True
    largest = max(np.nanmax(np.abs(table.glimpse(each.at))) for each in signed)
    is_alike = not (values > 4 * largest).any() and not column.says(
        "prob(ability)?|pep|locali[sz]ation"
    )
    return len(table) < 8 and titled is None and is_alike


def _apart(contrast: Contrast, columns: list[Column]) -> list[Contrast]:
    meaning = next(each for each in EFFECTS if each in contrast.columns)
    titles = [column.title or "value" for column in columns]
    if len(set(titles)) < len(titles):
        titles = [f"{column.title} ({column.at + 1})" for column in columns]
    return [Contrast(t, {meaning: [c]}) for t, c in zip(titles, columns, strict=True)]


def _crossed(groups: list[Contrast], parts: list[Contrast]) -> list[Contrast]:
    return [replace(p, label=f"{g.label} {p.label}", rows=g.rows) for g in groups for p in parts]


def _by_groups(table: Table, contrasts: list[Contrast], named: NamedRows) -> list[Contrast]:
    """A long table's contrasts, where only its repeated names show that it is one."""
    if (column := grouping_column(table, named)) is None:
        return contrasts
    table.roles[column.at] = "groups"
    groups = contrasts[0].by_groups(table.coded(column.at))
    return _crossed(groups, contrasts) if contrasts[1:] else groups
