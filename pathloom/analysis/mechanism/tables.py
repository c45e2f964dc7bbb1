"""A mechanism's tables: the ground of each state, its arcs, and what it leaves unexplained."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from pathloom.analysis.mechanism.evidence import ACTIVITY, DIRECT, EXPRESSION
from pathloom.analysis.mechanism.routes import SUREST, Routes
from pathloom.analysis.mechanism.selection import Selection
from pathloom.methods.assembly import shared_ranks
from pathloom.methods.causal.reporting import LEAST_ALTERNATIVE
from pathloom.methods.causal.states import Question
from pathloom.methods.causal.unexplained import reasons_table, unexplained
from pathloom.model.network import Ints

WAYS = {1: "up", -1: "down"}
# A box has room for this many sites, the most changed first.
SITES_SHOWN = 4


def protein_columns(
    routes: Routes, members: Ints, induced: Ints, times: Sequence[str], states: Ints | None = None
) -> dict[str, Any]:
    """The columns value, basis, confidence, measured, conflict and sites.

    A gene's own change is a basis only for the ``induced``, which a transcriptional step enters.
    """
    evidence = routes.evidence
    states = routes.states[members] if states is None else states
    agrees = evidence.ways[:, members] * states > 0
    is_measured = agrees[DIRECT].any(axis=0) | (agrees[EXPRESSION] & np.isin(members, induced))
    sites = evidence.sites[evidence.sites["node"].isin(members)]
    sites = sites.take(np.argsort(-sites["z"].abs().to_numpy(float), kind="stable"))
    own: dict[int, list[Any]] = {node: [] for node in members.tolist()}
    for site in sites.itertuples():
        own[site.node].append(site)

    measured, conflicts, shown = [], [], []
    for node, state in zip(members.tolist(), states.tolist(), strict=True):
        said = _measurements(routes, node, own[node], times)
        backing, against = ([text for way, text in said if way == s] for s in (state, -state))
        measured.append("; ".join(backing))
        ground = "; ".join(backing) or (
            "as the source" if node in routes.sources else "by its route"
        )
        conflict = f"{WAYS[state].capitalize()} ({ground}), but {'; '.join(against)}."
        conflicts.append(conflict if against else "")
        shown.append("; ".join(map(_change, own[node][:SITES_SHOWN])))
    return {
        "value": np.where(evidence.clear[ACTIVITY], evidence.scores[ACTIVITY], np.nan)[members],
        "basis": pd.array(np.where(is_measured, "measured", "inferred"), str),
        "confidence": expit(states * routes.odds[members]).clip(1 - SUREST, SUREST).round(3),
        "measured": pd.array(measured, str),
        "conflict": pd.array(conflicts, str),
        "sites": pd.array(shown, str),
    }


def _change(site: Any) -> str:
    return f"{site.site} {WAYS[np.sign(site.z)]}"


def _measurements(
    routes: Routes, node: int, sites: list[Any], times: Sequence[str]
) -> list[tuple[int, str]]:
    """Each clear measurement of a protein: the state that it suggests, and it in words."""
    evidence, said = routes.evidence, []

    def when(time: int) -> str:
        return f" by {times[time]}" if times else ""

    if way := evidence.ways[ACTIVITY, node]:
        score, time = evidence.scores[ACTIVITY, node], evidence.onsets[ACTIVITY, node]
        said.append((way, f"its targets say {WAYS[way]}{when(time)}, with a score of {score:.1f}"))
    for site in sites:
        role = "activating" if site.effect > 0 else "inhibitory"
        said.append((np.sign(site.z * site.effect), f"{role} {_change(site)}{when(site.time)}"))
    if way := evidence.ways[EXPRESSION, node]:
        said.append((way, f"its gene is {WAYS[way]}{when(evidence.onsets[EXPRESSION, node])}"))
    return said


def edge_tables(chosen: Selection, slack: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges and their alternatives. A score is an arc's share of the routes into its head."""
    routes, reach = chosen.routes, chosen.reach
    arcs, network = routes.arcs, routes.wiring.network
    is_chosen = np.isin(np.arange(len(arcs)), chosen.arcs)
    is_other = np.isin(arcs.heads, arcs.heads[is_chosen]) & (reach[arcs.tails] < reach[arcs.heads])
    rows = np.flatnonzero(is_chosen | is_other)
    arcs, costs = arcs[rows], reach[arcs.tails[rows]] + routes.costs[rows]
    best = np.full(len(reach), np.inf)
    np.minimum.at(best, arcs.heads, costs)
    weights = np.exp((best[arcs.heads] - costs) / max(slack, 1e-6))
    shares = (weights / np.bincount(arcs.heads, weights)[arcs.heads]).round(3)
    sure = np.minimum(routes.confidence[arcs.tails], routes.confidence[arcs.heads])
    columns = {
        "tail": pd.array(network.ids[arcs.tails], str),
        "head": pd.array(network.ids[arcs.heads], str),
        "rank": -(shares * sure).round(3),
        "score": shares,
        "directed": True,
        "sign": arcs.signs.astype(np.int64),
        "disputed": np.append(network.disputed, False)[arcs.numbers],
        "transcriptional": arcs.transcriptional,
        "both_signs": False,
        "agreement": pd.array(np.where(shares >= 0.5, "usual", "occasional"), str),
    }
    table = pd.DataFrame(columns)
    edges = table[is_chosen[rows]].sort_values("rank", kind="stable", ignore_index=True)
    edges["rank"] = shared_ranks(edges["rank"])
    others = table.loc[
        ~is_chosen[rows] & (shares >= LEAST_ALTERNATIVE), ["tail", "head", "sign", "score"]
    ]
    return edges, others.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def unexplained_table(chosen: Selection, regulators: Ints) -> pd.DataFrame:
    """The changed regulators that no route reaches, down to the weakest that was tried."""
    routes = chosen.routes
    evidence, ids, arcs = routes.evidence, routes.wiring.network.ids, routes.possible
    scores = evidence.scores[ACTIVITY]
    state = np.zeros(len(ids), np.int64)
    members = list(chosen.costs if chosen.is_rooted else routes.sources)
    state[members] = routes.states[members]
    if routes.sources:
        values = np.zeros(len(ids))
        values[regulators] = scores[regulators]
        ends = routes.is_source, np.zeros(len(ids), bool), state * routes.is_source
        question = Question(arcs.tails, arcs.heads, arcs.signs, values, *ends, 0, 0)
        found = {node: (why, by) for node, why, by in unexplained(question, state)}
    else:
        found = dict.fromkeys(regulators.tolist(), ("no cause", -1))
    changed = evidence.changed_regulators()
    least = np.abs(scores[regulators]).min(initial=np.inf)
    for node in changed[(np.abs(scores[changed]) >= least) & (state[changed] == 0)].tolist():
        if evidence.unexpressed[node]:
            found[node] = "not expressed", -1
        elif evidence.echoes[node]:
            found[node] = "shared targets", -1
    rows = [(ids[n], scores[n], why, ids[by] if by >= 0 else "") for n, (why, by) in found.items()]
    return reasons_table(sorted(rows, key=lambda row: -abs(row[1])))
