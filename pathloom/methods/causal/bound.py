"""A lower bound by dual ascent (Wong 1984), over sets of nodes that cut a prize off the root."""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, push, wide
from pathloom.methods.causal.states import ROOT, Graph
from pathloom.model.network import Ints

MOST_CUTS, MOST_CUT_ENTRIES = 20_000, 2_000_000


def ascend(graph: Graph, weight: Ints) -> tuple[int, list[Ints]]:
    """Make each prize pay for its cuts, the smallest first. Return the bound, and the cuts.

    A cut is a prize followed by nodes, of which any answer with that prize has at least one.
    """
    count = len(weight)
    entries, ends = np.empty(MOST_CUT_ENTRIES, np.int32), np.zeros(MOST_CUTS, np.int32)
    heap, (seen, queue, cut) = np.zeros((count, 3), np.int64), np.zeros((3, count + 1), np.int64)
    paid, cuts = _ascend(graph, weight.copy(), entries, ends, heap, seen, queue, cut)
    found: list[Ints] = [entries[ends[each] : ends[each + 1]].copy() for each in range(cuts)]
    return int(weight[weight < 0].sum()) + paid, found


@kernel(_nrt=False)
def _ascend(
    graph: Graph,
    reduced: Ints,
    entries: Ints,
    ends: Ints,
    heap: Ints,
    seen: Ints,
    queue: Ints,
    cut: Ints,
) -> tuple[int, int]:
    size = paid = cuts = search = wide(0)
    for node in range(len(reduced)):
        if reduced[node] < 0:
            size = push(heap, size, wide(0), node, node)
    while size:
        size = pop(heap, size)
        expected, prize = heap[size, 0], heap[size, 2]
        search += 1
        seen[prize], queue[0], cut[0] = search, prize, prize
        done, reached, width, share = 0, 1, 1, -reduced[prize]
        while done < reached and seen[ROOT] != search:
            for arc in range(graph.in_start[queue[done]], graph.in_start[queue[done] + 1]):
                parent = graph.in_nodes[arc]
                # No route to a prize passes through its twin.
                if seen[parent] == search or parent == prize ^ 1:
                    continue
                seen[parent] = search
                if reduced[parent] <= 0:
                    queue[reached] = parent
                    reached += 1
                else:
                    cut[width], share = parent, min(share, reduced[parent])
                    width += 1
            done += 1
        if seen[ROOT] == search:
            continue
        if width <= expected or not size or width <= heap[0, 0]:
            paid += share
            reduced[prize] += share
            for at in range(1, width):
                reduced[cut[at]] -= share
            if ends[cuts] + width < len(entries) and cuts + 1 < len(ends):
                for at in range(width):
                    entries[ends[cuts] + at] = cut[at]
                ends[cuts + 1] = ends[cuts] + width
                cuts += 1
        if reduced[prize] < 0:
            size = push(heap, size, width, prize, prize)
    return paid, cuts
