"""Which routes make up the mechanism: those to what was measured, then the surest consequences."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

from pathloom.analysis.mechanism.evidence import ACTIVITY, EXPRESSION, NEVER
from pathloom.analysis.mechanism.routes import Routes, Tree
from pathloom.model.network import Floats, Ints
from pathloom.model.nodes import kinds_of

# The longest credible route. A textbook step is about 1.4 long, and one from a single paper 4.
LONGEST = 13.0
# A regulator earns all of that length with this score, and less with a weaker one.
STRONG_SCORE = 5.0
# A protein that explains no measurement is shown only with this confidence.
PREDICTED = 0.75
STIRRED = 1.0
# Besides the routes, a step between two members is shown if it costs no more than this.
STRONG_STEP = 2.5
FAIR_STEP = 12.0
# How many of the most changed genes are shown for the steps that their proteins take in turn.
GENES = 5
# Without a source, a protein shows at most this many of the steps that enter it.
INPUTS = 2
# What a route's cost takes from the log odds of its end, when consequences compete for room.
FAR = 0.15
# In that competition the measurements around a protein count this many times.
AROUND = 2
# Such a protein needs these log odds from the measurements around it.
BACKED = 0.4


@dataclass
class Selection:
    """The members, each with its route's cost and length and its time; and the arcs among them."""

    routes: Routes
    costs: dict[int, float]
    lengths: dict[int, float]
    times: dict[int, int]
    arcs: list[int] = field(default_factory=list)
    # The cost of the cheapest route to any node, member or not.
    reach: Floats = field(default_factory=lambda: np.array(np.inf))
    is_rooted: bool = True

    @classmethod
    def starting(cls, routes: Routes, costs: Mapping[int, float]) -> "Selection":
        times = {node: int(routes.onsets[node]) for node in costs}
        return cls(routes, dict(costs), dict(costs), times)

    def add(self, node: int, tree: Tree, time: int) -> None:
        """Add a node, and its route back to the first member."""
        while node not in self.costs:
            self.costs[node], self.lengths[node] = tree.costs[node], tree.lengths[node]
            self.times[node] = time
            self.arcs.append(tree.last[node])
            node = int(self.routes.arcs.tails[tree.last[node]])

    def would_fit(self, node: int, tree: Tree) -> bool:
        """Whether a mere consequence needs no new molecule, and is not just feedback."""
        routes, kinds = self.routes, kinds_of(self.routes.wiring.network)
        while node not in self.costs:
            if kinds[node] == "molecule" or routes.is_loop[tree.last[node]]:
                return False
            node = int(routes.arcs.tails[tree.last[node]])
        return True

    def onward(self) -> Ints:
        """The arcs between members that lead to a later time or a dearer route: no cycle."""
        routes, arcs = self.routes, self.routes.arcs
        members = sorted(self.costs, key=lambda node: (self.times[node], self.costs[node]))
        place = np.full(len(routes.odds), -1)
        place[members] = np.arange(len(members))
        is_onward = (place[arcs.tails] >= 0) & (place[arcs.tails] < place[arcs.heads])
        return np.flatnonzero(is_onward & ~routes.is_source[arcs.heads])


