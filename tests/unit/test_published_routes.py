"""netsearch, pathfinder, ilp, meo and min-cost-flow against brute force."""

import math
import random
from collections import Counter
from itertools import combinations, pairwise, permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import LinearConstraint, milp
from scipy.stats import hypergeom

from pathloom import InputError, Network, Pathway, run
from pathloom.kernels import orientation
from pathloom.methods.netsearch import cluster
from pathloom.model.network import cost_of
from pathloom.model.ontology import Annotations, Ontology
from tests.unit.small_graphs import arc_table, edge_list, random_problem, ranked_paths


def mixed_problem(seed, count=8, edges=14, directed_share=0.2):
    """Mostly undirected, with weights that seldom tie."""
    rng = random.Random(seed)
    pairs = rng.sample(list(combinations([f"P{number}" for number in range(count)], 2)), edges)
    table = pd.DataFrame([rng.sample(pair, 2) for pair in pairs], columns=["tail", "head"])
    table["confidence"] = [round(rng.uniform(0.05, 1), 2) for _ in pairs]
    table["directed"] = [rng.random() < directed_share for _ in pairs]
    network = Network.from_table(table.assign(cost=cost_of(table["confidence"].to_numpy())))
    return network, *(rng.sample(sorted(network.ids), rng.randint(1, 3)) for _ in "st")


def paths_of(network, sources, targets, shortest, longest):
    found = ranked_paths(network, sources, targets)
    return [path for _, path in found if shortest <= len(path) <= longest]


def confidences(network):
    return {pair: network.confidence[arc] for pair, arc in arc_table(network).items()}


def levels(network, seed):
    """Random expression, in which the first protein is not measured."""
    values = np.random.default_rng(seed).normal(size=(network.protein_count - 1, 5))
    return pd.DataFrame(values, index=network.ids[1:])


@pytest.mark.parametrize("seed", range(40))
def test_netsearch_finds_the_best_scores(seed):
    network, sources, targets = (mixed_problem if seed % 2 else random_problem)(seed)
    expression, count = levels(network, seed), network.protein_count
    labels = dict(zip(network.ids, cluster(network, expression, 3, 0), strict=True))
    sizes = Counter(labels.values())
    paths = paths_of(network, sources, targets, 2, 6)
    tails = {
        (label, length): hypergeom.sf(np.arange(length + 1) - 1, count, sizes[label], length)
        for label in range(3)
        for length in {len(path) for path in paths}
    }

    def score(path):
        met = Counter(labels[protein] for protein in path)
        return -sum(math.log10(tails[label, len(path)][met[label]]) for label in range(3))

    asked = {"expression": expression, "clusters": 3, "max_length": 6, "k": 4}
    result = run("netsearch", network, sources, targets, **asked)
    best = sorted(map(score, paths), reverse=True)[:4]
    assert result.optimal and all(path in paths for path in result.paths["proteins"])
    assert [score(path) for path in result.paths["proteins"]] == pytest.approx(best, abs=1e-7)
    assert result.paths["score"].tolist() == pytest.approx(best, abs=1e-7)


def annotated(terms_of):
    ids = sorted({term for terms in terms_of.values() for term in terms})
    ontology = Ontology(
        pd.DataFrame({"id": ids, "name": ids, "aspect": "biological_process"}),
        pd.DataFrame(columns=["child", "parent", "type"], dtype=str),
        pd.DataFrame(columns=["old", "new"], dtype=str),
    )
    rows = [(protein, protein, term, "IDA") for protein in terms_of for term in terms_of[protein]]
    return Annotations(
        ontology, pd.DataFrame(rows, columns=["protein", "symbol", "term", "evidence"])
    )


def pathway_of(name, pairs):
    pairs = tuple(sorted(tuple(sorted(pair)) for pair in pairs))
    return Pathway("test", name, name, tuple(sorted(set().union(*pairs))), pairs)


