"""The integer programme of Zhao et al.: the heaviest subnetwork without loose ends."""

import time

import numpy as np
from pydantic import Field

from pathloom.errors import counted, listed
from pathloom.kernels.no_loose_ends import Answer, Graph, cheapest_subgraph
from pathloom.kernels.short_paths import MOST_STEPS, arcs_on_paths, steps_between
from pathloom.methods.assembly import from_arcs
from pathloom.methods.registry import method
from pathloom.methods.subnetworks import LengthOptions
from pathloom.model.network import Floats, Ints, Mask
from pathloom.model.pairs import pairs_of
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Zhao, Wang, Chen and Aihara (2008). Uncovering signal transduction networks from "
    "high-throughput data by integer linear programming. Nucleic Acids Research 36(9), e48."
)
PENALTIES = np.arange(20, -1, -1) / 20
MOST_PATHS = 10_000_000


class IlpOptions(LengthOptions):
    min_length: int = Field(6, ge=2, le=MOST_STEPS + 1)
    """The fewest proteins on a path, its ends included."""
    penalty: float | None = Field(None, ge=0, le=1)
    """The paper's lambda, which each interaction's confidence must repay. A higher one gives a
    smaller result. By default, the one that gives the most confidence per protein."""
    max_proteins: int = Field(50, ge=2, le=100_000)
    """While the penalty is being chosen, it is lowered no further once a result is larger."""
    budget: float = Field(60, gt=0, le=86_400)
    """How many seconds the solver may take before it settles for what it has."""


@method("ilp", CITATION)
def ilp(problem: Problem, options: IlpOptions) -> Result:
    """The most confident set of interactions in which no protein is a loose end.

    The network is first cut down to the simple paths of the given lengths from a source to a
    target. Interactions are then chosen, without direction, to minimise the sum of
    ``penalty - confidence``. Each source and target must have a chosen interaction, and any other
    protein none or at least two. Nothing requires the result to be in one piece. Unranked.

    >>> from pathloom import Network, run
    >>> arcs = [("R", "A", 0.9), ("A", "T", 0.9), ("R", "B", 0.2), ("B", "T", 0.9)]
    >>> found = run("ilp", Network.from_arcs(arcs), ["R"], ["T"], min_length=3, penalty=0.8)
    >>> sorted(found.proteins.protein), round(found.objective, 6)
    (['A', 'R', 'T'], -0.2)

    Only the interactions in doubt go to the solver, PuLP with HiGHS, which has a budget.
    """
    network, deadline = problem.network, time.monotonic() + options.budget
    arcs, is_listed = candidates(problem, options)
    if not len(arcs):
        return from_arcs(problem, arcs, notes=[options.why_empty()])
    ends, weights = np.array([network.tails[arcs], network.heads[arcs]]), network.confidence[arcs]
    terminals = np.union1d(problem.sources, problem.targets)
    is_terminal = np.zeros(network.protein_count, bool)
    is_terminal[_joined(terminals, ends)] = True
    penalty, answer, are_proved = _densest(ends, weights, is_terminal, options, deadline)

    chosen, notes = ends[:, answer.chosen], []
    if len(absent := terminals[~is_terminal[terminals]]):
        notes.append(
            f"These lie on no path of those lengths: {listed(sorted(network.ids[absent]))}."
        )
    if not is_listed:
        notes.append(
            f"There are over {MOST_PATHS:,} paths, so every interaction on a walk of up to "
            f"{options.max_length} proteins was considered."
        )
    if not are_proved:
        notes.append(
            "The programme was too large for its budget, so this result is not proved best. Raise "
            "budget or penalty, or lower max_length."
        )
    if (pieces := len(np.unique(_pieces(chosen, network.protein_count)[chosen]))) > 1:
        notes.append(f"The result is in {counted(pieces, 'piece')}, which this method allows.")
    return from_arcs(
        problem,
        arcs[answer.chosen],
        objective=answer.cost,
        bound=answer.bound,
        optimal=are_proved,
        details={"penalty": penalty},
        notes=notes,
    )


def candidates(problem: Problem, options: IlpOptions) -> tuple[Ints, bool]:
    """The most confident arc of each interaction on a path, and whether the paths were few enough.

    If they were not, these are the interactions on walks.
    """
    network = problem.network
    steps = steps_between(
        network, problem.sources, problem.targets, options.max_length - 1, by_cost=False
    )
    on_paths = arcs_on_paths(steps, options.min_length - 1, MOST_PATHS)
    arcs = np.flatnonzero(np.bincount(steps.arcs)) if on_paths is None else on_paths
    arcs = arcs[np.argsort(-network.confidence[arcs], kind="stable")]
    return arcs[
        np.unique(pairs_of(network).of_arc[arcs], return_index=True)[1]
    ], on_paths is not None


def _pieces(ends: Ints, count: int) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (count, count))
    return connected_components(links, directed=False)[1]


def _joined(terminals: Ints, ends: Ints) -> Ints:
    """The terminals that these edges join to another."""
    pieces = _pieces(ends, max(terminals.max(), ends.max()) + 1)[terminals]
    return terminals[np.bincount(pieces)[pieces] > 1]


def _densest(
    ends: Ints, weights: Floats, is_terminal: Mask, options: IlpOptions, deadline: float
) -> tuple[float, Answer, bool]:
    """The penalty with the most weight per protein, its answer, and whether all were proved."""
    tried: list[tuple[float, float, Answer]] = []
    are_proved = True
    for penalty in PENALTIES.tolist() if options.penalty is None else [options.penalty]:
        announce(f"Solving with a penalty of {penalty:g}")
        graph = Graph(ends, (penalty - weights).round(12), is_terminal)
        # The edges that every answer has often show that it would be too large.
        certain = graph.degrees(graph.peeled(graph.costs < 0))
        if tried and np.count_nonzero(certain) > options.max_proteins:
            break
        answer = cheapest_subgraph(graph, deadline)
        size, are_proved = (
            np.count_nonzero(graph.degrees(answer.chosen)),
            are_proved and answer.is_proved,
        )
        if tried and size > options.max_proteins:
            break
        tried.append((weights[answer.chosen].sum() / max(size, 1), penalty, answer))
    _, penalty, answer = max(tried, key=lambda each: each[0])
    return penalty, answer, are_proved
