"""weave against the other rankers, on pathways that its model has never seen."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.analysis.evaluation import BASELINE, CURVE_POINTS
from pathloom.analysis.evaluation.curves import Tally
from pathloom.analysis.evaluation.rankings import Ranking
from pathloom.analysis.evaluation.truth import (
    EvaluationOptions,
    choose_truth,
    run_base_methods,
    whole_truth,
)
from pathloom.errors import InputError, NotFoundError
from pathloom.knowledge.fingerprints import fingerprint, is_among
from pathloom.methods.running import run
from pathloom.model.network import Network
from pathloom.model.pairs import find_pairs
from pathloom.model.pathway import Pathway
from pathloom.result import Result
from pathloom.runtime.progress import announce
from pathloom.studies.praug_settings import TRAVERSALS, WHOLE_WALK
from pathloom.studies.registry import Study, StudyInputs, Tables
from pathloom.studies.weave_plots import BEST_PRAUG, BY_SCORE, PURGED, WEAVE, plot

FOLDS = 5
OTHERS_PER_PART = 50
TOP = 12_000
# To keep a part small, ranks past the first of these grow by the second as a factor.
EXACT_RANKS, COARSE_STEP = 300, 1.01
COUNTS = ["ranks", "hits", "sampled_misses", "misses"]


def parts(inputs: StudyInputs) -> list[str]:
    return list(_test_sets(inputs))


def run_part(inputs: StudyInputs, part: str) -> Tables:
    """Train without the part's pathways, and again without their interactions; then score them."""
    from pathloom.learning.training import examples_in, fit

    network, test_sets = inputs.network, _test_sets(inputs)
    if part not in test_sets:
        raise NotFoundError.among("part", part, test_sets)
    tested = test_sets[part]
    held_out = {each.key: fingerprint(each) for each in tested}
    examples = examples_in(network, [p for p in inputs.pathways if not is_among(p, held_out)])
    purged = np.logical_or.reduce(
        [whole_truth(network, each, "interactions").positive for each in tested]
    )
    models = {
        WEAVE: fit(examples, inputs.seed).text(),
        PURGED: fit([each.hiding(purged) for each in examples], inputs.seed).text(),
    }
    frames = []
    for done, pathway in enumerate(tested):
        announce(f"scoring {pathway.key}", done / len(tested))
        for label, tally in _tallies(network, pathway, models, inputs.seed):
            counts = {name: getattr(tally, name).astype(np.int32) for name in COUNTS}
            frames.append(pd.DataFrame({"pathway": pathway.key, "label": label, **counts}))
    tallies = pd.concat(frames, ignore_index=True)
    return {"tallies": tallies.astype({"pathway": "category", "label": "category"})}


def combine(inputs: StudyInputs, finished: dict[str, Tables]) -> Tables:
    by_test: dict[str, dict[str, list[Tally]]] = {}
    each_pathway = []
    for part, tested in _test_sets(inputs).items():
        table = finished[part]["tallies"]
        for pathway in tested:
            positives = whole_truth(inputs.network, pathway, "interactions").positives
            own = table[table["pathway"] == pathway.key]
            for label, rows in own.groupby("label", observed=True, sort=False):
                ranks, hits, sampled, misses = (rows[name].to_numpy() for name in COUNTS)
                tally = Tally(ranks, hits, sampled, misses, positives)
                by_test.setdefault(pathway.source, {}).setdefault(label, []).append(tally)
                if label in (WEAVE, PURGED, WHOLE_WALK, BASELINE):
                    row = {"part": part, "pathway": pathway.key, "method": label}
                    each_pathway.append({**row, **tally.summary(), "positives": positives})
    summary, curves = [], []
    for test, tallies in by_test.items():
        for row, tally, tally_all in _composites(tallies):
            fmax = {"fmax": tally.fmax, "fmax_all": tally_all.fmax_all}
            summary.append({"test": test, "pathways": len(tallies[WEAVE]), **row, **fmax})
            for column, drawn in (("precision", tally), ("precision_all", tally_all)):
                curve = drawn.curve(CURVE_POINTS)
                points = {"recall": curve["recall"], "precision": curve[column]}
                labels = {"test": test, "method": row["method"], "measure": column}
                curves.append(pd.DataFrame({**labels, **points}))
    columns = ["test", "pathways", "method", "fmax", "fmax_all", "variant"]
    return {
        "summary": pd.DataFrame(summary)[columns],
        "pathways": pd.DataFrame(each_pathway),
        "curves": pd.concat(curves, ignore_index=True),
    }


