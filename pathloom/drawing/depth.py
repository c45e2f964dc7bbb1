"""Which layer of the drawing each protein belongs to."""

import numpy as np

from pathloom.model.network import Ints, Mask

MOST_LAYERS = 10
# With a greater share of arcs pointing back, their direction tells nothing about depth.
MOST_BACKWARD = 0.25


def layers_of(tails: Ints, heads: Ints, sources: Mask, targets: Mask) -> Ints:
    """Sources first, targets last, and the rest by their distance from a source, in O(V + E)."""
    depth = np.where(sources, 0, -1)
    _spread(depth, tails, heads)
    # The top of a depth-first ranking is one winding chain with many arcs back to its start.
    backward = (depth[heads] < depth[tails]) & ~targets[heads]
    if backward.sum() > MOST_BACKWARD * len(tails):
        depth = np.where(sources, 0, -1)
    # What no source reaches hangs from its neighbours, and a loose part from its own start.
    either_way = np.concatenate([tails, heads]), np.concatenate([heads, tails])
    _spread(depth, *either_way)
    depth[(depth < 0) & (np.bincount(heads, minlength=len(depth)) == 0)] = 1
    _spread(depth, *either_way)
    depth[depth < 0] = 1

    between = ~sources & ~targets
    levels, level = np.unique(depth[between], return_inverse=True)
    layers = np.where(sources, 0, MOST_LAYERS + 1)
    layers[between] = 1 + level * MOST_LAYERS // max(len(levels), 1)
    return np.unique(layers, return_inverse=True)[1]


def _spread(depth: Ints, tails: Ints, heads: Ints) -> None:
    """Give each protein without a depth one more than the nearest that leads to it."""
    wanted = depth[heads] < 0
    if not wanted.any():
        return
    following: list[list[int]] = [[] for _ in depth]
    for tail, head in zip(tails[wanted].tolist(), heads[wanted].tolist(), strict=True):
        following[tail].append(head)
    depths = depth.tolist()
    queue = sorted(np.flatnonzero(depth >= 0).tolist(), key=depths.__getitem__)
    for protein in queue:
        for head in following[protein]:
            if depths[head] < 0:
                depths[head] = depths[protein] + 1
                queue.append(head)
    depth[:] = depths
