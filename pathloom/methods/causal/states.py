"""The causal problem as a graph with one node for each protein and state.

Every protein with a state pays for exactly one arc, so an answer's objective depends only on its
set of nodes. The task is then to find the lightest set that the root reaches from within, and that
holds no node together with its twin, the same protein in the other state.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from pathloom.model.network import Floats, Ints, Mask

ROOT = 0
# Weights are whole numbers, so that equal answers compare equal. The greatest is about this.
GREATEST_WEIGHT = 2**40


class Question(NamedTuple):
    """Signed arcs, and for each protein its value and whether a signal may start there."""

    tails: Ints
    heads: Ints
    signs: Ints
    # Zero for a protein that is not a target.
    values: Floats
    is_source: Mask
    is_candidate: Mask
    # The state in which a source or a candidate starts a signal; zero if either will do.
    given: Ints
    edge_cost: float
    source_cost: float


class Graph(NamedTuple):
    """What the kernels see. Node ``n`` has the twin ``n ^ 1``; a negative weight is a prize."""

    weight: Ints
    out_start: Ints
    out_nodes: Ints
    in_start: Ints
    in_nodes: Ints


class States(NamedTuple):
    graph: Graph
    # For each node, its protein (-1 for the root and for the price of a candidate) and state.
    protein: Ints
    state: Ints
    # Beside ``graph.out_nodes``: the tail, and the question's arc, or -1 where a signal starts.
    tails: Ints
    arcs: Ints
    # What a weight of 1 adds to the objective.
    unit: float
    # The weight of one arc.
    step: int


def state_graph(question: Question) -> States:
    """The nodes that lie between the root and a prize."""
    count = len(question.values)
    tails, heads, arcs = state_arcs(question)
    weight, unit, step = _weights(question)
    reached = reached_from(tails, heads, np.array([ROOT]), len(weight))
    useful = reached & reached_from(heads, tails, np.flatnonzero(weight < 0), len(weight))
    useful[ROOT] = True
    nodes = np.flatnonzero(np.repeat(useful[::2] | useful[1::2], 2))
    number = np.zeros(len(weight), np.int32)
    number[nodes] = np.arange(len(nodes))

    kept = np.flatnonzero(useful[tails] & useful[heads])
    kept = kept[np.argsort(tails[kept], kind="stable")]
    tails, heads = number[tails[kept]], number[heads[kept]]
    graph = Graph(
        np.where(useful, weight, step)[nodes],
        _starts(tails, len(nodes)),
        heads,
        _starts(heads, len(nodes)),
        tails[np.argsort(heads, kind="stable")],
    )
    protein = np.where(nodes // 2 <= count, nodes // 2 - 1, -1)
    state = 1 - 2 * (nodes % 2)
    return States(graph, protein, state, tails, arcs[kept], unit, step)


def node_of(proteins: Ints, states: Ints) -> Ints:
    """Nodes before the graph is cut down. Those for candidates' prices follow the proteins'."""
    return 2 * proteins.astype(np.int64) + 2 + (states < 0)


def state_arcs(question: Question) -> tuple[Ints, Ints, Ints]:
    """Tails and heads as ``node_of`` numbers them, and the question's arc behind each."""
    inner = np.flatnonzero(~question.is_source[question.heads])
    tails = node_of(question.tails[inner], np.ones(len(inner), int))
    heads = node_of(question.heads[inner], question.signs[inner])
    allowed = np.column_stack([question.given >= 0, question.given <= 0])
    sources = np.flatnonzero(allowed & question.is_source[:, None]) + 2
    candidates = np.flatnonzero(allowed & question.is_candidate[:, None]) + 2
    prices = candidates + 2 * len(question.values)
    from_root = np.full(len(sources) + len(prices), ROOT)
    return (
        np.concatenate([tails, tails ^ 1, from_root, prices]),
        np.concatenate([heads, heads ^ 1, sources, prices, candidates]),
        np.concatenate([inner, inner, np.full(len(from_root) + len(prices), -1)]),
    )


def _weights(question: Question) -> tuple[Ints, float, int]:
    values = question.values
    is_fixed = question.is_source & (question.given != 0)
    greatest = max(np.abs(values).max(initial=0), question.edge_cost, question.source_cost)
    unit = (greatest or 1.0) / GREATEST_WEIGHT
    # Even free arcs weigh a little, so that an answer has none that it does not need.
    step = max(round(question.edge_cost / unit), 1)
    gain = np.rint(np.where(is_fixed, 0, values) / unit).astype(np.int64)
    cost = np.where(question.is_source, 1, step)
    proteins = np.column_stack([cost - gain, cost + gain]).ravel()
    prices = np.full(len(proteins), max(round(question.source_cost / unit) - step, 1))
    return np.concatenate([[0, step], proteins, prices]), float(unit), step


def reached_from(tails: Ints, heads: Ints, starts: Ints, count: int) -> Mask:
    tails = np.concatenate([tails, np.full(len(starts), count)])
    ends = tails, np.concatenate([heads, starts])
    matrix = csr_array((np.ones(len(tails)), ends), shape=(count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[breadth_first_order(matrix, count, return_predecessors=False)] = True
    return reached[:count]


def _starts(ends: Ints, count: int) -> Ints:
    return np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=count))]).astype(np.int32)
