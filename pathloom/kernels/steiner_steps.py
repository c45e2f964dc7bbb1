"""The two steps of the Steiner forest search: span a set of proteins, and join pieces by paths.

A forest is one tree under an artificial root, whose number follows the last protein's.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, push
from pathloom.model.network import Floats, Ints

# The work of queueing a protein, in units of looking at one edge.
QUEUEING_WORK = 8
# Numba would compile a kernel anew for each literal or narrower integer that it is given.
wide: Callable[[int], int] = np.int64  # type: ignore[assignment]


class Instance(NamedTuple):
    """An undirected graph with each protein's edges cheapest first, and its terminals."""

    start: Ints
    neighbours: Ints
    costs: Floats
    terminals: Ints
    prizes: Floats
    # The cost of each protein's edge to the root; infinite where there is none.
    rooting: Floats


class Forest(NamedTuple):
    """Members with the root first and parents before children. ``above`` holds positions."""

    members: Ints
    above: Ints
    links: Floats
    # The links, and the prizes of the terminals left out.
    objective: float


class Scratch(NamedTuple):
    """Arrays over the proteins. Between steps ``piece`` is -1 and ``distance`` is infinite."""

    piece: Ints
    next_in_piece: Ints
    distance: Floats
    previous: Ints
    touched: Ints
    members: Ints
    # A search multiplies an edge's cost by the mean of its ends' inflation, which is at least 1.
    inflation: Floats
    heap: Ints
    # One counter, so that a search is limited by what it did and not by the clock.
    work: Ints


def new_scratch(instance: Instance) -> Scratch:
    count = len(instance.prizes)
    return Scratch(
        piece=np.full(count, -1),
        next_in_piece=np.empty(count, np.int64),
        distance=np.full(count, np.inf),
        previous=np.empty(count, np.int64),
        touched=np.empty(count, np.int64),
        members=np.empty(count, np.int64),
        inflation=np.ones(count),
        heap=np.empty((len(instance.neighbours) + 2 * count, 3), np.int64),
        work=np.zeros(1, np.int64),
    )


@kernel
def _key(cost: float) -> int:
    """The bits of floats that are not negative sort as the floats do."""
    return np.float64(cost).view(np.int64)  # type: ignore[return-value]


@kernel
def span(instance: Instance, scratch: Scratch, proteins: Ints) -> Forest:
    """The most profitable subtree of these proteins' minimum spanning tree (Prim's algorithm).

    Of the proteins that could root a tree, the one listed first does.
    """
    start, neighbours, costs, _, prizes, rooting = instance
    position, cheapest, parent = scratch.piece, scratch.distance, scratch.previous
    heap, root, waiting = scratch.heap, len(prizes) - 1, -2
    members = np.empty(len(proteins) + 1, np.int64)
    above = np.empty(len(proteins) + 1, np.int64)
    links = np.empty(len(proteins) + 1, np.float64)
    members[0], above[0], links[0] = root, 0, 0.0
    count, size, work = wide(1), wide(0), 0
    for listed, protein in enumerate(proteins):
        if protein != root and position[protein] != waiting:
            position[protein], cheapest[protein], parent[protein] = waiting, rooting[protein], 0
            if rooting[protein] < np.inf:
                size = push(heap, size, _key(rooting[protein]), listed, protein)
    while size:
        size = pop(heap, size)
        protein = heap[size, 2]
        if position[protein] != waiting:
            continue
        position[protein] = count
        members[count], above[count], links[count] = protein, parent[protein], cheapest[protein]
        work += (start[protein + 1] - start[protein]) // 4 + 4 * QUEUEING_WORK
        for edge in range(start[protein], start[protein + 1]):
            other = wide(neighbours[edge])
            if position[other] == waiting and costs[edge] < cheapest[other]:
                cheapest[other], parent[other] = costs[edge], count
                size = push(heap, size, _key(costs[edge]), other, other)
        count += 1
    for protein in proteins:
        position[protein], cheapest[protein] = -1, np.inf
    scratch.work[0] += work
    return _pruned(instance, scratch, Forest(members[:count], above[:count], links[:count], 0.0))


