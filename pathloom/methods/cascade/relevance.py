"""How much each protein has to do with the signal from the sources to the targets."""

import numpy as np
from scipy import sparse

from pathloom.kernels.walks import restart_at
from pathloom.knowledge.memberships import Memberships
from pathloom.methods.cascade.walkable import Walkable
from pathloom.methods.steps import Steps
from pathloom.model.network import Floats, Ints, Network
from pathloom.model.nodes import kinds_of
from pathloom.problem import Problem

# The first look is by short walks over the whole network, and the second by longer walks among a
# shortlist of the best proteins of the first.
ONWARD, WIDE_STEPS, SHORTLIST, CLOSE_STEPS = 0.85, 7, 300, 14
# Walks in the second look favour this many best proteins equally, and the others less.
FAVOURED = 20
# Strength that leads nowhere, so that a protein's only step is not taken for a sure one.
LEAK = 0.014
# Added to the strength of a protein's steps, so that having few is no great merit.
FEW_STEPS = 0.15
# The weights, each of a logarithm, of walks from the sources and from the targets, and of degree.
DOWNSTREAM, UPSTREAM, DEGREE = 0.5, 0.67, 0.6
# Those of sharing sets with a source and a target at once, and with either side; and the share
# that any protein is granted.
BOTH_SIDES, ONE_SIDE, STRANGER = 0.8, 0.25, 0.025
# In the final score, that of the first look beside the second's 1.
WIDE = 0.714


def relevance(problem: Problem, walks: Walkable, sets: dict[str, Memberships], size: int) -> Floats:
    """A score for each node on a logarithmic scale; minus infinity if not on the shortlist."""
    steps = walks.steps
    sources = _ends(steps.network, problem.sources, problem.source_weights)
    targets = _ends(steps.network, problem.targets, problem.target_weights)
    first: Floats
    # Gene sets are pathways. GO's processes say less of one, and serve where there are none.
    if pathways := sets.get("gene_sets") or sets.get("biological_process"):
        first = _walked(walks, sources, targets, DEGREE) + _shared(
            steps, pathways, sources, targets
        )
    else:
        # Half of the discount on hubs makes up for their being in many sets.
        first = _walked(walks, sources, targets, DEGREE / 2)
    is_terminal = sources + targets > 0
    # A complex that holds a target is that target again.
    is_end = (kinds_of(steps.network.original) == "complex") & (_lifted(steps, targets) > 0)
    first[is_terminal | is_end | (walks.leaving == 0)] = -np.inf
    best = best_first(first, max(SHORTLIST, 3 * size))

    scores = np.full(len(first), -np.inf)
    if len(best):
        favour = is_terminal.astype(float)
        favour[best] = np.exp(np.clip(first[best] - first[best[:FAVOURED][-1]], -30, 0))
        passing = _passing(steps, favour, sources, targets)
        scores[best] = np.log(passing[best] + 1e-3) + WIDE * first[best]
    # Single precision keeps the order of summation from parting equals.
    return scores.astype(np.float32).astype(float)


def best_first(scores: Floats, most: int) -> Ints:
    """The proteins with the best finite scores. Equals stay in the order of their numbers."""
    rounded = -scores.astype(np.float32)
    last = min(most, len(scores)) - 1
    kept = np.flatnonzero(np.isfinite(rounded) & (rounded <= np.partition(rounded, last)[last]))
    return kept[np.argsort(rounded[kept], kind="stable")][:most]


def _ends(network: Network, terminals: Ints, weights: Floats | None) -> Floats:
    """Each protein's share of the terminals' weight. A terminal of weight 0 keeps a trace."""
    weights = None if weights is None else weights / weights.max() + 1e-6
    shares = restart_at(network, terminals, weights)
    return shares / shares.sum()


def _walked(walks: Walkable, sources: Floats, targets: Floats, discount: float) -> Floats:
    """How often walks from both sides meet each protein, for the number of its steps."""
    downstream = _visits(walks.forward, sources, WIDE_STEPS) + 1e-6
    # A target that is hard to reach gets more of the walk, so that its branch is not left out.
    starts = targets / np.sqrt(downstream)
    upstream = _visits(walks.backward, starts / starts.sum(), WIDE_STEPS) + 1e-6
    degree = (walks.leaving + FEW_STEPS) * (walks.entering + FEW_STEPS)
    return DOWNSTREAM * np.log(downstream) + UPSTREAM * np.log(upstream) - discount * np.log(degree)


def _shared(steps: Steps, sets: Memberships, sources: Floats, targets: Floats) -> Floats:
    """How much each node is in the terminals' sets, of which the small ones count most."""
    starts, ends = np.flatnonzero(sources), np.flatnonzero(targets)
    of_sources = sets.totals(starts, sources[starts]) / sets.sizes
    of_targets = sets.totals(ends, targets[ends]) / sets.sizes
    # Each target shares out its own weight, so that a well-studied one does not take it all.
    joint = sets.matrix[ends].multiply(of_sources).tocsr()
    of_both = (targets[ends] / (joint.sum(axis=1) + STRANGER / 8)) @ joint
    source_side, target_side, both_sides = (
        np.log(_lifted(steps, sets.spread(shares)) + STRANGER)
        for shares in (of_sources, of_targets, of_both)
    )
    return ONE_SIDE * (source_side + target_side) + BOTH_SIDES * both_sides


def _lifted(steps: Steps, values: Floats) -> Floats:
    """The proteins' values, and for each complex or molecule the mean of those it stands for."""
    lifted: Floats = steps.stands_for @ values[: steps.stands_for.shape[1]]
    return lifted


def _passing(steps: Steps, favour: Floats, sources: Floats, targets: Floats) -> Floats:
    """How often walks among the favoured nodes pass each, on their way from source to target.

    A walk steps to a node in proportion to the step's strength and the node's ``favour``.
    """
    network, inside = steps.network, favour > 0
    arcs, number = steps.among(inside), np.cumsum(inside) - 1
    tails, heads = number[network.tails[arcs]], number[network.heads[arcs]]
    favour, sources, targets = favour[inside], sources[inside], targets[inside]
    weights = steps.strength[arcs] * favour[heads]
    # A walk seldom goes back into a source, or on from a target.
    weights[(sources[heads] > 0) & (targets[heads] == 0)] *= LEAK
    weights[(targets[tails] > 0) & (sources[tails] == 0)] *= LEAK
    flow = _arriving_flow(tails, heads, weights, sources, targets)
    return np.bincount(network.heads[arcs], flow, len(inside)).astype(float)


def _arriving_flow(
    tails: Ints, heads: Ints, weights: Floats, starts: Floats, ends: Floats
) -> Floats:
    """Each arc's use by the walks that arrive, when every end gets its share of them."""
    count = len(starts)
    chance = weights / (np.bincount(tails, weights, count) + LEAK)[tails]
    step = sparse.csr_array((chance, (tails, heads)), (count, count))
    arrived = _visits(step.T, starts, CLOSE_STEPS)
    worth = ends / (arrived + 1e-30) * (arrived > 0)
    onward = worth + _visits(step, worth, CLOSE_STEPS)
    return (starts + arrived)[tails] * ONWARD * chance * onward[heads]


def _visits(step: sparse.sparray, start: Floats, steps: int) -> Floats:
    visits = np.zeros(len(start))
    for _ in range(steps):
        start = ONWARD * (step @ start)
        visits += start
    return visits
