"""A table of contrasts beside its regulons, in the same ids, and checked for what it must be."""

import os
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pathloom.errors import InputError, counted, listed
from pathloom.formats.differential import INFINITE
from pathloom.formats.experiments import UNNAMED_CONTRAST, read_experiment
from pathloom.formats.measurements import read_measurements
from pathloom.formats.value_frames import is_raw_table, of_frame
from pathloom.model.experiment import Experiment
from pathloom.model.measurements import Measurements
from pathloom.model.network import Floats, Ints, Mask, Network
from pathloom.model.regulons import Regulons
from pathloom.model.site_matching import match_sites
from pathloom.model.sites import are_sites, split_site
from pathloom.names import Names
from pathloom.organisms import ENSEMBL_GENES
from pathloom.report import Report

FEWEST_ROWS = 500
# Published tables of phosphosites often list only the changed ones. A long one can be scored.
LONG_SITE_TABLE = 1000
# The shape of a contrast is judged on about this many of its rows.
SAMPLE_ROWS = 500
# The squares of larger numbers overflow, and no change is so large.
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Contrasts:
    """``values`` has a row for each id, a column for each contrast, and NaN where it has none.

    ``notes`` say how names and sites were matched. Those that cast doubt are ``cautions`` too.
    """

    values: pd.DataFrame
    regulons: Regulons
    notes: tuple[str, ...] = ()
    p_values: pd.DataFrame | None = None
    cautions: tuple[str, ...] = ()

    @property
    def regulators(self) -> pd.Index:
        return _matrix(self.regulons)[0]

    @cached_property
    def rows(self) -> Ints:
        """The rows of ``values`` that are some regulator's target."""
        return self._row_of_target[self._row_of_target >= 0]

    @cached_property
    def weights(self) -> csr_array:
        """A row for each regulator, and a column for each of ``rows``."""
        return _matrix(self.regulons)[2][:, self._row_of_target >= 0]

    @cached_property
    def _row_of_target(self) -> Ints:
        return self.values.index.get_indexer(_matrix(self.regulons)[1])


def contrasts_of(
    given: Any,
    regulons: Regulons,
    names: Names | None = None,
    network: Network | None = None,
    check: bool = True,
    known_sites: Mapping[str, str] | None = None,
) -> Contrasts:
    """Read a user's values. With ``names``, they and the regulons take the network's ids."""
    if not isinstance(regulons, Regulons):
        raise InputError("Give the regulons as `pathloom.read_regulons(file)` returns them.")
    measured = as_measurements(given, check)
    if names:
        regulons = _identified(regulons, names, network)
    within = network.index if network else None
    return checked(in_ids(measured, regulons, names, within, known_sites)[0], check)


def in_ids(
    measured: Measurements,
    regulons: Regulons,
    names: Names | None,
    within: Container[str] | None = None,
    known_sites: Mapping[str, str] | None = None,
) -> tuple[Contrasts, dict[str, str]]:
    """A table in the ids of the regulons, and the label that each of its own has there.

    Sites take the numbers of the known sites that they are: the regulons' and ``known_sites``,
    which has each one's window by its label.
    """
    values, report = measured.values, Report()
    if lost := measured.report.counts.get(INFINITE):
        report.decide(f"{counted(lost, 'infinite value')} in the table counted as missing.")
    cautions, labels = tuple(report.decisions), {}
    if regulons.target_kind == "sites":
        typed = values.index.unique().tolist()
        proteins = (split_site(label)[0] for label in typed)
        ids = names.identify(proteins, within, report) if names else None
        known = dict.fromkeys(_matrix(regulons)[1].tolist(), "") | dict(regulons.windows)
        known |= {label: known.get(label) or w for label, w in (known_sites or {}).items()}
        matches = match_sites(typed, measured.windows, known, ids)
        labels = matches.labels
        report.decide(matches.note)
    elif names:
        labels = names.identify(values.index.tolist(), within, report)
    p = measured.p_values
    if labels:
        index = pd.Index([labels[each] for each in values.index.tolist()], dtype=str)
        values, p = values.set_axis(index), None if p is None else p.set_axis(index)
    merged = _one_row_each(values)
    if p is not None and len(merged) < len(values):
        is_kept = values.to_numpy() == merged.reindex(values.index).to_numpy()
        p = p.where(is_kept).groupby(level=0, sort=False).min()
    return Contrasts(merged, regulons, tuple(report.decisions), p, cautions), labels


