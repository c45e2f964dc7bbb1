"""Read a list of proteins from whatever table or text holds it."""

import io
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np

from pathloom.errors import ChoiceError, InputError, NotFoundError, listed
from pathloom.formats import differential, list_text
from pathloom.formats import list_layouts as layouts
from pathloom.formats.files import PathLike, is_workbook
from pathloom.formats.gmt import is_gmt, read_gene_set
from pathloom.formats.options import FILE_ROLES
from pathloom.formats.tables import Choice, Table, read_table
from pathloom.formats.tables.choosing import choose_names, genuine_rows
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.comparisons import Contrast
from pathloom.formats.tables.contrasts import find_contrasts, named_contrast
from pathloom.formats.tables.marks import (
    MISSING_IDS,
    Role,
    is_number,
    roles_in,
    sign_of,
)
from pathloom.formats.tables.rows import find_dialect
from pathloom.formats.tables.sites import proteins_of_sites, site_labels
from pathloom.formats.tables.statistics import statistics
from pathloom.formats.tables.titles import NAME_TITLES, fold
from pathloom.model.network import Floats, Mask
from pathloom.model.protein_values import Values, strongest
from pathloom.names import Names
from pathloom.report import Report

PASTED = "The pasted text"
CUT = "rows that miss the threshold left out"
_TITLES = (*NAME_TITLES, *layouts.VALUE_TITLES, "node type", "type", "role", "TFs")


@dataclass(frozen=True)
class ProteinList:
    """Distinct names as they were typed, in the file's order.

    ``values`` has each one's signed number as given, with None for a blank, or is None if the list
    has no numbers. ``weights`` has their sizes, unless they are the statistics of a comparison.
    If a threshold chose the names, ``measured`` has every row's name and value.
    """

    names: list[str]
    weights: list[float | None] | None = None
    report: Report = field(default_factory=Report)
    values: list[float | None] | None = None
    measured: Values | None = None


def read_list(
    source: PathLike | io.StringIO,
    *,
    role: Role | Literal["background"] | None = None,
    column: Choice = None,
    value_column: Choice = None,
    p_column: Choice = None,
    fold_column: Choice = None,
    role_column: Choice = None,
    group_column: Choice = None,
    contrast: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    set_name: str | None = None,
    max_p: float | None = None,
    min_fold: float | None = None,
    names: Names | None = None,
) -> ProteinList:
    """Read proteins, and any values, from a workbook, a table, plain text or GMT.

    A column is given by its title or its number from 1, and ``"none"`` says that there is none.

    Args:
        source: A file, or pasted text in an ``io.StringIO``.
        role: Take the sheet, column or rows that the file marks as ``"sources"`` (receptors) or
            ``"targets"`` (transcription factors), so that one file can give both. A
            ``"background"`` has every row, whatever its p-value and comparison.
        column: The column of names.
        value_column: The column of weights or signed values.
        p_column: The column of p-values.
        fold_column: The column of fold changes.
        role_column: The column that says which proteins are sources and which are targets.
        group_column: The column that says which comparison each row belongs to.
        contrast: The comparison or group to take, of a table that has several.
        header: Whether the first row holds titles.
        sheet: The sheet of a workbook.
        set_name: The set of a GMT file.
        max_p: The largest p-value to keep; 0.05 by default if the table has p-values.
        min_fold: The least fold change to keep, up or down: 2 keeps what doubled or halved.
        names: Name tables, which help to tell the column of names. Names still stay as typed.

    >>> found = read_list(io.StringIO("gene,logFC,padj\\nMYC,2.5,0.001\\nJUN,-1,0.01\\nFOS,3,0.9"))
    >>> found.names, found.values
    (['MYC', 'JUN'], [2.5, -1.0])
    """
    if role not in (None, *FILE_ROLES):
        raise NotFoundError.among("role", str(role), FILE_ROLES)
    is_background, role = role == "background", None if role == "background" else role
    asked = {"column": column, "value_column": value_column, "p_column": p_column}
    asked |= {"fold_column": fold_column, "role_column": role_column, "group_column": group_column}
    text = source.getvalue() if isinstance(source, io.StringIO) else ""
    if header is None and not any(asked.values()) and (typed := list_text.typed_names(text)):
        return _collect(typed, None, PASTED, Report())
    with _as_file(source) as path:
        is_pasted, top = path is not source, list_text.top_rows(path, sheet)
        if set_name is not None or is_gmt(path, top):
            members, report = read_gene_set(path, set_name, role)
            return _collect(members, None, Path(path).name, report)
        is_spaced = not is_workbook(path) and find_dialect(path).delimiter == " "
        if column is None and (across := list_text.listed_across(top, role, is_spaced)):
            return _collect(across, None, Path(path).name, Report())
        if column is None and (pairs := list_text.values_across(top, Path(path).name)):
            return _collect(pairs[0], pairs[1], Path(path).name, Report())
        whole_lines = is_spaced and list_text.has_spaces_in_names(top, names, is_pasted)
        sheet, sheet_is_role, decision = layouts.choose_sheet(path, sheet, role, contrast)
        contrast = None if decision and fold(contrast or "") == fold(sheet or "") else contrast
        known = _TITLES + ("TF",) * (role == "targets")
        delimiter = "\t" if whole_lines else None
        table = read_table(path, sheet=sheet, header=header, known=known, delimiter=delimiter)
        if header is None and table.width == 1 and _opens_with_tf(table):
            doubt = (
                f"{table.name} opens with TF, which may be a heading or the gene of transferrin."
            )
            raise ChoiceError.asking(doubt, "header", ["true", "false"])
        table.asked, table.has_unmeasured = asked, bool(statistics(table))
        table.report.decisions[:0] = decision
        if not table.header and column is None and _is_wrapped(table):
            cells = np.column_stack([table.text(at) for at in range(table.width)]).ravel()
            return _collect(cells.tolist(), None, table.name, table.report)
        if is_background and max_p is None and min_fold is None and contrast is None:
            return _background(table, names)
        return _read_columns(
            table, None if sheet_is_role else role, contrast, max_p, min_fold, names
        )


