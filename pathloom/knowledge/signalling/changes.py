"""What differs between two builds of a signed network."""

import numpy as np

from pathloom.errors import listed
from pathloom.model.network import Network
from pathloom.report import Report

MOST_NAMED = 10
VERBS = {1: "activates", -1: "inhibits"}


def report_changes(old: Network, new: Network, report: Report) -> None:
    """Count the arcs that came, went or changed, and name the best-supported changes of sign."""
    same = old.arcs_like(new)
    kept = same >= 0
    turned = np.flatnonzero(kept & (old.sign[same] != new.sign))
    doubt = (new.disputed.astype(int) - old.disputed[same]) * kept
    report.decide(
        f"Since the stored version, {(~kept).sum():,} arcs were added and "
        f"{old.arc_count - kept.sum():,} removed; {len(turned):,} changed sign, "
        f"{(doubt > 0).sum():,} became disputed and {(doubt < 0).sum():,} were settled."
    )
    if len(turned):
        arcs = (
            f"{new.label(new.tails[arc])} {VERBS[new.sign[arc]]} {new.label(new.heads[arc])}"
            for arc in turned[np.argsort(-new.confidence[turned], kind="stable")]
        )
        report.decide(f"Now {listed(arcs, MOST_NAMED)}.")
