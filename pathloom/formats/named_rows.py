"""The gene or site of each row of a differential table, and what to do where several share one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pathloom.errors import ChoiceError, listed
from pathloom.formats.tables import Table
from pathloom.formats.tables.choosing import choose_names, genuine_rows
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.contrasts import tells_apart
from pathloom.formats.tables.sites import find_sites
from pathloom.formats.tables.titles import naming
from pathloom.model.network import Floats, Ints, Mask
from pathloom.names import Names

REPEATS = ("strongest", "median")
# Rows that differ only in these measure the same thing again.
_SAME_THING = "probes?(set)?(id)?|transcripts?|isoforms?|multiplicity|charge"


@dataclass
class NamedRows:
    """A label for each of ``rows``. A row with several sites is there once for each."""

    rows: Ints
    labels: Coded
    windows: Coded | None = None
    are_sites: bool = False

    def among(self, rows: Mask | None) -> "NamedRows":
        if rows is None:
            return self
        kept = rows[self.rows]
        windows = self.windows and self.windows[kept]
        return NamedRows(self.rows[kept], self.labels[kept], windows, self.are_sites)

    def known_windows(self) -> dict[str, str]:
        if self.windows is None:
            return {}
        known = ~self.windows.equals("")
        return dict(zip(self.labels[known].tolist(), self.windows[known].tolist(), strict=True))

    @cached_property
    def repeated(self) -> int:
        """How many rows have the label of an earlier one."""
        return len(self.rows) - int(np.count_nonzero(np.bincount(self.labels.codes)))


def named_rows(table: Table, among: list[Column], names: Names | None) -> NamedRows:
    """The rows that have a name, less decoys and contaminants."""
    if sites := find_sites(table, among, names):
        proteins, found = sites.proteins, NamedRows(sites.rows, sites.labels, sites.windows, True)
    else:
        proteins = choose_names(table, among, names)[1]
        if proteins.matches(".;.").mean() > 0.01:
            table.report.decide("Each group of proteins was read as its leading protein.")
            proteins = proteins.sub("(.);.*", r"\1")
        found = NamedRows(np.arange(len(proteins)), proteins)
    keep, blank = genuine_rows(table, proteins), proteins.equals("")
    # Below a header of two rows, pandas gives the title of the names a row of its own.
    blank[0] |= (
        not any(table.preview[0][1:]) and naming(table.preview[0][0]) > 0 and table.width > 2
    )
    is_stated = np.bincount(found.rows, minlength=len(keep)) > 0
    table.report.count("rows with no name left out", (keep & blank & is_stated).sum())
    return found.among(keep & ~blank)


def telling_columns(table: Table, named: NamedRows) -> list[Column]:
    """The free columns that tell apart many rows that share a name, the least varied first."""
    if named.repeated < max(2, 0.2 * len(named.rows)):
        return []
    columns = [c for c in table.free() if c.kind is not Kind.EMPTY and not _is_measured(table, c)]
    found = [c for c in columns if tells_apart(table.coded(c.at)[named.rows], named.labels)]
    return sorted(found, key=lambda column: len(table.coded(column.at).texts))


def _is_measured(table: Table, column: Column) -> bool:
    return column.kind is Kind.NUMBER and len(np.unique(table.glimpse(column.at))) > min(
        len(table) / 2, 50
    )


def grouping_column(table: Table, named: NamedRows) -> Column | None:
    """The column of a long table that gives each name a row in each of a few groups."""
    for column in telling_columns(table, named)[:1]:
        groups = len(table.coded(column.at).texts)
        is_full = len(named.rows) > 0.25 * groups * (len(named.rows) - named.repeated)
        is_label = not column.is_numeric or column.says(
            "time.*|day|hours?|min(utes)?|dose|group|condition"
        )
        is_few = 2 * groups <= len(named.rows) and (is_full or column.says("bait"))
        if is_label and is_few and not column.says(f"{_SAME_THING}|sgrna|guide"):
            return column
    return None


def check_repeats(table: Table, named: NamedRows) -> None:
    """Refuse to merge many rows that another column tells apart, unless they are probes or such."""
    columns = telling_columns(table, named)
    is_restated = any(
        c.says(_SAME_THING)
        or (c.kind is Kind.PROBE and not c.holds("[ACGT]+"))
        or c.holds(r"ENS[A-Z]*[GT]\d+.*")
        for c in columns
    )
    columns = [column for column in columns if column.kind is not Kind.COUNTER]
    if columns and not is_restated and not named.are_sites:
        raise ChoiceError.asking(
            f"{named.repeated:,} of the {len(named.rows):,} rows of {table.name} repeat a name, "
            f"and differ in {listed(columns, 3)}. If those are sites, give --site-column, and if "
            "they are comparisons, --group-column. Guides or peptides of one gene can be merged, "
            "by their median or their strongest.",
            "repeats",
            REPEATS,
        )


def one_for_each_name(named: NamedRows, values: Floats) -> Ints:
    """For each name, its place in ``named`` with the value furthest from zero, in order."""
    by_strength = np.argsort(-np.abs(values[named.rows]), kind="stable")
    return np.sort(by_strength[np.unique(named.labels.codes[by_strength], return_index=True)[1]])


def medians(named: NamedRows, values: Floats) -> Floats:
    """For each place in ``named``, the median of its name's values."""
    return pd.Series(values[named.rows]).groupby(named.labels.codes).transform("median").to_numpy()
