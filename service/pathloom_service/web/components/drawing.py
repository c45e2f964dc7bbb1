"""A result's network as ``result.plot()`` draws it, with a rank slider and a legend."""

import asyncio
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
import orjson
from nicegui import ui

from pathloom.drawing import (
    EDGE_STYLES,
    FONT_SIZE,
    Edge,
    Layout,
    layout,
    readable_count,
    title_of,
)
from pathloom.drawing.arranging import SLIDE_ROOM
from pathloom.drawing.colours import colourings
from pathloom.drawing.legend import Key, caption, legend
from pathloom.drawing.selection import MOST_DRAWN, edges_by_belief, select
from pathloom.drawing.shapes import lines_of, mark_shape, outline, strokes
from pathloom.drawing.style import DASHES, FRAME_COLOUR
from pathloom.model.network import Floats
from pathloom.result import Result
from pathloom_service.operations.interventions import WhatIf
from pathloom_service.web.calls import handler, read
from pathloom_service.web.widgets import box, quiet_button, text

STOPS = 60
LAPTOP_ROOM, PHONE_ROOM = 612 + 320j, 236 + 2000j
COLOURS = {"knock_out": "the effect of its loss"}
DASH_ARRAYS = {False: "none", True: " ".join(map(str, DASHES))}
VERBS = {
    "disputed": "has a disputed effect on",
    "directed": "acts on",
    "inferred": "is inferred to act on",
}

# The arguments of ``picture``.
Wanted = tuple[Result, int, str, bool]


class Canvas(ui.element, component="drawing.js"):
    pass


@dataclass(frozen=True)
class Picture:
    layout: Layout
    shapes: str
    caption: str
    legend: list[list[Key]]


def room_for(result: Result, count: int, is_narrow: bool = False) -> complex:
    """The shape of the place on the page, if so much fits it at a readable size."""
    if is_narrow:
        return PHONE_ROOM
    if "module" in result.proteins or count > readable_count(result, LAPTOP_ROOM):
        return SLIDE_ROOM
    lone = [select(result, most=count, room=room).lone for room in (LAPTOP_ROOM, SLIDE_ROOM)]
    return LAPTOP_ROOM if lone[0] == lone[1] else SLIDE_ROOM


def picture(
    result: Result, count: int, colour: str | None = None, is_narrow: bool = False
) -> Picture:
    """The best ``count`` edges, as SVG paths."""
    drawn = layout(result, most=count, colour=colour, room=room_for(result, count, is_narrow))
    labels = {node.id: node.label for node in drawn.nodes}
    edges = [
        {
            "ends": [each.edge.tail, each.edge.head],
            "title": _title(each.edge, labels),
            "line": _path(each.line[:1], "M") + _path(each.line[1:], "C"),
            "marks": [{"d": _path(corners) + "Z", "fill": fill} for corners, fill in each.marks],
            "colour": each.colour,
            "width": round(each.width, 2),
            "dashes": DASH_ARRAYS[each.edge.transcriptional],
        }
        for each in strokes(drawn)
    ]
    nodes = [
        {
            **{name: getattr(node, name) for name in ("id", "label", "role", "x", "y", "colour")},
            "lines": lines_of(node),
            "shape": {"d": _outline(node.shape, node.width, node.height), **_pen(*node.outline)},
        }
        for node in drawn.nodes
    ]
    frames = [
        {**vars(frame), "lines": frame.label.splitlines(), "colour": FRAME_COLOUR}
        for frame in drawn.frames
    ]
    shapes = {"nodes": nodes, "edges": edges, "frames": frames, "size": drawn.size}
    text = orjson.dumps({**shapes, "font": FONT_SIZE}).decode()
    return Picture(drawn, text, caption(result, drawn), legend(result, drawn))


def _title(edge: Edge, labels: dict[str, str]) -> str:
    """What the edge states, in words."""
    tail, head = labels[edge.tail], labels[edge.head]
    stated = ((tail, edge.head_mark, head), (head, edge.tail_mark, tail))
    sentences = [f"{a} {VERBS.get(mark, mark)} {b}" for a, mark, b in stated if mark]
    return "; ".join(sentences) or f"{tail} interacts with {head}"


def slider_stops(result: Result) -> list[int]:
    """Counts of edges that grow by a steady factor, and keep a tie whole unless it is large."""
    ranks = np.sort(result.belief_ranks().to_numpy())
    if not len(ranks):
        return [0]
    most = min(len(ranks), MOST_DRAWN)
    wanted = np.geomspace(1, most, STOPS).round().astype(int)
    whole = np.searchsorted(ranks, ranks[wanted - 1], side="right")
    stops = np.where(whole <= np.minimum(2 * wanted + 40, most), whole, wanted)
    return sorted({*stops.tolist(), readable_count(result)})