def select(
    routes: Routes, starts: Mapping[int, float], regulators: Ints, size: int, slack: float
) -> Selection:
    """Explain the ``regulators`` and the most changed genes, and fill up to ``size`` proteins.

    ``starts`` has the price of each source. A series is explained one time after another.
    """
    chosen, onsets = Selection.starting(routes, starts), routes.onsets
    genes, times = _signalling_genes(routes), np.unique(onsets[onsets < NEVER]).tolist()
    for done, time in enumerate(times):
        tree = routes.cheapest(chosen.costs, chosen.lengths, time)
        chosen.reach = np.minimum(chosen.reach, tree.costs)
        is_near = tree.lengths <= LONGEST
        is_due = is_near & (onsets == time)
        room = len(chosen.costs) + (size - len(chosen.costs)) // (len(times) - done)
        induced = genes[is_due[genes] & (tree.last[genes] >= 0)]
        induced = induced[routes.arcs.transcriptional[tree.last[induced]]]
        earned = np.sqrt(np.abs(routes.evidence.scores[ACTIVITY, regulators]) / STRONG_SCORE)
        explained = regulators[is_due[regulators] & (tree.lengths[regulators] <= LONGEST * earned)]
        for node in [*explained, *induced[: GENES // len(times) + 1]]:
            chosen.add(int(node), tree, time)
        for arc in _rivals(routes, explained, tree, slack):
            chosen.add(int(routes.arcs.tails[arc]), tree, time)
            chosen.arcs.append(arc)
        others = is_due & routes.is_measured
        # A consequence that nothing measured has no time of its own.
        if len(times) == 1:
            is_backed = routes.states * routes.grounds["neighbours"].to_numpy() > BACKED
            # A regulator whose targets were measured, and hardly moved, is no consequence.
            scores = routes.states * routes.evidence.scores[ACTIVITY]
            is_backed &= (scores == 0) | (scores >= STIRRED)
            is_protein = kinds_of(routes.wiring.network) == "protein"
            others |= is_near & is_backed & is_protein & (routes.confidence >= PREDICTED)
        for node in _by_worth(routes, np.flatnonzero(others), tree):
            if len(chosen.costs) >= room:
                break
            if routes.is_measured[node] or chosen.would_fit(node, tree):
                chosen.add(node, tree, time)
    onward = chosen.onward()
    chosen.arcs += np.setdiff1d(onward[routes.costs[onward] <= STRONG_STEP], chosen.arcs).tolist()
    return chosen


def select_unrooted(routes: Routes, starts: Mapping[int, float], regulators: Ints) -> Selection:
    """The changed regulators, and the strong steps between them and other measured proteins.

    The ``starts`` are sources that lead nowhere. Nothing is inferred.
    """
    arcs, onsets = routes.arcs, routes.onsets
    shown = regulators[routes.confidence[regulators] >= 0.5]
    chosen = Selection.starting(routes, dict.fromkeys([*starts, *shown.tolist()], 0.0))
    is_shown = np.isin(np.arange(len(onsets)), shown)
    usable = routes.is_measured[arcs.tails] & routes.is_measured[arcs.heads]
    usable &= (is_shown[arcs.tails] | is_shown[arcs.heads]) & ~routes.is_source[arcs.heads]
    usable &= (onsets[arcs.tails] <= onsets[arcs.heads]) & (routes.costs <= 2 * FAIR_STEP)
    graph = nx.DiGraph()
    for arc in sorted(np.flatnonzero(usable).tolist(), key=routes.costs.__getitem__):
        tail, head = int(arcs.tails[arc]), int(arcs.heads[arc])
        graph.add_nodes_from([tail, head])
        is_full = len(chosen.costs.keys() | {tail, head}) > len(starts) + 2 * len(shown)
        if not is_full and graph.in_degree(head) < INPUTS and not nx.has_path(graph, head, tail):
            graph.add_edge(tail, head)
            chosen.arcs.append(arc)
            for node in (tail, head):
                chosen.costs[node], chosen.times[node] = 0.0, int(onsets[node])
    chosen.reach, chosen.is_rooted = np.zeros(len(onsets)), False
    return chosen


def _rivals(routes: Routes, regulators: Ints, tree: Tree, slack: float) -> list[int]:
    """For each regulator, the last arc of its second route, if that costs little more."""
    arcs, found = routes.arcs, []
    for node in regulators:
        entering = np.flatnonzero(arcs.heads == node)
        tails = arcs.tails[entering]
        excess = tree.costs[tails] + routes.costs[entering] - tree.costs[node]
        is_rival = (excess <= slack) & (tree.costs[tails] < tree.costs[node])
        is_rival &= (entering != tree.last[node]) & (tree.lengths[tails] <= LONGEST)
        if is_rival.any() and not routes.is_source[node]:
            found.append(entering[is_rival][excess[is_rival].argmin()])
    return found


def _by_worth(routes: Routes, nodes: Ints, tree: Tree) -> list[int]:
    grounds = routes.grounds.take(nodes)
    odds = routes.evidence.odds[nodes] + grounds["source"] + AROUND * grounds["neighbours"]
    worth = routes.states[nodes] * odds.to_numpy() - FAR * tree.costs[nodes]
    return nodes[np.argsort(-worth, kind="stable")].tolist()


def _signalling_genes(routes: Routes) -> Ints:
    """The clearly changed genes whose proteins take a strong step, the most changed first."""
    arcs, evidence = routes.arcs, routes.evidence
    acting = np.unique(arcs.tails[(routes.costs <= FAIR_STEP) & ~arcs.transcriptional])
    genes = acting[evidence.ways[EXPRESSION, acting] * routes.states[acting] > 0]
    return genes[np.argsort(-np.abs(evidence.scores[EXPRESSION, genes]), kind="stable")]
