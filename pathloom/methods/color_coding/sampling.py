"""Random simple paths, and the paper's bound that is taken from them."""

import numpy as np

from pathloom.model.network import Ints, Mask, Network

BOUND_SAMPLES = 5000
REDRAWS = 4
ROUNDS = 20


def random_paths(
    network: Network,
    length: int,
    count: int,
    seed: int,
    sources: Mask | None = None,
    targets: Mask | None = None,
) -> Ints:
    """Rows of proteins from self-avoiding random walks: ``count``, or fewer where walks are rare.

    >>> chain = Network.from_arcs([("a", "b", 1), ("b", "c", 1)])
    >>> chain.ids[random_paths(chain, 3, count=1, seed=0)].tolist()
    [['a', 'b', 'c']]
    """
    generator = np.random.default_rng(seed)
    start, heads, _ = network.outgoing
    degree = np.diff(start)
    origins = np.flatnonzero((degree > 0) & (True if sources is None else sources))
    found = np.empty((0, length), np.int64)
    for _ in range(ROUNDS if len(origins) else 0):
        walks = generator.choice(origins, (2 * count, 1))
        for _ in range(length - 1):
            walks = walks[degree[walks[:, -1]] > 0]
            following, stuck = np.empty(len(walks), np.int64), np.arange(len(walks))
            for _ in range(REDRAWS):
                ends = walks[stuck, -1]
                following[stuck] = heads[start[ends] + generator.integers(degree[ends])]
                stuck = stuck[(walks[stuck] == following[stuck, None]).any(axis=1)]
            walks = np.delete(np.column_stack([walks, following]), stuck, axis=0)
        found = np.vstack([found, walks if targets is None else walks[targets[walks[:, -1]]]])
        if len(found) >= count:
            break
    return found[:count]


def sampled_bound(network: Network, length: int, alpha: float, seed: int) -> float:
    """``steps * (mean + alpha * deviation)``, over the mean step costs of random paths.

    It is infinite if no path of that length was met.
    """
    paths = random_paths(network, length, BOUND_SAMPLES, seed)
    if not len(paths):
        return np.inf
    costs = network.cost[network.find_arcs(paths[:, :-1], paths[:, 1:])].sum(axis=1)
    return float(costs.mean() + alpha * costs.std())
