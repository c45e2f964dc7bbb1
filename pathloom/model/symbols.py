"""Gene symbols beside the ids of a table. Nothing heavy is imported, so the CLI can use it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# The column of symbols that goes with each column of ids.
SYMBOL_COLUMNS = {"protein": "symbol"} | {
    ids: f"{ids}_symbol" for ids in ("tail", "head", "regulator", "through")
}


def with_symbols(
    table: "pd.DataFrame", symbols: Mapping[str, str], beside: bool = True
) -> "pd.DataFrame":
    """The table with a symbol for each id: ``beside`` the ids, or else at the right.

    A protein with no symbol has its id there, so that the column always serves as a label.
    Symbols that the table already has stay. Without any ``symbols`` nothing is added.
    """
    import pandas as pd

    table = table.copy(deep=False)
    for ids, name in SYMBOL_COLUMNS.items():
        # In a cascade, "regulator" is a mark and not an id.
        if symbols and ids in table and name not in table and table[ids].dtype != bool:
            labels = [symbols.get(protein) or protein for protein in table[ids].tolist()]
            place = table.columns.get_loc(ids) + 1 if beside else len(table.columns)
            table.insert(place, name, pd.array(labels, str))
    return table


def symbols_in(*tables: "pd.DataFrame") -> dict[str, str]:
    """Each id's symbol, from whichever of the tables has one."""
    found: dict[str, str] = {}
    for table in tables:
        for ids, name in SYMBOL_COLUMNS.items():
            if ids in table and name in table:
                pairs = zip(table[ids].tolist(), table[name].tolist(), strict=True)
                found.update(pair for pair in pairs if pair[1] and isinstance(pair[1], str))
    return found