@contextmanager
def _as_file(source: PathLike | io.StringIO) -> Iterator[PathLike]:
    if not isinstance(source, io.StringIO):
        yield source
        return
    with TemporaryDirectory() as folder:
        (path := Path(folder, PASTED)).write_text(source.getvalue(), "utf-8", "replace")
        yield path


def _opens_with_tf(table: Table) -> bool:
    return not table.header and table.preview[0] == ["TF"] and len(table.preview) > 1


def _is_wrapped(table: Table) -> bool:
    """Whether several columns are one list that runs over several lines."""
    if table.width == 1 or any(roles_in(cell) for c in table.columns[1:] for cell in c.judged):
        return False
    lengths = {len(column.cells) for column in table.columns}
    distinct = all(c.kind is Kind.SYMBOL and len({*c.cells}) == len(c.cells) for c in table.columns)
    return table.width > 2 and distinct and max(lengths) <= min(lengths) + 1


def _background(table: Table, names: Names | None) -> ProteinList:
    table.na_is_missing |= bool(statistics(table))
    at, cells = _proteins(table, table.free(), names)
    rows = _rows_with_names(table, at, cells, np.ones(len(table), bool), None, is_table=True)
    table.account(table.report)
    return _collect(cells[rows].tolist(), None, table.name, table.report)


def _proteins(table: Table, among: list[Column], names: Names | None) -> tuple[int, Coded]:
    """The column of names, or the protein of each site."""
    if (column := site_labels(table, among)) is None:
        return choose_names(table, among, names)
    table.roles[column.at] = "names"
    table.report.decide("Each site stands for its protein.")
    return column.at, proteins_of_sites(table, column)


def _read_columns(
    table: Table,
    role: Role | None,
    label: str | None,
    max_p: float | None,
    min_fold: float | None,
    names: Names | None,
) -> ProteinList:
    by_role = {} if table.asked["column"] is not None else layouts.columns_of_roles(table)
    has_both = bool(by_role) and all(by_role.values())
    kinds = None if has_both else layouts.role_column(table)
    contrast = _one_contrast(table, label)
    table.na_is_missing |= bool(contrast.columns)
    wanted = [found for each, found in by_role.items() if found and role in (each, None)]
    if kinds is not None or not wanted:
        free = contrast.own_names(table.free())
        wanted = [[c for c in free if not any(c in found for found in by_role.values())] or free]
    elif role and not any(column.cells for column in wanted[0]):
        raise InputError(f"The column for the {role} in {table.name} is empty.")
    chosen = [_proteins(table, among, names) for among in wanted]

    keep = np.ones(len(table), bool)
    for what, rows in (
        ("rows of other groups left out", contrast.rows),
        ("rows of another role left out", layouts.rows_of_role(table, role, kinds)),
        (
            CUT,
            differential.passing(table, contrast, max_p, min_fold),
        ),
    ):
        tested = keep.copy()
        if rows is not None:
            table.report.count(what, (keep & ~rows).sum())
            keep &= rows
    cells: list[str] = []
    values, are_weights = [], False
    for at, column in chosen:
        rows = _rows_with_names(table, at, column, keep, role, is_table=not by_role)
        numbers, are_weights = _values(table, at, contrast, names)
        cells += column[rows].tolist()
        values.append(np.full(rows.sum(), np.nan) if numbers is None else numbers[rows])
    table.account(table.report)
    found = _collect(cells, np.concatenate(values), table.name, table.report)
    if len(chosen) == 1 and (tested != keep).any():
        rows = tested & ~column.equals("")
        shown = [None] * rows.sum() if numbers is None else numbers[rows].tolist()
        stated = (None if value is None or math.isnan(value) else value for value in shown)
        found = replace(found, measured=strongest(zip(column[rows].tolist(), stated, strict=True)))
    return found if are_weights or has_both else replace(found, weights=None)


