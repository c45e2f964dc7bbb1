"""Depth-first and breadth-first traversal of a chosen set of arcs."""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Ints, Mask


@kernel
def arcs_within(start: Ints, heads: Ints, inside: Mask) -> Ints:
    """The arcs with both ends inside, in rising order."""
    arcs = np.empty(len(heads), np.int64)
    count = 0
    for tail in range(len(inside)):
        if inside[tail]:
            for arc in range(start[tail], start[tail + 1]):
                arcs[count] = arc
                count += inside[heads[arc]]
    return arcs[:count]


@kernel
def traversal_order(start: Ints, heads: Ints, sources: Ints, depth_first: bool) -> Ints:
    """Positions in ``heads``, in the order in which a traversal from the sources meets them."""
    order = np.empty(len(heads), np.int64)
    next_arc = start.copy()
    seen = np.zeros(len(start), np.bool_)
    # A stack when depth first, and a queue otherwise.
    waiting = np.empty(len(start), np.int64)
    met = front = back = entered = 0
    while entered < len(sources) or front < back:
        if entered < len(sources) and (front == back or not depth_first):
            protein = sources[entered]
            entered += 1
        else:
            tail = waiting[back - 1 if depth_first else front]
            if next_arc[tail] == start[tail + 1]:
                if depth_first:
                    back -= 1
                else:
                    front += 1
                continue
            order[met] = next_arc[tail]
            protein = heads[next_arc[tail]]
            next_arc[tail] += 1
            met += 1
        if not seen[protein]:
            seen[protein] = True
            waiting[back] = protein
            back += 1
    return order[:met]
