"""A result as plain data for drawing: proteins with coordinates, and the edges between them."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pathloom.drawing import arranging
from pathloom.drawing.arranging import FRAME_PADDING, SLIDE_ROOM
from pathloom.drawing.bends import Points, bent_curves
from pathloom.drawing.colours import colour_proteins
from pathloom.drawing.graphviz import Boxes
from pathloom.drawing.labels import wrapped
from pathloom.drawing.looks import Look, boxes_of, edge_styles, flags, looks_of, marks_of
from pathloom.drawing.selection import Selection, edges_by_belief, select
from pathloom.drawing.style import NODE_STYLES, RIMS, THIN_RIM, Mark
from pathloom.model.network import Ints, Mask
from pathloom.model.pairs import as_pairs
from pathloom.result import Result


@dataclass(frozen=True)
class Node(Look):
    """A box centred on x and y, in points, with y growing downwards. No two boxes overlap."""

    id: str
    role: str
    x: float
    y: float
    rank: int
    colour: str

    @property
    def outline(self) -> tuple[str, float, bool]:
        """Its outline's colour and width, and whether that is dashed."""
        own = NODE_STYLES[self.style].outline
        if self.rim is None:
            return own, THIN_RIM, False
        rim = RIMS[self.rim]
        return rim.colour or own, rim.width, rim.dashed


@dataclass(slots=True)
class Edge:
    """An interaction at its best row. ``both_ways`` says that head to tail is shown by it too."""

    tail: str
    head: str
    # A key of EDGE_STYLES.
    status: str
    rank: int
    both_ways: bool
    # How far its middle lies beside the straight line, as ECharts' ``curveness``.
    bend: float
    # What each end shows, as keys of MARKS. An end without a stated direction shows nothing.
    head_mark: Mark | None
    tail_mark: Mark | None
    # From rim to rim: the start, and then three points for each piece of a cubic Bézier curve.
    curve: list[tuple[float, float]]
    # Such an edge is drawn faintly.
    between_modules: bool
    # Such an edge is dashed.
    transcriptional: bool


@dataclass(frozen=True)
class Frame:
    """A box around a module, from its upper left corner."""

    # In one line or two.
    label: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    nodes: list[Node]
    edges: list[Edge]
    # How many rows of the result's edges are shown, and how many it has.
    shown: int
    total: int
    # Whether edges as good as the last one shown were left out.
    cut_in_tie: bool = False
    frames: list[Frame] = field(default_factory=list)
    # Everything lies between the origin and this width and height.
    size: tuple[float, float] = (0, 0)
    # The legend of the nodes' colours, unless they show roles.
    colour_keys: dict[str, str] = field(default_factory=dict)


def layout(
    result: Result,
    top: int | None = None,
    most: int | None = None,
    colour: str | None = None,
    room: complex = SLIDE_ROOM,
) -> Layout:
    """Lay a result out: in layers if it has sources, and otherwise in clusters.

    Parameters
    ----------
    result
        The same result always gives the same layout.
    top
        Show the edges of this rank or better. Where ranks do not mean belief, belief decides.
    most
        Show at most this many of them.
    colour
        Colour the proteins by "value", "state", "knock_out" or "role".
    room
        The width and height to stay within if it can, as ``width + height * 1j``.

    Examples
    --------
    >>> import pathloom
    >>> network = pathloom.Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> drawn = layout(pathloom.run("pathlinker", network, ["EGFR"], ["ELK1"]))
    >>> [node.label for node in sorted(drawn.nodes, key=lambda node: node.y)]
    ['EGFR', 'GRB2', 'ELK1']
    """
    return _lay_out(result, select(result, top, most, room), colour, room)


def whole_layout(result: Result) -> Layout:
    """Every protein and no edge, for programs that route the edges themselves."""
    everything = Selection(edges_by_belief(result)[0], result.proteins["protein"].tolist(), False)
    return _lay_out(result, everything, None, SLIDE_ROOM, with_edges=False)


