"""A change that spreads along activations and inhibitions."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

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
