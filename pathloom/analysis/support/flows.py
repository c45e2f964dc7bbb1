"""How much signal passes from the sources to the targets among a result's proteins.

A method's ranks look alike for true and for random inputs. This measure has an absolute scale, and
is the same for every method.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pathloom.analysis.support.shuffles import measured_list
from pathloom.model.network import Floats, Ints, Network, per_network
from pathloom.model.pairs import find_proteins
from pathloom.problem import Problem
from pathloom.result import Result

STEPS = 8
# A low power, so that many targets reached count for more than one target next to a source.
REACH_POWER = 0.25


def measure(problem: Problem, result: Result) -> tuple[float, pd.Series]:
    """The result's fit, and the flow through each of its proteins, by id. Inputs have NaN.

    The fit is the weighted mean over the targets of a root of the signal that reaches them. A
    target counts against it if the result gives it a state that contradicts its value.
    """
    network = problem.network
    ids = result.proteins["protein"]
    found = find_proteins(network, ids)
    sent, wanted = _ends(problem)
    inputs = np.flatnonzero(~np.isnan(sent) | ~np.isnan(wanted))
    members = np.union1d(found[found >= 0], inputs)
    steps = _steps(network)[members][:, members]
    is_start, is_end = ~np.isnan(sent[members]), ~np.isnan(wanted[members])
    sent, wanted = np.nan_to_num(sent[members]), np.nan_to_num(wanted[members])
    forward = _arrivals(steps.T, np.abs(sent), ~is_start)
    backward = _arrivals(steps, np.abs(wanted), ~is_end)

    worth = np.abs(wanted)
    if "state" in result.proteins:
        states = result.proteins["state"].astype(float).fillna(0).set_axis(ids)
        worth = wanted * states.reindex(network.ids[members], fill_value=0).to_numpy()
    fit = float(worth @ forward**REACH_POWER / (np.abs(wanted).sum() or 1))
    flows = pd.Series(np.where(is_start | is_end, np.nan, forward * backward), network.ids[members])
    outside = pd.Series(0.0, ids[found < 0].to_numpy(object))
    return fit, pd.concat([flows, outside]) if len(outside) else flows


def _ends(problem: Problem) -> tuple[Floats, Floats]:
    """Each protein's value as a start and as an end of the signal; NaN where it is neither."""
    in_targets = measured_list(problem) == "targets"
    ends = problem.targets if in_targets else problem.proteins
    assert ends is not None
    count = problem.network.protein_count
    wanted = _spread(count, ends, problem.target_values if in_targets else problem.protein_values)
    sent = _spread(count, problem.sources, problem.source_values)
    if not len(problem.sources):
        # One half of a list stands in for sources. Numbers follow a hash, so the halves are random.
        sent[ends[::2]], wanted[ends[::2]] = wanted[ends[::2]], np.nan
    return sent, wanted


def _spread(count: int, proteins: Ints, values: Floats | None) -> Floats:
    spread = np.full(count, np.nan)
    spread[proteins] = 1.0 if values is None else np.nan_to_num(values, nan=1.0)
    return spread


def _arrivals(steps: csr_array, start: Floats, passes_on: Floats) -> Floats:
    moving, arrived = start / (start.sum() or 1), np.zeros(len(start))
    for _ in range(STEPS):
        moving = steps @ moving
        arrived += moving
        moving *= passes_on
    return arrived


@per_network
def _steps(network: Network) -> csr_array:
    """Squared confidence over the strength of both ends, so that a hub passes little on."""
    count, weights = network.protein_count, network.confidence**2
    leaving, entering = (np.bincount(end, weights, count) for end in (network.tails, network.heads))
    strength = np.sqrt(leaving[network.tails] * entering[network.heads])
    shares = np.divide(weights, strength, out=np.zeros(len(weights)), where=strength > 0)
    return csr_array((shares, network.heads, network.outgoing.start), (count, count))
