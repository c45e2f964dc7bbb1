"""Who is reached from whom, and what two neighbours have in common."""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints

NOBODY, SEVERAL = -1, -2


@kernel
def reach(start: Ints, neighbours: Ints, origins: Ints) -> tuple[Ints, Ints]:
    """Each protein's hops from the nearest origin, and the one origin that reaches it.

    The origin may also be ``SEVERAL``, or ``NOBODY``, and then the hops are the protein count.
    """
    count = len(start) - 1
    hops, origin = np.full(count, count, np.int32), np.full(count, NOBODY, np.int32)
    # A protein waits once when it is reached, and once more when a second origin reaches it.
    waiting = np.empty(2 * count, np.int32)
    front = back = 0
    for protein in origins:
        hops[protein], origin[protein], waiting[back] = 0, protein, protein
        back += 1
    while front < back:
        tail = waiting[front]
        front += 1
        for head in neighbours[start[tail] : start[tail + 1]]:
            if origin[head] == NOBODY:
                hops[head], origin[head] = hops[tail] + 1, origin[tail]
            elif origin[head] != SEVERAL and origin[head] != origin[tail]:
                origin[head] = SEVERAL
            else:
                continue
            waiting[back] = head
            back += 1
    return hops, origin


@kernel
def shared_neighbours(
    start: Ints, neighbours: Ints, weights: Floats, scores: Floats, ones: Ints, others: Ints
) -> Floats:
    """Four sums over each pair's shared neighbours: of 1, both weights' product, score, and all.

    The lists are symmetric, and the weights positive. Pairs with the same first end should be
    next to each other.
    """
    sums = np.zeros((4, len(ones)))
    to_one = np.zeros(len(start) - 1)
    marked = 0
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        if pair == 0 or one != marked:
            to_one[neighbours[start[marked] : start[marked + 1]]] = 0
            marked = one
            for place in range(start[one], start[one + 1]):
                to_one[neighbours[place]] = weights[place]
        plain = weighted = scored = both = 0.0
        for place in range(start[other], start[other + 1]):
            neighbour = np.uint32(neighbours[np.uint32(place)])
            is_shared = to_one[neighbour] > 0
            weight = to_one[neighbour] * weights[np.uint32(place)]
            plain += is_shared
            weighted += weight
            scored += is_shared * scores[neighbour]
            both += weight * scores[neighbour]
        sums[0, pair], sums[1, pair], sums[2, pair], sums[3, pair] = plain, weighted, scored, both
    return sums
