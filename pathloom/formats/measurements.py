"""A whole differential table: a signed statistic for each gene or site in each contrast."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.formats import differential
from pathloom.formats.files import PathLike
from pathloom.formats.tables import Choice, Table, read_table
from pathloom.formats.tables.choosing import (
    Contrast,
    choose_names,
    find_contrasts,
    genuine_rows,
    named_contrast,
    sample_columns,
)
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, leading
from pathloom.formats.tables.titles import FOLD_CHANGES, NAME_TITLES, TEST_STATISTICS
from pathloom.model.network import Floats, Ints, Mask
from pathloom.names import Names
from pathloom.report import Report

_RESIDUE = r"p?([STY]\d+)(-p)?"


@dataclass(frozen=True, eq=False)
class Measurements:
    """Tables with a row for each name, as it was typed, and a column for each contrast.

    ``values`` holds the signed statistic, and ``p_values`` the p-values, adjusted if the file has
    those. Both have NaN for what is missing, and ``p_values`` is None if the file has none.
    """

    values: pd.DataFrame
    p_values: pd.DataFrame | None = None
    report: Report = field(default_factory=Report)


def read_measurements(
    source: PathLike | pd.DataFrame,
    *,
    contrast: str | Iterable[str] | None = None,
    column: Choice = None,
    value_column: Choice = None,
    p_column: Choice = None,
    fold_column: Choice = None,
    group_column: Choice = None,
    site_column: Choice = None,
    header: bool | None = None,
    sheet: str | None = None,
    names: Names | None = None,
) -> Measurements:
    """Read every row of a differential table, with no threshold, for all its contrasts.

    A contrast is one comparison, such as treated against control. Its value is the test statistic
    if that has a sign, as t and Wald's have, and otherwise the log2 fold change. A table with no
    statistics in its titles is read as a contrast in each column of signed numbers. A name that is
    listed twice keeps the row whose value is furthest from zero.

    A column is given by its title or its number from 1, and ``"none"`` says that there is none.

    Args:
        source: A table in a file, or a data frame.
        contrast: The contrast or contrasts to keep; by default all.
        column: The column of names, or of phosphosites such as ``MAPK1_T185``.
        value_column: The column of signed values.
        p_column: The column of p-values.
        fold_column: The column of fold changes.
        group_column: The column that says which contrast each row belongs to.
        site_column: The column of residues such as ``T185``, which are joined to the names.
        header: Whether the first row holds titles.
        sheet: The sheet of a workbook.
        names: Name tables, which help to tell the column of names. Names still stay as typed.

    >>> table = pd.DataFrame({"gene": ["MYC", "JUN"], "logFC": [2.0, -1.0], "t": [8.5, -3.0]})
    >>> read_measurements(table).values["t"].to_dict()
    {'MYC': 8.5, 'JUN': -3.0}
    """
    if isinstance(source, pd.DataFrame):
        is_named = source.index.dtype.kind not in "iu" or source.index.name is not None
        frame = source.rename_axis(source.index.name or "").reset_index() if is_named else source
        table = Table.from_frame(frame, "The data frame")
    else:
        table = read_table(source, sheet=sheet, header=header, known=NAME_TITLES)
    table.asked = {"column": column, "value_column": value_column, "p_column": p_column}
    table.asked |= {"fold_column": fold_column, "group_column": group_column}
    table.asked |= {"site_column": site_column}
    table.na_is_missing = True
    contrasts = _contrasts(table)
    if contrast is not None:
        labels = [contrast] if isinstance(contrast, str) else contrast
        contrasts = [named_contrast(table, contrasts, label) for label in labels]

    free = table.free()
    labelled: dict[tuple[int, ...], tuple[Coded, Mask]] = {}
    values, p_values, previous = {}, {}, None
    for each in contrasts:
        among = each.own_names(free)
        if (key := tuple(c.at for c in among)) not in labelled:
            labelled[key] = _labels(table, among, names)
        if (numbers := differential.signed_values(table, each)) is None:
            raise table.unsure("value_column", "has no column with the direction of each change")
        cells, keep = labelled[key]
        rows = _strongest_rows(
            cells, keep if each.rows is None else keep & each.rows, numbers, table
        )
        label = each.label or _title_of_values(table)
        # Contrasts mostly share their rows, and one index spares pandas aligning them.
        if previous is None or previous[0] is not cells or not np.array_equal(previous[1], rows):
            previous, index = (cells, rows), pd.Index(cells[rows].to_pandas(), name="name")
        values[label] = pd.Series(numbers[rows], index)
        if (p := differential.p_values(table, each)) is not None:
            p_values[label] = pd.Series(p[rows], index)
    frame = pd.concat(values, axis=1, sort=False)
    if frame.isna().all(axis=None):
        raise InputError(f"No row of {table.name} has both a name and a value. Check its columns.")
    table.account(table.report)
    table.report.count("names", len(frame))
    table.report.count("contrasts", frame.shape[1])
    tested = pd.concat(p_values, axis=1, sort=False).reindex_like(frame) if p_values else None
    return Measurements(frame, tested, table.report)


def _contrasts(table: Table) -> list[Contrast]:
    """The table's comparisons, or else one for each column of signed numbers."""
    found = find_contrasts(table)
    if table.asked["value_column"] is not None or table.asked["fold_column"] is not None:
        own = [
            each
            for each in found
            if len(found) == 1 or each.rows is not None or each.has_any(table.given())
        ]
        return own or [Contrast("", {})]
    signed = [each for each in found if each.best(FOLD_CHANGES + TEST_STATISTICS)]
    if signed or any(each.columns for each in found):
        return signed or found
    numeric = sample_columns(table)
    columns = [column for column in numeric if (table.numbers(column.at) < 0).any()]
    if not columns:
        doubt = "has no negative number, so it seems to hold counts or levels and not changes"
        raise table.unsure("value_column", doubt if numeric else "has no column of numbers")
    if len(table) < 100:
        # So few genes may all have gone up.
        columns = numeric
    if not table.header and columns[1:]:
        raise table.unsure("value_column", "has no header to tell what is in", columns)
    titles = [column.title or "value" for column in columns]
    if len(set(titles)) < len(titles):
        titles = [f"{column.title} ({column.at + 1})" for column in columns]
    table.roles |= {column.at: "values" for column in columns}
    return [Contrast(t, {"statistic": [c]}) for t, c in zip(titles, columns, strict=True)]


