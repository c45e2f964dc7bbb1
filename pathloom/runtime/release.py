"""Which release of Pathloom this is, and exactly which code."""

import hashlib
from functools import cache
from importlib import import_module
from pathlib import Path

__version__ = "0.2.0"

_COMPILED = (".pyc", ".nbi", ".nbc")


@cache
def source_digest(*packages: str) -> str:
    """A hash of these modules, or of every file in these packages, since data matter as code does.

    Call it as the process starts, while the files are those that were imported.
    """
    digest = hashlib.sha256()
    for module in map(import_module, packages):
        folders = [Path(folder) for folder in getattr(module, "__path__", ())]
        files = [file for folder in folders for file in sorted(folder.rglob("[!.]*"))]
        for file in files or [Path(module.__file__ or "")]:
            if file.is_file() and file.suffix not in _COMPILED and "__pycache__" not in file.parts:
                digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:12]
