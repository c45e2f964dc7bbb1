"""How much each protein has to do with the signal from the sources to the targets."""

import numpy as np
from scipy import sparse

from pathloom.kernels.walks import restart_at
from pathloom.knowledge.memberships import Memberships
from pathloom.methods.cascade.steps import Steps
from pathloom.model.network import Floats, Ints, Network
from pathloom.problem import Problem

# The first look: short walks over the whole network.
ONWARD, WIDE_STEPS = 0.85, 7
# The second look: longer walks among this many of the best proteins of the first.
SHORTLIST, CLOSE_STEPS = 300, 14
# Walks in the second look favour this many best proteins equally, and the others less.
FAVOURED = 20
# What a step into a source or out of a target counts for.
PAST_AN_END = 0.02
# Strength that leads nowhere, so that a protein's only step is not taken for a sure one.
LEAK = 0.02
# The weights of sharing sets with the sources and with the targets.
SHARING = {"gene_sets": (0.5, 0.3), "biological_process": (0.15, 0.0)}
# The weights in a score, each of a logarithm. They are rounded from a fit to textbook pathways.
DOWNSTREAM, UPSTREAM, DEGREE = 0.55, 0.75, 0.38
ALONG, AGAINST, WALKED, SHARED = 0.55, 0.3, 0.25, 0.75


def relevance(problem: Problem, steps: Steps, sets: dict[str, Memberships], size: int) -> Floats:
    """A score for each protein on a logarithmic scale; minus infinity if not on the shortlist."""
    sources = _ends(problem.network, problem.sources, problem.source_weights)
    targets = _ends(problem.network, problem.targets, problem.target_weights)
    walked, shared = _walked(steps, sources, targets), _shared(sets, sources, targets)
    is_terminal = sources + targets > 0
    first = np.where(is_terminal | (steps.leaving == 0), -np.inf, walked + shared)
    best = best_first(first, max(SHORTLIST, 3 * size))

    scores = np.full(len(first), -np.inf)
    if len(best):
        favour = is_terminal.astype(float)
        favour[best] = np.exp(np.clip(first[best] - first[best[:FAVOURED][-1]], -30, 0))
        along, against = _passing(steps, favour, sources, targets)
        scores[best] = (
            ALONG * np.log(along[best] + 1e-3)
            + AGAINST * np.log(against[best] + 1e-3)
            + WALKED * walked[best]
            + SHARED * shared[best]
        )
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


def _walked(steps: Steps, sources: Floats, targets: Floats) -> Floats:
    """How often walks from both sides meet each protein, for the number of its steps."""
    downstream = _visits(steps.forward, sources, WIDE_STEPS) + 1e-6
    # A target that is hard to reach gets more of the walk, so that its branch is not left out.
    starts = targets / np.sqrt(downstream)
    upstream = _visits(steps.backward, starts / starts.sum(), WIDE_STEPS) + 1e-6
    degree = (steps.leaving + 0.15) * (steps.entering + 0.15)
    return DOWNSTREAM * np.log(downstream) + UPSTREAM * np.log(upstream) - DEGREE * np.log(degree)


def _shared(sets: dict[str, Memberships], sources: Floats, targets: Floats) -> Floats:
    """How much each protein is in the terminals' sets, of which the small ones count most."""
    shared = np.zeros(len(sources))
    for name, each in sets.items():
        for weight, ends in zip(SHARING[name], (sources, targets), strict=True):
            if weight:
                members = np.flatnonzero(ends)
                company = each.spread(each.totals(members, ends[members]) / each.sizes)
                shared += weight * np.log(company + 0.01)
    return shared


def _passing(steps: Steps, favour: Floats, sources: Floats, targets: Floats) -> list[Floats]:
    """How often two kinds of walk among the favoured proteins pass each.

    One walk starts at the sources and is counted only if it arrives at a target. The other goes
    against the arcs, from the targets to a source. Both step to a protein in proportion to the
    step's strength and the protein's ``favour``.
    """
    network, inside = steps.network, favour > 0
    arcs, number = steps.among(inside), np.cumsum(inside) - 1
    tails, heads = number[network.tails[arcs]], number[network.heads[arcs]]
    favour, sources, targets = favour[inside], sources[inside], targets[inside]
    strength = steps.strength[arcs]
    strength[(sources[heads] > 0) & (targets[heads] == 0)] *= PAST_AN_END
    strength[(targets[tails] > 0) & (sources[tails] == 0)] *= PAST_AN_END
    along = _arriving_flow(tails, heads, strength * favour[heads], sources, targets)
    against = _arriving_flow(heads, tails, strength * favour[tails], targets, sources)
    passed = network.heads[arcs]
    return [np.bincount(passed, each, len(inside)).astype(float) for each in (along, against)]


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