@pytest.mark.parametrize("seed", range(30))
def test_pathfinder_keeps_the_best_paths_that_follow_rules(seed):
    network, sources, targets = mixed_problem(seed, directed_share=1 if seed % 2 else 0)
    targets, rng = sorted(set(targets) - set(sources)) or [network.ids[0]], random.Random(seed)
    terms = {protein: rng.sample("abcdefg", 2) for protein in sorted(network.ids)}
    known = rng.sample(list(combinations(sorted(network.ids), 2)), 6)
    sides = [*known, *(pair[::-1] for pair in known)]
    support = Counter(rule for one, other in sides for rule in product(terms[one], terms[other]))
    firsts = Counter(term for one, _ in sides for term in terms[one])
    rules = {rule for rule, n in support.items() if n >= 2 and n / firsts[rule[0]] >= 0.5}
    rules |= {rule[::-1] for rule in rules}
    expression = levels(network, seed)
    likeness = expression.T.corr().abs().reindex(index=network.ids, columns=network.ids).fillna(0)
    means = [
        np.mean([likeness.at[step] for step in pairwise(path)])
        for path in paths_of(network, sources, targets, 3, 6)
        if all(rules & set(product(terms[one], terms[other])) for one, other in pairwise(path))
    ]
    result = run(
        "pathfinder",
        network,
        sources,
        targets,
        annotations=annotated(terms),
        known_pathways=[pathway_of("known", known)],
        expression=expression,
        **{"min_length": 3, "max_length": 6, "k": 5, "min_confidence": 0.5},
    )
    best = sorted((mean for mean in means if mean >= 0.3), reverse=True)[:5]
    assert result.optimal and result.paths["score"].tolist() == pytest.approx(best)
    assert len(best) or result.notes


def test_pathfinder_never_mines_the_pathway_under_test_or_a_copy_of_it():
    network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9)])
    chain = [("R", "A"), ("A", "T")]
    asked = {
        "annotations": annotated({"R": "r", "A": "a", "T": "t"}),
        "known_pathways": [pathway_of("tested", chain), pathway_of("copy", chain)],
        "min_support": 1,
    }
    assert edge_list(run("pathfinder", network, ["R"], ["T"], **asked)) == chain
    with pytest.raises(InputError, match="none other than test:tested"):
        run("pathfinder", network, ["R"], ["T"], pathway=pathway_of("tested", chain), **asked)


def whole_programme(weights, terminals, penalty):
    """Zhao's programme as it is written, with a variable for each interaction and protein."""
    proteins = sorted(set().union(*weights))
    meets = np.array([[protein in pair for pair in weights] for protein in proteins], float)
    least = np.array([1 if protein in terminals else 2 for protein in proteins])
    rows, columns = np.nonzero(meets)
    inside = np.hstack([-np.eye(len(weights))[columns], np.eye(len(proteins))[rows]])
    lower = np.append(np.zeros(len(weights)), least == 1)
    return milp(
        np.append(penalty - np.array([*weights.values()]), np.zeros(len(proteins))),
        constraints=LinearConstraint(np.vstack([inside, np.hstack([meets, -np.diag(least)])]), 0),
        integrality=1,
        bounds=(lower, 1),
        options={"mip_rel_gap": 0},
    ).fun


@pytest.mark.parametrize("seed", range(40))
def test_ilp_reaches_the_optimum_of_the_whole_programme(seed):
    network, sources, targets = mixed_problem(seed, 16, 26) if seed % 4 else random_problem(seed, 7)
    penalty, confidence, weights = [0.5, 0.7, 0.85, 1, 0.75][seed % 5], confidences(network), {}
    for path in paths_of(network, sources, targets, 3, 7):
        for step in pairwise(path):
            weights[frozenset(step)] = max(confidence[step], weights.get(frozenset(step), 0))
    result = run("ilp", network, sources, targets, min_length=3, max_length=7, penalty=penalty)
    if not weights:
        assert result.edges.empty and "No path of 3 to 7" in result.notes[0]
        return
    terminals = {*sources, *targets} & set().union(*weights)
    degree = Counter(protein for pair in edge_list(result) for protein in pair)
    assert terminals <= degree.keys() and all(degree[p] > 1 for p in degree.keys() - terminals)
    cost = sum(penalty - weights[frozenset(pair)] for pair in edge_list(result))
    assert result.optimal and result.objective == pytest.approx(cost, abs=1e-9)
    assert cost == pytest.approx(whole_programme(weights, terminals, penalty), abs=1e-6)


def test_ilp_chooses_the_penalty_with_the_most_weight_per_protein():
    network, sources, targets = mixed_problem(1, 16, 30)

    def density(**options):
        result = run("ilp", network, sources, targets, min_length=2, **options)
        return result.edges["score"].sum() / len(result.proteins), len(result.proteins)

    each = [density(penalty=step / 20) for step in range(20, -1, -1)]
    assert density() == pytest.approx(max(each))
    assert each[0][1] <= density(max_proteins=10)[1] <= 10 < max(each)[1]


def best_orientation(network, paths):
    confidence, arcs = confidences(network), arc_table(network)
    weights = [math.prod(confidence[step] for step in pairwise(path)) for path in paths]
    steps = {step for path in paths for step in pairwise(path) if not network.directed[arcs[step]]}
    contested = [(step, step[::-1]) for step in steps if step[::-1] in steps and step[0] < step[1]]
    return max(
        sum(w for path, w in zip(paths, weights, strict=True) if barred.isdisjoint(pairwise(path)))
        for barred in map(set, product(*contested))
    )


