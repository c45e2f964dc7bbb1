"""Score reconstructions against curated pathways."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pathloom.analysis.evaluation.choice import choose_parameters
from pathloom.analysis.evaluation.curves import Tally
from pathloom.analysis.evaluation.rankings import LEVELS
from pathloom.analysis.evaluation.truth import (
    EvaluationOptions,
    Truth,
    as_pathway,
    choose_truth,
    run_base_methods,
)
from pathloom.errors import InputError, listed
from pathloom.knowledge.fingerprints import KNOWLEDGE, LEARNED, TRAINED_ON, is_among
from pathloom.model.network import Network
from pathloom.model.pathway import Pathway
from pathloom.result import Result
from pathloom.runtime.progress import announce

__all__ = ["Entry", "EvaluationOptions", "choose_parameters", "evaluate", "refusal"]

# In the table of curves: the label of the baseline, and the pathway of a composite.
BASELINE = "confidence alone"
COMPOSITE = "composite"
CURVE_POINTS = 150


@dataclass(frozen=True, eq=False)
class Entry:
    """A result to score against a pathway. ``label`` names its method or setting.

    In place of a pathway there may be a list of proteins, in any form that ``pathloom.run`` takes.
    """

    label: str
    pathway: Any
    result: Result


@dataclass(frozen=True, eq=False)
class Scored:
    """The tally of one label for one pathway and level, beside the baseline's."""

    label: str
    pathway: str
    level: str
    tally: Tally
    baseline: Tally
    curated: int

    @classmethod
    def against(cls, truth: Truth, label: str, tally: Tally) -> "Scored":
        return cls(label, truth.pathway.key, truth.level, tally, truth.baseline, truth.curated)

    def summary(self) -> dict[str, Any]:
        return {
            "level": self.level,
            **self.tally.summary(),
            "baseline": self.baseline.fmax,
            "baseline_all": self.baseline.fmax_all,
            "positives": self.tally.positives,
            "coverage": self.tally.positives / self.curated,
        }


def evaluate(
    network: Network, entries: Sequence[Entry], options: EvaluationOptions | None = None
) -> dict[str, pd.DataFrame]:
    """Precision, recall and Fmax of each entry, for interactions and for proteins.

    Positives are the pathway's unordered pairs, or proteins, that are in the network. A result's
    own inputs are not judged as proteins. Of the seeded samples of the rest, the negative set is
    the one most typical for the six base methods. These are run here, so a score never depends on
    the other entries. A level without positives gets no row. A result whose model was trained on
    its pathway is refused. Time is O(n log n) in the predictions, plus O(samples * arcs) for each
    pathway.

    Parameters
    ----------
    network
        The whole interactome.
    entries
        The results, each with a label and its truth: a pathway, or a list of proteins.
    options
        How negatives are sampled.

    Returns
    -------
    "scores" (each label, pathway and level), "composite" (each label and level, pooled over its
    pathways), "curves" (thinned; no Fmax is taken from them) and "overlap". A score's
    ``is_prediction`` is false if its method read curated ``knowledge``, which may hold the answer.

    Examples
    --------
    >>> from pathloom import run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.5)])
    >>> truth = Pathway("lab", "P", "P", ("A", "R", "T"), (("A", "R"), ("A", "T")), ("R",), ("T",))
    >>> entry = Entry("best path", truth, run("pathlinker", network, pathway=truth, k=1))
    >>> evaluate(network, [entry])["scores"][["level", "fmax"]].values.tolist()
    [['interactions', 1.0], ['proteins', 1.0]]

    References
    ----------
    Rubel and Ritz (2020), Augmenting signaling pathway reconstructions, section 2.4.
    """
    options = options or EvaluationOptions()
    entries = [
        e if isinstance(e.pathway, Pathway) else replace(e, pathway=as_pathway(network, e.pathway))
        for e in entries
    ]
    by_pathway = _by_pathway(entries)
    scored = []
    for done, group in enumerate(by_pathway):
        pathway = group[0].pathway
        announce(f"scoring {pathway.key}", done / len(by_pathway))
        base_results = run_base_methods(network, pathway) if options.samples > 1 else {}
        for level in LEVELS:
            truths: dict[frozenset[str], Truth] = {}
            for entry in group:
                if level == "interactions" and _has_only_proteins(entry.result):
                    continue
                inputs = entry.result.inputs if level == "proteins" else frozenset()
                if inputs not in truths:
                    truths[inputs], _ = choose_truth(
                        network, pathway, level, options, base_results, inputs
                    )
                if (truth := truths[inputs]).positives:
                    scored.append(Scored.against(truth, entry.label, truth.tally(entry.result)))
    if not scored:
        keys = listed(group[0].pathway.key for group in by_pathway)
        raise InputError(
            f"No protein of {keys} is in the network, beside the inputs. Do both use the same ids?"
        )
    composites = pool(scored)
    return {
        "scores": _with_origins(score_table(scored), entries),
        "composite": _with_origins(composite_table(scored, composites), entries),
        "curves": curve_table([*scored, *composites]),
        "overlap": overlap_table(map(count_shared, by_pathway)),
    }


