"""Which of a result's edges and proteins a drawing shows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathloom.drawing.arranging import FRAME_AREA, SLIDE_ROOM, areas
from pathloom.drawing.looks import boxes_of, looks_of
from pathloom.errors import InputError
from pathloom.result import Result

READABLE_EDGES = 120
# The most that is drawn unasked, when even the first tie is too large to read.
MOST_EDGES = 180
# Beyond this a browser is slow to paint, and a reader sees only ink.
MOST_DRAWN = 5000
# No box is smaller, so no more than a room's area over this need be measured.
SMALLEST_AREA = 2000


@dataclass(frozen=True)
class Selection:
    # The most believable first.
    edges: pd.DataFrame
    # Proteins to show although no shown edge touches them.
    lone: list[str]
    # Whether edges as good as the last one shown were left out.
    cut_in_tie: bool


def select(
    result: Result, top: int | None = None, most: int | None = None, room: complex = SLIDE_ROOM
) -> Selection:
    """The best ``most`` edges among the ``top``, and the proteins without any that still fit."""
    if top is not None and top < 1:
        raise InputError(f"top={top} would show nothing, since ranks start at 1.")
    edges, ranks = edges_by_belief(result)
    count = len(ranks) if top is None else int(np.searchsorted(ranks, top, side="right"))
    shown = count if most is None else min(count, most)
    lone = _lone(result, ranks[shown - 1] if 0 < shown < count else top or np.inf)
    joined = _ends(edges[:shown])
    left = _fitting(result, joined + lone, room) - len(joined) if lone else 0
    cut_in_tie = 0 < shown < count and ranks[shown] == ranks[shown - 1]
    return Selection(edges.iloc[:shown], lone[: max(left, 0)], bool(cut_in_tie))


def _ends(edges: pd.DataFrame) -> list[str]:
    return pd.unique(edges[["tail", "head"]].to_numpy(object).ravel()).tolist()


def _fitting(result: Result, ids: list[str], room: complex) -> int:
    """How many of these proteins, from the first on, the room holds with their modules' frames."""
    ids = ids[: int(room.real * room.imag / SMALLEST_AREA)]
    needs = areas(boxes_of(looks_of(result, ids)))
    if "module" in result.proteins:
        modules = result.proteins.set_index("protein")["module"].loc[ids]
        needs += FRAME_AREA * ~modules.duplicated().to_numpy()
    return int((np.cumsum(needs) <= room.real * room.imag).sum())


def _lone(result: Result, top: float) -> list[str]:
    """The proteins of rank ``top`` or better that have no edge, those in a module first."""
    joined = {*result.edges["tail"].tolist(), *result.edges["head"].tolist()}
    proteins = result.proteins[result.belief_ranks("proteins") <= top]
    if "module" in proteins:
        proteins = proteins.sort_values("module", key=lambda each: each == 0, kind="stable")
    return [protein for protein in proteins["protein"].tolist() if protein not in joined]


def edges_by_belief(result: Result) -> tuple[pd.DataFrame, np.ndarray]:
    """The edges, best first, and their ranks by belief."""
    ranks = result.belief_ranks().to_numpy()
    order = np.argsort(ranks, kind="stable")
    return result.edges.take(order), ranks[order]


def readable_top(result: Result) -> int | None:
    """The ``top`` that shows about as many edges as a reader can follow; None if that is all."""
    ranks = np.sort(result.belief_ranks().to_numpy())
    if len(ranks) <= MOST_EDGES:
        return None
    # A tie is shown whole or not at all, unless that would leave next to nothing.
    cut = ranks[READABLE_EDGES]
    better = ranks[ranks < cut]
    return int(better[-1] if len(better) >= READABLE_EDGES // 5 else cut)


def readable_count(result: Result, room: complex = SLIDE_ROOM) -> int:
    """How many of the best edges a drawing shows unasked: what can be followed, and fits."""
    edges, ranks = edges_by_belief(result)
    count = min(int((ranks <= (readable_top(result) or np.inf)).sum()), MOST_EDGES)
    ends = _ends(edges[:count])
    beyond = edges[:count][["tail", "head"]].isin(ends[_fitting(result, ends, room) :]).any(axis=1)
    if not beyond.any():
        return count
    fitting = max(int(beyond.to_numpy().argmax()), 1)
    whole_ties = int(np.searchsorted(ranks, ranks[fitting]))
    return whole_ties if whole_ties > 0.7 * fitting else fitting
