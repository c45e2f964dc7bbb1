"""cascade: a small, connected account of a signal's way, from all that the lab knows."""

import numpy as np
from pydantic import Field

from pathloom.errors import listed
from pathloom.methods.assembly import from_arcs
from pathloom.methods.registry import Options, method
from pathloom.problem import Problem
from pathloom.result import Result


class CascadeOptions(Options):
    size: int = Field(30, ge=1, le=300)
    """How many proteins to show between the sources and the targets, also within complexes."""

    def takes(self) -> set[str]:
        return {"signed_network", "annotations", "gene_sets"}


@method("cascade", values="weights")
def cascade(problem: Problem, options: CascadeOptions) -> Result:
    """How the signal gets from the sources to the targets, step by step, from all that is known.

    A step is strong if the signed network states it, the interactome is confident of it, and its
    two proteins share GO processes and gene sets. Proteins are ranked by how often walks along
    strong steps pass them on the way from a source to a target, and by the sets that they share
    with the terminals. Each of the best comes with its best route, or as a regulator of a protein
    on a route. Complexes and second messengers take part. A step is left out where the account
    has a stepwise way as strong. Any knowledge may be missing, and the result says which was used.
    Terminals' weights are their shares of the walks.

    >>> import pathloom
    >>> steps = [("EGFR", "GRB2"), ("GRB2", "SOS1"), ("SOS1", "ELK1"), ("EGFR", "SOS1")]
    >>> network = pathloom.Network.from_arcs([(*step, 0.9) for step in steps])
    >>> pathloom.run("cascade", network, ["EGFR"], ["ELK1"]).paths.proteins.tolist()
    [['EGFR', 'GRB2', 'SOS1', 'ELK1']]

    The first question on a network weighs every arc. Later ones take time linear in the arcs.
    """
    # Imported here so that listing the methods does not load SciPy.
    from pathloom.knowledge.memberships import memberships_of, record_knowledge
    from pathloom.methods.cascade.account import Account, wire
    from pathloom.methods.cascade.cast import Cast, choose
    from pathloom.methods.cascade.relevance import best_first, relevance
    from pathloom.methods.cascade.report import report
    from pathloom.methods.cascade.routes import Router
    from pathloom.methods.cascade.walkable import walkable
    from pathloom.methods.steps import steps_of

    if not any(each and each.arc_count for each in (problem.network, problem.signed_network)):
        return from_arcs(problem, np.empty(0, int), provenance={"knowledge": []})
    sets = memberships_of(problem)
    steps = steps_of(problem.network, problem.signed_network, (*sets.values(),), problem.context)
    walks = walkable(steps)
    scores = relevance(problem, walks, sets, options.size)
    ranked = best_first(scores, len(scores))
    router = Router(problem, walks, scores, scores[ranked[: options.size]].min(initial=0))
    cast = Cast(walks, {*problem.sources.tolist(), *problem.targets.tolist()})
    choose(cast, router, ranked, scores, options.size)
    account = Account(cast, problem.sources, problem.targets)
    wire(account, cast)

    result = report(problem, account, scores)
    if account.leaving:
        result.notes += _notes(problem, result, cast.size_with([]) - options.size)
        if len(account.joined_to(min(account.leaving))) < len(account.leaving):
            result.notes.append("The account has separate parts, since no route joins them.")
    else:
        result.notes.append("No route leads from a source to a target in this network.")
    used = ["signed_network"] if steps.network.original is not problem.network.original else []
    record_knowledge(result, problem, [*used, *sets], options.takes())
    return result


def _notes(problem: Problem, result: Result, excess: int) -> list[str]:
    network, notes = problem.network, []
    for terminals, reached, lack in (
        (problem.targets, result.reached_targets, "No route leads to these targets"),
        (problem.sources, result.reached_sources, "No route leads from these sources"),
    ):
        if len(missed := terminals[~network.mask(reached)[terminals]]):
            notes.append(f"{lack}: {listed(sorted(map(network.label, missed)))}.")
    if excess > 0:
        notes.append(f"Joining all the sources and targets took {excess:,} more than the size.")
    return notes
