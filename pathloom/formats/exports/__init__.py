"""Write a result as a file. Each public module here lists what it writes in ``FORMATS``.

Importing this package loads neither pandas nor matplotlib, so the CLI can list the formats.
"""

import os
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.formats.exports._export import Export
from pathloom.formats.exports._tables import tables_of
from pathloom.formats.exports.tsv import table_to_tsv
from pathloom.formats.exports.xlsx import tables_to_xlsx
from pathloom.runtime.plugins import instances_in

if TYPE_CHECKING:
    from pathloom.result import Result

__all__ = ["EXPORTS", "Export", "export", "format_for", "save", "table_to_tsv", "tables_to_xlsx"]

EXPORTS = {each.name: each for each in instances_in(__name__, Export)}


def export(
    result: "Result",
    format: str,
    *,
    table: str | None = None,
    top: int | None = None,
    most: int | None = None,
    title: str | None = None,
    size: float | str | None = None,
    colour: str | None = None,
) -> bytes:
    """The content of a file that holds a result.

    Args:
        result: What a method answered.
        format: One of the ``EXPORTS``, such as ``"xlsx"``, ``"csv"``, ``"cx2"`` or ``"svg"``.
        table: Write only this table: edges, proteins, paths or one of the result's extras.
        top, most, title, size, colour: For a picture, as in ``pathloom.draw``.
    """
    if format not in EXPORTS:
        raise NotFoundError.among("export format", format, EXPORTS)
    picture = {"top": top, "most": most, "title": title, "size": size, "colour": colour}
    picture = {name: value for name, value in picture.items() if value is not None}
    if picture and not EXPORTS[format].is_picture:
        raise InputError(f"The format {format} is not a picture, so it takes no {listed(picture)}.")
    if table is None:
        return EXPORTS[format].write(result, **picture)
    tables = tables_of(result, routes=table == "paths")
    if table not in tables:
        raise NotFoundError.among("table of this result", table, tables)
    if (write := EXPORTS[format].write_tables) is None:
        able = listed(each.name for each in EXPORTS.values() if each.write_tables)
        raise InputError(f"The format {format} cannot hold a single table. These can: {able}.")
    return write({table: tables[table]})


def save(result: "Result", path: str | Path, format: str | None = None, **options: Any) -> Path:
    """Write a result to ``path``, by default in the ``format`` that the file's name asks for.

    The ``options`` are those of ``export``.
    """
    path = Path(path).expanduser()
    content = export(result, format or format_for(path), **options)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Save it elsewhere.") from None
    return path


def format_for(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for.

    >>> format_for("wnt.cx2"), format_for("out/pathway.txt")
    ('cx2', 'spras')
    """
    name = PurePath(path).name
    for each in EXPORTS.values():
        if name.lower().endswith(each.suffix.lstrip("-")):
            return each.name
    endings = ", ".join(each.suffix for each in EXPORTS.values())
    raise InputError(
        f"The name {name!r} does not say which format to write. "
        f"Name the format, or end the name in one of {endings}."
    )
