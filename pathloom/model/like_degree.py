"""Draw random proteins that have about as many partners as given ones."""

import numpy as np

from pathloom.model.network import Ints

# A band of degree spans this factor, and more where it would hold too few proteins.
DEGREE_FACTOR = 1.2
FEWEST_IN_BAND = 20


def degree_bands(degrees: Ints) -> Ints:
    """Each protein's band, from the hubs down. One without a partner is in none, which is -1."""
    order = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
    falling, bands = degrees[order], np.full(len(degrees), -1)
    fewest = min(FEWEST_IN_BAND, max(len(order) // 4, 2))
    first = 0
    while first < len(order):
        least = min(falling[first] / DEGREE_FACTOR, falling[first : first + fewest][-1])
        end = int(np.searchsorted(-falling, -least, "right"))
        end = len(order) if len(order) - end < fewest else end
        bands[order[first:end]], first = first, end
    return bands


def draw_alike(
    given: Ints,
    bands: Ints,
    random: np.random.Generator,
    draws: int = 1,
    spared: Ints | None = None,
) -> Ints:
    """A row for each draw, in which each given protein has a distinct stand-in from its band.

    A protein in no band stays. One that is ``spared`` is drawn only if its band has too few
    others.

    >>> bands, random = np.array([0, 0, -1, 1, 1]), np.random.default_rng(0)
    >>> draw_alike(np.array([0, 2, 4]), bands, random, spared=np.array([0, 4])).tolist()
    [[1, 2, 3]]
    """
    drawn, every = np.tile(given, (draws, 1)), np.arange(draws)
    for band in np.setdiff1d(bands[given], -1):
        places = np.flatnonzero(bands[given] == band)
        members: Ints = np.flatnonzero(bands == band)
        if spared is not None and len(others := np.setdiff1d(members, spared)) >= len(places):
            members = others
        if draws == 1:
            drawn[0, places] = random.choice(members, len(places), replace=False)
            continue
        # Floyd's sampling without replacement, for all draws at once.
        taken, chosen = np.zeros((draws, len(members)), bool), []
        for last in range(len(members) - len(places), len(members)):
            each = random.integers(last + 1, size=draws)
            each[taken[every, each]] = last
            taken[every, each] = True
            chosen.append(members[each])
        drawn[:, places] = random.permuted(np.column_stack(chosen), axis=1)
    return drawn
