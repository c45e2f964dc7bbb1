"""The cheapest simple routes from a source to a target through a given protein."""

import heapq
from collections.abc import Iterator
from functools import cache
from itertools import count

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from pathloom.kernels.dijkstra import cheapest_routes
from pathloom.model.network import Mask, Network

Arcs = tuple[int, ...]
# The arcs that the half before the protein may not use, and those that the half after may not.
Bans = tuple[frozenset[int], frozenset[int]]

# Arcs that all shortest-path searches together may visit, and the most searches on any network.
ARC_BUDGET = 100_000_000
MOST_SEARCHES = 3000
# Added to each arc, so that of equal costs the fewer hops win.
HOP_COST = 1e-12


class RouteSearch:
    """Routes through ``protein``, as arcs, from the last source before it to the next target.

    A source only begins its routes, and a target only ends them. The cheapest half into the
    protein and the cheapest half out of it bound the cost from below. Where they cross, the search
    branches on which half gives way; after a route, on which of its arcs the next one lacks. That
    is exact, but the question is NP-hard (Fortune, Hopcroft and Wyllie 1980), so the number of
    shortest-path searches is capped, and ``gave_up`` says if the cap was met.

    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("A", "B", 0.9)], False)
    >>> ends = network.mask("R"), network.mask("T")
    >>> [len(list(RouteSearch(network, *ends, network.index[id_]))) for id_ in "AB"]
    [1, 0]
    """

    def __init__(self, network: Network, sources: Mask, targets: Mask, protein: int) -> None:
        self.network, self.protein = network, protein
        self.sources, self.targets = sources, targets
        self.gave_up = False
        self._searches_left = min(max(ARC_BUDGET // max(network.arc_count, 1), 20), MOST_SEARCHES)

    def __iter__(self) -> Iterator[Arcs]:
        network, half = self.network, cache(self._half)
        queue: list[tuple[int, int, int, Arcs, Arcs, Bans]] = []
        queued: set[tuple[bool, bool, Bans]] = set()
        found: set[Arcs] = set()
        turn = count()

        def offer(enters: bool, leaves: bool, bans: Bans) -> None:
            if (enters, leaves, bans) in queued:
                return
            queued.add((enters, leaves, bans))
            before = half(False, bans[0]) if enters else ()
            after = half(True, bans[1]) if leaves else ()
            if before is not None and after is not None:
                cost = int(network.fixed_cost[[*before, *after]].sum())
                heapq.heappush(queue, (cost, len(before + after), next(turn), before, after, bans))

        is_source, is_target = bool(self.sources[self.protein]), bool(self.targets[self.protein])
        no_bans: Bans = frozenset(), frozenset()
        if is_source and is_target:
            offer(True, False, no_bans)
            offer(False, True, no_bans)
        else:
            offer(not is_source, not is_target, no_bans)
        while queue:
            *_, before, after, (not_before, not_after) = heapq.heappop(queue)
            crossings = np.intersect1d(network.tails[[*before]], network.heads[[*after]])
            if len(crossings):
                early = [np.flatnonzero(network.tails == crossings[0]).tolist()]
                late = [np.flatnonzero(network.heads == crossings[0]).tolist()]
            else:
                if before + after not in found:
                    found.add(before + after)
                    yield before + after
                early, late = [[arc] for arc in before], [[arc] for arc in after]
            if self._searches_left <= 0 or len(queued) > 20 * MOST_SEARCHES:
                self.gave_up = True
                return
            for arcs in early:
                offer(bool(before), bool(after), (not_before.union(arcs), not_after))
            for arcs in late:
                offer(bool(before), bool(after), (not_before, not_after.union(arcs)))

    def _half(self, leaving: bool, banned: frozenset[int]) -> Arcs | None:
        """The cheapest route out of the protein to a target, or into it from a source."""
        self._searches_left -= 1
        network, itself = self.network, np.arange(self.network.protein_count) == self.protein
        origins = itself if leaving else self.sources & ~itself
        ends = self.targets & ~itself if leaving else itself
        allowed = ~origins[network.heads] & ~ends[network.tails]
        allowed[[*banned]] = False
        # SciPy's search needs no sorted copy of the arcs, which here would serve one search only.
        weights = np.where(allowed, network.cost + HOP_COST, np.inf)
        graph = sparse.csr_array((weights, network.heads, network.outgoing.start), (len(ends),) * 2)
        cost, previous, _ = dijkstra(
            graph, indices=np.flatnonzero(origins), return_predecessors=True, min_only=True
        )
        cost[~ends] = np.inf
        if np.isinf(cost.min()):
            return None
        route = [np.argmin(cost)]
        while not origins[route[-1]]:
            route.append(previous[route[-1]])
        proteins = np.array(route[::-1])
        return tuple(network.find_arcs(proteins[:-1], proteins[1:]).tolist())


def reached_targets(network: Network, sources: Mask, targets: Mask) -> Mask:
    """The targets to which a route leads from a source other than themselves."""
    reached = np.zeros(network.protein_count, bool)
    for origins in (np.flatnonzero(sources & ~targets), *np.argwhere(sources & targets)):
        if (targets & ~reached).any():
            reached |= cheapest_routes(network, origins)[1] >= 0
    return reached & targets


def warm_up() -> None:
    network = Network.from_arcs([("A", "B", 0.5)])
    reached_targets(network, network.mask("A"), network.mask("B"))
