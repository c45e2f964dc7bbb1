"""TieDIE: the proteins that heat reaches from the sources and from the targets."""

import math
from collections.abc import Mapping

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.special import ive

from pathloom.errors import InputError
from pathloom.methods.assembly import from_proteins, shared_ranks
from pathloom.methods.color_coding.topology import degrees, neighbours
from pathloom.methods.registry import Options, method, require_weights
from pathloom.methods.subnetworks import interactions_among
from pathloom.model.like_degree import draw_alike
from pathloom.model.network import Floats, Ints, Network, per_network
from pathloom.model.protein_values import Values
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Paull et al. (2013). Discovering causal pathways linking genomic events to transcriptional "
    "states using Tied Diffusion Through Interacting Events (TieDIE). Bioinformatics 29(21), "
    "2757-2764."
)
# As in the authors' program: each side's total heat, and how far below the last linker the cut is.
TOTAL_HEAT, CUT_MARGIN = 1000, 1e-4
HEAT_DIGITS = 9
LEAST_COEFFICIENT = 1e-15
# Shuffled sources stay within blocks of like degree, of this many proteins for each source.
BLOCK_PER_SOURCE = 10
SHUFFLES_AT_ONCE = 50


class TiedieOptions(Options):
    size: float = Field(1, gt=0, le=1000)
    """How many linking proteins to add, as a multiple of the number of sources and targets."""
    time: float = Field(0.1, gt=0, le=10)
    """How long the heat spreads. A longer time reaches further."""
    depth: int | None = Field(None, ge=1, le=20)
    """Keep only the routes of up to this many signed interactions whose signs explain a target's
    value from a source's. By default, signs are not used."""
    permutations: int = Field(0, ge=0, le=10_000)
    """Test whether the sources are near the targets, against this many shuffled lists."""

    def check_lists(self, lists: Mapping[str, Values]) -> None:
        require_weights(lists)


@method("tiedie", CITATION, values="signed", weighted=False)
def tiedie(problem: Problem, options: TiedieOptions) -> Result:
    """The proteins that are warmed both by the sources and by the targets.

    Each side has 1,000 units of heat, shared by the size of its values, which spread as
    ``exp(-time·L)``, where L is the Laplacian of the network without direction or confidence. A
    protein's score is the lesser of its two heats. The warmest proteins are added until they
    outnumber ``size`` times the terminals, and the result is the interactions among them and the
    terminals. The terminals share rank 1, and an interaction has the rank of its later end.

    >>> import pathloom
    >>> network = Network.from_arcs([(*pair, 0.9) for pair in ["SA", "AT", "SB", "BC"]])
    >>> pathloom.run("tiedie", network, ["S"], ["T"], size=0.1).proteins.protein.iloc[-1]
    'A'

    Time is O(arcs * sqrt(time * greatest degree)), since no matrix exponential is formed.
    """
    network = problem.network
    given = np.zeros((network.protein_count, 2))
    given[problem.sources, 0] = _shares(problem.source_weights, len(problem.sources))
    given[problem.targets, 1] = _shares(problem.target_weights, len(problem.targets))
    up, down = diffused(network, given, options.time).T
    terminals = np.union1d(problem.sources, problem.targets)
    linkers, relevance = _linkers(up, down, terminals, options.size)
    arcs = interactions_among(network, np.concatenate([terminals, linkers]))
    notes = []
    if options.depth is not None:
        arcs = _consistent(problem, arcs, options.depth)
        if not len(arcs):
            notes.append(
                f"No route of up to {options.depth} signed interactions among the warmest proteins "
                "explains a target's sign. Raise depth or size, or leave depth out."
            )
    details = {"relevance": relevance}
    if options.permutations:
        details["p"] = _chance(problem, options, given[problem.sources, 0], down, relevance)
        notes.append(
            f"Against {options.permutations:,} lists of like degree, the sources are near the "
            f"targets with p = {details['p']:.3g}."
        )
    ends = np.concatenate([network.tails[arcs], network.heads[arcs]])
    terminals, linkers = terminals[np.isin(terminals, ends)], linkers[np.isin(linkers, ends)]
    heat, members = np.minimum(up, down), np.concatenate([terminals, linkers])
    ranks = shared_ranks(np.concatenate([np.full(len(terminals), np.inf), heat[linkers]]))
    return from_proteins(
        problem, members, ranks, scores=heat[members], arcs=arcs, details=details, notes=notes
    )


