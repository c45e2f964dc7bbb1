"""NetSearch: the paths whose proteins are expressed most alike."""

import math
import warnings

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.errors import listed
from pathloom.kernels.clustered_paths import PROTEINS, SCORE, clusters_along, new_shortlist, search
from pathloom.kernels.hypergeometric import log_hypergeometric_tail
from pathloom.kernels.short_paths import MOST_STEPS, steps_between
from pathloom.methods.color_coding.topology import degrees
from pathloom.methods.profiles import unit_profiles
from pathloom.methods.registry import method
from pathloom.methods.subnetworks import LengthOptions, from_scored_paths
from pathloom.model.network import Ints, Network
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Steffen, Petti, Aach, D'haeseleer and Church (2002). Automated modelling of signal "
    "transduction networks. BMC Bioinformatics 3, 34."
)
# Scores are whole numbers that every count divides, so that the search's means are exact.
DIVISIBLE, SCORE_UNITS = math.lcm(*range(1, MOST_STEPS + 2)), 10**9


class NetsearchOptions(LengthOptions):
    k: int = Field(15, ge=1, le=1000)
    """How many of the best paths to join."""
    clusters: int = Field(25, ge=2, le=500)
    """How many clusters of like expression to sort the genes into."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Seeds the clustering."""
    budget: int = Field(10_000_000, ge=1000, le=10**11)
    """How many arcs the search may examine for each length before it settles for what it has."""

    def needs(self) -> set[str]:
        return {"sources", "targets", "expression"}


@method("netsearch", CITATION, weighted=False)
def netsearch(problem: Problem, options: NetsearchOptions) -> Result:
    """The paths on which most proteins belong to the same few clusters of expression.

    Genes are clustered by k-means on their standardised profiles. A simple path from a source to
    a target scores the sum, over the clusters, of ``-log10`` of the hypergeometric chance that as
    many random proteins would have as many in that cluster. The result joins the k best. Of equal
    scores the more confident path wins. An unmeasured protein is in no cluster.

    >>> import pathloom
    >>> network = Network.from_arcs([(*pair, 0.9) for pair in ["RA", "AT", "RB", "BT"]])
    >>> levels = pd.DataFrame([[1, 2, 3], [1, 2, 4], [3, 2, 1], [0, 2, 3]], index=list("RABT"))
    >>> found = pathloom.run("netsearch", network, ["R"], ["T"], expression=levels, clusters=2)
    >>> found.paths.proteins[0]
    ['R', 'A', 'T']

    The search is exact but exponential in the length at worst, so it has a budget.
    """
    network = problem.network
    assert problem.expression is not None
    labels = cluster(network, problem.expression, options.clusters, options.seed)
    is_linked = degrees(network) > 0
    sizes = np.bincount(labels[is_linked], minlength=options.clusters + 1)
    steps = steps_between(network, problem.sources, problem.targets, options.max_length - 1)
    clusters = clusters_along(steps, labels, options.clusters)
    # One path more than was asked for shows whether the cut falls inside a tie.
    shortlist, unfinished = new_shortlist(options.k + 1, options.max_length), []
    # Long paths score most, and so prune the search for the shorter ones.
    for length in range(min(options.max_length, sizes.sum()), options.min_length - 1, -1):
        announce(f"Searching paths of {length} proteins")
        if not search(steps, clusters, _worth(sizes, length), shortlist, options.budget):
            unfinished.append(length)

    best = shortlist[:-1][shortlist[:-1, SCORE] >= 0]
    notes = [] if len(best) else [options.why_empty()]
    if unfinished:
        notes.append(
            f"The search ran out of its budget at length {listed(sorted(unfinished), 12)}, so "
            "better paths may exist. Raise budget or lower max_length."
        )
    if sizes[-1]:
        notes.append(f"{sizes[-1]:,} of {sizes.sum():,} proteins have no usable expression.")
    scores = best[:, SCORE] // DIVISIBLE / SCORE_UNITS
    result = from_scored_paths(
        problem,
        best[:, PROTEINS:],
        scores,
        objective=float(scores.sum()),
        optimal=not unfinished,
        cut_in_tie=bool(0 <= shortlist[-1, SCORE] == shortlist[-2, SCORE]),
        notes=notes,
    )
    found = labels[network.numbers(result.proteins["protein"])]
    result.proteins["cluster"] = np.where(found < options.clusters, found + 1, np.nan)
    return result


def cluster(network: Network, expression: pd.DataFrame, count: int, seed: int) -> Ints:
    """Each protein's cluster by k-means, or ``count`` if it was not measured."""
    from scipy.cluster.vq import kmeans2

    profiles, measured = unit_profiles(network, expression)
    labels, points = np.full(network.protein_count, count), profiles[measured].astype(np.float32)
    first = np.random.default_rng(seed).permutation(len(points))[:count]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a cluster may be empty
        labels[measured] = kmeans2(points, points[first], iter=20, check_finite=False)[1]
    return labels


def warm_up() -> None:
    network = Network.from_arcs([("a", "b", 0.5)])
    levels = pd.DataFrame(np.eye(3), index=list("abc"))
    problem = Problem(network, network.numbers("a"), network.numbers("b"), expression=levels)
    netsearch(problem, NetsearchOptions())


def _worth(sizes: Ints, length: int) -> Ints:
    """The score of each count of each cluster on a path of this length."""
    total, marked = sizes.sum(), sizes[:, None]
    counts = np.clip(np.arange(length + 1), np.maximum(length - total + marked, 0), marked)
    hits, marked = (each.ravel() for each in np.broadcast_arrays(counts, marked))
    logs = log_hypergeometric_tail(hits, np.asarray(length), marked, total).reshape(counts.shape)
    worth = np.rint(-logs / math.log(10) * SCORE_UNITS).astype(np.int64)
    worth[-1] = 0
    # A count that the cluster is too small for goes on rising, since the search needs convexity.
    rises = np.maximum.accumulate(np.diff(worth, prepend=0), axis=1)
    return np.cumsum(rises, axis=1) * DIVISIBLE
