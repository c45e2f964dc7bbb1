import json
from dataclasses import replace
from itertools import combinations, pairwise

import lightgbm
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import InputError, Network, Pathway, learning
from pathloom.analysis.evaluation import Entry, EvaluationOptions, evaluate
from pathloom.analysis.evaluation.truth import whole_truth
from pathloom.example import FOLDER
from pathloom.learning import training
from pathloom.learning.boosted_trees import SETTINGS, Forest, Rows
from pathloom.learning.model import SHIPPED, read_model
from pathloom.learning.wiring import wiring_of
from pathloom.runtime.progress import listening
from pathloom.studies.registry import StudyInputs, find_study, run_study

ONE_SAMPLE = EvaluationOptions(samples=1)


@pytest.fixture(scope="module")
def example():
    pathways, _ = pathloom.read_pathways(FOLDER / "pathways", source="example")
    return pathloom.read_network(FOLDER / "interactome.tsv"), *pathways


@pytest.fixture(scope="module")
def wnt_model(example):
    network, _, wnt = example
    return learning.train(network, [wnt], 0)


def planted(seed, count=1):
    """Random arcs with hubs, and layered pathways as confident as the best fifth of them."""
    random = np.random.default_rng(seed)
    background = nx.barabasi_albert_graph(800, 4, seed=seed)
    arcs = [(f"P{a}", f"P{b}", random.uniform(0.05, 0.99)) for a, b in background.edges]
    pathways = []
    members = [f"P{number}" for number in random.permutation(np.arange(100, 800))]
    for number in range(count):
        layers = [members[8 * number + first :][:2] for first in (0, 2, 4, 6)]
        pairs = [(a, b) for one, two in pairwise(layers) for a in one for b in two]
        arcs += [(a, b, random.uniform(0.8, 0.99)) for a, b in pairs]
        proteins = tuple(sorted(protein for layer in layers for protein in layer))
        interactions = tuple(sorted(tuple(sorted(pair)) for pair in pairs))
        ends = tuple(layers[0]), tuple(layers[-1])
        pathways.append(Pathway("lab", f"p{number}", "", proteins, interactions, *ends))
    return arcs, pathways


def pairs_in(result):
    return [tuple(sorted(pair)) for pair in result.edges[["tail", "head"]].to_numpy().tolist()]


@pytest.mark.parametrize("seed", range(4))
def test_a_planted_pathway_comes_out_on_top(seed):
    arcs, (pathway,) = planted(seed)
    network = Network.from_arcs(arcs, directed=False)
    found = pairs_in(pathloom.run("weave", network, pathway=pathway, top=15))
    assert set(found) >= set(pathway.interactions)


def test_an_unweighted_network_gives_a_useful_ranking(example):
    network, *pathways = example
    plain = network.reweighted(np.full(network.arc_count, 0.1))
    for pathway in pathways:
        truth = whole_truth(plain, pathway, "interactions")
        woven = truth.tally(pathloom.run("weave", plain, pathway=pathway))
        assert woven.fmax > truth.baseline.fmax + 0.1


def test_each_interaction_comes_once_best_first_and_top_only_cuts(example):
    network, egfr, _ = example
    whole = pathloom.run("weave", network, pathway=egfr, top=100_000)
    assert len(set(pairs_in(whole))) == len(whole.edges) > 100
    assert whole.edges["score"].is_monotonic_decreasing
    assert whole.edges["score"].between(0, 1).all() and whole.proteins["score"].between(0, 1).all()
    first = pathloom.run("weave", network, pathway=egfr, top=20)
    pd.testing.assert_frame_equal(first.edges, whole.edges.head(20))


def test_a_long_chain_points_from_source_to_target():
    chain = [(f"P{number}", f"P{number + 1}") for number in range(30)]
    network = Network.from_arcs([(a, b, 0.9) for a, b in chain], directed=False)
    edges = pathloom.run("weave", network, ["P0"], ["P30"]).edges
    assert set(zip(edges["tail"], edges["head"], strict=True)) == set(chain)


def test_equals_share_a_rank_and_a_cut_among_them_is_told():
    arcs = [arc for middle in "ABC" for arc in (("S", middle, 0.9), (middle, "T", 0.9))]
    network = Network.from_arcs(arcs)
    ranks = pathloom.run("weave", network, ["S"], ["T"]).edges["rank"].tolist()
    assert len(set(ranks)) < len(ranks)
    for top in range(1, len(ranks)):
        result = pathloom.run("weave", network, ["S"], ["T"], top=top)
        assert result.cut_in_tie == (ranks[top] == ranks[top - 1])


