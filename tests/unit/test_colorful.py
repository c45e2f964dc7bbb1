import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from pathloom.methods.color_coding.colorings import (
    colorful_probability,
    spread_from_hubs,
    topology_coloring,
)
from pathloom.methods.color_coding.sampling import random_paths
from pathloom.methods.color_coding.topology import (
    articulation_points,
    degrees,
    longest_shortest_path,
    neighbours,
)
from pathloom.model.network import Network


def random_network(seed, proteins=150):
    """Sparse enough to have leaves, articulation points and several components."""
    generator = np.random.default_rng(seed)
    pairs = generator.integers(proteins, size=(int(proteins * generator.uniform(0.7, 2.5)), 2))
    return Network.from_arcs([(f"p{a}", f"p{b}", 0.5) for a, b in pairs], directed=bool(seed % 2))


@pytest.mark.parametrize("seed", range(20))
def test_topology_statistics_match_networkx(seed):
    network = random_network(seed, proteins=300 if seed < 6 else 30)
    graph = network.to_networkx()
    farthest = max(max(hops.values()) for _, hops in nx.all_pairs_shortest_path_length(graph))
    assert longest_shortest_path(network) == farthest + 1
    graph = graph.to_undirected()
    assert set(network.ids[articulation_points(network)]) == set(nx.articulation_points(graph))
    assert dict(zip(network.ids, degrees(network), strict=True)) == dict(graph.degree)


@pytest.mark.parametrize("seed", range(20))
def test_the_topology_colouring_obeys_algorithm_1(seed):
    network, count = random_network(seed), 3 + seed % 5
    start, adjacent = neighbours(network)
    around = np.split(adjacent, start[1:-1])
    by_degree = np.argsort(-degrees(network), kind="stable")
    draws = np.random.default_rng(seed).random(network.protein_count)
    colors = spread_from_hubs(start, adjacent, by_degree, count, draws)
    assert set(colors) == set(range(count))

    seen = set()
    for hub in by_degree:
        if hub not in seen:
            for other in set(around[hub]) - seen:
                assert (colors[other] == colors[hub]) == (len(around[other]) == 1)
            seen |= {hub, *around[hub]}

    final = topology_coloring(network, count, seed).kinds
    for protein in by_degree:
        uses = Counter(colors[around[protein]])
        if articulation_points(network)[protein] and uses[colors[protein]]:
            assert uses[final[protein]] == min(uses[color] for color in range(count))
            colors[protein] = final[protein]
    assert list(colors) == list(final)


def test_the_chance_of_a_colourful_path_equals_a_count():
    colorings = list(itertools.product(range(5), repeat=4))
    colorful = sum(len(set(coloring)) == 4 for coloring in colorings)
    assert colorful_probability(5, 4) == pytest.approx(colorful / len(colorings))


@pytest.mark.parametrize("seed", range(4))
def test_random_paths_are_simple_and_join_their_terminals(seed):
    network = random_network(seed)
    sources, targets = np.random.default_rng(seed).random((2, network.protein_count)) < 0.5
    paths = random_paths(network, 4, 200, seed, sources, targets)
    assert paths.shape == (200, 4)
    assert (network.find_arcs(paths[:, :-1], paths[:, 1:]) >= 0).all()
    assert all(len(set(path)) == 4 for path in paths)
    assert sources[paths[:, 0]].all()
    assert targets[paths[:, -1]].all()


def test_no_random_path_is_longer_than_the_network_allows():
    network = Network.from_arcs([("a", "b", 0.5), ("b", "c", 0.5)], directed=False)
    assert random_paths(network, 4, 10, seed=0).shape == (0, 4)
