"""Degrees, articulation points and the longest shortest path of a network."""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Adjacency, Ints, Mask, Network, frozen, per_network

BREADTH = 64
# Only a very large network with no periphery, as random graphs are, takes more to settle.
MOST_DIAMETER_WORK = 2 * 10**9


@per_network
def neighbours(network: Network) -> tuple[Ints, Ints]:
    """Whatever the direction, protein ``p`` meets ``adjacent[start[p] : start[p + 1]]``."""
    from scipy.sparse import csr_array

    start, heads, _ = network.outgoing
    shape = (network.protein_count,) * 2
    arcs = csr_array((np.ones(len(heads), bool), heads, start), shape=shape)
    both = (arcs + arcs.T).tocsr()
    return frozen(both.indptr, np.int32), frozen(both.indices, np.int32)


def degrees(network: Network) -> Ints:
    return np.diff(neighbours(network)[0])


@per_network
def articulation_points(network: Network) -> Mask:
    """True for each protein whose removal splits its component, directions aside.

    Hopcroft and Tarjan (1973), in O(arcs) time.

    >>> chain = Network.from_arcs([("a", "b", 1), ("b", "c", 1)])
    >>> list(chain.ids[articulation_points(chain)])
    ['b']
    """
    return frozen(_articulation_points(*neighbours(network)))


@per_network
def longest_shortest_path(network: Network) -> int:
    """The most proteins on any path that has the fewest hops between its two ends.

    No two proteins are farther apart than by way of the largest hub. So searches start from the
    proteins farthest from it, and stop when the rest are too near to beat the record (Crescenzi,
    Grossi, Lanzi and Marino 2012). That takes a few breadth-first searches on real interactomes.

    >>> longest_shortest_path(Network.from_arcs([("a", "b", 1), ("b", "c", 1)]))
    3
    """
    if not network.arc_count:
        return 1
    sides = network.outgoing, network.incoming
    hub = np.argmax(np.diff(sides[0].start).astype(np.int64) * np.diff(sides[1].start))
    # Proteins far from reaching the hub are searched forwards; those far from it, backwards.
    distances = [_search(side, np.array([hub], np.int64))[0] for side in reversed(sides)]
    waiting = [np.argsort(-distance, kind="stable") for distance in distances]
    record = work = 0
    while len(waiting[0]) and len(waiting[1]) and work < MOST_DIAMETER_WORK:
        farthest = [distances[side][waiting[side][0]] for side in (0, 1)]
        if sum(farthest) <= record:
            break
        equals = [(distances[side][waiting[side]] == farthest[side]).sum() for side in (0, 1)]
        cut_off = max(farthest) == network.protein_count
        turn = int(np.argmax(farthest) if cut_off else np.argmin(equals))
        _, depth, examined = _search(sides[turn], waiting[turn][:BREADTH])
        waiting[turn] = waiting[turn][BREADTH:]
        record, work = max(record, depth), work + examined
    return record + 1


@kernel
def _search(adjacency: Adjacency, roots: Ints) -> tuple[Ints, int, int]:
    """Breadth-first search from up to 64 roots at once, each a bit.

    Returns each protein's distance from the farthest root that reaches it (or the number of
    proteins), the greatest of those distances, and the arcs examined.
    """
    start, heads, _ = adjacency
    count = len(start) - 1
    distance = np.full(count, count, np.int64)
    seen, arriving = np.zeros(count, np.int64), np.zeros(count, np.int64)
    level, fresh = np.empty(count, np.int64), np.empty(count, np.int64)
    reached = np.empty(count, np.int64)
    for bit in range(len(roots)):
        reached[bit], arriving[roots[bit]] = roots[bit], 1 << bit
    size, depth, examined = len(roots), -1, count
    while size:
        depth += 1
        width, size = size, 0
        for place in range(width):
            protein = level[place] = reached[place]
            fresh[place], arriving[protein], distance[protein] = arriving[protein], 0, depth
            seen[protein] |= fresh[place]
        for place in range(width):
            protein = level[place]
            examined += start[protein + 1] - start[protein]
            for arc in range(start[protein], start[protein + 1]):
                head = heads[arc]
                news = fresh[place] & ~seen[head]
                if news:
                    if not arriving[head]:
                        reached[size] = head
                        size += 1
                    arriving[head] |= news
    return distance, depth, examined


@kernel
def _articulation_points(start: Ints, adjacent: Ints) -> Mask:
    count = len(start) - 1
    depth_of, lowest = np.full(count, -1, np.int64), np.zeros(count, np.int64)
    cut_off, stack = np.zeros(count, np.int64), np.empty(count, np.int64)
    cursor, is_point = start.copy(), np.zeros(count, np.bool_)
    for root in range(count):
        if depth_of[root] >= 0:
            continue
        depth = depth_of[root] = 0
        stack[0] = root
        while depth >= 0:
            protein = stack[depth]
            if cursor[protein] < start[protein + 1]:
                other = adjacent[cursor[protein]]
                cursor[protein] += 1
                if depth_of[other] < 0:
                    depth += 1
                    stack[depth], depth_of[other], lowest[other] = other, depth, depth
                else:
                    lowest[protein] = min(lowest[protein], depth_of[other])
                continue
            is_point[protein] = cut_off[protein] > (1 if depth == 0 else 0)
            depth -= 1
            if depth >= 0:
                parent = stack[depth]
                cut_off[parent] += lowest[protein] >= depth
                lowest[parent] = min(lowest[parent], lowest[protein])
    return is_point
