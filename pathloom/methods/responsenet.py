"""ResponseNet: a minimum-cost flow from the sources to the targets."""

import numpy as np
from pydantic import Field

from pathloom.kernels.best_paths import all_routes
from pathloom.kernels.dijkstra import NEVER
from pathloom.kernels.transportation import cheapest_flow
from pathloom.methods.assembly import from_paths
from pathloom.methods.registry import Options, method
from pathloom.model.network import Floats
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Yeger-Lotem et al. (2009). Bridging high-throughput genetic and transcriptional data reveals "
    "cellular responses to alpha-synuclein toxicity. Nature Genetics 41, 316-323."
)
MOST_PAIRS = 5_000_000
# The solver sees a total flow of about this much, so that small shares clear its tolerance.
VOLUME = 2**20
LEAST_FLOW = 1e-7


class ResponseNetOptions(Options):
    gamma: float = Field(20.0, ge=0, le=1000)
    """The reward for each unit of flow. A higher one takes in less confident routes."""


@method("responsenet", CITATION, values="weights")
def responsenet(problem: Problem, options: ResponseNetOptions) -> Result:
    """The cheapest way to send a signal from all the sources to all the targets.

    Minimises the sum of cost times flow, less gamma times the total flow. Each terminal passes at
    most its share of one unit, at a cost of -log10(share); shares are equal unless the terminals
    have weights. No interaction's capacity can bind, so this is a transportation problem on the
    distances from sources to targets, and takes one shortest-path search for each protein of the
    smaller set. Of equal optima, the flow with the fewest hops wins, then a fixed hash decides.
    The result is the arcs with flow, unranked.

    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("EGFR", "GRB2", 0.1), ("GRB2", "ELK1", 0.1)])
    >>> run("responsenet", network, ["EGFR"], ["ELK1"], gamma=20).objective
    -18.0
    """
    scale = problem.network.cost_scale
    routes = all_routes(problem.network, problem.sources, problem.targets, MOST_PAIRS)
    supply, entry_cost = _shares(problem.source_weights, len(problem.sources))
    demand, exit_cost = _shares(problem.target_weights, len(problem.targets))
    ends = np.rint(entry_cost * scale)[:, None] + np.rint(exit_cost * scale)
    price = routes.cost + ends - round(options.gamma * scale)
    notes = []
    flow = np.zeros(price.shape)
    if price.min() < 0:
        # A multiple of the number of pairs makes equal shares whole numbers.
        volume = price.size * -(-VOLUME // price.size)
        limits = np.concatenate([supply, demand]) * volume
        flow = cheapest_flow(np.where(price < 0, price, np.inf), routes.tie.astype(float), limits)
        flow = np.where(flow > LEAST_FLOW, flow / volume, 0)
    elif routes.cost.min() < NEVER:
        needed = options.gamma + price.min() / scale
        notes.append(f"No route is worth its cost. Raise gamma above {needed:.6g}.")
    used = np.nonzero(flow)
    steps, starts, costs = routes.paths(*used)
    objective = float(price[used] @ flow[used]) / scale
    return from_paths(
        problem, steps, starts, costs / scale, ranked=False, objective=objective, notes=notes
    )


def _shares(weights: Floats | None, count: int) -> tuple[Floats, Floats]:
    """Each terminal's capacity and cost."""
    relative = np.ones(count) if weights is None else weights / weights.max()
    shares = np.maximum(relative / relative.sum(), np.finfo(float).tiny)
    return shares, -np.log10(shares)
