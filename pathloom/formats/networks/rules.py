"""The rules on names, direction and weights that hold whatever the format."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pathloom.errors import ChoiceError, InputError
from pathloom.formats.networks.listing import Listing, Request
from pathloom.formats.networks.merging import merge, run_starts
from pathloom.formats.tables.coded import Coded
from pathloom.model.network import Floats, Mask
from pathloom.names.loading import primary_ids
from pathloom.report import Report
from pathloom.runtime.progress import announce

# A table with fewer of its pairs than this listed both ways, or only one way, is undirected.
STRAY_SHARE = 0.01


def settle(listing: Listing, request: Request, name: str, floor: float | None) -> pd.DataFrame:
    """The table of interactions for what a file lists."""
    report = request.report
    report.count("rows read", len(listing.tails))
    keep = listing.kept(report)

    def leave_out(reason: str, rows: Mask) -> None:
        report.count(reason, int(np.count_nonzero(keep & rows)))
        keep[rows] = False

    given = Coded.stacked(listing.tails, listing.heads)
    directed = _direction(listing, given, keep, request, name)

    announce("Resolving names")
    used = given[np.tile(keep, 2)].distinct()
    primary = primary_ids(used, request.names, request.organism, name, report)
    ends = _in_order_of_ids(given.map(lambda name: primary.get(name, name)) if primary else given)
    del given
    leave_out("self-loops dropped", np.equal(*ends.codes.reshape(2, -1)))
    weights = _fill_weights(listing, keep, report)
    if floor and listing.cost is None and listing.confidence is None:
        report.decide("The confidence floor was not applied, since there are no weights.")
    elif floor:
        confidence = 10.0**-weights if listing.confidence is None else listing.confidence
        leave_out(f"rows under a confidence of {floor:g} left out", confidence < floor)
    if not keep.any():
        tallies = "; ".join(f"{number:,} {what}" for what, number in report.counts.items())
        raise InputError(
            f"{name} leaves no interactions ({tallies or 'it has no rows'}). "
            "Check the file, its --format and any confidence floor."
        )

    announce("Merging duplicates")
    table = merge(listing, np.flatnonzero(keep).astype(np.int32), ends, directed, weights, report)
    report.count("proteins", len(ends[np.tile(keep, 2)].distinct()))
    report.count("interactions", len(table))
    report.count("directed interactions", table["directed"].sum())
    return table


def _in_order_of_ids(ends: Coded) -> Coded:
    order = pc.sort_indices(ends.texts).to_numpy()
    return Coded(np.argsort(order).astype(np.int32)[ends.codes], ends.texts.take(order))


def _direction(listing: Listing, given: Coded, keep: Mask, request: Request, name: str) -> Mask:
    stated = listing.directed
    if request.directed is not None:
        stated = request.directed
        request.report.decide(f"Every row was read as {'' if stated else 'un'}directed, as asked.")
    if stated is not None:
        return np.broadcast_to(stated, len(keep))
    tails, heads = given.codes.reshape(2, -1)
    rows = keep & (tails != heads)
    tails, heads = tails[rows], heads[rows]
    pairs = np.minimum(tails, heads).astype(np.int64) * len(given.texts) + np.maximum(tails, heads)
    arcs = np.sort(pairs * 2 + (tails > heads))
    total = np.count_nonzero(run_starts(arcs >> 1))
    both_ways = np.count_nonzero(run_starts(arcs)) - total
    found = f"{both_ways:,} of {total:,} pairs are listed both ways"
    if total and STRAY_SHARE <= both_ways / total <= 1 - STRAY_SHARE:
        doubt = f"{name} does not say whether it is directed, and {found}."
        raise ChoiceError.asking(doubt, "directed", ["true", "false"])
    request.report.decide(f"No direction is stated and {found}, so it was read as undirected.")
    return np.zeros(len(keep), bool)


def _fill_weights(listing: Listing, keep: Mask, report: Report) -> Floats:
    """Give blank weights the least confidence. Returns what orders the rows, best first."""
    for kind in ("confidence", "cost"):
        values = getattr(listing, kind)
        if values is None or not (blank := np.isnan(values)).any():
            continue
        if blank[keep].all():
            setattr(listing, kind, None)
            continue
        stated = values[keep & ~blank]
        weakest = stated.max() if kind == "cost" else stated[stated > 0].min(initial=1.0)
        setattr(listing, kind, np.where(blank, weakest, values))
        report.count(f"blank weights given the weakest {kind}, {weakest:g}", (blank & keep).sum())
    if listing.cost is not None:
        return listing.cost
    if listing.confidence is not None:
        return -listing.confidence
    report.decide("The network is unweighted: every interaction costs 1.")
    return np.broadcast_to(1.0, len(keep))
