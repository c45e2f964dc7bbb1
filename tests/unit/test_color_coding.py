import itertools
import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom.errors import InputError
from pathloom.methods.color_coding import search
from pathloom.methods.color_coding.colorings import topology_coloring
from pathloom.methods.color_coding.sampling import sampled_bound
from pathloom.model.network import Network

COMPARTMENTS = ["membrane", "cytoplasm", "nucleus"]
WEIGHTS = {
    "spread": lambda generator: generator.uniform(0.05, 1),
    "tied": lambda generator: generator.choice([0.1, 0.01, 1.0]),
    "free": lambda generator: 1.0,
}


def find(network, sources=None, targets=None, **parameters):
    return pathloom.run("color-coding", network, sources, targets, **parameters)


def paths_of(result):
    return [tuple(path) for path in result.paths.proteins]


def random_question(seed, proteins=10):
    """A network, sources and targets: directed or not, tied or not, with ends given or not."""
    generator = np.random.default_rng(seed)
    weight = list(WEIGHTS.values())[seed % 3]
    directed = bool(generator.integers(2))
    pairs = itertools.permutations if directed else itertools.combinations
    arcs = [
        (f"p{tail}", f"p{head}", weight(generator))
        for tail, head in pairs(range(proteins), 2)
        if generator.random() < 0.4
    ]
    network = Network.from_arcs(arcs, directed)
    sizes = generator.choice([0, 1, 1, 3], 2)
    return network, *(list(generator.choice(network.ids, n, replace=False)) or None for n in sizes)


def brute_force(network, sources, targets, length, qualifies=lambda path: True):
    """Every qualifying path with its cost, in the order of the tie rule."""
    following = {protein: {} for protein in network.ids}
    for arc, (tail, head) in enumerate(zip(network.tails, network.heads, strict=True)):
        key = int(network.fixed_cost[arc]), int(network.arc_hashes[arc])
        following[network.ids[tail]][network.ids[head]] = key
    keys = {(source,): (0, 0) for source in sources or network.ids}
    for _ in range(length - 1):
        keys = {
            (*path, head): (cost + step[0], tie + step[1])
            for path, (cost, tie) in keys.items()
            for head, step in following[path[-1]].items()
            if head not in path
        }
    ranked = {}
    for path in sorted(keys, key=keys.get):
        is_repeat = not network.directed.any() and path[::-1] in ranked
        if (not targets or path[-1] in targets) and not is_repeat and qualifies(path):
            ranked[path] = keys[path][0] / network.cost_scale
    return ranked


def clique(size, confidence=1.0):
    pairs = itertools.combinations(range(size), 2)
    return [(f"c{one}", f"c{other}", confidence) for one, other in pairs]


@pytest.fixture(params=["as tuned", "sharpening at once"])
def _sharpening(request, monkeypatch):
    """Small networks never take enough work to have their estimates sharpened."""
    if request.param == "sharpening at once":
        monkeypatch.setattr(search, "LEAST_WORK_TO_SHARPEN", 20)
        monkeypatch.setattr(search, "SHARPEN_AFTER", 0.01)
        monkeypatch.setattr(search, "MOST_STATES", 32)


