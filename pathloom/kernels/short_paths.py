"""List the simple paths of a few steps from sources to targets, never entering a dead end."""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.neighbourhoods import reach
from pathloom.model.network import Ints, Mask, Network, frozen

MOST_STEPS = 11
# An arc's key holds its cost, then one hop, then a hash, so that sums follow the tie rule.
COST_UNITS, DEAREST_COST = 1e8, 300
COST_SHIFT, HOP, HASH_SHIFT = 22, 1 << 18, 18
NO_WAY = 1 << 62
# A listing may look at this many arcs for each path that it may find.
WORK_PER_PATH = 20


class Steps(NamedTuple):
    """The arcs by which a path may leave each protein, for each number of steps that it has left.

    With ``left`` steps, protein ``p`` has the places from ``start[left, p]`` to
    ``start[left, p + 1]``, in the order of their ``least``.
    """

    start: Ints
    arcs: Ints
    heads: Ints
    keys: Ints
    # The arc's key, plus that of the cheapest walk on to a target.
    least: Ints
    sources: Ints
    is_target: Mask


def steps_between(
    network: Network, sources: Ints, targets: Ints, most_steps: int, by_cost: bool = True
) -> Steps:
    """Lay out the paths of up to ``most_steps`` arcs, in O(steps * arcs * log(arcs)) time.

    Only a listing of all paths can do without the sort ``by_cost``.
    """
    count, tails, heads = network.protein_count, network.tails, network.heads
    hops = reach(network.outgoing.start, heads, frozen(sources, np.int32))[0]
    hops = np.where(hops < count, hops, most_steps)[tails]
    keys = np.rint(np.minimum(network.cost, DEAREST_COST) * COST_UNITS).astype(np.int64)
    keys = (keys << COST_SHIFT) + HOP + (network.arc_hashes >> HASH_SHIFT)
    to_go = np.full(count, NO_WAY)
    to_go[targets] = 0
    is_target = to_go == 0
    start = np.zeros((most_steps + 1, count + 1), np.int64)
    layers, least = [], []
    for left in range(1, most_steps + 1):
        arcs = np.flatnonzero((hops <= most_steps - left) & (to_go[heads] < NO_WAY))
        totals = keys[arcs] + to_go[heads[arcs]]
        order = np.lexsort((totals, tails[arcs])) if by_cost else slice(None)
        layers.append(arcs[order])
        least.append(totals[order])
        start[left, 1:] = np.cumsum(np.bincount(tails[arcs], minlength=count))
        start[left] += start[left - 1, -1]
        np.minimum.at(to_go, tails[arcs], totals)
    arcs = np.concatenate(layers)
    origins = np.array(sources, np.int64)
    return Steps(start, arcs, heads[arcs], keys[arcs], np.concatenate(least), origins, is_target)


def cheapest_paths(steps: Steps, most: int) -> tuple[Ints, bool]:
    """Every path, or else nearly ``most`` of the cheapest; and whether that is all of them.

    A row holds a path's arcs, and then -1s.
    """
    rows = np.empty((most, len(steps.start) - 1), np.int32)
    used = np.zeros(len(steps.arcs), bool)
    count = _list(steps, 1, NO_WAY, most, rows, used)
    if count >= 0:
        return rows[:count], True
    enough, too_high = 0, int(steps.keys.max()) * rows.shape[1]
    while too_high - enough > 1 and count < 0.95 * most:
        ceiling = (enough + too_high) // 2
        count = _list(steps, 1, ceiling, most, rows[:0], used)
        enough, too_high = (ceiling, too_high) if count >= 0 else (enough, ceiling)
    return rows[: _list(steps, 1, enough, most, rows, used)], False


def arcs_on_paths(steps: Steps, least_steps: int, most: int) -> Ints | None:
    """The arcs of the paths of at least ``least_steps``, or None if there are over ``most``."""
    used = np.zeros(len(steps.arcs), bool)
    no_rows = np.empty((0, len(steps.start) - 1), np.int32)
    if _list(steps, least_steps, NO_WAY, most, no_rows, used) < 0:
        return None
    return np.unique(steps.arcs[used])


@kernel
def _list(steps: Steps, least_steps: int, ceiling: int, most: int, rows: Ints, used: Mask) -> int:
    """Count the paths up to a key of ``ceiling``, or give -1 if there are over ``most``.

    They fill ``rows`` while there is room, and their places are marked as ``used``.
    """
    start, arcs, heads, keys, least, sources, is_target = steps
    longest = len(start) - 1
    proteins, places = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    so_far = np.zeros(longest + 1, np.int64)
    on_path = np.zeros(len(is_target), np.bool_)
    count, work = 0, WORK_PER_PATH * most + len(arcs)
    for source in sources:
        depth, proteins[0], places[0], on_path[source] = 0, source, start[longest, source] - 1, True
        while depth >= 0:
            places[depth] += 1
            place, tail = places[depth], proteins[depth]
            if place >= start[longest - depth, tail + 1] or so_far[depth] + least[place] > ceiling:
                on_path[tail] = False
                depth -= 1
                continue
            head = heads[place]
            work -= 1
            if on_path[head]:
                continue
            depth += 1
            proteins[depth], on_path[head] = head, True
            places[depth] = start[longest - depth, head] - 1
            so_far[depth] = so_far[depth - 1] + keys[place]
            if is_target[head] and depth >= least_steps:
                for step in range(longest):
                    if step < depth:
                        used[places[step]] = True
                    if count < len(rows):
                        rows[count, step] = arcs[places[step]] if step < depth else -1
                count += 1
            if count > most or work < 0:
                return -1
    return count
