"""Whether a contrast says more about its regulators than the same values shuffled would."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pathloom.analysis.contrasts.activities import Scores, t_value
from pathloom.analysis.contrasts.tables import Contrasts
from pathloom.errors import counted
from pathloom.model.network import Floats
from pathloom.runtime.progress import announce

SHUFFLES = 999
STRONGEST = 10
WEAK = 0.05


def verdicts(
    contrasts: Contrasts, scores: Scores, table: pd.DataFrame, max_adjusted: float, max_p: float
) -> pd.DataFrame:
    """For each contrast: its rows, its significant regulators, a p-value, and ``supported``.

    The p-value is the share of shuffles in which the ten strongest scores have as great a sum of
    squares. It is worked out on the normal scores of the values' ranks, so that a few outliers
    can neither make a finding nor hide one.
    """
    titles = contrasts.values.columns
    p = np.ones(len(titles))
    for column in np.flatnonzero(~np.isnan(scores.t).all(axis=0)).tolist():
        announce("Comparing with shuffled tables", column / len(titles))
        strength = _strengths(contrasts, column, np.flatnonzero(~np.isnan(scores.t[:, column])))
        p[column] = np.mean(strength >= strength[0])
    significant = (table["adjusted"] <= max_adjusted).groupby(table["contrast"]).sum()
    found = pd.DataFrame({"contrast": titles, "rows": scores.measured, "p": p})
    found.insert(2, "significant", significant.reindex(titles, fill_value=0).to_numpy())
    # A short table has fewer shuffles than rows, and must beat them all.
    least = np.maximum(max_p, 1 / np.clip(scores.measured, 20, SHUFFLES + 1))
    return found.assign(supported=(p <= least) & (found["significant"] > 0))


def verdict_note(verdict: Mapping[str, Any], max_p: float) -> str:
    """One row of ``verdicts`` in words."""
    title, p, significant = verdict["contrast"], verdict["p"], verdict["significant"]
    if verdict["supported"]:
        return (
            f"{title}: {counted(significant, 'regulator')} changed significantly, which is "
            f"more than shuffled tables give (p = {p:.2g})."
        )
    if not significant:
        return f"{title}: the data support nothing. No regulator changed significantly."
    remedy = f" To explore it anyway, raise max_p from {max_p:g}." if p <= WEAK else ""
    return (
        f"{title}: the data support nothing. {counted(significant, 'regulator')} may look "
        f"significant, but shuffled tables can look as strong (p = {p:.2g}).{remedy}"
    )


def _strengths(contrasts: Contrasts, column: int, regulators: np.ndarray) -> Floats:
    """The strength of the contrast itself, then of each shuffle.

    The values are put on a ring in random order, and each shuffle turns the ring one step further.
    """
    values = contrasts.values.iloc[:, column]
    # The ring follows the ids, so that the order of the table's rows does not matter.
    ring = np.argsort(pd.util.hash_array(values.index.to_numpy(object), categorize=False))
    ring = ring[values.notna().to_numpy()[ring]]
    centred = ndtri(values.rank().to_numpy()[ring] / (len(ring) + 1))
    centred -= centred.mean()
    place = np.full(len(values), -1)
    place[ring] = np.arange(len(ring))
    places = place[contrasts.rows]
    weights = contrasts.weights[regulators][:, places >= 0].astype(np.float32)

    turns = min(SHUFFLES + 1, len(ring))
    unit = np.tile(centred / np.linalg.norm(centred), 2).astype(np.float32)
    turned = np.lib.stride_tricks.sliding_window_view(unit, turns)[places[places >= 0]]
    spread = np.sqrt(weights.power(2).sum(axis=1) - weights.sum(axis=1) ** 2 / len(ring))
    squares = t_value(weights @ turned / spread[:, None], len(ring)) ** 2
    return np.sort(squares.T, axis=1)[:, -STRONGEST:].sum(axis=1)
