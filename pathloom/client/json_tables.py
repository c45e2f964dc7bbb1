"""Tables as they cross HTTP: ``columns``, their pandas ``types``, and ``rows``."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd


def table_to_json(table: pd.DataFrame) -> dict[str, Any]:
    columns = (column.to_numpy(object, na_value=None).tolist() for _, column in table.items())
    return {
        "columns": list(map(str, table.columns)),
        "types": list(map(str, table.dtypes)),
        "rows": list(zip(*columns, strict=True)),
    }


def table_from_json(table: dict[str, Any]) -> pd.DataFrame:
    """Without ``types``, as in the answer to a query, pandas infers them."""
    if "types" not in table:
        return pd.DataFrame(table["rows"], columns=table["columns"])
    values = list(zip(*table["rows"], strict=True)) or [()] * len(table["columns"])
    typed = zip(table["columns"], table["types"], values, strict=True)
    return pd.DataFrame({name: _column(each, kind) for name, kind, each in typed}, copy=False)


def _column(values: Sequence[Any], kind: str) -> Any:
    """The common types come as arrays, of which a frame is made several times faster."""
    if kind in ("int64", "float64", "bool"):
        return np.array(values, kind)
    return pd.array(values, kind) if kind == "str" else pd.Series(list(values), dtype=kind)
