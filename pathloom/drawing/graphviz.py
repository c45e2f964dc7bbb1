"""Place boxes and route edges around them with Graphviz. Only numbers are passed to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

import numpy as np

from pathloom.drawing.bends import Points, reach
from pathloom.model.network import Floats, Ints

POINTS_PER_INCH = 72
_SHAPES = dict.fromkeys(["rectangle", "rounded", "octagon", "parallelogram"], "box")
# Graphviz keeps its state in globals, and a service draws from several threads.
_lock = Lock()


@dataclass(frozen=True)
class Boxes:
    shapes: Sequence[str]
    widths: Floats
    heights: Floats

    @property
    def halves(self) -> Points:
        return (self.widths + 1j * self.heights) / 2


def in_layers(
    boxes: Boxes, tails: Ints, heads: Ints, first: Ints, last: Ints, sideways: bool
) -> tuple[Points, list[Points]]:
    """Centres, with arcs pointing downwards where they can; and each arc's cubic Bézier curve.

    The boxes ``first`` share the top layer, and ``last`` the bottom one. ``sideways``, the
    layers run from left to right.
    """
    settings = "rankdir=LR nodesep=0.1 ranksep=0.3" if sideways else "nodesep=0.14 ranksep=0.28"
    rows = (
        f"{{rank={rank} {' '.join(map(str, members))}}}"
        for rank, members in (("source", first), ("sink", last))
        if len(members)
    )
    return _run("dot", settings, boxes, tails, heads, rows)


def routed(boxes: Boxes, centres: Points, tails: Ints, heads: Ints) -> list[Points]:
    """For boxes that are placed, a curve for each arc that goes around all the others."""
    places = (f'{n} [pos="{at.real:.1f},{-at.imag:.1f}"]' for n, at in enumerate(centres.tolist()))
    # The margin around any other shape reaches far, and Graphviz gives up if two margins touch.
    blunt = replace(boxes, shapes=["rectangle"] * len(centres))
    moved, curves = _run("nop", 'splines=true esep="+3"', blunt, tails, heads, places)
    curves = [curve + centres[0] - moved[0] for curve in curves]
    shapes, half = np.array(boxes.shapes), boxes.halves
    for place, ends in ((0, tails), (-1, heads)):
        offsets = np.array([curve[place] for curve in curves], complex) - centres[ends]
        rims = centres[ends] + offsets / reach(offsets, shapes[ends], half[ends])
        for curve, rim in zip(curves, rims, strict=True):
            curve[place] = rim
    return curves


def _run(
    program: str, settings: str, boxes: Boxes, tails: Ints, heads: Ints, more: Iterable[str] = ()
) -> tuple[Points, list[Points]]:
    import pygraphviz

    sizes = zip(boxes.widths / POINTS_PER_INCH, boxes.heights / POINTS_PER_INCH, strict=True)
    arcs = list(zip(tails.tolist(), heads.tolist(), strict=True))
    lines = [
        f'digraph {{ {settings} node [label="" fixedsize=true] edge [dir=none]',
        *(
            f"{number} [shape={_SHAPES.get(shape, shape)} width={width:.3f} height={height:.3f}]"
            for number, (shape, (width, height)) in enumerate(zip(boxes.shapes, sizes, strict=True))
        ),
        *more,
        *(f"{tail} -> {head}" for tail, head in arcs),
        "}",
    ]
    with _lock:
        graph = pygraphviz.AGraph(string="\n".join(lines))
        graph.layout(program)
        centres = [_points(graph.get_node(number))[0] for number in range(len(boxes.shapes))]
        curves = [_points(graph.get_edge(*arc)) for arc in arcs]
        graph.close()
    return np.array(centres), curves


def _points(item: Any) -> Points:
    """Graphviz's y grows upwards, and ours downwards."""
    pairs = (point.split(",") for point in (item.attr["pos"] or "").split())
    return np.array([complex(float(x), -float(y)) for x, y in pairs], complex)
