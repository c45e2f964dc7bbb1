"""Tell a table's titles, its header and its first row of data apart."""

import re
from collections import Counter
from collections.abc import Collection

from pathloom.formats.tables.marks import MISSING, is_number
from pathloom.formats.tables.rows import Row, is_comment
from pathloom.formats.tables.titles import NAME_TITLES, fold, naming, statistic_in, words

_DEEPEST_HEADER = 30
_NAMES = {*map(fold, NAME_TITLES), "site", "phosphosite"} - {"orf", "node", "entry"}
# Words that head columns other than those of names, and are nobody's gene symbol.
_HEADER_WORDS = re.compile(
    "(confidence|cost|from|interaction|list|prize|role|score|table|type|value|weight)s?"
)
# Such as "ERBB2 (HER2)" and "Oct 4", but not "TF (n=40)" or "Table 2".
_SPACED_SYMBOL = re.compile(
    r"[A-Z][A-Z0-9-]+ \((?!n ?=|\d+\)).*\)|(?!(?i:table|list|set|fig|sheet))[A-Za-z]{2,5} \d\d?"
)


def find_header(
    rows: list[Row], known: Collection[str], header: bool | None, comments: str, spaced: bool
) -> tuple[Row | None, int]:
    """The header among a table's first rows, if there is one, and the index of its first data.

    ``known`` holds folded titles. ``spaced`` says that cells were split at spaces, so that a
    title, too, has fallen into several.
    """
    if spaced:
        # "# tail head" has two titles, whereas a cell "#" in a sheet heads the row numbers.
        rows = [Row(n, [c[0] + c[1], *c[2:]] if c[0] == "#" and c[1:] else c) for n, c in rows]
    plain = [at for at, row in enumerate(rows) if not _is_remark(row, comments)]
    if not plain:
        return None, len(rows)
    if header is not False and _heads_numbered_rows(*(rows[at] for at in plain)):
        return rows[plain[0]], plain[0] + 1
    wide = [at for at in plain if _filled(rows[at]) > 1]
    if not wide or (len(wide) < 3 and 4 * len(wide) < len(plain) and _is_prose(rows[wide[-1]])):
        return _head_of_column(rows, plain, known, header)
    if header is not False:
        for at, row in enumerate(rows[:_DEEPEST_HEADER]):
            titles = set(row.cells)
            if (
                sum(_is_known(title, known) for title in titles) >= max(2, len(titles) / 2 * spaced)
                and (header or not _is_data(row, rows[at + 1 :]))
                and (at in plain or at + 1 in plain)
            ):
                return row, at + 1

    usual = Counter(_filled(rows[at]) for at in wide).most_common(1)[0][0]
    first = next(at for at in wide if not _is_title(rows, at, usual, spaced))
    below = [rows[at] for at in plain if at > first]
    if header is None and _is_header(rows[first], below, known):
        return rows[first], first + 1
    if header is not False and first and first - 1 not in plain:
        above = rows[first - 1]
        if len(above.cells) == len(rows[first].cells) and _is_header(
            above, [rows[first], *below], known
        ):
            return above, first
    if header is not False and first - 1 in plain and _heads_vector(rows[first - 1], rows[first]):
        return rows[first - 1], first
    if header:
        return rows[first], first + 1
    while first - 1 in plain and first - 1 not in wide and not _is_prose(rows[first - 1]):
        first -= 1
    return None, first


def _head_of_column(
    rows: list[Row], plain: list[int], known: Collection[str], header: bool | None
) -> tuple[Row | None, int]:
    def heads(row: Row) -> bool:
        cell = row.cells[-1]
        return _is_prose(row) or (not cell[-1].isdigit() and is_heading(cell, known))

    first = next((at for at in plain if not heads(rows[at])), len(rows))
    if header and first == plain[0] and first == 0:
        first = 1
    # "#gene" is a header, and "# made in March" is not.
    is_header = first and (first - 1 in plain or not _is_prose(rows[first - 1]))
    return (rows[first - 1] if is_header and header is not False else None), first


def _heads_numbered_rows(row: Row, *below: Row) -> bool:
    """Whether a row is what pandas or R writes above rows that it has numbered."""
    numbers = [other.cells[0] for other in below]
    counted = any(numbers == [str(at + start) for at in range(len(below))] for start in (0, 1))
    # Rows that were picked from a data frame keep their numbers.
    is_picked = len(row.cells) == 2 and all(map(str.isdigit, numbers)) and not row.cells[0]
    return bool(below) and (is_picked or (counted and (not row.cells[0] or row.cells == ["x"])))


def _heads_vector(row: Row, below: Row) -> bool:
    """Whether a lone title is what R writes above names and their values."""
    *corner, title = row.cells
    is_title = title == "x" or statistic_in(title) or re.fullmatch(r".+[._]vs?[._].+", title)
    fits = corner == [""] or (not corner and bool(is_title) and " " not in title)
    return fits and len(below.cells) == 2 and is_number(below.cells[1])


