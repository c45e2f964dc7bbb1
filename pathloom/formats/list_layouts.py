"""Which sheet, columns and rows hold a role's proteins, and their values."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from pathloom.errors import ChoiceError, listed
from pathloom.formats.files import PathLike, is_workbook
from pathloom.formats.tables import Table
from pathloom.formats.tables.columns import Column, Kind, same_proteins
from pathloom.formats.tables.marks import (
    NO_ROLE,
    Role,
    heading_roles,
    is_flag,
    is_number,
    roles_in,
)
from pathloom.formats.tables.rows import read_rows
from pathloom.formats.tables.sheets import Workbook
from pathloom.formats.tables.titles import fold, naming, statistic_in
from pathloom.model.network import Mask
from pathloom.names import Names

VALUE_TITLES = ("weight", "weights", "prize", "prizes", "value", "values", "activity")
_MOST_TYPES = 10


def columns_of_roles(table: Table) -> dict[Role, list[Column]]:
    """The columns of names that are titled for each role, if the table is laid out so."""
    found: dict[Role, list[Column]] = {"sources": [], "targets": []}
    named = [c for c in table.free() if c.kind is not Kind.NUMBER and not _is_ticks(table, c)]
    for column in named:
        if len(roles := roles_in(column.title)) == 1 and not is_value_title(column):
            found[roles.pop()].append(column)
    # Beside a column of genes, a lone "Source" says where they came from.
    has_genes = any(naming(c.title) > 1 and not roles_in(c.title) for c in named)
    return found if all(found.values()) or (any(found.values()) and not has_genes) else {}


def role_column(table: Table) -> int | None:
    """The column whose cells say which proteins are sources and which are targets."""

    def gives_roles(column: Column) -> bool:
        distinct = [] if column.is_numeric else table.coded(column.at).distinct()
        if not 0 < len(types := [cell for cell in distinct if cell]) <= _MOST_TYPES:
            return False
        roles = {cell: roles_in(cell) for cell in types if len(cell.split()) <= 4}
        found = set().union(*roles.values())
        if all(roles.get(cell) or cell.lower() in NO_ROLE for cell in types):
            # A lone TF under "Gene" is transferrin.
            return bool(found or types == ["none"]) and (
                types != ["TF"] or naming(column.title) < 1
            )
        # A column of families or descriptions may mention receptors, and gives no roles.
        exact = any(
            re.fullmatch(r"TFs?|(?i:in|out)put", cell) or heading_roles(cell) for cell in types
        )
        is_typed = column.says("type|class|category|kind|group")
        return column.says("roles?") or (is_typed and exact) or (len(found) == 2 and column.at > 0)

    candidates = list(filter(gives_roles, table.free())) if table.width > 1 else []
    return table.choose("role_column", [c for c in candidates if c.says("roles?")] or candidates)


def _is_ticks(table: Table, column: Column) -> bool:
    if table.width == 1 or not roles_in(column.title):
        return False
    cells = [cell for cell in table.coded(column.at).distinct() if cell]
    return bool(cells) and all(map(is_flag, cells))


def rows_of_role(table: Table, role: Role | None, kinds: int | None) -> Mask:
    """The rows that a column of types, or SPRAS's column of ticks, gives the role."""
    ticked = {r: c.at for c in table.free() if _is_ticks(table, c) for r in roles_in(c.title)}
    if table.asked.get("role_column") is not None:
        ticked = {role: kinds} if role and kinds and table.columns[kinds].is_flags else {}
    if role is None or (kinds is None and not ticked):
        return np.ones(len(table), bool)
    if role in ticked:
        kinds, keep = ticked[role], table.flags(ticked[role])
        table.roles[kinds] = "roles"
    elif kinds is None:
        raise table.unsure("role_column", f"marks other proteins, and no {role}")
    else:
        keep = table.coded(kinds).test(lambda cell: role in roles_in(cell))
        _report_unknown_types(table, kinds)
    if not keep.any():
        types = listed(sorted(table.coded(kinds).distinct()))
        doubt = f"marks no row as one of the {role} in {table.title(kinds)}, which holds: {types}"
        raise table.unsure("role_column", doubt)
    table.report.decide(f"Kept the rows that {table.title(kinds)} marks as {role}.")
    return keep


