"""A result as plain data for drawing: proteins with coordinates, and the edges between them."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pathloom.drawing import arranging
from pathloom.drawing.bends import Points, bent_curves
from pathloom.drawing.colours import colour_proteins
from pathloom.drawing.graphviz import Boxes
from pathloom.drawing.labels import one_line, text_width
from pathloom.drawing.selection import Selection, edges_by_belief, select
from pathloom.drawing.style import EDGE_STYLES, NODE_STYLES, Mark, mark_of
from pathloom.model.network import Ints, Mask
from pathloom.model.pairs import as_pairs
from pathloom.result import Result

LABEL_PADDING = 8.0
NARROWEST_NODE = 28.0


@dataclass(slots=True)
class Node:
    """A box centred on x and y, in points, with y growing downwards. No two boxes overlap."""

    id: str
    label: str
    # A key of NODE_STYLES.
    role: str
    x: float
    y: float
    rank: int
    width: float
    height: float
    colour: str
    # Whether it only regulates a route, and does not lie on one. Its outline is dashed.
    is_regulator: bool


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
    result: Result, top: int | None = None, most: int | None = None, colour: str | None = None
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
        Colour the proteins by "value", "state" or "role".

    Examples
    --------
    >>> import pathloom
    >>> network = pathloom.Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> drawn = layout(pathloom.run("pathlinker", network, ["EGFR"], ["ELK1"]))
    >>> [node.label for node in sorted(drawn.nodes, key=lambda node: node.y)]
    ['EGFR', 'GRB2', 'ELK1']
    """
    return _lay_out(result, select(result, top, most), colour)


def placed_nodes(result: Result) -> dict[str, Node]:
    """Every protein's node by id, for programs that route the edges themselves."""
    everything = Selection(edges_by_belief(result)[0], result.proteins["protein"].tolist(), False)
    return {node.id: node for node in _lay_out(result, everything, None, with_edges=False).nodes}


def _lay_out(
    result: Result, chosen: Selection, colour: str | None, with_edges: bool = True
) -> Layout:
    pairs = _one_row_for_each_pair(chosen.edges)
    ends = pairs[["tail", "head"]].to_numpy(object).ravel()
    numbers, ids = pd.factorize(np.concatenate([ends, np.array(chosen.lone, object)]))
    if not len(ids):
        return Layout([], [], 0, len(result.edges))
    tails, heads = numbers[: ends.size].reshape(-1, 2).T
    proteins = result.proteins.set_index("protein").loc[ids]
    symbols, roles = result.symbols, proteins["role"].tolist()
    labels = [one_line(symbols.get(protein, protein)) for protein in ids]
    boxes = _boxes(labels, roles)
    one_way = np.array([bool(head) and not tail for head, tail in pairs["marks"]], bool)
    placed = _arrange(result, proteins, boxes, tails, heads, one_way)
    curves = placed.curves
    if curves is None:
        curves = (
            bent_curves(boxes.shapes, placed.centres, boxes.widths, boxes.heights, tails, heads)
            if with_edges
            else []
        )

    half = (boxes.widths + 1j * boxes.heights) / 2
    corners = [corner for frame in placed.frames.values() for corner in frame]
    extent = np.concatenate([placed.centres - half, placed.centres + half, corners, *curves])
    origin = complex(extent.real.min(), extent.imag.min())
    centres = np.round(placed.centres - origin, 1)
    regulators = [each is True for each in proteins.get("regulator", pd.Series(ids)).tolist()]
    modules = proteins["module"].to_numpy() if "module" in proteins else np.zeros(len(ids))
    pairs["between_modules"] = modules[tails] != modules[heads]
    colours = colour_proteins(proteins, colour)
    places = centres.real.tolist(), centres.imag.tolist(), proteins["rank"].tolist()
    sizes = boxes.widths.tolist(), boxes.heights.tolist()
    return Layout(
        list(map(Node, ids, labels, roles, *places, *sizes, colours.fills, regulators)),
        [
            _edge(row, curve - origin)
            for row, curve in zip(pairs.itertuples(), curves, strict=False)
        ],
        len(chosen.edges),
        len(result.edges),
        chosen.cut_in_tie,
        _frames(result, placed.frames, origin),
        (round(float(np.ptp(extent.real)), 1), round(float(np.ptp(extent.imag)), 1)),
        colours.keys,
    )


