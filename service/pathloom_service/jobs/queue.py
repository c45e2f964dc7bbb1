"""Who waits for a worker: each job's place, and the jobs that may try the room for short work."""

from collections.abc import Collection, Iterator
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


def short_candidates(waiting: list[Row], tried: Collection[str]) -> Iterator[str]:
    """Every question, and then the next job of each member who has none running."""
    questions = {kind.name for kind in all_analyses().values() if kind.is_question}
    yield from (job["id"] for job in waiting if job["kind"] in questions and job["id"] not in tried)
    served = queued.busy_owners()
    for job in waiting:
        if job["kind"] not in questions and job["owner"] not in served:
            served.add(job["owner"])
            if job["id"] not in tried:
                yield job["id"]
