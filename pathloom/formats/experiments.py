"""Read the tables of one experiment, and what their titles say of its design."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pathloom.errors import InputError, NotFoundError, counted, listed
from pathloom.formats.contrast_titles import Title, key_of, parse_title
from pathloom.formats.measurements import read_parts
from pathloom.formats.replicates import grouped
from pathloom.model.experiment import CONTRAST_COLUMNS, Experiment
from pathloom.model.measurements import Measurements
from pathloom.report import Report

# A lone contrast with such a title is better known by its file's name.
UNNAMED_CONTRAST = re.compile(
    r"[tz]|stat(istic)?|value|score|contrast|mean|difference|norm\W?z|t\W\w+|quantification|fc"
    r"|.*log2?\W?(fc|foldchange)",
    re.IGNORECASE,
)


def read_experiment(
    sources: Any,
    *,
    name: str | None = None,
    cell_type: str = "",
    perturbation: str = "",
    dose: str = "",
    times: Sequence[str] | Mapping[str, str] | None = None,
    replicates: bool = True,
    **reading: Any,
) -> Experiment:
    """Read one or several tables, such as RNA and phosphosites, as one experiment.

    Columns that are replicates, such as ``EGF_8min_rep1`` and ``EGF_8min_rep2``, are averaged
    into one contrast, with a moderated t test. Times and doses are taken from the titles.

    Parameters
    ----------
    sources
        A file, a data frame, a Series or ``Measurements``; a list of them; or a dict of them by
        the name that each table is to have.
    name
        By default that of the first file.
    cell_type, perturbation, dose
        What was done to which cells, such as ``"HeLa"``, ``"EGF"`` and ``"100 ng/ml"``.
    times
        The time of each contrast, such as ``"5 min"``, in their order or by their titles. Times
        with no unit, such as ``"early"``, are in the order in which they are given.
    replicates
        Whether to group replicates.
    **reading
        Options of ``read_measurements``, for every table.

    Examples
    --------
    >>> table = pd.DataFrame(
    ...     {"EGF 1h": [1, -1], "EGF 5min rep1": [2, -2], "EGF 5min rep2": [4, 0]}, ["FOS", "ID1"]
    ... )
    >>> experiment = read_experiment(table, cell_type="HeLa")
    >>> experiment.times, experiment.measurements["genes"].values.loc["FOS"].to_dict()
    (['5 min', '1 h'], {'EGF 5min': 3.0, 'EGF 1h': 1.0})
    """
    report, tables, behind = Report(), dict[str, Measurements](), {}
    parts = list(_parts(sources, reading))
    if not parts:
        raise InputError("An experiment needs at least one table.")
    name = name or parts[0][0] or "experiment"
    for given, found in parts:
        table = _unused(given or found.holds, found.holds, tables)
        own = Report(dict(found.report.counts), list(found.report.decisions))
        found = _one_of_twins(found, own)
        groups = {title: [title] for title in found.kinds}
        found, groups = grouped(found, own) if replicates else (found, groups)
        if given and len(groups) == 1 and UNNAMED_CONTRAST.fullmatch(title := next(iter(groups))):
            found, groups = found.retitled({title: given}), {given: groups[title]}
        tables[table], behind[table] = found, groups
        own.counts["contrasts"] = len(behind[table])
        start = f"{table}: " if parts[1:] else ""
        report.decisions += [start + sentence for sentence in own.decisions]
        report.counts |= {start + what: number for what, number in own.counts.items()}
    contrasts = _design(tables, behind, times, dose)
    for table, rows in contrasts.groupby("table", sort=False):
        if (order := rows["contrast"].tolist()) != list(tables[table].kinds):
            tables[table] = tables[table].only(order)
    experiment = Experiment(name, tables, contrasts, cell_type, perturbation, dose, report)
    if experiment.times:
        report.decide(f"Its times are {listed(experiment.times, 20)}.")
    return experiment


def _parts(sources: Any, reading: dict[str, Any]) -> Iterator[tuple[str, Measurements]]:
    """Each table, with the name that the user or its file gives it, if any."""
    if isinstance(sources, Mapping):
        named = [(str(name), source) for name, source in sources.items()]
    else:
        named = [
            ("", each) for each in (sources if isinstance(sources, list | tuple) else [sources])
        ]
    for name, source in named:
        if isinstance(source, pd.Series):
            source = source.to_frame("contrast" if source.name is None else str(source.name))
        if isinstance(source, Measurements):
            yield name, source
        elif isinstance(source, str | os.PathLike):
            file = Path(source).name
            stem = re.sub(r"(?i)(\.([a-z]{2,7}))?(\.gz|\.zip)?$", "", file) or file
            yield from ((name or stem, part) for part in read_parts(source, **reading))
        elif not isinstance(source, pd.DataFrame):
            raise InputError("Give each table as a file, a DataFrame, or a Series by name.")
        else:
            yield name, read_parts(source, **reading)[0]


def _unused(name: str, holds: str, taken: Mapping[str, Any]) -> str:
    options = (name, f"{name} {holds}", *(f"{name} {at}" for at in range(2, len(taken) + 3)))
    return next(each for each in options if each not in taken and each != f"{holds} {holds}")


def _one_of_twins(found: Measurements, report: Report) -> Measurements:
    """MAGeCK states each change twice, with a test for each direction."""
    if found.p_values is None or len(found.kinds) != 2:
        return found
    (first, values), (second, others) = found.values.items()
    if len(values) < 3 or not np.array_equal(values, others, equal_nan=True):
        return found
    report.decide(f"{first!r} and {second!r} are one change, which has the smaller p-value.")
    one = replace(found.only([first]), p_values=found.p_values.min(axis=1).to_frame(first))
    return one.retitled({first: "contrast"})


def _design(
    tables: dict[str, Measurements],
    behind: dict[str, dict[str, list[str]]],
    times: Sequence[str] | Mapping[str, str] | None,
    dose: str,
) -> pd.DataFrame:
    labels = list(dict.fromkeys(title for each in tables.values() for title in each.kinds))
    titles = {label: parse_title(label) for label in labels} | _stated(labels, times)
    spelled: dict[str, str] = {}
    rows = []
    for at, (table, found) in enumerate(tables.items()):
        for label, kind in found.kinds.items():
            title = titles[label]
            condition = spelled.setdefault(key_of(title.condition), title.condition)
            design = condition, title.time, title.minutes, title.dose or dose
            row = table, label, found.holds, kind, *design, "|".join(behind[table][label])
            rows.append((at, condition, np.nan_to_num(title.step), row))
    order = {condition: at for at, condition in enumerate(spelled.values())}
    rows.sort(key=lambda each: (each[0], order[each[1]], each[2]))
    return pd.DataFrame([each[-1] for each in rows], columns=CONTRAST_COLUMNS)


def _stated(labels: list[str], times: Sequence[str] | Mapping[str, str] | None) -> dict[str, Title]:
    """The titles as the user's own times make them. Contrasts of different times are one series."""
    if times is None:
        return {}
    if not isinstance(times, Mapping):
        times = [times] if isinstance(times, str) else list(times)
        if len(times) not in (1, len(labels)):
            raise InputError(
                f"There are {counted(len(times), 'time')} for {counted(len(labels), 'contrast')}: "
                f"{listed(labels)}. Give one for each, in that order."
            )
        times = dict(zip(labels, times * len(labels), strict=False))
    if unknown := [label for label in times if label not in labels]:
        raise NotFoundError.among("contrast", unknown[0], labels)
    order = list(dict.fromkeys(str(each).strip() for each in times.values()))
    stated = {}
    for label, given in times.items():
        own, time = parse_title(label), parse_title(str(given))
        step = order.index(str(given).strip()) if np.isnan(time.minutes) else time.minutes
        condition = "" if len(order) == len(times) > 1 else own.condition
        stated[label] = Title(
            condition, time.time or str(given).strip(), time.minutes, own.dose, step
        )
    return stated
