"""How each protein and each edge looks, from whichever columns a result has."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pathloom.drawing.graphviz import Boxes
from pathloom.drawing.labels import one_line, text_width, wrapped
from pathloom.drawing.style import (
    EDGE_STYLES,
    LINE_HEIGHT,
    NODE_STYLES,
    WELL_CITED,
    Mark,
    Shape,
    mark_of,
)
from pathloom.result import Result

NARROWEST_TEXT, WIDEST_NOTE = 20.0, 90.0
MOST_SITES, MOST_MEMBERS = 2, 4
# For each shape: how many times as wide and as high as its text it is, and what is added to that.
_ROOM: dict[Shape, tuple[float, float, float, float]] = {
    "diamond": (1.6, 2.6, 4, 3),
    "ellipse": (1.1, 1, 8, 8),
    "rectangle": (1, 1, 8, 7),
    "rounded": (1, 1, 9, 7),
    "octagon": (1, 1, 12, 7),
    "hexagon": (1.4, 1, 10, 10),
    "parallelogram": (1.25, 1, 8, 6),
}


@dataclass(frozen=True)
class Look:
    """A protein's box, before it has a place."""

    label: str
    # The lines below the label: a complex's members, measured sites and the time of onset.
    notes: list[str]
    # A key of NODE_STYLES, and one of RIMS.
    style: str
    rim: str | None
    shape: Shape
    width: float
    height: float


def looks_of(result: Result, ids: list[str]) -> list[Look]:
    symbols = result.symbols
    rows = result.proteins.set_index("protein").loc[ids].to_dict("records")
    return [_look(symbols.get(each, each), row) for each, row in zip(ids, rows, strict=True)]


def boxes_of(looks: list[Look]) -> Boxes:
    sizes = np.array([(look.width, look.height) for look in looks]).reshape(-1, 2)
    return Boxes([look.shape for look in looks], *sizes.T)


def _look(symbol: str, row: dict[Any, Any]) -> Look:
    style = row["role"]
    if style in ("intermediate", "route") and _text(row.get("kind")) in NODE_STYLES:
        style = row["kind"]
    label, notes = one_line(symbol), _notes(symbol, row)
    shape = NODE_STYLES[style].shape
    if shape == "ellipse" and notes:
        shape = "rounded"
    wider, higher, beside, above = _ROOM[shape]
    width = wider * max(NARROWEST_TEXT, *map(text_width, [label, *notes])) + beside
    height = higher * LINE_HEIGHT * (1 + len(notes)) + above
    applies = {
        "conflict": bool(_text(row.get("conflict"))),
        "measured": _text(row.get("basis")) == "measured",
        "partner": "knock_out" in row and _text(row.get("basis")) == "inferred",
        "regulator": row.get("regulator") is True,
    }
    rim = next((name for name, is_so in applies.items() if is_so), None)
    return Look(label, notes, style, rim, shape, round(width, 1), round(height, 1))


def _notes(symbol: str, row: dict[Any, Any]) -> list[str]:
    members = [each for each in items_of(row.get("members")) if each != symbol]
    sites = [each.strip() for each in items_of(row.get("sites"), ";")]
    sites = [each.replace(" up", "↑").replace(" down", "↓") for each in sites]
    onset = _text(row.get("onset"))
    return [
        *wrapped(_first_of(members, MOST_MEMBERS), WIDEST_NOTE),
        *wrapped(_first_of(sites, MOST_SITES), WIDEST_NOTE),
        *wrapped(onset and f"by {onset}", WIDEST_NOTE, 1),
    ]


def _first_of(items: list[str], most: int) -> str:
    return " ".join(items[:most]) + f" +{len(items) - most}" * (len(items) > most)


def _text(cell: Any) -> str:
    return cell if isinstance(cell, str) else ""


def items_of(cell: Any, separator: str = "|") -> list[str]:
    """The items of a cell that holds a list, a text with separators, or nothing."""
    if isinstance(cell, str):
        return [each for each in cell.split(separator) if each]
    return list(map(str, cell)) if pd.api.types.is_list_like(cell) else []


def flags(edges: pd.DataFrame, column: str) -> list[bool]:
    """A column of truths, which are false where it or a cell is missing."""
    if column not in edges:
        return [False] * len(edges)
    return edges[column].astype("boolean").fillna(False).tolist()


def marks_of(edges: pd.DataFrame) -> list[Mark | None]:
    """What each row shows at its head."""
    directed, *doubts = (flags(edges, name) for name in ("directed", "oriented", "disputed"))
    return list(map(mark_of, directed, edges["sign"].fillna(0).tolist(), *doubts))


def edge_styles(result: Result, edges: pd.DataFrame) -> list[str]:
    """A key of EDGE_STYLES for each of these rows of the result's edges."""
    whole = result.edges
    is_compared = "status" in whole and (
        bool(result.provenance.get("pathway")) or (whole["status"] == "pathway").any()
    )
    columns = ["agreement", "pattern", *["status"] * bool(is_compared)]
    styles = pd.Series("predicted", edges.index, object)
    if "publications" in edges and any(map(items_of, whole["publications"])):
        papers = pd.Series([len(items_of(each)) for each in edges["publications"]], edges.index)
        styles = styles.mask(papers == 0, "uncited").mask(papers > 0, "cited")
        styles = styles.mask(papers >= WELL_CITED, "well cited")
    for column in reversed([name for name in columns if name in edges]):
        styles = styles.mask(edges[column].isin(list(EDGE_STYLES)), edges[column])
    return styles.mask(pd.Series(flags(edges, "disputed"), edges.index, bool), "disputed").tolist()
