"""Attempt a job, run it under a watchdog, and store how it ended."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import structlog
from pathloom_service.jobs import broker, running
from pathloom_service.settings import settings
from pathloom_service.store import jobs, migrations

from pathloom.errors import PathloomError, UnavailableError
from pathloom.runtime.progress import announce, listening
from pathloom_workers.watchdog import Watchdog

Value = TypeVar("Value")

log = structlog.get_logger()


def run_job(job: str, delivery: str, worker: str, is_short: bool) -> None:
    _through_outages(migrations.require_current)
    claim = _through_outages(lambda: jobs.claim(job, settings().lease_seconds, delivery, worker))
    if claim is None:
        return
    started = time.perf_counter()
    with structlog.contextvars.bound_contextvars(job=job, attempt=claim.attempt, kind=claim.kind):
        with Watchdog(claim, is_short) as watchdog, listening(watchdog.note_progress):
            waiting = _attempt(claim, watchdog)
        broker.announce_ending(job)
        with suppress(UnavailableError):
            broker.dispatch(waiting)
        log.info("job ended", seconds=round(time.perf_counter() - started, 4))


def _attempt(claim: jobs.Attempt, watchdog: Watchdog) -> list[str]:
    try:
        outcome = _through_outages(lambda: running.run(claim))
        watchdog.stand_down()
        return _through_outages(lambda: _store(claim, outcome))
    except PathloomError as error:
        reason = str(error)
        log.info("job failed", reason=reason)
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        log.exception("job crashed")
    watchdog.stand_down()
    return _through_outages(lambda: jobs.fail(claim, reason))


def _store(claim: jobs.Attempt, outcome: jobs.Outcome) -> list[str]:
    if settings().neo4j_folder is None and (reason := broker.reported_shortage()):
        raise UnavailableError(reason)
    return jobs.succeed(claim, outcome)


def _through_outages(work: Callable[[], Value]) -> Value:
    """Wait for the database, so that an outage costs a job none of its attempts."""
    last_reason = None
    while True:
        try:
            return work()
        except UnavailableError as error:
            if str(error) != last_reason:
                log.warning("waiting for the database", reason=(last_reason := str(error)))
            announce(str(error))
            time.sleep(1)
