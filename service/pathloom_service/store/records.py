"""The types of a job's record, as the API gives them."""

from enum import StrEnum
from typing import Any, NotRequired, TypedDict

Row = dict[str, Any]


class State(StrEnum):
    """Where a job is in its life. It never leaves one of the last three states."""

    QUEUED = "queued"
    """Stored, and waiting for a worker or for the jobs that it reads."""
    RUNNING = "running"
    """A worker has taken it."""
    SUCCEEDED = "succeeded"
    """Its whole result is stored."""
    FAILED = "failed"
    """It raised an error, passed a limit, or lost its worker too often."""
    CANCELLED = "cancelled"
    """Everyone who had asked for it cancelled it."""


ENDED = (State.SUCCEEDED, State.FAILED, State.CANCELLED)


class Claimant(TypedDict):
    """A member who submitted a job, alone or as a part of another."""

    member: str
    note: str | None
    tags: list[str]
    submitted_at: str
    # A job that one member has cancelled goes on for the others.
    cancelled: bool


class JobRecord(TypedDict):
    """A job. Its ``owner``, ``note`` and ``tags`` are those of the first of its ``claims``."""

    id: str
    kind: str
    method: str
    state: State
    owner: str
    note: str | None
    tags: list[str]
    claims: list[Claimant]
    interactome: str | None
    organism: str | None
    pathway: str | None
    parameters: dict[str, Any]
    batch: str | None
    parts: int
    attempt: int
    stage: str | None
    progress: float | None
    error: str | None
    edges: int | None
    proteins: int | None
    paths: int | None
    version: str
    # A digest of Pathloom's source, from version 0.2.0 on.
    code: str | None
    # The versions of the lab's own methods that it ran.
    plugins: list[str]
    # The ids of its interactome's version, and of the versions of all the data that it pins.
    interactome_id: str | None
    snapshot: str
    submitted_at: str
    started_at: str | None
    finished_at: str | None
    similarity: NotRequired[float]
    # Its place in the queue, while it waits.
    place: NotRequired[int | None]


class ListedJob(JobRecord, total=False):
    """A job with the first symbols of its inputs, and its best rank for a protein in question."""

    sources: list[str]
    targets: list[str]
    hits: list[str]
    rank: int | None


class Submitted(JobRecord):
    """The answer to a submission: the job, and what became of this request's names."""

    reused: bool
    verdicts: list[dict[str, Any]]
    notes: list[str]


class JobRequest(TypedDict):
    """What was ``asked``, and what it was resolved to."""

    asked: dict[str, Any]
    inputs: dict[str, Any]
    verdicts: list[dict[str, Any]]
    notes: list[str]
    parts: list[str]


class Note(TypedDict):
    """One of the notes that were ever written on a job. An empty text took its author's away."""

    author: str
    text: str
    written_at: str
