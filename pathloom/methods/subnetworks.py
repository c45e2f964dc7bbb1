"""What the methods that choose proteins, or that score whole paths, have in common."""

from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from pathloom.kernels.short_paths import MOST_STEPS
from pathloom.kernels.traversal import arcs_within
from pathloom.methods.assembly import from_paths
from pathloom.methods.registry import Options
from pathloom.model.network import Floats, Ints, Network
from pathloom.problem import Problem
from pathloom.result import Result


class LengthOptions(Options):
    min_length: int = Field(2, ge=2, le=MOST_STEPS + 1)
    """The fewest proteins on a path, its ends included."""
    max_length: int = Field(8, ge=2, le=MOST_STEPS + 1)
    """The most proteins on a path, its ends included."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_length > self.max_length:
            raise ValueError(f"min_length, {self.min_length}, is greater than max_length")
        return self

    def why_empty(self) -> str:
        return (
            f"No path of {self.min_length} to {self.max_length} proteins was found from a source "
            "to a target. Change min_length or max_length."
        )


def interactions_among(network: Network, proteins: Ints) -> Ints:
    """The arcs between these proteins, with one for each undirected interaction."""
    inside = np.zeros(network.protein_count, bool)
    inside[proteins] = True
    return without_twins(network, arcs_within(network.outgoing.start, network.heads, inside))


def without_twins(network: Network, arcs: Ints) -> Ints:
    """The same arcs, less the second of each undirected interaction that has both among them."""
    twins = undirected_twins(network, arcs)
    return arcs[(twins < 0) | (twins > arcs) | ~np.isin(twins, arcs)]


def undirected_twins(network: Network, arcs: Ints) -> Ints:
    """For each arc of an undirected interaction, its other arc; elsewhere -1."""
    twins = network.find_arcs(network.heads[arcs], network.tails[arcs])
    return np.where(network.directed[arcs] | network.directed[twins], -1, twins)


def from_scored_paths(problem: Problem, paths: Ints, scores: Floats, **summary: Any) -> Result:
    """A result from paths ranked by a score, best first. A row is proteins, and then -1s."""
    network, present = problem.network, paths >= 0
    starts = np.append(0, np.cumsum(present.sum(axis=1)))
    result = from_paths(problem, paths[present], starts, -scores, **summary)
    arcs = network.find_arcs(paths[:, :-1], paths[:, 1:])
    costs = np.where(present[:, 1:], network.fixed_cost[arcs], 0).sum(axis=1)
    result.paths["cost"], result.paths["score"] = costs / network.cost_scale, scores
    return result
