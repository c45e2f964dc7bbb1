"""Benjamini and Hochberg's false discovery rates."""

import numpy as np

from pathloom.model.network import Floats


def false_discovery_rates(p: Floats) -> Floats:
    """The adjusted p-values along the last axis. NaN marks a test that was not made.

    >>> false_discovery_rates(np.array([0.01, np.nan, 0.04])).round(3).tolist()
    [0.02, nan, 0.04]
    """
    # Importing scipy.stats takes longer than most jobs, so only those that test pay for it.
    from scipy.stats import false_discovery_control

    is_made = ~np.isnan(p)
    if not is_made.any():
        return p
    # SciPy counts every place as a test. The others go last, and the p-values shrink to match.
    shrunk = np.where(is_made, p * is_made.mean(axis=-1, keepdims=True), 1)
    return np.where(is_made, false_discovery_control(shrunk, axis=-1), np.nan)
