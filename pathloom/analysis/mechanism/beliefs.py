"""The odds that each protein went up and not down, from the source and from all measurements."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pathloom.analysis.mechanism.evidence import Evidence
from pathloom.analysis.mechanism.wiring import Wiring
from pathloom.kernels.signed_walks import signed_walk
from pathloom.model.network import Floats

# What each ground adds to the log odds. `scripts/benchmarks/mechanism.py fit` fits them.
WEIGHTS = {"source": 5.9, "neighbours": 3.0, "trend": 1.2}
STEPS = 6
# How much of a change each step passes on: from the source, and between neighbours.
ONWARD, BETWEEN = 0.7, 0.8
# Added to a protein's total strength, so that a lone weak arc does not pass on everything.
LEAK = 0.2


def grounds(wiring: Wiring, evidence: Evidence, sources: Mapping[int, int]) -> pd.DataFrame:
    """What speaks for each node's being up, besides its own measurements."""
    arcs, count = wiring.signalling, wiring.network.protein_count
    start = np.zeros(count)
    start[list(sources)] = list(sources.values())
    carries = ~evidence.unexpressed | (start != 0)
    arcs = arcs[carries[arcs.tails] & carries[arcs.heads]]
    tails, heads, strength = arcs.tails, arcs.heads, np.sqrt(arcs.merit)
    leaving, entering = (np.bincount(end, strength, count) for end in (tails, heads))
    signed = arcs.signs * strength

    shares = ONWARD * signed / np.sqrt((leaving[tails] + LEAK) * (entering[heads] + LEAK))
    shares[start[heads] != 0] = 0
    arrived = signed_walk(tails, heads, shares, start, STEPS).net - start
    total = leaving + entering + LEAK
    shares = np.tile(BETWEEN * signed / np.sqrt(total[tails] * total[heads]), 2)
    both_ways = np.concatenate([tails, heads]), np.concatenate([heads, tails])
    around = signed_walk(*both_ways, shares, evidence.odds, STEPS).net - evidence.odds
    columns = {"source": _root(arrived, 4), "neighbours": _root(around, 2), "trend": evidence.trend}
    return pd.DataFrame(columns)


def _root(values: Floats, degree: int) -> Floats:
    """What arrives fades by orders of magnitude, and its worth as evidence much more slowly."""
    return np.sign(values) * np.abs(values) ** (1 / degree)
