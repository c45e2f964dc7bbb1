"""Bend edges around proteins quickly, for a drawing that is too large to route exactly."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathloom.model.network import Floats, Ints

# Points in the plane, as the complex numbers x + iy.
Points = NDArray[Any]

BENDS = np.array([0, 0.07, -0.07, 0.14, -0.14, 0.22, -0.22, 0.32, -0.32, 0.45, -0.45])
# In a denser drawing, the edges after these pass behind proteins whatever is done.
MOST_EDGES_ROUTED = 400
SAMPLES = 48
CLEARANCE = 1.5
MOST_CELLS_ACROSS = 600
# How far an unrouted edge within a row leaves it.
SAG = 16.0


def curve(start: Points, end: Points, bend: Floats | float, along: Floats) -> Points:
    """Points at the shares ``along`` a quadratic Bézier curve.

    The control point stands ``bend`` times the edge's length beside its middle, on the same side
    as for ECharts' ``curveness``.
    """
    return start + (end - start) * (along - 2j * bend * along * (1 - along))


def bent_curves(
    shapes: Sequence[str],
    centres: Points,
    widths: Floats,
    heights: Floats,
    tails: Ints,
    heads: Ints,
) -> list[Points]:
    """Each edge as one cubic Bézier curve from rim to rim."""
    bend = bends(tails, heads, centres.real, centres.imag, widths, heights)
    kinds, half = np.array(shapes), (widths + 1j * heights) / 2
    start, end = centres[tails], centres[heads]
    first = 1 - _share_at_rim(end, start, -bend, kinds[tails], half[tails])
    last = _share_at_rim(start, end, bend, kinds[heads], half[heads])
    one, middle, other = (curve(start, end, bend, at) for at in (first, (first + last) / 2, last))
    control = 2 * middle - (one + other) / 2
    return list(np.column_stack([one, (one + 2 * control) / 3, (other + 2 * control) / 3, other]))


def reach(offset: Points, shapes: NDArray[np.str_], half: Points) -> Floats:
    """Below 1 for an offset from a shape's centre that is inside it, given half its size."""
    across, down = abs(offset.real) / half.real, abs(offset.imag) / half.imag
    return np.select(
        [shapes == "diamond", shapes == "ellipse", shapes == "hexagon"],
        [across + down, np.hypot(across, down), np.maximum(across + down / 2, down)],
        np.maximum(across, down),
    )


def _share_at_rim(
    start: Points, end: Points, bend: Floats, shapes: NDArray[np.str_], half: Points
) -> Floats:
    """How far along each curve it enters the shape at its end, by bisection."""
    outside, inside = np.zeros(len(end)), np.ones(len(end))
    for _ in range(14):
        middle = (outside + inside) / 2
        is_outside = reach(curve(start, end, bend, middle) - end, shapes, half) > 1
        outside, inside = np.where(is_outside, (middle, inside), (outside, middle))
    return outside


def bends(
    tails: Ints, heads: Ints, x: Floats, y: Floats, widths: Floats, heights: Floats
) -> Floats:
    """For each edge, best first, the gentlest bend that runs through the fewest other boxes."""
    if not len(tails):
        return np.empty(0)
    # Straight edges within a row would hide each other.
    span = np.maximum(abs(x[tails] - x[heads]), 1)
    chosen = np.where(y[tails] == y[heads], np.minimum(2 * SAG / span, BENDS.max()), 0.0)
    tails, heads = tails[:MOST_EDGES_ROUTED], heads[:MOST_EDGES_ROUTED]

    cell = max(2.0, max(np.ptp(x), np.ptp(y)) / MOST_CELLS_ACROSS)
    half_width, half_height = widths / 2 + CLEARANCE, heights / 2 + CLEARANCE
    corner = complex((x - half_width).min(), (y - half_height).min())
    centres = (np.asarray(x + 1j * y, np.complex128) - corner) / cell + (1 + 1j)
    left, right = (centres.real + np.outer([-1, 1], half_width / cell)).round().astype(int)
    top, bottom = (centres.imag + np.outer([-1, 1], half_height / cell)).round().astype(int)
    # Each cell holds its box's number, -1 if it is free, and -2 beyond the drawing's rim.
    owner = np.full((right.max() + 1, bottom.max() + 1), -2, np.int32)
    owner[1:-1, 1:-1] = -1
    for box in range(len(x)):
        owner[left[box] : right[box], top[box] : bottom[box]] = box

    along = np.linspace(0, 1, SAMPLES + 2)[1:-1]
    start, end = centres[tails, None], centres[heads, None]
    blocked = np.zeros((len(tails), len(BENDS)))
    # Only the edges that no gentler bend has cleared try the next one.
    stuck = np.arange(len(tails))
    for column, bend in enumerate(BENDS):
        points = curve(start[stuck], end[stuck], bend, along)
        across = points.real.astype(np.int32).clip(0, owner.shape[0] - 1)
        met = owner[across, points.imag.astype(np.int32).clip(0, owner.shape[1] - 1)]
        hits = ((met != -1) & (met != tails[stuck, None]) & (met != heads[stuck, None])).sum(axis=1)
        blocked[stuck, column] = hits
        stuck = stuck[hits > 0]
    chosen[: len(tails)] = BENDS[np.argmin(blocked + 4 * np.abs(BENDS), axis=1)]
    return chosen
