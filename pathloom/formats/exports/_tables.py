"""A result's tables as every format sees them: symbols beside ids, and plain typed values."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pathloom.formats.cells import cell_text

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.result import Result

# The names are those of GraphML and CX2.
Kind = Literal["boolean", "long", "double", "string", "list_of_string"]

_PLAIN_KINDS: dict[str, Kind] = {
    "bool": "boolean",
    "int64": "long",
    "float64": "double",
    "str": "string",
}
_LEADING = ("tail", "head", "tail_symbol", "head_symbol", "protein", "symbol")


class Column(NamedTuple):
    """Python values of one kind, with None where one is missing."""

    name: str
    kind: Kind
    values: list[Any]

    def joined(self) -> "Column":
        """The same column for a format that has no lists."""
        if self.kind != "list_of_string":
            return self
        texts = [None if each is None else "|".join(each) for each in self.values]
        return Column(self.name, "string", texts)

    def finite(self) -> "Column":
        """The same column for a format that has no infinity."""
        if self.kind != "double":
            return self
        values = [None if each is None or math.isinf(each) else each for each in self.values]
        return self._replace(values=values)


def columns_of(table: "pd.DataFrame") -> list[Column]:
    return [_column(str(name), series) for name, series in table.items()]


def records(columns: list[Column]) -> list[dict[str, Any]]:
    """Rows by column name, without their missing values."""
    names = [column.name for column in columns]
    rows = zip(*(column.values for column in columns), strict=True)
    return [
        {name: value for name, value in zip(names, row, strict=True) if value is not None}
        for row in rows
    ]


def tables_of(result: "Result", routes: bool = False) -> "dict[str, pd.DataFrame]":
    """Every table, the most believable rows first, with symbols beside ids if any are known.

    With ``routes``, a result that has no paths gets the best routes along its edges.
    """
    result = result.by_belief()
    edges, proteins, paths = result.edges, result.proteins, result.paths
    if routes and paths.empty:
        from pathloom.methods.best_routes import best_routes

        paths = best_routes(result)
    if symbols := result.symbols:
        edges = edges.assign(
            tail_symbol=edges["tail"].map(symbols), head_symbol=edges["head"].map(symbols)
        )
        proteins = proteins.assign(symbol=proteins["protein"].map(symbols))
        named = paths["proteins"].map(lambda path: [symbols.get(each, each) for each in path])
        paths = paths.drop(columns="proteins").assign(symbols=named, proteins=paths["proteins"])
    main = {"edges": _ids_first(edges), "proteins": _ids_first(proteins), "paths": paths}
    return main | result.extras


def directions(edges: "pd.DataFrame") -> list[bool]:
    """Whether a source states each edge's direction."""
    return edges["directed"].astype("boolean").fillna(False).tolist()


def relations(edges: "pd.DataFrame") -> list[str]:
    """Each edge's type of interaction, in the words of SIF. A disputed sign is not stated."""
    signs = edges["sign"].fillna(0).tolist()
    if "disputed" in edges:
        settled = ~edges["disputed"].astype("boolean").fillna(False)
        signs = [sign * is_settled for sign, is_settled in zip(signs, settled, strict=True)]
    return [
        {1: "activates", -1: "inhibits"}.get(sign, "signals-to") if directed else "pp"
        for sign, directed in zip(signs, directions(edges), strict=True)
    ]


def _ids_first(table: "pd.DataFrame") -> "pd.DataFrame":
    leading = [name for name in _LEADING if name in table]
    return table[leading + [name for name in table if name not in leading]]


def _column(name: str, series: "pd.Series") -> Column:
    from pandas.api.types import infer_dtype, is_list_like

    if (kind := _PLAIN_KINDS.get(series.dtype.name)) and not series.hasnans:
        return Column(name, kind, series.tolist())
    values = series.to_numpy(object, copy=True)
    values[series.isna().to_numpy()] = None
    match infer_dtype(series if series.dtype.kind in "biuf" else values):
        case "string" | "empty":
            return Column(name, "string", values.tolist())
        case "boolean":
            return Column(name, "boolean", _converted(bool, values))
        case "integer":
            return Column(name, "long", _converted(int, values))
        case "floating" | "mixed-integer-float":
            return Column(name, "double", _converted(float, values))
    present = (each for each in values if each is not None)
    if all(is_list_like(each) and not isinstance(each, Mapping) for each in present):
        return Column(name, "list_of_string", _converted(_texts, values))
    return Column(name, "string", _converted(cell_text, values))


def _converted(convert: Any, values: Any) -> list[Any]:
    return [None if each is None else convert(each) for each in values.tolist()]


def _texts(items: Any) -> list[str]:
    return list(map(cell_text, items))
