"""DOMINO: small connected modules that are rich in active proteins."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pathloom.kernels.false_discovery import false_discovery_rates
from pathloom.kernels.hypergeometric import hypergeometric_tail
from pathloom.kernels.louvain import communities
from pathloom.kernels.steiner import connect, improve
from pathloom.kernels.steiner_steps import Forest, Instance, new_scratch, span
from pathloom.methods.assembly import from_proteins, shared_ranks
from pathloom.methods.color_coding.topology import degrees, neighbours
from pathloom.methods.registry import Options, method
from pathloom.methods.subnetworks import interactions_among
from pathloom.model.network import Floats, Ints, Mask, Network, frozen, per_network
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Levi, Elkon and Shamir (2021). DOMINO: a network-based active module identification "
    "algorithm with reduced rate of false calls. Molecular Systems Biology 17(1), e9593."
)
# These are the authors' settings.
LEAST_SLICE, LEAST_PIECE, LEAST_TO_SPLIT = 10, 4, 100
SPREADING_ROUNDS, INACTIVE_COST, LEAST_MODULARITY_GAIN = 20, 0.9999, 0.01
# Of equally good trees, this favours the one with the fewest inactive proteins.
TOKEN_COST = 1e-9
MOST_TREE_WORK = 2_000_000


class DominoOptions(Options):
    slice_threshold: float = Field(0.3, gt=0, le=1)
    """The false discovery rate at which a slice of the network counts as rich in your proteins."""
    module_threshold: float = Field(0.05, gt=0, le=1)
    """The greatest adjusted p-value of a module that is reported."""
    resolution: float = Field(0.15, ge=0.001, le=1000)
    """How coarsely the network is sliced. A higher value gives fewer and larger slices."""

    def needs(self) -> set[str]:
        return {"proteins"}


@method("domino", CITATION, question="hits", weighted=False)
def domino(problem: Problem, options: DominoOptions) -> Result:
    """Find the small, connected modules in which a list's proteins gather.

    The network is cut into slices by the Louvain method, without direction or confidence. In each
    slice that is rich in the given, or active, proteins, a prize-collecting Steiner tree joins
    them, and a large tree is cut apart as by Girvan and Newman. A piece is a module if its
    hypergeometric p passes Bonferroni's correction. Proteins rank by their module's p, their score
    is ``-log10`` of its adjusted value, and the table ``modules`` lists the modules.

    >>> import itertools, pathloom
    >>> groups = [[f"{letter}{number}" for number in range(10)] for letter in "ABCDEFGH"]
    >>> arcs = [(*pair, 0.9) for group in groups for pair in itertools.combinations(group, 2)]
    >>> found = pathloom.run("domino", Network.from_arcs(arcs), proteins=groups[0][:4])
    >>> sorted(found.proteins.protein)
    ['A0', 'A1', 'A2', 'A3']

    Slicing is about linear in the arcs, and is done once for a network.
    """
    network = problem.network
    is_active = np.zeros(network.protein_count, bool)
    is_active[problem.proteins] = True
    slices = _slicer(network)(options.resolution)
    found, p = modules(network, is_active & (degrees(network) > 0), slices, options)
    sizes = np.array([len(module) for module in found], int)
    members = np.concatenate([np.empty(0, int), *found])
    numbers = np.zeros(network.protein_count, np.int64)
    numbers[members] = np.repeat(np.arange(1, len(found) + 1), sizes)
    arcs = interactions_among(network, members)
    table = {
        "module": np.arange(1, len(found) + 1),
        "size": sizes,
        "hits": np.array([is_active[module].sum() for module in found], int),
        "adjusted": p,
    }
    notes = [] if found else [_why_empty(slices)]
    result = from_proteins(
        problem,
        members,
        shared_ranks(np.repeat(p, sizes)),
        scores=np.repeat(-np.log10(np.maximum(p, np.finfo(float).tiny)), sizes),
        arcs=arcs[numbers[network.tails[arcs]] == numbers[network.heads[arcs]]],
        extras={"modules": pd.DataFrame(table)},
        notes=notes,
    )
    result.proteins["module"] = numbers[members]
    return result


def modules(
    network: Network, is_active: Mask, slices: Ints, options: DominoOptions
) -> tuple[list[Ints], Floats]:
    """The modules and their adjusted p, best first. A protein in no slice has the slice -1."""
    links, total = _links(network), int(np.count_nonzero(degrees(network)))
    decay = max(0.0, 1 - 3 * is_active.sum() / max(total, 1))
    pieces = []
    for members in _rich_slices(links, is_active, slices, total, options.slice_threshold):
        tree = best_tree(links[members][:, members], is_active[members], decay)
        pieces += [members[piece] for piece in _split(tree, total) if len(piece) > 1]
    hits = np.array([is_active[piece].sum() for piece in pieces], int)
    sizes = np.array([len(piece) for piece in pieces], int)
    p = hypergeometric_tail(hits, sizes, is_active.sum(), np.asarray(total)) * len(pieces)
    order = np.argsort(p, kind="stable")[: np.count_nonzero(p <= options.module_threshold)]
    return [np.sort(pieces[number]) for number in order], p[order]


def best_tree(links: sparse.csr_array, is_active: Mask, decay: float) -> Forest:
    """The tree in a slice with the greatest prizes less costs.

    An active protein's prize is 1. Activity spreads to each protein of whose neighbours half are
    active, and the prize falls by ``decay`` in each round. Only an edge between two inactive
    proteins has a cost.
    """
    prizes, reached, degree = is_active * 1.0, is_active.copy(), np.diff(links.indptr)
    for round_ in range(1, SPREADING_ROUNDS + 1):
        joining = ~reached & (2 * (links @ reached) >= degree)
        if not joining.any():
            break
        prizes[joining], reached = decay**round_, reached | joining
    tails = np.repeat(np.arange(len(degree)), degree)
    inactive_ends = 2 - is_active[tails].astype(int) - is_active[links.indices]
    costs = np.array([0, TOKEN_COST, INACTIVE_COST])[inactive_ends]
    order = np.lexsort((costs, tails))
    edges = frozen(links.indptr, np.int64), frozen(links.indices[order], np.int32)
    terminals = np.argsort(-prizes, kind="stable")[: np.count_nonzero(prizes)]

    # The kernel wants a root, so each active protein that no tree has held yet gets a turn.
    trees, is_untried, everyone = [], is_active.copy(), np.arange(len(prizes))
    while is_untried.any():
        root, rooting = is_untried.argmax(), np.full(len(prizes) + 1, np.inf)
        rooting[root] = 0.0
        instance = Instance(*edges, frozen(costs[order]), terminals, np.append(prizes, 0), rooting)
        scratch = new_scratch(instance)
        for start in (connect(instance, scratch, terminals), span(instance, scratch, everyone)):
            trees.append(improve(instance, scratch, start, MOST_TREE_WORK))
            is_untried[trees[-1].members[1:]] = is_untried[root] = False
    return min(trees, key=lambda tree: tree.objective)


def warm_up() -> None:
    communities(_links(Network.from_arcs([("a", "b", 0.5)])), 1.0)


@per_network
def _links(network: Network) -> sparse.csr_array:
    start, adjacent = neighbours(network)
    return sparse.csr_array((np.ones(len(adjacent)), adjacent, start), (len(start) - 1,) * 2)


@per_network
def _slicer(network: Network) -> Callable[[float], Ints]:
    links = _links(network)

    @lru_cache(maxsize=4)
    def slices(resolution: float) -> Ints:
        # The authors' resolution weighs the links, and the usual one their expected number.
        labels = communities(links, 1 / resolution)
        return np.where(np.bincount(labels)[labels] >= LEAST_SLICE, labels, -1)

    return slices


def _rich_slices(
    links: sparse.csr_array, is_active: Mask, slices: Ints, total: int, rate: float
) -> list[Ints]:
    """The connected parts of slices that pass a loose filter, and then Benjamini-Hochberg."""
    active = np.count_nonzero(is_active & (slices >= 0))
    if not active:
        return []
    tails, heads = links.nonzero()
    kept = (slices[tails] == slices[heads]) & (slices[tails] >= 0)
    within = sparse.csr_array((np.ones(kept.sum()), (tails[kept], heads[kept])), links.shape)
    parts = connected_components(within, directed=False)[1]
    sizes, hits = np.bincount(parts), np.bincount(parts, is_active).astype(int)
    least_share = min(0.7, active / total * (1 + 100 / math.sqrt(total)))
    is_rich = (hits / sizes >= least_share) | (hits / active >= 0.1)
    tested = np.flatnonzero(is_rich & (sizes >= LEAST_PIECE))
    p = hypergeometric_tail(hits[tested], sizes[tested], np.asarray(active), np.asarray(total))
    return [np.flatnonzero(parts == part) for part in tested[false_discovery_rates(p) <= rate]]


def _split(tree: Forest, total: int) -> list[Ints]:
    """Cut a large tree at its busiest edges, until its pieces are modular enough."""
    members, above = tree.members[1:], tree.above[1:] - 1
    count, pieces, modularity = len(members), np.zeros(len(members), int), 0.0
    degree = np.bincount(above[1:], minlength=count) + (above >= 0)
    while count >= LEAST_TO_SPLIT and modularity < math.log(count) / math.log(total):
        # Parents come first, and a piece is known by its first position.
        below = np.ones(count, int)
        for at in range(count - 1, 0, -1):
            below[above[at]] += below[at] * (pieces[at] != at)
        cut, finer = (below * (below[pieces] - below)).argmax(), pieces.copy()
        finer[cut] = cut
        for at in range(cut + 1, count):
            if finer[above[at]] == cut and pieces[at] != at:
                finer[at] = cut
        shares = np.bincount(finer, degree) / degree.sum()
        gained = (count - len(np.unique(finer))) / (count - 1) - shares @ shares - modularity
        if gained <= LEAST_MODULARITY_GAIN:
            break
        pieces, modularity = finer, modularity + gained
    return [members[pieces == piece] for piece in np.unique(pieces)]


def _why_empty(slices: Ints) -> str:
    if slices.max(initial=-1) < 0:
        return (
            f"No slice of this network has the {LEAST_SLICE} proteins that DOMINO asks for. "
            "Raise resolution, or use a larger network."
        )
    return (
        "No module holds more of these proteins than chance would give it. Try a longer list, or "
        "a higher slice_threshold, module_threshold or resolution."
    )
