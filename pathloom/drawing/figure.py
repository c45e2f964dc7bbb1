"""Draw a layout with matplotlib."""

from collections.abc import Sequence
from io import BytesIO
from itertools import chain
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import Collection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.path import Path

from pathloom.drawing.arranging import SLIDE_ROOM
from pathloom.drawing.labels import text_width, wrapped
from pathloom.drawing.laying_out import Layout, layout
from pathloom.drawing.legend import Key, caption, legend
from pathloom.drawing.options import PictureOptions
from pathloom.drawing.selection import readable_count
from pathloom.drawing.shapes import lines_of, mark_shape, outline, strokes
from pathloom.drawing.style import (
    DASHES,
    FAINT_INK,
    FONT_SIZE,
    FRAME_COLOUR,
    INK,
    LINE_HEIGHT,
    THIN_RIM,
)
from pathloom.drawing.titles import doubts_on_sources, title_of
from pathloom.knowledge.fingerprints import learned_notes
from pathloom.model.network import Floats
from pathloom.result import Result

POINTS_PER_INCH, CM_PER_INCH = 72, 2.54
KEY_WIDTH = 22.0
MARGIN, LEGEND_ROW, NARROWEST = 12.0, 12.5, 300.0
TITLE_SIZE = FONT_SIZE + 4
# How much wider than a label of the same letters a title is, which is larger and bold.
TITLE_STRETCH = 1.15 * TITLE_SIZE / FONT_SIZE
SLIDE = np.array([960.0, 540.0])
WIDTHS_IN_CM = {"column": 8.9, "page": 18.3}
# In print: the height of a page's type area, and the sizes of a label.
PAGE_HEIGHT, SMALLEST_PRINT, LARGEST_PRINT = 640.0, 6.0, 9.0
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
    size: float | str | None = None,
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
        By default the question that the result answers. An empty title leaves the caption out too.
    size
        "slide" for a whole 16:9 slide, "column" or "page" for a journal's 8.9 or 18.3 cm, or a
        width in centimetres. By default the figure is cropped, and shaped to fit a slide.
    colour
        Colour the proteins by "value", "state", "knock_out" or "role"; by default by what the
        method found, and otherwise by your values.

    Examples
    --------
    >>> import pathloom
    >>> network = pathloom.Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> result = pathloom.run("pathlinker", network, ["EGFR"], ["ELK1"])
    >>> draw(result, size="slide").get_size_inches().round(2).tolist()
    [13.33, 7.5]
    """
    given = {"title": title, "size": size, "colour": colour}
    size = PictureOptions.parse(given, "The picture").size
    cm = WIDTHS_IN_CM.get(size) if isinstance(size, str) else size
    points = cm and cm / CM_PER_INCH * POINTS_PER_INCH
    room = _room_in_print(points) if points else SLIDE_ROOM
    # These stay on a figure that has no title, since it is what a paper will show.
    cautions = [*learned_notes([result]), *doubts_on_sources(result)]
    room -= 1j * LINE_HEIGHT * sum(len(wrapped(each, room.real)) for each in cautions)
    title = title_of(result) if title is None else title
    room -= 1j * (TITLE_SIZE + 3) * (TITLE_STRETCH * text_width(title) > room.real)
    if top is None and most is None:
        most = readable_count(result, room)
    drawn = layout(result, top, most, colour, room)

    groups = legend(result, drawn)
    # Text may widen a narrow drawing, where there is room, so as to take fewer lines.
    text = max(TITLE_STRETCH * text_width(title) + 1, sum(map(_key_width, chain(*groups))) / 2.5)
    inner = max(drawn.size[0], NARROWEST, min(max([text, *map(text_width, cautions)]), room.real))
    left = (drawn.size[0] - inner) / 2
    titles = wrapped(title, inner / TITLE_STRETCH, 2)
    header = [(line, TITLE_SIZE) for line in titles]
    header += [(line, FONT_SIZE) for line in wrapped(_below(result, drawn), inner, 3) if title]
    top_edge = -MARGIN - sum(height + 3 for _, height in header) - 4 * bool(header)
    keys = _place_keys(groups, left, inner, drawn.size[1] + 14)
    foot = max((y for _, _, y in keys), default=0) + LEGEND_ROW
    warnings = [line for note in cautions for line in wrapped(note, inner)]
    extent = np.array([inner + 2 * MARGIN, foot + LINE_HEIGHT * len(warnings) - top_edge])
    corner, scale = np.array([left - MARGIN, top_edge]), points / extent[0] if points else 1.0
    if isinstance(size, str):
        paper = np.array([points, PAGE_HEIGHT]) if points else SLIDE
        scale = min(*paper / extent, LARGEST_PRINT / FONT_SIZE if points else 2.0)
        # A journal's figure is cropped above and below.
        spare = (paper / scale - extent) * (1, not points)
        corner, extent = corner - spare / 2, extent + spare

    page, y = _Page(corner, extent, scale), top_edge + MARGIN - 4
    for line, height in header:
        style = {"weight": "bold"} if height == TITLE_SIZE else {"color": FAINT_INK}
        page.write(left, y + height / 2, line, height, **style)
        y += height + 3
    _draw_layout(page, drawn)
    for key, x, y in keys:
        _draw_key(page, key, x, y)
    for row, line in enumerate(warnings):
        page.write(left, foot + LINE_HEIGHT * row, line, color=FAINT_INK)
    return page.figure


def _room_in_print(points: float) -> complex:
    """What a figure of this width can hold, beside its title and legend."""
    width = max(points * FONT_SIZE / SMALLEST_PRINT - 2 * MARGIN, NARROWEST)
    if width >= SLIDE_ROOM.real:
        return SLIDE_ROOM
    return complex(width, PAGE_HEIGHT * FONT_SIZE / SMALLEST_PRINT - 110)


def _below(result: Result, drawn: Layout) -> str:
    contrasts = result.details.get("contrasts", ())
    is_unsaid = len(contrasts) == 1 and contrasts[0] != result.provenance.get("experiment")
    column = f", from the contrast {contrasts[0]}" if is_unsaid else ""
    return caption(result, drawn) + f" By {result.method}{column}." * bool(result.method)


class _Page:
    """A figure in the layout's coordinates, with text and lines at a ``scale``."""

    def __init__(self, corner: Floats, extent: Floats, scale: float) -> None:
        self.scale = scale
        self.figure = Drawing(figsize=tuple(extent * scale / POINTS_PER_INCH), facecolor="white")
        self.figure.set_layout_engine("none")
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        (left, top), (right, bottom) = corner, corner + extent
        self.axes.set(xlim=(left, right), ylim=(bottom, top))

    def write(self, x: float, y: float, text: str, size: float = FONT_SIZE, **style: Any) -> None:
        """Text that is centred on y."""
        style = {"color": INK, "zorder": 4, **_PLAIN, **style}
        self.axes.text(x, y + 0.36 * size, text, size=size * self.scale, **style)

    def fill(self, shapes: Sequence[tuple[Floats, str, str, float, bool]], layer: int) -> None:
        """Polygons: each one's corners, its fill, and its outline's colour, width and dashing."""
        if shapes:
            corners, fills, *outlines = zip(*shapes, strict=True)
            self._add(PolyCollection(corners, zorder=layer, facecolors=fills), *outlines)

    def trace(self, lines: Sequence[tuple[Floats, str, float, bool]]) -> None:
        """Cubic Bézier curves: each one's points, colour, width and dashing."""
        if lines:
            curves, *strokes = zip(*lines, strict=True)
            paths = [Path(each, [Path.MOVETO, *[Path.CURVE4] * (len(each) - 1)]) for each in curves]
            self._add(PathCollection(paths, facecolors="none", zorder=1), *strokes)

    def _add(self, shapes: Collection, *strokes: Any) -> None:
        colours, widths, dashed = strokes
        dashes = [(0, DASHES) if each else "solid" for each in dashed]
        shapes.set(edgecolor=colours, linewidth=np.multiply(widths, self.scale), linestyle=dashes)
        self.axes.add_collection(shapes, autolim=False)


