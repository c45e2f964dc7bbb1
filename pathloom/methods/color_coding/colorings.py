"""The three ways to colour proteins. A path is colourful if no two of its proteins match."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.methods.color_coding.topology import articulation_points, neighbours
from pathloom.model.network import Ints, Network, frozen

UNCOLORED = -1
COLORS_PER_BATCH = 1 << 18


@dataclass(frozen=True)
class FixedColoring:
    """One colouring. Proteins of one ``kind`` are never on a path together."""

    kinds: Ints
    color_count: int
    trials: int = 1
    scouts: int = 1

    def batches(self, trials: int) -> Iterator[tuple[int, Ints]]:
        yield 0, self.kinds[None]


@dataclass(frozen=True)
class RandomColoring:
    """Independent uniform colourings, of which the first ``scouts`` find most paths."""

    kinds: Ints
    color_count: int
    trials: int
    scouts: int
    seed: int

    def batches(self, trials: int) -> Iterator[tuple[int, Ints]]:
        """The first ``trials`` colourings, always the same, in batches after their first number."""
        generator = np.random.default_rng(self.seed)
        size = max(COLORS_PER_BATCH // len(self.kinds), 1)
        for first in range(0, trials, size):
            shape = min(size, trials - first), len(self.kinds)
            yield first, frozen(generator.integers(self.color_count, size=shape, dtype=np.int32))


Coloring = FixedColoring | RandomColoring


def distinct_coloring(network: Network) -> FixedColoring:
    """A colour for each protein, under which every simple path is colourful."""
    return FixedColoring(frozen(np.arange(network.protein_count), np.int32), network.protein_count)


def random_coloring(
    network: Network, colors: int, length: int, paths: int, failure_probability: float, seed: int
) -> RandomColoring:
    """Enough trials that any given ``paths`` are all found, but for ``failure_probability``.

    Alon, Yuster and Zwick (1995), Color-coding, J. ACM 42(4).
    """
    chance = colorful_probability(colors, length)
    trials = math.ceil((math.log(failure_probability) - math.log(paths)) / math.log1p(-chance))
    scouts = min(math.ceil(1 / chance), trials)
    return RandomColoring(distinct_coloring(network).kinds, colors, trials, scouts, seed)


def colorful_probability(colors: int, length: int) -> float:
    """The chance that a random colouring makes a given path colourful.

    >>> round(colorful_probability(3, 3), 4)
    0.2222
    """
    return math.perm(colors, length) / colors**length


def topology_coloring(network: Network, colors: int, seed: int) -> FixedColoring:
    """Algorithm 1 of Yeh et al. (2012), in O(arcs) time.

    Proteins are visited by falling degree, and each uncoloured one takes a random colour. Its
    uncoloured leaves share that colour, and its other uncoloured neighbours each take one of the
    others. Then every articulation point that matches a neighbour takes, once, the colour rarest
    among its neighbours.

    >>> star = Network.from_arcs([("hub", leaf, 0.9) for leaf in "abc"], directed=False)
    >>> colors = topology_coloring(star, 3, seed=0).kinds
    >>> len(set(colors[star.numbers("abc")])), len(set(colors))
    (1, 2)
    """
    start, adjacent = neighbours(network)
    by_degree = np.argsort(-np.diff(start), kind="stable")
    draws = np.random.default_rng(seed).random((2, network.protein_count))
    kinds = spread_from_hubs(start, adjacent, by_degree, colors, draws[0])
    points = by_degree[articulation_points(network)[by_degree]]
    _separate(start, adjacent, points, colors, draws[1], kinds)
    return FixedColoring(frozen(kinds), colors)


@kernel
def spread_from_hubs(
    start: Ints, adjacent: Ints, by_degree: Ints, colors: int, draws: np.ndarray
) -> Ints:
    """The first pass of Algorithm 1, given a uniform draw from [0, 1) for each protein."""
    kinds = np.full(len(by_degree), UNCOLORED, np.int32)
    for hub in by_degree:
        if kinds[hub] != UNCOLORED:
            continue
        kinds[hub] = int(draws[hub] * colors)
        for other in adjacent[start[hub] : start[hub + 1]]:
            if kinds[other] == UNCOLORED:
                is_leaf = start[other + 1] - start[other] == 1
                shift = 0 if is_leaf else 1 + int(draws[other] * (colors - 1))
                kinds[other] = (kinds[hub] + shift) % colors
    return kinds


@kernel
def _separate(
    start: Ints, adjacent: Ints, points: Ints, colors: int, draws: np.ndarray, kinds: Ints
) -> None:
    for point in points:
        counts = np.zeros(colors, np.int64)
        for other in adjacent[start[point] : start[point + 1]]:
            counts[kinds[other]] += 1
        if counts[kinds[point]]:
            # Starting at a random colour keeps ties from all going to the first.
            rarest = offset = int(draws[point] * colors)
            for shift in range(colors):
                if counts[(offset + shift) % colors] < counts[rarest]:
                    rarest = (offset + shift) % colors
            kinds[point] = rarest
