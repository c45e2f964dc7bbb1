"""Fill the gaps of an expression matrix from the most similar genes."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pathloom.analysis.profiles import ProfileOptions, usable_profiles
from pathloom.errors import InputError
from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints, Mask
from pathloom.report import Report
from pathloom.runtime.progress import announce

MOST_NEIGHBOURS = 1000
# Doubles in one block of the work, which bounds memory whatever the number of genes.
BLOCK_SIZE = 4_000_000
# As many values as the color-coding paper hides to measure the error.
HIDDEN_VALUES = 1750


def impute(values: ArrayLike, neighbours: int = 15) -> Floats:
    """Replace each NaN by its column's mean over the nearest rows that have a value there.

    The distance between two rows is their mean squared difference in the columns that both have
    (KNNimpute, Troyanskaya et al. 2001), and of equally near rows the earlier counts.
    A value with no such row takes its column's mean, and an empty column stays empty. Time is
    O(incomplete rows x rows x columns), and memory a few copies of the matrix.

    Parameters
    ----------
    values
        A matrix with a row for each gene.
    neighbours
        How many of the nearest rows to average.

    Examples
    --------
    >>> impute([[1, 2, np.nan], [1, 2, 3], [2, 2, 5], [9, 9, 9]], neighbours=2)[0]
    array([1., 2., 4.])
    """
    values = np.array(values, float, order="C")
    filled = values.copy()
    for rows, columns, estimates in _estimates(values, np.isnan(values), [neighbours]):
        filled[rows, columns] = estimates[:, 0]
    return filled


def imputation_error(
    matrix: pd.DataFrame,
    neighbours: Sequence[int] = (1, 3, 5, 10, 15, 20, 30, 50),
    seed: int = 0,
    options: ProfileOptions | None = None,
) -> pd.DataFrame:
    """Hide known values at random, and measure how well each number of neighbours restores them.

    The matrix is filtered and scaled as for co-expression. The columns are neighbours, rmse (the
    root mean squared error), gene_mean_rmse (that of taking the gene's mean instead) and hidden.

    Parameters
    ----------
    matrix
        Expression, with a row for each gene.
    neighbours
        The numbers of neighbours to try.
    seed
        The same seed hides the same values.
    options
        Which samples and genes to use, and their scale.
    """
    values = usable_profiles(matrix, options or ProfileOptions(), Report()).to_numpy(float)
    known = np.flatnonzero(~np.isnan(values))
    count = min(HIDDEN_VALUES, max(len(known) // 20, 1))
    hidden = np.zeros(values.shape, bool)
    hidden.flat[np.random.default_rng(seed).choice(known, count, replace=False)] = True
    damaged = np.where(hidden, np.nan, values)
    errors = [
        estimates - values[rows, columns, None]
        for rows, columns, estimates in _estimates(damaged, hidden, neighbours)
    ]
    gene_mean_errors = (_column_means(damaged.T)[:, None] - values)[hidden]
    return pd.DataFrame(
        {
            "neighbours": list(neighbours),
            "rmse": np.sqrt(np.nanmean(np.concatenate(errors) ** 2, axis=0)),
            "gene_mean_rmse": np.sqrt(np.nanmean(gene_mean_errors**2)),
            "hidden": count,
        }
    )


def warm_up() -> None:
    impute([[0.0, np.nan], [0.0, 1.0]])


def _estimates(
    values: Floats, wanted: Mask, neighbours: Sequence[int]
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Block by block: the wanted cells, and their estimates for each number of neighbours."""
    if not len(neighbours) or not 1 <= min(neighbours) <= max(neighbours) <= MOST_NEIGHBOURS:
        raise InputError(f"The number of neighbours must be from 1 to {MOST_NEIGHBOURS:,}.")
    if values.ndim != 2 or np.isinf(values).any():
        raise InputError("Imputation needs a matrix of finite numbers, with NaN for missing ones.")
    receivers = np.flatnonzero(wanted.any(axis=1))
    if not len(receivers):
        return
    most, means, missing = max(neighbours), _column_means(values), np.isnan(values)
    # Distances ignore a column's offset, and lose fewer digits without it.
    centred = np.ascontiguousarray(np.where(missing, 0.0, values - means))
    squares = np.ascontiguousarray((centred**2).T)
    norms, present = squares.sum(axis=0), (~missing).sum(axis=1, dtype=float)
    gaps = np.ascontiguousarray(missing.T)
    gap_rows = np.flatnonzero(gaps) % len(values)
    gap_starts = np.concatenate([[0], np.cumsum(gaps.sum(axis=1))])
    step = max(BLOCK_SIZE // max(len(values), int(wanted.sum(axis=1).max()) * most), 1)
    for first in range(0, len(receivers), step):
        announce("Imputing missing values", first / len(receivers))
        block = receivers[first : first + step]
        distances = centred[block] @ centred.T
        _to_distances(distances, block, squares, norms, present, gaps, gap_starts, gap_rows)
        places, columns = np.divmod(np.flatnonzero(wanted[block]), values.shape[1])
        donors = _nearest_donors(distances, places, columns, gaps, most)
        sums = np.cumsum(np.where(donors >= 0, values[donors, columns[:, None]], 0), axis=1)
        counts = np.cumsum(donors >= 0, axis=1)
        estimates = np.where(counts > 0, sums / np.maximum(counts, 1), means[columns, None])
        yield block[places], columns, estimates[:, np.asarray(neighbours) - 1]


def _column_means(values: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=0) / (~np.isnan(values)).sum(axis=0)


@kernel(error_model="numpy")
def _to_distances(
    products: Floats,
    block: Ints,
    squares: Floats,
    norms: Floats,
    present: Floats,
    gaps: Mask,
    gap_starts: Ints,
    gap_rows: Ints,
) -> None:
    """Turn dot products into distances in place. Gaps are few, so correcting for them is cheap."""
    column_count, row_count = squares.shape
    shared = np.empty(row_count)
    for place, row in enumerate(block):
        sums = products[place]
        for other in range(row_count):
            sums[other] = norms[row] + norms[other] - 2 * sums[other]
            shared[other] = present[other]
        for column in range(column_count):
            if gaps[column, row]:
                for other in range(row_count):
                    sums[other] -= squares[column, other]
                    shared[other] -= 0.0 if gaps[column, other] else 1.0
            else:
                square = squares[column, row]
                for other in gap_rows[gap_starts[column] : gap_starts[column + 1]]:
                    sums[np.uint64(other)] -= square
        for other in range(row_count):
            sums[other] = sums[other] / shared[other] if shared[other] > 0 else np.inf


@kernel
def _nearest_donors(distances: Floats, places: Ints, columns: Ints, gaps: Mask, most: int) -> Ints:
    """For each cell, the nearest rows that have its column, padded with -1."""
    donors = np.empty((len(places), most), np.int64)
    # One scan of a row serves all its cells, unless too few of its nearest have a cell's column.
    shortlist = np.empty(2 * most + 8, np.int64)
    nobody = np.zeros(distances.shape[1], np.bool_)
    for cell, place in enumerate(places):
        if cell == 0 or place != places[cell - 1]:
            _select_nearest(distances[place], nobody, shortlist)
        found = 0
        for row in shortlist:
            if found < most and row >= 0 and not gaps[columns[cell], row]:
                donors[cell, found] = row
                found += 1
        if found < most:
            _select_nearest(distances[place], gaps[columns[cell]], donors[cell])
    return donors


@kernel
def _select_nearest(distances: Floats, barred: Mask, nearest: Ints) -> None:
    nearest[:] = -1
    limit, last = np.inf, len(nearest) - 1
    for row, distance in enumerate(distances):
        if distance < limit and not barred[row]:
            slot = last
            while slot > 0 and (nearest[slot - 1] < 0 or distances[nearest[slot - 1]] > distance):
                nearest[slot] = nearest[slot - 1]
                slot -= 1
            nearest[slot] = row
            if nearest[last] >= 0:
                limit = distances[nearest[last]]
