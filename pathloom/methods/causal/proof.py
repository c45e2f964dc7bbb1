"""The exact step: an integer programme over cuts, modelled with PuLP and solved by HiGHS.

The programme chooses the lightest nodes that meet the cuts found so far, which gives a lower
bound. The cuts that its choice violates are added, until the bound meets the best answer.
"""

import time
from typing import Any

import numpy as np

from pathloom.kernels.programmes import solve_with_highs
from pathloom.methods.causal.bound import ascend
from pathloom.methods.causal.search import Search
from pathloom.methods.causal.states import GREATEST_WEIGHT, ROOT, Graph, reached_from
from pathloom.model.network import Ints, Mask
from pathloom.runtime.progress import announce

# Weights closer than this differ only by rounding.
TOLERANCE = 2**12
# Without a time limit the effort is counted, so that the result is the same on every machine:
# the terms of all the programmes together, and the branches of each.
QUICK_TERMS, QUICK_BRANCHES = 7_000, 10
TERMS_PER_ROUND = 600
NARROW = 200


def lower_bound(search: Search, seconds: float | None) -> int:
    """A weight that no answer is below. Better answers met on the way go to ``search``."""
    graph = search.graph
    deadline = time.monotonic() + (seconds or 0)
    bound, found = ascend(graph, graph.weight)
    cuts: dict[bytes, Ints] = {}
    # The nodes that may not be chosen with their twins. The others join them at a clash.
    exclusive = np.repeat(graph.weight.reshape(-1, 2).min(axis=1) < 0, 2)
    effort = 0
    while bound < search.least - TOLERANCE:
        cuts |= {cut.tobytes(): cut for cut in found}
        terms = _without_duplicates(search, list(cuts.values()), exclusive)
        effort += TERMS_PER_ROUND + sum(map(len, terms))
        left = deadline - time.monotonic()
        if effort > QUICK_TERMS and left <= 0:
            break
        announce("Proving that no answer is better")
        limit: dict[str, float] = (
            {"timeLimit": max(left, 0.1)} if seconds else {"mip_max_nodes": QUICK_BRANCHES}
        )
        if (chosen := _lightest(graph, terms, exclusive, search.step, limit)) is None:
            break
        bound = max(bound, int(graph.weight[chosen].sum()))
        search.repair(chosen)
        found = _violated(graph, chosen)
        if (chosen[::2] & chosen[1::2]).any():
            needed = np.bincount(np.concatenate(list(cuts.values())), minlength=len(chosen)) > 0
            exclusive |= np.repeat(needed[::2] & needed[1::2], 2)
        elif not found:
            break
    return search.least if bound >= search.least - TOLERANCE else bound


def _without_duplicates(search: Search, cuts: list[Ints], exclusive: Mask) -> list[Ints]:
    """Of nodes that lie in the same cuts and need not avoid their twins, the lightest will do."""
    weight = search.graph.weight
    marks = np.random.default_rng(0).integers(2**63, size=len(cuts) + len(weight), dtype=np.uint64)
    signature = marks[: len(weight)] * exclusive
    for cut, mark in zip(cuts, marks[len(weight) :], strict=True):
        signature[cut] += mark
    order = np.lexsort((~search.best, weight))
    kept = np.zeros(len(weight), bool)
    kept[order[np.unique(signature[order], return_index=True)[1]]] = True
    return [cut[kept[cut]] for cut in cuts]


def _violated(graph: Graph, chosen: Mask) -> list[Ints]:
    """For each chosen prize that is cut off, its nearest cut, and some that lie behind it."""
    is_prize = graph.weight < 0
    nearest = np.where(chosen, np.where(is_prize, -1, 0), len(chosen))
    layers = np.where(chosen, np.where(is_prize, -3, 0), 1)
    return [*ascend(graph, nearest)[1], *ascend(graph, layers)[1], *_near_root(graph, chosen)]


def _near_root(graph: Graph, chosen: Mask) -> list[Ints]:
    """The way out of what the root reaches, if it is narrow, as a cut for the greatest prizes."""
    tails, heads = np.repeat(np.arange(len(chosen)), np.diff(graph.out_start)), graph.out_nodes
    reached = reached_from(
        tails[chosen[heads]], heads[chosen[heads]], np.array([ROOT]), len(chosen)
    )
    way_out = np.unique(heads[reached[tails] & ~reached[heads]])
    if len(way_out) > NARROW:
        return []
    prizes = np.flatnonzero(chosen & ~reached & (graph.weight < 0))
    greatest = prizes[np.argsort(graph.weight[prizes])[:3]]
    return [np.array([prize, *way_out], np.int32) for prize in greatest]


def _lightest(
    graph: Graph, cuts: list[Ints], exclusive: Mask, step: int, limit: dict[str, float]
) -> Mask | None:
    import pulp

    nodes = np.unique(np.concatenate([*cuts, np.flatnonzero(graph.weight < 0)]))
    programme: Any = pulp.LpProblem("causal", pulp.LpMinimize)
    has = {node: programme.add_variable(f"n{node}", 0, 1, "Integer") for node in nodes.tolist()}
    weights = graph.weight[nodes] / max(step, GREATEST_WEIGHT >> 12)
    programme += pulp.LpAffineExpression(zip(has.values(), weights.tolist(), strict=True))
    for node in nodes[exclusive[nodes]].tolist():
        if node % 2 and node - 1 in has:
            programme += has[node] + has[node - 1] <= 1
    for prize, *others in map(np.ndarray.tolist, cuts):
        programme += pulp.LpAffineExpression((has[node], 1) for node in others) >= has[prize]
    if not solve_with_highs(programme, gapRel=0, **limit):
        return None
    chosen = np.zeros(len(graph.weight), bool)
    chosen[nodes] = [(variable.value() or 0) > 0.5 for variable in has.values()]
    return chosen
