"""Group the replicate columns of a table into contrasts."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import stdtr

from pathloom.errors import listed
from pathloom.formats.contrast_titles import key_of, without_average, without_replicate
from pathloom.formats.tables.evidence import trend
from pathloom.model.measurements import Measurements
from pathloom.model.network import Floats
from pathloom.report import Report

# How many rows' worth of evidence the table's typical variance counts for, in each row's test.
_PRIOR_FREEDOM = 4


def grouped(found: Measurements, report: Report) -> tuple[Measurements, dict[str, list[str]]]:
    """The table with each set of replicates averaged, and the columns behind each contrast."""
    groups = _groups(found)
    for title in found.values.columns.tolist():
        if groups.get(title) == [title] and (other := _restated(title, groups, found)):
            report.decide(f"{title!r} only restates {other!r}, and was left out.")
            del groups[title]
    if all(len(columns) == 1 for columns in groups.values()):
        return (found if len(groups) == len(found.kinds) else found.only(groups)), groups
    values, p_values = {}, dict[str, Floats | float]()
    for title, columns in groups.items():
        if len(columns) > 1:
            values[title], p_values[title] = _mean_and_p(found.values[columns].to_numpy())
            report.decide(f"{title!r} is the mean of {listed(map(repr, columns), 4)}.")
        else:
            values[title] = found.values[title].to_numpy()
            p_values[title] = np.nan if found.p_values is None else found.p_values[title].to_numpy()
    index = found.values.index
    merged = replace(
        found,
        values=pd.DataFrame(values, index),
        p_values=pd.DataFrame(p_values, index),
        kinds={title: found.kinds[columns[0]] for title, columns in groups.items()},
        adjusted=found.adjusted.intersection(groups),
    )
    return merged, groups


def _groups(found: Measurements) -> dict[str, list[str]]:
    """Columns that have a test of their own are comparisons already."""
    p, titles = found.p_values, found.values.columns.tolist()
    tested = set() if p is None else set(p.columns[p.notna().any()])
    stems = {title: without_replicate(title) for title in titles if title not in tested}
    alike = defaultdict(list)
    for title, (stem, _) in stems.items():
        if stem != title:
            alike[key_of(stem), found.kinds[title]].append(title)
    first: dict[str, str] = {}
    for columns in alike.values():
        stem = stems[columns[0]][0] or "mean"
        # A bare number may as well count drugs or clones, so then the values must agree.
        is_stated = all(stems[title][1] for title in columns)
        if columns[1:] and (is_stated or _agree(found.values[columns].to_numpy())):
            first |= dict.fromkeys(columns, f"{stem} (mean)" if stem in found.kinds else stem)
    groups = defaultdict(list)
    for title in titles:
        groups[first.get(title, title)].append(title)
    return dict(groups)


def _agree(values: Floats) -> bool:
    rows = values[:: max(len(values) // 2000, 1)]
    trends = [trend(rows[:, at - 1], rows[:, at]) for at in range(1, rows.shape[1])]
    return values.shape[1] <= 12 and all(each.gamma > 0.1 for each in trends)


def _restated(title: str, groups: dict[str, list[str]], found: Measurements) -> str | None:
    """The group of replicates of which a column is the average, as its title and values show."""
    if (stem := without_average(title)) == title:
        return None
    if found.p_values is not None and found.p_values[title].notna().any():
        return None
    for other, columns in groups.items():
        if columns[1:] and key_of(other) == key_of(stem):
            mean = found.values[columns].mean(axis=1).to_numpy()
            if trend(mean, found.values[title].to_numpy()).gamma > 0.7:
                return other
    return None


def _mean_and_p(values: Floats) -> tuple[Floats, Floats]:
    """Each row's mean, and a t test that borrows variance from the other rows, as limma's does."""
    measured = ~np.isnan(values)
    count = measured.sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.where(measured, values, 0).sum(axis=1) / count
        squares = np.where(measured, (values - mean[:, None]) ** 2, 0).sum(axis=1)
        typical = squares.sum() / np.maximum(count - 1, 0).sum()
        freedom = count - 1 + _PRIOR_FREEDOM
        t = mean / np.sqrt((squares + _PRIOR_FREEDOM * typical) / freedom / count)
    return mean, np.where(count > 1, 2 * stdtr(freedom, -np.abs(t)), np.nan)
