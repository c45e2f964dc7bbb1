"""Dijkstra's algorithm, resumable, under the tie rule that every path method shares.

Paths are ordered by the pair (cost, tie). The cost is in fixed point, and each arc adds ``HOP``
and its hash to the tie: of equal costs the fewer hops win, and then the lesser sum of hashes.
No arc adds (0, 0), so cycles of zero cost need no care.

As in Spira (1973), each protein's arcs are sorted and only its next useful one is queued. A
search that stops early therefore never looks at the dear arcs of a hub.
"""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, precedes, push, replace_least, wide
from pathloom.kernels.links import Graph, backward_graph, forward_graph, sort_further
from pathloom.model.network import Floats, Ints, Mask, Network, frozen

HOP = 1 << 40
# Dearer than any path, and still safe to add a path's cost to.
NEVER = 1 << 62


class Search(NamedTuple):
    """A search under way. A protein's cost, tie and previous are final once it is settled."""

    cost: Ints
    tie: Ints
    previous: Ints
    settled: Mask
    # The search pauses when it settles one of these.
    goals: Mask
    # For each settled protein, where in the graph its queued arc is.
    cursor: Ints
    heap: Ints
    heap_size: Ints


def cheapest_routes(network: Network, origins: Ints, reverse: bool = False) -> tuple[Floats, Ints]:
    """Each protein's cost from the nearest origin, and the arc by which that route reaches it.

    With ``reverse``, routes lead to the origins, and the arc is the one by which a route leaves.
    The cost is infinite where there is no route; the arc is -1 there and at the origins.

    >>> network = Network.from_arcs([("EGFR", "GRB2", 0.1), ("GRB2", "SOS1", 0.1)])
    >>> costs, arcs = cheapest_routes(network, network.numbers(["EGFR"]))
    >>> costs[network.numbers(["EGFR", "GRB2", "SOS1"])].tolist()
    [0.0, 1.0, 2.0]

    Takes O(arcs * log(proteins)) time.
    """
    graph = backward_graph(network) if reverse else forward_graph(network)
    search = begin(graph, frozen(np.array(origins, np.int32)), np.zeros(len(network.ids), bool))
    advance(graph, search, NEVER, NEVER)
    costs = np.where(search.settled, search.cost / network.cost_scale, np.inf)
    reached = np.flatnonzero(search.settled & (search.previous >= 0))
    before = search.previous[reached]
    arcs = np.full(network.protein_count, -1)
    arcs[reached] = network.find_arcs(*((reached, before) if reverse else (before, reached)))
    return costs, arcs


@kernel
def begin(graph: Graph, origins: Ints, closed: Mask) -> Search:
    """A search from the origins that never enters a closed protein."""
    count = len(closed)
    search = Search(
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int32),
        np.zeros(count, np.bool_),
        np.zeros(count, np.bool_),
        np.empty(count, np.int32),
        np.empty((count, 3), np.int64),
        np.zeros(1, np.int64),
    )
    cost, tie, heap, size = search.cost, search.tie, search.heap, search.heap_size[0]
    for protein in range(count):
        cost[protein] = -1 if closed[protein] else NEVER
    for origin in origins:
        if cost[origin] == NEVER:
            cost[origin] = tie[origin] = 0
            search.previous[origin] = -1
            search.settled[origin] = True
            first = search.cursor[origin] = graph.start[origin]
            if first < graph.start[origin + 1]:
                if first == graph.ready[origin]:
                    sort_further(graph, wide(origin))
                link = graph.links[first]
                size = push(heap, size, link["cost"], link["hash"] + HOP, wide(origin))
    search.heap_size[0] = size
    return search


@kernel
def advance(graph: Graph, search: Search, effort: int, reach: int) -> int:
    """Follow up to ``effort`` arcs, to a cost of ``reach``. Return the goal met, if any, or -1."""
    start, links, ready = graph.start, graph.links, graph.ready
    cost, tie, previous, settled, goals, cursor, heap, heap_size = search
    size = heap_size[0]
    met = -1
    while size and effort and met < 0 and heap[0, 0] <= reach:
        effort -= 1
        tail = heap[0, 2]
        position = wide(cursor[tail])
        head = wide(links[position]["neighbour"])
        is_new = cost[head] >= 0 and not settled[head]
        if is_new:
            settled[head] = True
            cost[head], tie[head] = heap[0, 0], heap[0, 1]
            previous[head] = tail
            if goals[head]:
                met = head
        # Queue the tail's next useful arc in place of this one, then the head's first.
        for turn in range(1 + is_new):
            protein = head if turn else tail
            position = start[head] if turn else position + 1
            end, written, so_far = start[protein + 1], ready[protein], cost[protein]
            offer = offer_tie = 0
            while position < end:
                if position == written:
                    sort_further(graph, protein)
                    written = ready[protein]
                # Unsigned indices spare the hottest loop its checks for negative ones.
                link = links[np.uint64(position)]
                offer, neighbour = so_far + link["cost"], link["neighbour"]
                if offer <= cost[neighbour]:
                    offer_tie = tie[protein] + link["hash"] + HOP
                    if offer < cost[neighbour] or offer_tie < tie[neighbour]:
                        cost[neighbour], tie[neighbour] = offer, offer_tie
                        break
                position += 1
            cursor[protein] = position
            if turn:
                if position < end:
                    size = push(heap, size, offer, offer_tie, protein)
            elif position < end:
                replace_least(heap, size, offer, offer_tie, protein)
            else:
                size = pop(heap, size)
    heap_size[0] = size
    return met


@kernel
def frontier(search: Search) -> tuple[int, int]:
    """A cost and tie that no protein still to be settled can beat."""
    if search.heap_size[0]:
        return search.heap[0, 0], search.heap[0, 1]
    return NEVER, 0


@kernel
def last_step(opposite: Graph, search: Search, goal: int, barred: Mask) -> tuple[int, int, int]:
    """The cost and tie of the best route to ``goal``, and the protein before it on that route.

    Looking back along the goal's own arcs proves this long before the search would settle a goal
    whose arcs are all dear. Until then the protein is -1, and the cost and tie are a lower bound.
    ``opposite`` is the searched graph reversed. The protein before the goal is not ``barred``.
    """
    front_cost, front_tie = frontier(search)
    best_cost, best_tie, before = NEVER, 0, -1
    for position in range(opposite.start[goal], opposite.start[goal + 1]):
        if position == opposite.ready[goal]:
            sort_further(opposite, goal)
        link = opposite.links[position]
        neighbour = wide(link["neighbour"])
        if link["cost"] > best_cost:
            break
        if barred[neighbour] or search.cost[neighbour] < 0:
            continue
        known = search.settled[neighbour]
        cost = link["cost"] + (search.cost[neighbour] if known else front_cost)
        tie = link["hash"] + HOP + (search.tie[neighbour] if known else front_tie)
        if precedes(cost, tie, best_cost, best_tie):
            best_cost, best_tie, before = cost, tie, neighbour if known else -1
    return best_cost, best_tie, before