def _draw_layout(page: _Page, drawn: Layout) -> None:
    boxes = []
    for node in drawn.nodes:
        corners = outline(node.shape, node.width, node.height) + np.array([node.x, node.y])
        boxes.append((corners, node.colour, *node.outline))
        for row, (line, below) in enumerate(lines_of(node)):
            page.write(node.x, node.y + below, line, ha="center", alpha=0.75 if row else None)
    page.fill(boxes, layer=3)
    painted = strokes(drawn)
    page.trace([(e.line, e.colour, e.width, e.edge.transcriptional) for e in painted])
    page.fill([(*mark, e.colour, THIN_RIM, False) for e in painted for mark in e.marks], layer=2)
    for frame in drawn.frames:
        centre = np.array([frame.x + frame.width / 2, frame.y + frame.height / 2])
        corners = outline("rectangle", frame.width, frame.height) + centre
        page.fill([(corners, FRAME_COLOUR, FRAME_COLOUR, 0, False)], layer=0)
        for row, line in enumerate(frame.label.splitlines()):
            page.write(frame.x + 6, frame.y + 8 + LINE_HEIGHT * row, line, style="italic")


def _key_width(key: Key) -> float:
    return KEY_WIDTH + text_width(key.label) + 8


def _place_keys(
    groups: list[list[Key]], left: float, width: float, y: float
) -> list[tuple[Key, float, float]]:
    """Keys in rows of the page's width, with a gap after each group."""
    placed, x = [], left
    for group in groups:
        for key in group:
            if x > left and x + _key_width(key) > left + width + 8:
                x, y = left, y + LEGEND_ROW
            placed.append((key, x, y))
            x += _key_width(key)
        x += 10
    return placed


def _draw_key(page: _Page, key: Key, x: float, y: float) -> None:
    if key.shape:
        corners = outline(key.shape, 16, 9) + np.array([x + 9, y])
        page.fill([(corners, key.colour, key.outline, key.width, key.dashed)], layer=3)
    else:
        line = np.linspace((x, y), (x + (15 if key.mark else 18), y), 4)
        page.trace([(line, key.colour, max(key.width, 0.9), key.dashed)])
    if key.mark:
        mark = mark_shape(key.mark, key.colour, complex(x + 18, y))
        page.fill([(*mark, key.colour, THIN_RIM, False)], layer=2)
    page.write(x + KEY_WIDTH, y, key.label)
