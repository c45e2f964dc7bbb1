"""shortest-paths, bowtiebuilder and responsenet on NetPath, against their definitions on SciPy.

The network is in memory on both sides. The full ResponseNet programme takes minutes for each
pathway, so it runs on a few unless ``--all`` is given; the time to build it is not counted.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from harness import public_data, seconds, show
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.csgraph import dijkstra

import pathloom
from pathloom.model.network import Ints, Network

FEW_PATHWAYS = {"Wnt", "Notch", "IL2"}
GAMMA = 20


def cost_matrix(network: Network) -> sparse.csr_array:
    shape = network.protein_count, network.protein_count
    return sparse.csr_array((network.cost, (network.tails, network.heads)), shape)


def trace(previous: Ints, protein: int) -> list[int]:
    path = []
    while protein >= 0:
        path.append(protein)
        protein = previous[protein]
    return path


def shortest_paths(matrix: sparse.csr_array, sources: Ints, targets: Ints) -> list[list[int]]:
    _, previous = dijkstra(matrix, indices=sources, return_predecessors=True)
    return [trace(row, target) for row in previous for target in targets]


def bowtie(
    matrix: sparse.csr_array, reverse: sparse.csr_array, sources: Ints, targets: Ints
) -> list[list[int]]:
    """One search from each source and one back from each target give every path needed."""
    from_sources = dijkstra(matrix, indices=sources, return_predecessors=True)
    to_targets = dijkstra(reverse, indices=targets, return_predecessors=True)
    visited, is_source, is_target = np.zeros((3, matrix.shape[0]), bool)
    is_source[sources] = is_target[targets] = True

    def cheapest(search: tuple, waiting: np.ndarray, goals: np.ndarray) -> tuple[float, list[int]]:
        rows, columns = np.flatnonzero(waiting), np.flatnonzero(goals)
        costs = search[0][np.ix_(rows, columns)]
        if not costs.size:
            return np.inf, []
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        return costs[row, column], trace(search[1][rows[row]], columns[column])

    paths: list[list[int]] = []
    while True:
        cost, path = min(
            cheapest(from_sources, ~visited[sources], visited & ~is_source),
            cheapest(to_targets, ~visited[targets], visited & ~is_target),
        )
        if cost == np.inf:
            cost, path = cheapest(from_sources, ~visited[sources], ~visited & is_target)
        if cost == np.inf:
            return paths
        visited[path] = True
        paths.append(path)


def full_programme(network: Network, sources: Ints, targets: Ints) -> tuple[float, float]:
    """The optimum and HiGHS's seconds. One extra node is both super-source and super-sink."""
    outside = network.protein_count
    tails = np.concatenate([network.tails, np.full(len(sources), outside), targets])
    heads = np.concatenate([network.heads, sources, np.full(len(targets), outside)])
    counts = network.arc_count, len(sources), len(targets)
    capacity = np.repeat([1, 1 / len(sources), 1 / len(targets)], counts)
    cost = np.repeat([0, np.log10(len(sources)) - GAMMA, np.log10(len(targets))], counts)
    cost[: network.arc_count] = network.cost
    places = np.concatenate([heads, tails]), np.tile(np.arange(len(cost)), 2)
    balance = sparse.csr_array((np.repeat([1.0, -1.0], len(cost)), places))[:outside]
    bounds = np.column_stack([np.zeros(len(cost)), capacity])
    start = time.perf_counter()
    solved = linprog(cost, A_eq=balance, b_eq=np.zeros(outside), bounds=bounds, method="highs")
    return solved.fun, time.perf_counter() - start


def main() -> None:
    network = pathloom.read_network(public_data() / "human/interactome.tsv.gz")
    pathways, _ = pathloom.read_pathways(public_data() / "human/netpath", source="netpath")
    matrix = cost_matrix(network)
    peers: dict[str, Callable[[Ints, Ints], object]] = {
        "shortest-paths": partial(shortest_paths, matrix),
        "bowtiebuilder": partial(bowtie, matrix, matrix.T.tocsr()),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in [*peers, "responsenet"]}
    for pathway in pathways:
        if not (pathway.receptors and pathway.regulators):
            continue
        terminals = [
            np.flatnonzero(network.mask(side)) for side in (pathway.receptors, pathway.regulators)
        ]
        ours = partial(pathloom.run, network=network, pathway=pathway)
        for method, peer in peers.items():
            pair = seconds(partial(ours, method)), seconds(partial(peer, *terminals), 3)
            times[method].append(pair)
        if pathway.id in FEW_PATHWAYS or "--all" in sys.argv:
            optimum, peer_seconds = full_programme(network, *terminals)
            np.testing.assert_allclose(ours("responsenet").objective, optimum, atol=1e-6)
            times["responsenet"].append((seconds(partial(ours, "responsenet")), peer_seconds))

    rows = []
    for method, pairs in times.items():
        our_times, peer_times = np.transpose(pairs)
        rows.append(
            {
                "method": method,
                "pathways": len(pairs),
                "pathloom s": our_times.sum(),
                "peer s": peer_times.sum(),
                "ratio": peer_times.sum() / our_times.sum(),
                "least ratio": (peer_times / our_times).min(),
            }
        )
    show(rows)


if __name__ == "__main__":
    main()
