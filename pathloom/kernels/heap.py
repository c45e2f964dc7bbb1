"""A binary min-heap in the first ``size`` rows of a table. A row is (cost, tie, item)."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Ints

# Numba compiles a callee again for each literal and each width of integer, unless it is widened.
wide = cast(Callable[[Any], int], np.int64)


@kernel
def precedes(cost: int, tie: int, other_cost: int, other_tie: int) -> bool:
    return (cost < other_cost) | ((cost == other_cost) & (tie < other_tie))


@kernel
def push(heap: Ints, size: int, cost: int, tie: int, item: int) -> int:
    """Add a row, and return the new size."""
    hole = size
    while hole:
        above = (hole - 1) >> 1
        if not precedes(cost, tie, heap[above, 0], heap[above, 1]):
            break
        heap[hole, 0], heap[hole, 1], heap[hole, 2] = heap[above, 0], heap[above, 1], heap[above, 2]
        hole = above
    heap[hole, 0], heap[hole, 1], heap[hole, 2] = cost, tie, item
    return size + 1


@kernel
def replace_least(heap: Ints, size: int, cost: int, tie: int, item: int) -> None:
    hole, below = 0, 1
    while below < size:
        if below + 1 < size:
            below += precedes(
                heap[below + 1, 0], heap[below + 1, 1], heap[below, 0], heap[below, 1]
            )
        if not precedes(heap[below, 0], heap[below, 1], cost, tie):
            break
        heap[hole, 0], heap[hole, 1], heap[hole, 2] = heap[below, 0], heap[below, 1], heap[below, 2]
        hole, below = below, 2 * below + 1
    heap[hole, 0], heap[hole, 1], heap[hole, 2] = cost, tie, item


@kernel
def pop(heap: Ints, size: int) -> int:
    """Move the least row to just past the heap's end, as heapsort does. Return the new size."""
    cost, tie, item = heap[0, 0], heap[0, 1], heap[0, 2]
    size -= 1
    replace_least(heap, size, heap[size, 0], heap[size, 1], heap[size, 2])
    heap[size, 0], heap[size, 1], heap[size, 2] = cost, tie, item
    return size
