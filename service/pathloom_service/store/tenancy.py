"""One service for each database, since it alone knows its loads and holds the lab's locks.

A lock in the home keeps out a second service of that home, so a restart can take the database over
at once. A service of another home must wait until the holder has been silent for a while.
"""

import socket
import time
from functools import cache

from filelock import BaseFileLock, FileLock, Timeout

from pathloom.errors import ConflictError, UnavailableError
from pathloom.runtime.home import home
from pathloom.runtime.release import __version__
from pathloom_service.release import own_code
from pathloom_service.store import database

HOLD_SECONDS = 10
RENEW_SECONDS = 2

_held_until = 0.0


class SecondServiceError(ConflictError):
    def __init__(self, holder: str) -> None:
        super().__init__(
            f"The service of {holder} is using this database, and a second would undo its work. "
            "Stop that one, or give this one a database of its own."
        )


class OtherCodeError(ConflictError):
    """A worker's answers would not be those that the service was asked for."""


def take() -> None:
    try:
        _home_lock().acquire(timeout=HOLD_SECONDS)
    except Timeout:
        raise SecondServiceError(_name()) from None
    deadline = time.monotonic() + HOLD_SECONDS + 1
    while (holder := _hold()) != _name():
        if time.monotonic() > deadline:
            raise SecondServiceError(holder)
        time.sleep(0.5)


def renew() -> None:
    """Raises if another service took the database while this one could not reach it."""
    if (holder := _hold()) != _name():
        raise SecondServiceError(holder)


def require() -> None:
    """Before work that would harm another service's, after a silence in which one may have come."""
    if time.time() > _held_until:
        raise UnavailableError("This service has not renewed its hold on the database.")


def require_same_code() -> None:
    """For a worker. A service that has just stopped does not count, so this awaits a renewal."""
    first = None
    while found := database.run("other_service", code=own_code()):
        if (first := first or found) != found:
            raise OtherCodeError(
                f"Its code, {own_code()} of Pathloom {__version__}, is not the service's, "
                f"{found[0]['code']}. Install the same release for both, and start them again."
            )
        time.sleep(RENEW_SECONDS / 4)


def _hold() -> str:
    global _held_until
    until = time.time() + HOLD_SECONDS
    given = {"holder": _name(), "code": own_code(), "seconds": HOLD_SECONDS}
    holder: str = database.value("hold_database", **given)
    if holder == _name():
        _held_until = until
    return holder


def _name() -> str:
    return f"{socket.gethostname()}:{home()}"


@cache
def _home_lock() -> BaseFileLock:
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home() / "service.lock")
