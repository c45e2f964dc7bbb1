"""The expression of a network's proteins, in the form that path methods compare."""

import numpy as np
import pandas as pd

from pathloom.errors import InputError, listed
from pathloom.model.network import Floats, Mask, Network

LEAST_SAMPLES = 3
MOST_MISSING = 0.2


def unit_profiles(network: Network, expression: pd.DataFrame) -> tuple[Floats, Mask]:
    """A centred row of length 1 for each protein, and which proteins were measured.

    The dot product of two rows is their correlation. Probes with 20% or more of their values
    missing are left out, a gene's other probes are merged by their median, and a gap counts as
    the gene's mean. The row of an unmeasured or constant gene is all 0.
    """
    if expression.shape[1] < LEAST_SAMPLES:
        raise InputError(
            f"Comparing genes takes at least {LEAST_SAMPLES} samples, and the expression matrix "
            f"has {expression.shape[1]}."
        )
    values = expression.to_numpy(float)
    numbers = pd.Index(network.ids).get_indexer(expression.index)
    usable = (numbers >= 0) & (np.isnan(values).mean(axis=1) < MOST_MISSING)
    values, numbers = values[usable], numbers[usable]
    if len(np.unique(numbers)) < len(numbers):
        merged = pd.DataFrame(values).groupby(numbers).median()
        values, numbers = merged.to_numpy(), merged.index.to_numpy()
    gaps = np.isnan(values)
    centred = np.where(gaps, 0, values)
    means = centred.sum(axis=1) / (gaps.shape[1] - gaps.sum(axis=1))
    centred -= means[:, None]
    centred[gaps] = 0
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    # Rounding leaves a constant row with a trace of variance.
    varies = lengths > 1e-12 * np.abs(means)
    if not varies.any():
        raise InputError(
            f"No protein of the network has usable expression. The matrix has "
            f"{listed(expression.index, 3)}, and the network {listed(network.ids, 3)}. Check that "
            "both are of one organism, and load its names before the matrix."
        )
    profiles = np.zeros((network.protein_count, values.shape[1]))
    centred /= np.where(varies, lengths, np.inf)[:, None]
    profiles[numbers] = centred
    return profiles, np.bincount(numbers[varies], minlength=len(profiles)) > 0
