"""A workbook's sheets as rows of text."""

import datetime
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from pathloom.errors import InputError, NotFoundError
from pathloom.formats.files import OPEN_DOCUMENT_PART, PathLike, members

_ASIDE = re.compile(
    r"read ?me|notes?|legend|info|about|instructions|contents|cover|metadata|description", re.I
)


class Workbook:
    """The visible sheets that hold anything."""

    def __init__(self, path: PathLike) -> None:
        self.name = Path(path).name
        # Calamine refuses to look for merged cells in an OpenDocument file.
        self._merges = OPEN_DOCUMENT_PART not in members(path)
        try:
            with Path(path).open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=self._merges)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
        except CalamineError:
            raise InputError(
                f"{self.name} is damaged or locked, or has a stray cell far from its data. "
                "Copy the data to a new workbook, and save that as plain XLSX."
            ) from None
        self._sheets: dict[str, Any] = {sheet.name: sheet for sheet in sheets if sheet.height}
        if not self._sheets:
            raise InputError(f"{self.name} is empty. Check that it was saved with its data.")

    @cached_property
    def titles(self) -> list[str]:
        """The sheets' names, less notes and legends if there are others."""
        titles = [title for title in self._sheets if not _ASIDE.fullmatch(title)]
        return [t for t in titles if len(titles) == 1 or not self._explains(t)] or [*self._sheets]

    def _explains(self, title: str) -> bool:
        """Whether a sheet is a legend: a few rows of words, most of them with a sentence."""
        sheet = self._sheets[title]
        if sheet.height > 200:
            return False
        rows = [cells for row in sheet.iter_rows() if (cells := [c for c in row if c != ""])]
        worded = [row for row in rows if len(row) < 4 and all(isinstance(c, str) for c in row)]
        prose = [row for row in worded if len(row[-1].split()) > 3 and not row[0].isupper()]
        return 2 * len(prose) > len(rows)

    def rows(self, title: str | None = None) -> Iterator[list[str]]:
        """Every row of a sheet, by default the first. A cell merged downwards fills its rows."""
        by_folded = {name.strip().casefold(): sheet for name, sheet in self._sheets.items()}
        title = self.titles[0] if title is None else title
        if (sheet := by_folded.get(title.strip().casefold())) is None:
            raise NotFoundError.among(f"sheet of {self.name}", title, self._sheets)
        first_column = sheet.start[1] if sheet.start else 0
        spans: dict[int, dict[int, int]] = {}
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if self._merges else ():
            spans.setdefault(top, {})[left - first_column] = bottom
        above: list[str] = []
        open_spans: dict[int, int] = {}
        for number, values in enumerate(sheet.iter_rows(preserve_errors=True)):
            cells = list(map(cell_text, values))
            open_spans = {at: bottom for at, bottom in open_spans.items() if bottom >= number}
            for column in open_spans.keys() & range(len(above)):
                cells[column] = above[column]
            open_spans |= spans.get(number, {})
            yield (above := cells)


def cell_text(value: Any) -> str:
    """A typed cell as a person would type it: 1956 and not 1956.0, a date as 2024-03-01."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return value.value if isinstance(value, CellError) else str(value)