def refusal(label: str, pathway: Pathway, result: Result) -> str | None:
    """Why a result cannot be scored against a pathway, if it cannot."""
    if not is_among(pathway, result.provenance.get(TRAINED_ON, {})):
        return None
    return (
        f"The model behind {label!r} was trained on {pathway.key}, so its score there would mean "
        "nothing. Train a model without that pathway, or run `pathloom benchmark weave`, which "
        "holds pathways out."
    )


def _has_only_proteins(result: Result) -> bool:
    return result.edges.empty and not result.inputs.issuperset(result.proteins["protein"])


def _with_origins(table: pd.DataFrame, entries: Sequence[Entry]) -> pd.DataFrame:
    """Each label's method, and what it read that the truth may have gone into."""
    methods = {entry.label: entry.result.method for entry in entries}
    read: dict[str, set[str]] = {label: set() for label in methods}
    for entry in entries:
        provenance = entry.result.provenance
        read[entry.label] |= {name.replace("_", " ") for name in provenance.get(KNOWLEDGE, ())}
        read[entry.label] |= {provenance[LEARNED]} if LEARNED in provenance else set()
    knowledge = table["label"].map({label: ", ".join(sorted(read[label])) for label in read})
    return table.assign(
        method=table["label"].map(methods), is_prediction=knowledge == "", knowledge=knowledge
    )


def pool(scored: Iterable[Scored]) -> list[Scored]:
    """A composite for each label and level, with the baseline over the same pathways."""
    groups = defaultdict(list)
    for each in scored:
        groups[each.label, each.level].append(each)
    baselines: dict[tuple[Tally, ...], Tally] = {}
    composites = []
    for (label, level), group in groups.items():
        members = tuple(each.baseline for each in group)
        if members not in baselines:
            baselines[members] = Tally.pool(members)
        tally, curated = Tally.pool([each.tally for each in group]), sum(e.curated for e in group)
        composites.append(Scored(label, COMPOSITE, level, tally, baselines[members], curated))
    return composites


def score_table(scored: Iterable[Scored]) -> pd.DataFrame:
    return pd.DataFrame({"label": e.label, "pathway": e.pathway, **e.summary()} for e in scored)


def composite_table(scored: Sequence[Scored], composites: Sequence[Scored]) -> pd.DataFrame:
    pooled = Counter((each.label, each.level) for each in scored)
    table = score_table(composites).drop(columns="pathway")
    return table.assign(pathways=[pooled[each.label, each.level] for each in composites])


def curve_table(scored: Sequence[Scored]) -> pd.DataFrame:
    """Each curve, and for each pathway and level the baseline's with the most positives."""
    tallies = {(each.label, each.pathway, each.level): each.tally for each in scored}
    for each in sorted(scored, key=lambda each: -each.baseline.positives):
        tallies.setdefault((BASELINE, each.pathway, each.level), each.baseline)
    curves = {key: tally.curve(CURVE_POINTS) for key, tally in tallies.items()}
    names = ["label", "pathway", "level"]
    return pd.concat(curves, names=names).reset_index(names).reset_index(drop=True)


def count_shared(entries: Sequence[Entry]) -> pd.DataFrame:
    """For entries of one pathway: how many proteins each label has, and shares with each other."""
    proteins = [entry.result.proteins["protein"] for entry in entries]
    columns, distinct = pd.factorize(pd.concat(proteins))
    member = np.zeros((len(entries), len(distinct)), np.float32)
    member[np.repeat(np.arange(len(entries)), [len(each) for each in proteins]), columns] = 1
    shared = (member @ member.T).astype(np.int64)
    labels = [entry.label for entry in entries]
    return pd.DataFrame(
        {
            "label": np.repeat(labels, len(labels)),
            "other": labels * len(labels),
            "proteins": np.repeat(shared.diagonal(), len(labels)),
            "shared": shared.ravel(),
        }
    )


def overlap_table(counts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The share of a label's proteins that another has too, over the pathways that both have."""
    table = pd.concat(counts).groupby(["label", "other"], sort=False, as_index=False).sum()
    return table.assign(overlap=table["shared"] / table["proteins"].clip(lower=1))


def _by_pathway(entries: Sequence[Entry]) -> list[list[Entry]]:
    if not entries:
        raise InputError("There is nothing to evaluate: give at least one result.")
    groups: dict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        if entry.label in groups[entry.pathway.key]:
            raise InputError(
                f"Two results for {entry.pathway.key} are labelled {entry.label!r}. "
                "Give each its own label."
            )
        if reason := refusal(entry.label, entry.pathway, entry.result):
            raise InputError(reason)
        if any(entry.pathway != other.pathway for other in groups[entry.pathway.key].values()):
            raise InputError(f"Two truths are called {entry.pathway.key}. Score each by itself.")
        groups[entry.pathway.key][entry.label] = entry
    return [list(group.values()) for group in groups.values()]
