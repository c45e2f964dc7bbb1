"""What the sources of a signed network state, before their statements are weighed."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pathloom.model.nodes import NODE_COLUMNS
from pathloom.report import Report

_BLANKS = {
    "tail": "",
    "head": "",
    "sign": 0,
    # "curated" for a curator's reading of one paper, "collected" for a summary of other databases,
    # and "member" for a protein's place in a complex.
    "standing": "curated",
    "evidence": "",
    "publications": "",
    "mechanism": "",
    "direct": False,
    "transcriptional": False,
    # Of a collected statement: whether some of its databases give the other sign, and whether
    # most of them give the other direction.
    "contested": False,
    "reversed": False,
}
STATEMENT_COLUMNS = list(_BLANKS)


def statement_table(**columns: Any) -> pd.DataFrame:
    """A table with all of ``STATEMENT_COLUMNS``, from those that a source has."""
    table = pd.DataFrame(columns)
    table = table.assign(**{name: blank for name, blank in _BLANKS.items() if name not in table})
    types = {name: type(blank) for name, blank in _BLANKS.items()} | {"sign": "int8"}
    return table[STATEMENT_COLUMNS].astype(types).reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Statements:
    """One source's statements, a row each, and the complexes and molecules that they name."""

    table: pd.DataFrame
    nodes: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=NODE_COLUMNS, dtype=str)
    )
    report: Report = field(default_factory=Report)
