"""weave: interactions ranked by a model that learned from curated pathways."""

import numpy as np
from pydantic import Field

from pathloom.methods.assembly import from_arcs, shared_ranks
from pathloom.methods.registry import Options, method
from pathloom.problem import Problem
from pathloom.result import Result


class WeaveOptions(Options):
    top: int = Field(500, ge=1, le=100_000)
    """How many interactions to return."""

    def takes(self) -> set[str]:
        return {"model"}


@method("weave", values="weights")
def weave(problem: Problem, options: WeaveOptions) -> Result:
    """Rank interactions by the chance that a curator would put them in the pathway.

    Boosted trees score each protein from random walks around the sources and targets, and a second
    set of trees scores the interactions among the best. Weights count only by their order. Each
    interaction on a route comes once, pointing along the signal. Terminals' weights are their
    shares of the walks' restarts.

    >>> import pathloom
    >>> arcs = [("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8), ("GRB2", "ALB", 0.1)]
    >>> result = pathloom.run("weave", pathloom.Network.from_arcs(arcs), ["EGFR"], ["ELK1"])
    >>> sorted(result.edges["head"])
    ['ELK1', 'GRB2']

    Time is linear in the arcs, plus the degrees of the scored interactions' ends.
    """
    # Imported here so that listing the methods does not load SciPy.
    from pathloom.knowledge.fingerprints import TRAINED_ON
    from pathloom.learning.model import read_model
    from pathloom.learning.ranking import best_arcs

    model = read_model(problem.model)
    provenance = {TRAINED_ON: dict(model.trained_on)}
    if not problem.network.arc_count:
        return from_arcs(problem, np.empty(0, int), provenance=provenance)
    arcs, scores, protein_scores = best_arcs(model, problem, options.top)
    ranks, top = shared_ranks(scores), options.top
    return from_arcs(
        problem,
        arcs[:top],
        ranks[:top],
        scores[:top],
        protein_scores,
        cut_in_tie=top < len(arcs) and bool(ranks[top] == ranks[top - 1]),
        provenance=provenance,
    )
