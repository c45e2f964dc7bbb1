"""What a drawing's shapes, colours and marks mean, in the words of the figure and the page."""

from dataclasses import dataclass

from pathloom.drawing.laying_out import Layout
from pathloom.drawing.style import (
    DOUBT,
    EDGE_STYLES,
    FAINT_INK,
    MARKS,
    NODE_STYLES,
    RIMS,
    THIN_RIM,
    TRANSCRIPTION,
    Mark,
)
from pathloom.errors import counted
from pathloom.model.pairs import as_pairs
from pathloom.result import Result


@dataclass(frozen=True)
class Key:
    """An entry of the legend: a protein's ``shape``, or else a line that may end in a ``mark``."""

    label: str
    colour: str
    shape: str | None = None
    outline: str = FAINT_INK
    mark: Mark | None = None
    dashed: bool = False
    width: float = THIN_RIM


def legend(result: Result, drawn: Layout) -> list[list[Key]]:
    """Groups of keys, for just what this layout shows."""
    return [group for group in (*_protein_keys(result, drawn), *_edge_keys(drawn)) if group]


def _protein_keys(result: Result, drawn: Layout) -> list[list[Key]]:
    styles, rims = {node.style for node in drawn.nodes}, {node.rim for node in drawn.nodes}
    labels = {"target": "Measured protein"} if result.has_measured_targets else {}
    if "hit" in styles:
        labels["intermediate"] = "Added to the list"
    if "state" in result.proteins:
        labels["target"] = "Changed regulator"
    if "knock_out" in result.proteins:
        labels |= {"target": "Readout", "source": "Stimulus", "intermediate": "Proposed"}
    shapes = [
        Key(
            labels.get(name, style.label),
            "#FFFFFF" if drawn.colour_keys else style.colour,
            style.shape,
            style.outline,
        )
        for name, style in NODE_STYLES.items()
        if name in styles
    ]
    if drawn.colour_keys:
        # Without their own fills, styles of one shape and outline look alike.
        shapes = list({(key.shape, key.outline): key for key in shapes[::-1]}.values())[::-1]
    outlines = [
        Key(rim.label, "#FFFFFF", "ellipse", rim.colour or FAINT_INK, None, rim.dashed, rim.width)
        for name, rim in RIMS.items()
        if name in rims
    ]
    if {None, "measured"} <= rims:
        outlines.append(Key("Inferred", "#FFFFFF", "ellipse"))
    fills = [Key(label, colour, "rectangle") for label, colour in drawn.colour_keys.items()]
    return [shapes + outlines, fills]


def _edge_keys(drawn: Layout) -> list[list[Key]]:
    marks = {mark for edge in drawn.edges for mark in (edge.head_mark, edge.tail_mark)}
    ends = [
        Key(label, DOUBT if mark == "disputed" else FAINT_INK, mark=mark)
        for mark, label in MARKS.items()
        if mark in marks
    ]
    if any(not edge.head_mark and not edge.tail_mark for edge in drawn.edges):
        ends.append(Key("Interacts, direction unknown", FAINT_INK))
    if any(edge.transcriptional for edge in drawn.edges):
        ends.append(Key(TRANSCRIPTION, FAINT_INK, dashed=True))
    statuses = {edge.status for edge in drawn.edges} - {"disputed"}
    colours = [
        Key(style.label, style.colour, width=style.width)
        for status, style in EDGE_STYLES.items()
        if status in statuses and statuses != {"predicted"}
    ]
    return [ends, colours]


def caption(result: Result, drawn: Layout) -> str:
    """How much of the result the layout shows."""
    if not drawn.nodes:
        return " ".join(["No edges.", *result.notes[-1:]])
    proteins = counted(len(drawn.nodes), "protein")
    if not drawn.total:
        whole = len(result.proteins)
        return f"{proteins}." if len(drawn.nodes) == whole else f"Top {proteins} of {whole:,}."
    if drawn.shown == drawn.total:
        return f"{proteins}, {counted(len(drawn.edges), 'interaction')}."
    whole, tie = as_pairs(result.edges).nunique(), ", cut among equals" * drawn.cut_in_tie
    return f"Top {len(drawn.edges):,} of {whole:,} interactions{tie}, among {proteins}."
