"""An account as a result: ranked route by route, with each edge's evidence."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.methods.assembly import from_arcs, shared_ranks
from pathloom.methods.cascade.account import Account, Step
from pathloom.methods.cascade.routes import Route, Trees
from pathloom.methods.steps.evidence import add_evidence
from pathloom.model.network import Floats
from pathloom.problem import Problem
from pathloom.result import Result

VERBS = {1: "Activates", -1: "Inhibits", 0: "Acts on"}


def report(problem: Problem, account: Account, scores: Floats) -> Result:
    """The best protein's route comes first, so that the edges up to any rank can be followed."""
    steps, network = account.walks.steps, account.walks.steps.network
    known = scores[np.isfinite(scores)]
    relevance = np.exp(scores - known.max()) if len(known) else np.zeros(len(scores))
    for member in account.boxes.members:
        box = account.boxes.drawn_as(member)
        relevance[box] = max(relevance[box], relevance[member])
    relevance[list(account.terminals)] = 1

    def merit(step: Step) -> tuple[float, Step]:
        return min(relevance[step.tail], relevance[step.head]), step

    order = sorted(account.steps, key=merit, reverse=True)
    turns, routes = _turns(problem, account, order)
    shown, turn_of = list(turns), list(turns.values())
    ranks = shared_ranks(turn_of)
    rank_of = dict(zip(turn_of, ranks.tolist(), strict=True))
    ids, arcs = network.ids, np.array([step.arc for step in shown], int)
    ends = np.array([(step.tail, step.head) for step in shown], int).reshape(-1, 2)
    fed, leading = account.reach()
    result = from_arcs(
        replace(problem, network=network),
        arcs,
        ranks,
        np.array([merit(order[turn])[0] for turn in turn_of], float),
        relevance,
        _paths(account, [list(route) for route in routes], [rank_of[n] for n in routes.values()]),
        ends=ends,
        reached_sources=sorted(ids[list(account.sources & leading)]),
        reached_targets=sorted(ids[list(account.targets & fed)]),
    )
    nodes = network.numbers(result.proteins["protein"].tolist()).tolist()
    regulators = account.regulators()
    result.proteins["regulator"] = np.array([node in regulators for node in nodes], bool)
    reasons = [_reason(account, node, regulators) for node in nodes]
    result.proteins["reason"] = pd.array(reasons, str)
    result.edges["disputed"] = network.disputed[arcs]
    add_evidence(result, problem, steps, arcs)
    if account.boxes.members:
        result.edges["stated_for"] = pd.array([_stated_for(account, each) for each in shown], str)
    return result


def _turns(
    problem: Problem, account: Account, order: list[Step]
) -> tuple[dict[Step, int], dict[tuple[int, ...], int]]:
    """For each step and each whole route, the place in ``order`` of the step that brings it in."""
    count = account.walks.steps.network.protein_count
    merit, tails, heads = (np.array([step[at] for step in order], float) for at in range(3))
    # Among so few steps, the best route is all but the one whose weakest step is strongest.
    costs = np.ceil(100 + 1024 * np.log(merit / merit.max(initial=1e-30)) ** 4)
    ends = tails.astype(np.int32), heads.astype(np.int32)
    trees = Trees(problem, sparse.csr_array((costs, ends), (count, count)))
    turns: dict[Step, int] = {}
    routes: dict[tuple[int, ...], int] = {}
    for turn, step in enumerate(order):
        if step not in turns:
            start = trees.to(step.tail)
            if start[0] not in account.sources or step.head in start:
                start = trees.to(step.head)[:-1]
            route = start + trees.onward(step.head)
            for tail, head in pairwise(route):
                turns.setdefault(account.leaving[tail][head], turn)
            turns.setdefault(step, turn)
            is_whole = route[0] in account.sources and route[-1] in account.targets
            if is_whole and 1 < len(route) == len(set(route)):
                routes.setdefault(tuple(route), turn)
    return turns, routes


def _paths(account: Account, routes: list[Route], ranks: list[int]) -> pd.DataFrame:
    network = account.walks.steps.network
    arcs = ([account.leaving[tail][head].arc for tail, head in pairwise(each)] for each in routes)
    return pd.DataFrame(
        {
            "rank": np.array(ranks, np.int64),
            "cost": np.array([network.cost[each].sum() for each in arcs], float),
            "proteins": np.fromiter((network.ids[each].tolist() for each in routes), object),
        }
    )


def _reason(account: Account, node: int, regulators: set[int]) -> str:
    network = account.walks.steps.network
    if node in account.terminals:
        return ""
    if node in regulators and account.leaving[node]:
        step = max(account.leaving[node].values(), key=lambda s: (s.head not in regulators, s))
        verb = VERBS[step.sign] if network.directed[step.arc] else "Binds"
        verb = VERBS[0] if network.disputed[step.arc] else verb
        where = "which is on a route" if step.head not in regulators else "from the side"
        return f"{verb} {network.label(step.head)}, {where}."
    before, after = (
        ", ".join(sorted(map(network.label, side[node])))
        for side in (account.entering, account.leaving)
    )
    return f"On a route, after {before} and before {after}."


def _stated_for(account: Account, step: Step) -> str:
    """The pair that the evidence names, if the step is drawn from or to a member's complex."""
    network = account.walks.steps.network
    ends = network.tails[step.arc], network.heads[step.arc]
    return "" if ends == (step.tail, step.head) else " on ".join(map(network.label, ends))
