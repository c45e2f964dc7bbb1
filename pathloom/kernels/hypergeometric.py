"""The upper tail of the hypergeometric distribution, for many tests at once."""

import numpy as np
from scipy.special import gammaln

from pathloom.model.network import Floats, Ints

# A summand this far below the sum, in natural logarithms, no longer changes a double.
NEGLIGIBLE = 40

Counts = Ints | int


def hypergeometric_tail(hits: Ints, draws: Counts, marked: Counts, total: Counts) -> Floats:
    """The chance of at least ``hits`` marked items in ``draws`` from ``total``, for possible hits.

    >>> hypergeometric_tail(*np.array([[2], [2], [2], [5]])).round(6)
    array([0.1])
    """
    return np.exp(log_hypergeometric_tail(hits, draws, marked, total))


def log_hypergeometric_tail(hits: Ints, draws: Counts, marked: Counts, total: Counts) -> Floats:
    """The natural logarithm of that chance, which keeps apart chances too small for a float."""
    hits, draws, marked, total = np.broadcast_arrays(hits, draws, marked, total)
    log_factorial = gammaln(np.arange(total.max(initial=0) + 1) + 1)

    def log_choose(items: Ints, chosen: Ints) -> Floats:
        return log_factorial[items] - log_factorial[chosen] - log_factorial[items - chosen]

    log_sum, log_ways = np.full(len(hits), -np.inf), log_choose(total, draws)
    open_, at = np.arange(len(hits)), hits
    while len(open_):
        marks, drawn = marked[open_], draws[open_]
        log_term = log_choose(marks, at) + log_choose(total[open_] - marks, drawn - at)
        log_sum[open_] = np.logaddexp(log_sum[open_], log_term)
        goes_on = (at < np.minimum(marks, drawn)) & (log_term > log_sum[open_] - NEGLIGIBLE)
        open_, at = open_[goes_on], at[goes_on] + 1
    return np.minimum(log_sum - log_ways, 0.0)
