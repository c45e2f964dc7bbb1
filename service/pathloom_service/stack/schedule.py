"""When scheduled backups are due, which files they are, and how the last one went."""

import hashlib
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from pathloom.runtime.home import home
from pathloom_service.settings import Settings
from pathloom_service.stack.state import write_private

# So that a weekly backup falls on Sundays.
A_SUNDAY = date(2000, 1, 2)
RETRY = timedelta(hours=1)


class Attempt(BaseModel):
    """The last scheduled backup, or before the first one the start of the schedule."""

    at: datetime
    error: str | None = None
    is_under_way: bool = False

    @classmethod
    def last(cls) -> Self | None:
        path = home() / "run/backups.json"
        return cls.model_validate_json(path.read_bytes()) if path.exists() else None

    def save(self) -> None:
        write_private(home() / "run/backups.json", self.model_dump_json())


class Backups(BaseModel):
    folder: str
    kept: int
    keep: int
    latest: str | None
    latest_at: datetime | None
    next_at: datetime
    error: str | None


def next_time(settings: Settings, last: Attempt) -> datetime:
    first = datetime.combine(A_SUNDAY, settings.backup_at)
    period = timedelta(hours=settings.backup_hours)
    regular = first + ((last.at - first) // period + 1) * period
    return min(regular, last.at + RETRY) if last.error else regular


def file_for(folder: Path, moment: datetime) -> Path:
    return folder / f"{_prefix()}{moment:%Y-%m-%d-%H%M%S}.zip"


def files(folder: Path) -> list[Path]:
    """This home's scheduled backups, oldest first."""
    return sorted(folder.glob(f"{_prefix()}????-??-??-??????.zip"))


def report(settings: Settings) -> Backups | None:
    if settings.backup_folder is None or settings.neo4j_url:
        return None
    last, kept = Attempt.last() or Attempt(at=datetime.now()), files(settings.backup_folder)
    return Backups(
        folder=str(settings.backup_folder),
        kept=len(kept),
        keep=settings.backup_keep,
        latest=str(kept[-1]) if kept else None,
        latest_at=datetime.fromtimestamp(kept[-1].stat().st_mtime) if kept else None,
        next_at=next_time(settings, last),
        error=last.error,
    )


def _prefix() -> str:
    # Two labs may share a folder, and neither may delete the other's backups.
    return f"pathloom-{hashlib.sha256(bytes(home())).hexdigest()[:6]}-"
