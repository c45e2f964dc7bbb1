"""Attempt a job, run it under a watchdog, and store how it ended."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

import structlog
from pathloom_service.jobs import broker, running
from pathloom_service.settings import settings
from pathloom_service.store import jobs, migrations, tenancy

from pathloom.errors import PathloomError, UnavailableError
from pathloom.runtime.progress import announce, listening
from pathloom_workers.watchdog import Watchdog

Value = TypeVar("Value")

log = structlog.get_logger()


def run_job(job: str, delivery: str, worker: str, is_short: bool) -> None:
    _require_fitness(round(time.monotonic()))
    attempt = _through_outages(lambda: jobs.start(job, settings().lease_seconds, delivery, worker))
    if attempt is None:
        return
    started = time.perf_counter()
    with structlog.contextvars.bound_contextvars(
        job=job, attempt=attempt.attempt, kind=attempt.kind
    ):
        with Watchdog(attempt, is_short) as watchdog, listening(watchdog.note_progress):
            waiting = _carry_out(attempt, watchdog)
        broker.announce_ending(job)
        with suppress(UnavailableError):
            broker.dispatch(waiting)
        log.info("job ended", seconds=round(time.perf_counter() - started, 4))


@lru_cache(1)
def _require_fitness(second: int) -> None:
    """Small jobs come faster than a lab changes, so this is asked once in a second."""
    _through_outages(migrations.require_current)
    _through_outages(tenancy.require_same_code)


def _carry_out(attempt: jobs.Attempt, watchdog: Watchdog) -> list[str]:
    try:
        output = _through_outages(lambda: running.run(attempt))
        watchdog.stand_down()
        return _through_outages(lambda: _store(attempt, output))
    except PathloomError as error:
        reason = str(error)
        log.info("job failed", reason=reason)
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        log.exception("job crashed")
    watchdog.stand_down()
    return _through_outages(lambda: jobs.fail(attempt, reason))


def _store(attempt: jobs.Attempt, output: jobs.Output) -> list[str]:
    if settings().neo4j_folder is None and (reason := broker.reported_shortage()):
        raise UnavailableError(reason)
    return jobs.succeed(attempt, output)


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
