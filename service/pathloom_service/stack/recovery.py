"""Bring the stack's own Neo4j back after its disk was full.

Neo4j halts when a write does not fit, and may leave part of that write, which it never confirmed,
at the end of its log. It refuses to start on such a log unless it is told to cut the end off. That
would also hide damage of other kinds, so it is told so only after a full disk or a halt.
"""

import re
from contextlib import suppress
from pathlib import Path

from pathloom.runtime.home import home
from pathloom_service.stack import database, processes
from pathloom_service.stack.programs import Launch, Layout
from pathloom_service.stack.state import write_private

CUT_TORN_END = "internal.dbms.tx_log.fail_on_corrupted_log_files=false\n"
WELL, HALTED, UNOPENED = "well", "TransactionStartFailed", "DatabaseUnavailable"


def condition(layout: Layout) -> str | None:
    """``WELL``, ``HALTED`` or ``UNOPENED``; None if Neo4j does not say."""
    import neo4j

    login = ("neo4j", layout.state.neo4j_password)
    try:
        with (
            neo4j.GraphDatabase.driver(f"bolt://{layout.address('neo4j')}", auth=login) as driver,
            driver.session(database=database.DATABASE) as session,
        ):
            session.run("RETURN 1").consume()
    except neo4j.exceptions.Neo4jError as error:
        return next((each for each in (HALTED, UNOPENED) if each in (error.code or "")), None)
    except neo4j.exceptions.DriverError:
        return None
    return WELL


def why_unopened() -> str:
    log = (home() / "neo4j/logs/debug.log").read_text(errors="replace")
    cause = (re.findall(r"^Caused by: \S+ (.*)", log, re.M) or ["See its debug.log."])[-1]
    return (
        f"Neo4j cannot open the database: {cause}\n"
        "If its disk was full, run `pathloom up --repair`. Otherwise restore a backup."
    )


def suspect_log() -> None:
    """Let the next start cut a torn end off the log. An empty file fits on a full disk."""
    with suppress(OSError):
        _marker().touch()


def is_log_suspect() -> bool:
    return _marker().exists()


def trust_log() -> None:
    _marker().unlink(missing_ok=True)
    configure()


def configure() -> None:
    text = Launch.read("neo4j").files["neo4j.conf"]
    write_private(home() / "neo4j/neo4j.conf", text + CUT_TORN_END * is_log_suspect())


def kill() -> None:
    """Stopping gently is what tears the log: Neo4j then tries the failed write again."""
    processes.kill(home(), "neo4j")


def _marker() -> Path:
    return home() / "run/log-may-be-torn"
