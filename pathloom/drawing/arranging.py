"""Where boxes and edges go: in layers for a signal's route, and in clusters for a list of hits."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from pathloom.drawing import graphviz, rows
from pathloom.drawing.bends import Points, reach
from pathloom.drawing.depth import layers_of
from pathloom.drawing.graphviz import Boxes
from pathloom.kernels.annealing import anneal
from pathloom.model.network import Floats, Ints, Mask

# Graphviz takes more than a moment beyond these.
MOST_EDGES_ROUTED = 200
MOST_BOXES_ROUTED = 260
# The width and height that a drawing may take if its labels are to be 9 points high on a slide,
# beside a title and a legend.
SLIDE_ROOM = 825 + 372j
# What a box needs around it for its edges, and the share of a room that boxes can then fill.
MARGIN, FULLEST = 16 + 14j, 0.6
FRAME_PADDING, FRAME_GAP, FRAME_TITLE, NARROWEST_FRAME = 6.0, 6.0, 22.0, 130.0
FRAME_AREA = (FRAME_TITLE + FRAME_PADDING + FRAME_GAP) * NARROWEST_FRAME
# How much an edge between two frames matters, beside one within a frame.
BETWEEN_FRAMES = 0.08


@dataclass(frozen=True)
class Arrangement:
    centres: Points
    # Each edge's cubic Bézier curve, or None if there are too many to route.
    curves: list[Points] | None
    # By cluster: its upper left and lower right corners.
    frames: dict[int, tuple[complex, complex]] = field(default_factory=dict)


def areas(boxes: Boxes) -> Floats:
    """The room that each box takes, with its share of the edges."""
    sizes = 2 * boxes.halves + MARGIN
    return sizes.real * sizes.imag / FULLEST


def in_layers(
    boxes: Boxes,
    tails: Ints,
    heads: Ints,
    sources: Mask,
    targets: Mask,
    turnable: Mask,
    room: complex,
) -> Arrangement:
    """From the sources to the targets. A ``turnable`` arc's own direction is not to be followed.

    Strict layers are tried downwards and then sideways. If neither fits the ``room``, the nearer
    is pressed into it.
    """
    if not _is_routable(boxes, tails):
        x, y = rows.place(tails, heads, sources, targets, boxes.widths, boxes.heights.max())
        return Arrangement(x + 1j * y, None)
    depth = layers_of(tails, heads, sources, targets)
    turned = turnable & (depth[tails] > depth[heads])
    upper, lower = np.where(turned, (heads, tails), (tails, heads))
    # Edges within a layer are hard to follow, and a target that passes the signal on is no end.
    first = np.setdiff1d(np.flatnonzero(sources), lower[sources[upper]])
    last = np.setdiff1d(np.flatnonzero(targets), upper)
    room *= max(1, np.sqrt(areas(boxes).sum() / (room.real * room.imag)))
    attempts = []
    for flow in (1j, 1 + 0j):
        centres, curves = graphviz.in_layers(boxes, upper, lower, first, last, flow == 1)
        size = _size(np.concatenate([centres - boxes.halves, centres + boxes.halves, *curves]))
        attempts.append((max(size.real / room.real, size.imag / room.imag), flow, centres))
        if attempts[-1][0] <= 1:
            if stuck := _through_boxes(boxes, centres, curves, upper, lower):
                detours = graphviz.routed(boxes, centres, upper[stuck], lower[stuck])
                for edge, detour in zip(stuck, detours, strict=True):
                    curves[edge] = detour
            steps = np.where(turned, -1, 1)
            return Arrangement(centres, [c[::step] for c, step in zip(curves, steps, strict=True)])
    _, flow, centres = min(attempts, key=lambda each: each[0])
    if room.imag > room.real:
        # An upright drawing runs downwards, and is no longer than it needs to be.
        _, flow, centres = attempts[0]
        room = complex(room.real, min(room.imag, 1.6 * areas(boxes).sum() / room.real))
    pulls = np.zeros(len(centres))
    pulls[first], pulls[last] = -1.0, 0.4
    centres = _pressed(boxes, centres, upper, lower, flow, pulls, room)
    return Arrangement(centres, graphviz.routed(boxes, centres, tails, heads))


def _pressed(
    boxes: Boxes,
    centres: Points,
    tails: Ints,
    heads: Ints,
    flow: complex,
    pulls: Floats,
    room: complex,
) -> Points:
    """Centres within the room, or within the least more that holds the boxes."""
    size = _size(centres) + (1 + 1j)
    start = centres - complex(centres.real.min(), centres.imag.min())
    # Edges that go around the outermost boxes need room too.
    lows = boxes.halves + (4 + 4j)
    while True:
        spread = start.real * room.real / size.real + 1j * start.imag * room.imag / size.imag
        edges = tails, heads, np.ones(len(tails))
        centres, is_clear = anneal(spread, boxes.halves, lows, room - lows, *edges, flow, pulls)
        if is_clear:
            return centres
        room *= 1.1


def _size(points: Points) -> complex:
    return complex(np.ptp(points.real), np.ptp(points.imag))


def _through_boxes(
    boxes: Boxes, centres: Points, curves: list[Points], tails: Ints, heads: Ints
) -> list[int]:
    """The edges that pass through a box which they do not join, as a few of Graphviz's do."""
    along = np.linspace(0, 1, 32)[:, None]
    weights = np.array([1, 3, 3, 1]) * along ** np.arange(4) * (1 - along) ** np.arange(4)[::-1]
    shapes, half = np.array(boxes.shapes), boxes.halves + (1 + 1j)
    stuck = []
    for edge, curve in enumerate(curves):
        points = (weights @ sliding_window_view(curve, 4)[::3].T).reshape(-1, 1)
        inside = reach(points - centres, shapes, half) < 1
        inside[:, [tails[edge], heads[edge]]] = False
        if inside.any():
            stuck.append(edge)
    return stuck


