"""A data frame that holds nothing but values by name, which needs no reading."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pathloom.errors import InputError, listed
from pathloom.formats.differential import INFINITE
from pathloom.model.measurements import Measurements
from pathloom.model.sites import parse_sites
from pathloom.report import Report

STATISTIC_TITLE = re.compile(r"(adj\W?)?p\W?val(ue)?s?(\Wadj)?|padj|fdr|basemean|aveexpr", re.I)


def of_frame(values: Any) -> Measurements:
    if not isinstance(values, pd.DataFrame):
        raise InputError("Give the values as a file, a Series by name, or a DataFrame by name.")
    if values.empty:
        raise InputError("The table of values is empty.")
    if values.columns.has_duplicates:
        twice = values.columns[values.columns.duplicated()]
        raise InputError(f"Several contrasts are called {listed(twice)}. Give each its own title.")
    try:
        numbers, report = values.to_numpy(float), Report()
    except (TypeError, ValueError):
        raise InputError("The values must be numbers, with the names as their index.") from None
    if (infinite := np.isinf(numbers)).any():
        numbers = np.where(infinite, np.nan, numbers)
        report.count(INFINITE, infinite.sum())
    table = pd.DataFrame(numbers, values.index.astype(str), values.columns, copy=False)
    return Measurements(table[table.index.notna()] if table.index.hasnans else table, None, report)


def is_raw_table(given: Any) -> bool:
    """Whether a DataFrame is a program's output, which has more columns than its contrasts."""
    return isinstance(given, pd.DataFrame) and (
        _has_other_spellings(given.index[:20].astype(str).tolist())
        or any(kind.kind not in "iuf" for kind in set(given.dtypes))
        or any(STATISTIC_TITLE.fullmatch(str(title)) for title in given.columns.tolist())
    )


def _has_other_spellings(labels: list[str]) -> bool:
    """Whether the rows are sites, spelled otherwise than as ``MAPK1_T185``."""
    found = [parse_sites(label) for label in labels if isinstance(label, str)]
    own = {sites[0].label for sites in found if sites and sites[0].protein}
    return 2 * len(own - set(labels)) > len(labels)
