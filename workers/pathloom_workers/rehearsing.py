"""While idle, a process rehearses what the service asks it to, so that its caches are filled."""

import threading
from contextlib import suppress
from typing import Any

import structlog
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import broker

from pathloom.analysis.trials import run_trial
from pathloom.errors import PathloomError
from pathloom_workers import kernels

# Held by a job or by a rehearsal. The library's caches are for one thread at a time.
working = threading.Lock()

log = structlog.get_logger()


def listen() -> None:
    threading.Thread(target=_serve, daemon=True).start()


def _serve() -> None:
    for ticket, kind, request in broker.rehearsals():
        has_run = False
        if working.acquire(blocking=False):
            try:
                has_run = _rehearse(kind, request)
            except Exception:
                log.exception("rehearsal failed")
            finally:
                working.release()
        broker.answer_rehearsal(ticket, has_run)


def _rehearse(kind: str, request: dict[str, Any]) -> bool:
    with suppress(PathloomError):
        knowledge = Catalog().knowledge(request["interactome"])
        _ = knowledge.network
        # Otherwise every process would compile the same code, for a job that may never come.
        if kernels.are_compiled():
            run_trial(knowledge, kind, request)
    return kernels.are_compiled()
