"""diamond, tiedie and domino against their definitions."""

import math
import random
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from scipy.stats import hypergeom

from pathloom import InputError, Network, run
from pathloom.kernels.louvain import communities
from pathloom.methods.domino import INACTIVE_COST, best_tree
from pathloom.model.network import cost_of
from tests.unit.small_graphs import edge_list


def as_network(graph):
    graph = nx.relabel_nodes(graph, "P{}".format)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    return graph, Network.from_arcs([(*pair, 0.5) for pair in graph.edges], directed=False)


def tail(hits, draws, marked, total):
    ways = (
        math.comb(marked, n) * math.comb(total - marked, draws - n) for n in range(hits, draws + 1)
    )
    return sum(ways) / math.comb(total, draws)


@pytest.mark.parametrize("seed", range(20))
def test_diamond_always_adds_a_protein_of_least_p(seed):
    graph, network = as_network(nx.gnm_random_graph(40, 45 + 10 * seed, seed))
    seeds, alpha = random.Random(seed).sample(sorted(graph), 4), 1 + seed % 3
    result = run("diamond", network, proteins=seeds, top=12, alpha=alpha)
    weight = dict.fromkeys(seeds, alpha)
    total = len(graph) + (alpha - 1) * len(seeds)

    def chance(protein):
        links = sum(weight.get(other, 0) for other in graph[protein])
        degree = sum(weight.get(other, 1) for other in graph[protein])
        return tail(links, degree, sum(weight.values()), total)

    added = result.proteins[result.proteins["role"] == "intermediate"]
    assert len(added) == 12 and set(result.proteins["protein"][:4]) == set(seeds)
    for protein, score in zip(added["protein"], added["score"], strict=True):
        least = min(map(chance, nx.node_boundary(graph, weight)))
        assert chance(protein) == pytest.approx(least) == 10**-score
        weight[protein] = 1
    assert len(result.edges) == graph.subgraph(weight).number_of_edges()


def test_diamond_says_when_nothing_more_can_be_linked():
    network = Network.from_arcs([("A", "B", 0.5), ("C", "D", 0.5)])
    result = run("diamond", network, proteins=["A"])
    assert result.proteins["protein"].tolist() == ["A", "B"] and "1 protein" in result.notes[0]


@pytest.mark.parametrize("seed", range(12))
def test_tiedie_agrees_with_the_matrix_exponential(seed):
    graph, network = as_network(nx.barabasi_albert_graph(60, 1 + seed % 4, seed))
    names, rng, time = sorted(graph), random.Random(seed), [0.1, 1, 10][seed % 3]
    sides = [{name: rng.uniform(-3, 3) for name in rng.sample(names, 3)} for _ in "st"]
    heats = pd.DataFrame(sides, columns=names).T.fillna(0).abs()
    kernel = expm(-time * nx.laplacian_matrix(graph, names).toarray())
    heat = pd.Series((kernel @ (1000 * heats / heats.sum()).to_numpy()).min(axis=1), names)
    terminals = {*sides[0], *sides[1]}
    others = heat.drop(terminals).sort_values(ascending=False)
    kept = graph.subgraph([*terminals, *others.index[others >= others.iloc[len(terminals)] - 1e-4]])
    result = run("tiedie", network, *sides, time=time)
    assert sorted(map(sorted, edge_list(result))) == sorted(map(sorted, kept.edges))
    assert result.proteins["score"].tolist() == pytest.approx(
        heat[result.proteins["protein"]].tolist(), abs=1e-8
    )


def test_tiedie_keeps_only_routes_whose_signs_explain_the_target():
    rows = [("S", "A", 1), ("A", "T", -1), ("S", "B", 1), ("B", "T", 1), ("S", "T", 0)]
    table = pd.DataFrame(rows, columns=["tail", "head", "sign"])
    network = Network.from_table(table.assign(confidence=1.0, cost=cost_of(1.0), directed=True))
    for value, route in ((-2, "SAT"), (2, "SBT")):
        result = run("tiedie", network, {"S": 1}, {"T": value}, depth=2)
        assert set(edge_list(result)) == set(pairwise(route))
    assert "No route" in run("tiedie", network, {"S": 1}, {"T": 2}, depth=1).notes[0]
    with pytest.raises(InputError, match="signs"):
        run("tiedie", Network.from_arcs([("S", "T", 1)]), ["S"], ["T"], depth=2)


