"""Turn what a file lists into one canonical row for each interaction."""

from functools import cache

import numpy as np
import pandas as pd

from pathloom.formats.networks.listing import BOTH_SIGNS, Listing
from pathloom.formats.tables.coded import Coded
from pathloom.model.network import Floats, Ints, Mask, cost_of
from pathloom.report import Report


def merge(
    listing: Listing, rows: Ints, ends: Coded, directed: Mask, weights: Floats, report: Report
) -> pd.DataFrame:
    """One row for each pair, direction and sign among ``rows``, in the order of the ids.

    ``ends`` holds every row's tail and then every row's head, coded in the order of the ids.
    Of duplicates the least of ``weights`` stays, with the evidence of them all.
    """
    size = len(ends.texts)
    tails, heads = (codes[rows] for codes in ends.codes.reshape(2, -1))
    one_way = directed[rows]
    if listing.paired_arcs:
        sign = np.zeros(len(rows), np.int8) if listing.sign is None else listing.sign[rows]
        one_way &= ~_has_equal_reverse(tails, heads, weights[rows], sign != 0, size)
    flipped = ~one_way & (tails > heads)
    keys = np.where(flipped, heads, tails).astype(np.int64) * size
    keys += np.where(flipped, tails, heads)
    keys = keys * 4 + one_way * np.int8(2) + flipped
    del tails, heads
    order = np.argsort(keys)
    rows, keys = rows[order], keys[order]
    del order
    listings = int(np.count_nonzero(run_starts(keys)))
    keys >>= 1
    starts: Ints = np.flatnonzero(run_starts(keys))
    report.count("duplicates merged", len(rows) - listings)
    report.count("pairs listed both ways, kept as one", listings - len(starts))

    keys = keys[starts]
    sign = np.zeros(len(starts), np.int8)
    if listing.sign is not None:
        rows, starts, pairs, sign = _split_by_sign(rows, starts, listing.sign[rows])
        report.count("interactions with both signs, kept once for each", len(pairs) - len(keys))
        keys = keys[pairs]
    confidence, cost = _best_weights(listing, rows, starts)
    table = {
        "tail": Coded((keys >> 1) // size, ends.texts).to_pandas(),
        "head": Coded((keys >> 1) % size, ends.texts).to_pandas(),
        "confidence": confidence,
        "cost": cost,
        "directed": (keys & 1).astype(bool),
        "evidence": _united(listing.evidence, rows, starts).to_pandas(),
        "publications": _united(listing.publications, rows, starts).to_pandas(),
        "sign": sign,
    }
    return pd.DataFrame(table, copy=False)


def _split_by_sign(rows: Ints, starts: Ints, signs: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Regroup rows by pair and sign: the rows, and each group's start, pair and sign.

    A row with no sign supports whichever signs its pair has.
    """
    up = np.logical_or.reduceat(signs > 0, starts)
    down = np.logical_or.reduceat((signs < 0) | (signs == BOTH_SIGNS), starts)
    sign, both = up.astype(np.int8) - down, up & down
    if not both.any():
        return rows, starts, np.arange(len(starts)), sign
    pair = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(rows)))
    first, second = ~both[pair] | (signs != 1), both[pair] & (signs >= 0)
    groups = np.concatenate([pair[first] * 2, pair[second] * 2 + 1])
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(run_starts(groups[order]))
    pairs, is_second = np.divmod(groups[order][starts], 2)
    sign = np.where(both[pairs], 2 * is_second - 1, sign[pairs]).astype(np.int8)
    return np.concatenate([rows[first], rows[second]])[order], starts, pairs, sign


def run_starts(ordered: Ints) -> Mask:
    """True for the first of each run of equal values."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def _has_equal_reverse(tails: Ints, heads: Ints, weights: Floats, signed: Mask, size: int) -> Mask:
    """Which arcs are half of an undirected interaction: unsigned, and the same both ways."""
    arcs, arc_of_row = np.unique(tails.astype(np.int64) * size + heads, return_inverse=True)
    best = np.full(len(arcs), np.inf)
    np.minimum.at(best, arc_of_row, weights)
    best[arc_of_row[signed]] = np.nan
    wanted = arcs % size * size + arcs // size
    reverse = np.searchsorted(arcs, wanted).clip(max=len(arcs) - 1)
    return ((arcs[reverse] == wanted) & (best[reverse] == best))[arc_of_row]


def _best_weights(listing: Listing, rows: Ints, starts: Ints) -> tuple[Floats, Floats]:
    cost = None if listing.cost is None else np.minimum.reduceat(listing.cost[rows], starts) + 0.0
    if listing.confidence is not None:
        confidence = np.maximum.reduceat(listing.confidence[rows], starts) + 0.0
        return confidence, cost_of(confidence) if cost is None else cost
    return (np.ones(len(starts)), np.ones(len(starts))) if cost is None else (10.0**-cost, cost)


def _united(column: Coded | None, rows: Ints, starts: Ints) -> Coded:
    """For each group of rows, the distinct items in their cells, sorted and joined by ``|``."""
    if column is None:
        return Coded.repeated("", len(starts))
    texts = column.texts.to_pylist()

    @cache
    def union(*codes: int) -> str:
        items = {item.strip() for code in codes for item in texts[code].split("|")}
        return "|".join(sorted(items - {""}))

    codes = column.codes[rows]
    chosen = np.minimum.reduceat(codes, starts)
    mixed = np.flatnonzero(chosen != np.maximum.reduceat(codes, starts))
    ends = np.append(starts[1:], len(rows))
    spans = zip(starts[mixed].tolist(), ends[mixed].tolist(), strict=True)
    unions = [union(*codes[start:end].tolist()) for start, end in spans]
    chosen[mixed] = len(texts) + np.arange(len(mixed))
    return Coded.of([*map(union, range(len(texts))), *unions])[chosen]
