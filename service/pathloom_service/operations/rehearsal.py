"""After a load, do all that the first job would otherwise wait for.

Each idle worker process runs a method or two, and stores nothing. Neo4j plans a statement only by
running it, and plans it anew when the graph has grown, so one real job is then run and deleted.
"""

import time
from contextlib import suppress

from pathloom.analysis.curation import curation_of
from pathloom.errors import PathloomError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.runtime.progress import announce
from pathloom_service.auth.members import Member
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import broker, control, results, submission
from pathloom_service.store import jobs, queued
from pathloom_service.store.records import ENDED, Row

# Between them they read the network, the names and all the knowledge that methods take unasked.
METHODS = ("praug-pathlinker", "cascade")
UNREAD_KINDS = ("list", "expression", "regulons", "experiment")
# A smaller network is ready at once.
LEAST_PROTEINS = 1000
PATIENCE_SECONDS = 15
NOTE = "A trial after a load, which deletes itself."


def rehearse(member: Member, loaded: Row) -> None:
    """Whatever goes wrong here, the load has succeeded."""
    if not loaded["changed"] or loaded["kind"] in UNREAD_KINDS:
        return
    with suppress(PathloomError, *broker.BROKER_ERRORS):
        if (knowledge := _likeliest_knowledge(loaded)) is None or len(
            knowledge.proteins
        ) < LEAST_PROTEINS:
            return
        announce("Getting ready for jobs")
        proteins = sorted(knowledge.proteins)
        spread = proteins[:: len(proteins) // 40]
        request = {"interactome": knowledge.interactome.name, "sources": spread[:10]}
        requests = [{**request, "targets": spread[10:], "method": each} for each in METHODS]
        for each in requests:
            inputs = submission.resolve("reconstruction", each).request.model_dump(mode="json")
            with broker.rehearsal(inputs, PATIENCE_SECONDS) as answers:
                _ = curation_of(knowledge), knowledge.symbols
            if not any(answers):
                return
        if not queued.busy_owners():
            _run_and_delete(member, requests[0])


def _likeliest_knowledge(loaded: Row) -> Knowledge | None:
    catalog = Catalog()
    if loaded["kind"] == "interactome":
        return catalog.knowledge(loaded["name"])
    scopes = [
        catalog.knowledge(each.name) for each in catalog.all("interactome", loaded["organism"])
    ]
    return max(scopes, key=lambda knowledge: len(knowledge.proteins), default=None)


def _run_and_delete(member: Member, request: Row) -> None:
    job = submission.submit(member, "reconstruction", {**request, "force": True, "note": NOTE})[
        "id"
    ]
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while jobs.describe(job)["state"] not in ENDED and time.monotonic() < deadline:
            time.sleep(0.02)
        results.fetch(job)
    finally:
        control.delete(member, job)
