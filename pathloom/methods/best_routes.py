"""Routes through a result whose method ranks edges and finds no paths of its own."""

import numpy as np
import pandas as pd

from pathloom.methods.running import run
from pathloom.model.network import Network, cost_of
from pathloom.result import Result

MOST_PAIRS = 10_000


def best_routes(result: Result) -> pd.DataFrame:
    """The best-scored route from each source to each target, along a result's own edges.

    The columns are cost and proteins, cheapest first. A route's cost is -log10 of the product of
    its edges' scores, or its number of edges if the scores are not between 0 and 1. There are no
    rows past ``MOST_PAIRS`` pairs of a source and a target.
    """
    edges = result.edges
    joined = {*edges["tail"].tolist(), *edges["head"].tolist()}
    sources = [protein for protein in result.reached_sources if protein in joined]
    targets = [protein for protein in result.reached_targets if protein in joined]
    if not 0 < len(sources) * len(targets) <= MOST_PAIRS:
        return result.paths[:0].filter(["cost", "proteins"])
    scores = edges["score"].to_numpy(float)
    confidence = scores if ((scores >= 0) & (scores <= 1)).all() else np.full(len(scores), 0.1)
    arcs = edges[["tail", "head"]].assign(
        confidence=confidence, cost=cost_of(confidence), directed=True
    )
    routes = run("shortest-paths", Network.from_table(arcs), sources, targets).paths
    return routes[["cost", "proteins"]].sort_values("cost", kind="stable", ignore_index=True)
