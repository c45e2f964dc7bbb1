"""The colour of each protein: by the user's value, by a direction found, or by its role."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathloom.drawing.style import NODE_STYLES
from pathloom.errors import InputError, listed
from pathloom.model.network import Floats

# Blue to red through white, which colour-blind readers can tell apart (after ColorBrewer's RdBu).
# The darkest steps are left off, so that a label stays readable.
SCALE = ("#5BA3CF", "#A7D0E4", "#F7F7F7", "#F9B99A", "#E27B62")
UNKNOWN = "#D9DCE1"
# The columns that hold a direction, with the words for up, for down and for neither.
DIRECTIONS = {
    "effect": ("Goes up", "Goes down", "No change predicted"),
    "knock_out": ("Its loss raises the readout", "Its loss lowers the readout", "Not proposed"),
    "state": ("Up", "Down", "No state"),
}
# From the least confidence of each level: how strong its colour is, and its words.
CONFIDENCES = {0.8: (0.85, ""), 0.5: (0.45, " (confidence < 0.8)"), 0.0: (0.2, " (< 0.5)")}
_CHANNELS = np.array([list(bytes.fromhex(colour[1:])) for colour in SCALE]).T


@dataclass(frozen=True)
class Colouring:
    # The column that the colours show.
    by: str
    # A colour for each row of the proteins.
    fills: list[str]
    # A legend: each colour by its label.
    keys: dict[str, str]


def colourings(proteins: pd.DataFrame) -> list[str]:
    """What these proteins can be coloured by, the default first."""
    known = (name for name in (*DIRECTIONS, "value") if name in proteins)
    return [*(name for name in known if proteins[name].notna().any()), "role"]


def colour_proteins(proteins: pd.DataFrame, by: str | None = None) -> Colouring:
    """Colour by one of the ``colourings``, by default the first."""
    offered = colourings(proteins)
    by = by or offered[0]
    if by not in offered:
        raise InputError(f"This result cannot be coloured by {by!r}, only by {listed(offered)}.")
    if by == "role":
        return Colouring(by, [NODE_STYLES[role].colour for role in proteins["role"].tolist()], {})
    values = proteins[by].to_numpy(float, na_value=np.nan)
    shares, steps = _by_direction(proteins, by, values) if by in DIRECTIONS else _by_value(values)
    keys = {label: _shade(share) for label, share in steps.items()}
    if np.isnan(shares).any():
        keys[DIRECTIONS[by][2] if by in DIRECTIONS else "No value"] = UNKNOWN
    return Colouring(by, list(map(_shade, shares.tolist())), keys)


def _by_value(values: Floats) -> tuple[Floats, dict[str, float]]:
    limit = float(np.nanmax(np.abs(values))) or 1.0
    lowest = -limit if (values < 0).any() else 0
    marks = np.linspace(lowest, limit, 5 if lowest else 3).tolist()
    return values / limit, {f"{'Value ' * (m == lowest)}{m:.3g}": m / limit for m in marks}


def _by_direction(
    proteins: pd.DataFrame, by: str, values: Floats
) -> tuple[Floats, dict[str, float]]:
    """Up or down, and paler for less confidence."""
    signs = np.where(values == 0, np.nan, np.sign(values))
    up, down, _ = DIRECTIONS[by]
    if by == "state" and "measured" not in proteins.get("basis", pd.Series()).tolist():
        up, down = "Inferred up", "Inferred down"
    confidence = proteins.reindex(columns=["confidence"])["confidence"].to_numpy(float, na_value=1)
    level = (confidence[:, None] < list(CONFIDENCES)[:-1]).sum(axis=1)
    shares = signs * np.array([share for share, _ in CONFIDENCES.values()])[level]
    steps = {
        name + doubt: sign * share
        for name, sign in ((up, 1), (down, -1))
        for share, doubt in CONFIDENCES.values()
    }
    return shares, {label: share for label, share in steps.items() if share in shares}


def _shade(share: float) -> str:
    """The colour of a number from -1 to 1."""
    if np.isnan(share):
        return UNKNOWN
    stops = np.linspace(-1, 1, len(SCALE))
    return "#" + bytes(round(np.interp(share, stops, each)) for each in _CHANNELS).hex().upper()
