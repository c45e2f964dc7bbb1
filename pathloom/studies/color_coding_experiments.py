"""The paper's experiments on a whole network: its shape, the colourings, enrichment and time."""

import time
from typing import Any

import numpy as np
import pandas as pd

from pathloom.knowledge.posing import pose
from pathloom.methods.color_coding import ColorCodingOptions, search_lengths
from pathloom.methods.color_coding.colorings import colorful_probability, topology_coloring
from pathloom.methods.color_coding.sampling import random_paths
from pathloom.methods.color_coding.topology import (
    articulation_points,
    degrees,
    longest_shortest_path,
    neighbours,
)
from pathloom.methods.running import run
from pathloom.model.network import Ints, Mask, Network
from pathloom.runtime.progress import announce
from pathloom.studies.color_coding_cases import NO_GO, Setting
from pathloom.studies.color_coding_chains import best_terms
from pathloom.studies.registry import Tables

HUB_DEGREE = 8
LENGTHS = range(3, 12)
COLORINGS, RANDOM_PATHS, PAIRS = 200, 10_000, 200
TIMED_PAIRS, TIMED_COLORINGS = 5, 3
SHOWN_LENGTH = 9
# Few pairs have a shorter path, so pooling those would compare different mixes of lengths.
POOLED_FROM = 6
PRETRAVERSED, PRETRAVERSED_LENGTHS = range(7), (7, 9)
TIMED_BUDGET = 30_000_000
TIMED: dict[str, dict[str, Any]] = {
    "distinct": {},
    "topology": {"coloring": "topology"},
    "random": {"coloring": "random"},
    "topology, the paper's estimate": {"coloring": "topology", "estimate": "least-cost"},
}
ANY_ENDS = "any proteins, since GO places none at the membrane or in the nucleus, or is not loaded"


def describe_network(setting: Setting) -> Tables:
    network = setting.network
    degree, is_point = degrees(network), articulation_points(network)
    measured = {
        "proteins": f"{network.protein_count:,}",
        "interactions": f"{degree.sum() // 2:,}",
        "longest shortest path": longest_shortest_path(network),
        f"hubs (degree {HUB_DEGREE} or more)": f"{(degree >= HUB_DEGREE).mean():.1%}",
        "leaves (degree 1)": f"{(degree == 1).mean():.1%}",
        "articulation points": f"{is_point.sum():,}",
        "articulation points that are not hubs": f"{(is_point & (degree < HUB_DEGREE)).sum():,}",
    }
    if np.ptp(network.cost) == 0:
        measured["weights"] = "all equal, so only the tie rule ranks paths: weight by co-expression"
    table = pd.DataFrame({"degree": degree, "proteins": 1, "articulation_points": is_point})
    return {
        "degrees": table.groupby("degree", as_index=False).sum(),
        "findings": setting.findings("network", measured),
    }


def compare_colorings(setting: Setting) -> Tables:
    """How often one colouring makes a path colourful: a random path, or the best of a pair."""
    network, generator = setting.network, np.random.default_rng(setting.seed)
    colors = max(longest_shortest_path(network), LENGTHS[-1])
    seeds = generator.integers(2**32, size=COLORINGS)
    colorings = {
        "topology": np.array([topology_coloring(network, colors, seed).kinds for seed in seeds]),
        "random": generator.integers(colors, size=(COLORINGS, network.protein_count)),
    }
    best = _best_paths(setting, network)
    rows = []
    for length in LENGTHS:
        announce(f"Colouring paths of {length} proteins")
        expected = colorful_probability(colors, length)
        for kind, paths in (
            ("random", _walks(setting, length, RANDOM_PATHS)),
            ("best", best[length]),
        ):
            for name, drawn in colorings.items() if len(paths) else ():
                rates = [is_colorful(coloring, paths).mean() for coloring in drawn]
                error = np.std(rates, ddof=1) / np.sqrt(COLORINGS)
                rows.append((length, colors, kind, name, np.mean(rates), error, expected))
    columns = ["length", "colors", "paths", "coloring", "success", "standard_error", "theory"]
    table = pd.DataFrame(rows, columns=columns)
    measured = {"colours": str(colors)} | ({} if setting.terminals else {"ends": ANY_ENDS})
    for row in table[table["length"] == SHOWN_LENGTH].itertuples():
        measure = f"{row.paths} paths of {SHOWN_LENGTH} colourful, {row.coloring}"
        measured[measure] = f"{row.success:.2%} ± {row.standard_error:.2%}"
    if (is_point := articulation_points(network)).any():
        for name, drawn in colorings.items():
            share = np.mean([_matches_a_neighbour(network, each)[is_point] for each in drawn])
            measured[f"articulation points that match a neighbour, {name}"] = f"{share:.1%}"
    return {"success": table, "findings": setting.findings("colourings", measured)}