def in_clusters(
    boxes: Boxes, tails: Ints, heads: Ints, clusters: Ints, room: complex
) -> Arrangement:
    """Each cluster in a frame of its own, in columns. Cluster 0 is for the rest, and comes last."""
    order = sorted(set(clusters.tolist()), key=lambda each: (each == 0, each))
    place = np.argsort(order)[np.searchsorted(sorted(order), clusters)]
    needs = np.bincount(place, areas(boxes)).astype(float)
    narrowest = max(NARROWEST_FRAME, boxes.widths.max() + 2 * FRAME_PADDING)
    is_routable = _is_routable(boxes, tails)
    weights = np.where(place[tails] == place[heads], 1, BETWEEN_FRAMES)
    frames = partial(_frames, narrowest=narrowest, tallest=boxes.heights.max(), room=room)
    # Boxes move closer together before the drawing outgrows its room.
    needs *= next((share for share in (0.9, 0.8, 0.7, 0.6) if frames(share * needs)[0] <= 1), 0.8)
    while True:
        _, starts, ends = frames(needs)
        inset = boxes.halves + FRAME_PADDING * (1 + 1j)
        lows, highs = starts[place] + inset + 1j * (FRAME_TITLE - 2), ends[place] - inset
        if is_routable:
            middles, pulls = (lows + highs) / 2, np.zeros(len(place))
            edges = tails.copy(), heads.copy(), weights
            centres, is_clear = anneal(middles, boxes.halves, lows, highs, *edges, 0j, pulls)
        else:
            centres, is_clear = _in_grids(boxes, place, starts, ends)
        if is_clear:
            curves = graphviz.routed(boxes, centres, tails, heads) if is_routable else None
            corners = zip(starts.tolist(), ends.tolist(), strict=True)
            return Arrangement(centres, curves, dict(zip(order, corners, strict=True)))
        needs *= 1.15


def _frames(
    needs: Floats, narrowest: float, tallest: float, room: complex
) -> tuple[float, Points, Points]:
    """Frames of these areas in columns: how many times the room that takes, and their corners."""
    rim = FRAME_TITLE + FRAME_PADDING + FRAME_GAP
    whole = needs.sum() + len(needs) * rim * narrowest
    ideal = np.sqrt(whole * room.imag / room.real)
    attempts = []
    for height in [room.imag, *np.maximum(ideal * np.linspace(0.9, 1.3, 9), rim + 2 * tallest)]:
        # Each frame joins the first column in which it leaves the others enough height.
        columns: list[list[int]] = []
        for frame in range(len(needs)):
            for column in columns:
                left = height - (rim + tallest) * (len(column) + 1)
                if needs[[*column, frame]].sum() <= left * 1.5 * narrowest:
                    column.append(frame)
                    break
            else:
                columns.append([frame])
        starts, ends, x = np.zeros(len(needs), complex), np.zeros(len(needs), complex), 0.0
        for column in columns:
            free = height + FRAME_GAP - rim * len(column)
            width = max(narrowest, needs[column].sum() / free)
            # Every frame holds its tallest box, and shares the rest by need.
            extra = np.maximum(needs[column] / width - tallest, 1)
            heights = rim + tallest + (free - tallest * len(column)) * extra / extra.sum()
            starts[column] = x + 1j * (np.cumsum(heights) - heights)
            ends[column] = starts[column] + width + 1j * (heights - FRAME_GAP)
            x += width + FRAME_GAP
        attempts.append((max((x - FRAME_GAP) / room.real, height / room.imag), starts, ends))
    return min(attempts, key=lambda each: each[0])


def _in_grids(boxes: Boxes, place: Ints, starts: Points, ends: Points) -> tuple[Points, bool]:
    """Each frame's boxes row by row, and whether they all fit."""
    cell = complex(boxes.widths.max() + FRAME_PADDING, boxes.heights.max() + FRAME_PADDING)
    across = np.maximum((ends - starts).real // cell.real, 1)[place]
    row, column = np.divmod(pd.Series(place).groupby(place).cumcount().to_numpy(), across)
    centres = starts[place] + (column + 0.5) * cell.real + 1j * (row + 0.5) * cell.imag
    centres += 1j * FRAME_TITLE
    return centres, bool((centres.imag + cell.imag / 2 <= ends[place].imag).all())


def _is_routable(boxes: Boxes, tails: Ints) -> bool:
    return len(tails) <= MOST_EDGES_ROUTED and len(boxes.shapes) <= MOST_BOXES_ROUTED
