import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import Network
from pathloom.analysis.perturbation import effects_of, effects_on_targets
from tests.unit.test_controls import signed


def effects(arcs, **changes):
    return effects_of(signed(arcs), changes).set_index("protein")


@pytest.mark.parametrize("seed", range(10))
def test_where_all_paths_agree_the_effect_has_their_sign(seed):
    random = np.random.default_rng(seed)
    pairs = [pair for pair in np.ndindex(7, 7) if pair[0] < pair[1] and random.random() < 0.4]
    arcs = [(f"P{a}", f"P{b}", random.uniform(0.1, 1), random.choice([-1, 1])) for a, b in pairs]
    network, lost = Network.from_arcs(arcs), arcs[0][0]
    graph = network.to_networkx()
    for row in effects_of(network, {lost: -1}).query("protein != @lost").itertuples():
        paths = nx.all_simple_edge_paths(graph, lost, row.protein)
        signs = {-np.prod([graph.edges[arc]["sign"] for arc in path]) for path in paths}
        if len(signs) < 2:
            assert (np.sign(row.effect), row.conflict) == (max(signs, default=0), "")


def test_routes_that_disagree_are_both_named():
    found = effects(["A>B", "A>C", "B>T", "C|T"], A=-1)
    assert found.loc["T", "conflict"] == "Up by A → C ⊣ T, but down by A → B → T."
    assert found.loc["T", "confidence"] < 0.7 < found.loc["B", "confidence"]


def test_feedback_does_not_undo_the_first_response():
    plain, looped = (
        effects(["A>B", "B>C", *more], A=-1)["effect"] for more in ([], ["C|B", "C>A"])
    )
    assert looped["A"] == -1
    assert np.sign(looped[["B", "C"]]).tolist() == np.sign(plain[["B", "C"]]).tolist() == [-1, -1]


def test_sites_follow_their_kinases_and_phosphatases():
    pairs = {"regulator": ["B", "B"], "target": ["X_S1", "X_T2"], "weight": [1, -1]}
    found = effects(["A>B"], A=-1).reset_index()
    sites = effects_on_targets(found, pathloom.Regulons.from_table(pd.DataFrame(pairs)), {"B": "B"})
    assert np.sign(sites.set_index("site")["effect"]).to_dict() == {"S1": -1, "T2": 1}


@pytest.fixture
def perturb():
    network = signed(["R>A", "A>T", "R>B", "B>U", "OUT>MID", "MID|A", "T>AFTER"])
    result = pathloom.run("pathlinker", network, ["R"], ["T", "U"])
    knowledge = pathloom.Knowledge.of(network)
    return lambda **request: pathloom.analyse("perturb", knowledge, job=result, **request)


def test_a_protein_outside_the_result_is_joined_to_it(perturb):
    found = perturb(changes=["OUT"])["effects"].set_index("protein")
    assert np.sign(found["effect"][["T", "U"]]).tolist() == [1, 0]
    assert found.loc["T", "route"] == "OUT → MID ⊣ A → T"
    assert "No known step leads from these" in " ".join(perturb(changes=["AFTER"]).notes)


def test_the_readout_that_tells_two_interventions_apart(perturb):
    assert perturb(changes={"R": -1}, versus={"A": -1}).summary["best_readout"] == "U"
    assert perturb(changes=["A"], versus=["A"]).summary["best_readout"] is None


@pytest.mark.parametrize("changes", [{"A": 0}, {"A": 5}, {"NOSUCH": -1}, []])
def test_bad_changes_are_refused(perturb, changes):
    with pytest.raises(pathloom.InputError):
        perturb(changes=changes)
