"""What a column's numbers say of it. A title only proposes, and these confirm or veto."""

import re
from typing import NamedTuple

import numpy as np

from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.table import Table
from pathloom.model.network import Floats

# With fewer rows than this, a whole contrast may by chance have one sign.
ENOUGH_ROWS = 20
# Raw signals less their blanks have both signs too, and are far larger.
_LARGEST_USUAL_CHANGE = 100
_SAYS_LOG = re.compile(r"(?<![A-Za-z])(m|neg)?log(?![a-z]{2})|Log(?![a-z]{2})|^logp")


class Trend(NamedTuple):
    """Goodman and Kruskal's gamma, from -1 to 1, and about how many rows it rests on."""

    gamma: float
    rows: float

    @property
    def deviations(self) -> float:
        """How far it lies from what unrelated columns give."""
        return 1.5 * self.gamma * self.rows**0.5


def trend(first: Floats, second: Floats) -> Trend:
    """Whether one column rises with another. Ties, which adjusted p-values abound in, are skipped.

    >>> trend(np.array([0.001, 0.2, 1, 1]), np.array([5, 2, 0.1, 0.3])).gamma
    -1.0
    """
    both = np.isfinite(first) & np.isfinite(second)
    first, second, count = first[both], second[both], int(both.sum())
    if count < 2:
        return Trend(0, 0)
    shifts = np.arange(1, count) if count <= 60 else np.arange(1, 7) * count // 13
    others = (np.arange(count) + shifts[:, None]) % count
    orders = np.sign(first - first[others]) * np.sign(second - second[others])
    untied = np.count_nonzero(orders)
    return Trend(float(orders.sum() / max(untied, 1)), untied / len(shifts))


def known(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def is_around_zero(values: Floats) -> bool:
    """Whether numbers have both signs, as changes do and scores of quality do not."""
    values = known(values)
    if len(values) and np.median(np.abs(values)) > _LARGEST_USUAL_CHANGE:
        return False
    down, up = int((values < 0).sum()), int((values > 0).sum())
    if down + up < 2 * ENOUGH_ROWS:
        return down > 0
    # A search engine gives a score such as -2 to whatever it could not score.
    is_sentinel = (
        np.ptp(values[values < 0]) == 0 < np.ptp(values[values > 0]) if down and up else False
    )
    return 20 * min(down, up) >= down + up and not is_sentinel


def is_ratio(values: Floats) -> bool:
    """Whether positive numbers lie on both sides of 1, and are not counts."""
    values = known(values)
    if len(values) < ENOUGH_ROWS:
        return True
    return bool((values % 1).any()) and is_around_zero(values - 1)


def as_change(values: Floats, may_be_ratio: bool) -> Floats:
    """Numbers around zero, whether they are logarithms already or plain ratios."""
    if not may_be_ratio or (values < 0).any():
        return values
    return np.log2(np.where(values > 0, values, np.nan))


def is_logged(title: str, p: Floats) -> bool:
    """Whether a column of p-values holds their logarithms."""
    if "log" not in title.lower():
        return False
    return bool(((p < 0) | (p > 1)).any() or (len(known(p)) < 50 and _SAYS_LOG.search(title)))


def glimpse_p(table: Table, column: Column) -> Floats:
    p = table.glimpse(column.at)
    return 10 ** -np.abs(p) if is_logged(column.title, p) else np.abs(p)


def is_signed_p(table: Table, column: Column) -> bool:
    """Whether p-values, or their logarithms, also carry the direction of the change."""
    p = table.glimpse(column.at)
    is_in_range = is_logged(column.title, p) or not (np.abs(p) > 1).any()
    return is_in_range and is_around_zero(p) and is_around_zero(-p)


def difference_of(table: Table, column: Column) -> tuple[Column, Column] | None:
    """Two columns, such as the groups' mean log intensities, whose difference this one is."""
    changes = table.glimpse(column.at)
    rows = np.flatnonzero(np.isfinite(changes))[:50]
    others = [c for c in table.columns if c.kind is Kind.NUMBER and c is not column][:200]
    if len(rows) < 5 or len(others) < 2:
        return None
    levels = np.array([table.glimpse(other.at)[rows] for other in others])
    with np.errstate(invalid="ignore"):
        fits = (np.abs(levels[:, None] - levels - changes[rows]) < 0.02).mean(axis=2)
    first, second = np.unravel_index(fits.argmax(), fits.shape)
    return (others[first], others[second]) if fits.max() > 0.9 else None


def same_signs(first: Floats, second: Floats) -> bool:
    products = known(np.sign(first) * np.sign(second))
    return bool(30 * np.count_nonzero(products < 0) <= np.count_nonzero(products) > 0)
