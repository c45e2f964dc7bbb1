"""Solve a question: the best answer, a lower bound, and how often good answers use each part."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from pathloom.methods.causal.proof import TOLERANCE, lower_bound
from pathloom.methods.causal.search import Search
from pathloom.methods.causal.states import ROOT, Question, States, state_graph
from pathloom.model.network import Floats, Ints, Mask

# Each near-optimal set of proteins is wired at random often enough to give about this many answers.
WIRINGS = 200


class Solution(NamedTuple):
    # For each protein: its state or 0, and whether the signal starts there.
    state: Ints
    starts: Mask
    # The chosen arcs, those nearest the sources first.
    arcs: Ints
    objective: float
    bound: float
    # The share of near-optimal answers with each arc, and with each protein up and down.
    arc_frequency: Floats
    state_frequency: Floats
    # The number of near-optimal sets of proteins.
    answers: int


def solve(
    question: Question, runs: int, slack: float, seconds: float | None, seed: int
) -> Solution:
    """``slack`` is in arcs, and ``seconds`` is the time that a full proof may take."""
    states = state_graph(question)
    search = Search(states.graph, states.step, seed)
    search.explore(runs)
    bound = lower_bound(search, seconds)
    gap = (search.least - bound) * states.unit

    near, best = search.answers(slack * states.step + TOLERANCE), search.answers(0)
    node_frequency = near.mean(axis=0)
    # Of equally good answers, the one that has the most in common with the others.
    answer = best[np.argmax(best @ (node_frequency - 0.5))]
    uses, wirings = _random_wirings(states, near, np.random.default_rng(seed))
    chosen = _shallowest_wiring(states, answer, uses)
    uses[chosen] += 1

    count, heads = len(question.values), states.graph.out_nodes
    is_arc = states.arcs >= 0
    state, starts = np.zeros(count, np.int64), np.zeros(count, bool)
    entered = heads[chosen][states.protein[heads[chosen]] >= 0]
    state[states.protein[entered]] = states.state[entered]
    starts[states.protein[entered]] = True
    arcs = states.arcs[chosen[is_arc[chosen]]]
    starts[question.heads[arcs]] = False
    state_frequency = np.zeros((count + 1, 2))
    state_frequency[states.protein, np.arange(len(answer)) % 2] = node_frequency

    # A source with a sign has that state, whether or not anything follows from it.
    fixed = question.is_source & (question.given != 0)
    state[fixed], starts[fixed] = question.given[fixed], True
    state_frequency[np.flatnonzero(fixed), (state[fixed] < 0).astype(int)] = 1
    objective = float(
        np.abs(question.values) @ np.abs(np.sign(question.values) - state)
        + question.edge_cost * len(arcs)
        + max(question.source_cost, question.edge_cost) * (starts & ~question.is_source).sum()
    )
    arc_uses = np.bincount(states.arcs[is_arc], uses[is_arc], len(question.tails))
    frequencies = arc_uses / (wirings + 1), state_frequency[:count]
    return Solution(state, starts, arcs, objective, objective - gap, *frequencies, len(near))


def _random_wirings(states: States, sets: Mask, random: np.random.Generator) -> tuple[Ints, int]:
    """How many wirings use each arc, and how many there are.

    Any tree that spans a set is an equally good answer. These are the trees of shortest routes
    under random lengths, all found in one search through copies of the sets that share a root.
    """
    used = np.flatnonzero(sets.any(axis=0))
    place = np.full(sets.shape[1], -1)
    place[used] = np.arange(len(used))
    tails, heads = place[states.tails], place[states.graph.out_nodes]
    arcs = np.flatnonzero((tails >= 0) & (heads >= 0))
    copies = np.tile(sets[:, used], (-(-WIRINGS // len(sets)), 1))
    copy, at = np.nonzero(copies[:, tails[arcs]] & copies[:, heads[arcs]])
    arcs = arcs[at]
    tails = np.where(tails[arcs] == ROOT, ROOT, copy * len(used) + tails[arcs])
    heads = copy * len(used) + heads[arcs]
    lengths = csr_array((random.exponential(size=len(arcs)), (tails, heads)), (copies.size,) * 2)
    _, parents = dijkstra(lengths, indices=ROOT, return_predecessors=True)
    return np.bincount(arcs[parents[heads] == tails], minlength=len(states.tails)), len(copies)


def _shallowest_wiring(states: States, answer: Mask, uses: Ints) -> Ints:
    """Reach each node in the fewest steps, by the most frequent of the arcs that do so."""
    tails, heads = states.tails, states.graph.out_nodes
    arcs = np.flatnonzero(answer[tails] & answer[heads])
    arcs = arcs[np.argsort(-uses[arcs], kind="stable")]
    reached, layers = np.arange(len(answer)) == ROOT, [arcs[:0]]
    while len(leaving := arcs[reached[tails[arcs]] & ~reached[heads[arcs]]]):
        nodes, first = np.unique(heads[leaving], return_index=True)
        reached[nodes] = True
        layers.append(leaving[first])
    return np.concatenate(layers)
