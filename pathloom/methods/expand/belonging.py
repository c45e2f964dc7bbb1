"""How well each protein belongs with a list, by its partners and by its terms."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from pathloom.knowledge.memberships import Memberships
from pathloom.model.network import Floats, Ints, Mask, Network, per_network

# What each kind of evidence counts for, before the list itself has a say.
USUAL_WEIGHTS = {
    "partners": 0.5,
    "shared partners": 0.3,
    "biological_process": 0.6,
    "gene_sets": 0.3,
    "molecular_function": 0.2,
    "cellular_component": 0.3,
}
# The usual weights count for about as much as this many hits.
USUAL_HITS = 50
NEWTON_STEPS = 4
# Each kind of evidence is measured against that of the protein with this rank in it.
REFERENCE_RANK = 300
# A set counts by its hits beyond those that chance would give, less this many.
CHANCE_HITS = 0.7
# Added to a set's size, so that two hits in a set of three are not taken for a certainty.
SIZE_PRIOR = 10


@dataclass(frozen=True)
class Hits:
    """The list, with weights of mean 1; and the proteins that could have been on it."""

    proteins: Ints
    weights: Floats
    background: Mask


@dataclass(frozen=True)
class Links:
    """Symmetric weights of the interactions, and each protein's total plus 1."""

    weights: sparse.csr_array
    degree: Floats
    # How much of a two-step walk from each protein comes straight back.
    returning: Floats


@per_network
def links_of(network: Network) -> Links:
    """Weights go by the order of the confidences, so their scale does not matter."""
    count = network.protein_count
    ends = network.tails, network.heads
    arcs = sparse.csr_array((network.quantiles**4 + 0.01, ends), (count, count))
    weights = arcs.maximum(arcs.T).tocsr()
    degree = weights.sum(axis=1) + 1
    return Links(weights, degree, weights.power(2) @ (1 / degree))


def belonging(
    network: Network, hits: Hits, sets: dict[str, Memberships]
) -> tuple[Floats, dict[str, float]]:
    """Each protein's score, and the weight of each kind of evidence. A hit's is from the others."""
    evidence = _from_partners(links_of(network), hits)
    evidence |= {name: _from_sets(each, hits) for name, each in sets.items()}
    table = np.column_stack([_scaled(each) for each in evidence.values()])
    weights = _fitted(table, hits, np.array([USUAL_WEIGHTS[name] for name in evidence]))
    # Single precision keeps the order of summation from parting equals.
    scores = (table @ weights).astype(np.float32).astype(float)
    return scores, dict(zip(evidence, weights.round(3).tolist(), strict=True))


def surplus(sets: Memberships, hits: Hits) -> tuple[Floats, Floats]:
    """Each set's hits beyond chance, and the size against which they count."""
    sizes = sets.sizes_in(hits.background)
    expected = sizes * len(hits.proteins) / hits.background.sum()
    return sets.totals(hits.proteins, hits.weights) - expected - CHANCE_HITS, sizes + SIZE_PRIOR


def worth(beyond_chance: Floats, sizes: Floats) -> Floats:
    """What it counts for to be in a set: the square of the share of it that is such hits."""
    return (np.maximum(beyond_chance, 0) / sizes) ** 2


def _from_partners(links: Links, hits: Hits) -> dict[str, Floats]:
    """Walks of one and of two steps from the hits. Hubs are discounted at both ends."""
    start = np.zeros(len(links.degree))
    start[hits.proteins] = hits.weights / np.sqrt(links.degree[hits.proteins])
    one = links.weights @ start
    two = links.weights @ (one / links.degree)
    # What is left after taking a hit's own walk away may be only an error of rounding.
    two = np.where(two > start * links.returning * (1 + 1e-9), two - start * links.returning, 0)
    discount = links.degree**-0.35
    return {"partners": one * discount, "shared partners": two * discount}


def _from_sets(sets: Memberships, hits: Hits) -> Floats:
    beyond_chance, sizes = surplus(sets, hits)
    sums = sets.spread(worth(beyond_chance, sizes))
    hit, column = sets.matrix[hits.proteins].nonzero()
    from_others = worth(beyond_chance[column] - hits.weights[hit], sizes[column])
    sums[hits.proteins] = np.bincount(hit, from_others, len(hits.proteins))
    return sums / _studied(sets)


@lru_cache(maxsize=8)
def _studied(sets: Memberships) -> Floats:
    """A discount for the proteins that are in many small sets, and so share some with any list."""
    return (sets.matrix @ (1 / sets.sizes) + 0.3) ** 0.25


def _scaled(evidence: Floats) -> Floats:
    rank = min(REFERENCE_RANK, len(evidence) // 10 + 1)
    reference = np.partition(evidence, -rank)[-rank] + 1e-3 * evidence.max()
    return np.log1p(2 * evidence / reference) if reference else evidence


def _fitted(table: Floats, hits: Hits, usual: Floats) -> Floats:
    """The weights under which the hits are the likeliest draws from the background.

    A protein's chance is in proportion to the exponential of its score. Newton's method finds the
    weights, under a penalty on their distance from the usual ones.
    """
    rows, observed = table[hits.background], hits.weights @ table[hits.proteins]
    weights, count = usual.copy(), len(hits.proteins)
    for _ in range(NEWTON_STEPS):
        scores = rows @ weights
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        mean = chances @ rows
        spread = (rows.T * chances) @ rows - np.outer(mean, mean)
        slope = observed - count * mean - USUAL_HITS * (weights - usual)
        step = np.linalg.solve(count * spread + USUAL_HITS * np.eye(len(usual)), slope)
        weights += step / max(1, 2 * np.abs(step).max())
    # No evidence counts against a protein, so that every addition has a reason.
    return np.maximum(weights, usual / 10)