def checked(contrasts: Contrasts, shape: bool = True) -> Contrasts:
    """Refuse a table that would give misleading activities. A few odd contrasts get a note."""
    _check_sizes(contrasts.values)
    _check_names(contrasts)
    found = []
    for faulty, fault, refuse in _faults(contrasts) if shape else ():
        titles = listed(contrasts.values.columns[faulty], 4)
        if refuse and 2 * faulty.sum() >= len(faulty):
            raise InputError(f"The values of {titles} {fault}")
        if faulty.any():
            found.append(f"Do not rely on {titles}: the values {fault}")
    notes, cautions = (*contrasts.notes, *found), (*contrasts.cautions, *found)
    return replace(contrasts, notes=notes, cautions=cautions) if found else contrasts


def as_measurements(given: Any, check: bool = True, **reading: Any) -> Measurements:
    """Whatever a user gives as one table. A file's replicates are grouped, as an experiment's are.

    ``reading`` has options of ``read_measurements``.
    """
    if isinstance(given, Mapping):
        is_nested = any(isinstance(each, Mapping | pd.Series) for each in given.values())
        given = pd.DataFrame(given) if is_nested else pd.Series(given)
    if isinstance(given, pd.Series):
        given = given.to_frame("contrast" if given.name is None else given.name)
    if isinstance(given, Measurements) and reading:
        given = given.values
    if isinstance(given, str | os.PathLike):
        given = read_experiment(given, **reading)
    if isinstance(given, Experiment):
        if len(given.measurements) > 1:
            raise InputError(
                f"The experiment has the tables {listed(given.measurements)}, and these regulons "
                "score one. Give `experiment.measurements[name]`."
            )
        given = replace(next(iter(given.measurements.values())), report=given.report)
    elif is_raw_table(given) or reading:
        given = read_measurements(given, **reading)
    if not isinstance(given, Measurements):
        return of_frame(given)
    if check:
        check_p_values(given)
    return given


def titled(values: pd.DataFrame, name: str) -> pd.DataFrame:
    is_unnamed = values.shape[1] == 1 and UNNAMED_CONTRAST.fullmatch(values.columns[0])
    return values.set_axis([name], axis=1) if is_unnamed else values


def as_request(values: pd.DataFrame) -> dict[str, dict[str, float]]:
    """For each contrast, its values by name, as a lab's service takes them."""
    columns = {str(title): column.dropna() for title, column in _one_row_each(values).items()}
    return {
        title: dict(zip(column.index.tolist(), column.tolist(), strict=True))
        for title, column in columns.items()
    }


def check_p_values(measurements: Measurements) -> None:
    p = measurements.p_values
    # Some tables have every row, and a p-value only for those that changed.
    is_tested = p is not None and p.count() >= np.maximum(0.9 * measurements.values.count(), 20)
    if p is not None and ((p.max() <= 0.1) & is_tested).all():
        raise InputError(
            f"No p-value in the table is above {p.max().max():.2g}, so it seems to be cut to the "
            "significant rows. Give the whole table: the unchanged rows are the background."
        )


def _check_sizes(values: pd.DataFrame) -> None:
    numbers = values.to_numpy()
    if max(np.fmax.reduce(numbers, axis=None), -np.fmin.reduce(numbers, axis=None)) > _LARGEST:
        row, column = np.argwhere(np.abs(numbers) > _LARGEST)[0]
        raise InputError(
            f"{values.index[row]} has the value {numbers[row, column]:g} in "
            f"{values.columns[column]}, which is too large to be a change. Correct it or blank it."
        )


def _one_row_each(values: pd.DataFrame) -> pd.DataFrame:
    """As in any list, a name that is given several times keeps its value furthest from zero."""
    if values.index.is_unique:
        return values
    rows = values[values.index.duplicated(keep=False)].groupby(level=0, sort=False)
    most, least = rows.max(), rows.min()
    furthest = most.where(most >= -least, least).where((most != -least) | (most == 0))
    is_first = ~values.index.duplicated()
    merged, index = values.to_numpy(float).compress(is_first, axis=0), values.index[is_first]
    merged[index.get_indexer(furthest.index)] = furthest.to_numpy(float)
    return pd.DataFrame(merged, index, values.columns, copy=False)


