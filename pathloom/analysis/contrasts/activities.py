"""Which regulators were switched on or off, judged by what happened to their targets."""

import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from pathloom.analysis.contrasts.tables import Contrasts, contrasts_of
from pathloom.errors import InputError
from pathloom.kernels.false_discovery import false_discovery_rates
from pathloom.model.network import Floats, Ints
from pathloom.model.regulons import Regulons
from pathloom.model.sites import split_site
from pathloom.model.symbols import with_symbols
from pathloom.names import Names

MIN_TARGETS = 5


class Scores(NamedTuple):
    """A row for each regulator and a column for each contrast. NaN where there is no score."""

    t: Floats
    size: Ints
    # The number of values in each contrast.
    measured: Ints


def activities(
    values: Any,
    regulons: Regulons,
    *,
    min_targets: int = MIN_TARGETS,
    drivers: int = 0,
    names: Names | None = None,
    check: bool = True,
) -> pd.DataFrame:
    """The activity of each transcription factor or kinase in each contrast.

    A regulator's score is the t value of the slope when all the measured values are regressed on
    its weights, which are 0 for anything but its targets. This is decoupler's ``ulm``.

    Parameters
    ----------
    values
        A Series by name, a DataFrame with a column for each contrast, or a file. Give every row,
        significant or not. Missing values are left out of their contrast.
    regulons
        What ``read_regulons`` returns.
    min_targets
        A regulator with fewer measured targets than this gets no score.
    drivers
        How many of the targets that add most to each score to list, in the column ``drivers``.
    names
        A name table, for values and regulons that use different kinds of id.
    check
        Whether to refuse values that look like counts, or like the significant rows alone.

    Returns
    -------
    The columns contrast, regulator, score, p, adjusted and size, the most significant first within
    each contrast. A positive score means switched on. ``adjusted`` is Benjamini and Hochberg's
    false discovery rate within the contrast, and ``size`` counts the measured targets.
    ``attrs["notes"]`` says how many of the names or sites were matched.

    Examples
    --------
    >>> from pathloom import example, read_regulons
    >>> table = activities(example.CONTRASTS, read_regulons(example.REGULONS), drivers=3)
    >>> list(table.columns)
    ['contrast', 'regulator', 'score', 'p', 'adjusted', 'size', 'drivers']

    References
    ----------
    Badia-i-Mompel et al. (2022), Bioinformatics Advances 2, vbac016.
    """
    contrasts = contrasts_of(values, regulons, names, check=check)
    warn_of(contrasts)
    table = activity_table(contrasts, score(contrasts, min_targets), drivers)
    symbols = symbols_for(contrasts, names)
    table = with_symbols(drivers_named(table, symbols), symbols)
    table.attrs["notes"] = list(contrasts.notes)
    return table


def symbols_for(contrasts: Contrasts, names: Names | None) -> dict[str, str]:
    """The symbols of the regulators and their targets."""
    if not names:
        return {}
    genes = (split_site(label)[0] for label in contrasts.values.index[contrasts.rows].tolist())
    return {each: names.symbol(each) for each in {*genes, *contrasts.regulators.tolist()}}


def drivers_named(table: pd.DataFrame, symbols: Mapping[str, str]) -> pd.DataFrame:
    """Activities with the drivers by symbol, since they are there to be read."""

    @cache
    def named(target: str) -> str:
        protein, residue = split_site(target)
        symbol = symbols.get(protein) or protein
        return symbols.get(target) or (f"{symbol}_{residue}" if residue else symbol)

    if "drivers" not in table:
        return table
    return table.assign(drivers=[list(map(named, each)) for each in table["drivers"]])


def warn_of(contrasts: Contrasts) -> None:
    for note in contrasts.cautions:
        warnings.warn(note, stacklevel=3)


