"""The paper's comparison of five methods, by the proteins of each main chain that they find."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from pathloom.errors import InputError
from pathloom.methods.running import run
from pathloom.model.pathway import Pathway
from pathloom.result import Result
from pathloom.runtime.progress import announce
from pathloom.studies.color_coding_cases import NO_GO, Chain, Setting
from pathloom.studies.color_coding_chains import MANY, best_with_half, chain_steps, score
from pathloom.studies.registry import Tables

PATHFINDER, SCOTT, NETSEARCH, ILP, YEH = "PathFinder", "Scott", "NetSearch", "ILP", "Yeh"
SCOTT_LENGTHS = range(6, 11)
# Proteins of the chain found, and all proteins found. The text gives them for one pathway only.
REPORTED_CHAIN, REPORTED_STEPS = "pheromone response", 11
REPORTED = {PATHFINDER: (9, 16), SCOTT: (10, 18), NETSEARCH: (8, 19), ILP: (11, 34), YEH: (11, 26)}
NO_EXPRESSION = (
    "left out, since it needs an expression matrix: load one, and if there are several, name it "
    "with -p expression=NAME"
)


def compare_methods(setting: Setting) -> Tables:
    rows, measured = [], {}
    for chain in setting.case.chains:
        if setting.lacks(chain.ends):
            continue
        announce(f"Five methods on {chain.name}")
        steps = chain_steps(setting, chain)
        for method, is_told, proteins in _answers(setting, chain):
            if isinstance(proteins, str):
                measured[f"{method}, {chain.name}"] = proteins
                continue
            scores = score([sorted(proteins)], steps, filtered=False)
            del scores["paths"]
            row = {"chain": chain.name, "method": method, "told_the_chain": is_told, **scores}
            found = " ".join(sorted(map(setting.label, proteins)))
            rows.append(row | _reported(chain, method, is_told) | {"found": found})
        linked = [
            (setting.network.find_arcs(*map(setting.network.numbers, ([a], [b]))) >= 0).any()
            for a, b in _links(setting, chain)
        ]
        measured[f"{chain.name}: links of the chain in the network"] = (
            f"{sum(linked)} of {len(steps) - 1}"
        )
    table = pd.DataFrame(rows).round(2)
    return {
        "comparison": table.drop(columns="found"),
        "comparison_proteins": table[["chain", "method", "told_the_chain", "found"]],
        "findings": setting.findings("comparison", measured),
    }


def _answers(setting: Setting, chain: Chain) -> Iterator[tuple[str, bool, set[str] | str]]:
    """Each method, whether it was told the chain, and its proteins or why it was left out."""
    source, target = (setting.found[end] for end in chain.ends)

    def proteins(method: str, **given: Any) -> set[str] | str:
        try:
            result: Result = run(method, setting.network, [source], [target], **given)
        except InputError as error:
            return f"left out. {error}"
        return set(result.proteins["protein"])

    def told(lengths: range | list[int], k: int) -> set[str]:
        paths = (path for n in lengths for path in best_with_half(setting, chain, n, k)[0])
        return set().union(*paths)

    # A lab seldom has curated pathways of yeast, so the paper's other chains are mined as well.
    chains = {each: _as_pathway(setting, each) for each in setting.case.chains}
    known = [*chains.values(), *setting.inputs.pathways, *setting.inputs.other_pathways]
    expression, length = setting.inputs.expression, chain.lengths[0]
    mining = {"known_pathways": known, "pathway": chains[chain], "annotations": setting.annotations}
    mining |= {"min_support": 1, "min_coexpression": 0, "k": 15, "max_length": 10}
    yield PATHFINDER, False, proteins("pathfinder", **mining) if setting.annotations else NO_GO
    yield (
        SCOTT,
        False,
        proteins("color-coding", length="6-10", k=3, coloring="random", seed=setting.seed),
    )
    yield SCOTT, True, told(SCOTT_LENGTHS, MANY // len(SCOTT_LENGTHS))
    clustering = {"expression": expression, "seed": setting.seed}
    yield (
        NETSEARCH,
        False,
        NO_EXPRESSION if expression is None else proteins("netsearch", **clustering),
    )
    yield ILP, False, proteins("ilp")
    yield (
        YEH,
        False,
        proteins("color-coding", length=length, k=15, coloring="topology", seed=setting.seed),
    )
    yield YEH, True, told([length], MANY)


def _links(setting: Setting, chain: Chain) -> list[tuple[str, str]]:
    steps = pairwise(chain_steps(setting, chain))
    return [(one, other) for before, after in steps for one in before for other in after]


def _as_pathway(setting: Setting, chain: Chain) -> Pathway:
    pairs = tuple(sorted((min(pair), max(pair)) for pair in _links(setting, chain)))
    return Pathway("chain", chain.name, chain.name, tuple(sorted(set().union(*pairs))), pairs)


def _reported(chain: Chain, method: str, is_told: bool) -> dict[str, float]:
    """The paper's figures. It tells the chain to its two colour-coding methods."""
    hits, found = REPORTED[method]
    figures = {
        "paper_precision": hits / found,
        "paper_recall": hits / REPORTED_STEPS,
        "paper_f": 2 * hits / (found + REPORTED_STEPS),
    }
    is_like = chain.name == REPORTED_CHAIN and is_told == (method in (SCOTT, YEH))
    return figures if is_like else dict.fromkeys(figures, float("nan"))
