"""Evaluation and curation against their definitions, on sets of names."""

import random
from itertools import combinations
from statistics import median

import numpy as np
import pandas as pd
import pytest

from pathloom import InputError, Network, Pathway, run
from pathloom.analysis.curation import Curation
from pathloom.analysis.evaluation import Entry, EvaluationOptions, evaluate
from pathloom.analysis.evaluation.curves import Tally
from pathloom.analysis.evaluation.rankings import LEVELS
from pathloom.analysis.evaluation.truth import choose_truth, run_base_methods, whole_truth
from pathloom.model.pairs import pairs_of
from tests.unit.rankings import random_ranking


def random_pathway(rng, names, source="lab", key="P"):
    """Some of its proteins and pairs will not be in a network of those names."""
    proteins = sorted([*rng.sample(names, 6), "absent"])
    pairs = sorted(rng.sample(list(combinations(proteins, 2)), 12))
    return Pathway(source, key, key, (*proteins,), (*pairs,), (*proteins[:2],), (*proteins[3:6],))


def random_study(seed):
    """Arcs with tied confidences, and two pathways that each have an interaction among them."""
    rng = random.Random(seed)
    names = [f"P{number:02}" for number in range(25)]
    pathways = [random_pathway(rng, names, key=key) for key in "AB"]
    pairs = [rng.sample(names, 2) for _ in range(70)]
    pairs += [pair for each in pathways for pair in each.interactions[::2] if "absent" not in pair]
    arcs = {tuple(pair): rng.choice([0.2, 0.5, 0.9]) for pair in pairs}
    return rng, [(*pair, weight) for pair, weight in arcs.items()], pathways


def best_ranks(rows, level):
    """The best rank of each unordered pair, or protein, among (tail, head, rank)."""
    best = {}
    for tail, head, rank in rows:
        for item in [frozenset((tail, head))] if level == "interactions" else (tail, head):
            best[item] = min(rank, best.get(item, rank))
    return best


def ranks_of(result, level):
    return best_ranks(result.edges[["tail", "head", "rank"]].to_numpy(), level)


def naive_truth(arcs, pathway, level, ignore_adjacent=False):
    everything = set(best_ranks(arcs, level))
    if level == "proteins":
        positives = everything & set(pathway.proteins)
        near = {end for *ends, _ in arcs if positives & set(ends) for end in ends}
    else:
        positives = everything & set(map(frozenset, pathway.interactions))
        near = {pair for pair in everything if any(pair & other for other in positives)}
    return positives, everything - positives - (near if ignore_adjacent else set())


def naive_curve(ranks, positives, negatives):
    """Precision and recall at the end of each tie."""
    for cut in sorted(set(ranks.values())):
        top = {item for item, rank in ranks.items() if rank <= cut}
        if hits := len(top & positives):
            yield hits / (hits + len(top & negatives)), hits / len(positives)


def naive_fmax(*judged):
    return max((2 * p * r / (p + r) for p, r in naive_curve(*judged)), default=0)


def named(network, mask, level):
    if level == "proteins":
        return set(network.ids[mask])
    ends = (network.ids[end[mask]] for end in pairs_of(network)[:2])
    return set(map(frozenset, zip(*ends, strict=True)))


def pooled(cases):
    """Ranks, positives and negatives of several pathways, with each item tagged by its pathway."""
    ranks = {(at, item): rank for at, case in enumerate(cases) for item, rank in case[0].items()}
    tagged = ({(at, item) for at, case in enumerate(cases) for item in case[i]} for i in (1, 2))
    return ranks, *tagged


@pytest.mark.parametrize("seed", range(12))
def test_scores_composites_and_overlap_follow_their_definitions(seed):
    rng, arcs, pathways = random_study(seed)
    network = Network.from_arcs(arcs)
    options = EvaluationOptions(negatives_per_positive=2, samples=3, ignore_adjacent=seed % 3 == 0)
    pairs = [*(arc[:2] for arc in arcs), *pathways[0].interactions, ("P00", "stranger")]
    entries = [Entry(label, p, random_ranking(rng, pairs, 60)) for p in pathways for label in "xy"]
    tables = evaluate(network, entries, options)
    scores = tables["scores"].set_index(["label", "pathway", "level"]).sort_index()
    composites = tables["composite"].set_index(["label", "level"])

    for level in LEVELS:
        by_confidence = best_ranks([(a, b, -weight) for a, b, weight in arcs], level)
        cases = {}
        for pathway in pathways:
            positives, negatives = naive_truth(arcs, pathway, level, options.ignore_adjacent)
            base = run_base_methods(network, pathway)
            truth, _ = choose_truth(network, pathway, level, options, base)
            sampled = named(network, truth.sampled, level)
            assert sampled <= negatives
            assert len(sampled) == min(2 * len(positives), len(negatives))
            for entry in (each for each in entries if each.pathway is pathway):
                ranks, row = ranks_of(entry.result, level), scores.loc[entry.label, pathway.key]
                row = row.loc[level]
                for column, case in {
                    "fmax": (ranks, positives, sampled),
                    "fmax_all": (ranks, positives, negatives),
                    "baseline": (by_confidence, positives, sampled),
                    "baseline_all": (by_confidence, positives, negatives),
                }.items():
                    assert row[column] == pytest.approx(naive_fmax(*case))
                    cases.setdefault((entry.label, column), []).append(case)
                curve = [(0, 0), *naive_curve(ranks, positives, sampled)]
                assert (row["precision"], row["recall"]) in curve
                assert row["coverage"] == len(positives) / len(getattr(pathway, level))
        for (label, column), each in cases.items():
            assert composites.at[(label, level), column] == pytest.approx(naive_fmax(*pooled(each)))

    def proteins(label):
        own = (each for each in entries if each.label == label)
        return {(e.pathway.key, protein) for e in own for protein in e.result.proteins["protein"]}

    for row in tables["overlap"].itertuples():
        own = proteins(row.label)
        assert row.overlap == len(own & proteins(row.other)) / len(own)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("level", LEVELS)