def is_colorful(coloring: Ints, paths: Ints) -> Mask:
    """For each row of proteins, whether all its colours differ.

    >>> is_colorful(np.array([0, 1, 0]), np.array([[0, 1], [0, 2]])).tolist()
    [True, False]
    """
    return np.count_nonzero(np.diff(np.sort(coloring[paths])) == 0, axis=1) == 0


def compare_enrichment(setting: Setting) -> Tables:
    """The share of paths with an enriched biological process, against three kinds of chance."""
    if setting.terminals is None:
        return {"findings": setting.findings("enrichment", {"enriched paths": NO_GO})}
    network, generator = setting.network, np.random.default_rng(setting.seed)

    def unconnected(length: int) -> Ints:
        size = min(length, network.protein_count)
        draws = [generator.choice(network.protein_count, size, False) for _ in range(PAIRS)]
        return np.array(draws)

    def overall(length: int) -> Ints:
        ends = [network.ids[mask] for mask in setting.terminals or ()]
        paths = run("color-coding", network, *ends, length=length).paths["proteins"]
        return np.array([[network.index[protein] for protein in path] for path in paths])

    kinds = {
        "best of all pairs": {length: overall(length) for length in LENGTHS},
        "best of a pair": _best_paths(setting, network),
        "best of a pair, topology": _best_paths(setting, network, coloring="topology"),
        # Under equal weights the tie rule's hash picks an arbitrary path between the same ends.
        "same pair, no weights": _best_paths(
            setting, network.reweighted(np.full(network.arc_count, 0.5))
        ),
        "random paths": {length: _walks(setting, length, PAIRS) for length in LENGTHS},
        "random proteins": {length: unconnected(length) for length in LENGTHS},
    }
    rows = [
        (kind, length, network.ids[path])
        for kind, by_length in kinds.items()
        for length, paths in by_length.items()
        for path in paths
    ]
    each = pd.DataFrame(rows, columns=["kind", "length", "proteins"])
    each["enriched"] = each.index.isin(best_terms(setting, each["proteins"].tolist()).index)
    table = each.groupby(["kind", "length"], sort=False, as_index=False)["enriched"].agg(
        paths="size", enriched="sum", share="mean"
    )
    shares = each[each["length"] >= POOLED_FROM].groupby("kind", sort=False)["enriched"].mean()
    measured = {f"enriched, {kind}": f"{share:.0%}" for kind, share in shares.items()}
    return {"enrichment": table, "findings": setting.findings("enrichment", measured)}


