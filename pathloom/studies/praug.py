"""The study of Rubel and Ritz (2020): six methods, with and without PRAUG, on curated pathways."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathloom.analysis.consensus import consensus
from pathloom.analysis.curation import Curation
from pathloom.analysis.evaluation import (
    BASELINE,
    CURVE_POINTS,
    Entry,
    Scored,
    composite_table,
    count_shared,
    curve_table,
    overlap_table,
    pool,
    score_table,
)
from pathloom.analysis.evaluation.curves import Tally
from pathloom.analysis.evaluation.rankings import LEVELS, Level
from pathloom.analysis.evaluation.truth import (
    BASE_METHODS,
    EvaluationOptions,
    choose_truth,
    is_reconstructible,
    run_base_methods,
    whole_truth,
)
from pathloom.errors import InputError, NotFoundError
from pathloom.model.pathway import Pathway
from pathloom.result import Result
from pathloom.runtime.progress import announce
from pathloom.studies.praug_plots import plot
from pathloom.studies.praug_settings import (
    AUGMENTED,
    MAIN_LABELS,
    ORACLES,
    PROTEIN_LABELS,
    WHOLE_WALK,
    run_settings,
)
from pathloom.studies.registry import Study, StudyInputs, Tables

CASE_STUDIES = ("wnt", "notch")
# To keep a part small, composites take ranks past the first in steps of the second.
EXACT_RANKS, COARSE_STEP = 10_000, 100
COUNTS = ["ranks", "hits", "sampled_misses", "misses"]


def parts(inputs: StudyInputs) -> list[str]:
    """The pathways that have a receptor, a regulator and an interaction in the network."""
    usable = [each.key for each in inputs.pathways if _is_usable(inputs, each)]
    if not usable:
        raise InputError(
            "No pathway has a receptor, a regulator and an interaction in this interactome. "
            "Load the receptor and regulator lists, and check that both use the same ids."
        )
    return usable


def run_part(inputs: StudyInputs, part: str) -> Tables:
    network, options = inputs.network, EvaluationOptions(seed=inputs.seed)
    pathway = _find_pathway(inputs, part)
    base_results = run_base_methods(network, pathway)
    chosen = {
        level: choose_truth(network, pathway, level, options, base_results) for level in LEVELS
    }
    scored, results = [], {}
    for label, result in run_settings(network, pathway, base_results):
        announce(f"{part}: {label}")
        if label in (*AUGMENTED, *PROTEIN_LABELS):
            results[label] = result
        for level, (truth, _) in chosen.items():
            if truth.positives and (level == "interactions" or label in MAIN_LABELS):
                scored.append(Scored.against(truth, label, truth.tally(result)))
    entries = [Entry(name, pathway, result) for name, result in base_results.items()]
    tables = {
        "scores": score_table(scored),
        "tallies": _pack(scored),
        "shared": count_shared(entries),
        "negative_sets": chosen["interactions"][1].assign(pathway=part),
    }
    if part in _case_studies(inputs):
        tables["curves"] = curve_table(scored)
        tables["protein_curves"] = _protein_curves(inputs, pathway, results, base_results)
        tables |= _consensus_tables(inputs, pathway, results)
    return tables


def combine(inputs: StudyInputs, finished: dict[str, Tables]) -> Tables:
    def gathered(name: str) -> list[pd.DataFrame]:
        return [tables[name] for tables in finished.values() if name in tables]

    scored = [
        each
        for part, tables in finished.items()
        for each in _unpack(_find_pathway(inputs, part), tables)
    ]
    composites = pool(scored)
    composite = composite_table(scored, composites)
    scores = pd.concat(gathered("scores"), ignore_index=True)
    is_main = scores["label"].isin(MAIN_LABELS)
    joined = ("negative_sets", "protein_curves", "consensus", "consensus_proteins")
    return {
        "summary": _summary(composite, scores),
        "composite": composite,
        "scores": scores[is_main].reset_index(drop=True),
        "variant_scores": scores[~is_main].reset_index(drop=True),
        "overlap": overlap_table(gathered("shared")),
        "curves": pd.concat([curve_table(composites), *gathered("curves")], ignore_index=True),
        "case_studies": pd.DataFrame({"pathway": _case_studies(inputs)}),
        **{name: pd.concat(gathered(name), ignore_index=True) for name in joined},
    }


def _find_pathway(inputs: StudyInputs, key: str) -> Pathway:
    by_key = {pathway.key: pathway for pathway in inputs.pathways}
    if key not in by_key:
        raise NotFoundError.among("pathway", key, by_key)
    return by_key[key]


def _is_usable(inputs: StudyInputs, pathway: Pathway) -> bool:
    network = inputs.network
    return (
        is_reconstructible(network, pathway)
        and whole_truth(network, pathway, "interactions").positives > 0
    )


def _case_studies(inputs: StudyInputs) -> list[str]:
    """Wnt and Notch; in place of one that is missing, the largest other pathway."""

    def preference(pathway: Pathway) -> tuple[Any, ...]:
        words = f"{pathway.id} {pathway.name}".casefold().split()
        return *(name not in words for name in CASE_STUDIES), -len(pathway.interactions)

    chosen: list[str] = []
    for pathway in sorted(inputs.pathways, key=preference):
        if len(chosen) < len(CASE_STUDIES) and _is_usable(inputs, pathway):
            chosen.append(pathway.key)
    return chosen


def _protein_curves(
    inputs: StudyInputs,
    pathway: Pathway,
    results: Mapping[str, Result],
    base_results: Mapping[str, Result],
) -> pd.DataFrame:
    curves = []
    for ignore in (False, True):
        options = EvaluationOptions(seed=inputs.seed, ignore_adjacent=ignore)
        truth, _ = choose_truth(inputs.network, pathway, "proteins", options, base_results)
        for label in PROTEIN_LABELS:
            curve = truth.tally(results[label]).curve(CURVE_POINTS)
            curves.append(curve.assign(label=label, pathway=pathway.key, ignore_adjacent=ignore))
    return pd.concat(curves, ignore_index=True)


def _consensus_tables(
    inputs: StudyInputs, pathway: Pathway, results: Mapping[str, Result]
) -> Tables:
    names = inputs.names or inputs.network.names
    agreed = consensus([results[label] for label in AUGMENTED])
    agreed = agreed.with_symbols(names.symbols if names else {})
    curation = Curation([*inputs.pathways, *inputs.other_pathways])
    edges, proteins = agreed.edges, agreed.proteins
    network = inputs.network
    arcs = network.find_arcs(network.numbers(edges["tail"]), network.numbers(edges["head"]))
    edges = edges.assign(directed=network.directed[arcs])
    return {
        "consensus": edges.assign(status=curation.status(edges, pathway), pathway=pathway.key),
        "consensus_proteins": proteins.assign(
            status=curation.protein_status(proteins["protein"], pathway), pathway=pathway.key
        ),
    }


def _pack(scored: list[Scored]) -> pd.DataFrame:
    """The tallies that composites need, as one table."""
    tallies = {(each.label, each.level): each.tally for each in scored}
    tallies |= {(BASELINE, each.level): each.baseline for each in scored}
    frames = []
    for (label, level), tally in tallies.items():
        rounded = -(-tally.ranks // COARSE_STEP) * COARSE_STEP
        ranks = np.where(tally.ranks > EXACT_RANKS, rounded, tally.ranks)
        coarse = Tally.pool([replace(tally, ranks=ranks)])
        counts = {name: getattr(coarse, name).astype(np.int32) for name in COUNTS}
        frames.append(pd.DataFrame({"label": label, "level": level, **counts}))
    return pd.concat(frames, ignore_index=True).astype({"label": "category", "level": "category"})


def _unpack(pathway: Pathway, tables: Tables) -> Iterator[Scored]:
    rows = tables["tallies"].groupby(["label", "level"], observed=True).indices
    columns = [tables["tallies"][name].to_numpy() for name in COUNTS]

    def tally(label: str, level: Level, positives: int) -> Tally:
        ranks, hits, sampled, misses = (each[rows.get((label, level), [])] for each in columns)
        return Tally(ranks, hits, sampled, misses, positives)

    for level, scores in tables["scores"].groupby("level"):
        positives, curated = int(scores["positives"].iloc[0]), len(getattr(pathway, level))
        baseline = tally(BASELINE, level, positives)
        for label in scores["label"]:
            own = tally(label, level, positives)
            yield Scored(label, pathway.key, level, own, baseline, curated)


def _summary(composite: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Composite Fmax for interactions, and on how many pathways PRAUG raises a method's Fmax."""
    pooled = composite[composite["level"] == "interactions"].set_index("label")
    each = scores[scores["level"] == "interactions"].pivot(index="pathway", columns="label")
    rows: dict[str, dict[str, Any]] = {
        label: {} for label in (*BASE_METHODS, *ORACLES, WHOLE_WALK, BASELINE)
    }
    for suffix in ("", "_all"):
        fmax = f"fmax{suffix}"
        for name in BASE_METHODS:
            rows[name] |= {
                fmax: pooled.at[name, fmax],
                f"praug{suffix}": pooled.at[f"praug-{name}", fmax],
                f"helped{suffix}": (each[fmax, f"praug-{name}"] > each[fmax, name]).sum(),
            }
        for oracle in ORACLES:
            rows[oracle][f"praug{suffix}"] = pooled.at[oracle, fmax]
        rows[WHOLE_WALK][fmax] = pooled.at[WHOLE_WALK, fmax]
        rows[BASELINE][fmax] = pooled.at[WHOLE_WALK, f"baseline{suffix}"]
    table = pd.DataFrame({"method": label, **row} for label, row in rows.items())
    return table.astype({"helped": "Int64", "helped_all": "Int64"}).assign(pathways=len(each))


STUDY = Study(
    name="praug",
    description="Six methods with and without PRAUG, scored against curated pathways.",
    needs=("pathways",),
    parts=parts,
    run_part=run_part,
    combine=combine,
    plot=plot,
    headline=("summary",),
)
