"""A layout's outlines, lines and marks, as the figure and the web page both draw them."""

from dataclasses import dataclass

import numpy as np

from pathloom.drawing.bends import Points
from pathloom.drawing.laying_out import Edge, Layout, Node
from pathloom.drawing.style import EDGE_STYLES, LINE_HEIGHT, Mark
from pathloom.model.network import Floats

# Outlines in a box from -1 to 1.
_OUTLINES = {
    "diamond": np.array([1, 1j, -1, -1j]),
    "ellipse": np.exp(2j * np.pi * np.arange(48) / 48),
    "rectangle": np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]),
    "hexagon": np.array([1, 0.5 + 1j, -0.5 + 1j, -1, -0.5 - 1j, 0.5 - 1j]),
    "parallelogram": np.array([1 - 1j, 0.8 + 1j, -1 + 1j, -0.8 - 1j]),
}
# Rectangles whose corners are cut: the radius, and the points on each corner.
_CORNERS = {"rounded": (7.0, 7), "octagon": (5.0, 2)}
# Marks of an edge that runs along the real axis and meets a rim at 0.
_ARROW = np.array([-0.8, -6.3 + 2.1j, -6.3 - 2.1j])
_MARKS: dict[Mark, Points] = {
    "activates": _ARROW,
    "directed": _ARROW,
    "disputed": np.array([-0.8, -4.3 + 2.6j, -7.8, -4.3 - 2.6j]),
    "inferred": 2 * np.exp(2j * np.pi * np.arange(16) / 16) - 2.8,
    "inhibits": np.array([-2.2 + 3.6j, -3.4 + 3.6j, -3.4 - 3.6j, -2.2 - 3.6j]),
}


@dataclass(frozen=True)
class Stroke:
    edge: Edge
    # Like the edge's curve, as rows of x and y, but stopping at its marks.
    line: Floats
    # The corners of each mark, and its fill.
    marks: list[tuple[Floats, str]]
    colour: str
    width: float


def outline(shape: str, width: float, height: float) -> Floats:
    """The corners of a shape around the origin."""
    if shape in _CORNERS:
        radius, steps = _CORNERS[shape]
        radius = min(radius, 0.35 * height)
        centres = _xy(_OUTLINES["rectangle"]) * (width / 2 - radius, height / 2 - radius)
        turns = np.arange(4)[:, None] + np.linspace(0, 1, steps)
        return (centres[:, None] + _xy(radius * 1j**turns)).reshape(-1, 2)
    return _xy(_OUTLINES[shape]) * (width / 2, height / 2)


def mark_shape(
    mark: Mark, colour: str, at: complex = 0, towards: complex = 1
) -> tuple[Floats, str]:
    """The corners and fill of a mark. It is hollow where the sign is unknown."""
    is_settled = mark in ("activates", "inhibits")
    return _xy(at + towards * _MARKS[mark]), colour if is_settled else "#FFFFFF"


def lines_of(node: Node) -> list[tuple[str, float]]:
    """A node's label and notes, each with how far its middle lies below the node's."""
    lines = [node.label, *node.notes]
    return [(line, LINE_HEIGHT * (row - len(node.notes) / 2)) for row, line in enumerate(lines)]


def strokes(drawn: Layout) -> list[Stroke]:
    """The edges in the order of painting, with the best supported on top."""
    thinning = float(np.clip((80 / max(len(drawn.edges), 1)) ** 0.3, 0.35, 1))
    order = list(EDGE_STYLES)
    edges = sorted(drawn.edges, key=lambda edge: (-edge.between_modules, -order.index(edge.status)))
    return [_stroke(edge, thinning) for edge in edges]


def _stroke(edge: Edge, thinning: float) -> Stroke:
    style, marks = EDGE_STYLES[edge.status], []
    # A colour's last two digits are its opacity.
    colour = style.colour + "40" * edge.between_modules
    line = np.array([complex(*point) for point in edge.curve])
    for mark, points in ((edge.head_mark, line[::-1]), (edge.tail_mark, line)):
        if mark:
            length = -_MARKS[mark].real.min()
            tip, distances = points[0], np.abs(points - points[0])
            behind = points[np.argmax(distances >= min(length, distances.max()))]
            towards = np.exp(1j * np.angle(tip - behind))
            marks.append(mark_shape(mark, colour, tip, towards))
            points[distances < length] = tip - towards * length
    return Stroke(edge, _xy(line), marks, colour, style.width * thinning)


def _xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)
