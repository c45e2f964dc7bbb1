"""Whether a list has more interactions among its proteins than random lists like it have."""

import numpy as np

from pathloom.kernels.traversal import arcs_within
from pathloom.methods.expand.belonging import Hits
from pathloom.model.like_degree import degree_bands, draw_alike
from pathloom.model.network import Ints, Network, frozen, per_network
from pathloom.model.pairs import pairs_of

ALPHA = 0.05


def connectivity(network: Network, hits: Hits, draws: int) -> dict[str, float]:
    """The list's interactions, their mean number in degree-matched lists, and a one-sided p."""
    start, greater, degrees = _pairs(network)

    def interactions(proteins: Ints) -> int:
        inside = np.zeros(network.protein_count, bool)
        inside[proteins] = True
        return len(arcs_within(start, greater, inside))

    observed = interactions(hits.proteins)
    random = np.array([interactions(each) for each in _matched_lists(degrees, hits, draws)])
    return {
        "interactions": observed,
        "expected": float(random.mean()),
        "p": float((1 + (random >= observed).sum()) / (1 + draws)),
        "draws": draws,
    }


def verdict(test: dict[str, float]) -> str:
    outcome = "more connected" if test["p"] < ALPHA else "not clearly more connected"
    bound = "≤" if test["p"] * (1 + test["draws"]) < 1.5 else "="
    return (
        f"The list is {outcome} than chance: it has {test['interactions']:,} interactions among "
        f"its proteins, and random lists whose proteins have as many partners have "
        f"{test['expected']:,.1f} on average (p {bound} {test['p']:.2g})."
    )


@per_network
def _pairs(network: Network) -> tuple[Ints, Ints, Ints]:
    """Each interaction once, listed under its lesser end; and the degrees."""
    lesser, greater, _ = pairs_of(network)
    start = np.searchsorted(lesser, np.arange(network.protein_count + 1))
    degrees = np.bincount(np.concatenate([lesser, greater]), minlength=network.protein_count)
    return frozen(start, np.int32), frozen(greater, np.int32), degrees


def _matched_lists(degrees: Ints, hits: Hits, draws: int) -> Ints:
    """A row for each random list, in which each hit has a stand-in from the background."""
    bands = degree_bands(np.where(hits.background, degrees, 0))
    return draw_alike(hits.proteins, bands, np.random.default_rng(0), draws)
