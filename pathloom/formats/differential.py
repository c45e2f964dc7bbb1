"""The numbers of one comparison: its p-values, its fold changes and its signed statistic."""

import re

import numpy as np

from pathloom.errors import InputError
from pathloom.formats.tables import Table
from pathloom.formats.tables.choosing import Contrast
from pathloom.formats.tables.titles import FOLD_CHANGES, P_VALUES, TEST_STATISTICS, statistic_in
from pathloom.model.network import Floats, Mask

DEFAULT_MAX_P = 0.05
# A rank test and a fold change may disagree on genes that hardly change.
_LEAST_AGREEMENT = 0.7


def p_values(table: Table, contrast: Contrast) -> Floats | None:
    """The adjusted p-values, or else the plain ones, also where the table has their logarithms."""
    if (at := table.choose("p_column", contrast.best(P_VALUES))) is None:
        return None
    table.replace(at, table.coded(at).sub("^< *", ""))
    p = table.numbers(at, "p-value")
    if re.search(r"(?<![A-Za-z])(m|neg)?log(?![a-z]{2})|Log", table.columns[at].title):
        base = 2.0 if re.search(r"log\W*2", table.columns[at].title, re.I) else 10.0
        return base ** -np.abs(p)
    fault = "is not a p-value. These are from 0 to 1. Choose another with --p-column, or none."
    table.refuse((p < 0) | (p > 1), at, fault)
    return p


def log_fold_changes(table: Table, contrast: Contrast) -> Floats | None:
    """Fold changes as logarithms to base 2, whether the table has those or plain ratios."""
    if (at := table.choose("fold_column", contrast.best(FOLD_CHANGES))) is None:
        return None
    changes, title = table.numbers(at, "fold change"), table.columns[at].title
    statistic = statistic_in(title)
    is_ratio = statistic.meaning == "fold" if statistic else not (changes <= 0).any()
    # Some programs write a halving as -2, and then no change lies between -1 and 0.
    if "log" in title.lower() or not is_ratio or ((changes < 0) & (changes > -1)).any():
        return changes * np.log2(10) if re.search(r"log\W*10", title, re.I) else changes
    table.report.decide(f"Ratios in {table.title(at)} were turned into log2 fold changes.")
    with np.errstate(divide="ignore"):
        return np.log2(np.abs(changes)) * np.where(changes < 0, -1, 1)


def signed_values(table: Table, contrast: Contrast) -> Floats | None:
    """The test statistic if it has the sign of the change, as t and Wald's do; or the change."""
    changes = log_fold_changes(table, contrast)
    has_p = bool(contrast.best(P_VALUES))
    signed = [
        column
        for column in contrast.best(TEST_STATISTICS)
        if table.asked.get("value_column") is None
        and _is_signed(table.numbers(column.at), changes, has_p)
    ]
    if (at := table.choose("value_column", signed)) is not None:
        changes = table.numbers(at)
    if changes is None or table.asked.get("value_column") == "none":
        return None
    infinite = np.isinf(changes)
    rows = True if contrast.rows is None else contrast.rows
    table.report.count("infinite values taken as missing", (infinite & rows).sum())
    return np.where(infinite, np.nan, changes)


def _is_signed(values: Floats, changes: Floats | None, has_p: bool) -> bool:
    """A likelihood ratio, or MAGeCK's score, is positive whichever way the gene went."""
    if (values < 0).any():
        agreement = np.empty(0) if changes is None else np.sign(values) * np.sign(changes)
        return bool((agreement > 0).sum() >= _LEAST_AGREEMENT * (np.abs(agreement) > 0).sum())
    if changes is None:
        return not has_p
    return bool(not (changes < 0).any() and (values > 1).any())


def passing(table: Table, contrast: Contrast, max_p: float | None, min_fold: float | None) -> Mask:
    """The rows that pass both thresholds. A table with p-values is cut at 0.05 by default."""
    if max_p is not None and not 0 < max_p <= 1:
        raise InputError(f"The largest p-value is {max_p:g}, and must be from 0 to 1.")
    if min_fold is not None and not min_fold >= 1:
        raise InputError(
            f"The least fold change is {min_fold:g}, and must be a ratio of 1 or more. "
            "A log2 fold change of 1 is a ratio of 2."
        )
    keep = np.ones(len(table), bool)
    if (p := p_values(table, contrast)) is not None:
        max_p = max_p or DEFAULT_MAX_P
        keep &= (p <= max_p) | (max_p == 1)
        table.report.decide(f"Kept the rows with a p-value of at most {max_p:g}.")
    elif max_p is not None:
        raise table.unsure("p_column", "has no column of p-values, such as padj")
    if min_fold is not None:
        if (changes := log_fold_changes(table, contrast)) is None:
            raise table.unsure("fold_column", "has no column of fold changes, such as logFC")
        keep &= np.abs(changes) >= np.log2(min_fold)
        table.report.decide(f"Kept the rows that change at least {min_fold:g}-fold, up or down.")
    return keep
