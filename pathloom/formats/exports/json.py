"""The whole result as one JSON object."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import orjson

from pathloom.formats.exports._export import Export
from pathloom.formats.exports._tables import columns_of, records, tables_of

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.result import Result


def _write(result: "Result") -> bytes:
    from pathloom.formats.citation import methods_paragraph

    tables = _rows(tables_of(result))
    extras = {name: tables.pop(name) for name in result.extras}
    described = {**result.summary, "methods_paragraph": methods_paragraph(result)}
    return _dumped({**described, **tables, "extras": extras})


def _write_tables(tables: "Mapping[str, pd.DataFrame]") -> bytes:
    return _dumped(_rows(tables))


def _rows(tables: "Mapping[str, pd.DataFrame]") -> dict[str, Any]:
    return {name: records(columns_of(table)) for name, table in tables.items()}


def _dumped(document: dict[str, Any]) -> bytes:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(document, default=str, option=options)


FORMATS = [
    Export(
        "json", "The whole result, for programs", ".json", "application/json", _write, _write_tables
    )
]
