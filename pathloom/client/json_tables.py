"""Tables as they cross HTTP: ``columns``, their pandas ``types``, and ``rows``."""

from typing import Any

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
    return pd.DataFrame({name: pd.Series(list(each), dtype=kind) for name, kind, each in typed})
