"""Keep a running job's lease and limits.

Compiled code cannot be interrupted, so a job is stopped by ending its process. Celery then
starts another.
"""

import os
import threading
import time
from contextlib import suppress
from typing import Self

import psutil
import structlog
from numba.core import event
from pathloom_service.jobs import broker
from pathloom_service.settings import settings
from pathloom_service.store import jobs, queued

from pathloom.errors import UnavailableError

CHECK_SECONDS = 0.05
RENEW_SECONDS = 0.5
COMPILING = ("Compiling this method for its first use", None)

log = structlog.get_logger()


class _Compilations(event.Listener):
    under_way = 0

    def on_start(self, _: event.Event) -> None:
        self.under_way += 1

    def on_end(self, _: event.Event) -> None:
        self.under_way -= 1


event.register("numba:compiler_lock", _compilations := _Compilations())


class Watchdog:
    def __init__(self, attempt: jobs.Attempt, is_short: bool) -> None:
        self._attempt, self._is_short = attempt, is_short
        self._progress: tuple[str | None, float | None] = (None, None)
        self._ended = threading.Event()
        self._may_kill = True
        self._deciding = threading.Lock()

    def __enter__(self) -> Self:
        # Two threads, so that the limits hold while a renewal waits for the database.
        for duty in (self._keep_lease, self._keep_limits):
            threading.Thread(target=duty, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stand_down()
        self._ended.set()

    def note_progress(self, stage: str, fraction: float | None) -> None:
        self._progress = (stage, fraction)

    def stand_down(self) -> None:
        """The job has computed all that it will: from here on only the lease is kept."""
        with self._deciding:
            self._may_kill = False
        self.note_progress("Storing the result", None)

    def _keep_lease(self) -> None:
        lease = settings().lease_seconds
        while not self._ended.wait(min(RENEW_SECONDS, lease / 3)):
            with suppress(UnavailableError):
                progress = COMPILING if _compilations.under_way else self._progress
                if not jobs.renew(self._attempt, lease, *progress):
                    self._kill(None)

    def _keep_limits(self) -> None:
        limits = settings()
        spent, checked = 0.0, time.monotonic()
        while not self._ended.wait(CHECK_SECONDS):
            before, checked = checked, time.monotonic()
            spent += 0 if _compilations.under_way else checked - before
            if self._is_short and spent > limits.short_seconds:
                self._give_way()
            elif spent > limits.job_seconds:
                self._kill(
                    f"It ran past the time limit of {limits.job_seconds:g} s. "
                    "Ask for less, or raise PATHLOOM_JOB_SECONDS."
                )
            elif psutil.Process().memory_info().rss > limits.job_memory_mb << 20:
                self._kill(
                    f"It went past the memory limit of {limits.job_memory_mb:,} MB. "
                    "Ask for less, or raise PATHLOOM_JOB_MEMORY_MB."
                )

    def _give_way(self) -> None:
        with self._deciding:
            if self._may_kill:
                try:
                    log.info("job is not short, and waits its turn", job=self._attempt.id)
                    queued.put_back(self._attempt.id, self._attempt.attempt)
                finally:
                    os._exit(1)

    def _kill(self, failure: str | None) -> None:
        with self._deciding:
            if not self._may_kill:
                return
            try:
                log.warning("stopping job", job=self._attempt.id, reason=failure or "cancelled")
                if failure:
                    jobs.fail(self._attempt, failure)
                    broker.announce_ending(self._attempt.id)
            finally:
                os._exit(1)
