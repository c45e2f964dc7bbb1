"""Open tables as users save them: delimited text and workbooks.

This copes with a byte-order mark, any line ending, tabs, commas, semicolons or spaces, decimal
commas, quotes, stray spaces, blank rows, comments, titles above the header, and no header.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pathloom.errors import InputError, LimitError, listed
from pathloom.formats.files import PathLike, is_workbook, open_input, open_text
from pathloom.formats.tables import rows as splitting
from pathloom.formats.tables.cells import Cells, cleaned, only_rows
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.headers import find_header
from pathloom.formats.tables.marks import is_number
from pathloom.formats.tables.rows import PADDING, SAMPLE_LINES, Dialect, Row, is_comment
from pathloom.formats.tables.sheets import Workbook
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import fold, naming, statistic_in
from pathloom.model.network import Ints, Mask
from pathloom.report import Report

# STRING's human network has about 13.7 million.
MAX_ROWS = 20_000_000

_BLOCK_BYTES = 4 << 20
_CELLS_PER_BATCH = 300_000
_CODED = pa.dictionary(pa.int32(), pa.string())


def read_table(
    path: PathLike,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    known: Collection[str] = (),
    comments: str = "#",
    delimiter: str | None = None,
    book: Workbook | None = None,
) -> Table:
    """Open delimited text (plain, gzip or zip) or a workbook's ``sheet``.

    ``header`` says whether there is one; by default the first rows decide. A row with two of the
    ``known`` titles is the header whatever stands above it, and the first sheet with one is the
    default. Rows that open with one of the characters in ``comments`` are skipped, except for a
    header written as a comment. A header one cell short, as R writes it, gets a blank first title.
    ``book`` is the workbook, if it is open already.
    """
    name, report = Path(path).name, Report()
    dialect = None if is_workbook(path) else splitting.find_dialect(path, comments)
    if dialect and delimiter:
        dialect = Dialect(delimiter, quoted=False)
    cells = [] if dialect else _sheet_cells(book or Workbook(path), sheet, known, report)

    def all_rows() -> Iterator[Row]:
        return splitting.text_rows(path, dialect) if dialect else iter(cells)

    top = list(islice(all_rows(), SAMPLE_LINES))
    delimiter = dialect.delimiter if dialect else ""
    heading, first = find_header(top, set(map(fold, known)), header, comments, delimiter == " ")
    titles = [row.cells for row in top[:first] if not heading or row.line != heading.line]
    body = [row.cells for row in top[first:] if not is_comment(row.cells[0], comments)]
    if not body:
        raise InputError(f"{name} has no rows of data. Check that it was saved in full.")
    names = list(heading.cells) if heading else []
    if header is None and names[1:] and names == ["", *map(str, range(len(names) - 1))]:
        # The numbers that pandas writes for want of titles.
        names = []
    width = max(len(names), *map(len, body))
    if names and width == len(names) + 1 and _lacks_corner(names, body):
        names.insert(0, "")
    elif names and dialect and delimiter == "," and not dialect.even:
        # An unquoted decimal comma would otherwise pass for one more column.
        width = len(names)
    if skipped := sum(not is_comment(row[0], comments) for row in titles):
        report.decide(f"Skipped {skipped} title row(s) at the top of {name}.")
    start = top[first].line

    def load(columns: list[int]) -> tuple[Sequence[Cells], Ints]:
        loaded: tuple[Sequence[Cells], Ints] | None = None
        if dialect and len(top) == SAMPLE_LINES:
            numeric = {at for at in columns[1:] if _has_decimals(row[at] for row in preview)}
            loaded = _load_regular(path, dialect, start, width, columns, numeric)
        if loaded is None:
            below = dropwhile(
                lambda row: row.line < start, all_rows() if top[SAMPLE_LINES - 1 :] else top
            )
            rows = (row for row in below if not is_comment(row.cells[0], comments))
            loaded = _load_rows(rows, name, width, columns)
            if dialect and (names or len(body) > 20):
                _refuse_if_cut(path, dialect, top[first].line, int(loaded[1][-1]))
        return _without_filler(loaded[0], loaded[1], columns, names, comments)

    preview = [(row + [""] * width)[:width] for row in body]
    names += [""] * (width - len(names)) * bool(names)
    unit = "line" if dialect else "row"
    remarks = [row.cells for row in top[first:] if is_comment(row.cells[0], comments)]
    table = Table(name, names, width, preview, load, titles, report, unit, delimiter, remarks)
    # R leaves its row names untitled, and quotes all text but a missing value.
    table.na_is_missing = names[:1] == [""] or bool(dialect and dialect.bare_na)
    return table


def _sheet_cells(
    book: Workbook, sheet: str | None, known: Collection[str], report: Report
) -> list[Row]:
    def has_header(title: str) -> bool:
        top = islice(splitting.sheet_rows(book, title), 10)
        return any(len({*map(fold, row.cells)} & {*map(fold, known)}) > 1 for row in top)

    if sheet is None and len(book.titles) > 1:
        sheet = next(filter(has_header, book.titles), book.titles[0])
        report.decide(f"Read the sheet {sheet!r}, out of {listed(book.titles)}.")
    return list(splitting.sheet_rows(book, sheet))


def _lacks_corner(names: list[str], body: list[list[str]]) -> bool:
    """Whether the column without a title is the first, as row names are, and not the last."""
    are_values = any(is_number(row[0]) and not row[0].isdigit() for row in body[:5])
    if are_values or 2 * sum(len(row) > len(names) for row in body) <= len(body):
        return False
    distinct = len({row[0] for row in body}) == len(body)
    counted = all(row[0].isdigit() for row in body)
    numeric = sum(len(row) > 1 and (is_number(row[1]) or row[1] in ("NA", "NaN")) for row in body)
    titled = naming(names[0]) > 0 and not statistic_in(names[0])
    return bool(names[0]) and distinct and (counted or (2 * numeric > len(body) and not titled))


def _load_regular(
    path: PathLike, dialect: Dialect, start: int, width: int, columns: list[int], numeric: set[int]
) -> tuple[list[Coded | pa.ChunkedArray], Ints] | None:
    """Read with Arrow, or return None if some line does not have exactly ``width`` cells."""
    names = [str(column) for column in range(width)]
    wanted = [names[column] for column in columns]
    reading = pyarrow.csv.ReadOptions(use_threads=False, skip_rows=start - 1, column_names=names)
    quote = '"' if dialect.quoted else False
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.delimiter, quote_char=quote, ignore_empty_lines=False
    )
    # Names repeat down a long file, so they are coded block by block to save memory.
    types = {names[at]: pa.string() if at in numeric else _CODED for at in columns}
    converting = pyarrow.csv.ConvertOptions(column_types=types, include_columns=wanted)
    batches, count = [], 0
    with open_input(path) as stream:
        # Blocks are read here and not by Arrow's threads, which would outlive an error.
        while block := stream.read(max(_BLOCK_BYTES, width << 15)) + stream.readline():
            reading.block_size = len(block) + 1
            try:
                batch = pyarrow.csv.read_csv(pa.py_buffer(block), reading, parsing, converting)
            except pa.ArrowInvalid:
                return None
            lines = block.count(b"\n") + (not block.endswith(b"\n")) - reading.skip_rows
            if len(batch) != lines:
                return None
            reading.skip_rows = 0
            batches.append(batch)
            count += len(batch)
            _check_rows(count, Path(path).name)
    whole = zip(columns, pa.concat_tables(batches).columns, strict=True)
    loaded = [cells if at in numeric else cleaned(cells) for at, cells in whole]
    if dialect.delimiter == " " and any(_equals(column, "").any() for column in loaded):
        return None
    return loaded, np.arange(start, start + count, dtype=np.int32)


def _load_rows(
    rows: Iterator[Row], name: str, width: int, columns: list[int]
) -> tuple[list[Coded], Ints]:
    chunks: list[list[pa.Array]] = [[] for _ in columns]
    lines, count = [], 0
    while batch := list(islice(rows, _CELLS_PER_BATCH // width + 1)):
        for line, cells in batch:
            if len(cells) > width:
                raise InputError(
                    f"{name}, line {line:,}: there are {len(cells)} cells where the table has "
                    f"{width} columns. Quote any cell that holds the separator."
                )
            cells.extend([""] * (width - len(cells)))
        for chunk, column in zip(chunks, columns, strict=True):
            chunk.append(pa.array([row.cells[column] for row in batch], _CODED))
        lines.append(np.array([row.line for row in batch], np.int32))
        count += len(batch)
        _check_rows(count, name)
    return [Coded.from_arrow(pa.chunked_array(chunk)) for chunk in chunks], np.concatenate(lines)


def _refuse_if_cut(path: PathLike, dialect: Dialect, start: int, last: int) -> None:
    """A last line with no end, and fewer cells than any above it, is half of one."""
    with open_text(path) as text:
        *above, final = deque(islice(text, start - 1, last), maxlen=SAMPLE_LINES)
    if final.endswith("\n") or not (above := [line for line in above if line.strip()]):
        return
    delimiter = None if dialect.delimiter == " " else dialect.delimiter
    if len(final.split(delimiter)) < min(len(line.split(delimiter)) for line in above) > 2:
        raise InputError(
            f"{Path(path).name} ends in the middle of line {last:,}, so it was cut short. "
            "Download or copy it again."
        )


def _check_rows(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise LimitError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Filter it first.")


def _has_decimals(cells: Iterable[str]) -> bool:
    """Whether a column opens with numbers that seldom recur, or has nothing at its top."""
    top = [cell for cell in cells if cell not in ("", "NA")]
    return not top or ("." in top[0] and is_number(top[0]) and 2 * len(set(top)) > len(top))


def _equals(cells: Coded | pa.ChunkedArray, text: str) -> Mask:
    if isinstance(cells, Coded):
        return cells.equals(text)
    return pc.equal(pc.utf8_trim(cells, f'{PADDING}"'), text).to_numpy()


def _without_filler(
    loaded: Sequence[Any], lines: Ints, columns: list[int], header: Sequence[str], comments: str
) -> tuple[Sequence[Cells], Ints]:
    """Drop blank rows, comments, and the repeated headers of files that were joined."""

    def rows_of(texts: Iterable[str]) -> Mask:
        rows = np.ones(len(lines), bool)
        for cells, text in zip(loaded, texts, strict=True):
            if not (rows := rows & _equals(cells, text)).any():
                break
        return rows

    filler = rows_of([""] * len(loaded))
    if len(columns) > 1 and columns[-1] < len(header):
        filler |= rows_of(header[at] for at in columns)
    if columns[0] == 0 and any(
        pc.any(pc.starts_with(loaded[0].texts, c)).as_py() for c in comments
    ):
        filler |= loaded[0].test(lambda cell: is_comment(cell, comments))
    if not filler.any():
        return loaded, lines
    return [only_rows(cells, ~filler) for cells in loaded], lines[~filler]
