"""Jobs that wait or run, as stored."""

from pathloom_service.settings import settings
from pathloom_service.store import database
from pathloom_service.store.records import Row

SILENCE = "Its worker stopped answering."


def waiting() -> list[Row]:
    """The ``id``, ``owner``, ``kind`` and ``batch`` of each queued job."""
    return database.run("waiting_jobs")


def ids() -> list[str]:
    """Of the queued jobs, the oldest first."""
    return list(database.value("queued_jobs"))


def runnable(ids: list[str]) -> dict[str, int]:
    """The priority of each of these jobs that waits for nothing but a worker."""
    return {row["id"]: row["priority"] for row in database.run("runnable_jobs", ids=ids)}


def backlog(owner: str) -> int:
    return int(database.value("backlog", owner=owner))


def busy_owners() -> set[str]:
    return set(database.value("busy_owners"))


def release_lost(deaths: dict[str, str], expire: bool) -> list[Row]:
    """Queue again, or fail, the jobs whose processes died, and with ``expire`` the silent ones."""
    limits = {"max_attempts": settings().max_attempts, "silence": SILENCE}
    return database.run("release_lost_jobs", deaths=deaths, expire=expire, **limits)


def put_back(job: str, attempt: int) -> None:
    database.run("put_back_job", job=job, attempt=attempt)


def fail_unstarted(job: str, reason: str) -> None:
    database.run("fail_unstarted_job", job=job, reason=reason)


def count_by_state() -> dict[str, int]:
    return {row["state"]: row["jobs"] for row in database.run("jobs_by_state")}
