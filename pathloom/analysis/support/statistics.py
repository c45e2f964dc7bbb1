"""Compare the user's run with the shuffled ones, treating every run alike."""

import numpy as np
import pandas as pd

from pathloom.model.network import Floats

# What this share of the other runs return says more about the network than about the data.
GENERIC_CHANCE = 0.5
# Added to each protein's spread, in units of the typical strength, so that a protein does not
# stand out merely by being rare.
SPREAD_FLOOR = 2.0
# Sums in another order differ by less than this.
TOLERANCE = 1e-9


def p_value(own: float, others: Floats) -> float:
    """The share of all runs, the user's included, that fit at least as well as the user's."""
    return float((1 + np.sum(others >= own - TOLERANCE * abs(own))) / (1 + len(others)))


def judge_proteins(flows: pd.DataFrame, own: int, runs: int) -> pd.DataFrame:
    """``chance``, ``owed`` and ``q`` for each protein of the run ``own``, indexed by id.

    ``flows`` has draw, protein and flow: a row for each protein of each run, with NaN for the run's
    inputs. A protein is compared with the runs in which it was not an input.
    """
    codes, ids = pd.factorize(flows["protein"])
    strength = np.sqrt(flows["flow"].to_numpy(float))
    is_input = np.isnan(strength)
    others = np.maximum(runs - 1 - np.bincount(codes[is_input], minlength=len(ids)), 1)
    is_own = (flows["draw"].to_numpy() == own)[~is_input]
    codes, strength = codes[~is_input], strength[~is_input]

    def mean_of_others(values: Floats) -> Floats:
        return (np.bincount(codes, values, len(ids))[codes] - values) / others[codes]

    chance, usual = mean_of_others(np.ones(len(codes))), mean_of_others(strength)
    variance = np.maximum(mean_of_others(strength**2) - usual**2, 0)
    floor = SPREAD_FLOOR * np.median(strength[strength > 0]) if strength.any() else 1.0
    excess = (strength - usual) / np.sqrt(variance + floor**2)
    excess[(chance >= GENERIC_CHANCE) | (excess <= 0)] = -np.inf

    own_strength = np.zeros(len(ids))
    own_strength[codes[is_own]] = strength[is_own]
    needed = own_strength[codes]
    matched = np.divide(strength, needed, out=np.ones(len(codes)), where=needed > strength)
    judged = {
        "chance": chance[is_own],
        "owed": 1 - mean_of_others(matched)[is_own],
        "q": _false_discovery_rates(excess[is_own], excess, runs),
    }
    return pd.DataFrame(judged, ids[codes[is_own]])


def _false_discovery_rates(own: Floats, everything: Floats, runs: int) -> Floats:
    """For a cut at each value: how many pass it in an average run, over how many of ``own`` do.

    >>> _false_discovery_rates(np.array([3.0, 1.0]), np.array([3.0, 1.0, 2.0, 1.5]), 10).tolist()
    [0.1, 0.2]
    """
    order = np.argsort(own)
    expected, passing = (
        len(values) - np.searchsorted(np.sort(values), own[order] - TOLERANCE)
        for values in (everything, own)
    )
    rates = np.empty(len(own))
    rates[order] = np.minimum.accumulate(expected / runs / passing)
    return np.where(np.isfinite(own), np.minimum(rates, 1), 1.0)
