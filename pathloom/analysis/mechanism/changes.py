"""One contrast of one table: which genes or sites clearly changed, and which regulators."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pathloom.analysis.contrasts.stored import Table
from pathloom.analysis.contrasts.tables import Contrasts
from pathloom.kernels.false_discovery import false_discovery_rates
from pathloom.model.network import Floats, Mask

# Without p-values, a change is clear from this many robust standard deviations.
CLEAR_Z = 2.5
CLEAR_T, CLEAR_P = 4.0, 0.05
# A regulator is distinct if its score is still this great beside the stronger ones.
DISTINCT_T = 2.0


@dataclass(frozen=True, eq=False)
class Changes:
    """``values`` and ``p`` are by id. ``activities`` has score, state and distinct by regulator."""

    holds: str
    values: pd.Series
    activities: pd.DataFrame
    p: pd.Series | None = None
    is_adjusted: bool = False
    is_statistic: bool = False
    # Its place among the times of its series.
    time: int = 0
    unexpressed: frozenset[str] = frozenset()

    @classmethod
    def of(cls, table: Table, title: str, activities: pd.DataFrame, time: int = 0) -> "Changes":
        """``activities`` has the scores of the table's contrasts."""
        contrasts, measured = table.contrasts, table.measured
        return cls(
            measured.holds,
            contrasts.values[title],
            _regulators(contrasts, title, activities[activities["contrast"] == title]),
            None if contrasts.p_values is None else contrasts.p_values[title],
            title in measured.adjusted,
            measured.kinds[title] in ("t", "z", "statistic"),
            time,
            table.unexpressed,
        )

    @cached_property
    def z(self) -> pd.Series:
        """The values in units of the spread of the unchanged ones. Zero stays zero."""
        values = self.values.dropna()
        sizes = values.abs()
        return values / (1.4826 * sizes.median() or np.sqrt((sizes**2).mean()) or 1)

    @cached_property
    def is_clear(self) -> Mask:
        """Which rows of ``z`` clearly changed."""
        is_large = self.z.abs().to_numpy() >= CLEAR_Z
        if self.p is None or self.p.isna().all():
            return is_large | (
                self.is_statistic & (self.values.dropna().abs().to_numpy() >= CLEAR_T)
            )
        p = self.p.to_numpy()[self.values.notna().to_numpy()]
        adjusted = p if self.is_adjusted else false_discovery_rates(p.clip(0, 1))
        # With few replicates no row passes the correction, however large its change.
        return (adjusted <= CLEAR_P) | (is_large & (p <= CLEAR_P))


def _regulators(contrasts: Contrasts, title: str, activities: pd.DataFrame) -> pd.DataFrame:
    """A row for each regulator, scored or not, from one contrast's rows of the activities."""
    table = activities.set_index("regulator")[["score", "state"]].reindex(contrasts.regulators)
    table["state"] = table["state"].fillna(0)
    scores, is_measured = table["score"].to_numpy(), contrasts.values[title].notna().to_numpy()
    changed = np.flatnonzero(table["state"])
    changed = changed[np.argsort(-np.abs(scores[changed]), kind="stable")]
    weights = contrasts.weights[changed][:, is_measured[contrasts.rows]]
    totals = weights.sum(axis=1)
    overlap = (weights @ weights.T).toarray() - np.outer(totals, totals) / is_measured.sum()
    lengths = np.sqrt(overlap.diagonal())
    distinct = np.zeros(len(table), bool)
    distinct[changed] = _distinct(scores[changed], overlap / np.outer(lengths, lengths))
    return table.assign(distinct=distinct)


def _distinct(scores: Floats, correlation: Floats) -> Mask:
    """Forward selection, strongest first: each kept regulator is regressed out of the others."""
    left, kept = scores.copy(), np.zeros(len(scores), bool)
    for at, score in enumerate(scores):
        variance = correlation[at, at]
        kept[at] = at == 0 or (
            variance > 0.05 and np.sign(score) * left[at] >= DISTINCT_T * np.sqrt(variance)
        )
        if kept[at]:
            slopes = correlation[at] / variance
            left -= slopes * left[at]
            correlation = correlation - np.outer(slopes, correlation[at])
    return kept
