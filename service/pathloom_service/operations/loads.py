"""Loads that the service has accepted. Each one finishes, and its outcome is kept.

A load's files and record are in the service's home, so it outlasts its sender, an outage of the
database and a restart of the service.
"""

import asyncio
import secrets
import shutil
import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import structlog
from pydantic import BaseModel, Field, PrivateAttr

from pathloom.errors import NotFoundError, PathloomError, UnavailableError
from pathloom.knowledge.content import LoadOptions
from pathloom.knowledge.registry import dataset_kind
from pathloom.runtime.home import home
from pathloom.runtime.progress import listening
from pathloom_service.auth.members import Member, Role
from pathloom_service.operations import loading
from pathloom_service.operations.errors import describe_error, error_from
from pathloom_service.operations.uploads import Uploads, megabytes
from pathloom_service.settings import settings
from pathloom_service.store import migrations, space
from pathloom_service.store.records import Row

KEPT_RECORDS = 500
NEWS_SECONDS = 0.01

log = structlog.get_logger()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Load(BaseModel):
    id: str
    kind: str
    files: list[str]
    options: Row
    owner: str
    role: Role
    state: Literal["running", "paused", "succeeded", "failed"] = "running"
    stage: str | None = "Starting"
    progress: float | None = None
    attempt: int = 0
    accepted_at: str = Field(default_factory=_now)
    finished_at: str | None = None
    result: Row | None = None
    error: dict[str, str] | None = None

    _news: list[tuple[str, float | None]] = PrivateAttr(default_factory=list)

    async def follow(self) -> AsyncIterator[tuple[str, float | None]]:
        """The present stage and each later one, until the load ends."""
        told = max(len(self._news) - 1, 0)
        while self.finished_at is None or told < len(self._news):
            if told < len(self._news):
                yield self._news[told]
                told += 1
            else:
                await asyncio.sleep(NEWS_SECONDS)

    def outcome(self) -> Row:
        """What it stored. Raises what it failed with, or why it is paused."""
        if self.result is not None:
            return self.result
        if self.error is not None:
            raise error_from(self.error)
        raise UnavailableError(
            f"{self.stage} The load is kept and will finish: see `pathloom loads {self.id}`."
        )

    def tell(self, stage: str, fraction: float | None) -> None:
        self.stage, self.progress = stage, fraction
        self._news.append((stage, fraction))


# In the order in which they were accepted.
_unfinished: dict[str, Load] = {}


def accept(member: Member, kind: str, uploads: Uploads, options: LoadOptions) -> Load:
    """Take these files over, and start to load them."""
    load = Load(
        id=f"l{secrets.token_hex(4)}",
        kind=kind,
        files=[file.name for file in uploads.files],
        options=options.model_dump(mode="json", exclude_unset=True),
        owner=member.name,
        role=member.role,
    )
    try:
        member.require("member", "load data")
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        space.require(settings().min_free_mb + megabytes(uploads.files), _folder())
        migrations.require_writable()
        (_folder() / load.id).mkdir()
        for file in uploads.files:
            shutil.move(file, _folder() / load.id)
        _save(load)
    except OSError as error:
        shutil.rmtree(_folder() / load.id, ignore_errors=True)
        raise UnavailableError(f"The server cannot keep the upload: {error.strerror}.") from None
    finally:
        uploads.remove()
    _start(load)
    return load


def latest() -> list[Load]:
    """The loads on record, newest first."""
    loads = []
    for file in _folder().glob("*.json"):
        # A power cut may leave a record empty.
        with suppress(FileNotFoundError, ValueError):
            loads.append(_unfinished.get(file.stem) or Load.model_validate_json(file.read_bytes()))
    return sorted(loads, key=lambda load: load.accepted_at, reverse=True)


def find(load: str) -> Load:
    for each in latest():
        if each.id == load:
            return each
    raise NotFoundError(f"There is no load {load!r}. `pathloom loads` lists them.")


def resume() -> None:
    """Start again the loads that a restart cut short, and forget the oldest outcomes."""
    for place, load in reversed(list(enumerate(latest()))):
        if load.finished_at is None:
            _start(load)
        elif place >= KEPT_RECORDS:
            (_folder() / f"{load.id}.json").unlink()
    for files in _folder().glob("*/"):
        if files.name not in _unfinished:
            shutil.rmtree(files, ignore_errors=True)


def _start(load: Load) -> None:
    _unfinished[load.id] = load
    threading.Thread(target=_finish, args=(load,), daemon=True).start()


def _finish(load: Load) -> None:
    if _has_earlier_rival(load):
        load.tell("Waiting for an earlier load", None)
    while _has_earlier_rival(load):
        time.sleep(0.05)
    try:
        load.attempt += 1
        if load.attempt > settings().max_attempts:
            raise PathloomError(f"The service stopped {load.attempt - 1} times during this load.")
        with suppress(OSError):
            _save(load)
        load.result, load.state = _through_outages(load), "succeeded"
    except Exception as error:
        if not isinstance(error, PathloomError):
            log.exception("load crashed", load=load.id)
        load.error, load.state = describe_error(error), "failed"
    load.stage, load.progress, load.finished_at = None, None, _now()
    while True:
        # Until its end is on disk, a restart would run it again.
        with suppress(OSError):
            _save(load)
            break
        time.sleep(1)
    del _unfinished[load.id]
    shutil.rmtree(_folder() / load.id, ignore_errors=True)


def _has_earlier_rival(load: Load) -> bool:
    """Loads that may be of the same dataset take effect in the order in which they came."""

    def target(each: Load) -> tuple[str, str]:
        return each.kind, each.options.get("organism", "human")

    first = next(each for each in list(_unfinished.values()) if target(each) == target(load))
    return first is not load


def _through_outages(load: Load) -> Row:
    options = dataset_kind(load.kind).options.parse(load.options, load.kind)
    files = [_folder() / load.id / name for name in load.files]
    while True:
        try:
            migrations.require_writable()
            load.state = "running"
            with listening(load.tell):
                return loading.load(Member(load.owner, load.role), load.kind, files, options)
        except UnavailableError as error:
            load.state = "paused"
            if str(error) != load.stage:
                load.tell(str(error), None)
            time.sleep(1)


def _save(load: Load) -> None:
    draft = _folder() / f"{load.id}.draft"
    draft.write_text(load.model_dump_json(), "utf-8")
    draft.replace(draft.with_suffix(".json"))


def _folder() -> Path:
    return home() / "loads"
