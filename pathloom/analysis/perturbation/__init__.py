"""What goes up and what goes down when proteins are switched off or on."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from pathloom.errors import listed
from pathloom.kernels.signed_walks import StrongestRoutes, signed_walk
from pathloom.methods.controls.wiring import DISPUTED, Arcs, input_shares, route_text
from pathloom.model.network import Floats, Mask, Network
from pathloom.model.nodes import members_of
from pathloom.model.regulons import Regulons
from pathloom.model.sites import split_site

LONGEST_ROUTE = 60
# Routes disagree if the weaker side carries at least this share of the whole.
CONFLICT = 0.2
# The chance that a step has the wrong sign: with the best evidence, added with none, and disputed.
LEAST_DOUBT, MORE_DOUBT, DISPUTED_DOUBT = 0.02, 0.1, 0.35
WAYS = {1: "up", -1: "down"}


def effects_of(circuit: Network, changes: Mapping[str, float]) -> pd.DataFrame:
    """The first response of each node of a signed network, before any feedback.

    ``changes`` has -1 for each id that is lost and 1 for each that is switched on. The columns are
    protein, effect (from -1 to 1), confidence, route and conflict.

    >>> arcs = [("PTEN", "PIP3", 0.9, -1), ("PIP3", "AKT1", 0.9, 1)]
    >>> effects_of(Network.from_arcs(arcs), {"PTEN": -1}).set_index("protein").route["AKT1"]
    'PTEN ⊣ PIP3 → AKT1'
    """
    start = np.zeros(circuit.protein_count)
    start[circuit.numbers(changes)] = list(changes.values())
    weights = circuit.sign * circuit.confidence * np.where(circuit.disputed, DISPUTED, 1)
    arcs = Arcs(circuit.tails, circuit.heads, weights, np.arange(circuit.arc_count))[weights != 0]
    shares = input_shares(arcs, np.ones(len(start)), inhibition=1)
    for node, members in members_of(circuit).items():
        # A complex needs each of its members.
        shares[(arcs.heads == node) & np.isin(arcs.tails, members[start[members] < 0])] = 1
    is_onward = _onward(arcs, shares, start != 0)
    arcs, shares = arcs[is_onward], shares[is_onward]
    arrived = signed_walk(arcs.tails, arcs.heads, shares, start, LONGEST_ROUTE)
    effects = np.array([float(f"{each:.3g}") for each in np.clip(arrived.net, -1, 1)])
    routes = StrongestRoutes(arcs.tails, arcs.heads, shares, start)
    doubt = np.where(
        circuit.disputed, DISPUTED_DOUBT, LEAST_DOUBT + MORE_DOUBT * (1 - circuit.confidence) ** 3
    )

    def way(node: int, sign: float) -> Arcs:
        return arcs[np.array(routes.arcs_to(node, sign) or [], int)]

    def text(route: Arcs) -> str:
        return route_text(circuit, int(route.tails[0]), route) if len(route.tails) else ""

    rows = []
    for node, (effect, total) in enumerate(zip(effects, arrived.total, strict=True)):
        route, agreement = way(node, effect), abs(arrived.net[node]) / (total or 1)
        sure = 0.5 + 0.5 * agreement * (1 - 2 * doubt[route.steps]).prod()
        conflict = ""
        if total and agreement <= 1 - 2 * CONFLICT:
            conflict = f"Up by {text(way(node, 1))}, but down by {text(way(node, -1))}."
        rows.append((round(sure, 2) if effect else np.nan, text(route) * bool(effect), conflict))
    table = pd.DataFrame(rows, columns=["confidence", "route", "conflict"])
    table.insert(0, "effect", effects)
    table.insert(0, "protein", pd.array(circuit.ids, str))
    return _strongest_first(table, "effect")


def _onward(arcs: Arcs, shares: Floats, changed: Mask) -> Mask:
    """The arcs that close no loop: within one, those that lead further from the change."""
    is_open = ~changed[arcs.heads]
    ends = arcs.tails[is_open], arcs.heads[is_open]
    graph = sparse.csr_array((1e-6 - np.log(np.abs(shares[is_open])), ends), (len(changed),) * 2)
    distance = dijkstra(graph, indices=np.flatnonzero(changed), min_only=True)
    loop = connected_components(graph, connection="strong")[1]
    is_further = distance[arcs.tails] < distance[arcs.heads]
    return np.asarray(is_open & (is_further | (loop[arcs.tails] != loop[arcs.heads])))


def effects_on_targets(
    effects: pd.DataFrame, regulons: Regulons, labels: Mapping[str, str]
) -> pd.DataFrame:
    """What the changed regulators do to their genes or sites, the most changed first.

    A target's effect is the mean over those of its regulators that have a row in ``effects``.
    """
    rows = regulons.table.merge(effects, left_on="regulator", right_on="protein")
    rows["push"] = rows["effect"] * np.sign(rows["weight"])
    counts = rows.groupby("target").size()
    rows = _strongest_first(rows[rows["push"] != 0], "push")
    rows = rows.assign(size=rows["push"].abs(), sure=rows["push"] * (2 * rows["confidence"] - 1))
    sums = rows.groupby("target")[["push", "size", "sure"]].sum()
    through: dict[str, list[str]] = {}
    for target, regulator in zip(rows["target"], rows["regulator"], strict=True):
        through.setdefault(target, []).append(labels[regulator])
    sums = _strongest_first(sums[sums["push"] != 0].reset_index(), "push")
    targets = sums["target"].tolist()
    table = pd.DataFrame({"protein": targets}, dtype=str)
    if regulons.target_kind == "sites":
        table = pd.DataFrame(map(split_site, targets), columns=["protein", "site"], dtype=str)
    return table.assign(
        effect=(sums["push"] / counts[targets].to_numpy()).round(4),
        confidence=(
            0.5 + 0.5 * (sums["sure"] * np.sign(sums["push"])).clip(0) / sums["size"]
        ).round(2),
        regulators=pd.array([listed(through[each], 4) for each in targets], str),
    )


def compared(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Two interventions side by side, with what tells them apart best at the top.

    ``separation`` is the difference of the effects, each discounted by its doubt.
    """
    both = first.merge(second, on="protein", suffixes=("", "_versus"))
    one, other = (
        both[f"effect{side}"] * (2 * both[f"confidence{side}"].fillna(1) - 1)
        for side in ("", "_versus")
    )
    table = both[["protein", "effect", "effect_versus", "confidence", "confidence_versus"]]
    return _strongest_first(table.assign(separation=(one - other).abs().round(4)), "separation")


def _strongest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.sort_values(column, key=lambda each: -each.abs(), kind="stable", ignore_index=True)
