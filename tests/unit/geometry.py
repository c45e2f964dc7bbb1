"""Check a layout point by point, without the drawing's own geometry."""

from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pathloom.drawing import layout, readable_count


def points_along(edge):
    control = np.array(edge.curve)
    t = np.linspace(0, 1, 120)[:, None]
    weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3
    pieces = (control[start : start + 4] for start in range(0, len(control) - 1, 3))
    return np.vstack([sum(w * p for w, p in zip(weights, piece, strict=True)) for piece in pieces])


def reach(node, points):
    """Below 1 inside a node's shape, and 1 on its rim."""
    across, down = (np.abs(points - (node.x, node.y)) / (node.width / 2, node.height / 2)).T
    return {
        "diamond": across + down,
        "ellipse": np.hypot(across, down),
        "hexagon": np.maximum(across + down / 2, down),
    }.get(node.shape, np.maximum(across, down))


def edges_through_nodes(drawn):
    return [
        (edge.tail, edge.head, node.label)
        for edge, points in ((edge, points_along(edge)) for edge in drawn.edges)
        for node in drawn.nodes
        if node.id not in (edge.tail, edge.head) and (reach(node, points) < 1).any()
    ]


def overlapping_nodes(drawn):
    return [
        (one.label, other.label)
        for one, other in combinations(drawn.nodes, 2)
        if abs(one.x - other.x) <= (one.width + other.width) / 2
        and abs(one.y - other.y) <= (one.height + other.height) / 2
    ]


def faults_on_a_slide(result):
    """What overlaps in a result's default figure, and what is under 9 pt when it fills a slide."""
    drawn, figure = layout(result, most=readable_count(result)), result.plot()
    renderer, texts = FigureCanvasAgg(figure).get_renderer(), figure.axes[0].texts
    scale = min((960, 540) / (72 * figure.get_size_inches()))
    boxes = [(text.get_text(), text.get_window_extent(renderer).padded(-0.5)) for text in texts]
    return [
        *overlapping_nodes(drawn),
        *edges_through_nodes(drawn),
        *((a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)),
        *(("cut off", text) for text, box in boxes if not figure.bbox.contains(*box.max)),
        *{("small", size) for text in texts if (size := text.get_size() * scale) < 9},
    ]
