"""Precision, recall and Fmax, from counts at each rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathloom.model.network import Floats, Ints


@dataclass(frozen=True, eq=False)
class Tally:
    """How many positives, sampled negatives and negatives of any kind stand at each rank.

    Ranks are distinct and rising, so a curve steps only at the end of a tie.

    >>> hits, misses = np.array([1, 0, 1, 0]), np.array([0, 1, 0, 1])
    >>> Tally.count(np.array([1, 2, 2, 4]), hits, misses, misses, positives=2).fmax
    0.8
    """

    ranks: NDArray[Any]
    hits: Ints
    sampled_misses: Ints
    misses: Ints
    # All positives, found or not.
    positives: int

    @classmethod
    def count(
        cls, ranks: NDArray[Any], hits: Any, sampled_misses: Any, misses: Any, positives: int
    ) -> "Tally":
        """Sum flags or counts by rank. They may come in any order."""
        order = np.argsort(ranks, kind="stable")
        ranks = ranks[order]
        starts = np.flatnonzero(np.append(True, ranks[1:] != ranks[:-1])[: len(ranks)])
        hits, sampled_misses, misses = (
            np.add.reduceat(counts[order], starts, dtype=np.int64)
            for counts in (hits, sampled_misses, misses)
        )
        return cls(ranks[starts], hits, sampled_misses, misses, positives)

    @classmethod
    def pool(cls, tallies: Sequence["Tally"]) -> "Tally":
        """The composite: the predictions of several pathways together, in rank order."""
        columns = [(each.ranks, each.hits, each.sampled_misses, each.misses) for each in tallies]
        ranks, hits, sampled_misses, misses = map(np.concatenate, zip(*columns, strict=True))
        return cls.count(
            ranks, hits, sampled_misses, misses, sum(each.positives for each in tallies)
        )

    @property
    def fmax(self) -> float:
        """The best F1 against the sampled negatives."""
        return float(self._f1(self.sampled_misses).max(initial=0))

    @property
    def fmax_all(self) -> float:
        """The best F1 against all negatives."""
        return float(self._f1(self.misses).max(initial=0))

    def summary(self) -> dict[str, float]:
        """Each Fmax, with the precision and recall at which it is first reached."""
        against_all = {f"{name}_all": value for name, value in self._peak(self.misses).items()}
        return self._peak(self.sampled_misses) | against_all

    def _peak(self, misses: Ints) -> dict[str, float]:
        if not self.hits.any():
            return {"fmax": 0.0, "precision": 0.0, "recall": 0.0}
        f1 = self._f1(misses)
        best = f1.argmax()
        found, missed = self.hits[: best + 1].sum(), misses[: best + 1].sum()
        return {
            "fmax": float(f1[best]),
            "precision": float(found / (found + missed)),
            "recall": float(found / self.positives),
        }

    def curve(self, points: int) -> pd.DataFrame:
        """About that many points at which recall rises, with both Fmax points and the last."""
        steps = np.flatnonzero(self.hits)
        if len(steps) > points:
            steps = steps[np.linspace(0, len(steps) - 1, points).astype(int)]
        if len(self.ranks):
            peaks = [self._f1(misses).argmax() for misses in (self.sampled_misses, self.misses)]
            steps = np.union1d(steps, [*(peaks if len(steps) else []), len(self.ranks) - 1])
        found = np.cumsum(self.hits)[steps]
        judged, judged_all = (
            np.maximum(found + np.cumsum(misses)[steps], 1)
            for misses in (self.sampled_misses, self.misses)
        )
        return pd.DataFrame(
            {
                "recall": found / max(self.positives, 1),
                "precision": found / judged,
                "precision_all": found / judged_all,
            }
        )

    def _f1(self, misses: Ints) -> Floats:
        found = np.cumsum(self.hits)
        return 2 * found / np.maximum(found + np.cumsum(misses) + self.positives, 1)
