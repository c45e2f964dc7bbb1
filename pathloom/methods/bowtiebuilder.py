"""BowTieBuilder: join the terminals one at a time to a growing core."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pathloom.kernels.best_paths import nearest_route
from pathloom.kernels.dijkstra import NEVER
from pathloom.kernels.links import backward_graph, forward_graph
from pathloom.methods.assembly import from_paths
from pathloom.methods.registry import Options, method
from pathloom.model.network import Ints, Network, frozen
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Supper et al. (2009). BowTieBuilder: modeling signal transduction pathways. "
    "BMC Systems Biology 3, 67."
)


class Path(NamedTuple):
    cost: int
    tie: int
    proteins: list[int]


NO_PATH = Path(NEVER, 0, [])


@method("bowtiebuilder", CITATION)
def bowtiebuilder(problem: Problem, options: Options) -> Result:
    """A compact pathway in which sources and targets share a core of intermediates.

    Repeatedly adds the cheapest path from a source or visited intermediate to a target or visited
    intermediate, of which exactly one end is visited; failing that, the cheapest with neither end
    visited. It stops when no further terminal can be joined. A protein in both roles is joined in
    each. The result is unranked, with the paths in the order added. Each terminal takes about two
    shortest-path searches, which stop at the nearest goal.

    >>> from pathloom import Network, run
    >>> arcs = [("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.9), ("MET", "GRB2", 0.5)]
    >>> result = run("bowtiebuilder", Network.from_arcs(arcs), ["EGFR", "MET"], ["ELK1"])
    >>> result.paths.proteins.tolist()
    [['EGFR', 'GRB2', 'ELK1'], ['MET', 'GRB2']]
    """
    network = problem.network
    sources, targets = set(problem.sources.tolist()), set(problem.targets.tolist())
    terminals = sources | targets
    waiting_sources, waiting_targets = sources.copy(), targets.copy()
    # The visited proteins at which a path may start, and end.
    outlets: set[int] = set()
    inlets: set[int] = set()
    paths: list[Path] = []
    while waiting_sources or waiting_targets:
        waiting = len(waiting_sources) + len(waiting_targets)
        announce("Joining terminals", 1 - waiting / (len(sources) + len(targets)))
        path = _best_path(network, waiting_sources, inlets, NO_PATH)
        path = _best_path(network, waiting_targets, outlets, path, reverse=True)
        if path is NO_PATH:
            path = _best_path(network, waiting_sources, waiting_targets, NO_PATH)
        if path is NO_PATH:
            break
        paths.append(path)
        left, entered = path.proteins[:-1], path.proteins[1:]
        outlets.update(each for each in left if each in sources or each not in terminals)
        inlets.update(each for each in entered if each in targets or each not in terminals)
        waiting_sources.difference_update(left)
        waiting_targets.difference_update(entered)
    return from_paths(
        problem,
        steps=np.array([protein for path in paths for protein in path.proteins], np.int32),
        starts=np.cumsum([0, *(len(path.proteins) for path in paths)]),
        costs=np.array([path.cost for path in paths]) / network.cost_scale,
        ranked=False,
        reached_sources=sorted(network.ids[list(sources - waiting_sources)]),
        reached_targets=sorted(network.ids[list(targets - waiting_targets)]),
    )


def _best_path(
    network: Network, origins: set[int], goals: set[int], best: Path, reverse: bool = False
) -> Path:
    """The best path from an origin to another goal (or back, if ``reverse``), or else ``best``."""
    graph = backward_graph(network) if reverse else forward_graph(network)
    for some_origins, some_goals in _disjoint_sides(origins, goals):
        if some_origins and some_goals:
            cost, tie, route = nearest_route(
                graph, _numbers(some_origins), _numbers(some_goals), best.cost
            )
            if (cost, tie) < (best.cost, best.tie):
                best = Path(cost, tie, (route if reverse else route[::-1]).tolist())
    return best


def _disjoint_sides(origins: set[int], goals: set[int]) -> Iterator[tuple[set[int], set[int]]]:
    """Pairs of disjoint sets that together cover every origin with every other goal."""
    both = origins & goals
    if not both:
        yield origins, goals
        return
    yield origins - both, goals
    yield both, goals - both
    # Any two proteins on both sides differ in some bit of their place in this list.
    places = sorted(both)
    for bit in range((len(places) - 1).bit_length()):
        half = {protein for place, protein in enumerate(places) if place >> bit & 1}
        yield half, both - half
        yield both - half, half


def _numbers(proteins: set[int]) -> Ints:
    return frozen(np.fromiter(proteins, np.int32, len(proteins)))
