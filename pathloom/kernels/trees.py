"""Sums of decision trees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints

Table = NDArray[np.float32]
NO_FORK = -1
MOST_IN_A_BYTE = 255


class Trees(NamedTuple):
    """Trees in which node ``i`` has the children 2i+1 and 2i+2, with their thresholds as bytes.

    The thresholds of a column form one scale, or several if they are many. A row's level on a
    scale is how many of its thresholds it is above.
    """

    # For each distinct threshold.
    column: Ints
    threshold: Table
    scale: Ints
    # For each node of each tree.
    fork_scales: Ints
    fork_levels: Ints
    leaves: Floats

    @classmethod
    def of(cls, columns: Ints, thresholds: Table, leaves: Floats) -> "Trees":
        """A row goes to a node's second child if its value in the column is above the threshold."""
        is_fork = columns != NO_FORK
        tests = np.stack([columns[is_fork], thresholds[is_fork]]).astype(float)
        (column, threshold), of_fork = np.unique(tests, axis=1, return_inverse=True)
        level = (np.arange(len(column)) - np.searchsorted(column, column)) % MOST_IN_A_BYTE
        scale = np.cumsum(level == 0) - 1
        scales, levels = np.full(columns.shape, NO_FORK), np.zeros(columns.shape, np.uint8)
        scales[is_fork], levels[is_fork] = scale[of_fork.ravel()], level[of_fork.ravel()]
        return cls(column.astype(int), threshold.astype(np.float32), scale, scales, levels, leaves)


@kernel
def sum_of_leaves(features: Table, trees: Trees) -> Floats:
    """Each row's sum over the trees. ``features`` is the table transposed.

    Every fork looks at every row. The processor compares 32 bytes at once, which is several times
    faster than following each row's own way down.
    """
    count = features.shape[1]
    levels = np.zeros((trees.scale[-1] + 1 if len(trees.scale) else 0, count), np.uint8)
    for test in range(len(trees.scale)):
        values, threshold = features[trees.column[test]], trees.threshold[test]
        level = levels[trees.scale[test]]
        for row in range(count):
            level[row] += values[row] > threshold

    sums, nodes = np.zeros(count), np.empty(count, np.uint8)
    for tree in range(len(trees.leaves)):
        nodes[:] = 0
        for fork in np.flatnonzero(trees.fork_scales[tree] != NO_FORK):
            level, least = levels[trees.fork_scales[tree, fork]], trees.fork_levels[tree, fork]
            here, low, high = np.uint8(fork), np.uint8(2 * fork + 1), np.uint8(2 * fork + 2)
            for row in range(count):
                node = nodes[row]
                child = high if level[row] > least else low
                nodes[row] = child if node == here else node
        leaves = trees.leaves[tree]
        for row in range(count):
            sums[row] += leaves[nodes[row]]
    return sums
