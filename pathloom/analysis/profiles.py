"""Choose the samples and genes of an expression matrix, and put it on a logarithmic scale."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.errors import InputError
from pathloom.model.network import Floats
from pathloom.model.parameters import Parameters
from pathloom.model.samples import choose_samples
from pathloom.report import Report

FEWEST_SAMPLES = 3
# No instrument spans 30 doublings, so larger values are not logarithms.
LARGEST_LOGARITHM = 30


class ProfileOptions(Parameters):
    """Which part of an expression matrix is used, and on what scale."""

    samples: list[str] = Field([])
    """Use only these samples: names, or patterns such as `tumour_*`. Empty means all."""
    max_missing: float = Field(0.2, gt=0, le=1)
    """Keep a gene when less than this share of its values is missing."""
    scale: Literal["auto", "linear", "log"] = "auto"
    """What the matrix holds. Linear values are taken to log2; `auto` tells by their range."""


def usable_profiles(matrix: pd.DataFrame, options: ProfileOptions, report: Report) -> pd.DataFrame:
    """The chosen samples of the rows that are complete enough, as logarithms, sorted by gene."""
    matrix = choose_samples(matrix, options.samples)
    measured = matrix.notna().any()
    report.count("samples with no values left out", (~measured).sum())
    matrix = matrix.loc[:, measured.to_numpy()]
    if matrix.shape[1] < FEWEST_SAMPLES:
        raise InputError(
            f"A correlation needs at least {FEWEST_SAMPLES} samples with values, and there are "
            f"{matrix.shape[1]}. Choose more samples."
        )
    complete = matrix.isna().mean(axis=1).to_numpy() < options.max_missing
    if not complete.any():
        raise InputError(
            f"Every gene lacks {options.max_missing:.0%} or more of its values. "
            "Raise max_missing, or leave out the emptiest samples."
        )
    report.count("samples used", matrix.shape[1])
    report.count("rows with too many missing values left out", (~complete).sum())
    matrix = matrix[complete].sort_index(kind="stable")
    values = _logarithms(matrix.to_numpy(float), options.scale, report)
    return pd.DataFrame(values, matrix.index, matrix.columns)


def _logarithms(values: Floats, scale: str, report: Report) -> Floats:
    least, median, high = np.nanquantile(values, [0, 0.5, 0.99])
    intensities = high > LARGEST_LOGARITHM and np.mean(values < 0) < 0.4
    # Plain ratios are positive and centred on 1, where log ratios would be centred on 0.
    ratios = least > 0 and 0.8 < median < 1.25
    if scale == "log" or (scale == "auto" and not intensities and not ratios):
        report.decide("The values were taken to be logarithms (scale=log).")
        return values
    if least > 0:
        report.decide("The values were taken to be linear (scale=linear), and log2(x) was used.")
        return np.log2(values)
    report.decide("The values were taken to be linear (scale=linear), and log2(x + 1) was used.")
    report.count("negative values raised to 0", int(np.sum(values < 0)))
    return np.log2(np.maximum(values, 0) + 1)