def test_tiedie_tells_near_sources_from_far_ones():
    _, network = as_network(nx.circulant_graph(400, [1, 2, 3]))
    targets = ["P0", "P2", "P4", "P6"]
    near, far = (
        run("tiedie", network, [f"P{first + 2 * n}" for n in range(4)], targets, permutations=99)
        for first in (1, 40)
    )
    assert near.details["p"] < 0.05 < far.details["p"]


@pytest.mark.parametrize("resolution", [0.5, 1, 1 / 0.15])
def test_louvain_is_as_modular_as_that_of_networkx(resolution):
    graph = nx.powerlaw_cluster_graph(300, 3, 0.5, seed=1)
    labels = communities(nx.to_scipy_sparse_array(graph), resolution)
    ours = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    theirs = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
    scores = [
        nx.community.modularity(graph, each, resolution=resolution) for each in (ours, theirs)
    ]
    assert scores[0] > scores[1] - 0.02


def excess_over_best_tree(seed):
    graph = nx.connected_watts_strogatz_graph(9, 2, 0.4, seed=seed)
    graph.add_edge(0, 4)
    active = set(random.Random(seed).sample(range(9), 2 + seed % 2))
    prizes = dict.fromkeys(active, 1.0)
    for round_ in range(1, 9):
        ready = [n for n in graph if 2 * len(prizes.keys() & graph[n]) >= len(graph[n])]
        prizes = dict.fromkeys(ready, 0.6**round_) | prizes
    for one, other in graph.edges:
        graph[one][other]["cost"] = 0 if active & {one, other} else INACTIVE_COST
    parts = (graph.subgraph(some) for size in range(1, 10) for some in combinations(graph, size))
    best = min(
        nx.minimum_spanning_tree(part, "cost").size("cost")
        + sum(prize for node, prize in prizes.items() if node not in part)
        for part in parts
        if nx.is_connected(part)
    )
    links = nx.to_scipy_sparse_array(graph, range(9))
    return best_tree(links, np.isin(range(9), [*active]), 0.6).objective - best


def test_domino_nearly_always_finds_the_best_tree_of_a_small_slice():
    excesses = np.array([excess_over_best_tree(seed) for seed in range(25)])
    assert excesses.min() > -1e-6 and excesses.max() < 0.2 and (excesses < 1e-6).sum() >= 24


@pytest.mark.parametrize(("size", "hits", "inside"), [(25, 12, 0.4), (260, 200, 0.04)])
def test_domino_finds_planted_modules_and_gives_their_p(size, hits, inside):
    graph, network = as_network(nx.planted_partition_graph(12, size, inside, 0.02 / size, seed=1))
    planted = {f"P{number}" for number in range(size)}
    active = {*sorted(planted)[:hits], *random.Random(0).sample(sorted(graph), 6)}
    result = run("domino", network, proteins=sorted(active), resolution=1)
    table, found = result.extras["modules"], set(result.proteins["protein"])
    assert found <= planted and len(found & active) >= 0.8 * hits
    # A tree of a hundred or more is cut apart.
    assert (len(table) > 1) == (hits > 100)
    for module, proteins in result.proteins.groupby("module")["protein"]:
        row = table.set_index("module").loc[module]
        assert nx.is_connected(graph.subgraph(proteins))
        assert (row["size"], row["hits"]) == (len(proteins), len(active & set(proteins)))
        p = hypergeom.sf(row["hits"] - 1, len(graph), len(active), row["size"])
        assert p * len(table) <= row["adjusted"] * (1 + 1e-6) <= 0.05


def test_domino_says_why_it_found_nothing():
    _, network = as_network(nx.planted_partition_graph(12, 25, 0.4, 0.001, seed=1))
    scattered = [f"P{25 * group}" for group in range(12)]
    assert "No module" in run("domino", network, proteins=scattered).notes[0]
    assert "No slice" in run("domino", as_network(nx.path_graph(5))[1], proteins=["P1"]).notes[0]