def time_searches(setting: Setting) -> Tables:
    """CPU time, and the arcs examined, which are the same on every machine."""
    pairs = _pairs(setting, TIMED_PAIRS)
    # The first searches load the kernels and sort the arcs.
    for options in TIMED.values():
        _timed(setting, pairs[0], LENGTHS[0], **options)
    rows = [
        {"search": name, "length": length, **_timed(setting, pair, length, **options)}
        for name, options in TIMED.items()
        for length in LENGTHS
        for pair in pairs
    ]
    by_length = _medians(rows, ["search", "length"])
    measured = {} if setting.terminals else {"ends": ANY_ENDS}
    for row in by_length[by_length["length"] == LENGTHS[-1]].itertuples():
        stopped = f" ({row.out_of_budget} of {len(pairs)} ran out)" if row.out_of_budget else ""
        measured[f"arcs examined at length {row.length}, {row.search}"] = (
            f"{row.arcs:,.0f}{stopped}"
        )
    tables = {"time_by_length": by_length}
    ends = list(setting.case.timed_ends)
    if reason := setting.lacks(ends):
        measured["pre-traversed length"] = reason
    else:
        tables["time_by_pretraversed"] = _time_pretraversed(setting, ends)
    return tables | {"findings": setting.findings("time", measured)}


def _time_pretraversed(setting: Setting, ends: list[str]) -> pd.DataFrame:
    pair = [setting.found[end] for end in ends]
    grid = [
        {"estimate": estimate, "length": length, "pretraversed": pretraversed}
        for estimate in ("least-cost", "walk")
        for length in PRETRAVERSED_LENGTHS
        for pretraversed in PRETRAVERSED
    ]
    rows = [
        cell | _timed(setting, pair, coloring="topology", seed=setting.seed + repeat, **cell)
        for cell in grid
        for repeat in range(TIMED_COLORINGS)
    ]
    return _medians(rows, list(grid[0])).assign(ends=" to ".join(ends))


def _medians(rows: list[dict[str, Any]], by: list[str]) -> pd.DataFrame:
    groups = pd.DataFrame(rows).groupby(by, sort=False, as_index=False)
    return groups.agg({"seconds": "median", "arcs": "median", "out_of_budget": "sum"})


def _timed(setting: Setting, pair: Any, length: Any, **given: Any) -> dict[str, Any]:
    problem, _ = pose(setting.network, pair[:1], pair[1:])
    options = ColorCodingOptions(**{"seed": setting.seed, "budget": TIMED_BUDGET, **given})
    start = time.thread_time()
    _, unfinished, arcs = search_lengths(problem, options, range(length, length + 1), [])
    return {"seconds": time.thread_time() - start, "arcs": arcs, "out_of_budget": bool(unfinished)}


def _pairs(setting: Setting, count: int) -> Any:
    """Rows of a random source's id and a random target's."""
    generator, ids = np.random.default_rng(setting.seed), setting.network.ids
    pools = [ids[mask] for mask in setting.terminals] if setting.terminals else [ids, ids]
    return np.column_stack([generator.choice(np.sort(pool), count) for pool in pools])


def _walks(setting: Setting, length: int, count: int) -> Ints:
    # Under one seed, the longer walks would only extend the shorter.
    seed = setting.seed * LENGTHS.stop + length
    return random_paths(setting.network, length, count, seed, *(setting.terminals or ()))


def _best_paths(setting: Setting, network: Network, **options: Any) -> dict[int, Ints]:
    """By length, the best path of each random pair that has one, as rows of protein numbers."""
    found: dict[int, list[list[int]]] = {length: [] for length in LENGTHS}
    options |= {"length": [LENGTHS[0], LENGTHS[-1]], "k": 1}
    for number, (source, target) in enumerate(_pairs(setting, PAIRS)):
        result = run(
            "color-coding", network, [source], [target], seed=setting.seed + number, **options
        )
        for path in result.paths["proteins"]:
            found[len(path)].append([network.index[protein] for protein in path])
    return {length: np.array(rows, int).reshape(-1, length) for length, rows in found.items()}


def _matches_a_neighbour(network: Network, coloring: Ints) -> Mask:
    _, adjacent = neighbours(network)
    proteins = np.repeat(np.arange(network.protein_count), degrees(network))
    matching = proteins[coloring[proteins] == coloring[adjacent]]
    return np.bincount(matching, minlength=network.protein_count) > 0
