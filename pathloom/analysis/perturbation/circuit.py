"""The signed steps over which an intervention spreads: a result's, and those that lead into it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.kernels.signed_walks import StrongestRoutes
from pathloom.methods.controls.wiring import Arcs, signed_steps
from pathloom.methods.steps import Steps
from pathloom.model.network import Ints, Mask, Network, cost_of
from pathloom.result import Result

# A changed protein is joined to this many of the result's, over at most this many steps each.
ENTRIES, MOST_STEPS = 3, 4
# A way in is left out if it has less than this share of the strength of the best one.
WEAKEST_ENTRY = 0.1
# The evidence for a step that the result has and the signed network lacks.
OWN_EVIDENCE = 0.5


def circuit_of(result: Result, steps: Steps, changed: Collection[str]) -> Network:
    """A network whose confidences are the evidence for its signs.

    Where the result only says that two proteins interact, the signed network says how.
    """
    network, edges = steps.network, result.edges
    is_signed = ((edges["sign"] != 0) & edges["directed"]).to_numpy(bool)
    numbers = pd.Index(network.ids)
    tails, heads = (numbers.get_indexer(edges[end]) for end in ("tail", "head"))
    is_known = (tails >= 0) & (heads >= 0)
    along = np.where(is_known, network.find_arcs(tails, heads), -1)
    against = np.where(is_known, network.find_arcs(heads, tails), -1)
    evidence = np.append(steps.evidence, 0)[along]
    own = edges.reindex(columns=["tail", "head", "sign"]).assign(
        confidence=np.where(evidence > 0, evidence, OWN_EVIDENCE),
        disputed=edges.get("disputed", False),
    )
    known, inside = signed_steps(steps), network.mask(result.proteins["protein"])
    arcs = [np.intersect1d(known.steps, np.r_[along[~is_signed], against[~is_signed]])]
    for protein in np.flatnonzero(network.mask(changed)).tolist():
        arcs.append(_entries(steps, known, inside, protein))
    added = np.unique(np.concatenate(arcs))
    others = pd.DataFrame(
        {
            "tail": network.ids[network.tails[added]],
            "head": network.ids[network.heads[added]],
            "sign": network.sign[added],
            "confidence": steps.evidence[added],
            "disputed": network.disputed[added],
        }
    )
    table = pd.concat([own[is_signed], others]).drop_duplicates(["tail", "head"])
    # Arcs from a protein to itself are dropped, so these only see to it that each has a number.
    everyone = [*result.proteins["protein"], *changed]
    loops = {"tail": everyone, "head": everyone, "sign": 0, "confidence": 1.0, "disputed": False}
    table = pd.concat([table, pd.DataFrame(loops)])
    table = table.assign(cost=cost_of(table["confidence"].to_numpy(float)), directed=True)
    return replace(Network.from_table(table), names=network.names, nodes=network.nodes)


def _entries(steps: Steps, known: Arcs, inside: Mask, protein: int) -> Ints:
    """The steps from a protein to its complexes in the result, and of its best ways into that."""
    is_own = known.tails == protein
    complexes = known.steps[is_own & inside[known.heads] & steps.membership[known.steps]]
    known = known[is_own | ~inside[known.tails]]
    start = 1.0 * (np.arange(len(inside)) == protein)
    routes = StrongestRoutes(known.tails, known.heads, known.weights, start)
    ways = [
        np.array(arcs)
        for end in np.flatnonzero(inside).tolist()
        for sign in (1, -1)
        if (arcs := routes.arcs_to(end, sign)) and len(arcs) <= MOST_STEPS
    ]
    strengths = np.array([np.abs(known.weights[way]).prod() for way in ways])
    best = np.argsort(-strengths, kind="stable")[:ENTRIES]
    kept = (ways[at] for at in best if strengths[at] >= WEAKEST_ENTRY * strengths[best[0]])
    return np.concatenate([complexes, *(known.steps[way] for way in kept)])
