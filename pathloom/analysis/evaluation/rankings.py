"""What evaluation counts: a network's proteins and unordered pairs, by number and in rank order."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathloom.model.network import Floats, Ints, Mask, Network, per_network
from pathloom.model.pairs import find_pairs, find_proteins, pairs_of
from pathloom.result import Result

Level = Literal["interactions", "proteins"]
LEVELS: tuple[Level, ...] = ("interactions", "proteins")


class Ranking(NamedTuple):
    """Distinct pair or protein numbers, each at its best rank, best first."""

    items: Ints
    ranks: NDArray[Any]

    @classmethod
    def of(cls, items: Ints, ranks: NDArray[Any]) -> "Ranking":
        """From items in any order and with repeats. Items numbered -1 are left out."""
        order = np.argsort(ranks, kind="stable")
        ordered = items[order]
        order = order[(ordered >= 0) & ~pd.Index(ordered).duplicated()]
        return cls(items[order], ranks[order])


def rank_result(network: Network, result: Result, level: Level) -> Ranking:
    """A result's interactions or proteins, without those that the network lacks."""
    if level == "interactions":
        return Ranking.of(find_pairs(network, result.edges), result.edges["rank"].to_numpy())
    proteins = result.proteins
    return Ranking.of(find_proteins(network, proteins["protein"]), proteins["rank"].to_numpy())


def rank_arcs(network: Network, scores: Floats, level: Level = "interactions") -> Ranking:
    """Everything in a network, from a score for each arc. Higher is better, and equals tie.

    Ranks count distinct scores. A protein takes the rank of its best arc.
    """
    ranks = np.unique(-scores, return_inverse=True)[1] + 1
    if level == "interactions":
        return Ranking.of(pairs_of(network).of_arc, ranks)
    return Ranking.of(np.concatenate([network.tails, network.heads]), np.tile(ranks, 2))


@per_network
def by_confidence(network: Network) -> dict[Level, Ranking]:
    """The baseline that knows nothing of sources and targets."""
    return {level: rank_arcs(network, network.confidence, level) for level in LEVELS}


def adjacent_to(network: Network, chosen: Mask, level: Level) -> Mask:
    """The proteins that interact with a chosen one, or the pairs that share an end with one."""
    lesser, greater, _ = pairs_of(network)
    touched = np.zeros(network.protein_count, bool)
    if level == "proteins":
        touched[lesser[chosen[greater]]] = touched[greater[chosen[lesser]]] = True
        return touched
    touched[lesser[chosen]] = touched[greater[chosen]] = True
    return touched[lesser] | touched[greater]