def _one_row_for_each_pair(edges: pd.DataFrame) -> pd.DataFrame:
    """Each pair's best row, with the marks that its rows in either direction call for."""
    arcs = list(zip(edges["tail"].tolist(), edges["head"].tolist(), strict=True))
    oriented = edges.get("oriented", [False] * len(edges))
    stated = map(mark_of, edges["directed"].fillna(False), edges["sign"].fillna(0), oriented)
    marks = dict(zip(arcs, stated, strict=True))
    first = ~as_pairs(edges).duplicated()
    kept = [arc for arc, is_first in zip(arcs, first, strict=True) if is_first]
    return edges[first].assign(
        both_ways=[arc[::-1] in marks for arc in kept],
        marks=[(marks[arc], marks.get(arc[::-1])) for arc in kept],
    )


def _boxes(labels: list[str], roles: list[str]) -> Boxes:
    styles = [NODE_STYLES[role] for role in roles]
    widths = [
        round(max(NARROWEST_NODE, text_width(label) + LABEL_PADDING) * style.stretch, 1)
        for label, style in zip(labels, styles, strict=True)
    ]
    heights = np.array([style.height for style in styles], float)
    return Boxes([style.shape for style in styles], np.array(widths), heights)


def _arrange(
    result: Result, proteins: pd.DataFrame, boxes: Boxes, tails: Ints, heads: Ints, one_way: Mask
) -> arranging.Arrangement:
    sources = proteins["role"].isin(["source", "both"]).to_numpy()
    if "module" in proteins or not (len(tails) and (sources.any() or result.sources)):
        modules = proteins["module"].fillna(0) if "module" in proteins else np.zeros(len(proteins))
        return arranging.in_clusters(boxes, tails, heads, np.asarray(modules, np.int64))
    # A measured protein may lie anywhere along the way.
    targets = (proteins["role"] == "target").to_numpy() & (not result.has_measured_targets)
    # A method that ranks by belief lists each edge along the signal. Others may list it either way.
    turnable = ~one_way & (result.rank_meaning != "belief")
    return arranging.in_layers(boxes, tails, heads, sources, targets, turnable)


def _edge(row: Any, curve: Points) -> Edge:
    given = (getattr(row, column, None) for column in ("agreement", "pattern", "status"))
    status = next((each for each in given if each in EDGE_STYLES), "predicted")
    aside = (curve.mean() - (curve[0] + curve[-1]) / 2) / (curve[-1] - curve[0] or 1)
    curve = np.round(curve, 1)
    return Edge(
        row.tail,
        row.head,
        status,
        row.rank,
        row.both_ways,
        round(-3 * float(aside.imag), 2) + 0.0,
        row.marks[0],
        row.marks[1],
        list(zip(curve.real.tolist(), curve.imag.tolist(), strict=True)),
        row.between_modules,
    )


def _frames(
    result: Result, corners: dict[int, tuple[complex, complex]], origin: complex
) -> list[Frame]:
    modules = result.extras.get("modules", pd.DataFrame(columns=["module", "name"]))
    names = dict(zip(modules["module"].tolist(), modules["name"].tolist(), strict=True))
    frames = []
    for module, (start, end) in corners.items() if set(corners) != {0} else ():
        name = names.get(module) or (f"Module {module}" if module else "In no module")
        size, at = end - start, start - origin
        label = textwrap.fill(
            one_line(name, 200), int(size.real / 4.9), max_lines=2, placeholder="…"
        )
        frames.append(Frame(label, *np.round([at.real, at.imag, size.real, size.imag], 1).tolist()))
    return frames