@pytest.mark.parametrize("seed", range(25))
def test_exactly_the_interactions_on_a_route_are_ranked(seed):
    random = np.random.default_rng(seed)
    ends = random.integers(9, size=(12, 2))
    network = Network.from_arcs([(f"P{a}", f"P{b}", random.choice([0, 0.5, 1])) for a, b in ends])
    sources, targets = (random.choice(network.ids, random.integers(1, 3)) for _ in range(2))
    graph = network.to_networkx()
    on_route = {
        (tail, head)
        for tail, head in graph.edges
        for source in sources
        for target in targets
        if source != target
        and nx.has_path(graph, source, tail)
        and nx.has_path(graph, head, target)
    }
    result = pathloom.run("weave", network, sources, targets)
    assert set(zip(result.edges["tail"], result.edges["head"], strict=True)) <= on_route
    assert set(pairs_in(result)) == {tuple(sorted(arc)) for arc in on_route}
    assert np.isfinite(result.edges["score"]).all()
    assert bool(result.notes) == (not on_route)


def test_a_network_without_arcs_gives_a_reason(example):
    network, egfr, _ = example
    bare = network.restrict(arcs=np.zeros(network.arc_count, bool))
    result = pathloom.run("weave", bare, pathway=egfr)
    assert result.edges.empty and "No route" in result.notes[0]


def test_neither_row_order_nor_weight_scale_matters():
    arcs, (pathway,) = planted(0)
    network = Network.from_arcs(arcs, directed=False)
    expected = pathloom.run("weave", network, pathway=pathway).edges
    for other in (
        Network.from_arcs([(b, a, weight) for a, b, weight in reversed(arcs)], directed=False),
        network.reweighted(0.7 + 0.3 * network.confidence),
        network.reweighted(10.0 ** (-900 * network.cost), 900 * network.cost),
    ):
        pd.testing.assert_frame_equal(pathloom.run("weave", other, pathway=pathway).edges, expected)


def test_a_heavier_source_draws_the_ranking_to_its_pathway():
    arcs, pathways = planted(1, count=2)
    network = Network.from_arcs(arcs, directed=False)
    targets = [protein for each in pathways for protein in each.regulators]
    for heavy, light in (pathways, pathways[::-1]):
        sources = dict.fromkeys(heavy.receptors, 100) | dict.fromkeys(light.receptors, 1)
        found = set(pairs_in(pathloom.run("weave", network, sources, targets, top=12)))
        assert len(found & set(heavy.interactions)) > len(found & set(light.interactions))


def test_shared_neighbours_match_brute_force(example):
    steps = wiring_of(example[0]).undirected["sharp"]
    weights = steps.weights.toarray()
    scores = np.random.default_rng(0).random(len(weights))
    ones, others = np.array(list(combinations(range(len(weights)), 2)), np.int32).T.copy()
    both = weights[ones] * weights[others]
    expected = [(both > 0).sum(axis=1), both.sum(axis=1), (both > 0) @ scores, both @ scores]
    np.testing.assert_allclose(steps.shared(scores, ones, others), expected)


def test_stored_trees_answer_as_lightgbm_does():
    random = np.random.default_rng(0)
    table = random.integers(-20, 20, (2_000, 4)).astype(np.float32)
    labels = table[:, 0] * table[:, 1] + 50 * random.normal(size=len(table)) > 0
    rows = Rows(np.arange(len(table)), list("abcd"), table, random.normal(size=len(table)))
    forest = Forest.grow(rows.names, table, labels, rows.log_odds, 30, seed=1)
    data = lightgbm.Dataset(table, labels, init_score=rows.log_odds)
    theirs = lightgbm.train({**SETTINGS, "seed": 1}, data, 30)
    log_odds = rows.log_odds + theirs.predict(table, raw_score=True, num_threads=1)
    np.testing.assert_allclose(forest.probabilities(rows), 1 / (1 + np.exp(-log_odds)), atol=1e-3)


def test_training_is_repeatable_skips_the_unusable_and_tells_its_progress(example):
    network, egfr, wnt = example
    unusable = replace(wnt, id="bare", receptors=())
    stages = []
    with listening(lambda stage, _: stages.append(stage)):
        model = learning.train(network, [wnt, unusable, egfr], 3)
    assert model == learning.train(network, [egfr, wnt], 3)
    assert list(json.loads(model)["trained_on"]) == [egfr.key, wnt.key]
    assert "learning interactions" in stages
    with pytest.raises(InputError, match="No pathway has an interaction on a route"):
        learning.train(network, [unusable], 0)


