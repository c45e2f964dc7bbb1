"""Excel workbooks, in which text is typed as text and so never becomes a formula or a date."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from io import BytesIO
from typing import TYPE_CHECKING, Any

from pathloom.errors import LimitError
from pathloom.formats.exports._export import Export
from pathloom.formats.exports._tables import Column, columns_of, tables_of

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.result import Result

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL, LONGEST_TITLE = 1_048_575, 16_384, 32_767, 31
WIDEST_COLUMN, PROSE_WIDTH = 50, 110
CUT_MARK = " [cut]"


def tables_to_xlsx(tables: "Mapping[str, pd.DataFrame]") -> bytes:
    """A workbook with a sheet for each table. Lists are joined by ``|``."""
    import xlsxwriter

    for name, table in tables.items():
        if len(table) > MOST_ROWS or table.shape[1] > MOST_COLUMNS:
            raise LimitError(
                f"{name!r} has {len(table):,} rows and {table.shape[1]:,} columns, but a sheet "
                f"holds {MOST_ROWS:,} and {MOST_COLUMNS:,}. Export it as TSV."
            )
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # With a fixed date, equal results give equal files.
        book.set_properties({"created": datetime(2000, 1, 1)})
        for title, table in zip(_titles(tables), tables.values(), strict=True):
            _fill(book, book.add_worksheet(title), [each.joined() for each in columns_of(table)])
    return content.getvalue()


def _titles(names: Iterable[str]) -> list[str]:
    """Distinct sheet titles that Excel accepts."""
    titles: list[str] = []
    for name in names:
        stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", name).strip() or "table"
        title, copy = stem[:LONGEST_TITLE], 1
        while title.lower() in map(str.lower, titles):
            copy += 1
            title = f"{stem[: LONGEST_TITLE - 5]} {copy}"
        titles.append(title)
    return titles


def _fill(book: Any, sheet: Any, columns: list[Column]) -> None:
    # The number format @ is Text, which keeps SEPT2 even when the cell is edited.
    text = book.add_format({"num_format": "@"})
    heading = book.add_format({"num_format": "@", "bold": True})
    prose = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(columns):
        longest = max(len(str(each)) for each in [column.name, *column.values[:100]])
        is_prose = len(columns) == 1 and longest > PROSE_WIDTH
        sheet.set_column(place, place, PROSE_WIDTH if is_prose else min(longest + 3, WIDEST_COLUMN))
        _write_cell(sheet, 0, place, column.name, heading)
        for row, value in enumerate(column.values, 1):
            if value is not None and value != "":
                _write_cell(sheet, row, place, value, prose if is_prose else text)


def _write_cell(sheet: Any, row: int, place: int, value: Any, style: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, place, value)
    # Excel has no infinity, and rounds integers of more than 15 digits: those go as text.
    elif not isinstance(value, str) and abs(value) < (1e15 if isinstance(value, int) else math.inf):
        sheet.write_number(row, place, value)
    elif len(text := str(value)) > LONGEST_CELL:
        sheet.write_string(row, place, text[: LONGEST_CELL - len(CUT_MARK)] + CUT_MARK, style)
    elif text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take such a string for its own markup, and leave it unescaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, place, text, style)


def _write(result: "Result") -> bytes:
    """Empty tables come after the others, so that the workbook opens on the answer."""
    import pandas as pd

    from pathloom.formats.citation import methods_paragraph

    tables = tables_of(result, routes=True)
    sheets = dict(sorted(tables.items(), key=lambda named: named[1].empty))
    prose = {"notes": result.notes, "methods": [methods_paragraph(result)]}
    for name, sentences in prose.items():
        if sentences:
            sheets[f"{name} " if name in sheets else name] = pd.DataFrame({name: sentences})
    return tables_to_xlsx(sheets)


FORMATS = [
    Export(
        "xlsx",
        "Excel workbook with every table and the methods paragraph",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        _write,
        write_tables=tables_to_xlsx,
    )
]
