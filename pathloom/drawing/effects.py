"""A result as it is drawn after an intervention."""

from dataclasses import replace

import pandas as pd

from pathloom.result import Result

# What the method found of the unperturbed cells, which would be taken for part of the prediction.
FOUND = ["state", "basis", "conflict", "confidence", "knock_out"]


def with_effects(result: Result, effects: pd.DataFrame, title: str) -> Result:
    """The result, coloured by the table ``effects`` of ``perturb``. Its layout stays the same."""
    predicted = effects.set_index("protein").reindex(result.proteins["protein"])
    blank = {name: None for name in FOUND if name in result.proteins}
    proteins = result.proteins.assign(**blank).assign(
        effect=predicted["effect"].fillna(0).to_numpy(),
        confidence=predicted["confidence"].to_numpy(),
    )
    return replace(result, proteins=proteins, details={**result.details, "title": title})
