"""Draw a layout with matplotlib."""

from io import BytesIO
from textwrap import wrap
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.path import Path

from pathloom.drawing.labels import one_line, text_width
from pathloom.drawing.laying_out import Layout, layout
from pathloom.drawing.legend import Key, caption, legend
from pathloom.drawing.options import PictureOptions
from pathloom.drawing.selection import readable_count
from pathloom.drawing.shapes import mark_shape, outline, strokes
from pathloom.drawing.style import FAINT_INK, FONT_SIZE, FRAME_COLOUR, INK, NODE_STYLES
from pathloom.knowledge.fingerprints import learned_notes
from pathloom.model.network import Floats
from pathloom.result import Result

POINTS_PER_INCH, CM_PER_INCH = 72, 2.54
KEY_WIDTH = 22.0
MARGIN, HEADER, LEGEND_ROW, NARROWEST = 16.0, 40.0, 14.0, 300.0
MOST_PIXELS_ACROSS = 4500

# Users' text is never read as mathematics.
_PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False, "family": "sans-serif"}
# Text stays text in vector files, and a file's bytes depend on nothing but the picture.
_FILE_SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "pathloom", "pdf.fonttype": 42}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_settings_lock = Lock()


class Drawing(Figure):
    """A figure that shows in a notebook without pyplot."""

    def to_bytes(self, format: str, dpi: float = 300) -> bytes:
        content = BytesIO()
        dpi = min(dpi, MOST_PIXELS_ACROSS / max(self.get_size_inches()))
        # matplotlib's settings are global, and a service exports from several threads.
        with _settings_lock, matplotlib.rc_context(_FILE_SETTINGS):
            self.savefig(content, format=format, dpi=dpi, metadata=_UNDATED.get(format))
        return content.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png", dpi=110)


def draw(
    result: Result,
    top: int | None = None,
    most: int | None = None,
    *,
    title: str | None = None,
    size: float | None = None,
    colour: str | None = None,
) -> Drawing:
    """A result as a matplotlib figure.

    Parameters
    ----------
    result
        What to draw.
    top
        Show the edges of this rank or better; by default, as many as can be read. Where ranks do
        not mean belief, as in PRAUG, belief decides.
    most
        Show at most this many edges.
    title
        By default the pathway and the method. An empty title leaves the caption out too.
    size
        The figure's width in centimetres; by default the width at which labels are 8 points high.
    colour
        Colour the proteins by "value", "state" or "role"; by default by the inferred state if
        there is one, and otherwise by your values.
    """
    PictureOptions.parse({"title": title, "size": size, "colour": colour}, "The picture")
    if top is None and most is None:
        most = readable_count(result)
    drawn = layout(result, top, most, colour)
    if title is None:
        pathway = result.provenance.get("pathway")
        pathway = pathway or ", ".join(map(str, result.details.get("contrasts", ())))
        title = f"{pathway}, by {result.method}" if pathway else result.method or "Result"
    title, below = one_line(title, 120), one_line(caption(result, drawn), 120) if title else ""
    # The warning stays on a figure that has no title, since it is what a paper will show.
    warnings = [line for note in learned_notes([result]) for line in wrap(note, 75)]
    inner = max(drawn.size[0], NARROWEST, 1.05 * text_width(title), 0.75 * text_width(below))
    left, top_edge = (drawn.size[0] - inner) / 2, -MARGIN - HEADER * bool(title)
    keys = _place_keys(legend(result, drawn), left, inner, drawn.size[1] + 1.4 * MARGIN)
    foot = max((y for _, _, y in keys), default=-MARGIN) + LEGEND_ROW
    bottom = foot + 10 * len(warnings) + 2

    page = _Page(left - MARGIN, top_edge, inner + 2 * MARGIN, bottom - top_edge, size)
    if title:
        page.write(left, top_edge + 20, title, FONT_SIZE + 2, weight="bold")
        page.write(left, top_edge + 34, below, color=FAINT_INK)
    _draw_layout(page, drawn)
    for key, x, y in keys:
        _draw_key(page, key, x, y)
    for row, line in enumerate(warnings):
        page.write(left, foot + 10 * row, line, FONT_SIZE - 1, color=FAINT_INK)
    return page.figure


