"""Bring the store up to this program's schema."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pathloom.errors import ConflictError, UnavailableError
from pathloom.runtime.plugins import instances_in
from pathloom_service.settings import settings
from pathloom_service.store import database, space
from pathloom_service.store.statements import CYPHER


@dataclass(frozen=True)
class Step:
    """What a migration does after its statements. It must be safe to interrupt and run again.

    The steps of one schema version run in the order of their modules' names.
    """

    schema: int
    run: Callable[[], None]


class NewerStoreError(ConflictError):
    """The store was written by a later Pathloom."""


@cache
def migrations() -> dict[int, Path]:
    return {int(file.name[:3]): file for file in sorted((CYPHER / "schema").glob("*.cypher"))}


def statements_of(file: Path) -> list[str]:
    text = re.sub(r"(?m)^//.*", "", file.read_text("utf-8"))
    return list(filter(str.strip, text.split(";\n")))


def stored_version() -> int:
    """The store's schema version, which this program must know."""
    version: int = database.value("schema_version")
    if version > max(migrations()):
        raise NewerStoreError(
            f"The store has schema version {version}, newer than this program's "
            f"{max(migrations())}. Upgrade Pathloom."
        )
    return version


def is_answering() -> bool:
    """Whether the store states a version, be it one that this program does not know."""
    return database.value("schema_version") is not None


def require_current() -> None:
    """Workers wait while the service migrates the store."""
    if stored_version() < max(migrations()):
        raise UnavailableError("The store is being brought up to this version of Pathloom.")


def require_writable() -> None:
    """Raise what a write would, if the database is down or its disk is nearly full."""
    space.require(settings().min_free_mb)
    stored_version()


def migrate() -> None:
    """Apply each later migration. One that is interrupted runs again from its start."""
    version = stored_version()
    for number, file in migrations().items():
        if number > version:
            with database.session() as session:
                for statement in statements_of(file):
                    session.run(statement).consume()
            database.run("await_indexes")
            for step in instances_in("pathloom_service.upgrades", Step):
                if step.schema == number:
                    step.run()
            database.run("set_schema_version", version=number)
