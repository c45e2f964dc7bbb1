"""Choose one of two directions for each edge, so that the satisfied paths weigh the most.

A demand is ``2 * edge + direction``. A path is a row of demands and -1s, and is satisfied if all
its demands are met.
"""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints
from pathloom.runtime.progress import announce

# Every orientation is tried if that takes no more flips of a path than this.
MOST_EXHAUSTIVE_WORK = 20_000_000
# A restart cools over these sweeps. Heat is a share of the weight that a flip puts at stake.
HEATS = np.array([1.0, 0.6, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05])
KICKS_PER_RESTART = 1_000_000
LEAST_GAIN = 1e-12


class Demands(NamedTuple):
    """Edge ``e`` is asked for the ``wanted`` by the ``paths`` from ``start[e]`` onwards."""

    start: Ints
    paths: Ints
    wanted: Ints
    rows: Ints
    weights: Floats


def orient(rows: Ints, weights: Floats, edge_count: int, restarts: int) -> tuple[Ints, float]:
    """Each edge's direction, and a bound on the weight that any orientation can satisfy."""
    directions, rows, weights, secured = _settle(rows, weights, edge_count)
    if not len(rows):
        return directions, secured
    present = rows >= 0
    edges, renumbered = np.unique(rows[present] >> 1, return_inverse=True)
    rows[present] = 2 * renumbered + (rows[present] & 1)
    order = np.argsort(renumbered, kind="stable")
    start = np.append(0, np.cumsum(np.bincount(renumbered)))
    demands = Demands(start, np.nonzero(present)[0][order], rows[present][order] & 1, rows, weights)
    asked = _weight_by_demand(rows, weights, len(edges))
    best = asked.argmax(axis=1)
    if len(edges) < 30 and 2 ** len(edges) * len(order) / len(edges) <= MOST_EXHAUSTIVE_WORK:
        most = _try_all(demands, best)
        directions[edges] = best
        return directions, secured + most

    random, most = np.random.default_rng(0), -1.0
    for restart in range(restarts):
        announce("Orienting the interactions", restart / restarts)
        # The first search starts from the majority's directions, and is not heated.
        trial = random.integers(2, size=len(edges)) if restart else best.copy()
        noise = random.random((len(HEATS) if restart else 0, len(edges)))
        slack = noise * HEATS[: len(noise), None] * asked.min(axis=1)
        kicks = random.permutation(len(edges))
        weight = _search(demands, trial, slack, kicks, KICKS_PER_RESTART)
        if weight > most:
            best, most = trial, weight
    directions[edges] = best
    # Charge each path to its most evenly contested edge, whose two sides cannot both be met.
    contest = np.append(np.repeat(asked.min(axis=1), 2), -1)
    charged = np.take_along_axis(rows, contest[rows].argmax(axis=1)[:, None], axis=1)
    return directions, secured + _weight_by_demand(charged, weights, len(edges)).max(axis=1).sum()


def _weight_by_demand(rows: Ints, weights: Floats, edge_count: int) -> Floats:
    sums = np.bincount(rows.ravel() + 1, np.repeat(weights, rows.shape[1]), 2 * edge_count + 1)
    return np.asarray(sums[1:], float).reshape(-1, 2)


def _settle(rows: Ints, weights: Floats, edge_count: int) -> tuple[Ints, Ints, Floats, float]:
    """Fix each edge that is sure to gain more one way than it could the other.

    Returns the directions, the paths that are still in doubt, and the weight of the satisfied.
    """
    directions, secured = np.zeros(edge_count, np.int64), 0.0
    while True:
        open_demands = (rows >= 0).sum(axis=1)
        secured += weights[open_demands == 0].sum()
        possible = _weight_by_demand(rows, weights, edge_count)
        alone = open_demands == 1
        sure = _weight_by_demand(rows[alone], weights[alone], edge_count)
        wins = (sure >= possible[:, ::-1]) & (possible > 0)
        fixed = np.flatnonzero(wins.any(axis=1))
        if not len(fixed):
            return directions, rows[open_demands > 0], weights[open_demands > 0], secured
        directions[fixed] = wins[fixed].argmax(axis=1)
        # The last entry answers for the -1s.
        verdicts = np.zeros(2 * edge_count + 1, np.int8)
        verdicts[2 * fixed + directions[fixed]], verdicts[2 * fixed + 1 - directions[fixed]] = 1, -1
        met = verdicts[rows]
        alive = (met.min(axis=1) >= 0) & (open_demands > 0)
        rows, weights = np.where(met > 0, -1, rows)[alive], weights[alive]