def _check_names(contrasts: Contrasts) -> None:
    values, kind = contrasts.values, contrasts.regulons.target_kind
    targets = _matrix(contrasts.regulons)[1]
    if len(contrasts.rows) >= max(min(len(values) / 100, len(targets) / 10), 1):
        return
    if values.columns.astype(str).isin(targets).sum() > len(contrasts.rows):
        cause = f"The {kind} are its columns; give its transpose, `values.T`."
    elif values.index.str.upper().isin(targets.str.upper()).sum() > 10 * len(contrasts.rows):
        cause = (
            "They match only in another letter case, as a mouse's symbols match a human's. Use "
            "regulons of the table's organism, or names that include orthologues."
        )
    else:
        cause = _why_unmatched(values.index[:200].tolist(), kind)
    raise InputError(
        f"Only {len(contrasts.rows):,} of the table's {len(values):,} names, such as "
        f"{', '.join(values.index[:3])}, are {kind} that the regulons know. {cause}"
    )


def _why_unmatched(labels: list[str], kind: str) -> str:
    if are_sites(labels) != (kind == "sites"):
        return "Genes need transcription factors' regulons, and phosphosites need kinases'."
    for start, organism in ENSEMBL_GENES.items():
        if 2 * sum(label.startswith(start) for label in labels) > len(labels):
            remedy = "`pathloom load dataset human` brings" if organism != "rat" else "Load"
            return f"They are Ensembl's ids of {organism} genes. {remedy} names for those."
    if kind == "sites":
        return (
            "Sites of another species or isoform are found by their sequence window, so include "
            "that column. Proteins are found by their symbol, or by an id that the names have."
        )
    return "The table may be of another organism, or use ids for which no names were loaded."


def _faults(contrasts: Contrasts) -> Iterator[tuple[Mask, str, bool]]:
    """The contrasts with each fault, the end of a sentence about it, and whether it is fatal."""
    values, kind = contrasts.values.to_numpy(), contrasts.regulons.target_kind
    count = len(values) - np.isnan(values).sum(axis=0)
    sample = _sample(values, int(np.median(count)))
    up, down = (sample > 0).sum(axis=0), (sample < 0).sum(axis=0)
    fewest = min(FEWEST_ROWS, len(_matrix(contrasts.regulons)[1]) // 2)
    whole = f"Give every one of the measured {kind}: the unchanged ones are the background."
    one_sided = 10 * np.minimum(up, down) < np.maximum(up, down) - 20
    yield (
        (one_sided & (up > down)) | ((down == 0) & (up > 1)),
        "are nearly all positive, like counts, intensities or ratios, or a list of what went up. "
        "Give a whole contrast between two conditions, such as a t statistic or a log fold change.",
        True,
    )
    is_cut = one_sided | _lacks_small_values(sample)
    is_fatal = kind == "genes" or np.median(count) < LONG_SITE_TABLE
    yield is_cut, f"seem to be cut to the significant rows. {whole}", bool(is_fatal)
    yield count < fewest, f"are fewer than the {fewest:,} that activities need. {whole}", True


def _sample(values: Floats, typical_count: int) -> Floats:
    return values[:: max(typical_count // SAMPLE_ROWS, 1)]


def _lacks_small_values(values: Floats) -> Mask:
    """In a whole contrast, about 8% of the sizes are below 0.15 times their median."""
    sizes = np.sort(np.abs(values), axis=0)
    count = np.isfinite(sizes).sum(axis=0)
    median = sizes[count // 2, np.arange(len(count))]
    small = (sizes <= 0.15 * median).sum(axis=0)
    return (count >= 100) & (100 * small < count)


@lru_cache(4)
def _matrix(regulons: Regulons) -> tuple[pd.Index, pd.Index, csr_array]:
    rows, regulators = pd.factorize(regulons.table["regulator"])
    columns, targets = pd.factorize(regulons.table["target"], sort=True)
    return regulators, targets, csr_array((regulons.table["weight"].to_numpy(), (rows, columns)))


def _identified(regulons: Regulons, names: Names, network: Network | None) -> Regulons:
    return regulons.renamed(
        lambda labels: names.identify(labels, network.index if network else None)
    )
