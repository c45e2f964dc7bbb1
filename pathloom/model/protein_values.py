"""Proteins in any form in which a Python user has them, as names with their values."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from pathloom.errors import InputError, listed

# A name's value is None where it has none.
Values = dict[str, float | None]


def as_values(given: Any, role: str) -> Values:
    """A name, a list of names, a mapping, a Series, a DataFrame or what ``read_list`` gives.

    >>> import pandas as pd
    >>> as_values(pd.Series({"EGFR": 2, "MET": -1}), "sources")
    {'EGFR': 2.0, 'MET': -1.0}
    """
    if hasattr(given, "columns"):
        given = _column_of(given, role)
    if hasattr(given, "iloc"):
        pairs = _pairs_of_series(given, role)
    elif isinstance(given, Mapping):
        pairs = given.items()
    elif hasattr(given, "names") and hasattr(given, "report"):
        values = [None] * len(given.names) if given.values is None else given.values
        pairs = zip(given.names, values, strict=True)
    else:
        names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        pairs = ((name, None) for name in names)
    return strongest((_text(name), _number(name, value, role)) for name, value in pairs)


def strongest(pairs: Iterable[tuple[str, float | None]]) -> Values:
    """Each name once, with its value that is furthest from zero, whichever came first.

    A name has no value if its strongest two are exact opposites.
    """
    found: Values = {}
    opposed: dict[str, float] = {}
    for name, value in pairs:
        held = found.setdefault(name, value)
        if value is None or value == held:
            continue
        if held is None or abs(value) > abs(held):
            found[name] = value
        elif value == -held:
            opposed[name] = value
    found.pop("", None)
    undecided = (name for name, value in opposed.items() if found.get(name) == -value)
    return found | dict.fromkeys(undecided)


def plain(values: Values) -> list[str] | Values:
    """The names alone, if none has a value."""
    return values if any(value is not None for value in values.values()) else list(values)


def _column_of(table: Any, role: str) -> Any:
    if "protein" in table:
        return table.set_index("protein")["value"] if "value" in table else table["protein"]
    numeric = [title for title in table if table[title].dtype.kind in "iuf"]
    texts = [title for title in table if title not in numeric]
    if len(table.columns) == 1:
        return table.iloc[:, 0]
    if len(numeric) == len(texts) == 1:
        return table.set_index(texts[0])[numeric[0]]
    raise InputError(
        f"The table of {role} has the columns {listed(table.columns)}. Give one column of names, "
        "or one column of values with the names as its index."
    )


def _pairs_of_series(series: Any, role: str) -> Iterable[tuple[Any, Any]]:
    series = series.infer_objects()
    is_named = series.index.dtype.kind not in "iuf" or series.index.name is not None
    if series.dtype.kind == "b" and is_named:
        return ((name, None) for name in series.index[series.fillna(False).to_numpy(bool)])
    if series.dtype.kind in "iufb":
        if is_named:
            return zip(series.index, series.to_numpy(float, na_value=math.nan), strict=True)
        # A table's column has a name, and a list made into a Series counts its rows from 0.
        is_column = series.name is not None or list(series.index) == list(range(len(series)))
        if series.dtype.kind == "b" or not is_column or (series.dropna() % 1).any():
            raise InputError(
                f"The {role} are numbers with numbers as their index, so it is unclear which are "
                "the proteins. Give the names as a text index, such as `index.astype(str)`."
            )
    return ((name, None) for name in series.dropna())


def _text(name: Any) -> str:
    """Ids are text, also those that pandas has made into floats."""
    if isinstance(name, float):
        return "" if math.isnan(name) else str(name).removesuffix(".0")
    return "" if name is None else str(name).strip()


def _number(name: Any, value: Any, role: str) -> float | None:
    if value is None:
        return None
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.inf
    if math.isinf(number):
        raise InputError(f"Among the {role}, {name} has the value {value!r}. Give a finite number.")
    return None if math.isnan(number) else number
