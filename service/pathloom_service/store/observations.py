"""What members saw at the bench, as stored."""

import pandas as pd

from pathloom_service.store import database
from pathloom_service.store.records import Row

COLUMNS = "id protein symbol partner partner_symbol outcome context note job author at organism"
SCORE = ["readout", "seen", "expected"]
WITHDRAWAL = ["withdrawn_by", "withdrawn_at", "withdrawn_for"]


def add(author: str, organism: str, rows: list[Row]) -> None:
    """Store all of these or none. Each has the ids of its ``ends``, and its ``properties``."""
    given = {"author": author, "organism": organism, "rows": rows}
    database.atomically(lambda writing: writing.write("add_observations", len(rows), **given))


def withdraw(ids: list[str], member: str, reason: str) -> None:
    given = {"ids": ids, "member": member, "reason": reason}
    database.atomically(lambda writing: writing.write("withdraw_observations", len(ids), **given))


def search(
    organism: str | None = None,
    *,
    ids: list[str] | None = None,
    proteins: list[str] | None = None,
    job: str | None = None,
    author: str | None = None,
    outcome: str | None = None,
    withdrawn: bool = False,
) -> pd.DataFrame:
    """The observations that pass every filter given, oldest first.

    Those that were ``withdrawn`` come only if that is asked, with who did so, when and why. They
    also come by their ``ids``, as they were made, since a job names those that it read.
    """
    filters = {"ids": ids, "proteins": proteins, "job": job, "author": author, "outcome": outcome}
    rows = database.run(
        "observations", organism=organism, withdrawn=withdrawn or ids is not None, **filters
    )
    table = pd.DataFrame(rows, columns=COLUMNS.split() + SCORE + WITHDRAWAL * withdrawn, dtype=str)
    return table.assign(sign=pd.array([row["sign"] for row in rows], "int64"))
