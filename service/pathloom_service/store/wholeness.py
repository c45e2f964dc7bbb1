"""Hold a member's query back while something that it reads is half written."""

import time
from collections.abc import Callable
from typing import TypeVar

from pathloom.errors import UnavailableError
from pathloom_service.store import database
from pathloom_service.store.datasets import footprints
from pathloom_service.store.patterns import Reads

POLL_SECONDS = 0.1

Value = TypeVar("Value")


def on_whole_graph(read: Callable[[], Value], reads: Reads, seconds: float) -> Value:
    """A read that such a load or deletion has overlapped is done again."""
    if not (reads.has_proteins or any(map(reads.overlaps, footprints().values()))):
        return read()
    deadline = time.monotonic() + seconds
    while True:
        changes, obstacle = _state(reads)
        if not obstacle:
            found = read()
            if _state(reads) == (changes, None):
                return found
        if time.monotonic() > deadline:
            reason = obstacle or "Members keep changing the datasets"
            raise UnavailableError(f"{reason}, which this query reads. Try again shortly.")
        time.sleep(POLL_SECONDS if obstacle else 0)


def _state(reads: Reads) -> tuple[int, str | None]:
    """A number that grows whenever a change begins, and what the query must now wait for."""
    (state,) = database.run("graph_state")
    for kind, name in state["unfinished"]:
        if reads.overlaps(footprints().get(kind, ()), name):
            return state["changes"], f"Someone is loading or deleting the {kind} {name!r}"
    is_naming = state["is_naming"] and reads.has_proteins
    return state["changes"], "New names are being given to the proteins" if is_naming else None
