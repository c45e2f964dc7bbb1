from itertools import product

import numpy as np
import pytest

from pathloom.kernels.signed_walks import signed_walk


@pytest.mark.parametrize("seed", range(5))
def test_arrivals_are_sums_over_every_walk(seed):
    random = np.random.default_rng(seed)
    tails, heads = random.integers(5, size=(2, 9))
    weights, start = random.uniform(-1, 1, 9), random.uniform(-1, 1, (5, 2))
    expected = np.stack([np.maximum(start, 0), np.maximum(-start, 0)])
    for length in (1, 2, 3):
        for arcs in map(list, product(range(9), repeat=length)):
            if (heads[arcs[:-1]] == tails[arcs[1:]]).all():
                value = start[tails[arcs[0]]] * weights[arcs].prod()
                expected[:, heads[arcs[-1]]] += np.maximum([value, -value], 0)
    assert np.allclose(signed_walk(tails, heads, weights, start, 3), expected)
