"""The files that a user means by some paths."""

from collections.abc import Iterable
from pathlib import Path

from pathloom.errors import InputError


def files_of(paths: Iterable[Path], kind: str) -> list[Path]:
    """Each path, or the files in it if it is a folder, to be loaded as this kind of dataset."""
    return list(dict.fromkeys(file for path in paths for file in _files_of(path, kind)))


def _files_of(path: Path, kind: str) -> list[Path]:
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
        if not files:
            raise InputError(f"The folder {path} holds no files.")
        return files
    # A NetPath pathway is two files, and naming either is enough.
    for own, other in (("-edges", "-nodes"), ("-nodes", "-edges")):
        sibling = path.with_name(path.name.replace(own, other))
        if kind == "pathways" and sibling != path and sibling.is_file():
            return [path, sibling]
    return [path]
