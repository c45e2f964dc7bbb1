"""Who waits for a worker: each job's place, and the jobs that may try the room for short work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pathloom.analysis.declaring import all_analyses
from pathloom_service.jobs import broker
from pathloom_service.store import queued, space
from pathloom_service.store.records import JobRecord, Row


def waiting() -> list[Row]:
    """The jobs that lack only a free process, in the order in which they will get one."""
    if not (sent := broker.jobs_with_messages()):
        return []
    stored = {row["id"]: row for row in queued.waiting()}
    return [stored[job] for job in sent if job in stored]


def with_places(records: list[JobRecord]) -> list[JobRecord]:
    """Give each job its ``place`` in the queue, or a batch that of its next part, and say why."""
    places: dict[str, int] = {}
    reason = None
    if any(record["state"] == "queued" for record in records):
        reason = "The queue is not answering."
        with suppress(*broker.BROKER_ERRORS):
            for place, job in reversed(list(enumerate(waiting(), 1))):
                places[job["id"]] = places[job["batch"]] = place
            reason = None if broker.present_workers() else "No worker is running."
        reason = space.current_shortage() or reason
    for record in records:
        record["place"] = None
        if record["state"] == "queued":
            record["place"] = number = places.get(record["id"])
            why = reason or (number and f"Waiting for a worker: number {number:,} in the queue")
            # A batch that is under way says how far it is.
            if why and (reason or not record["progress"]):
                record["stage"] = why
    return records


def short_candidates(waiting: list[Row], earlier: list[Row]) -> Iterator[str]:
    """Every question, and then the next job of each member who has none running.

    Between two small jobs a member has none running either. So one with several that wait must
    have had the same next job ``earlier``.
    """
    questions = {kind.name for kind in all_analyses().values() if kind.is_question}
    yield from (job["id"] for job in waiting if job["kind"] in questions)
    now, before = (
        _by_owner(e for e in rows if e["kind"] not in questions) for rows in (waiting, earlier)
    )
    served = queued.busy_owners()
    for owner, ids in now.items():
        if owner not in served and (len(ids) == 1 or before[owner][:1] == ids[:1]):
            yield ids[0]


def _by_owner(jobs: Iterable[Row]) -> defaultdict[str, list[str]]:
    ids = defaultdict(list)
    for job in jobs:
        ids[job["owner"]].append(job["id"])
    return ids
