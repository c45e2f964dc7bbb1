"""Place boxes in rows, from sources down to targets, so that edges are short and seldom cross.

This is the scheme of Sugiyama, Tagawa and Toda: assign layers, order each by the barycentres of
its neighbours, then choose coordinates. Each of a fixed number of sweeps takes O(E + V log V).
A small drawing is also improved by swaps, and is the least crossed of several attempts.
"""

import numpy as np

from pathloom.drawing.depth import layers_of
from pathloom.model.network import Floats, Ints, Mask

GAP = 14.0
NARROWEST_PAGE = 540.0
CLOSEST = 54.0
# The distance between the rows of a wrapped layer, as a share of that between layers.
WRAPPED_SPACING = 0.72
SWEEPS = 12
# Swapping and counting crossings are quadratic, so they are for the drawings that can be read.
MOST_BOXES_SWAPPED = 130
MOST_EDGES_COMPARED = 250
ATTEMPTS = 8


def place(
    tails: Ints, heads: Ints, sources: Mask, targets: Mask, widths: Floats, tallest: float
) -> tuple[Floats, Floats]:
    """The centres of boxes of these ``widths`` that are joined by these arcs. y grows downwards."""
    count = len(widths)
    if not count:
        return np.empty(0), np.empty(0)
    pairs = np.unique(np.minimum(tails, heads) * count + np.maximum(tails, heads))
    one, other = np.divmod(pairs, count)
    layers = layers_of(tails, heads, sources, targets)
    page = _Page(layers, one, other, widths + GAP)

    starts = np.random.default_rng(0)
    attempts = []
    for _ in range(ATTEMPTS if len(pairs) <= MOST_EDGES_COMPARED else 1):
        order = page.by_barycentres(starts.random(count))
        if count <= MOST_BOXES_SWAPPED:
            order = page.by_swaps(order)
        attempts.append(page.settled(order))
    best = attempts[0]
    if len(attempts) > 1:
        best = min(attempts, key=lambda centres: crossings(centres[0], centres[1], one, other))
    x, y = best
    return x - (x - widths / 2).min(), y * max(1, (tallest + GAP) / (CLOSEST * WRAPPED_SPACING))


def crossings(x: Floats, y: Floats, one: Ints, other: Ints) -> int:
    """How many pairs of the straight edges from ``one`` to ``other`` cross."""
    along_x, along_y = (x[other] - x[one])[:, None], (y[other] - y[one])[:, None]
    side = np.sign(along_x * (y - y[one, None]) - along_y * (x - x[one, None])).astype(np.int8)
    straddles = side[:, one] * side[:, other] < 0
    return int(np.count_nonzero(straddles & straddles.T)) // 2


class _Page:
    """Rows of slots. An ``order`` gives the box in each slot, row by row and left to right."""

    def __init__(self, layers: Ints, one: Ints, other: Ints, room: Floats) -> None:
        self.room = room
        self.ends, self.neighbours = np.concatenate([one, other]), np.concatenate([other, one])
        self.degree = np.bincount(self.ends, minlength=len(room))
        self.width = max(NARROWEST_PAGE, 1.35 * np.sqrt(len(room)) * room.mean())

        self.rows = self._wrap(layers)
        self.sizes = np.bincount(self.rows)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.slot_rows = np.sort(self.rows)
        self.slot_layers = np.sort(layers)
        steps = np.where(np.diff(self.slot_layers[self.starts]), 1, WRAPPED_SPACING)
        spacing = np.clip(0.8 * self.width / max(steps.sum(), 1), CLOSEST, 80)
        self.slot_y = spacing * np.concatenate([[0], np.cumsum(steps)])[self.slot_rows]

    def by_barycentres(self, wish: Floats) -> Ints:
        """Order each row, starting from any ``wish`` for each box's x."""
        # Smoothing first gathers each branch, which sorting row by row could not untwist.
        for _ in range(SWEEPS):
            wish = (wish + 2 * self._mean_of_neighbours(wish)) / 3
        x = np.empty(len(wish))
        for _ in range(SWEEPS):
            order = np.lexsort((wish, self.rows))
            x[order] = self._slot_x(order)[1]
            wish = 0.25 * x + 0.75 * self._mean_of_neighbours(x)
        return order

    def by_swaps(self, order: Ints) -> Ints:
        """Swap boxes within layers, the best swap first, while that shortens the edges."""
        count = len(order)
        x = self._slot_x(order)[1]
        # Whole numbers add up exactly, so that every machine picks the same swaps.
        distance = np.rint(np.hypot(x - x[:, None], self.slot_y - self.slot_y[:, None]))
        slot_of = np.argsort(order)
        joined = np.zeros((count, count))
        joined[slot_of[self.ends], slot_of[self.neighbours]] = 1
        barred = np.where(self.slot_layers == self.slot_layers[:, None], 0, np.inf)
        # The length of the edges of the box in slot i, were it in slot j.
        length = np.einsum("ik,kj->ij", joined, distance)
        order = order.copy()
        for _ in range(count):
            change = length - length.diagonal()[:, None] + joined * distance
            change = change + change.T + barred
            i, j = divmod(int(change.argmin()), count)
            if change[i, j] >= 0:
                break
            length += np.outer(joined[i] - joined[j], distance[j] - distance[i])
            for table in (order, length, joined, joined.T):
                table[[i, j]] = table[[j, i]]
        return order

    def settled(self, order: Ints) -> tuple[Floats, Floats]:
        """Each box's x and y, after it slides part of the way to its neighbours, in order."""
        slot_of = np.argsort(order)
        packed, spread = self._slot_x(order)
        shift = (spread + self._mean_of_neighbours(spread[slot_of])[order]) / 2 - packed
        for start, size in zip(self.starts, self.sizes, strict=True):
            # Shifts that never fall from left to right cannot close a gap.
            row = shift[start : start + size]
            row[:] = (np.maximum.accumulate(row) + np.minimum.accumulate(row[::-1])[::-1]) / 2
        return ((packed + shift + spread) / 2)[slot_of], self.slot_y[slot_of]

    def _slot_x(self, order: Ints) -> tuple[Floats, Floats]:
        """Slots' centres in rows packed tight, and in rows spread to keep barycentres apart."""
        room = self.room[order]
        filled = np.add.reduceat(room, self.starts)
        middles = np.cumsum(filled) - filled / 2
        packed = np.cumsum(room) - room / 2 - middles[self.slot_rows]
        return packed, packed * np.clip(self.width / filled, 1, 2.4)[self.slot_rows]

    def _wrap(self, layers: Ints) -> Ints:
        """Split wide layers into rows of even width; boxes that are pulled down go below."""
        pull = self._mean_of_neighbours(layers.astype(float))
        rows = np.empty(len(layers), np.int64)
        first_row = 0
        for layer in range(layers.max() + 1):
            members = np.flatnonzero(layers == layer)
            members = members[np.argsort(pull[members], kind="stable")]
            room = self.room[members]
            middles = np.cumsum(room) - room / 2
            rows[members] = first_row + middles * np.ceil(room.sum() / self.width) // room.sum()
            first_row = rows[members[-1]] + 1
        return np.unique(rows, return_inverse=True)[1]

    def _mean_of_neighbours(self, values: Floats) -> Floats:
        """A box without neighbours keeps its own value."""
        sums = np.bincount(self.ends, values[self.neighbours], len(values))
        return np.where(self.degree > 0, sums / np.maximum(self.degree, 1), values)