def _report_unknown_types(table: Table, column: int) -> None:
    types = table.coded(column)
    unknown = types.test(lambda cell: not (roles_in(cell) or (cell and cell.lower() in NO_ROLE)))
    if unknown.any():
        marks = sorted(repr(cell) if cell else "a blank" for cell in types[unknown].distinct())
        table.report.decide(
            f"Left out {np.count_nonzero(unknown):,} row(s) with {listed(marks)} in "
            f"{table.title(column)}, which names no role."
        )


def section_of_role(table: Table, column: int, role: Role | None) -> Mask:
    """In a column that has receptors under one heading and regulators under the next."""
    cells = table.coded(column)
    headings = cells.test(heading_roles)
    current = roles_in(table.columns[column].title)
    if not current and table.titles:
        current = heading_roles(table.titles[-1][0])
    keep = np.ones(len(cells), bool)
    if headings.any() and (current or headings[0]):
        for row, cell in enumerate(cells.tolist()):
            current = heading_roles(cell) or current
            keep[row] = not headings[row] and role in (*current, None)
    return keep


def is_value_title(column: Column) -> bool:
    return column.says("weights?|prizes?") or fold(column.title) in VALUE_TITLES


def value_columns(table: Table, proteins: Column, names: Names | None) -> list[Column]:
    """The columns that are titled as weights, or that the layout leaves no other use for."""
    others = [column for column in table.columns if column is not proteins]
    if not table.header:
        return [
            column
            for column in table.free()
            if any(map(is_number, column.judged))
            and (column.at > proteins.at or column.kind is Kind.NUMBER)
            and (column.kind is not Kind.COUNTER or len(column.cells) < 3)
            and not same_proteins(proteins, column, names)
        ]
    if not (titled := list(filter(is_value_title, others))):
        numeric = [column for column in table.free() if column.kind is Kind.NUMBER]
        # R writes a named vector with no title above the names.
        is_vector = table.width == 2 and not proteins.title
        changes = [column for column in numeric if is_vector or column.says("vs|versus")]
        return changes or [
            c for c in table.free() if c.kind is Kind.WORD and c.holds("(?i)up|down")
        ]
    if not (own := roles_in(proteins.title)):
        return titled
    # Beside columns of receptors and of regulators, a weight belongs to the one that its title
    # names, or else to the one on its left.
    owners = (filter(None, map(roles_in, table.header[column.at :: -1])) for column in titled)
    return [column for column, left in zip(titled, owners, strict=True) if next(left, own) == own]


def choose_sheet(
    source: PathLike, sheet: str | None, role: Role | None, contrast: str | None
) -> tuple[str | None, bool, list[str]]:
    """The sheet to read, whether its name already says the role, and what to report of it."""
    sheets = Workbook(source).titles if sheet is None and is_workbook(source) else []
    if len(sheets) < 2:
        return sheet, sheet is not None and roles_in(sheet) == {role}, []
    named = [title for title in sheets if roles_in(title) == {role}]
    others = [t for t in sheets if len(roles_in(t)) != 1] or sheets
    marked = named or [title for title in others if role in _roles_at_top(source, title)]
    asked = [title for title in others if fold(title) == fold(contrast or "")]
    if role and not marked and len(others := asked or others) > 1:
        doubt = f"{Path(source).name} has the sheets {listed(sheets)}, and none for the {role}."
        raise ChoiceError.asking(doubt, "sheet", sheets)
    compared = [] if marked else [title for title in others if _has_statistics(source, title)]
    compared = [title for title in compared if fold(title) == fold(contrast or "")] or compared
    if len(compared) > 1:
        doubt = f"{Path(source).name} has a comparison in each of the sheets {listed(compared)}."
        raise ChoiceError.asking(doubt, "sheet", compared)
    chosen = (marked or (compared if not role else []) or others)[0]
    return chosen, bool(named), [f"Read the sheet {chosen!r}, out of {listed(sheets)}."]


def _has_statistics(source: PathLike, sheet: str) -> bool:
    cells = (cell for row in islice(read_rows(source, sheet), 5) for cell in row.cells)
    return any((found := statistic_in(cell)) and not found.is_vague for cell in cells)


def _roles_at_top(source: PathLike, sheet: str) -> set[Role]:
    cells = (cell for row in islice(read_rows(source, sheet), 10) for cell in row.cells)
    return {role for cell in cells for role in heading_roles(cell)}
