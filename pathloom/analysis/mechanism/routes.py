"""The best-supported routes from the sources, along which every sign and every time agrees."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.special import expit, logit

from pathloom.analysis.mechanism.beliefs import WEIGHTS, grounds
from pathloom.analysis.mechanism.evidence import (
    ACTIVITY,
    DIRECT,
    EXPRESSION,
    NEVER,
    SITES,
    STRONG,
    Evidence,
)
from pathloom.analysis.mechanism.wiring import Arcs, Wiring
from pathloom.model.network import Floats, Ints, Mask

# A step's cost rises so steeply as its merit falls that several strong ones beat a weak shortcut.
STEEPNESS, LEAST_MERIT = 1.5, 0.015
# A step to a protein that was measured to change counts for this share of its length.
CONFIRMED = 0.75
# A protein whose state is less sure than this carries no signal.
CARRIES = 0.7
# The merit of a step that clearly drives its head.
DRIVES = 0.25
# The merit of a textbook step, which costs 1.
TEXTBOOK = 0.6
# What a step adds to a route's length if it goes through a gene, or from a complex to a member.
INDIRECT = 1.5
# Nothing is surer than the data that it was calibrated on.
SUREST = 0.99


class Tree(NamedTuple):
    """The cost, the last arc (or -1) and the length of each node's cheapest route."""

    costs: Floats
    last: Ints
    lengths: Floats


