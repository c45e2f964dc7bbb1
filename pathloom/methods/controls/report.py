"""A screen as a result: the best proposals, each with its route to the readout and its ground."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathloom.errors import listed
from pathloom.kernels.signed_walks import StrongestRoutes
from pathloom.knowledge.memberships import memberships_of, record_knowledge
from pathloom.methods.assembly import from_proteins, shared_ranks
from pathloom.methods.controls.screen import Screen, allies
from pathloom.methods.controls.wiring import REGULON_EVIDENCE, Arcs, route_text
from pathloom.methods.steps.evidence import add_evidence
from pathloom.model.compounds import in_words
from pathloom.model.network import Mask
from pathloom.problem import Problem
from pathloom.result import Result

# A route that has less say than this in a protein's direction is not its ground.
LEAST_SAY = 0.1
MOST_PARTNERS = 3
# The routes that are shown pass the proteins of up to this rank at no cost.
FREE_RANK = 50
CHANGES = {-1: "lower", 1: "raise"}


class Edge(NamedTuple):
    tail: int
    head: int
    rank: int
    # 0 for two proteins that are only known to bind.
    sign: int
    step: int


@dataclass(frozen=True)
class Ground:
    """Why a protein is proposed: its own route, or else the partners that have one."""

    basis: str
    # From the protein, or from its first partner, to the readout.
    arcs: Arcs
    partner: int | None
    route: str
    reason: str


def by_steps(readout: str, knock_out: float, route: str) -> str:
    return f"Its loss should {CHANGES[np.sign(knock_out)]} {readout}, by the curated steps {route}."


class Grounds:
    """The ground of any protein of a screen."""

    def __init__(self, problem: Problem, screen: Screen, readout: str = "the readout") -> None:
        self._screen, self._network, self._readout = screen, screen.steps.network, readout
        self._allies = allies(screen.steps, problem.network)
        self._ends = np.isin(np.arange(self._network.protein_count), problem.targets)
        self._routes = _routes_to_show(problem, screen, self._ends)

    def own_route(self, protein: int, least_say: float = LEAST_SAY) -> Arcs | None:
        sign = np.sign(self._screen.direction[protein])
        if self._screen.by_routes[protein] * sign <= least_say:
            return None
        arcs = self._routes.arcs_to(protein, sign)
        return None if arcs is None else self._screen.arcs[np.array(arcs[::-1], int)]

    def of(self, protein: int) -> Ground:
        screen, network = self._screen, self._network
        sign = int(np.sign(screen.direction[protein]))
        says = f"Its loss should {CHANGES[-sign]} {self._readout}"
        if (arcs := self.own_route(protein)) is not None:
            text = route_text(network, protein, arcs)
            return Ground("curated", arcs, None, text, by_steps(self._readout, -sign, text))
        own = slice(*self._allies.indptr[protein : protein + 2])
        partners, weights = self._allies.indices[own], self._allies.data[own]
        say = np.where(
            self._ends[partners], screen.readout == "activity", screen.by_routes[partners]
        )
        worth = weights * np.minimum(say * sign, 1) * (say * sign > LEAST_SAY)
        best = partners[np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)]].tolist()
        none = screen.arcs[np.empty(0, int)]
        for at, partner in enumerate(best[:MOST_PARTNERS]):
            if (arcs := none if self._ends[partner] else self.own_route(partner)) is not None:
                names = listed(map(network.label, best[at:]), MOST_PARTNERS)
                text = f"{network.label(protein)} — {route_text(network, partner, arcs)}"
                reason = f"{says}, if it works with its binding partners {names}."
                return Ground("inferred", arcs, partner, text, reason)
        reason = f"{says}, to judge by its GO terms, its gene sets and distant routes."
        return Ground("inferred", none, None, "", reason)


def _routes_to_show(problem: Problem, screen: Screen, ends: Mask) -> StrongestRoutes:
    """They keep to strong, well-cited activations among the proteins that matter.

    Costs are squared, so that several good steps are preferred to one weak shortcut.
    """
    arcs, steps, ranked = screen.arcs, screen.steps, screen.ranked()
    ranks = np.full(len(screen.scores), len(screen.scores))
    ranks[ranked], ranks[problem.sources], ranks[problem.targets] = np.arange(len(ranked)), 0, 0
    detour = steps.stands_for @ np.log(np.maximum(ranks / FREE_RANK, 1))
    evidence = np.where(arcs.steps >= 0, steps.evidence[arcs.steps], REGULON_EVIDENCE)
    weak, uncited = (
        np.log(np.clip(np.abs(each), 1e-9, 1)) ** 2 for each in (arcs.weights, evidence)
    )
    costs = 0.3 + weak / 5 + uncited + (detour[arcs.heads] + (arcs.weights < 0)) / 2
    return StrongestRoutes(
        arcs.heads, arcs.tails, np.sign(arcs.weights) * np.exp(-costs), 1.0 * ends
    )


def report(problem: Problem, screen: Screen, top: int) -> Result:
    network, ranked = screen.steps.network, screen.ranked()
    ranks, explain = shared_ranks(screen.scores[ranked]), Grounds(problem, screen)
    grounds = {protein: explain.of(protein) for protein in ranked[:top].tolist()}
    given = np.union1d(problem.targets, problem.sources).tolist()
    rank_of = dict.fromkeys(given, 1) | dict(zip(grounds, ranks.tolist(), strict=False))
    asked = set(rank_of)
    edges = _edges(problem, explain, grounds, rank_of)
    for tail, head, rank, *_ in edges:
        rank_of.setdefault(tail, rank)
        rank_of.setdefault(head, rank)
    members = sorted(rank_of, key=lambda node: (rank_of[node], node not in given))
    result = from_proteins(
        replace(problem, network=network),
        np.array(members),
        np.array([rank_of[node] for node in members]),
        cut_in_tie=bool(len(ranked) > top and ranks[top] == ranks[top - 1]),
    )
    result.proteins.loc[[node not in asked for node in members], "role"] = "route"
    result.proteins = result.proteins.join(_predictions(screen, members, grounds))
    _add_compounds(result, problem, {network.ids[node]: network.label(node) for node in members})
    result.edges = _edge_table(problem, screen, result, edges)
    result.extras["screen"] = pd.DataFrame(
        {
            "protein": pd.array(network.ids[ranked], str),
            "rank": ranks,
            "knock_out": -np.sign(screen.direction[ranked]).astype(np.int64),
            "confidence": screen.confidence[ranked].round(2),
            "score": screen.scores[ranked],
        }
    )
    names = listed(sorted(map(network.label, problem.targets)), 4)
    after = listed(sorted(map(network.label, problem.sources)), 4)
    result.details["readout"] = screen.readout
    title = f"What controls the {screen.readout} of {names}" + f" after {after}" * bool(after)
    result.details["title"] = title
    result.notes += [f"The readout is the {screen.readout} of {names}.", *_notes(problem, screen)]
    used = ["signed_network"] * (problem.signed_network is not None) + list(memberships_of(problem))
    used += ["regulons"] * bool((screen.arcs.steps < 0).any())
    record_knowledge(result, problem, used, {"annotations", "gene_sets"})
    return result


def _edges(
    problem: Problem, explain: Grounds, grounds: dict[int, Ground], rank_of: dict[int, int]
) -> list[Edge]:
    """The stimulus's routes, and then each proposal's. An edge has the rank of its first."""
    edges: dict[tuple[int, int], Edge] = {}

    def add(arcs: Arcs | None, rank: int) -> None:
        for tail, head, weight, step in () if arcs is None else arcs.rows():
            edges.setdefault((tail, head), Edge(tail, head, rank, 1 if weight > 0 else -1, step))

    for source in problem.sources.tolist():
        add(explain.own_route(source, 0), 1)
    for protein, ground in grounds.items():
        add(ground.arcs, rank_of[protein])
    for protein, ground in grounds.items():
        pair = (protein, ground.partner)
        if ground.partner is not None and not {pair, pair[::-1]} & edges.keys():
            edges[protein, ground.partner] = Edge(protein, ground.partner, rank_of[protein], 0, -1)
    return sorted(edges.values(), key=lambda edge: edge.rank)


def _predictions(screen: Screen, members: list[int], grounds: dict[int, Ground]) -> pd.DataFrame:
    rows = [
        (screen.scores[node], -np.sign(screen.direction[node]), screen.confidence[node].round(2))
        if node in grounds
        else (np.nan, 0, np.nan)
        for node in members
    ]
    table = pd.DataFrame(rows, columns=["score", "knock_out", "confidence"])
    for name in ("basis", "route", "reason"):
        texts = [getattr(grounds[node], name) if node in grounds else "" for node in members]
        table[name] = pd.array(texts, str)
    return table.astype({"knock_out": np.int64})


def _edge_table(
    problem: Problem, screen: Screen, result: Result, edges: list[Edge]
) -> pd.DataFrame:
    network = screen.steps.network
    tails, heads, ranks, signs, steps = np.array(edges, np.int64).reshape(-1, 5).T
    is_regulon = (steps < 0) & (signs != 0)
    # An interaction may be listed in one direction only.
    either_way = np.maximum(network.find_arcs(tails, heads), network.find_arcs(heads, tails))
    steps = np.where(signs == 0, either_way, steps)
    table = pd.DataFrame(
        {
            "tail": pd.array(network.ids[tails], str),
            "head": pd.array(network.ids[heads], str),
            "rank": ranks,
            "score": np.where(is_regulon, REGULON_EVIDENCE, network.confidence[steps]),
            "directed": signs != 0,
            "sign": signs,
            "disputed": network.disputed[steps] & (signs != 0) & ~is_regulon,
            "transcriptional": network.transcriptional[steps] & (signs != 0) | is_regulon,
        }
    )
    stated = replace(result, edges=table[~is_regulon].copy())
    add_evidence(stated, problem, screen.steps, steps[~is_regulon])
    evidence = stated.edges.drop(columns=table.columns)
    blanks = {name: False if kind.kind == "b" else "" for name, kind in evidence.dtypes.items()}
    evidence = evidence.reindex(table.index).fillna(blanks | {"stated_by": "regulons"})
    return table.join(evidence.astype(stated.edges.dtypes[evidence.columns]))


def _add_compounds(result: Result, problem: Problem, labels: dict[str, str]) -> None:
    proteins = result.proteins
    proteins["compounds"] = ""
    if problem.compounds is not None:
        proposed = proteins["protein"][proteins["role"] == "intermediate"]
        result.extras["compounds"] = tools = problem.compounds.for_proteins(proposed, labels)
        proteins["compounds"] = in_words(tools, proteins["protein"])


def _notes(problem: Problem, screen: Screen) -> Iterator[str]:
    network = screen.steps.network
    if len(lone := np.setdiff1d(problem.targets, screen.arcs.heads)):
        yield (
            f"Nothing is known to control the {screen.readout} of "
            f"{listed(sorted(map(network.label, lone)))}, so there are no routes to show for it."
        )
    if len(idle := problem.sources[screen.by_routes[problem.sources] == 0]):
        names = listed(sorted(map(network.label, idle)))
        yield f"No signed route leads to the readout from these sources: {names}."
