"""What a drawing's shapes, colours and marks mean, in the words of the figure and the page."""

from dataclasses import dataclass

from pathloom.drawing.laying_out import Layout
from pathloom.drawing.style import EDGE_STYLES, FAINT_INK, MARKS, NODE_STYLES, Mark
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


def legend(result: Result, drawn: Layout) -> list[list[Key]]:
    """Groups of keys, for just what this layout shows."""
    roles, statuses = {node.role for node in drawn.nodes}, {edge.status for edge in drawn.edges}
    marks = {mark for edge in drawn.edges for mark in (edge.head_mark, edge.tail_mark)}
    labels = {"target": "Measured protein"} if result.has_measured_targets else {}
    if "hit" in roles:
        labels["intermediate"] = "Added to the list"
    lines = [Key(label, FAINT_INK, mark=mark) for mark, label in MARKS.items() if mark in marks]
    if any(not edge.head_mark and not edge.tail_mark for edge in drawn.edges):
        lines.append(Key("Interacts, direction unknown", FAINT_INK))
    groups = [
        [
            Key(
                labels.get(role, style.label),
                "#FFFFFF" if drawn.colour_keys else style.colour,
                style.shape,
                style.outline,
            )
            for role, style in NODE_STYLES.items()
            if role in roles
        ],
        [Key(label, colour, "rectangle") for label, colour in drawn.colour_keys.items()],
        lines,
        [
            Key(style.label, style.colour)
            for status, style in EDGE_STYLES.items()
            if status in statuses and statuses != {"predicted"}
        ],
    ]
    if any(node.is_regulator for node in drawn.nodes):
        groups[0].append(Key("Regulates a step", "#FFFFFF", "ellipse", dashed=True))
    return [group for group in groups if group]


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