def test_a_labs_model_learns_what_its_curators_prefer():
    """Here pathways run along the least confident interactions."""
    arcs, (tested, *taught) = planted(2, count=13)
    network = Network.from_arcs([(a, b, 1 - weight) for a, b, weight in arcs], directed=False)
    own, shipped = (
        set(pairs_in(pathloom.run("weave", network, pathway=tested, model=model, top=12)))
        & set(tested.interactions)
        for model in (learning.train(network, taught, 0), None)
    )
    assert len(own) >= 8 and len(own) > len(shipped)


def test_hidden_interactions_teach_nothing(example):
    network, _, wnt = example
    (whole,) = training.examples_in(network, [wnt])
    assert training.fit([whole], 0).pairs.trees
    blind = training.fit([whole.hiding(whole.positive)], 0)
    assert not blind.proteins.trees and not blind.pairs.trees


def with_tree(model, tree):
    stored = json.loads(model)
    stored["pairs"]["trees"] = [tree]
    return json.dumps(stored)


def test_bad_model_text_gets_a_clear_error(example, wnt_model):
    network, egfr, _ = example
    too_deep = 0.0
    for _ in range(7):
        too_deep = [0, 0.5, 0.0, too_deep]
    trees = [[9_999, 0, 1, 1], [-1, 0, 1, 1], [0, "x", 1, 1], [0, 1], None, 1e300, too_deep]
    texts = ["", "tree", "[]", "{}", wnt_model[:-40], wnt_model.replace("weave-1", "weave-9")]
    texts += [wnt_model.replace('"quantile"', '"other"'), "[" * 100_000]
    for text in texts + [with_tree(wnt_model, tree) for tree in trees]:
        with pytest.raises(InputError, match="model for weave"):
            pathloom.run("weave", network, pathway=egfr, model=text)


def test_a_model_knows_its_pathways_under_any_name(example, wnt_model):
    _, egfr, wnt = example
    copy = replace(wnt, source="lab", id="mine")
    for same in (wnt, copy, replace(copy, interactions=wnt.interactions[2:])):
        assert learning.trained_on(wnt_model, same)
    assert not learning.trained_on(wnt_model, egfr)
    assert not learning.trained_on(wnt_model, replace(copy, interactions=wnt.interactions[:3]))
    assert not learning.trained_on(None, wnt)


def test_evaluation_refuses_a_models_own_pathway(example, wnt_model):
    network, egfr, wnt = example

    def score(pathway):
        result = pathloom.run("weave", network, pathway=pathway, model=wnt_model)
        return evaluate(network, [Entry("mine", pathway, result)], ONE_SAMPLE)["scores"]

    assert (score(egfr)["fmax"] > 0.5).all()
    with pytest.raises(InputError, match="was trained on lab:Wnt"):
        score(replace(wnt, source="lab"))


def test_the_shipped_model_is_small_and_owns_up_to_netpath(netpath):
    assert SHIPPED.stat().st_size < 700_000
    assert len(read_model(None).trained_on) == 29
    for pathway in netpath.values():
        is_taught = bool(pathway.receptors and pathway.regulators)
        assert learning.trained_on(None, replace(pathway, source="lab")) == is_taught


def test_a_held_out_netpath_pathway_beats_the_random_walk(human, netpath):
    taught = [netpath[name] for name in ("IL2", "Notch", "TCR", "TGFbetaReceptor")]
    wnt = netpath["Wnt"]
    truth = whole_truth(human, wnt, "interactions")
    woven = pathloom.run("weave", human, pathway=wnt, model=learning.train(human, taught, 0))
    walked = pathloom.run("rwr", human, pathway=wnt, min_edges=5_000)
    assert truth.tally(woven).fmax_all > truth.tally(walked).fmax_all


def test_the_study_holds_pathways_out_and_runs_on_a_small_lab(example, monkeypatch):
    network, egfr, wnt = example
    other = replace(egfr, source="other", interactions=egfr.interactions[::2])
    fit, taught = training.fit, []

    def watched(examples, seed):
        taught.append([(each.pathway.id, bool(each.hidden.any())) for each in examples])
        return fit(examples, seed)

    monkeypatch.setattr(training, "fit", watched)
    tables = run_study("weave", StudyInputs(network, [egfr, wnt], [other]))
    assert taught[:4] == [[(name, purged)] for name in ("Wnt", "EGFR") for purged in (False, True)]
    summary = tables["summary"].set_index(["test", "method"])
    assert summary["pathways"].tolist() == [2] * 6 + [1] * 6
    assert summary["fmax"]["example", "weave"] > summary["fmax"]["example", "confidence alone"]
    assert len(find_study("weave").plot(tables)["held-out-curves"].axes) == 4
    with pytest.raises(InputError, match="needs two pathways"):
        run_study("weave", StudyInputs(network, [wnt]))
