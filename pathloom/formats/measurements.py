"""A whole differential table: a signed statistic for each gene or site in each contrast."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pathloom.errors import ChoiceError, InputError, NotFoundError
from pathloom.formats import differential
from pathloom.formats import named_rows as naming
from pathloom.formats.files import PathLike, is_workbook
from pathloom.formats.named_rows import NamedRows
from pathloom.formats.sheet_contrasts import sheets_as_contrasts
from pathloom.formats.tables import Choice, Table, read_table
from pathloom.formats.tables.choosing import sample_columns
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.contrasts import Contrast, find_contrasts, named_contrast
from pathloom.formats.tables.evidence import ENOUGH_ROWS, is_ratio
from pathloom.formats.tables.sheets import Workbook
from pathloom.formats.tables.statistics import changing_columns
from pathloom.formats.tables.titles import EFFECTS, NAME_TITLES, P_VALUES, fold, statistic_in
from pathloom.model.measurements import Measurements
from pathloom.names import Names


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
    repeats: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    names: Names | None = None,
) -> Measurements:
    """Read every row of a differential table, with no threshold, for all its contrasts.

    A contrast is one comparison, such as treated against control. Its value is the test statistic
    if that has a sign, as t and Wald's have, and otherwise the log2 fold change. A table with no
    statistics in its titles is read as a contrast in each column of signed numbers, and each
    sheet of a workbook gives its own. Phosphosites are found however they are spelled, and are
    written ``MAPK1_T185``.

    A column is given by its title or its number from 1, and ``"none"`` says that there is none.

    Parameters
    ----------
    source
        A table in a file, or a data frame.
    contrast
        The contrast or contrasts to keep; by default all.
    column
        The column of names, or of phosphosites.
    value_column
        The column of signed values.
    p_column
        The column of p-values.
    fold_column
        The column of fold changes.
    group_column
        The column that says which contrast each row belongs to.
    site_column
        The column of residues such as ``T185``, of positions or of sequence windows.
    repeats
        ``"strongest"`` or ``"median"``: which value a name keeps that is in several rows. By
        default it is the strongest, unless many rows repeat a name and another column tells them
        apart.
    header
        Whether the first row holds titles.
    sheet
        The one sheet of a workbook to read.
    names
        Name tables, which help to tell the column of names. Names still stay as typed.

    Examples
    --------
    >>> table = pd.DataFrame({"gene": ["MYC", "JUN"], "logFC": [2.0, -1.0], "t": [8.5, -3.0]})
    >>> read_measurements(table).values["t"].to_dict()
    {'MYC': 8.5, 'JUN': -3.0}
    """
    options: dict[str, Any] = {"column": column, "value_column": value_column, "p_column": p_column}
    options |= {"fold_column": fold_column, "group_column": group_column, "sheet": sheet}
    options |= {"site_column": site_column, "repeats": repeats, "header": header, "names": names}
    parts = read_parts(source, contrast=contrast, **options)
    if len(parts) > 1:
        doubt = f"{Path(source).name} has sheets of genes and of sites, which make an experiment."
        raise ChoiceError.asking(doubt, "sheet", Workbook(source).titles)
    return parts[0]


def read_parts(
    source: PathLike | pd.DataFrame,
    *,
    contrast: str | Iterable[str] | None = None,
    repeats: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    names: Names | None = None,
    **asked: Choice,
) -> list[Measurements]:
    """As ``read_measurements``, but a workbook may give a table of genes and one of sites."""
    if repeats not in (None, *naming.REPEATS):
        raise NotFoundError.among("way to merge repeats", str(repeats), naming.REPEATS)
    labels = None if contrast is None else [contrast] if isinstance(contrast, str) else [*contrast]

    def read(table: Table, labels: list[str] | None = None) -> Measurements:
        table.asked, table.na_is_missing, table.has_unmeasured = asked, True, True
        return _read(table, labels, repeats, names)

    if isinstance(source, pd.DataFrame):
        is_named = source.index.dtype.kind not in "iu" or source.index.name is not None
        frame = source.rename_axis(source.index.name or "").reset_index() if is_named else source
        return [read(Table.from_frame(frame, "The data frame"), labels)]
    book = Workbook(source) if is_workbook(source) else None
    options: dict[str, Any] = {"header": header, "known": NAME_TITLES, "book": book}
    if book is None or sheet is not None or len(book.titles) == 1:
        return [read(read_table(source, sheet=sheet, **options), labels)]
    sheets: dict[str, Measurements | InputError] = {}
    for title in book.titles:
        try:
            sheets[title] = read(read_table(source, sheet=title, **options))
        except InputError as error:
            sheets[title] = error
    return list(sheets_as_contrasts(book.name, sheets, labels))


def _read(
    table: Table, labels: list[str] | None, repeats: str | None, names: Names | None
) -> Measurements:
    contrasts = find_contrasts(table)
    untitled = _needs_columns(table, contrasts)
    free = [
        c for c in table.free() if not any(c in each.having(EFFECTS) for each in contrasts[:50])
    ]
    named: dict[bool | str, NamedRows] = {}

    def rows_of(each: Contrast) -> NamedRows:
        if (key := each.has_names and each.label) not in named:
            named[key] = naming.named_rows(table, each.own_names(free), names)
        return named[key].among(each.rows)

    # The columns of names and of sites come first, since a position is no value.
    first = rows_of(contrasts[0])
    contrasts = _by_columns(table, contrasts) if untitled else _with_changes(table, contrasts)
    if contrasts[0].rows is None and table.asked.get("group_column") is None:
        contrasts = _by_groups(table, contrasts, first)
    if labels is not None:
        contrasts = [named_contrast(table, contrasts, label) for label in labels]
    values, p_values, kinds, adjusted = {}, {}, {}, set()
    index, previous = pd.Index([]), None
    for each in contrasts:
        numbers, kind = differential.signed_values(table, each)
        if numbers is None:
            raise table.unsure("value_column", "has no column with the direction of each change")
        p, rows = differential.p_values(table, each), rows_of(each)
        places: Any = slice(None)
        if rows.repeated:
            if repeats is None and previous is None:
                naming.check_repeats(table, rows)
            places = naming.one_for_each_name(rows, numbers, table)
        cells, at = rows.labels[places], rows.rows[places]
        # Contrasts mostly share their rows, and one index spares pandas aligning them.
        if (
            previous is None
            or previous.texts is not cells.texts
            or not np.array_equal(previous.codes, cells.codes)
        ):
            previous, index = cells, pd.Index(cells.to_pandas(), name="name")
        label = each.label or _title_of_values(table)
        if repeats == "median" and rows.repeated:
            values[label], p = pd.Series(naming.medians(rows, numbers)[places], index), None
        else:
            values[label] = pd.Series(numbers[at], index)
        kinds[label] = kind
        if p is not None:
            p_values[label] = pd.Series(p[at], index)
            adjusted |= {label} if differential.is_adjusted(table, each) else set()
    frame = pd.concat(values, axis=1, sort=False)
    if np.isnan(frame.to_numpy()).all():
        raise InputError(f"No row of {table.name} has both a name and a value. Check its columns.")
    table.account(table.report)
    table.report.count("sites" if first.are_sites else "names", len(frame))
    table.report.count("contrasts", frame.shape[1])
    tested = pd.concat(p_values, axis=1, sort=False).reindex_like(frame) if p_values else None
    windows: dict[str, str] = {}
    for each_named in named.values():
        if each_named.windows is not None:
            known = ~each_named.windows.equals("")
            pairs = each_named.labels[known].tolist(), each_named.windows[known].tolist()
            windows |= dict(zip(*pairs, strict=True))
    return Measurements(frame, tested, table.report, kinds, frozenset(adjusted), windows)


def _needs_columns(table: Table, found: list[Contrast]) -> bool:
    """Whether the titles leave it to the values to say which columns are contrasts."""
    if table.asked.get("value_column") is not None or table.asked.get("fold_column") is not None:
        return False
    if any(each.best(P_VALUES) or each.sides for each in found):
        return not any(each.best(EFFECTS) for each in found) and len(changing_columns(table)) == 1
    titles = (statistic_in(c.title) for each in found for c in each.having(EFFECTS))
    return all(titled is None or titled.is_vague for titled in titles)


def _with_changes(table: Table, found: list[Contrast]) -> list[Contrast]:
    if table.asked.get("value_column") is not None or table.asked.get("fold_column") is not None:
        own = [
            e for e in found if len(found) == 1 or e.rows is not None or e.has_any(table.given())
        ]
        return own or [Contrast("", {})]
    signed = [each for each in found if each.best(EFFECTS)] or found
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
    # MaxQuant writes each ratio twice.
    normalised = {fold(c.title).replace("normalized", "") for c in ratios if c.says("normalized")}
    ratios = [column for column in ratios if fold(column.title) not in normalised]
    if ratios and len(ratios) >= len(columns):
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
    if (column := naming.grouping_column(table, named)) is None:
        return contrasts
    table.roles[column.at] = "groups"
    groups = contrasts[0].by_groups(table.coded(column.at))
    return _crossed(groups, contrasts) if contrasts[1:] else groups


def _title_of_values(table: Table) -> str:
    by_role = {role: at for at, role in table.roles.items()}
    return table.columns[by_role.get("values", by_role.get("fold changes", 0))].title or "value"
