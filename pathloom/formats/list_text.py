"""Lists that are typed and not tabulated: along a line, or with spaces inside their names."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice

import numpy as np

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.tables.headers import is_heading
from pathloom.formats.tables.marks import MISSING, Role, heading_roles, is_number, roles_in
from pathloom.formats.tables.rows import is_comment, read_rows
from pathloom.formats.tables.titles import naming, statistic_in
from pathloom.model.network import Floats
from pathloom.names import Names
from pathloom.names.dates import symbols_behind_date

_PARTED_NAME = re.compile(r"[A-Za-z]+ \d\d?")
_SPACED_NAMES = re.compile(rf"{_PARTED_NAME.pattern}(?!\S)|\S+")


def top_rows(path: PathLike, sheet: str | None) -> list[list[str]]:
    """The first rows below any comments and captions, with "Receptors: EGFR" as two cells."""

    def label_apart(cells: list[str]) -> list[str]:
        label, _, first = cells[0].partition(":")
        return [label, *first.split(), *cells[1:]] if first and heading_roles(label) else cells

    rows = (label_apart(r.cells) for r in read_rows(path, sheet) if not is_comment(r.cells[0]))
    return list(dropwhile(lambda cells: len(cells) == 1 and " " in cells[0], islice(rows, 50)))


def listed_across(top: list[list[str]], role: Role | None, is_spaced: bool) -> list[str]:
    """The names of a list that runs along one row, or along a row for each role."""
    cells: list[str] = []
    if len(top) == 2 and [len(heading_roles(row[0])) for row in top] == [1, 1] and top[1][1:]:
        cells = [cell for row in top if role in (None, *heading_roles(row[0])) for cell in row[1:]]
    elif len(top) == 1 and len(top[0]) > 1 and not any(map(heading_roles, top[0][1:])):
        cells = top[0][1:] if heading_roles(top[0][0]) else top[0]
        has_value = len(cells) == 2 and is_number(cells[1]) and not cells[0].isdigit()
        if has_value or (naming(cells[0]) > 1 and cells[0].isalpha()):
            return []
    if is_spaced:
        return _SPACED_NAMES.findall(" ".join(cells))
    return cells


def values_across(top: list[list[str]], file: str) -> tuple[list[str], Floats] | None:
    """A row of names above one row of their values, as CARNIVAL and decoupler write them."""
    if len(top := [row for row in top if row[0] != "sep="]) != 2:
        return None
    names, values = top[0][1:] if not top[0][0] else top[0], top[1]
    label, values = (values[0], values[1:]) if len(values) == len(names) + 1 else ("", values)
    titles = sum(is_heading(n, (), names) or is_number(n) or bool(statistic_in(n)) for n in names)
    # One gene above a few samples is laid out alike.
    if len(values) != len(names) or len(names) < (6 if label[1:].isupper() else 2):
        return None
    odd = [cell for cell in values if not is_number(cell) and cell.lower() not in MISSING]
    if 2 * titles >= len(names) or naming(names[0]) > 1 or (odd and not label):
        return None
    if 2 * len(odd) > len(values):
        return None
    if odd:
        name = names[values.index(odd[0])]
        raise InputError(f"{file} gives {name} the value {odd[0]!r}, which is not a number.")
    plain = (cell.replace(",", ".").replace("\N{MINUS SIGN}", "-") for cell in values)
    return names, np.array([float(cell) if is_number(cell) else np.nan for cell in plain])


def typed_names(text: str) -> list[str]:
    """The names in text that holds nothing else, however its lines break. Otherwise none."""
    lines = [re.split(r"[,;\s]+", line.strip(",; \r")) for line in text.strip().splitlines()]
    if re.search(r"[\t#\"(]|///", text) or (lines[1:] and lines[0] == ["TF"]):
        return []
    has_values = 2 * sum(is_number(line[-1]) and not is_number(line[0]) for line in lines) > len(
        lines
    )
    has_roles = len(lines) > 1 and all(roles_in(line[-1]) for line in lines[-2:])
    if has_values or has_roles or any(_is_no_name(word) for line in lines for word in line):
        return []
    return [name for part in re.split(r"[,;\n]", text) for name in _SPACED_NAMES.findall(part)]


def _is_no_name(word: str) -> bool:
    return is_heading(word, ()) or (is_number(word) and not word.isdigit()) or word == "\N{BULLET}"


def has_spaces_in_names(top: list[list[str]], names: Names | None, is_pasted: bool) -> bool:
    """Whether lines such as ``STAT 3`` are each one name, and not a name and its value."""
    lines = [" ".join(row) for row in top if len(row) > 1]
    parted = list(filter(_PARTED_NAME.fullmatch, lines))
    if not parted or any(is_number(line.split()[-1]) for line in lines if line not in parted):
        return False
    if any(symbols_behind_date(line) for line in parted):
        return True
    if names:
        return 2 * sum(bool(names.candidates(p.replace(" ", ""))) for p in parted) > len(parted)
    return is_pasted or any(len(row) == 1 for row in top[1:])


def names_in(cell: str) -> Iterator[tuple[str, str]]:
    """Each name in a cell, with the value that follows it after ``=``, if any."""
    if symbols_behind_date(cell) is not None:
        parts = [cell]
    elif re.fullmatch(r"[A-Z][A-Z\d-]+( +[A-Z][A-Z\d-]+)+", cell):
        parts = cell.split()
    else:
        parts = re.split(r"///|[;,\n]", cell)
    for part in parts:
        # Brackets and quotes come with a list that was pasted from Python.
        name, _, value = part.strip().strip("[]'").partition("=")
        if name:
            yield name.strip(), value.strip()
