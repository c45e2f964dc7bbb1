"""The order of paths, and arcs in that order.

A key is the pair (fixed-point cost, sum of arc hashes). Keys add, and compare left to right. So
the tie rule is part of every estimate, and a million paths of one cost are no harder to rank than
a million of different costs.
"""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, push
from pathloom.model.network import Ints, Network, frozen, per_network

Key = tuple[int, int]

# The columns of a heap's rows, and of ``Arcs.rows``.
COST, TIE, ITEM = 0, 1, 2
HEAD, REVERSE_TIE = 2, 3

# Every path costs less than DEAREST, and a path's cost added to NEVER does not overflow.
DEAREST = 2**61
NEVER = 2**62
ONE_WAY = -1


class Arcs(NamedTuple):
    """Protein ``p`` has the ``rows`` from ``start[p]`` to ``start[p + 1]``, least key first."""

    start: Ints
    rows: Ints
    most_per_protein: int


@per_network
def sorted_arcs(network: Network) -> Arcs:
    cost, ties, start = network.fixed_cost, network.arc_hashes, network.outgoing.start
    undirected = np.flatnonzero(~network.directed)
    reverse = network.find_arcs(network.heads[undirected], network.tails[undirected])
    mirrored = (reverse >= 0) & (cost[reverse] == cost[undirected]) & ~network.directed[reverse]
    reverse_ties = np.full(network.arc_count, ONE_WAY)
    reverse_ties[undirected[mirrored]] = ties[reverse[mirrored]]
    rows = np.column_stack([cost, ties, network.heads, reverse_ties])
    order = _order_within(start, rows)
    return Arcs(start, frozen(rows.take(order, axis=0)), int(np.diff(start).max(initial=0)))


@kernel
def _order_within(start: Ints, rows: Ints) -> Ints:
    """The order that sorts by key each run of rows from ``start[i]`` to ``start[i + 1]``."""
    order = np.empty(len(rows), np.int64)
    heap = np.empty((len(start), 3), np.int64)
    for run in range(len(start) - 1):
        first, end = start[run], start[run + 1]
        for row in range(first, end):
            push(heap, row - first, rows[row, COST], rows[row, TIE], row)
        for place in range(first, end):
            order[place] = heap[0, ITEM]
            pop(heap, end - place)
    return order


@kernel
def key_at(rows: Ints, row: int) -> Key:
    return rows[row, COST], rows[row, TIE]


@kernel
def plus(one: Key, other: Key) -> Key:
    return one[0] + other[0], one[1] + other[1]


@kernel
def minus(one: Key, other: Key) -> Key:
    return one[0] - other[0], one[1] - other[1]


@kernel
def precedes(one: Key, other: Key) -> bool:
    """``one < other``, without the branches that a processor cannot predict."""
    return one[0] < other[0] + (one[1] < other[1])


@kernel
def lesser(one: Key, other: Key) -> Key:
    return one if precedes(one, other) else other


@kernel
def put(rows: Ints, row: int, key: Key, item: int) -> None:
    rows[row, COST], rows[row, TIE] = key
    rows[row, ITEM] = item
