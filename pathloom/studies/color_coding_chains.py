"""How much of a known chain the best paths between its ends recover."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from pathloom.analysis.enrichment import EnrichmentOptions, enrich
from pathloom.methods.color_coding import BUDGET
from pathloom.methods.color_coding.astar import PROTEINS
from pathloom.methods.color_coding.colorings import distinct_coloring
from pathloom.methods.color_coding.estimates import walk_estimates
from pathloom.methods.color_coding.keys import sorted_arcs
from pathloom.methods.color_coding.rules import at_least, path_rules
from pathloom.methods.color_coding.search import Search
from pathloom.methods.color_coding.topology import articulation_points, degrees
from pathloom.methods.running import run
from pathloom.result import Result
from pathloom.runtime.progress import announce
from pathloom.studies.color_coding_cases import NO_GO, Chain, Setting
from pathloom.studies.registry import Tables

Paths = Sequence[Sequence[str]]

PATH_COUNTS = (1, 3, 10, 30, 100, 300, 1000)
FEW, MANY = 10, 100
TOPOLOGY_SEEDS = 10
EXACT, LOCATED, TOPOLOGY = "distinct", "distinct, ordered locations", "topology"
# The paper's filter is applied to the k best paths, or to all paths before the k best are taken.
UNFILTERED, AFTER, BEFORE = "none", "after the cut", "before the cut"
SETTINGS = ["chain", "length", "search", "filter", "k"]
OUT_OF_BUDGET = "ran out of its budget, so better paths may exist"


def score(paths: Paths, steps: Sequence[set[str]], filtered: bool) -> dict[str, float]:
    """Precision of the paths' proteins, and recall of the steps.

    The paper's filter keeps only the paths that hit at least half of the steps.

    >>> scores = score(["axc", "ayz"], [{"a"}, {"b"}, {"c"}], filtered=True)
    >>> scores["paths"], round(scores["precision"], 2), round(scores["recall"], 2)
    (1, 0.67, 0.67)
    """
    kept = _with_half(paths, steps) if filtered else paths
    proteins = set().union(*kept)
    precision = len(proteins & set().union(*steps)) / max(len(proteins), 1)
    recall = _hits(proteins, steps) / len(steps)
    return {
        "paths": len(kept),
        "proteins": len(proteins),
        "precision": precision,
        "recall": recall,
        "f": 2 * precision * recall / (precision + recall) if recall else 0.0,
    }


def recover_chains(setting: Setting) -> Tables:
    scores, best, measured = [], {}, {}
    for chain in setting.case.chains:
        if reason := setting.lacks(chain.ends):
            measured[chain.name] = reason
            continue
        steps = chain_steps(setting, chain)
        measured[f"{chain.name}: steps in the network"] = f"{sum(map(bool, steps))} of {len(steps)}"
        for length in chain.lengths:
            announce(f"{chain.name}, length {length}")
            results = list(_searches(setting, chain, length))
            guided, ran_out = best_with_half(setting, chain, length, PATH_COUNTS[-1])
            rankings = [
                (search, when, result.paths["proteins"].tolist())
                for search, result in results
                for when in (UNFILTERED, AFTER)
            ]
            scores += [
                dict(zip(SETTINGS, (chain.name, length, search, when, k), strict=True))
                | score(paths[:k], steps, filtered=when != UNFILTERED)
                for search, when, paths in [*rankings, (EXACT, BEFORE, guided)]
                for k in PATH_COUNTS
            ]
            _, exact = results[0]
            best[chain, length] = exact.paths.head(MANY)
            measures = _measures(setting, steps, exact, guided[:MANY])
            measures |= {f"search filtered {BEFORE}": OUT_OF_BUDGET} if ran_out else {}
            measured |= {
                f"{chain.name}, length {length}: {n}": text for n, text in measures.items()
            }
    if setting.terminals is None:
        measured["ordered locations and enrichment"] = NO_GO
    table = pd.DataFrame(scores).groupby(SETTINGS, sort=False, as_index=False).mean()
    is_shown = (table["search"] == EXACT) & table["k"].isin([FEW, MANY])
    shown = table[is_shown].drop(columns="search").astype({"paths": int, "proteins": int})
    return {
        "chains": shown.round(2).reset_index(drop=True),
        "chain_scores": table,
        "chain_paths": _path_table(setting, best),
        "chain_proteins": _protein_table(setting, best),
        "findings": setting.findings("chains", measured),
    }


def best_with_half(setting: Setting, chain: Chain, length: int, k: int) -> tuple[Paths, bool]:
    """Up to k best paths that hit half of the steps, and whether the budget ran out.

    The paper filters every path under a generous bound. They are far too many to list, so the
    filter goes into the search.
    """
    network, steps = setting.network, chain_steps(setting, chain)
    coloring, arcs = distinct_coloring(network), sorted_arcs(network)
    rules = path_rules(network.mask(steps[0]), network.mask(steps[-1]), coloring.kinds, None)
    rules = at_least(rules, network.mask(set().union(*steps)), math.ceil(len(steps) / 2))
    estimates = walk_estimates(arcs, rules, length)
    search = Search(arcs, rules, estimates, coloring, length, BUDGET)
    paths = network.ids[search.best(k)[:, PROTEINS:]].tolist()
    # The search counts proteins, and two of them may fill the same step.
    return _with_half(paths, steps), search.exhausted


def best_terms(setting: Setting, paths: Paths) -> pd.Series:
    """The name of the best enriched biological process, by the place of each path that has one."""
    if setting.annotations is None or not len(paths):
        return pd.Series([], dtype=str)
    groups = {str(place): path for place, path in enumerate(paths)}
    options = EnrichmentOptions.parse({"min_terms": 0, "order": "p"}, "enrichment")
    found = enrich(groups, setting.annotations, setting.network.ids, options)
    best = found.drop_duplicates("group")
    return best["name"].set_axis(best["group"].astype(int))


def _hits(proteins: Iterable[str], steps: Sequence[set[str]]) -> int:
    return sum(not step.isdisjoint(proteins) for step in steps)


def _with_half(paths: Paths, steps: Sequence[set[str]]) -> Paths:
    return [path for path in paths if 2 * _hits(path, steps) >= len(steps)]


def chain_steps(setting: Setting, chain: Chain) -> list[set[str]]:
    found = setting.found
    return [{found[symbol] for symbol in step if symbol in found} for step in chain.steps]


def _searches(setting: Setting, chain: Chain, length: int) -> Iterator[tuple[str, Result]]:
    source, target = (setting.found[end] for end in chain.ends)

    def search(**options: Any) -> Result:
        asked = {"length": length, "k": PATH_COUNTS[-1], **options}
        return run("color-coding", setting.network, [source], [target], **asked)

    yield EXACT, search()
    if setting.annotations is not None and setting.terminals is not None:
        yield LOCATED, search(ordered_locations=True, locations=setting.annotations.locations())
    for seed in range(setting.seed, setting.seed + TOPOLOGY_SEEDS):
        yield TOPOLOGY, search(coloring="topology", seed=seed)


def _measures(
    setting: Setting, steps: list[set[str]], exact: Result, guided: Paths
) -> dict[str, str]:
    paths = exact.paths["proteins"].tolist()[:MANY]
    measured = {f"F, filtered {BEFORE}": f"{score(guided, steps, filtered=True)['f']:.2f}"}
    if not exact.optimal:
        measured["search"] = OUT_OF_BUDGET
    if setting.annotations is not None and paths:
        terms = best_terms(setting, paths)
        measured["enriched"] = f"{len(terms) / len(paths):.0%}"
        for name, count in Counter(terms).most_common(1):
            measured["commonest best term"] = f"{name} ({count} of {len(paths)} paths)"
    if genes := setting.case.highlighted.split():
        proteins = set().union(*paths)
        met = [gene for gene in genes if setting.found.get(gene) in proteins]
        measured["highlighted genes"] = f"{len(met)} of {len(genes)} {' '.join(met)}".strip()
    return measured


def _path_table(setting: Setting, best: dict[tuple[Chain, int], pd.DataFrame]) -> pd.DataFrame:
    rows = [
        (chain.name, length, rank, cost, " ".join(map(setting.label, proteins)))
        for (chain, length), paths in best.items()
        for rank, cost, proteins in paths[["rank", "cost", "proteins"]].to_numpy()
    ]
    return pd.DataFrame(rows, columns=["chain", "length", "rank", "cost", "proteins"])


def _protein_table(setting: Setting, best: dict[tuple[Chain, int], pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for (chain, length), paths in best.items():
        members = set().union(*chain_steps(setting, chain))
        counts = Counter(protein for path in paths["proteins"] for protein in path)
        rows += [
            (chain.name, length, protein, setting.label(protein), count, protein in members)
            for protein, count in counts.most_common()
        ]
    columns = ["chain", "length", "protein", "symbol", "paths", "in_chain"]
    table, network = pd.DataFrame(rows, columns=columns), setting.network
    numbers = [network.index[protein] for protein in table["protein"]]
    return table.assign(
        degree=degrees(network)[numbers], articulation_point=articulation_points(network)[numbers]
    )
