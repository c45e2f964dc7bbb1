"""Wait until a home's programs answer, or say why one of them will not."""

import json
import re
import socket
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import httpx

from pathloom.errors import UnavailableError
from pathloom.runtime.home import home
from pathloom_service.stack import recovery
from pathloom_service.stack.notices import say
from pathloom_service.stack.programs import Layout
from pathloom_service.stack.supervision import Supervisor, log_file
from pathloom_service.store import space

# How long a start may take before its reasons are looked into.
PATIENCE_SECONDS = 15
SERVERS = ("neo4j", "redis")
COMPLAINT = re.compile(r'"level": "(error|critical)"|ERROR|^\S*Error\b|^Caused by')
AWAITED = {
    "neo4j": "Neo4j",
    "redis": "Redis",
    "service": "the service",
    "worker": "a worker",
    "rehearsal": "the workers to open the lab's data",
}


def not_ready(layout: Layout, programs: Collection[str]) -> list[str]:
    """Which of these programs, or of the servers that the service uses, do not answer yet."""
    late = [name for name in SERVERS if name in programs and not _listens(layout, name)]
    if "service" not in programs:
        return late
    report = _ask_service(layout)
    if report is None:
        return [*late, "service"]
    late = [name for name in SERVERS if not report[name]]
    late += ["worker"] * ("worker" in programs and not report["workers"])
    return late + ["rehearsal"] * ("worker" in programs and "warming_up" in report)


def shortage(layout: Layout, share: float = 1) -> str | None:
    """Why the stack's own Neo4j may not be written to, with this share of the usual reserve."""
    if "neo4j" not in layout.programs:
        return None
    data = home() / "neo4j/data"
    return space.shortage(data if data.exists() else home(), layout.settings.min_free_mb * share)


def database_fault(layout: Layout) -> str | None:
    """Why the stack's own Neo4j is of no use although it listens."""
    if "neo4j" not in layout.programs or not _listens(layout, "neo4j"):
        return None
    if (_ask_service(layout) or {}).get("neo4j"):
        return None
    condition = recovery.condition(layout)
    return None if condition == recovery.WELL else condition


def wait(layout: Layout, programs: Collection[str], started: Collection[str]) -> None:
    supervisor = Supervisor(layout.state)
    lives: dict[str, set[int]] = {program: set() for program in programs}
    logs = {program: log_file(program) for program in programs}
    offsets = {program: log.stat().st_size if log.exists() else 0 for program, log in logs.items()}
    began = time.monotonic()
    announced, next_look = None, began + PATIENCE_SECONDS
    while late := not_ready(layout, programs):
        pids = supervisor.pids()
        if pids is None:
            raise UnavailableError("The supervisor has stopped. Run `pathloom up` again.")
        for program, seen in lives.items():
            seen |= {pids.get(program, 0)} - {0}
            # One that ran before may have been on its way back from a crash.
            if len(seen) > (1 if program in started else 2):
                words = _last_words(program, offsets[program]) or _last_words(program, 0)
                raise UnavailableError(
                    f"The {program} stopped as it started: {words}\nIts log is {logs[program]}"
                )
        if time.monotonic() > next_look and "neo4j" in programs:
            next_look = time.monotonic() + PATIENCE_SECONDS
            if database_fault(layout):
                raise UnavailableError(shortage(layout) or recovery.why_unopened())
            if (reason := shortage(layout)) and time.monotonic() - began > 6 * PATIENCE_SECONDS:
                raise UnavailableError(reason)
        if time.monotonic() - began > layout.settings.start_seconds:
            raise UnavailableError(
                f"Gave up waiting for {AWAITED[late[0]]} after PATHLOOM_START_SECONDS "
                f"({layout.settings.start_seconds:g}). See the logs in {log_file(late[0]).parent}."
            )
        notice = f"Waiting for {AWAITED[late[0]]}"
        if late[0] == "service" and layout.settings.neo4j_url:
            # Only the service knows why an existing Neo4j is of no use to it.
            notice += f": {_last_words('service', offsets['service']) or 'it is loading'}"
        if notice != announced:
            say(announced := notice)
        time.sleep(0.2)


def _listens(layout: Layout, program: str) -> bool:
    """Neo4j opens Bolt only once its databases have started."""
    if program not in layout.state.ports:
        return False
    host, _, port = layout.address(program).rpartition(":")
    with suppress(OSError), socket.create_connection((host.strip("[]"), int(port)), timeout=2):
        return True
    return False


def _ask_service(layout: Layout) -> dict[str, Any] | None:
    with suppress(httpx.HTTPError, ValueError, KeyError):
        # Plain HTTP on this machine: no proxy, and no certificates to load.
        url = f"http://{layout.address('service')}/ready"
        report = httpx.get(url, timeout=10, trust_env=False, verify=False).json()
        return report if "workers" in report else None
    return None


def _last_words(program: str, offset: int) -> str:
    """The last of the gravest complaints in a log since ``offset``, or else its last line."""
    with log_file(program).open("rb") as log:
        log.seek(offset)
        lines = log.read().decode(errors="replace").strip().splitlines() or [""]
    complaints = [line for line in lines if COMPLAINT.search(line)] or lines
    words = ([line for line in complaints if '"critical"' in line] or complaints)[-1]
    with suppress(ValueError, KeyError, TypeError):
        entry = json.loads(words)
        words = entry["reason"] if "reason" in entry else entry["event"]
    return words