def _is_remark(row: Row, comments: str) -> bool:
    return is_comment(row.cells[0], comments) or row.cells[0] == "sep="


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _is_prose(row: Row) -> bool:
    first = row.cells[0]
    are_symbols = re.fullmatch(r"[A-Z][A-Z\d-]+( [A-Z][A-Z\d-]+)+", first) and not is_heading(
        first, ()
    )
    if _SPACED_SYMBOL.fullmatch(first) or (are_symbols and len(row.cells) == 1):
        return False
    return any(re.search(r"\w\W* \W*\w", cell) for cell in row.cells) or row.cells[-1][-1] == ":"


def _is_title(rows: list[Row], at: int, usual: int, spaced: bool) -> bool:
    """Whether a row of several cells is still only a caption, such as ``Exported:, Monday``."""
    row, filled = rows[at], _filled(rows[at])
    if filled == usual or at >= _DEEPEST_HEADER or at + 1 == len(rows):
        return False
    if (3 if row.cells[0] else 2) * filled <= usual and not any(map(is_number, row.cells)):
        # Labels that span groups of columns.
        return True
    if spaced:
        return filled > usual and not is_number(row.cells[-1]) and not _is_data(row, rows[at + 1 :])
    return filled < usual and (row.cells[0].endswith(":") or 2 * len(row.cells) < usual)


def _is_known(cell: str, known: Collection[str]) -> bool:
    if fold(cell) in known:
        return True
    return ":" not in cell[2:] and (found := statistic_in(cell)) is not None and not found.is_vague


def is_heading(cell: str, known: Collection[str], row: Collection[str] = ()) -> bool:
    """Whether a cell is a title and no gene. ``row`` holds the cells beside it."""
    if fold(cell) in known or "TFs" in cell:
        return True
    # HIT1 is a gene, unless HIT2 stands beside it, and ID1 and C1orf43 are genes anyway.
    if numbered := re.fullmatch(r"([A-Za-z]+)\d[A-Za-z\d-]*", cell):
        twins = sum(other.startswith(numbered[1]) for other in row)
        return twins > 1 and len(numbered[1]) > 2 and naming(numbered[1]) != 0
    # A MITAB cell such as uniprotkb:DDR2(gene name) is data, whatever words it holds.
    if re.search(r"\w:\S", cell) or re.fullmatch(r"(?!ID$|ORF)[A-Z]{1,3}|[A-Z\d]+-[A-Z\d]+", cell):
        return False
    return naming(cell) != 0 or any(map(_HEADER_WORDS.fullmatch, words(cell)))


def _is_data(row: Row, below: list[Row]) -> bool:
    """Whether a row holds a number, or opens with a name that opens other rows too."""
    names = {cell for other in below if other.cells != row.cells for cell in other.cells[:2]}
    return any(map(is_number, row.cells)) or any(cell in names for cell in row.cells[:2] if cell)


def _is_header(row: Row, below: list[Row], known: Collection[str]) -> bool:
    # Times, doses and samples' numbers are titles too, beside one such as Gene.
    first = [
        at for at, cell in enumerate(row.cells[:2]) if naming(cell) > 0 and fold(cell) in _NAMES
    ]
    if any(all(other.cells[at : at + 1] != [row.cells[at]] for other in below) for at in first):
        return len(row.cells) > 2 or not _is_data(row, below)
    if _is_data(row, below):
        return False
    if any(_is_known(cell, ()) for cell in row.cells[1:] if not cell.isupper() or cell == "FDR"):
        return True
    headings = sum(is_heading(cell, known, row.cells) for cell in row.cells)
    titled = row.cells[2:] + row.cells[:1] * (len(row.cells) > 2 and not row.cells[0].isupper())
    if 2 * headings >= _filled(row) or any(fold(cell) in known for cell in titled):
        return True
    # Plain words above nothing but capitals, as "left right" is above "EGFR GRB2".
    are_words = re.fullmatch(r"(?=.*[a-z]{4})([A-Za-z][a-z ]+\t)+", "\t".join([*row.cells, ""]))
    if are_words and below and all(c == c.upper() for other in below for c in other.cells[:2]):
        return True
    is_lower = len(row.cells) > 2 and all(cell.isalpha() and cell.islower() for cell in row.cells)
    if is_lower and len(below) > 2 and not any(other.cells[0].islower() for other in below):
        return True
    for column, cell in enumerate(row.cells):
        values = [other.cells[column] for other in below if column < len(other.cells)]
        values = [value for value in values if value.lower() not in MISSING]
        numeric = values and sum(map(is_number, values)) > 0.9 * len(values)
        # A first row such as "EGFR GRB2 abc" is data with a bad weight, and must be refused.
        named = re.fullmatch(r"[A-Z][A-Z0-9-]+|.*\d{3}.*", row.cells[0]) and not headings
        if numeric and cell.lower() not in MISSING and not named:
            return True
    return False
