"""Run named statements on Neo4j, and retry them on deadlock."""

import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import (
    AuthError,
    DatabaseError,
    DatabaseUnavailable,
    DriverError,
    Neo4jError,
    TransientError,
)

from pathloom.errors import ConflictError, InputError, LimitError, UnavailableError
from pathloom_service.settings import settings
from pathloom_service.store import space
from pathloom_service.store.records import Row
from pathloom_service.store.statements import store_statements

Value = TypeVar("Value")

DEADLOCK_PATIENCE_SECONDS = 120
# After this a full pool counts as an outage, which jobs and loads sit out.
POOL_PATIENCE_SECONDS = 3
# A node that another transaction has just deleted is gone on the next try, as a deadlock is.
CLASHES = ("DeadlockDetected", "EntityNotFound", "Outdated")
WRITE = re.compile(r"^(?!\s*//).*\b(CREATE|MERGE|SET|DELETE|REMOVE)\b", re.M)
# On a small part of the space that is kept free, members can still sign in, lose a token, and
# cancel or delete jobs.
SMALL_WRITES = (
    *("open_session", "close_session", "change_member", "ensure_admin"),
    *("renew_lease", "hold_database"),
    *("cancel_jobs", "cancel_claims", "discard_jobs", "remove_claims", "show_first_claims"),
)
# How Neo4j answers after a failed write, until it is restarted.
HALTED = re.compile(r"Transaction(Start|Commit|Log)\w*$")


@cache
def driver() -> neo4j.Driver:
    """This process's driver. A worker's parent never calls this, so none crosses a fork."""
    given = settings()
    if not given.neo4j_url:
        raise InputError("PATHLOOM_NEO4J_URL is not set. Set it, or use `pathloom up`.")
    return neo4j.GraphDatabase.driver(
        given.neo4j_url,
        auth=(given.neo4j_user, given.neo4j_password.get_secret_value()),
        connection_timeout=5,
        connection_acquisition_timeout=10,
        liveness_check_timeout=1,
        notifications_min_severity="OFF",
        telemetry_disabled=True,
    )


@contextmanager
def session(**config: Any) -> Iterator[neo4j.Session]:
    """A session in which an outage is an ``UnavailableError``."""
    try:
        with driver().session(database=settings().neo4j_database, **config) as opened:
            yield opened
    except AuthError as error:
        raise UnavailableError("Neo4j refuses the login. Check PATHLOOM_NEO4J_PASSWORD.") from error
    except (DriverError, DatabaseUnavailable) as error:
        raise _silence() from error
    except Neo4jError as error:
        is_storage_fault = isinstance(error, DatabaseError) and (
            "No space left" in (error.message or "") or space.current_shortage()
        )
        if is_storage_fault or HALTED.search(error.code or ""):
            raise _silence() from error
        raise


def _silence() -> UnavailableError:
    return UnavailableError(
        space.current_shortage() or "The lab's database is not answering. Try again shortly."
    )


class Transaction:
    def __init__(self, runner: neo4j.Session | neo4j.Transaction) -> None:
        self._runner = runner

    def run(self, statement: str, /, **parameters: Any) -> list[Row]:
        if _writes(statement):
            share = space.SMALL_SHARE if statement in SMALL_WRITES else 1
            space.require(settings().min_free_mb * share)
        result = self._runner.run(store_statements()[statement], parameters)
        return [dict(zip(record.keys(), record, strict=True)) for record in result]

    def write(self, statement: str, expected: int, /, **parameters: Any) -> Row:
        """Run a statement that counts what it has ``written``, which must be all of it."""
        row = self.run(statement, **parameters)[0]
        if row["written"] != expected:
            raise ConflictError("Something that this refers to has just changed. Try again.")
        return row


def run(statement: str, /, **parameters: Any) -> list[Row]:
    """Run one statement as a transaction of its own."""
    return _retrying(lambda opened: Transaction(opened).run(statement, **parameters))


def value(statement: str, /, **parameters: Any) -> Any:
    """Run a statement that returns a single value."""
    ((found,),) = (row.values() for row in run(statement, **parameters))
    return found


def atomically(work: Callable[[Transaction], Value]) -> Value:
    """Run ``work`` in one transaction. After a deadlock it is called again."""

    def attempt(opened: neo4j.Session) -> Value:
        with opened.begin_transaction() as transaction:
            return work(Transaction(transaction))

    return _retrying(attempt)


def is_clash(error: Neo4jError) -> bool:
    return (error.code or "").endswith(CLASHES)


def is_out_of_memory(error: Neo4jError) -> bool:
    return "Memory" in (error.code or "")


def is_pool_full(error: Neo4jError) -> bool:
    """Whether all transactions together hold too much memory, which passes as the others end."""
    return "dbms.memory.transaction.total.max" in (error.message or "")


@cache
def _writes(statement: str) -> bool:
    return bool(WRITE.search(store_statements()[statement]))


def _retrying(attempt: Callable[[neo4j.Session], Value]) -> Value:
    # The driver's own retries wait a second, repeat what ran out of memory and sit out outages.
    began, pause = time.monotonic(), 0.005
    while True:
        try:
            with session() as opened:
                return attempt(opened)
        except Neo4jError as error:
            # A heap or a pool that members' queries have filled says nothing of this statement.
            if "MemoryPool" in (error.code or "") and not is_pool_full(error):
                raise LimitError(
                    "This is more than the database can write at once. Ask for less."
                ) from error
            patience = DEADLOCK_PATIENCE_SECONDS if is_clash(error) else POOL_PATIENCE_SECONDS
            if (is_clash(error) or is_pool_full(error)) and time.monotonic() - began < patience:
                time.sleep(random.uniform(0, pause))
                pause = min(2 * pause, 1)
            elif isinstance(error, TransientError) or "Terminated" in (error.code or ""):
                raise UnavailableError("The lab's database is busy. Try again shortly.") from error
            else:
                raise