def diffused(network: Network, heat: Floats, time: float) -> Floats:
    """``exp(-time·L) @ heat``, by the Chebyshev series of the exponential (Tal-Ezer 1984)."""
    half_width, doubled = _shifted_laplacian(network)
    reach = time * half_width
    coefficients = 2 * ive(np.arange(30 + 10 * math.ceil(math.sqrt(reach))), reach)
    before, term = heat, doubled @ heat / 2
    total = coefficients[0] / 2 * heat + coefficients[1] * term
    for coefficient in coefficients[2:][coefficients[2:] > LEAST_COEFFICIENT]:
        before, term = term, doubled @ term - before
        total += coefficient * term
    # Rounded, so that proteins in equal positions have equal heats.
    return np.maximum(total, 0).round(HEAT_DIGITS)


@per_network
def _shifted_laplacian(network: Network) -> tuple[float, sparse.csr_array]:
    """Half a bound h on the eigenvalues of L, and ``2 (I - L / h)``."""
    (start, adjacent), degree = neighbours(network), degrees(network)
    links = sparse.csr_array((np.ones(len(adjacent)), adjacent, start), (len(degree),) * 2)
    # Merris (1998): no eigenvalue passes a protein's degree plus its neighbours' mean degree.
    half_width = float((degree + links @ degree / np.maximum(degree, 1)).max(initial=1)) / 2
    return half_width, ((links + sparse.diags_array(half_width - degree)) * 2 / half_width).tocsr()


def _shares(weights: Floats | None, count: int) -> Floats:
    weights = np.ones(count) if weights is None else weights
    relative = weights / weights.max()
    return TOTAL_HEAT * relative / relative.sum()


def _linkers(up: Floats, down: Floats, terminals: Ints, size: float) -> tuple[Ints, float]:
    """The linking proteins, warmest first, and their share of all that either side warms."""
    heat = np.minimum(up, down)
    heat[terminals] = 0
    warm = np.flatnonzero(heat)
    if not len(warm):
        return warm, 0.0
    warm = warm[np.argsort(-heat[warm], kind="stable")]
    cutoff = heat[warm[min(math.floor(size * len(terminals)), len(warm) - 1)]] - CUT_MARGIN
    linkers = warm[heat[warm] >= cutoff]
    either = np.maximum(up, down)
    return linkers, len(linkers) / int(np.count_nonzero(either[either >= cutoff]))


def _chance(
    problem: Problem, options: TiedieOptions, shares: Floats, down: Floats, relevance: float
) -> float:
    """The share of shuffled lists of sources, the real one included, that are as relevant."""
    network, random = problem.network, np.random.default_rng(0)
    by_degree = np.argsort(-degrees(network), kind="stable")
    block_size = BLOCK_PER_SOURCE * len(problem.sources)
    blocks = np.argsort(by_degree) // block_size
    as_good = 0
    for done in range(0, options.permutations, SHUFFLES_AT_ONCE):
        announce("Shuffling the sources", done / options.permutations)
        draws = min(SHUFFLES_AT_ONCE, options.permutations - done)
        lists = draw_alike(problem.sources, blocks, random, draws)
        heat = np.zeros((network.protein_count, len(lists)))
        heat[lists, np.arange(len(lists))[:, None]] = shares
        for sources, up in zip(lists, diffused(network, heat, options.time).T, strict=True):
            terminals = np.union1d(sources, problem.targets)
            as_good += _linkers(up, down, terminals, options.size)[1] >= relevance
    return float(as_good + 1) / (options.permutations + 1)


def _consistent(problem: Problem, arcs: Ints, depth: int) -> Ints:
    """The arcs on a walk of up to ``depth`` that turns a source's sign into a target's."""
    network = problem.network
    if not network.is_signed:
        raise InputError("depth needs an interactome with signs, and this one has none.")
    signed, signs = network.signed_arcs
    kept = np.isin(signed, arcs) & network.directed[signed]
    signed, inhibits = np.tile(signed[kept], 2), np.tile(signs[kept] < 0, 2)
    # Protein p is 2p when it is up, and 2p + 1 when it is down.
    is_down = np.arange(len(signed)) >= len(signed) // 2
    tails = 2 * network.tails[signed] + is_down
    heads = 2 * network.heads[signed] + (is_down ^ inhibits)

    def hops(ends: Ints, values: Floats | None, near: Ints, far: Ints) -> Ints:
        values = np.full(len(ends), np.nan) if values is None else values
        found = np.full(2 * network.protein_count, depth)
        found[2 * ends[~(values < 0)]] = found[2 * ends[~(values > 0)] + 1] = 0
        for _ in range(depth):
            np.minimum.at(found, far, found[near] + 1)
        return found

    before = hops(problem.sources, problem.source_values, tails, heads)[tails]
    after = hops(problem.targets, problem.target_values, heads, tails)[heads]
    return np.unique(signed[before + after < depth])