class Drawing:
    def __init__(self, result: Result, first: Picture, on_pick: Callable[[list[str]], Any]) -> None:
        self._result, self._stops = result, slider_stops(result)
        self._laying_out, self._is_narrow = asyncio.Lock(), False
        self.what_if: WhatIf | None = None
        self._banner = box("line wrap banner")
        self._canvas = Canvas().on("pick", lambda event: on_pick(event.args["ids"]))
        self._canvas.on("narrow", self._turn_upright).props.update(marked=[], sought=[])
        self._legend = box("legend")
        with box("line ranks"):
            text("Show", "strong")
            place = self._stops.index(first.layout.shown)
            self._slider = ui.slider(min=0, max=len(self._stops) - 1, value=place)
            self._slider.props("dense aria-label=Rank").on_value_change(self._slide)
            self._slider.set_enabled(len(self._stops) > 1)
            self._caption = text("", "faint small caption").props("data-testid=caption")
            self._colour = ui.select({}, on_change=self._slide)
            self._colour.props("dense borderless aria-label=Colour")
        self._offer_colours()
        self._show(first, self._wanted())

    def _offer_colours(self) -> None:
        names = ["effect"] if self.what_if else colourings(self._result.proteins)
        offered = {name: f"Colour by {COLOURS.get(name, name)}" for name in names}
        self._colour.set_options(offered, value=names[0])
        self._colour.set_visibility(len(offered) > 1)

    @property
    def count(self) -> int:
        return self._stops[int(self._slider.value or 0)]

    @property
    def colour(self) -> str:
        return str(self._colour.value)

    def mark(self, ids: list[str], seek: bool = False) -> None:
        """Bring out a protein, or the steps of a path, drawing more edges if that takes more.

        With ``seek``, the view moves to them.
        """
        self._canvas.props["marked"] = ids
        if seek or not ids:
            self._canvas.props["sought"] = ids
        edges = edges_by_belief(self._result)[0][:MOST_DRAWN]
        tails, heads = (edges[end].to_numpy(object) for end in ("tail", "head"))
        steps = [
            ((tails == a) & (heads == b)) | ((tails == b) & (heads == a)) for a, b in pairwise(ids)
        ] or [(tails == protein) | (heads == protein) for protein in ids]
        needed = max((int(step.argmax()) + 1 for step in steps), default=0)
        if needed > self.count:
            self._slider.value = bisect_left(self._stops, needed)

    async def suppose(self, what_if: WhatIf | None) -> None:
        """Colour the proteins by the effects of an intervention, or as the result has them."""
        self.what_if = what_if
        with self._banner.clear():
            if what_if:
                text(title_of(what_if.result), "strong grow")
                back = quiet_button("Back to the result", "undo").props("dense")
                back.on_click(lambda: self.suppose(None))
        self.mark([])
        self._offer_colours()
        await self._slide()

    async def _turn_upright(self) -> None:
        self._is_narrow = True
        await self._slide()

    def _wanted(self) -> Wanted:
        return (
            self.what_if.result if self.what_if else self._result,
            self.count,
            self.colour,
            self._is_narrow,
        )

    @handler
    async def _slide(self) -> None:
        # A drag asks for many layouts. One is made at a time, and always the newest.
        async with self._laying_out:
            if (wanted := self._wanted()) != self._shown:
                self._show(await read(picture, *wanted), wanted)

    def _show(self, found: Picture, shown: Wanted) -> None:
        self._shown = shown
        self._canvas.props["picture"] = found.shapes
        self._caption.text = found.caption
        with self._legend.clear():
            for key in chain(*found.legend):
                with box("key"):
                    _glyph(key)
                    text(key.label)


def status_key(status: str) -> None:
    with box("key"):
        swatch(status)
        text(EDGE_STYLES[status].label)


def swatch(status: str) -> None:
    style = EDGE_STYLES[status]
    box("swatch").style(f"background: {style.colour}").props["title"] = style.label


def _glyph(key: Key) -> None:
    if key.shape:
        pen = _pen(key.outline, key.width, key.dashed)
        shapes = [{"d": _outline(key.shape, 18, 12), "fill": key.colour, **pen}]
    else:
        pen = _pen(key.colour, 1.5 * key.width, key.dashed)
        shapes = [{"d": f"M-9 0H{6 if key.mark else 9}", **pen}]
    if key.mark:
        corners, fill = mark_shape(key.mark, key.colour, 9)
        shapes.append({"d": _path(corners) + "Z", "fill": fill, "stroke": key.colour})
    with ui.element("svg").props('viewBox="-10 -7 20 14" width=20 height=14'):
        for shape in shapes:
            ui.element("path").props.update(shape)


def _pen(colour: str, width: float, dashed: bool) -> dict[str, str]:
    return {"stroke": colour, "stroke-width": str(width), "stroke-dasharray": DASH_ARRAYS[dashed]}


@cache
def _outline(shape: str, width: float, height: float) -> str:
    return _path(outline(shape, width, height)) + "Z"


def _path(points: Floats, command: str = "M") -> str:
    return command + " ".join(f"{each:.1f}" for each in points.ravel().tolist())
