"""Move a drawing's boxes, each within its bounds, until its edges are short and clear.

This is simulated annealing, after Davidson and Harel (1996). Points are complex numbers, x + iy.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints

Points = NDArray[Any]
# The halves, tails, heads, weights, flow and pulls, and the cost of an overlap.
Drawing = tuple[Points, Ints, Ints, Floats, complex, Floats, float]

# Centres lie on a lattice, so that boxes line up.
PITCH = 6.0
# The least room between two boxes, the room that they would like, and what an arrow needs.
GAP, COMFORT, ARROW = 8.0, 24.0, 24.0
# Costs, in points of an edge's length.
CROSSING, THROUGH_BOX, BACKWARD, OVERLAP = 70.0, 160.0, 70.0, 1e6
MOVES_PER_BOX, MOST_MOVES = 700, 40_000
HOTTEST, COLDEST = 70.0, 2.0


@kernel
def anneal(
    centres: Points,
    halves: Points,
    lows: Points,
    highs: Points,
    tails: Ints,
    heads: Ints,
    weights: Floats,
    flow: complex,
    pulls: Floats,
) -> tuple[Points, bool]:
    """New centres, and whether they leave a gap between every two boxes.

    ``halves`` are half the boxes' sizes, and ``lows`` and ``highs`` bound their centres. Edges
    matter by their ``weights``, and point along the unit vector ``flow`` if they can. ``pulls``
    draw boxes along it, or against it. The same input always gives the same places.
    """
    np.random.seed(0)
    count = len(centres)
    at = np.array([_on_lattice(centres[box], lows[box], highs[box]) for box in range(count)])
    moves = min(MOVES_PER_BOX * count, MOST_MOVES)
    for move in range(moves):
        done = move / moves
        heat = HOTTEST * (COLDEST / HOTTEST) ** done
        # Boxes may slip through each other at first.
        drawing = halves, tails, heads, weights, flow, pulls, 60 * 100**done
        box, other = move % count, np.random.randint(count)
        was, other_was = at[box], at[other]
        is_swap = np.random.random() < 0.3 and other != box
        if is_swap and _on_lattice(other_was, lows[box], highs[box]) == other_was:
            before = _cost(at, box, drawing, np.inf) + _cost(at, other, drawing, np.inf)
            most = before - heat * np.log(np.random.random())
            at[box], at[other] = other_was, _on_lattice(was, lows[other], highs[other])
            after = _cost(at, box, drawing, most)
            if after > most or after + _cost(at, other, drawing, most - after) > most:
                at[box], at[other] = was, other_was
            continue
        step = complex(np.random.normal(), np.random.normal()) * 5 * 20 ** np.random.random()
        most = _cost(at, box, drawing, np.inf) - heat * np.log(np.random.random())
        at[box] = _on_lattice(was + step, lows[box], highs[box])
        if _cost(at, box, drawing, most) > most:
            at[box] = was
    drawing = halves, tails, heads, weights, flow, pulls, OVERLAP
    for box in range(count):
        if _cost(at, box, drawing, np.inf) >= OVERLAP and not _free(at, box, lows, highs, drawing):
            return at, False
    return at, True


@kernel
def _on_lattice(point: complex, low: complex, high: complex) -> complex:
    x = min(max(np.rint(point.real / PITCH) * PITCH, low.real), high.real)
    return complex(x, min(max(np.rint(point.imag / PITCH) * PITCH, low.imag), high.imag))


@kernel
def _free(at: Points, box: int, lows: Points, highs: Points, drawing: Drawing) -> bool:
    """Put a box at the best place that overlaps no other, if there is one."""
    best, least = at[box], OVERLAP
    for x in np.arange(lows[box].real, highs[box].real + 0.1, PITCH / 2):
        for y in np.arange(lows[box].imag, highs[box].imag + 0.1, PITCH / 2):
            at[box] = complex(x, y)
            cost = _cost(at, box, drawing, least)
            if cost < least:
                best, least = at[box], cost
    at[box] = best
    return least < OVERLAP


@kernel
def _cost(at: Points, box: int, drawing: Drawing, most: float) -> float:
    """All that depends on one box's place. The sum stops once it is over ``most``."""
    halves, tails, heads, weights, flow, pulls, overlap = drawing
    here = at[box]
    # The constant keeps every term above 0.
    cost = abs(pulls[box]) * 5000 - pulls[box] * _ahead(flow, here)
    for other in range(len(at)):
        apart = _apart(here - at[other], halves[box] + halves[other])
        if apart < COMFORT and other != box:
            cost += 0.8 * (COMFORT - apart) + (overlap + 4 * (GAP - apart)) * (apart < GAP)
    for edge in range(len(tails)):
        if cost > most:
            break
        tail, head = tails[edge], heads[edge]
        if box != tail and box != head:
            if _passes(at[tail], at[head], here, halves[box]):
                cost += THROUGH_BOX * weights[edge]
            continue
        along = at[head] - at[tail]
        length = np.sqrt(_ahead(along, along))
        own = 0.4 * length + length**2 / 900
        own += 8 * max(ARROW - _apart(along, halves[tail] + halves[head]), 0)
        forward = _ahead(flow, along)
        if forward < 0:
            own += BACKWARD - forward
        for other in range(len(at)):
            if other != tail and other != head:
                own += THROUGH_BOX * _passes(at[tail], at[head], at[other], halves[other])
        for other in range(len(tails)):
            if _cross(at[tail], at[head], at[tails[other]], at[heads[other]]):
                own += CROSSING * weights[other]
        cost += own * weights[edge]
    return cost


@kernel
def _apart(offset: complex, half: complex) -> float:
    return max(abs(offset.real) - half.real, abs(offset.imag) - half.imag)


@kernel
def _ahead(along: complex, offset: complex) -> float:
    return along.real * offset.real + along.imag * offset.imag


@kernel
def _side(along: complex, offset: complex) -> float:
    return along.real * offset.imag - along.imag * offset.real


@kernel
def _cross(start: complex, end: complex, other_start: complex, other_end: complex) -> bool:
    along, other = end - start, other_end - other_start
    if _side(along, other_start - start) * _side(along, other_end - start) >= -1:
        return False
    return _side(other, start - other_start) * _side(other, end - other_start) < -1


@kernel
def _passes(start: complex, end: complex, centre: complex, half: complex) -> bool:
    """Whether a straight edge comes within 3 points of a box."""
    wide, high = half.real + 3, half.imag + 3
    along, offset = (end - start) * 0.5, centre - (start + end) * 0.5
    across, down = abs(along.real), abs(along.imag)
    is_near = (abs(offset.real) < wide + across) & (abs(offset.imag) < high + down)
    return is_near & (abs(_side(along, offset)) < wide * down + high * across)
