"""The numbers of one comparison: its p-values, its fold changes and its signed statistic."""

import re

import numpy as np
from scipy.special import ndtri

from pathloom.errors import InputError
from pathloom.formats.tables import Table
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.comparisons import Contrast
from pathloom.formats.tables.evidence import (
    ENOUGH_ROWS,
    difference_of,
    glimpse_p,
    is_logged,
    is_signed_p,
)
from pathloom.formats.tables.titles import FOLD_CHANGES, P_VALUES, TEST_STATISTICS, statistic_in
from pathloom.model.measurements import ValueKind
from pathloom.model.network import Floats, Mask

DEFAULT_MAX_P = 0.05
INFINITE = "infinite values taken as missing"
# A rank test and a fold change may disagree on genes that hardly change.
_LEAST_AGREEMENT = 0.7
# Seurat wrote natural logarithms under this title, and has written avg_log2FC since version 4.
_NATURAL_FOLD = re.compile(r"avg_logFC|(?<![A-Za-z])(?i:ln|loge|natural)(?![a-z])")


def p_values(table: Table, contrast: Contrast) -> Floats | None:
    """The adjusted p-values, or else the plain ones, also where the table has their logarithms."""
    if contrast.sides and table.asked.get("p_column") is None:
        table.report.decide("Each row has the smaller of its two one-sided p-values.")
        return np.fmin.reduce(np.array([p_values(table, side) for side in contrast.sides]))
    if (at := table.choose("p_column", contrast.best(P_VALUES))) is None:
        return None
    column = table.columns[at]
    if not table.is_plain(at):
        table.replace(at, table.coded(at).sub("^< *", ""))
    p = table.numbers(at, "p-value")
    if is_logged(column.title, p):
        return _base(table, column, np.abs(p)) ** -np.abs(p)
    p = np.abs(p) if is_signed_p(table, column) else p
    fault = "is not a p-value. These are from 0 to 1. Choose another with --p-column, or none."
    # An estimate of the false discovery rate may pass 1 by a little.
    table.refuse((p < 0) | (p > 1.01), at, fault)
    p = np.minimum(p, 1)
    titled = statistic_in(column.title)
    is_vague = titled is None or titled.is_vague
    if is_vague and (column in contrast.probabilities or column.says("saint(score)?|posterior")):
        table.report.decide(f"{column} is the probability of a hit, so 1 less it is the p-value.")
        return 1 - p
    return p


def is_adjusted(table: Table, contrast: Contrast) -> bool:
    """Whether the p-values are adjusted for multiple testing."""
    if (given := table.asked.get("p_column")) is None:
        return bool((contrast.sides or [contrast])[0].best(P_VALUES[:-1]))
    titled = statistic_in(table.columns[table.pick(given)].title)
    return titled is not None and titled.meaning in P_VALUES[:-1]


def _base(table: Table, column: Column, logs: Floats) -> float:
    """As the title says; or natural, if a column marks the rows above -ln(0.05); or else 10."""
    if stated := re.search(r"log\W*(2|10)", column.title, re.IGNORECASE):
        return float(stated[1])
    for other in table.columns:
        if other.says("significant|signif|sig") and len(table) > 100:
            marked = table.coded(other.at).is_in(["+", "TRUE", "True", "yes"])
            edges = np.nanmax(logs[~marked], initial=0), np.nanmin(logs[marked], initial=np.inf)
            if np.allclose(edges, -np.log(DEFAULT_MAX_P), atol=0.05):
                table.report.decide(f"{column} has natural logarithms, as {other} shows.")
                return float(np.e)
    table.report.decide(f"{column} was read as logarithms to base 10.")
    return 10.0


def log_fold_changes(table: Table, contrast: Contrast) -> Floats | None:
    """Fold changes as logarithms to base 2, whether the table has those or plain ratios."""
    if (at := table.choose("fold_column", contrast.best(FOLD_CHANGES))) is None:
        return None
    changes, title = table.numbers(at, "fold change"), table.columns[at].title
    statistic = statistic_in(title)
    is_ratio = statistic.meaning == "fold" if statistic else not (changes <= 0).any()
    is_ratio |= table.columns[at] in contrast.columns.get("fold", ())
    if "log" in title.lower() or not is_ratio or _are_logarithms(table, contrast, at, changes):
        base = (
            10
            if re.search(r"log\W*10", title, re.I)
            else np.e
            if _NATURAL_FOLD.search(title)
            else 2
        )
        if base != 2:
            table.report.decide(f"Logarithms in {table.title(at)} were turned into base 2.")
        return changes * np.log2(base)
    table.report.decide(f"Ratios in {table.title(at)} were turned into log2 fold changes.")
    with np.errstate(divide="ignore"):
        return np.log2(np.abs(changes)) * np.where(changes < 0, -1, 1)


