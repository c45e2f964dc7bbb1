"""A network as the ranker sees it: weights are quantiles, so their scale does not matter."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pathloom.kernels.neighbourhoods import shared_neighbours
from pathloom.model.network import Floats, Ints, Network, per_network
from pathloom.model.pairs import Pairs, pairs_of
from pathloom.runtime.reuse import reused

# Each undirected walk steps in proportion to this power of an interaction's quantile.
POWERS = {"soft": 1, "sharp": 8, "elite": 40}
# In the walk that prefers directed interactions, what an undirected one counts for.
UNDIRECTED_SHARE = 0.02
# Triangles are counted on this many of the best interactions.
CLUSTERED_PAIRS = 60_000
TINY = 1e-12

Features = dict[str, NDArray[Any]]


def log(values: Floats) -> Floats:
    return np.log(values + TINY)


@dataclass(frozen=True, eq=False)
class Steps:
    """Weights by the protein that they lead to, and the total that leaves each protein."""

    weights: csr_array
    strength: Floats

    @classmethod
    def of(cls, start: Ints, origins: Ints, weights: Floats) -> "Steps":
        count = len(start) - 1
        matrix = csr_array((weights, origins, start), (count, count))
        return cls(matrix, np.bincount(origins, weights, count).astype(float) + TINY**3)

    @reused
    def gather(self, values: Floats) -> Floats:
        """Each protein's weighted sum of its neighbours' values."""
        return self.weights @ values

    def step(self, shares: Floats) -> Floats:
        return self.weights @ (shares / self.strength)

    @reused
    def walk(self, restart: Floats, alpha: float, steps: int) -> Floats:
        """Visits by a walk with restart, cut off after some steps. The start is no visit."""
        shares, visits = restart / restart.sum(), np.zeros(len(restart))
        for _ in range(steps):
            shares = alpha * self.step(shares)
            visits += shares
        return visits

    def shared(self, scores: Floats, ones: Ints, others: Ints) -> Floats:
        matrix = self.weights
        start, listed = (np.asarray(each, np.int32) for each in (matrix.indptr, matrix.indices))
        return shared_neighbours(start, listed, matrix.data, scores, ones, others)


@dataclass(frozen=True, eq=False)
class Wiring:
    pairs: Pairs
    # For each pair: the quantile of its better arc, and how many of its arcs are directed.
    quantile: Floats
    directed: Floats
    # For each pair: its arc from the lesser end and its arc from the greater, or -1.
    arcs: Ints
    # For each pair: its weight in the sharp walk.
    weight: Floats
    undirected: dict[str, Steps]
    forward: Steps
    backward: Steps
    # What is true of each protein, whatever the terminals.
    traits: Features
    # What is true of the whole network, so that one model can serve networks of several kinds.
    character: dict[str, float]


@per_network
def wiring_of(network: Network) -> Wiring:
    pairs, count = pairs_of(network), network.protein_count
    cost = np.full(len(pairs.lesser), np.iinfo(np.int64).max)
    np.minimum.at(cost, pairs.of_arc, network.fixed_cost)
    _, level, ties = np.unique(-cost, return_inverse=True, return_counts=True)
    levels = (np.cumsum(ties) - ties / 2) / len(cost)
    # Scaled to the best level, so that every interaction of an unweighted network has 1.
    levels /= levels[-1]
    directed = np.bincount(pairs.of_arc, network.directed).astype(float)

    arcs = np.full((2, len(cost)), -1)
    arcs[(network.tails > network.heads).astype(int), pairs.of_arc] = np.arange(network.arc_count)

    ends = np.concatenate([pairs.greater, pairs.lesser])
    others = np.concatenate([pairs.lesser, pairs.greater])
    listed = csr_array((np.tile(np.arange(len(cost)), 2), (ends, others)), (count, count))
    weights = {name: (levels**power + TINY)[level] for name, power in POWERS.items()}
    weights["signal"] = weights["sharp"] * np.where(directed > 0, 1, UNDIRECTED_SHARE)
    undirected = {
        name: Steps.of(listed.indptr, listed.indices, each[listed.data])
        for name, each in weights.items()
    }
    by_arc = (weights["sharp"] * np.where(directed > 0, 1, 0.25))[pairs.of_arc]
    forward, backward = (
        Steps.of(entering.start, entering.neighbours, by_arc[entering.arcs])
        for entering in (network.incoming, network.outgoing)
    )

    traits = _traits(network, undirected, weights["sharp"])
    # Coarse, so that a model learns kinds of network and not the networks themselves.
    character = {
        "has directions": float(np.mean(directed > 0) > 0.02),
        "has weights": float(ties.max() < 0.9 * len(cost)),
        "density": float(np.rint(np.log2(len(ends) / np.count_nonzero(np.diff(listed.indptr))))),
    }
    return Wiring(
        pairs,
        levels[level],
        directed,
        arcs,
        weights["sharp"],
        undirected,
        forward,
        backward,
        traits,
        character,
    )


def _traits(network: Network, undirected: dict[str, Steps], pair_weights: Floats) -> Features:
    count, pairs, sharp = network.protein_count, pairs_of(network), undirected["sharp"]
    degree = np.maximum(np.diff(sharp.weights.indptr), 1)
    traits = {"degree": np.log(degree)}
    for name, steps in undirected.items():
        traits[f"{name} share"] = log(steps.strength / degree)
        if name != "soft":
            traits[f"{name} strength"] = log(steps.strength)
    for name, end in (("out", network.tails), ("in", network.heads)):
        traits[f"directed {name}"] = np.bincount(end, network.directed, count) / degree
    traits["signalling"] = undirected["signal"].strength / sharp.strength
    for name in ("signalling", "degree", "elite share"):
        traits[f"neighbours' {name}"] = sharp.weights @ traits[name] / sharp.strength
    best = greatest(pair_weights, CLUSTERED_PAIRS)
    ends = pairs.lesser[best], pairs.greater[best]
    triangles = sharp.shared(np.zeros(count), *ends)[1] * pair_weights[best]
    closed = sum(np.bincount(end, triangles, count) for end in ends)
    traits["clustering"] = log(closed / (sharp.strength**2 + 1) + 1e-4)
    return traits


def greatest(values: Floats, count: int) -> Ints:
    """The places of that many greatest values, in rising order. Of equals the first are taken."""
    if count >= len(values):
        return np.arange(len(values))
    least = np.partition(values, -count)[-count]
    chosen = values > least
    chosen[np.flatnonzero(values == least)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
