from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pathloom import Network, Problem, run
from pathloom.analysis.candidates import candidates
from pathloom.analysis.curation import Curation
from pathloom.analysis.doubt import DoubtOptions, summarise, tally
from pathloom.errors import InputError
from pathloom.methods.registry import find_method
from pathloom.model.network import frozen
from pathloom.model.pathway import Pathway
from pathloom.runtime.progress import listening

PLANTED = [("R", "K1"), ("K1", "K2"), ("K2", "K3"), ("K3", "T")]


def problem_of(network, sources, targets):
    return Problem(network, *(frozen(np.sort(network.numbers(ids))) for ids in (sources, targets)))


def doubt(network, result, splits=1, **given):
    method, options = find_method(result.method), DoubtOptions(**{"draws": 30, **given})
    problem = problem_of(network, result.sources, result.targets)
    parameters = method.options(**result.parameters)
    shares = (range(first, options.draws, splits) for first in range(splits))
    tallies = [tally(method, problem, parameters, options, draws) for draws in shares]
    return summarise(result, tallies, options)


def frequencies(summary):
    return summary["proteins"].set_index("protein").frequency


def problems_drawn(problem, **given):
    """What a method that only looks at its input is handed, draw by draw."""
    seen, method = [], find_method("pathlinker")

    def record(problem, options):
        seen.append(problem)
        return method.function(problem, options)

    options = DoubtOptions(**given)
    tally(replace(method, function=record), problem, method.options(k=1), options, range(20))
    return seen


@pytest.fixture(scope="module")
def planted():
    """A confident chain in a weak random network, and a hub that is adjacent to everything."""
    random = np.random.default_rng(0)
    proteins = [f"P{number}" for number in range(300)] + ["R", "K1", "K2", "K3", "T"]
    arcs = [(*random.choice(proteins, 2), random.uniform(0.1, 0.5)) for _ in range(1200)]
    arcs += [(*pair, 0.9) for pair in PLANTED] + [("HUB", other, 0.85) for other in proteins]
    return Network.from_arcs(arcs, directed=False)


@pytest.mark.parametrize("test", ["robustness", "specificity"])
def test_any_split_of_the_draws_gives_the_same_answer(planted, test):
    result = run("praug-pathlinker", planted, ["R"], ["T"], k=20)
    whole, split = (doubt(planted, result, splits, test=test, draws=6) for splits in (1, 7))
    for kind, rows in (("proteins", result.proteins), ("interactions", result.edges)):
        pd.testing.assert_frame_equal(whole[kind], split[kind])
        assert len(whole[kind]) == len(rows)
        assert whole[kind].frequency.max() <= 1
    other_seed = doubt(planted, result, test=test, draws=6, seed=1)
    assert not other_seed["proteins"].equals(whole["proteins"])


@pytest.mark.parametrize("cost", [0.0, 0.01, 1.0, 400.0])
def test_noise_splits_a_tie_evenly_on_any_scale(cost):
    pairs = pd.DataFrame(map(tuple, ["RA", "RB", "AC", "BC", "CT"]), columns=["tail", "head"])
    network = Network.from_table(pairs.assign(confidence=10**-cost, cost=cost, directed=False))
    result = run("pathlinker", network, ["R"], ["T"], k=1)
    found = frequencies(doubt(network, result, draws=60))
    assert found["C"] == 1
    assert 0.3 < found.drop(["R", "C", "T"]).item() < 0.7
    assert set(frequencies(doubt(network, result, noise=0, draws=3))) == {1}


def test_noise_keeps_an_undirected_interaction_symmetric(planted):
    reverse = planted.find_arcs(planted.heads, planted.tails)
    for problem in problems_drawn(problem_of(planted, ["R"], ["T"])):
        noisy = problem.network
        assert (noisy.cost == noisy.cost[reverse]).all()
        assert np.std(np.log(noisy.cost / planted.cost)) == pytest.approx(0.3, abs=0.03)
        np.testing.assert_allclose(noisy.confidence, 10**-noisy.cost)


