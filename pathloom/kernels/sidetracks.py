"""Each protein's ways onward, best first, given a search back from the targets.

A sidetrack is one arc and then the best route from its head to a target. A protein's sidetracks
are heaped when first asked for, and sorted only as far as they are read.
"""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.dijkstra import HOP, NEVER, Search
from pathloom.kernels.heap import pop, push, wide
from pathloom.kernels.links import Graph
from pathloom.model.network import Ints

FIRST, COUNT, UNSORTED = range(3)


class Sidetracks(NamedTuple):
    # Rows of (cost, tie, head). Each protein's run is a heap, then its sorted rows, best last.
    rows: Ints
    # FIRST, COUNT and UNSORTED for each protein's run. FIRST is 0 until there is one.
    runs: Ints
    rows_used: Ints
    # Sidetracks dearer than this are of no use, and are left out.
    reach: int


def no_sidetracks(forward: Graph, reach: int) -> Sidetracks:
    rows = np.empty((len(forward.links) + 1, 3), np.int64)
    # Row 0 stands for a sidetrack that does not exist.
    rows[0] = NEVER, 0, -1
    runs = np.zeros((len(forward.start), 3), np.int32)
    return Sidetracks(rows, runs, np.ones(1, np.int64), reach)


@kernel
def sorted_row(runs: Ints, protein: int, rank: int) -> int:
    """The row of a sidetrack that is already sorted, or -1. Far cheaper to call than find_row."""
    if rank < runs[protein, COUNT] - runs[protein, UNSORTED]:
        return runs[protein, FIRST] + runs[protein, COUNT] - 1 - rank
    return -1


@kernel
def find_row(forward: Graph, tree: Search, sidetracks: Sidetracks, protein: int, rank: int) -> int:
    """The row of a protein's sidetrack of this rank, counted from 0."""
    rows, runs, rows_used, reach = sidetracks
    if not runs[protein, FIRST]:
        heap, size = rows[rows_used[0] :], wide(0)
        for position in range(forward.start[protein], forward.start[protein + 1]):
            head = wide(forward.neighbours[position])
            if tree.settled[head]:
                arc = forward.arcs[position]
                cost = forward.arc_costs[arc] + tree.cost[head]
                if cost <= reach:
                    tie = forward.arc_hashes[arc] + HOP + tree.tie[head]
                    size = push(heap, size, cost, tie, head)
        runs[protein, FIRST] = rows_used[0]
        runs[protein, COUNT] = runs[protein, UNSORTED] = size
        rows_used[0] += size
    if rank >= runs[protein, COUNT]:
        return 0
    heap = rows[runs[protein, FIRST] :]
    while sorted_row(runs, protein, rank) < 0:
        runs[protein, UNSORTED] = pop(heap, wide(runs[protein, UNSORTED]))
    return sorted_row(runs, protein, rank)
