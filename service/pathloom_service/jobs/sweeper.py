"""Repair what crashes leave: jobs without a message or a worker, and abandoned loads."""

import threading
import time
from collections import Counter
from collections.abc import Callable

import structlog

from pathloom.errors import UnavailableError
from pathloom_service.datasets import naming
from pathloom_service.jobs import broker, queue
from pathloom_service.settings import settings
from pathloom_service.store import claims, creation, datasets, queued, space, tenancy
from pathloom_service.store.records import Row

SWEEP_SECONDS = 1

log = structlog.get_logger()


class JobSweeper:
    def __init__(self) -> None:
        self._database_up_since = time.monotonic()
        self._unsent: set[str] = set()
        self._waiting: list[Row] = []
        self._offered: set[str] = set()
        self._false_starts: Counter[str] = Counter()

    def __call__(self) -> None:
        try:
            self._release_lost()
            self._resend()
            self._offer_short_work()
        except UnavailableError:
            self._database_up_since = time.monotonic()
            raise

    def _release_lost(self) -> None:
        deaths = broker.take_deaths()
        # No one could renew a lease while the database was down.
        expire = time.monotonic() - self._database_up_since > settings().lease_seconds
        released = queued.release_lost(deaths, expire)
        for job in released:
            log.warning(
                "job lost its worker", job=job["id"], state=job["state"], reason=job["reason"]
            )
            broker.announce_ending(job["id"])
        broker.dispatch(job["id"] for job in released)
        for delivery, reason in deaths.items():
            delivered = delivery.partition(".")[0]
            is_explained = delivery.endswith(broker.SHORT_QUEUE) or any(
                each["id"] == delivered for each in released
            )
            if not is_explained:
                self._note_false_start(delivered, reason)

    def _note_false_start(self, job: str, reason: str) -> None:
        """A message that fails before its job is started spends no attempt, so count it here."""
        self._false_starts[job] += 1
        if (count := self._false_starts[job]) >= settings().max_attempts:
            reason = f"No worker could start it, in {count} tries. {reason}"
            queued.fail_unstarted(job, reason)
            broker.announce_ending(job)

    def _resend(self) -> None:
        ids = queued.ids()
        sent = broker.jobs_with_messages() if ids else {}
        unsent = [job for job in ids if job not in sent]
        # A job is briefly without a message as it is sent and as it starts, so look twice.
        lost = [job for job in unsent if job in self._unsent]
        self._unsent = set(unsent).difference(lost)
        broker.dispatch(lost)
        if not ids:
            self._false_starts.clear()

    def _offer_short_work(self) -> None:
        """A job that has to wait gets one try, of a few seconds, in a process that is kept free."""
        earlier, self._waiting = self._waiting, queue.waiting()
        if self._waiting:
            for job in list(queue.short_candidates(self._waiting, earlier)):
                if job not in self._offered:
                    broker.offer_short(job)
                    self._offered.add(job)
        elif self._offered and not queued.busy_owners():
            self._offered.clear()


def _sweep_datasets() -> None:
    tenancy.require()
    datasets.sweep()


def _name_proteins() -> None:
    tenancy.require()
    naming.name_proteins()


def _report_shortage() -> None:
    broker.report_shortage(space.current_shortage())


def start(stop: threading.Event) -> None:
    # Removing a large load takes a while, and jobs must not wait for that.
    of_jobs = (JobSweeper(), creation.link_terminals, claims.clear_discarded)
    for sweep in (*of_jobs, _sweep_datasets, _name_proteins, _report_shortage):
        threading.Thread(target=_repeat, args=(sweep, stop), daemon=True).start()


def _repeat(sweep: Callable[[], None], stop: threading.Event) -> None:
    last_reason = None
    while not stop.wait(SWEEP_SECONDS):
        try:
            sweep()
            last_reason = None
        except (UnavailableError, *broker.BROKER_ERRORS) as error:
            if str(error) != last_reason:
                log.warning("sweep put off", reason=(last_reason := str(error)))
        except Exception:
            log.exception("sweep failed")
