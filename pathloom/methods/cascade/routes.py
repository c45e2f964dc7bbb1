"""The best routes between proteins: those of strong steps through relevant proteins."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from pathloom.kernels.neighbourhoods import NOBODY, reach
from pathloom.methods.cascade.walkable import Walkable
from pathloom.model.network import Floats, Ints, Mask, Network, frozen
from pathloom.problem import Problem

# A step costs this much, plus the square of the logarithm of its merit. The square makes several
# strong steps cheaper than one weak one.
STEP_COST = 0.55
# What passing through a protein costs for each unit by which its score falls short.
TOLL = 1.05
# The toll of a protein that is not on the shortlist. That of a source or target is a third of it.
DEAREST_TOLL = 12.0

Route = list[int]


class Trees:
    """Each protein's best route from a source and to a target, along some arcs."""

    def __init__(self, problem: Problem, graph: sparse.csr_array) -> None:
        self._before = _tree(graph, problem.sources)
        self._after = _tree(graph.T.tocsr(), problem.targets)

    def to(self, protein: int) -> Route:
        return _follow(self._before, protein)[::-1]

    def onward(self, protein: int) -> Route:
        return _follow(self._after, protein)


class Router:
    """Finds routes on the shortlist, and in the whole network only where the shortlist has none."""

    def __init__(self, problem: Problem, walks: Walkable, scores: Floats, level: float) -> None:
        """A protein's toll rises as its score falls below ``level``."""
        self._problem, self._steps, self._merit = problem, walks.steps, walks.merit
        self.sources, self.targets = set(problem.sources.tolist()), set(problem.targets.tolist())
        self._toll = np.clip(TOLL * (level - scores), 0, DEAREST_TOLL)
        near = np.isfinite(scores)
        for terminals in (problem.sources, problem.targets):
            near[terminals], self._toll[terminals] = True, DEAREST_TOLL / 3
        self._near = self._graph(walks.steps.among(near))
        self._trees = Trees(problem, self._near)

    def through(self, protein: int) -> Route | None:
        """The best route through an intermediate, unless it would visit a protein twice."""
        up, down = self._trees.to(protein), self._trees.onward(protein)
        route = up + down[1:]
        return route if min(len(up), len(down)) > 1 and len(set(route)) == len(route) else None

    def backbone(self) -> list[Route]:
        """A route to each target that can be reached, and from each source that reaches one."""
        sources, targets = self._problem.sources, self._problem.targets
        routes = list(self._to_each(sources, targets, backwards=False))
        unused = np.setdiff1d(sources, [route[0] for route in routes])
        return routes + list(self._to_each(targets, unused, backwards=True))

    def link(self, part: Mask, rest: Mask) -> Route | None:
        """The best route from one of two groups of proteins to the other."""
        for everywhere in (False, True):
            options = []
            for origins, ends in ((part, rest), (rest, part)):
                graph = self._whole if everywhere else self._near
                costs, tree = _search(graph, np.flatnonzero(origins))
                end = int(np.where(ends, costs, np.inf).argmin())
                if ends[end] and np.isfinite(costs[end]):
                    options.append((costs[end], _follow(tree, end)[::-1]))
            if options:
                return min(options)[1]
        return None

    def _graph(self, arcs: Ints) -> sparse.csr_array:
        network, toll = self._steps.network, self._toll
        tolls = (toll[network.tails[arcs]] + toll[network.heads[arcs]]) / 2
        return graph_of(network, arcs, STEP_COST + np.log(self._merit[arcs]) ** 2 + tolls)

    @cached_property
    def _whole(self) -> sparse.csr_array:
        return self._graph(np.arange(self._steps.network.arc_count))

    def _to_each(self, origins: Ints, ends: Ints, backwards: bool) -> Iterator[Route]:
        """Between each end and the nearest origin other than itself."""
        network = self._steps.network
        for everywhere in (False, True):
            if everywhere and len(ends):
                start, neighbours, _ = network.incoming if backwards else network.outgoing
                origin = reach(start, neighbours, frozen(origins, np.int32))[1][ends]
                ends = ends[(origin != NOBODY) & (origin != ends)]
            if not len(ends):
                return
            graph = self._whole if everywhere else self._near
            graph = graph.T.tocsr() if backwards else graph
            shared_tree, missed = _tree(graph, origins), []
            for end in ends.tolist():
                others = origins[origins != end]
                tree = _tree(graph, others) if 0 < len(others) < len(origins) else shared_tree
                if len(route := _follow(tree, end)) > 1:
                    yield route if backwards else route[::-1]
                else:
                    missed.append(end)
            ends = np.array(missed, int)


def graph_of(network: Network, arcs: Ints, costs: Floats) -> sparse.csr_array:
    # Sums of whole numbers are exact, so equal routes are equal in any order of summation.
    ends, count = (network.tails[arcs], network.heads[arcs]), network.protein_count
    return sparse.csr_array((np.ceil(costs * 1024), ends), (count, count))


def _search(graph: sparse.csr_array, origins: Ints) -> tuple[Floats, Ints]:
    costs, tree, _ = dijkstra(graph, indices=origins, min_only=True, return_predecessors=True)
    return costs, tree


def _tree(graph: sparse.csr_array, origins: Ints) -> Ints:
    return _search(graph, origins)[1]


def _follow(tree: Ints, protein: int) -> Route:
    route = [protein]
    while tree[route[-1]] >= 0:
        route.append(int(tree[route[-1]]))
    return route