@pytest.mark.usefixtures("_sharpening")
def test_distinct_equals_brute_force():
    for seed in range(96):
        question = random_question(seed)
        length, k = 2 + seed % 8, [1, 7, 60, 2000][seed // 8 % 4]
        everything = brute_force(*question, length)
        result = find(*question, length=length, k=k)
        costs = list(everything.values())
        assert paths_of(result) == list(everything)[:k], seed
        assert list(result.paths.cost) == costs[:k]
        assert result.cut_in_tie == (len(costs) > k and costs[k] == costs[k - 1])
        assert result.optimal is True


@pytest.mark.usefixtures("_sharpening")
@pytest.mark.parametrize("strict", [False, True])
def test_ordered_locations_equal_brute_force(strict):
    for seed in range(40):
        network, sources, targets = random_question(seed, proteins=9)
        generator = np.random.default_rng(seed)
        rows = [
            (protein, compartment, generator.choice(["IDA", "IEA", "IMP"]))
            for protein in network.ids
            for compartment in COMPARTMENTS
            if generator.random() < 0.55
        ]
        evidence = ["IDA", "IMP"] if seed % 2 else []
        places = {}
        for protein, compartment, code in rows:
            if not evidence or code in evidence:
                places.setdefault(protein, []).append(COMPARTMENTS.index(compartment))

        def in_order(path, places=places):
            choices = itertools.product(*(places[each] for each in path if each in places))
            return any(sorted(c) == list(c) and len(set(c)) >= 2 + strict for c in choices)

        length = 3 + seed % 4
        result = find(
            network,
            sources,
            targets,
            locations=pd.DataFrame(rows, columns=["protein", "compartment", "evidence"]),
            ordered_locations=True,
            strict_locations=strict,
            evidence=evidence,
            length=length,
            k=25,
        )
        everything = brute_force(network, sources, targets, length, in_order)
        assert paths_of(result) == list(everything)[:25], seed


@pytest.mark.parametrize("estimate", ["walk", "least-cost"])
@pytest.mark.parametrize("pretraversed", [0, 2, 9])
def test_the_estimate_does_not_change_the_answer(estimate, pretraversed):
    for seed in range(15):
        question = random_question(seed)
        result = find(*question, length=6, k=20, estimate=estimate, pretraversed=pretraversed)
        assert paths_of(result) == list(brute_force(*question, 6))[:20]


@pytest.mark.usefixtures("_sharpening")
def test_topology_finds_the_best_colourful_paths():
    for seed in range(60):
        network, sources, targets = random_question(seed, proteins=12)
        length = 3 + seed % 3
        kinds = topology_coloring(network, length + seed % 2, seed).kinds
        colors = dict(zip(network.ids, kinds, strict=True))

        def is_colourful(path, colors=colors):
            return len({colors[protein] for protein in path}) == len(path)

        options = {"coloring": "topology", "colors": length + seed % 2, "seed": seed}
        result = find(network, sources, targets, length=length, k=10, **options)
        everything = brute_force(network, sources, targets, length, is_colourful)
        assert paths_of(result) == list(everything)[:10], seed
        assert result.optimal is False
        assert "no guarantee" in result.notes[-1]


@pytest.mark.usefixtures("_sharpening")
def test_random_finds_the_best_paths():
    for seed in range(30):
        question = random_question(seed)
        options = {"coloring": "random", "colors": 6 + seed % 4, "failure_probability": 1e-6}
        result = find(*question, length=6, k=15, seed=seed, **options)
        assert paths_of(result) == list(brute_force(*question, 6))[:15], seed
        assert result.optimal is False


@pytest.mark.parametrize(("k", "probability"), [(1, 0.3), (5, 0.2)])
def test_random_meets_its_failure_rate_and_no_more(k, probability):
    network, *_ = random_question(0)
    best, runs = list(brute_force(network, None, None, 5))[:k], 200
    options = {"coloring": "random", "colors": 5, "failure_probability": probability}
    failures = sum(
        paths_of(find(network, length=5, k=k, seed=seed, **options)) != best for seed in range(runs)
    )
    margin = 3 * math.sqrt(probability * (1 - probability) / runs)
    assert probability / 3 < failures / runs < probability + margin


@pytest.mark.parametrize("share", [0, 0.5, 0.7, 1])
def test_the_cap_on_overlap_equals_a_greedy_choice(share):
    for seed in range(25):
        question, k = random_question(seed), [1, 3, 12][seed // 3 % 3]
        chosen = []
        for length in (5, 6):
            before = len(chosen)
            for path in brute_force(*question, length):
                apart = all(len(set(path) & set(other)) <= share * length for other in chosen)
                if apart and len(chosen) < before + k:
                    chosen.append(path)
        result = find(*question, length="5-6", k=k, max_overlap=share)
        assert sorted(paths_of(result)) == sorted(chosen), seed


def test_alpha_leaves_out_the_paths_above_its_bound():
    network, *_ = random_question(0)
    everything = brute_force(network, None, None, 5)
    bound = sampled_bound(network, 5, alpha=-1, seed=0)
    costs = np.array(list(everything.values()))
    assert bound == pytest.approx(costs.mean() - costs.std(), abs=costs.std() / 2)
    result = find(network, length=5, k=10_000, alpha=-1)
    assert paths_of(result) == [path for path, cost in everything.items() if cost <= bound]
    assert 0 < len(result.paths) < len(everything)
    assert result.optimal is False


def test_a_range_gives_k_paths_of_each_length_and_fewer_hops_first():
    network = Network.from_arcs(clique(7), directed=False)
    result = find(network, ["c0"], ["c1"], length=[3, 5], k=4)
    assert [len(path) for path in result.paths.proteins] == [3] * 4 + [4] * 4 + [5] * 4
    assert set(result.paths["rank"]) == {1}
    assert result.parameters["length"] == "3-5"


def test_the_default_runs_from_three_to_the_longest_shortest_path():
    network = Network.from_arcs([(f"p{n}", f"p{n + 1}", 0.5) for n in range(5)], directed=False)
    assert Counter(map(len, find(network).paths.proteins)) == {3: 4, 4: 3, 5: 2, 6: 1}


def test_a_path_and_its_reverse_both_count_when_the_arcs_are_directed():
    arcs = [("a", "b", 0.5), ("b", "a", 0.5)]
    assert len(find(Network.from_arcs(arcs), length=2).paths) == 2
    assert len(find(Network.from_arcs(arcs, directed=False), length=2).paths) == 1


@pytest.mark.parametrize("confidence", [1.0, 0.5])
def test_a_vast_tie_is_ranked_within_a_small_budget(confidence):
    network = Network.from_arcs(clique(60, confidence), directed=False)
    result = find(network, ["c0"], ["c1"], length=13, budget=5_000_000)
    assert (len(set(paths_of(result))), result.optimal, result.cut_in_tie) == (100, True, True)


def test_a_neighbour_that_both_ends_want_does_not_mislead_the_search():
    cheap = [("in", "gate", 1.0), ("gate", "out", 1.0), ("gate", "c0", 1.0), ("gate", "c1", 1.0)]
    network = Network.from_arcs([*clique(40), *cheap, ("c2", "out", 0.1)], directed=False)
    result = find(network, ["in"], ["out"], length=13, budget=5_000_000)
    assert result.optimal
    assert list(result.paths.cost) == [1] * 100


@pytest.mark.parametrize("budget", [500_000, 5_000_000])
@pytest.mark.parametrize("max_overlap", [None, 0.9])
def test_a_search_out_of_budget_says_so_and_still_gives_paths(max_overlap, budget):
    # Walks can circle in the free clique, but a path of 22 must leave it.
    dear = [(f"c{n}", f"d{m}", 0.5) for n in range(18) for m in range(12)]
    dear += [(f"d{m}", f"d{m + 1}", 0.5) for m in range(11)]
    network = Network.from_arcs([*clique(18), *dear], directed=False)
    options = {"length": 22, "k": 5, "budget": budget, "max_overlap": max_overlap}
    result = find(network, ["c0"], ["c1"], **options)
    assert result.optimal is False
    assert "budget" in result.notes[0]
    members = [set(path) for path in result.paths.proteins]
    assert set(map(len, members)) == {22}
    if max_overlap is None:
        assert len(members) == 5
    else:
        assert max(len(one & other) for one, other in itertools.combinations(members, 2)) <= 19
    assert paths_of(find(network, ["c0"], ["c1"], **options)) == paths_of(result)


def test_no_path_is_an_empty_result_with_the_reason():
    network = Network.from_arcs([("a", "b", 0.5), ("b", "c", 0.5)])
    for result in find(network, ["c"], ["a"]), find(network, length=9), find(network, "a", "a"):
        assert result.paths.empty
        assert result.optimal
        assert result.notes[0].startswith("No path of")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"length": "10-6"}, "the shorter first"),
        ({"length": 33}, "from 2 to 32"),
        ({"length": "long"}, "such as 6-10"),
        ({"length": 5, "coloring": "random", "colors": 4}, "at least 5 colours"),
        ({"colors": 9}, "coloring=topology"),
        ({"evidence": "IDA"}, "ordered_locations"),
        ({"ordered_locations": True}, "needs locations"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(InputError, match=message):
        find(Network.from_arcs(clique(6)), **parameters)


@pytest.mark.parametrize(
    ("compartment", "evidence", "message"),
    [("vacuole", "", "Unknown compartments: vacuole"), ("nucleus", "imp, tas", "IMP, TAS")],
)
def test_unusable_locations_are_refused(compartment, evidence, message):
    locations = pd.DataFrame({"protein": ["c0"], "compartment": compartment, "evidence": "IDA"})
    options = {"locations": locations, "ordered_locations": True, "evidence": evidence}
    with pytest.raises(InputError, match=message):
        find(Network.from_arcs(clique(6)), **options)


@pytest.fixture(scope="module")
def scott(data):
    return pathloom.read_network(data / "yeast/scott2006-costs.txt", weights="cost")


@pytest.mark.parametrize(
    ("length", "best", "hundredth"),
    [(9, 2.492834, 4.113208), (11, 2.578347, 3.500553), (13, 2.571017, 3.140643)],
)
def test_costs_from_ste3_to_ste12_match_other_programs(scott, length, best, hundredth):
    costs = find(scott, ["YKL178C"], ["YHR084W"], length=length).paths.cost
    assert [costs[0], costs[99]] == pytest.approx([best, hundredth], abs=1e-6)


@pytest.mark.parametrize(("length", "best"), [(8, 0.276196), (10, 0.383160), (13, 0.547435)])
def test_costs_between_any_ends_match_other_programs(scott, length, best):
    assert find(scott, length=length).paths.cost[0] == pytest.approx(best, abs=1e-6)


def test_the_human_interactome_s_ties_take_little_work(human):
    result = find(human, ["P00533"], ["P10415"], length=13, budget=5_000_000)
    assert (len(result.paths), result.optimal) == (100, True)
