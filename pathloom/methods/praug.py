"""PRAUG: recover a pathway's interactions by traversing a set of its likely proteins."""

from typing import Any, Literal, cast

import numpy as np
from pydantic import create_model

from pathloom.errors import InputError, listed
from pathloom.kernels.traversal import arcs_within, traversal_order
from pathloom.methods.assembly import from_arcs, shared_ranks
from pathloom.methods.registry import Method, Options, for_every_method, method
from pathloom.model.network import Ints, Network
from pathloom.model.pairs import find_proteins
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Rubel and Ritz (2020). Augmenting signaling pathway reconstructions. "
    "Proceedings of ACM-BCB 2020."
)


class Traversal(Options):
    traversal: Literal["dfs", "bfs"] = "dfs"
    """Rank interactions depth first (dfs) or breadth first (bfs). Both find the same ones."""
    weighted: bool = False
    """Follow each protein's most confident interactions first."""

    def needs(self) -> set[str]:
        return {"sources"}

    def takes(self) -> set[str]:
        return {"targets"}


class ProteinSetOptions(Traversal):
    def needs(self) -> set[str]:
        return {"sources", "proteins"}


@method("praug", CITATION, augmentable=False)
def praug(problem: Problem, options: ProteinSetOptions) -> Result:
    """The interactions that lead from the sources through a set of proteins that you choose.

    The set is the given proteins, the sources and any targets. A traversal starts from the
    sources and stays inside the set. Every arc that it meets is ranked in the order met, also an
    arc to a protein already seen. Time is linear in the arcs that leave the set's proteins.

    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("EGFR", "GRB2", 0.9), ("EGFR", "SRC", 0.9)])
    >>> run("praug", network, ["EGFR"], proteins=["GRB2"]).edges["head"].tolist()
    ['GRB2']
    """
    assert problem.proteins is not None
    return traverse_proteins(problem, problem.proteins, options)


def augment(base: Method) -> Method:
    """The method that runs ``base``, and then PRAUG on the proteins that it found.

    >>> from pathloom.methods.registry import find_method
    >>> augment(find_method("pathlinker")).name
    'praug-pathlinker'
    """
    name = f"praug-{base.name}"
    clashes = sorted(Traversal.model_fields.keys() & base.options.model_fields.keys())

    class Augmented(Traversal):
        def needs(self) -> set[str]:
            return super().needs() | base_options(self).needs()

        def takes(self) -> set[str]:
            return super().takes() | base_options(self).takes()

    def base_options(options: Traversal) -> Options:
        own = base.options.model_fields.keys() - clashes
        return base.options.model_construct(**{field: getattr(options, field) for field in own})

    def augmented(problem: Problem, options: Any) -> Result:
        # Refusing here, not at registration, leaves the lab's other methods usable.
        if clashes:
            raise InputError(
                f"{name} cannot run: PRAUG and {base.name} both have a parameter called "
                f"{listed(clashes)}. Rename it in {base.options.__name__}."
            )
        found = base.function(problem, base_options(options))
        proteins = find_proteins(problem.network, found.proteins["protein"])
        result = traverse_proteins(problem, proteins[proteins >= 0], options, found)
        result.cut_in_tie, result.provenance = found.cut_in_tie, found.provenance
        result.notes[:0] = found.notes
        if found.proteins.empty and not result.edges.empty:
            result.notes.append(f"{base.name} found nothing, so PRAUG had only the terminals.")
        return result

    description = (
        f"The interactions among the proteins that {base.name} finds, traced from the sources.\n\n"
        f"Runs {base.name}, then traverses its proteins, the sources and the targets, starting "
        "from the sources. Every arc met is ranked in the order met."
    )
    model = create_model(f"Praug{base.options.__name__}", __base__=(Augmented, base.options))
    options = cast(type[Options], model)
    citation = " ".join(dict.fromkeys([CITATION, base.citation])).strip()
    return Method(
        name,
        augmented,
        options,
        description,
        citation,
        base.name,
        False,
        base.values,
        base.question,
        base.weighted,
    )


def _variant_of(base: Method) -> Method | None:
    return augment(base) if base.augmentable and base.question == "routes" else None


for_every_method(_variant_of)


def traverse_proteins(
    problem: Problem, proteins: Ints, options: Traversal, base: Result | None = None
) -> Result:
    """Traverse the arcs among these proteins and the terminals."""
    network = problem.network
    inside = np.zeros(network.protein_count, bool)
    for members in (proteins, problem.sources, problem.targets):
        inside[members] = True
    arcs = arcs_within(network.outgoing.start, network.heads, inside)
    return traverse_arcs(problem, arcs, options, base)


def traverse_arcs(
    problem: Problem, arcs: Ints, options: Traversal, base: Result | None = None
) -> Result:
    """Traverse these arcs, which are distinct and in rising order."""
    network = problem.network
    tails = network.tails[arcs]
    if options.weighted:
        arcs = arcs[np.lexsort((-network.confidence[arcs], network.cost[arcs], tails))]
    start = np.zeros(network.protein_count + 1, np.int64)
    np.cumsum(np.bincount(tails, minlength=network.protein_count), out=start[1:])
    order = traversal_order(start, network.heads[arcs], problem.sources, options.traversal == "dfs")
    notes = [] if len(order) else ["No interaction leads from a source into the set to traverse."]
    arcs, ranks = arcs[order], np.arange(1, len(order) + 1)
    beliefs = _belief_ranks(network, arcs, base)
    return from_arcs(
        problem, arcs, ranks, belief_ranks=beliefs, notes=notes, rank_meaning="traversal"
    )


def _belief_ranks(network: Network, arcs: Ints, base: Result | None) -> Ints:
    """Arcs in the order in which PRAUG would gain them if the base result were cut ever later.

    Of those gained together, the base's own come first, and then the more confident.
    """
    gained_at = np.full(network.protein_count + 1, network.arc_count + network.protein_count + 1)
    is_own = np.zeros(network.arc_count + 1, bool)
    if base is not None:
        gained_at[find_proteins(network, base.proteins["protein"])] = base.belief_ranks("proteins")
        tails, heads = (find_proteins(network, base.edges[end]) for end in ("tail", "head"))
        is_own[network.find_arcs(tails, heads)] = True
    gained = np.maximum(gained_at[network.tails[arcs]], gained_at[network.heads[arcs]])
    keys = np.stack([network.fixed_cost[arcs], ~is_own[arcs], gained])
    order = np.lexsort(keys)
    ranks = np.empty(len(arcs), np.int64)
    ranks[order] = shared_ranks(np.cumsum(np.diff(keys[:, order], prepend=-1).any(axis=0)))
    return ranks
