"""A spreadsheet of what the bench said: a row for each protein or interaction that was tested."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from pathloom.errors import InputError, LimitError, NotFoundError, listed
from pathloom.formats.files import PathLike, is_workbook
from pathloom.formats.tables import Table, read_table
from pathloom.formats.tables.sheets import Workbook
from pathloom.model.outcomes import DIRECTIONS, MOST_OBSERVATIONS, OUTCOMES, seen_in
from pathloom.report import Report

# In the table's attrs, if it has no partners: the cells of each column that was not read.
POSSIBLE_PARTNERS = "possible_partners"
# The table to fill in, in the workbook of a plan for the bench.
PLAN_SHEET = "sheet"
TITLES = {
    "protein": (
        *("protein", "tail", "protein a", "protein 1", "gene a", "gene 1", "bait", "uniprot"),
        *("gene", "symbol", "gene symbol", "gene name", "candidate"),
    ),
    "partner": ("partner", "head", "protein b", "protein 2", "gene b", "gene 2", "prey"),
    "outcome": ("outcome", "result", "verdict"),
    "note": ("note", "notes", "comment", "comments"),
    "context": ("context", "cell line", "cell type", "cells", "tissue", "assay"),
    "job": ("job", "job id"),
    "seen": ("seen", "direction seen", "effect seen"),
    "readout": ("readout",),
}


def read_observations(
    path: PathLike,
    *,
    sheet: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    outcome: str | None = None,
) -> tuple[pd.DataFrame, Report]:
    """Read observations from delimited text or a workbook. Names stay as they were typed.

    A row with neither an outcome nor a direction that was seen was not tested, and is left out. So
    the sheet of ``candidates`` can be filled in and read back.

    Parameters
    ----------
    path
        The file. It needs a header.
    sheet
        The sheet of a workbook.
    columns
        The title, or the number from 1, of the column for protein, partner, outcome, seen,
        readout, note, context or job; or "none". By default the titles decide, and cell line and
        assay are joined into the context.
    outcome
        The outcome of every row, for a file that has no such column.

    Returns
    -------
    A table with those eight columns, and the report of how the file was read.
    """
    known = [
        *(title for titles in TITLES.values() for title in titles),
        *map(str, (columns or {}).values()),
    ]
    if sheet is None and is_workbook(path) and PLAN_SHEET in Workbook(path).titles:
        sheet = PLAN_SHEET
    table = read_table(path, sheet=sheet, header=True, known=known)
    roles = _roles(table, columns or {})
    if bool(roles["outcome"]) == bool(outcome) and (outcome or not roles["seen"]):
        raise InputError(
            f"{table.name} has its own outcomes. Give no outcome beside it."
            if outcome
            else _lacking(table, "outcome") + " Or give one outcome for all rows."
        )
    if len(table) > MOST_OBSERVATIONS:
        raise LimitError(
            f"{table.name} has {len(table):,} rows, and one entry may have {MOST_OBSERVATIONS:,}."
        )

    def cells(role: str) -> list[str]:
        texts = [table.text(column) for column in roles[role]] or [np.full(len(table), "")]
        return [
            ", ".join(cell for cell in row if cell not in ("", "NA"))
            for row in zip(*texts, strict=True)
        ]

    found = pd.DataFrame({role: cells(role) for role in TITLES}, dtype=str)
    found["outcome"] = outcome or found["outcome"].str.lower()
    found["seen"] = found["seen"].map(seen_in).astype(str)
    is_tested = (found[["outcome", "seen"]] != "").any(axis=1).to_numpy()
    for role, what, words in (
        ("outcome", "outcome", OUTCOMES),
        ("seen", "direction", DIRECTIONS.values()),
    ):
        for column in roles[role]:
            unknown = ~found[role].isin(["", *words]).to_numpy()
            table.refuse(unknown, column, f"is no {what}. These are {listed(words)}.")
    nameless = is_tested & (found["protein"] == "").to_numpy()
    table.refuse(nameless, roles["protein"][0], "names no protein, though the row has an outcome.")
    if not is_tested.any():
        raise InputError(
            f"No row of {table.name} has an outcome{' or a direction seen' * bool(roles['seen'])}."
        )
    table.report.count("rows without an outcome left out", np.count_nonzero(~is_tested))
    found = found[is_tested].reset_index(drop=True)
    refuse_contradictions(found, table.name)
    if not roles["partner"] and "partner" not in (columns or {}):
        unread = sorted(set(range(table.width)).difference(*roles.values()))
        cells_of = {table.title(at): table.text(at)[is_tested].tolist() for at in unread}
        found.attrs[POSSIBLE_PARTNERS] = cells_of
    return found, table.report


def refuse_contradictions(
    rows: pd.DataFrame, file: str, spelling: Callable[[list[str]], list[str]] = list
) -> None:
    """Ask about rows of one experiment that disagree, since only the last of them would stand.

    ``spelling`` gives one name to each protein that has several.
    """
    proteins, partners, readouts = (
        [each.casefold() for each in spelling(rows[role].tolist())]
        for role in ("protein", "partner", "readout")
    )
    said: dict[tuple[object, ...], str] = {}
    for at, row in enumerate(rows.to_dict("records")):
        experiment = (
            frozenset([proteins[at], partners[at]]),
            readouts[at],
            row["context"].casefold(),
        )
        for role in ("seen", "outcome"):
            if (
                row[role]
                and (first := said.setdefault((role, *experiment), row[role])) != row[role]
            ):
                subject = "-".join(filter(None, [row["protein"], row["partner"]]))
                subject += f" on {row['readout']}" * bool(row["readout"])
                raise InputError(
                    f"{file} has {subject} as both {first!r} and {row[role]!r} in one context, so "
                    "nothing was recorded. Which stands? If they are different experiments, name "
                    "the column that tells them apart with `--column context=TITLE`."
                )


def _roles(table: Table, chosen: Mapping[str, str | int]) -> dict[str, list[int]]:
    """The columns of each role. Only the context has several."""
    for role in chosen.keys() - TITLES.keys():
        raise InputError(str(NotFoundError.among("role of a column", role, TITLES)))
    roles = {role: _columns(table, str(title)) for role, title in chosen.items()}
    taken = {column for columns in roles.values() for column in columns}
    for role in TITLES.keys() - chosen.keys():
        found = [at for at in map(table.find, TITLES[role]) if at is not None and at not in taken]
        if role == "outcome" and len(found) > 1:
            titles = " or ".join(map(table.title, found))
            raise InputError(f"{table.name} may have its outcomes in {titles}. {_choosing(role)}")
        roles[role] = found if role == "context" else found[:1]
    if not roles["protein"]:
        raise InputError(_lacking(table, "protein"))
    used = (
        f"{role} from {' and '.join(map(table.title, roles[role]))}"
        for role in TITLES
        if roles[role]
    )
    table.report.decide(f"Read the {', '.join(used)}.")
    unused = set(range(table.width)).difference(*roles.values())
    if unused:
        table.report.decide(f"Ignored {listed(map(table.title, sorted(unused)))}.")
    return roles


def _columns(table: Table, title: str) -> list[int]:
    if title.lower() == "none":
        return []
    if title.isdecimal() and table.find(title) is None and 1 <= int(title) <= table.width:
        return [int(title) - 1]
    return [table.require(title)]


def _lacking(table: Table, role: str) -> str:
    titles = listed(table.header)
    return f"{table.name} has no column titled {role!r}, only {titles}. {_choosing(role)}"


def _choosing(role: str) -> str:
    return f"Choose the column with `--column {role}=TITLE`."
