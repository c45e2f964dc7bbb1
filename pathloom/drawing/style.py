"""Colours, shapes and legend labels. Sizes are in points, like the layout's coordinates.

Red and blue are kept for the user's data, and purple for doubt.
"""

from dataclasses import dataclass
from typing import Literal

FONT_SIZE = 8.0
LINE_HEIGHT = 9.5
INK = "#1A1F26"
FAINT_INK = "#5B6470"
FRAME_COLOUR = "#F1F3F6"
DOUBT = "#A23B9E"

# The names are those of Graphviz and of Cytoscape, but for the rounded rectangle.
Shape = Literal["diamond", "ellipse", "rectangle", "hexagon", "octagon", "parallelogram", "rounded"]


@dataclass(frozen=True)
class NodeStyle:
    label: str
    shape: Shape
    colour: str
    outline: str


@dataclass(frozen=True)
class Rim:
    """An outline that says more than the role's own."""

    label: str
    colour: str | None
    width: float
    dashed: bool = False


@dataclass(frozen=True)
class EdgeStyle:
    label: str
    colour: str
    width: float


# By a protein's role, or by the kind of an intermediate that is no single protein.
NODE_STYLES = {
    "source": NodeStyle("Source", "diamond", "#DCEFDD", "#3F7248"),
    "intermediate": NodeStyle("Intermediate", "ellipse", "#F6F7F9", "#7C8591"),
    "route": NodeStyle("On a route", "ellipse", "#F6F7F9", "#7C8591"),
    "complex": NodeStyle("Complex", "octagon", "#F6F7F9", "#7C8591"),
    "molecule": NodeStyle("Small molecule", "parallelogram", "#FFFFFF", "#7C8591"),
    "target": NodeStyle("Target", "rectangle", "#FBF0B8", "#8A7418"),
    "both": NodeStyle("Source and target", "hexagon", "#DCEFDD", "#3F7248"),
    "hit": NodeStyle("In your list", "rectangle", "#FBF0B8", "#8A7418"),
}

THIN_RIM = 0.7
# A protein gets the first that applies.
RIMS = {
    "conflict": Rim("Conflicts with your data", DOUBT, 2.0),
    "measured": Rim("Measured", INK, 1.6),
    "partner": Rim("Inferred from its partners", None, THIN_RIM, dashed=True),
    "regulator": Rim("Regulates a step", None, THIN_RIM, dashed=True),
}

Mark = Literal["activates", "inhibits", "disputed", "directed", "inferred"]
# What the end of an edge can show: an arrow, a bar, or a hollow diamond, arrow or dot.
MARKS: dict[Mark, str] = {
    "activates": "Activates",
    "inhibits": "Inhibits",
    "disputed": "Sign disputed",
    "directed": "Acts on, effect unknown",
    "inferred": "Direction inferred by the method",
}
TRANSCRIPTION = "Through transcription"
# The lengths of a dash and of a gap.
DASHES = (3.0, 1.5)


def mark_of(
    directed: bool, sign: int, oriented: bool = False, disputed: bool = False
) -> Mark | None:
    """An edge's mark at its head. Only a stated direction and a settled sign get arrow or bar."""
    if not directed:
        return "inferred" if oriented else None
    if disputed:
        return "disputed"
    return "activates" if sign > 0 else "inhibits" if sign < 0 else "directed"


WELL_CITED = 3
# The best supported first. The hues are from Okabe and Ito's palette for colour-blind readers.
EDGE_STYLES = {
    "disputed": EdgeStyle(MARKS["disputed"], DOUBT, 0.9),
    # By status, for a result that is compared with a pathway.
    "pathway": EdgeStyle("In this pathway", "#0072B2", 1.3),
    "netpath": EdgeStyle("Elsewhere in NetPath", "#56B4E9", 0.9),
    "kegg": EdgeStyle("In KEGG", "#009E73", 0.9),
    "other": EdgeStyle("In another curated pathway", "#000000", 0.7),
    "new": EdgeStyle("In no loaded pathway", "#9AA3AE", 0.75),
    # By a mechanism's routes, or by its contrasts.
    "usual": EdgeStyle("Best-supported route", "#30363D", 1.1),
    "occasional": EdgeStyle("One of several possible routes", "#B4BBC4", 0.8),
    "shared": EdgeStyle("In every contrast", "#30363D", 1.5),
    "opposite": EdgeStyle("Opposite between contrasts", "#E69F00", 1.3),
    "specific": EdgeStyle("In some contrasts", "#6E7F91", 0.8),
    "unclear": EdgeStyle("In some, and possible in all", "#009E73", 0.8),
    # Otherwise by the papers behind it, if the result cites any.
    "well cited": EdgeStyle(f"{WELL_CITED} or more papers", "#22272E", 1.2),
    "cited": EdgeStyle("1 or 2 papers", "#6E7F91", 0.85),
    "uncited": EdgeStyle("No paper cited", "#B4BBC4", 0.7),
    "predicted": EdgeStyle("Predicted interaction", "#6E7F91", 0.8),
}
