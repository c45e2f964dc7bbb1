"""The evidence for what a column holds, and the choice of the columns that hold names."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from pathloom.formats.tables.marks import MISSING, is_flag
from pathloom.formats.tables.titles import naming, says
from pathloom.names import Names
from pathloom.organisms import ACCESSION, ORF

# How many distinct cells are looked at to judge a column.
_JUDGED = 40


class Kind(IntEnum):
    """What most of a column's cells look like, from the best source of names to the worst."""

    ACCESSION = 0
    SYMBOL = 1
    DATABASE_ID = 2
    WHOLE = 3
    WORD = 4
    PROBE = 5
    PHRASE = 6
    COUNTER = 7
    NUMBER = 8
    EMPTY = 9


_LOOKS = {
    Kind.WHOLE: r"\d+(\.0)?",
    Kind.NUMBER: r"[-+\N{MINUS SIGN}<]? ?([\d.,][\d.,\s]*([eE][-+]?\d+)?%?|[Ii]nf)",
    Kind.ACCESSION: rf"(\w+[:|])?(?:{ACCESSION.pattern}|{ORF.pattern})([-|]\w+)?",
    Kind.PROBE: r".*_[as]t|ILMN_\d+|A_\d+_P\d+|[ACGT]{12,}|[A-Z]{12,}[\[(].*"
    r"|https?:.*|chr\w\w?(:.*)?|\W+",
    Kind.PHRASE: r".*\w\W* \W*[A-Za-z].*|.{40,}",
    Kind.DATABASE_ID: r"\S*[A-Za-z_:]\d{6}\S*|[A-Z]+:\d+|[A-Z0-9]+_[A-Z]{5}",
    Kind.WORD: r"[a-z][a-z_-]+|[A-Z][a-z_-]{6,}|Up|Down|True|False|TRUE|FALSE|UP|DOWN|NS",
    Kind.SYMBOL: r".*",
}
_LOOK = re.compile("|".join(f"(?P<{kind.name}>{look})" for kind, look in _LOOKS.items()), re.S)
_DECIMALS = re.compile(r"[-\d.\t]+")
_BETWEEN_NAMES = re.compile(r" ?///|;|, ?(?=[A-Za-z])")


@dataclass(eq=False)
class Column:
    """A column's place from 0, its title, and the cells at its top."""

    at: int
    title: str
    top: list[str]

    def __str__(self) -> str:
        return repr(self.title) if self.title else str(self.at + 1)

    @cached_property
    def cells(self) -> list[str]:
        """The top cells that are not missing."""
        return [cell for cell in self.top if cell.lower() not in MISSING]

    @cached_property
    def judged(self) -> list[str]:
        distinct = list(dict.fromkeys(self.cells))
        # A search sorts its contaminants to the top, and they are named unlike the rest.
        own = [cell for cell in distinct if not cell.startswith(("CON__", "REV__"))]
        return (own or distinct)[:_JUDGED]

    @cached_property
    def kind(self) -> Kind:
        if not self.cells:
            return Kind.EMPTY
        if _DECIMALS.fullmatch("\t".join(self.judged)) and "." in self.judged[0].removesuffix(".0"):
            return Kind.NUMBER
        looks = Counter(_LOOK.fullmatch(leading(cell)).lastgroup for cell in self.judged)  # type: ignore[union-attr]
        kinds = Counter({Kind[look or ""]: count for look, count in looks.items()})
        if kinds[Kind.NUMBER]:
            kinds[Kind.NUMBER] += kinds.pop(Kind.WHOLE, 0)
        kind = max(sorted(kinds), key=lambda each: (kinds[each], each is Kind.NUMBER))
        if kind is Kind.WHOLE:
            counts = ({str(at + start) for at in range(len(self.top))} for start in (0, 1))
            return Kind.COUNTER if set(self.top) in counts else kind
        return kind

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.WHOLE, Kind.COUNTER, Kind.NUMBER)

    @property
    def is_flags(self) -> bool:
        return bool(self.cells) and all(map(is_flag, self.judged))

    def says(self, pattern: str) -> bool:
        return says(self.title, pattern)

    def mostly(self, test: Callable[[str], Any]) -> bool:
        return 2 * sum(bool(test(cell)) for cell in self.judged) > len(self.judged)

    def holds(self, pattern: str) -> bool:
        return self.mostly(re.compile(pattern).fullmatch)

    def known_share(self, names: Names | None) -> float:
        """The share of its cells that the name tables have. Any small number is an Entrez id."""
        if not names or not self.cells or (self.is_numeric and not self.says("entrez.*|gene.*")):
            return 0
        return sum(bool(names.candidates(leading(c))) for c in self.judged) / len(self.judged)


def leading(cell: str) -> str:
    """The first of the names in a cell."""
    return _BETWEEN_NAMES.split(cell, 1)[0]


def name_ranks(columns: list[Column], names: Names | None) -> dict[int, tuple[int, ...]]:
    """How well each column that could hold names does, as a key on which the least is best.

    Cells that the name tables know count most, then the title, then the kind of id. The last two
    items only break ties, towards the fullest column and the plainest ids.
    """
    has_header = any(column.title for column in columns)
    columns = [column for column in columns if column.kind < Kind.NUMBER]
    shares = {column.at: column.known_share(names) for column in columns}

    def rank(column: Column) -> tuple[int, ...]:
        # R and pandas leave the row names untitled.
        titled = (
            naming(column.title)
            if column.title
            else int(column.at == 0 and (has_header or column.is_numeric))
        )
        plausible = column.kind < Kind.WHOLE or (column.kind is Kind.WORD and titled > 1)
        plausible |= column.kind is Kind.WHOLE and column.says("entrez.*|gene(id)?")
        # A column such as "KO, KO, KO" describes the rows.
        repeats = titled < 1 and 2 * len(set(column.cells)) <= len(column.cells)
        # A column of names has many, as a bait's has not.
        is_constant = len(column.cells) > 3 and len(set(column.cells)) <= max(
            len(column.cells) / 50, 1
        )
        repeats |= is_constant and (titled < 2 or column.says("bait"))
        known = 2 * shares[column.at] >= max(shares.values())
        doubt = not plausible or titled < 0 or (column.is_flags and titled < 2)
        key = not known, doubt, doubt * column.kind, repeats, -titled, column.kind
        return *key, -len(column.cells), sum(map(len, column.cells))

    return {column.at: rank(column) for column in columns}


def same_proteins(first: Column, second: Column, names: Names | None) -> bool | None:
    """Whether two columns name the same protein row by row; None if nothing tells."""
    pairs = [(leading(a), leading(b)) for a, b in zip(first.top, second.top, strict=True)]
    pairs = [pair for pair in pairs if all(cell.lower() not in MISSING for cell in pair)][:_JUDGED]
    if names:
        found = [(set(names.candidates(a)), set(names.candidates(b))) for a, b in pairs]
        if shared := [bool(a & b) for a, b in found if a and b]:
            return 2 * sum(shared) > len(shared)
    if first.kind is not second.kind or not pairs:
        return None
    return 2 * sum(bool({*a.upper().split("|")} & {*b.upper().split("|")}) for a, b in pairs) > len(
        pairs
    )
