"""Random walk with restart: arcs ranked by the flux between two walks."""

import numpy as np
from pydantic import Field

from pathloom.kernels.compiling import kernel
from pathloom.kernels.walks import opposite_pageranks, restart_at
from pathloom.methods.assembly import from_arcs, shared_ranks
from pathloom.methods.praug import CITATION
from pathloom.methods.registry import Options, method
from pathloom.model.network import Floats, Ints, Network
from pathloom.problem import Problem
from pathloom.result import Result

# Fluxes closer than this, relatively, differ only by the walks' error.
TIE_GAP = 2e-9
# Candidates for the cut are sought among ever smaller fluxes, as shares of the largest.
FLOORS = (1e-2, 1e-3, 1e-4, 1e-6, 0.0)


class RwrOptions(Options):
    alpha: float = Field(0.85, gt=0, le=0.99)
    """The chance that the walk takes another step instead of restarting."""
    tau: float = Field(0.3, gt=0, le=1)
    """The share of the total flux to keep. At 1, every interaction on a route is ranked."""
    min_edges: int = Field(100, ge=0, le=10_000_000)
    """Keep at least this many interactions, even if fewer carry that share."""


@method("rwr", CITATION, values="weights")
def rwr(problem: Problem, options: RwrOptions) -> Result:
    """Rank interactions by how often random walks from the sources and the targets meet on them.

    ``pF`` is personalised PageRank from the sources, and ``pB`` is the same from the targets on
    the reversed network. An arc from u to v with confidence w has the flux
    ``(pF(u) w / outdegree(u)) (pB(v) w / indegree(v))`` and the score ``ln flux``. Arcs are kept
    up to the one that takes the running sum past ``tau`` of the total. A protein's score is
    ``ln (pF pB)``. Terminals' weights are their shares of the restarts.

    >>> import pathloom
    >>> arcs = [("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8), ("GRB2", "ALB", 0.1)]
    >>> result = pathloom.run("rwr", Network.from_arcs(arcs), ["EGFR"], ["ELK1"])
    >>> result.edges["head"].tolist()
    ['GRB2', 'ELK1']

    Time is linear in the arcs, plus a sort of those that are kept.
    """
    network = problem.network
    at_sources = restart_at(network, problem.sources, problem.source_weights)
    at_targets = restart_at(network, problem.targets, problem.target_weights)
    forward, backward = opposite_pageranks(network, at_sources, at_targets, options.alpha)
    flux = _flux(
        network.tails,
        network.heads,
        network.confidence,
        forward / np.maximum(np.diff(network.outgoing.start), 1),
        backward / np.maximum(np.diff(network.incoming.start), 1),
    )
    arcs, ranks, kept = _ranked_past_cut(network, flux, options)
    cut_in_tie = kept < len(arcs) and bool(ranks[kept] == ranks[kept - 1])
    scores = np.log(flux[arcs[ranks[:kept] - 1]])
    with np.errstate(divide="ignore"):
        protein_scores = np.log(forward) + np.log(backward)
    return from_arcs(
        problem, arcs[:kept], ranks[:kept], scores, protein_scores, cut_in_tie=cut_in_tie
    )


def _ranked_past_cut(network: Network, flux: Floats, options: RwrOptions) -> tuple[Ints, Ints, int]:
    """The best arcs, to beyond the tie at the cut; their ranks; and how many of them to keep."""
    largest, wanted = flux.max(initial=0), options.tau * flux.sum()
    for floor in FLOORS if options.tau < 1 else FLOORS[-1:]:
        arcs = np.flatnonzero(flux > floor * largest)
        if floor and (len(arcs) <= options.min_edges or flux[arcs].sum() <= wanted):
            continue
        arcs = arcs[np.argsort(-flux[arcs])]
        falling = flux[arcs]
        # The margin keeps a sum that only reaches the share from passing it by rounding.
        past = np.searchsorted(np.cumsum(falling), wanted * (1 + TIE_GAP), side="right")
        kept = min(max(int(past) + 1, options.min_edges), len(arcs))
        ranks = shared_ranks(np.cumsum(np.diff(np.log(falling), prepend=np.inf) < -TIE_GAP))
        if floor and ranks[kept - 1] < ranks[-1]:
            break
    by_hash = np.argsort(ranks << 32 | network.arc_hashes[arcs], kind="stable")
    return arcs[by_hash], ranks, kept


@kernel
def _flux(
    tails: Ints, heads: Ints, confidence: Floats, leaving: Floats, entering: Floats
) -> Floats:
    flux = np.empty(len(tails))
    for arc in range(len(tails)):
        ends = leaving[np.uint32(tails[arc])] * entering[np.uint32(heads[arc])]
        flux[arc] = ends * confidence[arc] * confidence[arc]
    return flux
