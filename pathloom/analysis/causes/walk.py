"""What switching on each protein would do to the regulators, by a walk along signed arcs."""

from functools import lru_cache

import numpy as np
import pandas as pd

from pathloom.kernels.signed_walks import signed_walk
from pathloom.model.network import Floats, Ints, Network, per_network

STEPS, DAMPING = 6, 0.5
# Added to a protein's total strength, so that a lone weak arc does not pass on everything.
LEAK = 0.5
# Added to the length of a protein's influences, so that one that reaches little fits badly.
FAINT = 0.3
# Walks from more regulators than this take much memory, and are no quicker.
AT_ONCE = 64


@per_network
def signed_steps(network: Network) -> tuple[Ints, Ints, Floats]:
    """The tails, heads and signed shares of the arcs. Hubs pass on less along each of theirs."""
    arcs = np.flatnonzero(network.directed & (network.sign != 0))
    tails, heads, strength = network.tails[arcs], network.heads[arcs], network.confidence[arcs]
    leaving, entering = (np.bincount(end, strength)[end] + LEAK for end in (tails, heads))
    return tails, heads, network.sign[arcs] * strength / np.sqrt(leaving * entering)


def walk_fit(network: Network, activity: pd.Series) -> pd.DataFrame:
    """How well each protein's influences agree with the activities, which have a spread of 1.

    ``walk`` is in standard deviations, and ``fit`` is the cosine. A regulator with no score is NaN.
    """
    numbers = np.array([network.index.get(each, -1) for each in activity.index.tolist()], int)
    values = activity.to_numpy(np.float32)[numbers >= 0]
    influence, squares = _influence(network, tuple(numbers[numbers >= 0].tolist()))
    known = np.nan_to_num(values)
    product, length = influence @ known, np.sqrt(squares @ ~np.isnan(values))
    fit = product / np.maximum(length * np.linalg.norm(known), 1e-12)
    return pd.DataFrame({"walk": product / (length + FAINT), "fit": fit}, dtype=float)


@lru_cache(4)
def _influence(network: Network, regulators: tuple[int, ...]) -> tuple[Floats, Floats]:
    """A row for each protein and a column for each regulator; and the same squared."""
    tails, heads, shares = signed_steps(network)
    passed = (DAMPING * shares).astype(np.float32)
    arrived = np.empty((network.protein_count, len(regulators)), np.float32)
    for first in range(0, len(regulators), AT_ONCE):
        some = np.array(regulators[first : first + AT_ONCE])
        start = np.zeros((network.protein_count, len(some)), np.float32)
        start[some, np.arange(len(some))] = 1
        net = signed_walk(heads, tails, passed, start, STEPS).net
        arrived[:, first : first + AT_ONCE] = np.where(start, 0, net)
    squares = np.abs(arrived)
    return np.copysign(np.sqrt(squares), arrived, out=arrived), squares
