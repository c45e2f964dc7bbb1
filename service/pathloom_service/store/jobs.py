"""A job's record and its result, as stored."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import pandas as pd
from neo4j.time import DateTime

from pathloom.errors import JobError, NotFoundError
from pathloom.result import Result
from pathloom_service.store import chunks, database, snapshots
from pathloom_service.store.database import Transaction
from pathloom_service.store.records import JobRecord, JobRequest, Note, Row, State

SUMMARY = "_summary"
_SHOWN = (
    "id kind method state owner interactome organism pathway batch note tags attempt stage "
    "progress error edges proteins paths version code interactome_id snapshot submitted_at "
    "started_at finished_at"
)


@dataclass(frozen=True)
class Attempt:
    """One attempt at a job."""

    id: str
    attempt: int
    kind: str
    owner: str
    organism: str
    inputs: dict[str, Any]
    parts: list[str]
    notes: list[str]
    snapshot: str
    plugins: list[str]
    # The digest of the code with which it was submitted.
    code: str = ""


@dataclass(frozen=True)
class Write:
    """A statement of ``results.cypher``, and how many things it must write."""

    statement: str
    expected: int
    parameters: Row


@dataclass
class Output:
    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any] = field(default_factory=dict)
    writes: list[Write] = field(default_factory=list)
    # Set on the Job node, for listings and Cypher.
    properties: Row = field(default_factory=dict)
    # What the job read, which is all that it pins from now on.
    snapshot: snapshots.Snapshot | None = None


def describe_all(ids: Sequence[str]) -> list[JobRecord]:
    return [_described(row) for row in database.run("jobs_by_id", ids=list(ids))]


def describe(job: str) -> JobRecord:
    if found := describe_all([job]):
        return found[0]
    raise _no_such(job)


def request(job: str) -> JobRequest:
    """What was ``asked``, the resolved ``inputs``, each name's ``verdicts``, and the ``parts``."""
    if not (found := database.run("job_request", job=job)):
        raise _no_such(job)
    stored = found[0]["request"]
    parts = stored.pop("parts")
    return cast(
        JobRequest, {key: json.loads(text) for key, text in stored.items()} | {"parts": parts}
    )


def rewrite_request(job: str, texts: Row, snapshot: snapshots.Snapshot | None) -> None:
    """For a migration: a job's request in a later form, and with it more that the job pins."""

    def work(transaction: Transaction) -> None:
        if snapshot:
            snapshots.pin(transaction, snapshot)
        transaction.run(
            "rewrite_request", job=job, request=texts, snapshot=snapshot and snapshot.id
        )

    database.atomically(work)


def notes(job: str) -> list[Note]:
    """Every note that its claimants have written, the oldest first."""
    return cast(list[Note], database.run("job_notes", job=describe(job)["id"]))


def output(job: str) -> Output:
    tables = chunks.unpack(database.run("job_chunks", job=job))
    if not tables:
        found = describe(job)
        reason = found["error"] or f"It is {found['state']}."
        raise JobError(f"Job {job} has no result. {reason}")
    summary = json.loads(tables.pop(SUMMARY)["json"].iloc[0])
    return Output(tables, summary)


def result(job: str) -> Result:
    stored = output(job)
    return Result.from_tables(stored.tables, stored.summary)


def start(job: str, lease: float, delivery: str, worker: str) -> Attempt | None:
    """Take a queued job. A second message for the same job gets nothing."""
    rows = database.run("start_job", job=job, lease=lease, delivery=delivery, worker=worker)
    if not rows:
        return None
    if rows[0].pop("unlinked"):
        database.run("link_terminals", ids=[job])
    return Attempt(**rows[0] | {name: json.loads(rows[0][name]) for name in ("inputs", "notes")})


def renew(held: Attempt, lease: float, stage: str | None, progress: float | None) -> bool:
    """Extend the lease. False means that the job was cancelled or given to another worker."""
    state = {"lease": lease, "stage": stage, "progress": progress}
    return bool(database.run("renew_lease", job=held.id, attempt=held.attempt, **state))


def succeed(held: Attempt, found: Output) -> list[str]:
    """Store the result and the final state together. Returns the jobs that waited for this one."""
    properties = {**found.properties, "state": State.SUCCEEDED.value}
    properties["snapshot"] = found.snapshot.id if found.snapshot else held.snapshot
    return _finish(held, properties, packed(found), found)


def packed(found: Output) -> list[Row]:
    summary = pd.DataFrame({"json": [json.dumps(found.summary)]})
    return list(chunks.pack({**found.tables, SUMMARY: summary}))


def fail(held: Attempt, reason: str) -> list[str]:
    return _finish(held, {"state": State.FAILED.value, "error": reason}, [], Output({}))


def _finish(held: Attempt, properties: Row, pieces: list[Row], found: Output) -> list[str]:
    # The driver copies a message several times, so each full chunk travels alone.
    full = [each for each in pieces if len(each["bytes"]) == chunks.CHUNK_BYTES]
    rest = [each for each in pieces if len(each["bytes"]) < chunks.CHUNK_BYTES]

    def work(transaction: Transaction) -> list[str]:
        rows = transaction.run(
            "finish_job", job=held.id, attempt=held.attempt, properties=properties, chunks=rest
        )
        if not rows:
            return []
        for chunk in full:
            transaction.run("add_job_chunk", job=held.id, chunk=chunk)
        for write in found.writes:
            if write.expected:
                transaction.write(write.statement, write.expected, job=held.id, **write.parameters)
        # Last, since a batch's jobs share a snapshot, and its lock is held until the commit.
        if found.snapshot:
            snapshots.pin(transaction, found.snapshot)
        return list(rows[0]["waiting"])

    return database.atomically(work)


def _described(row: Row) -> JobRecord:
    stored = row["job"]
    job = {name: stored.get(name) for name in _SHOWN.split()}
    for timed in (job, *row["claims"]):
        for name, value in timed.items():
            if isinstance(value, DateTime):
                timed[name] = value.to_native().isoformat(timespec="milliseconds")
    job |= {"state": State(stored["state"]), "claims": row["claims"]}
    job["plugins"] = stored.get("plugins", [])
    job["parameters"] = {
        name.removeprefix("param_"): stored[name]
        for name in sorted(stored)
        if name.startswith("param_")
    }
    job["parts"] = row["parts"]
    if row["parts_left"] and job["state"] == State.QUEUED:
        done = row["parts"] - row["parts_left"]
        job.update(stage=f"{done} of {row['parts']} parts ended", progress=done / row["parts"])
    return cast(JobRecord, job)


def _no_such(job: str) -> NotFoundError:
    return NotFoundError(f"There is no job {job!r}. `pathloom jobs` lists them.")