def test_random_inputs_are_other_proteins_of_like_degree_with_the_same_weights(planted):
    degrees = np.diff(planted.outgoing.start)
    problem = problem_of(planted, ["R", "P1", "P2"], ["T", "P3"])
    problem = replace(problem, source_values=frozen(degrees[problem.sources], float))
    drawn = problems_drawn(problem, test="specificity")
    for each in drawn:
        assert len({*each.sources, *each.targets} - {*problem.sources, *problem.targets}) == 5
        assert (np.diff(each.sources) > 0).all()
        assert np.abs(np.log(degrees[each.sources] / each.source_weights)).max() < 0.3
    assert len({tuple(each.sources) for each in drawn}) == len(drawn)


def test_progress_counts_draws_and_a_listener_can_stop_them(planted):
    heard = []

    def listen(stage, fraction):
        heard.append(stage)
        if fraction >= 0.5:
            raise KeyboardInterrupt

    result = run("pathlinker", planted, ["R"], ["T"], k=2)
    with listening(listen), pytest.raises(KeyboardInterrupt):
        doubt(planted, result)
    assert set(heard) == {"Testing robustness"}


@pytest.fixture(scope="module")
def results(planted):
    return [
        run("pathlinker", planted, ["R"], ["T"], k=10),
        run("praug-pathlinker", planted, ["R"], ["T"], k=10),
        run("rwr", planted, ["R"], ["T"], min_edges=60),
    ]


def test_a_planted_pathway_comes_out_on_top_and_the_hub_is_flagged(planted, results):
    assert candidates(results)["proteins"].protein[0] == "HUB"
    tested = {
        test: [doubt(planted, result, test=test) for result in results[::2]]
        for test in ("robustness", "specificity")
    }
    tables = candidates(results, **tested, top=1000)
    proteins = tables["proteins"]
    assert set(proteins.protein[:3]) == {"K1", "K2", "K3"}
    assert "HUB" in set(proteins.protein[proteins.unspecific])
    assert not proteins.unspecific[:3].any()
    assert proteins.score.is_monotonic_decreasing
    best = tables["interactions"][:6]
    assert set(PLANTED) <= set(zip(best["tail"], best["head"], strict=True))


def test_a_method_and_its_praug_variant_are_one_vote(results):
    assert set(candidates(results[:2])["proteins"].votes) == {1}
    best = candidates(results)["proteins"].iloc[0]
    assert (best.votes, best.methods) == (2, "pathlinker, rwr")


def test_inputs_are_no_candidates_and_the_rest_is_described():
    arcs = [("R", "K", 0.9), ("K", "T", 0.9), ("R", "T", 0.9), ("R", "A", 0.5), ("A", "T", 0.5)]
    result = run("pathlinker", Network.from_arcs(arcs), ["R"], ["T"])
    result.proteins["symbol"] = result.proteins.protein.str.lower()
    tables = candidates(
        [result],
        curation=Curation([Pathway("kegg", "1", "1", ("K", "R"), (("K", "R"),))]),
        locations=pd.DataFrame(
            {"protein": list("KKR"), "compartment": ["nucleus", "membrane", "membrane"]}
        ),
        interactions=pd.DataFrame(
            {"tail": list("KRK"), "head": list("RKT"), "evidence": ["y2h", "y2h|blot", "y2h"]}
        ),
        new_first=False,
    )
    columns = ["symbol", "status", "location", "partners", "evidence"]
    assert tables["proteins"][columns].to_numpy().tolist() == [
        ["k", "kegg", "membrane, nucleus", "r, t", "y2h|blot"],
        ["a", "new", "", "r, t", ""],
    ]
    pairs = tables["interactions"].set_index(["tail", "head"])
    assert set(pairs.index) == {("R", "K"), ("K", "T"), ("R", "A"), ("A", "T")}
    described = pairs.loc[("R", "K"), ["rank", "status", "location", "evidence"]]
    assert described.tolist() == [1, "kegg", "membrane", "y2h|blot"]


def test_empty_results_give_empty_tables(results):
    network = Network.from_arcs([("T", "R", 0.5)])
    empty = run("pathlinker", network, ["R"], ["T"])
    summary = doubt(network, empty, draws=2)
    table = pd.DataFrame({"tail": ["T"], "head": ["R"], "evidence": ["y2h"]})
    tables = candidates([empty], robustness=[summary], specificity=[summary], interactions=table)
    assert [len(each) for each in tables.values()] == [0, 0]
    mixed = candidates([empty, results[2]], robustness=[summary], top=3)
    assert mixed["proteins"].score.notna().tolist() == [True] * 3
    with pytest.raises(InputError, match="at least one result"):
        candidates([])
