"""What an analysis answers."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """The result of a job that is not a network. ``findings["scores"]`` is one of its tables."""

    tables: dict[str, "pd.DataFrame"]
    # Its notes, the names of its headline tables, and any other facts, as JSON.
    summary: dict[str, Any] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        return list(self.summary.get("notes", []))

    def __getitem__(self, table: str) -> "pd.DataFrame":
        return self.tables[table]

    def __repr__(self) -> str:
        sizes = (f"{name}: {len(table):,} rows" for name, table in self.tables.items())
        return "\n".join([f"<Findings: {', '.join(sizes)}>", *self.notes])
