"""A change that spreads along activations and inhibitions."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from pathloom.model.network import Floats, Ints


class Arrivals(NamedTuple):
    """What reaches each protein with the sign plus, and with the sign minus. Neither is below 0."""

    raising: Floats
    lowering: Floats

    @property
    def net(self) -> Floats:
        return self.raising - self.lowering

    @property
    def total(self) -> Floats:
        return self.raising + self.lowering


def signed_walk(tails: Ints, heads: Ints, weights: Floats, start: Floats, steps: int) -> Arrivals:
    """Sum, over all walks of up to ``steps`` arcs, the start's value times the arcs' weights.

    The start itself is the walk of no arcs. Exchange the tails and the heads to walk back.

    Parameters
    ----------
    tails, heads, weights
        The arcs. A weight is negative for an inhibition. A pair may be listed with both signs.
    start
        A signed value for each protein, or a column of them for each of several walks.
    steps
        The most arcs in a walk.

    Examples
    --------
    >>> tails, heads, weights = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([1, 0.5, -0.2])
    >>> signed_walk(tails, heads, weights, np.array([1.0, 0, 0]), 2)
    Arrivals(raising=array([1. , 1. , 0.5]), lowering=array([0. , 0. , 0.2]))
    """
    net, total = (
        _summed(sparse.csr_array((values, (heads, tails)), (len(start),) * 2), first, steps)
        for values, first in ((weights, start), (np.abs(weights), np.abs(start)))
    )
    return Arrivals(np.maximum(total + net, 0) / 2, np.maximum(total - net, 0) / 2)


def _summed(step: sparse.csr_array, start: Floats, steps: int) -> Floats:
    arrived = np.array(start, float)
    for _ in range(steps):
        start = step @ start
        arrived += start
    return arrived


class StrongestRoutes:
    """For each protein and sign, the walk from a start whose weights have the greatest product.

    The arguments are those of ``signed_walk``, with no weight beyond 1 either way. A start's sign
    counts, and its size does not.

    >>> tails, heads, weights = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([1, 0.5, -0.2])
    >>> routes = StrongestRoutes(tails, heads, weights, np.array([1.0, 0, 0]))
    >>> routes.arcs_to(2, 1), routes.arcs_to(2, -1), routes.arcs_to(1, -1)
    ([1], [0, 2], None)
    """

    def __init__(self, tails: Ints, heads: Ints, weights: Floats, start: Floats) -> None:
        # State 2p is protein p raised, and 2p + 1 is protein p lowered.
        count, arcs = 2 * len(start), np.flatnonzero(weights)
        arcs = arcs[np.argsort(-np.abs(weights[arcs]), kind="stable")]
        keys = tails[arcs].astype(np.int64) * count + 2 * heads[arcs] + (weights[arcs] < 0)
        self._keys, firsts = np.unique(keys, return_index=True)
        self._arcs, self._count = arcs[firsts], count
        befores, afters = 2 * (self._keys // count), self._keys % count
        costs = np.tile(1e-9 - np.log(np.minimum(np.abs(weights[self._arcs]), 1)), 2)
        ends = (
            np.r_[befores, befores + 1].astype(np.int32),
            np.r_[afters, afters ^ 1].astype(np.int32),
        )
        self._costs, self._previous, _ = dijkstra(
            sparse.csr_array((costs, ends), (count, count)),
            indices=2 * np.flatnonzero(start) + (start[start != 0] < 0),
            return_predecessors=True,
            min_only=True,
        )

    def arcs_to(self, protein: int, sign: float) -> list[int] | None:
        """The arcs from the start. None if that walk passes a protein twice, or there is none."""
        states = [2 * protein + int(sign < 0)]
        if np.isinf(self._costs[states[0]]):
            return None
        while (before := int(self._previous[states[-1]])) >= 0:
            states.append(before)
        proteins, lowered = np.divmod(np.array(states[::-1]), 2)
        if len(set(proteins.tolist())) < len(states):
            return None
        keys = proteins[:-1] * self._count + 2 * proteins[1:] + (lowered[:-1] ^ lowered[1:])
        return list(self._arcs[np.searchsorted(self._keys, keys)].tolist())
