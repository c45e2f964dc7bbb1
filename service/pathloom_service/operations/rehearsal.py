"""After a load, do all that the first job would otherwise wait for.

Each idle worker process runs a method or two, and stores nothing. Neo4j plans a statement only by
running it, and plans it anew when the graph has grown, so one real job is then run and deleted.
"""

import time
from contextlib import suppress

from pathloom.errors import PathloomError
from pathloom.runtime.progress import announce
from pathloom_service.auth.members import Member
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs import broker, control, results, submission
from pathloom_service.jobs.kinds.registry import find_kind
from pathloom_service.store import database, jobs
from pathloom_service.store.database import Row

# Between them they read the network, the names and all the knowledge that methods take unasked.
METHODS = ("praug-pathlinker", "cascade")
UNREAD_KINDS = ("list", "expression", "regulons")
# A smaller network is ready at once.
LEAST_PROTEINS = 1000
PATIENCE_SECONDS = 15
NOTE = "A trial after a load, which deletes itself."


def rehearse(member: Member, loaded: Row) -> None:
    """Whatever goes wrong here, the load has succeeded."""
    if not loaded["changed"] or loaded["kind"] in UNREAD_KINDS:
        return
    with suppress(PathloomError, *broker.BROKER_ERRORS):
        if (scope := _likeliest_scope(loaded)) is None or len(scope.proteins) < LEAST_PROTEINS:
            return
        announce("Getting ready for jobs")
        proteins = sorted(scope.proteins)
        spread = proteins[:: len(proteins) // 40]
        request = {"interactome": scope.interactome.name, "sources": spread[:10]}
        requests = [{**request, "targets": spread[10:], "method": each} for each in METHODS]
        kind = find_kind("reconstruction")
        for each in requests:
            inputs = submission.resolve(kind, each).inputs | {"interactome": request["interactome"]}
            with broker.rehearsal(inputs, PATIENCE_SECONDS) as answers:
                _ = scope.curation, scope.symbols
            if not any(answers):
                return
        if not database.run("busy_owners")[0]["owners"]:
            _run_and_delete(member, requests[0])


def _likeliest_scope(loaded: Row) -> Scope | None:
    catalog = Catalog()
    if loaded["kind"] == "interactome":
        return catalog.scope(loaded["name"])
    scopes = [catalog.scope(each.name) for each in catalog.all("interactome", loaded["organism"])]
    return max(scopes, key=lambda scope: len(scope.proteins), default=None)


def _run_and_delete(member: Member, request: Row) -> None:
    job = submission.submit(member, "reconstruction", {**request, "force": True, "note": NOTE})[
        "id"
    ]
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while jobs.describe(job)["state"] not in jobs.ENDED and time.monotonic() < deadline:
            time.sleep(0.02)
        results.fetch(job)
    finally:
        control.delete(member, job)
