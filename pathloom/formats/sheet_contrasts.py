"""The sheets of a workbook, as the contrasts of one table."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from pathloom.errors import ChoiceError, InputError, NotFoundError
from pathloom.formats.tables.titles import fold
from pathloom.model.measurements import Measurements
from pathloom.report import Report


def sheets_as_contrasts(
    file: str, sheets: Mapping[str, Measurements | InputError], labels: list[str] | None
) -> Iterator[Measurements]:
    """One table for the sheets of genes and one for those of sites, with the chosen contrasts.

    A sheet that holds no contrast, or only some rows of another sheet, is left out and named.
    """
    report = Report()
    read = {title: each for title, each in sheets.items() if isinstance(each, Measurements)}
    for title, error in sheets.items():
        if isinstance(error, InputError):
            # A bad cell in one contrast must not make that contrast vanish.
            if not read or not (isinstance(error, ChoiceError) or "has no" in str(error)):
                error.args = (f"In the sheet {title!r}: {error}",)
                raise error
            report.decide(f"The sheet {title!r} was not read: {error}")
    for title in sorted(read, key=lambda title: len(read[title].values)):
        whole = next((t for t in read if _is_part(read[title], read[t])), None)
        if whole is not None:
            report.decide(f"The sheet {title!r} only repeats rows of {whole!r}, and was left out.")
            del read[title]
    if len(read) > 1:
        read = {title: each.retitled(_titles(title, each)) for title, each in read.items()}
    if labels is not None:
        read = _chosen(file, read, labels)
    for holds in dict.fromkeys(each.holds for each in read.values()):
        yield _side_by_side({t: each for t, each in read.items() if each.holds == holds}, report)


def _titles(sheet: str, found: Measurements) -> dict[str, str]:
    titles = found.values.columns.tolist()
    return {title: f"{sheet}: {title}" if titles[1:] else sheet for title in titles}


def _chosen(file: str, read: dict[str, Measurements], labels: list[str]) -> dict[str, Measurements]:
    wanted: dict[str, list[str]] = {}
    titles = [(sheet, title) for sheet, each in read.items() for title in each.values]
    for label in labels:
        if not (fits := [each for each in titles if fold(label) in map(fold, each)]):
            raise NotFoundError.among(f"contrast of {file}", label, (title for _, title in titles))
        for sheet, title in fits:
            wanted.setdefault(sheet, []).append(title)
    return {sheet: read[sheet].only(dict.fromkeys(own)) for sheet, own in wanted.items()}


def _is_part(part: Measurements, whole: Measurements) -> bool:
    """Whether a sheet has only values that a longer one has too, as a sheet of hits does."""
    if (
        len(part.values) >= len(whole.values)
        or not part.values.index.isin(whole.values.index).all()
    ):
        return False
    same = whole.values.loc[part.values.index].to_numpy()
    return all(
        (np.isclose(column[:, None], same, equal_nan=True).mean(axis=0) > 0.9).any()
        for column in part.values.to_numpy().T
    )


def _side_by_side(sheets: dict[str, Measurements], shared: Report) -> Measurements:
    report = Report(decisions=list(shared.decisions))
    for title, each in sheets.items():
        for sentence in each.report.decisions:
            report.decide(f"Sheet {title!r}: {sentence}")
        for what, number in each.report.counts.items():
            report.count(what, number)
    parts = list(sheets.values())
    values = pd.concat([each.values for each in parts], axis=1, sort=False)
    report.counts["sites" if "sites" in report.counts else "names"] = len(values)
    tested = [each.p_values for each in parts if each.p_values is not None]
    return Measurements(
        values,
        pd.concat(tested, axis=1, sort=False).reindex_like(values) if tested else None,
        report,
        {title: kind for each in parts for title, kind in each.kinds.items()},
        frozenset().union(*(each.adjusted for each in parts)),
        {label: window for each in parts for label, window in each.windows.items()},
        frozenset.intersection(*(each.unexpressed for each in parts)),
    )
