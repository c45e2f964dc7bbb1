"""An account as a result: ranked route by route, with each edge's evidence."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from pathloom.methods.assembly import from_arcs, shared_ranks
from pathloom.methods.cascade.account import Account, Step
from pathloom.methods.cascade.routes import Route, Trees, graph_of
from pathloom.methods.cascade.steps import spelled_in
from pathloom.model.evidence import EVIDENCE_COLUMNS, evidence_of_arc
from pathloom.model.network import Floats
from pathloom.problem import Problem
from pathloom.result import Result

VERBS = {1: "Activates", -1: "Inhibits", 0: "Acts on"}


def report(problem: Problem, account: Account, scores: Floats) -> Result:
    """The best protein's route comes first, so that the edges up to any rank can be followed."""
    network = account.steps.network
    known = scores[np.isfinite(scores)]
    relevance = np.exp(scores - known.max()) if len(known) else np.zeros(len(scores))
    relevance[list(account.terminals)] = 1

    def merit(step: Step) -> tuple[float, Step]:
        return min(relevance[step.tail], relevance[step.head]), step

    # Among so few steps, the best route is all but the one whose weakest step is strongest.
    arcs = np.array([step.arc for step in account.on_routes], int)
    trees = Trees(problem, graph_of(network, arcs, 0.1 + np.log(account.steps.merit[arcs]) ** 4))
    turns: dict[Step, int] = {}
    routes: dict[tuple[int, ...], int] = {}
    order = sorted([*account.on_routes, *account.regulators.values()], key=merit, reverse=True)
    for turn, step in enumerate(order):
        if step not in turns:
            aside = step.tail in account.regulators
            start = trees.to(step.head)[:-1] if aside else trees.to(step.tail)
            route = start + trees.onward(step.head)
            for tail, head in pairwise(route):
                turns.setdefault(account.leaving[tail][head], turn)
            turns.setdefault(step, turn)
            if 1 < len(route) == len(set(route)):
                routes.setdefault(tuple(route), turn)

    shown, turn_of = list(turns), list(turns.values())
    ranks = shared_ranks(turn_of)
    rank_of = dict(zip(turn_of, ranks.tolist(), strict=True))
    ids = network.ids
    result = from_arcs(
        replace(problem, network=network),
        np.array([step.arc for step in shown], int),
        ranks,
        np.array([merit(order[turn])[0] for turn in turn_of], float),
        relevance,
        _paths(account, [list(route) for route in routes], [rank_of[n] for n in routes.values()]),
        reached_sources=sorted(ids[[p for p in account.sources if account.leaving.get(p)]]),
        reached_targets=sorted(ids[[p for p in account.targets if account.entering.get(p)]]),
    )
    members = network.numbers(result.proteins["protein"].tolist()).tolist()
    result.proteins["regulator"] = np.array([p in account.regulators for p in members], bool)
    result.proteins["reason"] = pd.array([_reason(account, p) for p in members], str)
    sources = [_evidence(problem, step) for step in shown]
    for place, column in enumerate(["stated_by", *EVIDENCE_COLUMNS]):
        result.edges[column] = pd.array(["|".join(each[place]) for each in sources], str)
    return result


def _paths(account: Account, routes: list[Route], ranks: list[int]) -> pd.DataFrame:
    network = account.steps.network
    arcs = ([account.leaving[tail][head].arc for tail, head in pairwise(each)] for each in routes)
    return pd.DataFrame(
        {
            "rank": np.array(ranks, np.int64),
            "cost": np.array([network.cost[each].sum() for each in arcs], float),
            "proteins": np.fromiter((network.ids[each].tolist() for each in routes), object),
        }
    )


def _reason(account: Account, protein: int) -> str:
    network = account.steps.network
    if step := account.regulators.get(protein):
        verb = VERBS[step.sign] if network.directed[step.arc] else "Binds"
        return f"{verb} {network.label(step.head)}, which is on a route."
    if protein in account.terminals:
        return ""
    before, after = (
        ", ".join(sorted(map(network.label, side[protein])))
        for side in (account.entering, account.leaving)
    )
    return f"On a route, after {before} and before {after}."


def _evidence(problem: Problem, step: Step) -> list[dict[str, None]]:
    """Which networks have a step, and the evidence and the publications that they give for it."""
    interactome, signed = problem.network, problem.signed_network
    ends = [step.tail, step.head]
    stated = {"interactome": evidence_of_arc(interactome, *interactome.ids[ends])}
    if signed is not None:
        spelled = spelled_in(interactome.original, signed.original)
        stated["signed network"] = evidence_of_arc(signed, *(spelled.get(end, "") for end in ends))
    found: list[dict[str, None]] = [{}, {}, {}]
    for name, texts in stated.items():
        if texts is not None:
            for items, new in zip(found, [[name], *texts], strict=True):
                items.update(dict.fromkeys(new))
    return found