@dataclass(frozen=True, eq=False)
class Routes:
    """Each node's state, and the steps that agree with those. ``sources`` has signs by node."""

    wiring: Wiring
    evidence: Evidence
    sources: Mapping[int, int]
    edge_cost: float
    # How likely each source is, where the data have a say in that.
    trust: Mapping[int, float] = field(default_factory=dict)

    @property
    def believed(self) -> dict[int, int]:
        return {node: sign for node, sign in self.sources.items() if self.trust.get(node, 1) > 0.5}

    @cached_property
    def grounds(self) -> pd.DataFrame:
        """What the source, the neighbours and the trend each add to a node's log odds."""
        return grounds(self.wiring, self.evidence, self.believed) * pd.Series(WEIGHTS)

    @cached_property
    def expected(self) -> Floats:
        """The log odds that each node went up, without its own measurements."""
        return self.grounds.to_numpy().sum(axis=1)

    @cached_property
    def is_fed_back(self) -> Mask:
        """Whether sites alone, and only later in a series, say the opposite of what is expected."""
        evidence = self.evidence
        is_late = (evidence.onsets[SITES] > 0) & ~evidence.clear[ACTIVITY]
        return is_late & (evidence.ways[SITES] * self.expected < -logit(CARRIES))

    @cached_property
    def odds(self) -> Floats:
        odds = np.where(self.is_fed_back, 0, self.evidence.odds) + self.expected
        for node, sign in self.sources.items():
            odds[node] = sign * logit(np.clip(self.trust.get(node, SUREST), 1 - SUREST, SUREST))
        return odds

    @cached_property
    def is_source(self) -> Mask:
        return np.isin(np.arange(len(self.odds)), list(self.sources))

    @cached_property
    def states(self) -> Ints:
        """What a protein's targets and sites clearly say; failing that, its likelier state."""
        said = np.sign(self.evidence.ways[DIRECT].sum(axis=0))
        states = np.where((said != 0) & ~self.is_fed_back, said, np.sign(self.odds)).astype(
            np.int64
        )
        states[list(self.sources)] = list(self.sources.values())
        return states

    @cached_property
    def confidence(self) -> Floats:
        return np.minimum(expit(self.states * self.odds), SUREST)

    @cached_property
    def is_measured(self) -> Mask:
        """Whether a protein's targets or sites clearly gave it its state."""
        return (self.evidence.ways[DIRECT] * self.states > 0).max(axis=0)

    @cached_property
    def possible(self) -> Arcs:
        """The steps that the measurements allow, whatever the states of their ends."""
        wiring, evidence = self.wiring, self.evidence
        written, parts = wiring.transcription, wiring.parts
        written = written[(evidence.ways[EXPRESSION] * self.states > 0)[written.heads]]
        change = np.tanh(np.abs(evidence.scores[EXPRESSION, written.heads]) / STRONG[EXPRESSION])
        arcs = wiring.signalling + replace(written, merit=written.merit * change)
        arcs += parts[evidence.clear[ACTIVITY, parts.heads]]
        carries = ~evidence.unexpressed | self.is_source
        return arcs[carries[arcs.tails] & carries[arcs.heads] & (arcs.merit >= LEAST_MERIT)]

    @cached_property
    def arcs(self) -> Arcs:
        """The possible steps whose signs agree with the states: the best of each pair, sorted."""
        arcs, states = self.possible, self.states * ((self.confidence >= CARRIES) | self.is_source)
        arcs = arcs[states[arcs.tails] * arcs.signs * states[arcs.heads] > 0]
        arcs = arcs[np.argsort(-arcs.merit, kind="stable")]
        return arcs[np.unique(self._keys(arcs.tails, arcs.heads), return_index=True)[1]]

    @cached_property
    def costs(self) -> Floats:
        merit = self.arcs.merit / TEXTBOOK
        return self.edge_cost + merit**-STEEPNESS / self.confidence[self.arcs.heads] ** 2

    @cached_property
    def lengths(self) -> Floats:
        """How much each step takes from a route's credibility. Every step takes something."""
        arcs = self.arcs
        is_own = self.is_measured & (self.evidence.clear[SITES] | ~self.evidence.echoes)
        confirmed = np.where(is_own[arcs.heads] | arcs.transcriptional, CONFIRMED, 1)
        lengths = confirmed * np.sqrt(self.edge_cost + 1 / arcs.merit) / self.confidence[arcs.heads]
        return lengths + INDIRECT * (arcs.transcriptional | (arcs.numbers < 0))

    @cached_property
    def is_loop(self) -> Mask:
        """Which arcs are negative feedback on a head that drives their tail, in one step or two."""
        known, count = self.wiring.signalling, len(self.odds)
        known = known[known.merit >= DRIVES]
        drives = csr_array((known.signs.astype(float), (known.tails, known.heads)), (count, count))
        back = (drives + drives @ drives)[self.arcs.heads, self.arcs.tails]
        return (back > 0) & (self.arcs.signs < 0) & ~self.is_measured[self.arcs.heads]

    @cached_property
    def onsets(self) -> Ints:
        """When each node was first clearly seen in its state, or NEVER. A source is first."""
        evidence = self.evidence
        onsets = np.where(evidence.ways * self.states > 0, evidence.onsets, NEVER)
        direct = onsets[DIRECT].min(axis=0)
        return np.where(self.is_source, 0, np.where(direct < NEVER, direct, onsets[EXPRESSION]))

    def cheapest(self, costs: Mapping[int, float], lengths: Mapping[int, float], time: int) -> Tree:
        """The routes that go on from the nodes with these ``costs`` and ``lengths``.

        They pass only what changed at this time, or at no known one.
        """
        arcs, root, starts = self.arcs, len(self.odds), np.array(list(costs), int)
        is_open = (self.onsets == time) | (self.onsets == NEVER)
        is_open[starts] = False
        usable = is_open[arcs.heads]
        tails = np.concatenate([arcs.tails[usable], np.full(len(starts), root)])
        heads = np.concatenate([arcs.heads[usable], starts])
        prices = np.concatenate([self.costs[usable], np.array(list(costs.values())) + 1e-9])
        graph = csr_array((prices, (tails, heads)), (root + 1, root + 1))
        totals, parents = dijkstra(graph, indices=root, return_predecessors=True)

        reached, last = np.flatnonzero((parents >= 0) & (parents < root)), np.full(root, -1)
        keys = self._keys(arcs.tails, arcs.heads)
        last[reached] = np.searchsorted(keys, self._keys(parents[reached], reached))
        length, steps = np.full(root, np.inf), self.lengths[last[reached]]
        length[starts] = [lengths[node] for node in starts]
        while np.isinf(length[reached]).any():
            length[reached] = length[parents[reached]] + steps
        return Tree(totals[:-1], last, length)

    def _keys(self, tails: Ints, heads: Ints) -> Ints:
        return tails.astype(np.int64) * len(self.odds) + heads