def _rows_with_names(
    table: Table, at: int, cells: Coded, keep: Mask, role: Role | None, is_table: bool
) -> Mask:
    rows = keep & layouts.section_of_role(table, at, role) & genuine_rows(table, cells)
    blank = cells.equals("")
    # A role's column may simply be the shorter one.
    missing = blank if is_table else blank & ~table.coded(at).equals("")
    table.report.count("rows with a missing id left out", (rows & missing).sum())
    return rows & ~blank


def _one_contrast(table: Table, label: str | None) -> Contrast:
    contrasts = find_contrasts(table)
    if label is not None and len(contrasts) == 1 and (bait := table.find("bait")) is not None:
        # The preys of all baits are one list, unless one bait is asked for.
        table.roles[bait] = "groups"
        contrasts += contrasts[0].by_groups(table.coded(bait))
    if label is not None:
        contrasts = [named_contrast(table, contrasts, label)]
    elif len(contrasts) > 1:
        implied = [each for each in contrasts if each.rows is None and each.has_any(table.given())]
        if not implied and table.asked["p_column"] is not None and contrasts[0].rows is None:
            return Contrast("", {})
        labels = [each.label for each in contrasts]
        if len(contrasts := implied or [each for each in contrasts if each.is_default]) != 1:
            doubt = f"{table.name} holds several comparisons or groups: {listed(labels)}."
            raise ChoiceError.asking(doubt, "contrast", labels)
    else:
        return contrasts[0]
    table.report.decide(f"Read the comparison {contrasts[0].label!r}.")
    return contrasts[0]


def _values(
    table: Table, at: int, contrast: Contrast, names: Names | None
) -> tuple[Floats | None, bool]:
    """The values of the column of names ``at``, and whether they were given as weights."""
    candidates = layouts.value_columns(table, table.columns[at], names)
    if table.asked["value_column"] is None and not table.header and candidates:
        if table.asked["p_column"] is not None or table.asked["fold_column"] is not None:
            candidates = []
        elif candidates[1:] or _seems_p_values(table.numbers(candidates[0].at, "value")):
            doubt = "has no header to tell values from p-values (see --p-column) in"
            raise table.unsure("value_column", doubt, candidates)
    if contrast.columns and not any(map(layouts.is_value_title, candidates)):
        candidates = []
    if not candidates and table.asked["value_column"] is None:
        return differential.signed_values(table, contrast)[0], False
    if (column := table.choose("value_column", candidates)) is None:
        return None, False
    if table.columns[column].mostly(sign_of) and not table.columns[column].is_numeric:
        signs = table.coded(column).lookup(sign_of)
        return np.where(signs == 0, np.nan, signs), True
    values = table.numbers(column, "value, or give --value-column none")
    table.refuse(np.isinf(values), column, "is not a finite number. Correct this value.")
    return values, True


def _seems_p_values(values: Floats) -> bool:
    return not ((values < 0) | (values > 1)).any() and bool(((values > 0) & (values < 1e-5)).any())


def _collect(cells: Iterable[str], values: Floats | None, name: str, report: Report) -> ProteinList:
    """Split cells that hold several names, and merge repeats under their strongest value."""
    pairs: list[tuple[str, float | None]] = []
    subheadings = set(map(fold, NAME_TITLES))
    for row, cell in enumerate(cells):
        stated = None if values is None or math.isnan(values[row]) else float(values[row])
        for part, typed in list_text.names_in(cell):
            if typed and not is_number(typed):
                raise InputError(f"{name} gives {part} the value {typed!r}, which is not a number.")
            if part in MISSING_IDS:
                report.count("rows with a missing id left out", 1)
            elif part.isupper() or fold(part) not in subheadings:
                pairs.append(
                    (part, float(typed.replace("\N{MINUS SIGN}", "-")) if typed else stated)
                )
    if not (found := strongest(pairs)):
        raise InputError(" ".join([f"{name} leaves no proteins.", *report.decisions, "Check it."]))
    report.count("duplicates merged", len(pairs) - len(found))
    report.count("proteins", len(found))
    numbers = list(found.values())
    if all(value is None for value in numbers):
        return ProteinList(list(found), None, report)
    report.count("proteins with no value", numbers.count(None))
    return ProteinList(list(found), [value and abs(value) for value in numbers], report, numbers)