def _test_sets(inputs: StudyInputs) -> dict[str, list[Pathway]]:
    from pathloom.learning.training import deal, is_usable

    def usable(pathways: Sequence[Pathway]) -> list[Pathway]:
        return [each for each in pathways if is_usable(inputs.network, each)]

    curated = usable(inputs.pathways)
    if len(curated) < 2:
        raise InputError(
            "The study weave needs two pathways with a receptor, a regulator and an interaction in "
            f"this interactome, one to learn from and one to test on, and found {len(curated)}. "
            "Load the receptor and regulator lists, and check that both use the same ids."
        )
    known = {each.key: fingerprint(each) for each in curated}
    others = [each for each in usable(inputs.other_pathways) if not is_among(each, known)]
    test_sets: dict[str, list[Pathway]] = {}
    for name, pathways, count in (
        ("fold", curated, FOLDS),
        ("other pathways", others, math.ceil(len(others) / OTHERS_PER_PART)),
    ):
        by_key = {each.key: each for each in pathways}
        for key, number in deal(pathways, count).items():
            test_sets.setdefault(f"{name} {number + 1}", []).append(by_key[key])
    return test_sets


def _tallies(
    network: Network, pathway: Pathway, models: dict[str, str], seed: int
) -> Iterator[tuple[str, Tally]]:
    base_results = run_base_methods(network, pathway)
    options = EvaluationOptions(seed=seed)
    truth, _ = choose_truth(network, pathway, "interactions", options, base_results)
    yield BASELINE, _coarse(truth.baseline)
    for label, result in _rivals(network, pathway, base_results):
        yield label, _coarse(truth.tally(result))
    for label, model in models.items():
        result = run("weave", network, pathway=pathway, model=model, top=TOP)
        yield label, _coarse(truth.tally(result))
        if label == WEAVE:
            steps = np.rint(-100 * np.log(result.edges["score"].to_numpy())).astype(np.int64)
            yield BY_SCORE, _coarse(truth.tally(Ranking(find_pairs(network, result.edges), steps)))


def _rivals(
    network: Network, pathway: Pathway, base_results: dict[str, Result]
) -> Iterator[tuple[str, Result]]:
    yield WHOLE_WALK, run("rwr", network, pathway=pathway, tau=1)
    for name, base in base_results.items():
        # The same as praug-METHOD, without running the method again.
        proteins = [*base.sources, *base.proteins["protein"].tolist()]
        for variant, traversal in {"": {}, **TRAVERSALS}.items():
            result = run("praug", network, pathway=pathway, proteins=proteins, **traversal)
            yield f"praug-{name} {variant}".strip(), result


def _coarse(tally: Tally) -> Tally:
    """The tally in fewer steps, with a row of zeros so that an empty one still has a row."""
    steps = np.ceil(np.log(np.maximum(tally.ranks / EXACT_RANKS, 1)) / np.log(COARSE_STEP))
    ranks = np.where(steps > 0, np.ceil(EXACT_RANKS * COARSE_STEP**steps), tally.ranks)
    zero = np.zeros(1, np.int64)
    return Tally.pool([Tally(zero, zero, zero, zero, 0), replace(tally, ranks=ranks)])


def _composites(tallies: dict[str, list[Tally]]) -> Iterator[tuple[dict[str, str], Tally, Tally]]:
    """Each row of the summary, with its tally for sampled negatives and that for all."""
    pooled = {label: Tally.pool(group) for label, group in tallies.items()}
    variants = [label for label in pooled if label.startswith("praug-")]
    best = max(variants, key=lambda label: pooled[label].fmax)
    best_all = max(variants, key=lambda label: pooled[label].fmax_all)
    named = "; ".join(dict.fromkeys([best, best_all]))
    yield {"method": BEST_PRAUG, "variant": named}, pooled[best], pooled[best_all]
    for label in (WHOLE_WALK, BASELINE, WEAVE, PURGED, BY_SCORE):
        yield {"method": label, "variant": ""}, pooled[label], pooled[label]


STUDY = Study(
    name="weave",
    description="weave against PRAUG and random walks, on held-out pathways.",
    needs=("pathways",),
    parts=parts,
    run_part=run_part,
    combine=combine,
    plot=plot,
    headline=("summary",),
)
