"""The best route between two proteins, where a short search from each of them meets.

A key is a cost and a tie. Let the searches have settled all proteins within the keys F and B. A
best route of key below F + B has an arc (u, v) from one search into the other, and that arc's key
is below 2(F - d(u)) or below 2(B - d(v)). So each search need only look along such arcs, which
come first among a protein's links, and a meeting below F + B is the best route.

Wilson and Zwick (2013), A forward-backward single-source shortest paths algorithm.
"""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.dijkstra import HOP, NEVER, advance, begin, frontier
from pathloom.kernels.heap import precedes, wide
from pathloom.kernels.links import Graph, sort_further
from pathloom.model.network import Ints

# Columns of a table of labels. PREVIOUS is the protein one step nearer the origin, or -1.
COST, TIE, PROTEIN, PREVIOUS = range(4)
UNPROVED = -1


@kernel
def label_around(graph: Graph, origin: Ints, effort: int) -> tuple[Ints, Ints]:
    """The labels of a search of this effort, and each protein's row among them, or 0.

    Row 0 is the search's frontier.
    """
    start, links, ready = graph.start, graph.links, graph.ready
    count = len(ready)
    search = begin(graph, origin, np.zeros(count, np.bool_))
    advance(graph, search, effort, wide(NEVER))
    labels, row_of = np.empty((count + 1, 4), np.int64), np.zeros(count, np.int32)
    front_cost, front_tie = labels[0, COST], labels[0, TIE] = frontier(search)
    settled, rows = search.settled, 1
    for protein in range(count):
        if settled[protein]:
            labels[rows, COST], labels[rows, TIE] = search.cost[protein], search.tie[protein]
            labels[rows, PROTEIN], labels[rows, PREVIOUS] = protein, search.previous[protein]
            row_of[protein] = rows
            rows += 1
    for row in range(1, rows if front_cost < NEVER else 0):
        cost, tie, protein = labels[row, COST], labels[row, TIE], labels[row, PROTEIN]
        for position in range(start[protein], start[protein + 1]):
            if position == ready[protein]:
                sort_further(graph, protein)
            link = links[np.uint32(position)]
            step, step_tie, neighbour = link["cost"], link["hash"] + HOP, link["neighbour"]
            if not precedes(step, step_tie, 2 * (front_cost - cost), 2 * (front_tie - tie)):
                break
            offer, offer_tie, other = cost + step, tie + step_tie, row_of[neighbour]
            if not other:
                other = row_of[neighbour] = rows
                rows += 1
            elif not precedes(offer, offer_tie, labels[other, COST], labels[other, TIE]):
                continue
            labels[other, COST], labels[other, TIE] = offer, offer_tie
            labels[other, PROTEIN], labels[other, PREVIOUS] = neighbour, protein
    return labels[:rows], row_of


@kernel
def meet(labels: Ints, row_of: Ints, others: Ints, other_row_of: Ints) -> tuple[int, int, Ints]:
    """The cost, tie and proteins of the best route from one origin to the other.

    The cost is ``NEVER`` if there is no route, and ``UNPROVED`` if the searches are too short.
    """
    best_cost, best_tie, middle = NEVER, 0, -1
    for row in range(1, len(labels)):
        other = np.uint32(other_row_of[np.uint32(labels[row, PROTEIN])])
        if other:
            cost = labels[row, COST] + others[other, COST]
            tie = labels[row, TIE] + others[other, TIE]
            if precedes(cost, tie, best_cost, best_tie):
                best_cost, best_tie, middle = cost, tie, labels[row, PROTEIN]
    if max(labels[0, COST], others[0, COST]) < NEVER:
        reach, reach_tie = labels[0, COST] + others[0, COST], labels[0, TIE] + others[0, TIE]
        if not precedes(best_cost, best_tie, reach, reach_tie):
            best_cost, middle = UNPROVED, -1
    before, after = _length(labels, row_of, middle), _length(others, other_row_of, middle)
    route = np.empty(max(before + after - 1, 0), np.int32)
    protein = middle
    for step in range(before - 1, -1, -1):
        route[step], protein = protein, labels[row_of[protein], PREVIOUS]
    for step in range(before, len(route)):
        route[step] = others[other_row_of[route[step - 1]], PREVIOUS]
    return best_cost, best_tie, route


@kernel
def _length(labels: Ints, row_of: Ints, protein: int) -> int:
    length = 0
    while protein >= 0:
        length, protein = length + 1, labels[row_of[protein], PREVIOUS]
    return length
