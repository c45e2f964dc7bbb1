"""Files that members send, and what is read from them without being stored."""

import shutil
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeVar

from pathloom.errors import InputError, UnavailableError
from pathloom.knowledge.content import Content, LoadOptions
from pathloom.knowledge.registry import dataset_kind
from pathloom.runtime.progress import announce
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.operations.isolation import isolated
from pathloom_service.settings import settings

Value = TypeVar("Value")

LONGEST_NAME = 200
# Someone waits for a file that is not stored, so it gets this and a second for each megabyte.
LEAST_SECONDS = 60
QUEUE_SECONDS = 10

_slots = threading.Semaphore(3)
# Each reading of a dataset may take its whole cap on memory.
_reading = threading.Semaphore(2)


class Uploads:
    """Files under their own names in a private folder, which lasts as long as this object."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="pathloom-upload-")
        self.files: list[Path] = []

    def add(self, name: str | None, content: BinaryIO) -> None:
        # A Windows path splits at either slash, so no name can leave the folder.
        base = PureWindowsPath(name or "").name.replace("\0", "")
        if not base.strip(".") or len(base.encode(errors="replace")) > LONGEST_NAME:
            raise InputError(f"An uploaded file needs a name of 1 to {LONGEST_NAME} characters.")
        file = Path(self._folder.name, base)
        if file.exists():
            raise InputError(f"Two of the files are called {base!r}.")
        with file.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        self.files.append(file)

    def remove(self) -> None:
        self._folder.cleanup()


def megabytes(files: list[Path]) -> float:
    return sum(file.stat().st_size for file in files) / 2**20


def memory_cap(files: list[Path]) -> int:
    """A small file has no honest need of much memory, however well it is compressed."""
    return min(settings().read_memory_mb, round(1024 + 500 * megabytes(files)))


def read_upload(reader: Callable[..., Value], uploads: Uploads, /, **options: Any) -> Value:
    """``reader(file, **options)`` for the first file, in a helper process. The files then go."""
    try:
        if not _slots.acquire(timeout=QUEUE_SECONDS):
            raise UnavailableError("Too many files are being read. Try again shortly.")
        try:
            seconds = min(settings().read_seconds, LEAST_SECONDS + round(megabytes(uploads.files)))
            work = partial(reader, uploads.files[0], **options)
            return isolated(work, memory_cap(uploads.files), seconds)
        finally:
            _slots.release()
    finally:
        uploads.remove()


def read_dataset(kind: str, files: list[Path], options: LoadOptions, catalog: Catalog) -> Content:
    """Read files in a helper process, and store nothing."""
    announce("Reading")
    with _reading:
        work = partial(_content_of, kind, files, options, catalog)
        return isolated(work, memory_cap(files), settings().read_seconds)


def _content_of(kind: str, files: list[Path], options: LoadOptions, catalog: Catalog) -> Content:
    return dataset_kind(kind).content_of(files, options, catalog)
