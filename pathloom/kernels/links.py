"""Each protein's arcs in one direction, best first, and sorted only as far as they are read.

Sorting every arc of an interactome takes ten times as long as a search, which reads few of them.
"""

from threading import get_ident
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import precedes
from pathloom.model.network import Ints, Network, per_network

# One record, not three arrays: a search waits on memory more than on anything else.
LINK = np.dtype([("cost", np.int64), ("hash", np.uint32), ("neighbour", np.uint32)])
# Sorting goes on by this many links, and by a quarter of those that are sorted already.
LEAST_SORTED = 4


class Graph(NamedTuple):
    """Protein ``p`` has the ``links`` from ``start[p]`` to ``start[p + 1]``, best first.

    Only those before ``ready[p]`` are in place yet. Call ``sort_further`` on reaching it.
    """

    start: Ints
    links: NDArray[Any]
    ready: Ints
    # The same links in no useful order, and the network's cost and hash of each arc.
    neighbours: Ints
    arcs: Ints
    arc_costs: Ints
    arc_hashes: Ints


def forward_graph(network: Network) -> Graph:
    return _graph(network, reverse=False)


def backward_graph(network: Network) -> Graph:
    return _graph(network, reverse=True)


def _graph(network: Network, reverse: bool) -> Graph:
    # A search writes to its graph without the GIL, so each thread has its own.
    graphs, key = _graphs(network), (get_ident(), reverse)
    if key not in graphs:
        start, neighbours, arcs = network.incoming if reverse else network.outgoing
        links, ready = np.empty(network.arc_count, LINK), start[:-1].copy()
        graphs[key] = Graph(
            start, links, ready, neighbours, arcs, network.fixed_cost, network.arc_hashes
        )
    return graphs[key]


@per_network
def _graphs(network: Network) -> dict[tuple[int, bool], Graph]:
    return {}


@kernel
def sort_further(graph: Graph, protein: int) -> None:
    """Put more of a protein's links in place.

    The others are a heap whose root is the protein's last link, so that it shrinks from the front.
    """
    start, links, ready, neighbours, arcs, arc_costs, arc_hashes = graph
    first, done, root = start[protein], ready[protein], start[protein + 1] - 1
    if done == first:
        for place in range(np.uint32(first), np.uint32(root + 1)):
            link, arc = links[place], np.uint32(arcs[place])
            link["cost"], link["hash"] = arc_costs[arc], arc_hashes[arc]
            link["neighbour"] = neighbours[place]
        for position in range(root - (root - first - 1) // 2, root + 1):
            _sink(links, first, root, position, position)
    ready[protein] = min(done + LEAST_SORTED + (done - first) // 4, root + 1)
    for position in range(done, ready[protein]):
        best = links[root]
        cost, tie, neighbour = best["cost"], best["hash"], best["neighbour"]
        _sink(links, position + 1, root, root, position)
        link = links[position]
        link["cost"], link["hash"], link["neighbour"] = cost, tie, neighbour


@kernel(inline="always")
def _sink(links: NDArray[Any], first: int, root: int, hole: int, taken: int) -> None:
    """Move the link at ``taken`` to its place at or under the ``hole`` of a heap."""
    link = links[np.uint32(taken)]
    cost, tie, neighbour = link["cost"], link["hash"], link["neighbour"]
    while 2 * hole - root - 1 >= first:
        below = 2 * hole - root - 1
        one, other = links[np.uint32(below)], links[np.uint32(max(below - 1, first))]
        below -= precedes(other["cost"], other["hash"], one["cost"], one["hash"])
        link = links[np.uint32(below)]
        if not precedes(link["cost"], link["hash"], cost, tie):
            break
        links[np.uint32(hole)], hole = link, below
    link = links[np.uint32(hole)]
    link["cost"], link["hash"], link["neighbour"] = cost, tie, neighbour
