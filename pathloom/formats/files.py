"""Open a user's file, whether plain, gzip or zip, within one size limit."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from pathloom.errors import InputError, LimitError, listed
from pathloom.runtime.progress import announce

PathLike = str | os.PathLike[str]

# Counted after decompression. STRING's human network is about 630 MB.
MAX_BYTES = 2_000_000_000

_BUFFER_BYTES = 1 << 20
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HDF5 = b"\x89HDF\r\n"
_HDF5_ADVICE = (
    "{name} is an HDF5 file, such as AnnData's h5ad, which is not read. For contrasts, run "
    "sc.tl.rank_genes_groups and then `sc.get.rank_genes_groups_df(adata, None)"
    ".to_csv('markers.csv', index=False)`. For expression, run "
    "`sc.get.aggregate(adata, 'cell_type', 'mean').to_df('mean').T.to_csv('expression.csv')`."
)
OPEN_DOCUMENT_PART = "META-INF/manifest.xml"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", OPEN_DOCUMENT_PART}


@contextmanager
def open_input(path: PathLike, member: str | None = None) -> Iterator[BinaryIO]:
    """The file's bytes, decompressed. A zip must hold one file, unless ``member`` names one.

    A file that is missing, empty, damaged or larger than ``MAX_BYTES`` raises ``InputError``, as
    does text that the caller fails to decode. Messages give the file's name, never its folder.
    """
    name = Path(path).name
    with _explained(name), ExitStack() as stack:
        file = stack.enter_context(Path(path).open("rb"))
        size = os.fstat(file.fileno()).st_size
        stream: Any = file
        if file.peek().startswith(_ZIP):
            archive = stack.enter_context(zipfile.ZipFile(file))
            entry = archive.getinfo(member or _only_member(archive, name))
            _check_size(entry.file_size, name)
            if entry.flag_bits & 1:
                raise InputError(f"{name} is locked by a password. Unzip it first.")
            stream = stack.enter_context(archive.open(entry))
        else:
            _check_size(size, name)
        if stream.peek(2).startswith(_GZIP):
            if stream is file:
                _check_gzip_size(file, name)
            stream = stack.enter_context(gzip.open(stream))
        counted = io.BufferedReader(_Counted(stream, name, file, size), _BUFFER_BYTES)
        if not counted.peek():
            raise InputError(f"{name} is empty. Check that it was saved or downloaded in full.")
        if counted.peek().startswith(_HDF5):
            raise InputError(_HDF5_ADVICE.format(name=name))
        yield counted


@contextmanager
def open_text(path: PathLike) -> Iterator[io.TextIOWrapper]:
    """The file as UTF-8 text, with any kind of line ending read as a newline."""
    with open_input(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig")


def members(path: PathLike) -> list[str]:
    """The files in a zip, less the clutter that archivers add. Any other file has none."""
    with _explained(Path(path).name):
        if not _opening(path).startswith(_ZIP):
            return []
        with zipfile.ZipFile(path) as archive:
            _check_size(sum(entry.file_size for entry in archive.infolist()), Path(path).name)
            return _members(archive)


def is_workbook(path: PathLike) -> bool:
    """Whether the file is a spreadsheet program's own, such as XLSX, whatever it is called."""
    return not _WORKBOOK_PARTS.isdisjoint(members(path)) or _opening(path) == _OLD_EXCEL


def _opening(path: PathLike) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(4)


def _members(archive: zipfile.ZipFile) -> list[str]:
    return sorted(
        name
        for name in archive.namelist()
        if not name.endswith("/")
        and not name.startswith("__MACOSX/")
        and not PurePosixPath(name).name.startswith(".")
    )


def _only_member(archive: zipfile.ZipFile, name: str) -> str:
    files = _members(archive)
    if not _WORKBOOK_PARTS.isdisjoint(files):
        raise InputError(f"{name} is a workbook, and this format is text. Save it as text.")
    data = [file for file in files if "readme" not in file.lower()] or files
    if len(data) != 1:
        held = f"{len(data)} files ({listed(data, 3)})" if data else "no file"
        raise InputError(f"{name} holds {held}. Unzip it and give the one to read.")
    return data[0]


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"{name} is larger than the limit of {MAX_BYTES:,} bytes, counted after "
            "decompression. Keep only the rows of one organism, or the confident ones."
        )


def _check_gzip_size(file: IO[bytes], name: str) -> None:
    """Refuse a gzip that ends in too large a size, before any of it is parsed and kept."""
    file.seek(max(os.fstat(file.fileno()).st_size - 4, 0))
    claimed = int.from_bytes(file.read(4), "little")
    file.seek(0)
    if claimed > MAX_BYTES:
        # A truncated file ends in arbitrary bytes, so only unpacking tells the two faults apart.
        with gzip.open(file) as stream:
            _check_size(stream.seek(MAX_BYTES + 1), name)
        file.seek(0)


class _Counted(io.RawIOBase):
    """A stream that stops at the size limit, and announces how much of the file has been read."""

    def __init__(self, stream: Any, name: str, file: IO[bytes], size: int) -> None:
        self._stream, self._name, self._file, self._size = stream, name, file, size
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        read: int = self._stream.readinto(buffer)
        self._count += read
        _check_size(self._count, self._name)
        if self._count > _BUFFER_BYTES:
            announce(f"Reading {self._name}", self._file.tell() / self._size)
        return read


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file {name}. Check its name and folder.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Give a file in it.") from None
    except PermissionError:
        raise InputError(f"{name} may not be read. Check its permissions.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
        raise InputError(f"{name} is truncated or damaged. Download or copy it again.") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{name} is not UTF-8 text. Save it as XLSX or 'CSV UTF-8', or convert it to UTF-8."
        ) from None