def _are_logarithms(table: Table, contrast: Contrast, at: int, changes: Floats) -> bool:
    """Whether changes are logarithms although their title does not say so."""
    # Some programs write a halving as -2, and then no change lies between -1 and 0.
    if ((changes < 0) & (changes > -1)).any():
        return True
    if (np.abs(changes) < 1).any():
        return False
    if pair := difference_of(table, table.columns[at]):
        table.report.decide(f"{table.columns[at]} is {pair[0]} less {pair[1]}, so a logarithm.")
        return True
    tests = contrast.best(P_VALUES)
    is_cut = tests and len(table) > ENOUGH_ROWS and not (glimpse_p(table, tests[0]) > 0.1).any()
    is_open = is_cut and (changes < 0).any() and (np.abs(changes) < 1.1).any()
    if is_open and table.asked.get("fold_column") is None:
        doubt = "has only large changes, which may be logarithms (see --value-column) or ratios, in"
        raise table.unsure("fold_column", doubt, [table.columns[at]])
    return False


def signed_values(table: Table, contrast: Contrast) -> tuple[Floats | None, ValueKind]:
    """The test statistic if it has the sign of the change, as t and Wald's do; or the change."""
    is_free = table.asked.get("value_column") is None
    if is_free and table.asked.get("fold_column") is None and (test := contrast.signed_p(table)):
        return _deviates(table, test), "z"
    changes = log_fold_changes(table, contrast) if is_free else None
    is_difference = contrast.best(FOLD_CHANGES) == contrast.columns.get("difference")
    kind: ValueKind = "difference" if is_difference else "log2 fold change"
    has_p = bool(contrast.best(P_VALUES) or contrast.sides)
    signed = [
        column
        for column in contrast.best(TEST_STATISTICS)
        if is_free and _is_signed(table.numbers(column.at), changes, has_p)
    ]
    if (at := table.choose("value_column", signed)) is not None:
        changes, kind = table.numbers(at), _kind_of(table.columns[at], has_p)
    if changes is None or table.asked.get("value_column") == "none":
        return None, "unstated"
    infinite = np.isinf(changes)
    rows = True if contrast.rows is None else contrast.rows
    table.report.count(INFINITE, (infinite & rows).sum())
    changes[infinite] = np.nan
    return changes, kind


def _deviates(table: Table, column: Column) -> Floats:
    """Signed p-values as z-scores, which grow with the evidence as any other change does."""
    signed = table.numbers(column.at, "p-value")
    p = 10 ** -np.abs(signed) if is_logged(column.title, signed) else np.abs(signed)
    table.report.decide(f"The signed p-values in {column} were turned into z-scores.")
    return np.copysign(ndtri(np.maximum(p, 1e-300) / 2), signed)


def _kind_of(column: Column, is_tested: bool) -> ValueKind:
    """What a column holds that is taken as it stands. Untested, "T cells" is only a sample."""
    titled = statistic_in(column.title)
    meaning = titled.meaning if titled else ""
    if (
        titled
        and meaning == "statistic"
        and (is_tested or not titled.is_vague or not titled.contrast)
    ):
        is_t, is_z = column.says("t|tvalue|tstat(istic)?"), column.says("z|zscores?")
        return "z" if is_z else "t" if is_t else "statistic"
    if meaning == "log fold" and not re.search(rf"log\W*10|{_NATURAL_FOLD.pattern}", column.title):
        return "log2 fold change"
    return (
        "difference" if meaning == "difference" else "score" if meaning == "score" else "unstated"
    )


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
    elif contrast.probabilities and table.asked.get("p_column") is None:
        doubt = "has no p-values, but perhaps probabilities that rise for a hit, in"
        raise table.unsure("p_column", doubt, contrast.probabilities)
    elif max_p is not None:
        raise table.unsure("p_column", "has no column of p-values, such as padj")
    if min_fold is not None:
        if (changes := log_fold_changes(table, contrast)) is None:
            raise table.unsure("fold_column", "has no column of fold changes, such as logFC")
        keep &= np.abs(changes) >= np.log2(min_fold)
        table.report.decide(f"Kept the rows that change at least {min_fold:g}-fold, up or down.")
    return keep