def score(contrasts: Contrasts, min_targets: int = MIN_TARGETS, required: bool = True) -> Scores:
    values, weights = contrasts.values.to_numpy(), contrasts.weights
    measured = ~np.isnan(values)
    is_whole = measured.all()
    count = np.full(values.shape[1], len(values)) if is_whole else measured.sum(axis=0)
    known = values if is_whole else np.where(measured, values, 0)
    present = np.ones((len(contrasts.rows), 1)) if is_whole else measured[contrasts.rows] * 1.0
    size = np.rint((weights != 0) @ present).astype(np.int64)
    total, squares = weights @ present, weights.power(2) @ present
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = known.sum(axis=0) / count
        energy = np.einsum("ij,ij->j", known, known)
        spread = energy - count * mean**2
        covariance = weights @ known[contrasts.rows] - total * mean
        r = covariance / np.sqrt((squares - total**2 / count) * spread)
        t = t_value(r, count)
    t[(size < min_targets) | ~(spread > 1e-12 * energy) | (count < 3) | ~np.isfinite(r)] = np.nan
    if required and np.isnan(t).all():
        matched = " ".join(contrasts.notes[-1:]) * (contrasts.regulons.target_kind == "sites")
        raise InputError(
            f"No regulator has {min_targets} measured targets in a contrast whose values differ. "
            + (
                matched
                or "The table is too short for activities, or does not go with these regulons."
            )
        )
    return Scores(t, np.broadcast_to(size, t.shape), count)


def t_value(r: Floats, count: Any) -> Floats:
    return r * np.sqrt((count - 2) / np.maximum(1 - r * r, np.finfo(float).eps))


def two_sided_p(t: Floats, freedom: Floats) -> Floats:
    """With many degrees of freedom, t maps onto a normal deviate (Hill 1970, Algorithm 395)."""
    if freedom.min() < 1000:
        return 2 * stdtr(freedom, -np.abs(t))
    y, b = (freedom - 0.5) * np.log1p(t * t / freedom), 48 * (freedom - 0.5) ** 2
    series = y + 3 - (((0.4 * y + 3.3) * y + 24) * y + 85.5) / (0.8 * y * y + 100 + b)
    return 2 * ndtr(-(1 + series / b) * np.sqrt(y))


def activity_table(contrasts: Contrasts, scores: Scores, drivers: int = 0) -> pd.DataFrame:
    scored = np.flatnonzero(~np.isnan(scores.t).all(axis=1))
    t = np.ascontiguousarray(scores.t[scored].T)
    order = np.argsort(-np.abs(t), axis=1)
    t = np.take_along_axis(t, order, axis=1)
    kept = ~np.isnan(t)
    p = two_sided_p(t, scores.measured[:, None] - 2.0)
    column, regulator = np.repeat(np.arange(len(t)), kept.sum(axis=1)), scored[order[kept]]
    columns = {
        "contrast": contrasts.values.columns.array.take(column),
        "regulator": contrasts.regulators.array.take(regulator),
        "score": t[kept],
        "p": p[kept],
        "adjusted": false_discovery_rates(p)[kept],
        "size": scores.size[regulator, column],
    }
    table = pd.DataFrame(columns, copy=False)
    if drivers > 0:
        # The lists share these strings, of which there may otherwise be millions.
        labels = contrasts.values.index.to_numpy(object)
        found = [_drivers(contrasts, labels, scores.t[:, at], at, drivers) for at in range(len(t))]
        table["drivers"] = [found[at][each] for at, each in zip(column, regulator, strict=True)]
    return table


def _drivers(
    contrasts: Contrasts, labels: np.ndarray, t: Floats, column: int, most: int
) -> list[list[str]]:
    """For each regulator, the targets that pull its score furthest the way that it went."""
    values, weights = contrasts.values.to_numpy()[:, column], contrasts.weights
    if np.isnan(t).all():
        return []
    regulator = np.repeat(np.arange(len(t)), np.diff(weights.indptr))
    rows = contrasts.rows[weights.indices]
    pull = weights.data * (values[rows] - np.nanmean(values)) * np.sign(t[regulator])
    order = np.lexsort((-pull, regulator))
    order = order[(pull[order] > 0) & (np.arange(len(order)) - weights.indptr[regulator] < most)]
    targets = labels[rows[order]].tolist()
    ends = np.cumsum(np.bincount(regulator[order], minlength=len(t))).tolist()
    return [targets[start:end] for start, end in zip([0, *ends], ends, strict=False)]