def _title_of_values(table: Table) -> str:
    by_role = {role: at for at, role in table.roles.items()}
    return table.columns[by_role.get("values", by_role.get("fold changes", 0))].title or "value"


def _labels(table: Table, among: list[Column], names: Names | None) -> tuple[Coded, Mask]:
    """Each row's gene or phosphosite, and the rows that have one."""
    sites = [column for column in among if column.holds(rf"[^\s;]+_{_RESIDUE}")]
    residues = [
        c for c in among if c.says("sites?|residues?|phosphosites?|rsd") and c.holds(_RESIDUE)
    ]
    acids = [c for c in among if c.says("aminoacid|residue|aa") and c.holds("[STY]")]
    places = [c for c in among if c.says("position") and len(c.title) < 10]
    others = [column for column in among if column not in residues + acids]
    _, cells = choose_names(table, sites or others, None if sites else names)
    keep = genuine_rows(table, cells)
    table.report.count("rows with no name left out", (keep & cells.equals("")).sum())
    keep &= ~cells.equals("")
    if (
        at := table.choose("site_column", [] if sites else residues or acids[: len(places)])
    ) is not None:
        residue = table.coded(at).sub(f"^{_RESIDUE}$", r"\1").to_numpy()
        if places and table.columns[at] in acids:
            residue += table.coded(places[0].at).sub(r"\.0$", "").to_numpy()
            table.roles[places[0].at] = table.roles[at]
        cells = Coded.of(cells.map(leading).to_numpy() + "_" + residue)
    return cells, keep


def _strongest_rows(cells: Coded, keep: Mask, values: Floats, table: Table) -> Ints:
    """For each name, its row with the value furthest from zero, in the order of the file."""
    rows = np.flatnonzero(keep)
    if np.bincount(cells.codes[rows]).max(initial=0) < 2:
        return rows
    by_strength = rows[np.argsort(-np.abs(values[rows]), kind="stable")]
    first = np.sort(by_strength[np.unique(cells.codes[by_strength], return_index=True)[1]])
    table.report.count("values of repeated names left out", len(rows) - len(first))
    return first
