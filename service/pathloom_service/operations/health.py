"""Whether the lab's servers can do their work."""

from contextlib import suppress

from pathloom.errors import UnavailableError
from pathloom_service.jobs import broker
from pathloom_service.store import migrations, queued, space
from pathloom_service.store.records import Row, State


def servers() -> Row:
    """Whether Neo4j and Redis answer, and how many workers do."""
    state: Row = {"neo4j": False, "redis": False, "workers": 0}
    with suppress(UnavailableError):
        state["neo4j"] = migrations.is_answering()
    with suppress(*broker.BROKER_ERRORS):
        state.update(workers=len(broker.present_workers()), redis=True)
    return state


def disk_shortage() -> str | None:
    return space.current_shortage()


def jobs_by_state() -> dict[str, int]:
    counts = queued.count_by_state()
    return {state: counts.get(state, 0) for state in State}
