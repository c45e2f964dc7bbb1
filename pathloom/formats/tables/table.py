"""A table of text cells, and the roles that its columns have been given.

Every cell is text until a reader asks for numbers, so ``0071`` and ``NA`` stay ids.
"""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathloom.errors import ChoiceError, InputError, NotFoundError, listed
from pathloom.formats.options import OPTIONS
from pathloom.formats.tables.cells import (
    NUMBER,
    Cells,
    as_text,
    cleaned,
    plain_floats,
    readable_floats,
)
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.marks import MISSING, MISSING_IDS, NOT_MEASURED, is_flag, truth
from pathloom.formats.tables.rows import PADDING, SAMPLE_LINES
from pathloom.formats.tables.titles import fold
from pathloom.model.network import Floats, Ints, Mask
from pathloom.report import Report

# Whoever sets a list here is given each table that is opened, even if its reader then refuses it.
opened: ContextVar[list["Table"] | None] = ContextVar("opened_tables", default=None)

_GLIMPSED = 1000

# A column's title, its number from 1, or "none".
Choice = str | int | None
# Given the columns wanted, returns them and each row's line.
Loader = Callable[[list[int]], tuple[Sequence[Cells], Ints]]


@dataclass
class Table:
    """A table whose top has been seen. Its body is read when a column is first asked for.

    Columns are numbered from 0, and rows from 0 at the first row of data. ``header`` is empty if
    there is none, ``titles`` holds the rows above it, ``remarks`` the comments just below, and
    ``preview`` the first rows of data. ``asked`` has the user's choices by option, and ``roles``
    says what each column was taken for.
    """

    name: str
    header: list[str]
    width: int
    preview: list[list[str]]
    loader: Loader
    titles: list[list[str]] = field(default_factory=list)
    report: Report = field(default_factory=Report)
    unit: str = "line"
    delimiter: str = ""
    remarks: list[list[str]] = field(default_factory=list)
    na_is_missing: bool = False
    # Whether a cell such as #DIV/0! or Filtered is a missing number, and no fault.
    has_unmeasured: bool = False
    asked: dict[str, Choice] = field(default_factory=dict)
    roles: dict[int, str] = field(default_factory=dict)
    touched: set[int] = field(default_factory=set)
    _columns: dict[int, Cells] = field(default_factory=dict)
    _numbers: dict[int, Floats | None] = field(default_factory=dict)
    _lines: Ints = field(default_factory=lambda: np.empty(0, np.int32))

    def __post_init__(self) -> None:
        if (tables := opened.get()) is not None:
            tables.append(self)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str, unit: str = "row") -> "Table":
        """A data frame as a table. Columns that are only numbered count as no header."""

        def load(columns: list[int]) -> tuple[list[Cells], Ints]:
            return [frame.iloc[:, at] for at in columns], np.arange(1, len(frame) + 1)

        top = [as_text(frame.iloc[:SAMPLE_LINES, at]).tolist() for at in range(frame.shape[1])]
        named = any(isinstance(title, str) for title in frame.columns)
        header = [str(title) for title in frame.columns] if named else []
        preview = [list(row) for row in zip(*top, strict=True)]
        return cls(name, header, frame.shape[1], preview, load, unit=unit)

    def find(self, *titles: str) -> int | None:
        """The column under the first of these titles that is there, in any case or punctuation."""
        folded = [fold(title) for title in self.header]
        return next((folded.index(key) for key in map(fold, titles) if key in folded), None)

    def require(self, *titles: str) -> int:
        """As ``find``, but a missing column is the user's mistake."""
        if not self.header:
            raise InputError(f"{self.name} has no header, so it has no column {titles[0]!r}.")
        if (column := self.find(*titles)) is None:
            raise NotFoundError.among(f"column of {self.name}", titles[0], self.header)
        return column

    def pick(self, given: str | int) -> int:
        """The column that a user means by a title, or by a number from 1."""
        if given in self.header:
            return self.header.index(str(given))
        if not str(given).isdecimal():
            return self.require(str(given))
        if not 1 <= int(given) <= self.width:
            raise InputError(f"{self.name} has columns 1 to {self.width}, not {given}.")
        return int(given) - 1

    @cached_property
    def columns(self) -> list[Column]:
        titles = self.header or [""] * self.width
        return [Column(at, titles[at], [r[at] for r in self.preview]) for at in range(self.width)]

    def given(self) -> list[Column]:
        """The columns to which the user has given a role."""
        chosen = (each for each in self.asked.values() if each is not None and each != "none")
        return [self.columns[self.pick(each)] for each in chosen]

    def free(self) -> list[Column]:
        """The columns that have no role yet, and that the user has not given one."""
        given = self.given()
        return [c for c in self.columns if c.at not in self.roles and c not in given]

    def choose(self, option: str, candidates: Sequence[Column] = ()) -> int | None:
        """Give a role to the column that the user asked for, or else to the only candidate."""
        if (given := self.asked.get(option)) is not None:
            at = None if given == "none" else self.pick(given)
        elif len(candidates) > 1:
            raise self.unsure(option, f"could have its {OPTIONS[option].role} in", candidates)
        else:
            at = candidates[0].at if candidates else None
        if at is not None:
            self.roles.setdefault(at, OPTIONS[option].role)
        return at

    def unsure(self, option: str, doubt: str, columns: Sequence[Column] = ()) -> ChoiceError:
        """The refusal that names the possible columns, and the option that chooses."""
        columns = sorted(columns, key=lambda column: column.at)
        found = f" column{'s' * (len(columns) > 1)} {listed(columns)}" if columns else ""
        choices = [column.title or str(column.at + 1) for column in columns or self.columns]
        return ChoiceError.asking(f"{self.name} {doubt}{found}.", option, choices)

    def account(self, report: Report, others: str | None = None) -> None:
        """Say which columns were used, and which ignored. ``others`` is the role of any read."""
        if others:
            self.roles |= dict.fromkeys(sorted(self.touched - self.roles.keys()), others)
        for role in dict.fromkeys(self.roles.values()):
            used = [column for column in self.columns if self.roles.get(column.at) == role]
            report.decide(f"Column{'s' * (len(used) > 1)} {listed(used)}: {role}.")
        unused = [c for c in self.columns if c.at not in self.roles and (c.title or c.cells)]
        if unused and self.roles:
            report.decide(f"Ignored column{'s' * (len(unused) > 1)} {listed(unused, 12)}.")

    def title(self, column: int) -> str:
        """How to refer to a column in a message."""
        named = column < len(self.header) and self.header[column]
        return f"column {named!r}" if named else f"column {column + 1}"

    def sample(self, column: int) -> list[str]:
        """The cells at the top of a column that are not missing."""
        return self.columns[column].cells

    def load(self, columns: Iterable[int | None]) -> None:
        """Read only these columns, which saves time and memory. Rows blank in all are skipped."""
        wanted = sorted({column for column in columns if column is not None})
        if wanted[-1] >= self.width:
            raise InputError(
                f"{self.name} has {self.width} column(s), and at least {wanted[-1] + 1} are "
                "needed. Separate columns by tabs, commas, semicolons or spaces."
            )
        loaded, self._lines = self.loader(wanted)
        self._columns, self._numbers = dict(zip(wanted, loaded, strict=True)), {}

    def coded(self, column: int) -> Coded:
        """A column as its distinct texts and a code for each row."""
        self.touched.add(column)
        if not isinstance(cells := self._cells(column), Coded):
            cells = as_text(cells) if isinstance(cells, pd.Series) else cleaned(cells)
            self._columns[column] = cells
        return cells

    def _cells(self, column: int) -> Cells:
        if not self._columns:
            self.load(range(max(self.width, column + 1)))
        return self._columns[column]

    @cached_property
    def has_lower_case_names(self) -> bool:
        """Whether its first names are in lower case, as a fly's are, so that nan is one too."""
        cells = [
            cell for column in self.columns[:2] if not column.is_numeric for cell in column.judged
        ]
        return 4 * sum(cell.isalpha() and cell.islower() and len(cell) < 6 for cell in cells) > len(
            cells
        )

    def ids(self, column: int) -> Coded:
        """A column of names, with an empty string wherever one is missing."""
        cells, missing = self.coded(column), [*MISSING_IDS, *["NA"] * self.na_is_missing]
        if self.has_lower_case_names:
            missing.remove("nan")
        blank = pc.is_in(cells.texts, pa.array(missing))
        return cells.renamed(pc.if_else(blank, "", cells.texts)) if blank.true_count else cells

    def replace(self, column: int, cells: Coded) -> None:
        """Put cells derived from a loaded column in its place, so that errors name their lines."""
        self._columns[column] = cells
        self._numbers.pop(column, None)

    def __len__(self) -> int:
        if not self._columns:
            self._cells(0)
        return len(self._lines)

    def text(self, column: int) -> NDArray[np.object_]:
        """A column's cells, with an empty string for a blank."""
        return self.coded(column).to_numpy()

    def _plain_numbers(self, column: int) -> Floats | None:
        """The numbers of a column in which every cell is one as it stands, or is missing."""
        if column not in self._numbers:
            cells = self._cells(column)
            if isinstance(cells, pd.Series):
                is_plain = cells.dtype.kind in "iuf"
                found = cells.to_numpy(float, na_value=np.nan) if is_plain else None
            elif isinstance(cells, Coded):
                found = plain_floats(cells.texts)
                found = None if found is None else found[cells.codes]
            else:
                found = plain_floats(cells)
            self._numbers[column] = found
        return self._numbers[column]

    def is_plain(self, column: int) -> bool:
        return self._plain_numbers(column) is not None

    def glimpse(self, column: int, every_row: bool = False) -> Floats:
        """The numbers in rows from all over the table, to judge a column by. Text is NaN."""
        step = 1 if every_row else max(len(self) // _GLIMPSED, 1)
        cells = self._cells(column)
        if isinstance(cells, pa.ChunkedArray) and self._numbers.get(column) is None:
            texts = cells.take(np.arange(0, len(self), step))
        elif (plain := self._plain_numbers(column)) is not None:
            return plain[::step]
        else:
            texts = self.coded(column)[::step].to_arrow()
        if (plain := plain_floats(texts)) is not None:
            return plain
        texts = pc.replace_substring(pc.utf8_trim(texts, f'{PADDING}<"'), ",", ".")
        return readable_floats(pc.replace_substring(texts, "\N{MINUS SIGN}", "-"))

    def numbers(self, column: int, what: str = "value") -> Floats:
        """A column as numbers, NaN where blank or NA. Any other text is refused by its line."""
        self.touched.add(column)
        if (plain := self._plain_numbers(column)) is not None:
            return plain.copy()
        cells = self.coded(column)
        texts = pc.replace_substring(cells.texts, "\N{MINUS SIGN}", "-")
        missing = pc.is_in(pc.ascii_lower(texts), pa.array(MISSING))
        if (
            self.has_unmeasured
            and (odd := pc.match_substring_regex(texts, NOT_MEASURED)).true_count
        ):
            self.report.decide(f"Cells such as {texts.filter(odd)[0]} were taken as missing.")
            missing = pc.or_(missing, odd)
        texts = pc.if_else(missing, None, texts)

        def matches(candidates: Any, pattern: str) -> NDArray[np.bool_]:
            found = pc.match_substring_regex(candidates, pattern).fill_null(False)
            return found.to_numpy(zero_copy_only=False)[cells.codes]

        pointed = pc.replace_substring(texts, ",", ".")
        valid = matches(pointed, NUMBER)
        self.refuse(matches(texts, "") & ~valid, column, f"is not a number. Correct this {what}.")
        commas = matches(texts, ",")
        thousands = matches(texts, r"^[-+]?[1-9]\d{0,2},\d{3}$")
        if self.delimiter != ";" and (thousands == commas).all():
            fault = "may have a decimal comma or a thousands separator. Write it with neither."
            self.refuse(thousands, column, fault)
        if commas.any():
            self.report.decide("Commas in numbers were read as decimal commas.")
        return readable_floats(pointed)[cells.codes]

    def flags(self, column: int, blank: bool | None = False, remedy: str = "Correct it.") -> Mask:
        """A column of true and false in any usual spelling. ``blank=None`` refuses a blank."""
        cells = self.coded(column)
        missing = cells.test(lambda cell: cell.lower() in MISSING and blank is not None)
        self.refuse(~cells.test(is_flag) & ~missing, column, f"is neither true nor false. {remedy}")
        return cells.test(truth) | (missing & bool(blank))

    def matrix(self, columns: Iterable[int]) -> Floats:
        """Several columns as numbers, side by side."""
        return np.column_stack([self.numbers(column) for column in columns])

    def place(self, row: int) -> str:
        """Where a row is, such as ``network.tsv, line 12``."""
        return f"{self.name}, {self.unit} {self._lines[row]:,}"

    def refuse(self, bad: NDArray[np.bool_], column: int, fault: str) -> None:
        """If any row is bad, raise an error with the first one's place, its cell and the fault."""
        if bad.any():
            row = int(bad.argmax())
            cell = self.coded(column)[row : row + 1].tolist()[0]
            raise InputError(f"{self.place(row)}: {cell[:60]!r} in {self.title(column)} {fault}")