def test_the_negative_set_used_is_nearest_the_base_methods_medians(seed, level):
    _, arcs, (pathway, _) = random_study(seed)
    network = Network.from_arcs(arcs)
    options = EvaluationOptions(negatives_per_positive=2, samples=9, seed=seed)
    base = run_base_methods(network, pathway)
    positives, _ = naive_truth(arcs, pathway, level)
    draws = whole_truth(network, pathway, level).draws(options)
    samples = [named(network, drawn.sampled, level) for drawn in draws]
    assert len(set(map(frozenset, samples))) > 1
    fmax = [[naive_fmax(ranks_of(r, level), positives, s) for s in samples] for r in base.values()]
    distances = [sum(abs(row[at] - median(row)) for row in fmax) for at in range(len(samples))]

    truth, spread = choose_truth(network, pathway, level, options, base)
    used = samples.index(named(network, truth.sampled, level))
    assert distances[used] == pytest.approx(min(distances))
    assert spread["fmax"][spread["chosen"]].tolist() == pytest.approx([row[used] for row in fmax])


@pytest.mark.parametrize("points", [2, 1000])
def test_a_curve_steps_only_after_a_tie_and_keeps_its_peak_when_thinned(points):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        ranks, kinds = rng.integers(1, 25, 60), rng.integers(3, size=60)
        hits, sampled = kinds == 0, kinds == 1
        curve = Tally.count(ranks, hits, sampled, ~hits, hits.sum()).curve(points)
        for column, misses in (("precision", sampled), ("precision_all", ~hits)):
            judged = dict(enumerate(ranks)), {*np.flatnonzero(hits)}, {*np.flatnonzero(misses)}
            drawn = set(zip(curve[column], curve["recall"], strict=True))
            assert drawn <= set(naive_curve(*judged))
            peak = max(2 * p * r / (p + r) for p, r in drawn)
            assert peak == pytest.approx(naive_fmax(*judged))


def test_a_score_depends_on_neither_the_other_entries_nor_the_order_of_rows():
    rng, arcs, pathways = random_study(0)
    pairs, options = [arc[:2] for arc in arcs], EvaluationOptions(negatives_per_positive=2)
    entries = [Entry(label, p, random_ranking(rng, pairs, 60)) for p in pathways for label in "xy"]
    together = evaluate(Network.from_arcs(arcs), entries, options)["scores"]
    alone = evaluate(Network.from_arcs(arcs[::-1]), entries[-1:], options)["scores"]
    assert len(together.merge(alone)) == len(alone) == 2


def test_an_empty_result_scores_zero_and_mistakes_are_refused():
    network = Network.from_arcs([("R", "A", 0.9), ("B", "T", 0.9)])
    pathway = Pathway("lab", "P", "P", ("A", "R", "T"), (("A", "R"),), ("R",), ("T",))
    empty = Entry("none", pathway, run("pathlinker", network, pathway=pathway))
    assert evaluate(network, [empty])["scores"]["fmax"].tolist() == [0, 0]
    foreign = Entry("x", Pathway("lab", "Q", "Q", ("X", "Y"), (("X", "Y"),)), empty.result)
    for entries, cause in [([], "nothing"), ([empty] * 2, "own label"), ([foreign], "same ids")]:
        with pytest.raises(InputError, match=cause):
            evaluate(network, entries)


@pytest.mark.parametrize("seed", range(10))
def test_a_status_is_the_first_that_applies(seed):
    rng, names = random.Random(seed), list("ABCDEFGHIJKL")
    sources = rng.choices(["netpath", "kegg", "ours"], k=4)
    pathways = [random_pathway(rng, names, source, str(at)) for at, source in enumerate(sources)]
    own = rng.choice([None, *pathways])

    def status(has):
        found = {"pathway" if each is own else each.source for each in pathways if has(each)}
        first = next((each for each in ("pathway", "netpath", "kegg", "ours") if each in found), "")
        return {"ours": "other", "": "new"}.get(first, first)

    pairs = [tuple(rng.sample(names, 2)) for _ in range(60)]
    edges = pd.DataFrame(pairs, columns=["tail", "head"], index=range(120, 0, -2))
    curation = Curation(pathways)
    assert edges.assign(status=curation.status(edges, own))["status"].tolist() == [
        status(lambda each, pair=pair: {pair, pair[::-1]} & {*each.interactions}) for pair in pairs
    ]
    assert curation.protein_status(names, own).tolist() == [
        status(lambda each, name=name: name in each.proteins) for name in names
    ]
