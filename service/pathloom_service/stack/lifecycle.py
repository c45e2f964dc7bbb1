"""Start, inspect and stop the stack of the current home."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from pydantic import BaseModel

from pathloom.errors import NotFoundError, UnavailableError, listed
from pathloom.runtime.home import connection_file, home
from pathloom_service.settings import read_settings
from pathloom_service.stack import database, processes, readiness, recovery, schedule, variables
from pathloom_service.stack.notices import say
from pathloom_service.stack.programs import LISTENERS, Layout
from pathloom_service.stack.state import State, folder, home_lock, reserving_ports, write_private
from pathloom_service.stack.supervision import PROGRAMS, SUPERVISOR, UPKEEP, Supervisor
from pathloom_service.store.space import SMALL_SHARE


class ProgramStatus(BaseModel):
    state: Literal["running", "starting", "unsupervised", "stopped", "external", "failed"]
    pid: int | None = None


class Status(BaseModel):
    home: str
    url: str | None
    ready: bool
    supervisor: int | None
    programs: dict[str, ProgramStatus]
    # Why nothing new can be stored, if the disk is nearly full.
    disk: str | None
    backups: schedule.Backups | None


def up(only: Sequence[str] | None = None, *, repair: bool = False) -> Status:
    """Start what is not running, restart what has new settings or code, and await it all.

    With ``repair``, Neo4j may cut off the end of its log, which a full disk can leave torn.
    """
    for name in set(only or ()) - set(PROGRAMS):
        raise NotFoundError.among("program", name, PROGRAMS)
    with home_lock(), reserving_ports():
        layout = Layout(read_settings(), State.read())
        asked = PROGRAMS if only is None else [*only, *[UPKEEP] * ("neo4j" in only)]
        wanted = [name for name in layout.programs if name in asked]
        if reason := readiness.shortage(layout, SMALL_SHARE):
            raise UnavailableError(reason)
        supervisor = Supervisor(layout.state)
        before = supervisor.pids()
        if before is not None and not supervisor.is_current():
            before = None
        if repair:
            recovery.suspect_log()
        if before and "neo4j" in wanted and (fault := readiness.database_fault(layout)):
            if fault == recovery.HALTED:
                recovery.suspect_log()
            down(["neo4j"])
            before.pop("neo4j", None)
        try:
            started = _start(layout, wanted, before)
            # Only the service can say whether a worker works, so a whole stack is awaited whole.
            is_whole = set(layout.programs) <= {*wanted, *(before or ())}
            readiness.wait(layout, layout.programs if is_whole else wanted, started)
        except Exception:
            # Nothing that has just failed to start is left to restart for ever.
            down([name for name in wanted if name not in before] if before else None)
            raise
        variables.keep()
        if "service" in wanted:
            token = layout.environment()["PATHLOOM_ADMIN_TOKEN"]
            connection = {"url": f"http://{layout.address('service')}", "token": token}
            write_private(connection_file(), json.dumps(connection))
    return status()


def _start(layout: Layout, wanted: list[str], running: dict[str, int] | None) -> list[str]:
    if running is None:
        down()
        layout.state.choose_port(SUPERVISOR)
    for name in layout.programs:
        moved = layout.fixed_port(name) not in (None, layout.state.ports.get(name))
        rebinds = name in wanted and (name not in (running or {}) or moved)
        if rebinds or name not in layout.state.ports:
            layout.choose_port(name)
    layout.state.save()

    due = [
        name
        for name in wanted
        if name not in (running or {}) or not layout.launch(name).is_current(name)
    ]
    supervisor = Supervisor(layout.state)
    if running is None:
        supervisor.launch()
    supervisor.stop([*due, *(set(PROGRAMS) - set(layout.programs))])
    if named := [name for name in due if name != UPKEEP]:
        say(f"Starting {listed(named)}")

    def start(name: str) -> None:
        launch = layout.launch(name)
        if name == "neo4j":
            database.set_first_password(folder("neo4j"), layout.state.neo4j_password)
        launch.save(name)
        if name == "neo4j":
            recovery.configure()
        supervisor.start(name)

    # A first start fetches Neo4j and Redis. Meanwhile the others load, and the worker compiles.
    with ThreadPoolExecutor() as pool:
        list(pool.map(start, due))
    return due


def down(only: Sequence[str] | None = None) -> None:
    """Stop every process of the home, or of some of its programs. The data stays."""
    if not home().exists() and not processes.find(home()):
        return
    with home_lock():
        Supervisor(State.read()).stop(PROGRAMS if only is None else only)
        if only is None:
            processes.end(home(), [SUPERVISOR, *PROGRAMS], grace_seconds=10)


def status() -> Status:
    layout = Layout(read_settings(), State.read())
    found = processes.find(home())
    pids = Supervisor(layout.state).pids() or {}
    late, disk = readiness.not_ready(layout, pids), readiness.shortage(layout)

    def describe(name: str) -> ProgramStatus:
        if name == "neo4j" and name in late and readiness.database_fault(layout):
            return ProgramStatus(state="failed", pid=pids.get(name))
        if name in pids:
            waiting = name in late or not pids[name]
            return ProgramStatus(state="starting" if waiting else "running", pid=pids[name] or None)
        if name in found:
            return ProgramStatus(state="unsupervised", pid=found[name][0].pid)
        return ProgramStatus(state="stopped" if name in layout.programs else "external")

    return Status(
        home=str(home()),
        url=f"http://{layout.address('service')}"
        if "service" in found or "service" in pids
        else None,
        ready="service" in pids and not late and not disk,
        supervisor=found[SUPERVISOR][0].pid if SUPERVISOR in found else None,
        programs={name: describe(name) for name in PROGRAMS if name != UPKEEP},
        disk=disk,
        backups=schedule.report(layout.settings),
    )


def environment() -> dict[str, str]:
    """The `PATHLOOM_*` variables with which the service and workers of this home run."""
    layout = Layout(read_settings(), State.read())
    if not layout.state.ports.keys() >= set(layout.programs) & set(LISTENERS):
        raise UnavailableError(f"The stack in {home()} has not been started. Run `pathloom up`.")
    return layout.environment()