def _lay_out(
    result: Result, chosen: Selection, colour: str | None, room: complex, with_edges: bool = True
) -> Layout:
    pairs = _one_row_for_each_pair(result, chosen.edges)
    ends = pairs[["tail", "head"]].to_numpy(object).ravel()
    numbers, ids = pd.factorize(np.concatenate([ends, np.array(chosen.lone, object)]))
    if not len(ids):
        return Layout([], [], 0, len(result.edges))
    tails, heads = numbers[: ends.size].reshape(-1, 2).T
    proteins = result.proteins.set_index("protein").loc[ids]
    looks = looks_of(result, ids.tolist())
    boxes = boxes_of(looks)
    one_way = np.array([bool(head) and not tail for head, tail in pairs["marks"]], bool)
    placed = _arrange(result, proteins, boxes, tails, heads, one_way, room)
    curves = placed.curves
    if curves is None:
        curves = (
            bent_curves(boxes.shapes, placed.centres, boxes.widths, boxes.heights, tails, heads)
            if with_edges
            else []
        )

    half = boxes.halves
    corners = [corner for frame in placed.frames.values() for corner in frame]
    extent = np.concatenate([placed.centres - half, placed.centres + half, corners, *curves])
    origin = complex(extent.real.min(), extent.imag.min())
    centres = np.round(placed.centres - origin, 1)
    modules = proteins["module"].to_numpy() if "module" in proteins else np.zeros(len(ids))
    pairs["between_modules"] = modules[tails] != modules[heads]
    # Colours mean the same however much of the result is shown.
    colours = colour_proteins(result.proteins, colour)
    fills = dict(zip(result.proteins["protein"].tolist(), colours.fills, strict=True))
    rows = zip(
        ids, looks, proteins["role"], centres.tolist(), proteins["rank"].tolist(), strict=True
    )
    nodes = [
        Node(**vars(look), id=id_, role=role, x=at.real, y=at.imag, rank=rank, colour=fills[id_])
        for id_, look, role, at, rank in rows
    ]
    used = {node.colour for node in nodes}
    keys = {k: fill for k, fill in colours.keys.items() if fill in used or colours.by == "value"}
    return Layout(
        nodes,
        [
            _edge(row, curve - origin)
            for row, curve in zip(pairs.itertuples(), curves, strict=False)
        ],
        len(chosen.edges),
        len(result.edges),
        chosen.cut_in_tie,
        _frames(result, placed.frames, origin),
        (round(float(np.ptp(extent.real)), 1), round(float(np.ptp(extent.imag)), 1)),
        keys,
    )


def _one_row_for_each_pair(result: Result, edges: pd.DataFrame) -> pd.DataFrame:
    """Each pair's best row, with the marks that its rows in either direction call for."""
    arcs = list(zip(edges["tail"].tolist(), edges["head"].tolist(), strict=True))
    marks = dict(zip(arcs, marks_of(edges), strict=True))
    first = ~as_pairs(edges).duplicated()
    kept = [arc for arc, is_first in zip(arcs, first, strict=True) if is_first]
    return edges[first].assign(
        both_ways=[arc[::-1] in marks for arc in kept],
        marks=[(marks[arc], marks.get(arc[::-1])) for arc in kept],
        status=edge_styles(result, edges[first]),
        transcriptional=flags(edges[first], "transcriptional"),
    )


def _arrange(
    result: Result,
    proteins: pd.DataFrame,
    boxes: Boxes,
    tails: Ints,
    heads: Ints,
    one_way: Mask,
    room: complex,
) -> arranging.Arrangement:
    sources = proteins["role"].isin(["source", "both"]).to_numpy()
    if "module" in proteins or not (
        len(tails) and (sources.any() or result.sources or result.targets)
    ):
        modules = proteins["module"].fillna(0) if "module" in proteins else np.zeros(len(proteins))
        return arranging.in_clusters(boxes, tails, heads, np.asarray(modules, np.int64), room)
    # A measured protein may lie anywhere along the way.
    targets = (proteins["role"] == "target").to_numpy() & (not result.has_measured_targets)
    # A method that ranks by belief lists each edge along the signal. Others may list it either way.
    turnable = ~one_way & (result.rank_meaning != "belief")
    return arranging.in_layers(boxes, tails, heads, sources, targets, turnable, room)


def _edge(row: Any, curve: Points) -> Edge:
    aside = (curve.mean() - (curve[0] + curve[-1]) / 2) / (curve[-1] - curve[0] or 1)
    curve = np.round(curve, 1)
    return Edge(
        row.tail,
        row.head,
        row.status,
        row.rank,
        row.both_ways,
        round(-3 * float(aside.imag), 2) + 0.0,
        row.marks[0],
        row.marks[1],
        list(zip(curve.real.tolist(), curve.imag.tolist(), strict=True)),
        row.between_modules,
        row.transcriptional,
    )


def _frames(
    result: Result, corners: dict[int, tuple[complex, complex]], origin: complex
) -> list[Frame]:
    modules = result.extras.get("modules", pd.DataFrame(columns=["module", "name"]))
    names = dict(zip(modules["module"].tolist(), modules["name"].tolist(), strict=True))
    frames = []
    for module, (start, end) in corners.items() if set(corners) != {0} else ():
        name = names.get(module)
        if not (name and isinstance(name, str)):
            name = f"Module {module}" if module else "In no module"
        size, at = end - start, start - origin
        label = "\n".join(wrapped(_in_words(name), size.real - 2 * FRAME_PADDING, 2))
        frames.append(Frame(label, *np.round([at.real, at.imag, size.real, size.imag], 1).tolist()))
    return frames


def _in_words(name: str) -> str:
    """MSigDB starts a set's name with its collection, and joins the words so that none can wrap."""
    return re.sub(r"^(REACTOME|HALLMARK|KEGG|BIOCARTA|PID|WP|GO..)_", "", name).replace("_", " ")
