"""Where boxes and edges go: in layers for a signal's route, and in clusters for a list of hits."""

from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pathloom.drawing import graphviz, rows
from pathloom.drawing.bends import Points, reach
from pathloom.drawing.depth import layers_of
from pathloom.drawing.graphviz import Boxes
from pathloom.model.network import Ints, Mask

# Graphviz takes more than a moment beyond these.
MOST_EDGES_ROUTED = 200
MOST_BOXES_ROUTED = 260
# Graphviz never wraps a layer. A wider drawing is turned on its side, and a longer one is wrapped.
WIDEST_PAGE, LONGEST_PAGE = 850.0, 1400.0
CLUSTER_PADDING, CLUSTER_GAP, CLUSTER_TITLE = 8.0, 10.0, 20.0
NARROWEST_CLUSTER, NARROWEST_PAGE = 130.0, 480.0


@dataclass(frozen=True)
class Arrangement:
    centres: Points
    # Each edge's cubic Bézier curve, or None if there are too many to route.
    curves: list[Points] | None
    # By cluster: its upper left and lower right corners.
    frames: dict[int, tuple[complex, complex]] = field(default_factory=dict)


def in_layers(
    boxes: Boxes, tails: Ints, heads: Ints, sources: Mask, targets: Mask, turnable: Mask
) -> Arrangement:
    """From the sources to the targets. A ``turnable`` arc's own direction is not to be followed."""
    if not _is_routable(boxes, tails):
        x, y = rows.place(tails, heads, sources, targets, boxes.widths)
        return Arrangement(x + 1j * y, None)
    depth = layers_of(tails, heads, sources, targets)
    turned = turnable & (depth[tails] > depth[heads])
    upper, lower = np.where(turned, (heads, tails), (tails, heads))
    # Edges within a layer are hard to follow, and a target that passes the signal on is no end.
    first = np.setdiff1d(np.flatnonzero(sources), lower[sources[upper]])
    last = np.setdiff1d(np.flatnonzero(targets), upper)
    attempts = [graphviz.in_layers(boxes, upper, lower, first, last, sideways=False)]
    if np.ptp(attempts[0][0].real) > WIDEST_PAGE:
        attempts.append(graphviz.in_layers(boxes, upper, lower, first, last, sideways=True))
    centres, curves = min(attempts, key=lambda each: _longer_side(each[0]))
    if _longer_side(centres) <= LONGEST_PAGE:
        if stuck := _through_boxes(boxes, centres, curves, upper, lower):
            detours = graphviz.routed(boxes, centres, upper[stuck], lower[stuck])
            for edge, detour in zip(stuck, detours, strict=True):
                curves[edge] = detour
        steps = np.where(turned, -1, 1)
        return Arrangement(
            centres, [each[::step] for each, step in zip(curves, steps, strict=True)]
        )
    x, y = rows.place(tails, heads, sources, targets, boxes.widths)
    return Arrangement(x + 1j * y, graphviz.routed(boxes, x + 1j * y, tails, heads))


def _through_boxes(
    boxes: Boxes, centres: Points, curves: list[Points], tails: Ints, heads: Ints
) -> list[int]:
    """The edges that pass through a box which they do not join, as a few of Graphviz's do."""
    along = np.linspace(0, 1, 32)[:, None]
    weights = np.array([1, 3, 3, 1]) * along ** np.arange(4) * (1 - along) ** np.arange(4)[::-1]
    shapes, half = np.array(boxes.shapes), (boxes.widths + 1j * boxes.heights) / 2 + (1 + 1j)
    stuck = []
    for edge, curve in enumerate(curves):
        points = (weights @ sliding_window_view(curve, 4)[::3].T).reshape(-1, 1)
        inside = reach(points - centres, shapes, half) < 1
        inside[:, [tails[edge], heads[edge]]] = False
        if inside.any():
            stuck.append(edge)
    return stuck


def _longer_side(centres: Points) -> float:
    return float(max(np.ptp(centres.real), np.ptp(centres.imag)))


def in_clusters(boxes: Boxes, tails: Ints, heads: Ints, clusters: Ints) -> Arrangement:
    """Each cluster in a frame of its own, in rows. Cluster 0 is for the rest, and comes last."""
    centres, sizes = np.zeros(len(clusters), complex), {}
    for cluster in sorted(set(clusters.tolist()), key=lambda each: (each == 0, each)):
        members = np.flatnonzero(clusters == cluster)
        inside = (clusters[tails] == cluster) & (clusters[heads] == cluster)
        ends = (np.searchsorted(members, end[inside]) for end in (tails, heads))
        centres[members], sizes[cluster] = _one_cluster(boxes.take(members), *ends)

    page = max(NARROWEST_PAGE, 1.3 * np.sqrt(sum(size.real * size.imag for size in sizes.values())))
    corner, bottom, frames = 0j, 0.0, {}
    for cluster, size in sizes.items():
        if corner.real and corner.real + size.real > page:
            corner = 1j * (bottom + CLUSTER_GAP)
        centres[clusters == cluster] += corner
        frames[cluster] = corner, corner + size
        bottom = max(bottom, (corner + size).imag)
        corner += size.real + CLUSTER_GAP
    route = _is_routable(boxes, tails)
    return Arrangement(
        centres, graphviz.routed(boxes, centres, tails, heads) if route else None, frames
    )


def _one_cluster(boxes: Boxes, tails: Ints, heads: Ints) -> tuple[Points, complex]:
    """The centres within a frame, and the frame's size."""
    if len(tails) and len(boxes.shapes) <= MOST_BOXES_ROUTED:
        centres = graphviz.by_springs(boxes, tails, heads)
    else:
        columns = int(np.ceil(np.sqrt(len(boxes.shapes) / 1.5)))
        row, column = np.divmod(np.arange(len(boxes.shapes)), columns)
        centres = column * (boxes.widths.max() + rows.GAP) + 1j * row * (
            boxes.heights.max() + rows.GAP
        )
    centres = centres - corner_of(boxes, centres)
    size = -corner_of(boxes, -centres)
    width = max(size.real + 2 * CLUSTER_PADDING, NARROWEST_CLUSTER)
    centres += complex((width - size.real) / 2, CLUSTER_PADDING + CLUSTER_TITLE)
    return centres, complex(width, size.imag + 2 * CLUSTER_PADDING + CLUSTER_TITLE)


def corner_of(boxes: Boxes, centres: Points) -> complex:
    """The upper left corner of all the boxes."""
    return complex(
        (centres.real - boxes.widths / 2).min(), (centres.imag - boxes.heights / 2).min()
    )


def _is_routable(boxes: Boxes, tails: Ints) -> bool:
    return len(tails) <= MOST_EDGES_ROUTED and len(boxes.shapes) <= MOST_BOXES_ROUTED