@kernel
def _assess(demands: Demands, directions: Ints) -> tuple[Ints, Floats, float]:
    """Each path's unmet demands, what flipping each edge would gain, and the satisfied weight."""
    unmet, gains = np.zeros(len(demands.weights), np.int64), np.zeros(len(directions))
    satisfied = 0.0
    for path, weight in enumerate(demands.weights):
        for demand in demands.rows[path]:
            unmet[path] += demand >= 0 and directions[demand >> 1] != demand & 1
        satisfied += weight * (unmet[path] == 0)
        _credit(demands.rows, path, unmet[path], weight, directions, gains)
    return unmet, gains, satisfied


@kernel(inline="always")
def _credit(
    rows: Ints, path: int, unmet: int, weight: float, directions: Ints, gains: Floats
) -> None:
    """Add a path's weight to the gain of a flip that mends it, less that of one that breaks it."""
    if unmet <= 1:
        for column in range(rows.shape[1]):
            demand = rows[path, column]
            if demand >= 0 and (unmet == 0 or directions[demand >> 1] != demand & 1):
                gains[demand >> 1] += weight if unmet else -weight


@kernel
def _flip(demands: Demands, edge: int, directions: Ints, unmet: Ints, gains: Floats) -> float:
    start, paths, wanted, rows, weights = demands
    gain = gains[edge]
    for sign in (-1.0, 1.0):
        for place in range(start[edge], start[edge + 1]):
            path = paths[place]
            if sign > 0:
                unmet[path] += 1 if wanted[place] != directions[edge] else -1
            _credit(rows, path, unmet[path], sign * weights[path], directions, gains)
        directions[edge] ^= sign < 0
    return gain


@kernel
def _try_all(demands: Demands, best: Ints) -> float:
    """Visit every orientation in Gray's order, leave the best in ``best``, and give its weight."""
    directions = best.copy()
    unmet, gains, weight = _assess(demands, directions)
    most = weight
    for step in range(1, 1 << len(best)):
        edge = 0
        while not step >> edge & 1:
            edge += 1
        weight += _flip(demands, np.int64(edge), directions, unmet, gains)
        if weight > most * (1 + LEAST_GAIN):
            most = weight
            for each in range(len(best)):
                best[each] = directions[each]
    return most


@kernel
def _search(demands: Demands, directions: Ints, slack: Floats, kicks: Ints, work: int) -> float:
    """Anneal and descend. Then force each of ``kicks`` over, and keep it if others make up."""
    start, paths, _, rows, weights = demands
    unmet, gains, weight = _assess(demands, directions)
    least_gain = LEAST_GAIN * weights.sum()
    sweep, flips = 0, 1
    while sweep <= len(slack) or flips:
        flips = 0
        for edge in range(len(directions)):
            if gains[edge] > (-slack[sweep, edge] if sweep < len(slack) else least_gain):
                weight += _flip(demands, edge, directions, unmet, gains)
                flips += 1
        sweep += 1
    flipped = np.empty(len(directions), np.int64)
    for kick in kicks:
        change, flipped[0] = _flip(demands, kick, directions, unmet, gains), kick
        done, count = 0, 1
        while done < count:
            work -= start[flipped[done] + 1] - start[flipped[done]]
            for path in paths[start[flipped[done]] : start[flipped[done] + 1]]:
                for column in range(rows.shape[1]):
                    edge = rows[path, column] >> 1
                    if edge not in (-1, kick) and gains[edge] > least_gain and count < len(flipped):
                        change += _flip(demands, edge, directions, unmet, gains)
                        flipped[count], count = edge, count + 1
            done += 1
        if change > least_gain:
            weight += change
        else:
            for edge in flipped[:count]:
                _flip(demands, edge, directions, unmet, gains)
        if work < 0:
            break
    return weight