@kernel
def _pruned(instance: Instance, scratch: Scratch, whole: Forest) -> Forest:
    """Strong pruning: drop each subtree that does not pay for its link."""
    members, above, links, objective = whole
    count, prizes = len(members), instance.prizes
    profit = np.empty(count, np.float64)
    for at in range(count):
        profit[at] = prizes[members[at]] - links[at]
    for at in range(count - 1, 0, -1):
        profit[above[at]] += max(profit[at], 0.0)
    moved = np.empty(count, np.int64)
    moved[0], kept = 0, 1
    for at in range(1, count):
        moved[at] = -1
        if profit[at] > 0 and moved[above[at]] >= 0:
            members[kept], above[kept], links[kept] = members[at], moved[above[at]], links[at]
            moved[at] = kept
            kept += 1
    # Summed afresh, since large prizes would drown the costs in ``profit``.
    for at in range(kept):
        scratch.piece[members[at]] = 0
        objective += links[at]
    for terminal in instance.terminals:
        if scratch.piece[terminal] < 0:
            objective += prizes[terminal]
    for at in range(kept):
        scratch.piece[members[at]] = -1
    scratch.work[0] += len(instance.terminals)
    return Forest(members[:kept], above[:kept], links[:kept], objective)


@kernel
def join(instance: Instance, scratch: Scratch, count: int, pieces: int, allowance: float) -> int:
    """Join the pieces of the first ``count`` of ``scratch.members`` by paths, smallest first.

    The paths' proteins are appended. Returns the new count, or 0 if the paths would use up the
    allowance. With an infinite allowance, pieces that cannot be joined are left as they are.
    """
    piece, next_in_piece, members = scratch.piece, scratch.next_in_piece, scratch.members
    first, sizes = np.empty(pieces, np.int64), np.empty(pieces, np.int64)
    for each in range(pieces):
        first[each], sizes[each] = -1, 0
    for protein in members[:count]:
        next_in_piece[protein], first[piece[protein]] = first[piece[protein]], protein
        sizes[piece[protein]] += 1
    apart = pieces
    while apart > 1 and allowance > 0:
        smallest = len(piece)
        for each in range(pieces):
            if sizes[each]:
                smallest = min(smallest, sizes[each])
        for each in range(pieces):
            if apart == 1 or allowance <= 0 or not 0 < sizes[each] < 2 * smallest:
                continue
            apart, sizes[each] = apart - 1, 0
            reached, protein, length = _nearest_piece(instance, scratch, first[each], allowance)
            if reached < 0:
                allowance = allowance if allowance == np.inf else 0.0
                continue
            allowance -= length
            while piece[protein] < 0:
                members[count] = protein
                count += 1
                next_in_piece[protein], first[each] = first[each], protein
                protein = scratch.previous[protein]
            protein = first[each]
            while protein >= 0:
                following = next_in_piece[protein]
                piece[protein], next_in_piece[protein] = reached, first[reached]
                first[reached], protein = protein, following
                sizes[reached] += 1
    for protein in members[:count]:
        piece[protein] = -1
    return count if allowance > 0 else 0


@kernel
def _nearest_piece(
    instance: Instance, scratch: Scratch, first: int, bound: float
) -> tuple[int, int, float]:
    """Dijkstra from one piece to another nearer than ``bound``.

    Returns that piece or -1, the last protein before it, and the distance.
    """
    start, neighbours, costs, terminals, prizes, rooting = instance
    piece, next_in_piece, distance, previous, touched, _, inflation, heap, _ = scratch
    root, own, reached, last = len(prizes) - 1, piece[first], -1, -1
    size, touches, work = wide(0), 0, 0
    # The piece's own proteins are all at distance 0, and so need no place in the heap.
    seed = first
    while seed >= 0 or size:
        if seed >= 0:
            protein, so_far, seed = seed, 0.0, next_in_piece[seed]
        else:
            size = pop(heap, size)
            protein = heap[size, 2]
            so_far = distance[protein]
            if so_far >= bound:
                break
            if _key(so_far) != heap[size, 0]:
                continue
        if piece[root] != own and so_far + rooting[protein] < bound:
            reached, last, bound = piece[root], protein, so_far + rooting[protein]
        work += QUEUEING_WORK
        from_root = protein == root
        for edge in range(len(terminals) if from_root else start[protein + 1] - start[protein]):
            work += 1
            if from_root:
                other = wide(terminals[edge])
                length = rooting[other]
            else:
                other = wide(neighbours[start[protein] + edge])
                cost = costs[start[protein] + edge]
                if so_far + cost >= bound:
                    break
                length = so_far + cost * (inflation[protein] + inflation[other]) / 2
            if length >= bound or length >= distance[other] or piece[other] == own:
                continue
            if piece[other] >= 0:
                reached, last, bound = piece[other], protein, length
                continue
            if distance[other] == np.inf:
                touched[touches] = other
                touches += 1
            distance[other], previous[other] = length, protein
            size = push(heap, size, _key(length), other, other)
            work += QUEUEING_WORK
    for protein in touched[:touches]:
        distance[protein] = np.inf
    scratch.work[0] += work
    return reached, last, bound