@pytest.mark.parametrize("exhaustive", [True, False])
@pytest.mark.parametrize("seed", range(30))
def test_meo_finds_the_best_orientation(seed, exhaustive, monkeypatch):
    if not exhaustive:
        monkeypatch.setattr(orientation, "MOST_EXHAUSTIVE_WORK", 0)
    network, sources, targets = mixed_problem(seed, 7, 11)
    paths, confidence = paths_of(network, sources, targets, 2, 5), confidences(network)
    result, best = (
        run("meo", network, sources, targets, max_steps=4),
        best_orientation(network, paths),
    )
    assert result.objective == pytest.approx(best) and result.bound >= best - 1e-9
    assert result.optimal or not exhaustive
    chosen = set(edge_list(result))
    assert not any(pair[::-1] in chosen for pair in chosen)
    left = [path for path in paths if chosen.issuperset(pairwise(path))]
    assert sorted(result.paths["proteins"]) == sorted(left)
    assert sum(math.prod(confidence[s] for s in pairwise(path)) for path in left) == pytest.approx(
        best
    )
    # A chosen direction is never passed off as a stated one.
    stated = [network.directed[arc_table(network)[pair]] for pair in edge_list(result)]
    assert result.edges["directed"].tolist() == stated == (~result.edges["oriented"]).tolist()


def least_price(network, sources, targets, flow, capacity, either_way):
    graph = nx.DiGraph()
    for number, ((tail, head), weight) in enumerate(confidences(network).items()):
        for way, (one, other) in enumerate([(tail, head), (head, tail)][: 1 + either_way]):
            graph.add_edge(one, (number, way), capacity=capacity, weight=int((1 - weight) * 100))
            graph.add_edge((number, way), other)
    graph.add_edge("tap", "source", capacity=flow)
    graph.add_edges_from([*product(["source"], sources), *product(targets, ["sink"])])
    flows = nx.max_flow_min_cost(graph, "tap", "sink")
    return flows["tap"]["source"], nx.cost_of_flow(graph, flows)


@pytest.mark.parametrize("seed", range(60))
def test_min_cost_flow_agrees_with_network_simplex(seed):
    network, sources, targets = mixed_problem(seed, 12, 30) if seed % 2 else random_problem(seed)
    flow, capacity, either_way = 1 + seed % 7, 1 + seed % 3, seed % 5 == 0
    if flow == 1:
        pairs = [(s, t) for s, t in product(sources, targets) if s != t]
        each = [least_price(network, [s], [t], 1, capacity, either_way) for s, t in pairs]
        expected = max(each, key=lambda found: (found[0], -found[1]), default=(0, 0))
    else:
        sources = sources[:2]
        targets = [p for p in [*targets, *network.ids] if p not in sources][:3] or [sources.pop()]
        expected = least_price(network, sources, targets, flow, capacity, either_way)
    asked = {"flow": flow, "capacity": capacity, "ignore_direction": either_way}
    result = run("min-cost-flow", network, sources, targets, **asked)
    assert (result.details["flow"], result.objective) == expected
    prices = ((1 - result.edges["score"]) * 100).astype(int)
    assert either_way or prices @ result.edges["flow"] == expected[1]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("meo", {"budget": 50}),
        ("netsearch", {"budget": 1000}),
        ("ilp", {"budget": 1e-6, "penalty": 1}),
    ],
)
def test_a_spent_budget_gives_a_valid_answer_that_is_not_called_best(method, options):
    rng = random.Random(0)
    arcs = [(f"P{a}", f"P{b}", rng.random()) for a, b in permutations(range(14), 2) if a < b]
    network = Network.from_arcs(arcs, directed=False)
    given = {"expression": levels(network, 0), "clusters": 3} if method == "netsearch" else {}
    result = run(method, network, ["P0"], ["P1"], **given, **options)
    assert result.optimal is False and any("budget" in note for note in result.notes)
    assert nx.has_path(nx.Graph(edge_list(result)), "P0", "P1")


def test_meo_spends_its_budget_on_the_most_confident_paths():
    network, sources, targets = mixed_problem(3, 10, 30, directed_share=1)
    paths = paths_of(network, sources, targets, 2, 8)
    result = run("meo", network, sources, targets, max_steps=7, budget=20)
    assert len(paths) > 20 and 19 <= len(result.paths) <= 20 and result.bound is None
    assert sorted(result.paths["proteins"]) == sorted(paths[: len(result.paths)])