class _Page:
    """A figure in the layout's coordinates, with text and lines scaled to its width."""

    def __init__(self, x: float, y: float, width: float, height: float, cm: float | None) -> None:
        self.scale = 1.0 if cm is None else cm / CM_PER_INCH * POINTS_PER_INCH / width
        inches = np.array([width, height]) * self.scale / POINTS_PER_INCH
        self.figure = Drawing(figsize=tuple(inches), facecolor="white")
        self.figure.set_layout_engine("none")
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.axes.set(xlim=(x, x + width), ylim=(y + height, y))

    def write(self, x: float, y: float, text: str, size: float = FONT_SIZE, **style: Any) -> None:
        """Text that is centred on y."""
        style = {"color": INK, "zorder": 4, **_PLAIN, **style}
        self.axes.text(x, y + 0.36 * size, text, size=size * self.scale, **style)

    def fill(self, shapes: list[tuple[Floats, str, str]], layer: int, dashed: bool = False) -> None:
        """Polygons, each as its corners, its fill and its outline's colour."""
        if shapes:
            corners, fills, rims = zip(*shapes, strict=True)
            drawn = PolyCollection(corners, zorder=layer, facecolors=fills, edgecolors=rims)
            drawn.set(linewidth=0.7 * self.scale, linestyle="dashed" if dashed else "solid")
            self.axes.add_collection(drawn, autolim=False)

    def trace(self, lines: list[tuple[Floats, str, float]]) -> None:
        """Cubic Bézier curves, each as its points, its colour and its width."""
        if lines:
            curves, colours, widths = zip(*lines, strict=True)
            paths = [Path(each, [Path.MOVETO, *[Path.CURVE4] * (len(each) - 1)]) for each in curves]
            style = {"edgecolors": colours, "linewidths": np.multiply(widths, self.scale)}
            traced = PathCollection(paths, facecolors="none", zorder=1, **style)
            self.axes.add_collection(traced, autolim=False)


def _draw_layout(page: _Page, drawn: Layout) -> None:
    shapes: dict[bool, list[tuple[Floats, str, str]]] = {False: [], True: []}
    for node in drawn.nodes:
        style = NODE_STYLES[node.role]
        corners = outline(style.shape, node.width, node.height) + np.array([node.x, node.y])
        shapes[node.is_regulator].append((corners, node.colour, style.outline))
        page.write(node.x, node.y, node.label, ha="center")
    for dashed, group in shapes.items():
        page.fill(group, layer=3, dashed=dashed)
    painted = strokes(drawn)
    page.trace([(each.line, each.colour, each.width) for each in painted])
    page.fill([(*mark, each.colour) for each in painted for mark in each.marks], layer=2)
    for frame in drawn.frames:
        centre = np.array([frame.x + frame.width / 2, frame.y + frame.height / 2])
        corners = outline("rectangle", frame.width, frame.height) + centre
        page.fill([(corners, FRAME_COLOUR, FRAME_COLOUR)], layer=0)
        for row, line in enumerate(frame.label.splitlines()):
            page.write(frame.x + 6, frame.y + 9 + 9.5 * row, line, style="italic")


def _place_keys(
    groups: list[list[Key]], left: float, width: float, y: float
) -> list[tuple[Key, float, float]]:
    """Each group starts a row, and wraps at the page's width."""
    placed = []
    for group in groups:
        x = left
        for key in group:
            room = KEY_WIDTH + 0.8 * text_width(key.label) + 12
            if x > left and x + room > left + width:
                x, y = left, y + LEGEND_ROW
            placed.append((key, x, y))
            x += room
        y += LEGEND_ROW
    return placed


def _draw_key(page: _Page, key: Key, x: float, y: float) -> None:
    if key.shape:
        page.fill(
            [(outline(key.shape, 16, 9) + np.array([x + 9, y]), key.colour, key.outline)],
            3,
            key.dashed,
        )
    else:
        end = x + (15 if key.mark else 18)
        page.trace([(np.linspace((x, y), (end, y), 4), key.colour, 1.1)])
    if key.mark:
        page.fill([(*mark_shape(key.mark, key.colour, complex(x + 18, y)), key.colour)], layer=2)
    page.write(x + KEY_WIDTH, y, key.label, FONT_SIZE - 0.5)
