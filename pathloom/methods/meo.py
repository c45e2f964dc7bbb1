"""Maximum edge orientation: point each undirected interaction the way that most signal needs."""

import numpy as np
from pydantic import Field

from pathloom.errors import counted
from pathloom.kernels.orientation import orient
from pathloom.kernels.short_paths import MOST_STEPS, cheapest_paths, steps_between
from pathloom.methods.assembly import shared_ranks
from pathloom.methods.registry import Options, method
from pathloom.methods.subnetworks import from_scored_paths, undirected_twins
from pathloom.model.network import Floats, Ints, Network
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Gitter, Klein-Seetharaman, Gupta and Bar-Joseph (2011). Discovering pathways by orienting "
    "edges in protein interaction networks. Nucleic Acids Research 39(4), e22."
)
MOST_LISTED_PATHS = 1000


class MeoOptions(Options):
    max_steps: int = Field(5, ge=1, le=MOST_STEPS)
    """The most interactions on a path."""
    k: int | None = Field(None, ge=1, le=10_000_000)
    """Join only this many of the most confident paths that the orientation allows. By default,
    all of them."""
    restarts: int = Field(20, ge=1, le=1000)
    """How many times the search starts afresh."""
    budget: int = Field(200_000, ge=10, le=10_000_000)
    """The most paths to weigh. If there are more, the most confident are used."""


@method("meo", CITATION)
def meo(problem: Problem, options: MeoOptions) -> Result:
    """Give each undirected interaction one direction, so that the most routes stay open.

    A path's weight is the product of its confidences. The objective is the total weight of the
    simple paths of up to ``max_steps`` from a source to a target that follow the orientation.
    The result is their arcs, ranked by their heaviest path. A direction that was chosen is an
    inference: its edge has ``oriented`` set, and not ``directed``.

    >>> import pathloom
    >>> network = Network.from_arcs([("R", "A", 0.5), ("A", "T", 0.5)], directed=False)
    >>> pathloom.run("meo", network, ["R"], ["T"]).edges[["tail", "head", "oriented"]].values
    array([['R', 'A', True],
           ['A', 'T', True]], dtype=object)

    The problem is NP-hard. Edges whose best direction is certain are fixed first. Few others are
    tried in every way, and many by annealing, in time linear in the paths.
    """
    network = problem.network
    announce("Listing the paths")
    steps = steps_between(network, problem.sources, problem.targets, options.max_steps)
    paths, is_complete = cheapest_paths(steps, options.budget)
    # In rising order, so that equal confidences give equal products. A -1 reads the last entry.
    weights = np.sort(np.append(network.confidence, 1.0)[paths], axis=1).prod(axis=1)
    paths, weights = paths[weights > 0], weights[weights > 0]
    is_open, bound = _open_paths(network, paths, weights, options.restarts)
    paths, weights = paths[is_open], weights[is_open]
    objective = float(weights.sum())
    is_proved = bool(is_complete and bound <= objective * (1 + 1e-9))

    hashes = np.append(network.arc_hashes, 0)[paths].sum(axis=1)
    order = np.lexsort((hashes, (paths >= 0).sum(axis=1), -weights))
    ranks, kept = shared_ranks(weights[order]), min(options.k or len(order), len(order))
    paths, weights = paths[order[:kept]], weights[order[:kept]]
    # A path that brings no new arc changes no rank of an edge, and is needed only to be listed.
    is_needed = np.arange(kept) < MOST_LISTED_PATHS
    is_needed[np.unique(paths, return_index=True)[1] // options.max_steps] = True
    heads = np.append(network.heads, -1)[paths[is_needed]]
    result = from_scored_paths(
        problem,
        np.column_stack([network.tails[paths[is_needed, 0]], heads]),
        weights[is_needed],
        objective=objective,
        bound=(objective if is_proved else float(bound)) if is_complete else None,
        optimal=is_proved,
        cut_in_tie=bool(kept < len(order) and ranks[kept] == ranks[kept - 1]),
        details={"paths": len(is_open), "satisfied": len(order)},
    )
    for table in (result.edges, result.proteins):
        table["rank"] = ranks[:kept][is_needed][table["rank"] - 1]
    result.paths = result.paths.head(MOST_LISTED_PATHS)
    result.edges["oriented"] = ~result.edges["directed"]
    result.notes += _notes(result, options, is_complete)
    return result


def warm_up() -> None:
    """Compile the searches, which a network without conflicts does not reach."""
    for edges in (3, 40):
        ring = np.column_stack([2 * np.arange(edges), 2 * np.roll(np.arange(edges), 1) + 1])
        orient(ring, np.ones(edges), edges, 1)


def _open_paths(
    network: Network, paths: Ints, weights: Floats, restarts: int
) -> tuple[Ints, float]:
    """Which paths the best orientation satisfies, and a bound on their weight."""
    arcs = np.flatnonzero(np.bincount(paths[paths >= 0], minlength=1))
    twins = undirected_twins(network, arcs)
    is_contested = np.isin(twins, arcs)
    arcs, twins = arcs[is_contested], twins[is_contested]
    edges, numbers = np.unique(np.minimum(arcs, twins), return_inverse=True)
    demand_of = np.full(network.arc_count + 1, -1)
    demand_of[arcs] = 2 * numbers + (arcs > twins)
    demands = demand_of[paths]
    directions, bound = orient(demands, weights, len(edges), restarts)
    is_met = np.ones(2 * len(edges) + 1, bool)
    is_met[2 * np.arange(len(edges)) + 1 - directions] = False
    return is_met[demands].all(axis=1), bound


def _notes(result: Result, options: MeoOptions, is_complete: bool) -> list[str]:
    if result.edges.empty:
        steps = counted(options.max_steps, "interaction")
        return [f"No path of up to {steps} leads from a source to a target. Raise max_steps."]
    notes = []
    if oriented := int(result.edges["oriented"].sum()):
        notes.append(
            f"No source states the direction of {counted(oriented, 'interaction')} here. MEO "
            "inferred it, and marks each as oriented."
        )
    if not is_complete:
        notes.append(
            f"The paths are too many for the budget, so only the {result.details['paths']:,} most "
            "confident were weighed, and the orientation is not proved best. Raise budget or "
            "lower max_steps."
        )
    elif not result.optimal:
        notes.append(
            f"The orientation is not proved best: it satisfies a weight of {result.objective:.6g}, "
            f"and none can pass {result.bound:.6g}."
        )
    if result.details["satisfied"] > MOST_LISTED_PATHS == len(result.paths):
        notes.append(f"Only the {MOST_LISTED_PATHS:,} most confident paths are listed.")
    return notes
