"""Read a member's file or pasted text with the lab's names, and store nothing."""

import io
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pathloom.errors import LimitError
from pathloom.formats.inspection import inspect
from pathloom.formats.lists import ProteinList, read_list
from pathloom.formats.tables.marks import Role
from pathloom.names import Names
from pathloom.organisms import organism_named
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.operations.uploads import Uploads, read_upload
from pathloom_service.store.records import Row

MOST_PASTED_CHARACTERS = 2_000_000


def inspect_upload(
    uploads: Uploads, kind: str | None, options: dict[str, Any], organism: str = "human"
) -> Row:
    """How the file would be read: the fields of ``pathloom.formats.inspection.Reading``."""

    def work(file: Path) -> Row:
        return asdict(inspect(file, kind, options=options, names=_names(organism)))

    return read_upload(work, uploads)


def read_uploaded_list(
    uploads: Uploads, options: dict[str, Any], organism: str = "human"
) -> ProteinList:
    def work(file: Path) -> ProteinList:
        return read_list(file, names=_names(organism), **options)

    return read_upload(work, uploads)


def read_pasted(text: str, role: Role | None = None, organism: str = "human") -> ProteinList:
    """Text is no archive and no workbook, so it needs no helper process."""
    if len(text) > MOST_PASTED_CHARACTERS:
        raise LimitError(f"Paste at most {MOST_PASTED_CHARACTERS:,} characters, or upload a file.")
    return read_list(io.StringIO(text), role=role, names=_names(organism))


def _names(organism: str) -> Names:
    return Catalog().names(organism_named(organism))
