"""A whole differential table: a signed statistic for each gene or site in each contrast."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pathloom.errors import ChoiceError, InputError, NotFoundError
from pathloom.formats import differential
from pathloom.formats import named_rows as naming
from pathloom.formats.files import PathLike, is_workbook
from pathloom.formats.named_rows import NamedRows
from pathloom.formats.sheet_contrasts import sheets_as_contrasts
from pathloom.formats.tables import Choice, Table, read_table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.comparisons import Contrast
from pathloom.formats.tables.contrasts import find_contrasts, named_contrast
from pathloom.formats.tables.sheets import Workbook
from pathloom.formats.tables.titles import EFFECTS, NAME_TITLES
from pathloom.formats.value_columns import with_values
from pathloom.model.measurements import Measurements, ValueKind
from pathloom.model.network import Floats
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
    effects = {column for each in contrasts for column in each.having(EFFECTS)}
    free = [column for column in table.free() if column not in effects]
    named: dict[bool | str, NamedRows] = {}

    def rows_of(each: Contrast) -> NamedRows:
        if (key := each.has_names and each.label) not in named:
            named[key] = naming.named_rows(table, each.own_names(free), names)
        return named[key]

    # The columns of names and of sites come first, since a position is no value.
    first = rows_of(contrasts[0])
    contrasts = with_values(table, contrasts, first)
    if labels is not None:
        contrasts = [named_contrast(table, contrasts, label) for label in labels]
    columns: dict[str, _Values] = {}
    for each in contrasts:
        rows = rows_of(each).among(each.rows)
        found = _values_of(table, each, rows, repeats)
        if repeats is None and not columns:
            naming.check_repeats(table, rows)
        if not columns or each.rows is not None or each.has_names:
            table.report.count("values of repeated names left out", rows.repeated)
        columns[each.label or _title_of_values(table)] = found
    values, p_values = _matrices(columns)
    if np.isnan(values.to_numpy()).all():
        raise InputError(f"No row of {table.name} has both a name and a value. Check its columns.")
    unexpressed = _unexpressed(table, first)
    table.account(table.report)
    table.report.count("sites" if first.are_sites else "names", len(values))
    table.report.count("contrasts", values.shape[1])
    kinds = {label: each.kind for label, each in columns.items()}
    adjusted = frozenset(label for label, each in columns.items() if each.is_adjusted)
    windows = {label: w for each in named.values() for label, w in each.known_windows().items()}
    return Measurements(values, p_values, table.report, kinds, adjusted, windows, unexpressed)


class _Values(NamedTuple):
    labels: Coded
    values: Floats
    p: Floats | None
    kind: ValueKind
    is_adjusted: bool


def _values_of(table: Table, contrast: Contrast, named: NamedRows, repeats: str | None) -> _Values:
    numbers, kind = differential.signed_values(table, contrast)
    if numbers is None:
        raise table.unsure("value_column", "has no column with the direction of each change")
    p, labels, rows = differential.p_values(table, contrast), named.labels, named.rows
    if named.repeated:
        places = naming.one_for_each_name(named, numbers)
        labels, rows = labels[places], rows[places]
        if repeats == "median":
            return _Values(labels, naming.medians(named, numbers)[places], None, kind, False)
    if p is None:
        return _Values(labels, numbers[rows], None, kind, False)
    return _Values(labels, numbers[rows], p[rows], kind, differential.is_adjusted(table, contrast))


def _matrices(columns: dict[str, _Values]) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The values and the p-values, with each name in the place of its first row."""
    parts = list(columns.values())
    if any(each.labels.texts is not parts[0].labels.texts for each in parts):
        stacked = Coded.stacked(*(each.labels for each in parts))
        texts, ends = stacked.texts, np.cumsum([len(each.labels) for each in parts])
        codes = np.split(stacked.codes, ends[:-1])
    else:
        texts, codes = parts[0].labels.texts, [each.labels.codes for each in parts]
    order = pd.unique(np.concatenate(list({id(each): each for each in codes}.values())))
    place = np.zeros(len(texts), np.int64)
    place[order] = np.arange(len(order))
    index = pd.Index(Coded(order, texts).to_pandas(), name="name")

    def matrix(numbers: list[Floats | None]) -> pd.DataFrame:
        filled = np.full((len(parts), len(order)), np.nan)
        for row, own, each in zip(filled, codes, numbers, strict=True):
            row[place[own]] = np.nan if each is None else each
        return pd.DataFrame(filled.T, index, list(columns), copy=False)

    has_p = any(each.p is not None for each in parts)
    return matrix([e.values for e in parts]), matrix([e.p for e in parts]) if has_p else None


def _unexpressed(table: Table, named: NamedRows) -> frozenset[str]:
    if (at := table.find("baseMean")) is None or not table.is_plain(at):
        return frozenset()
    table.roles.setdefault(at, "mean counts")
    is_read = ~(table.numbers(at)[named.rows] < 1)
    has_reads = np.bincount(named.labels.codes[is_read], minlength=len(named.labels.texts)) > 0
    return frozenset(named.labels[~has_reads[named.labels.codes]].distinct())


def _title_of_values(table: Table) -> str:
    by_role = {role: at for at, role in table.roles.items()}
    return table.columns[by_role.get("values", by_role.get("fold changes", 0))].title or "value"
