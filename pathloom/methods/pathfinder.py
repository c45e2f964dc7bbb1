"""PathFinder: the co-expressed paths whose steps look like those of known pathways."""

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from pathloom.errors import InputError, counted, listed
from pathloom.kernels.compiling import kernel
from pathloom.methods.color_coding import BUDGET, ColorCodingOptions, search_lengths
from pathloom.methods.color_coding.astar import PROTEINS
from pathloom.methods.color_coding.keys import COST, TIE
from pathloom.methods.profiles import unit_profiles
from pathloom.methods.registry import method
from pathloom.methods.subnetworks import LengthOptions, from_scored_paths
from pathloom.model.network import Floats, Ints, Mask, Network
from pathloom.model.pairs import ENDS, find_proteins
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Bebek and Yang (2007). PathFinder: mining signal transduction pathway segments from "
    "protein-protein interaction networks. BMC Bioinformatics 8, 335."
)
# A term of more proteins than both of these, such as "protein binding", would match any step.
COMMON_SHARE, COMMON_COUNT = 0.05, 50
ARCS_AT_ONCE = 4096


class PathfinderOptions(LengthOptions):
    k: int = Field(100, ge=1, le=10_000)
    """How many of the best paths to join."""
    min_support: int = Field(2, ge=1, le=10**6)
    """A rule, that one GO term lies next to another, must hold for this many known interactions."""
    min_confidence: float = Field(0.3, ge=0, le=1)
    """It must also hold for this share of the known interactions that have its first term."""
    min_coexpression: float = Field(0.3, ge=0, le=1)
    """The least mean co-expression of a path's steps."""
    budget: int = Field(BUDGET, ge=1000, le=10**11)
    """How many arcs the search may examine for each length before it settles for what it has."""

    def needs(self) -> set[str]:
        return {"sources", "targets", "annotations", "known_pathways"}

    def takes(self) -> set[str]:
        return {"expression"}


@method("pathfinder", CITATION)
def pathfinder(problem: Problem, options: PathfinderOptions) -> Result:
    """The most co-expressed paths on which every step resembles a step of a known pathway.

    A rule says that a protein with one GO term interacts with a protein that has another. Rules
    are mined from the interactions of the known pathways, less those of the ``pathway`` that is
    asked about. A step may be taken if its proteins match a rule, in either order. A path's score
    is the mean absolute correlation of its steps, or their mean confidence if no expression is
    given. The result joins the k best paths that pass the floor.

    >>> import pathloom
    >>> pathloom.run("pathfinder", network, ["STE3"], ["STE12"], annotations=go,
    ...              known_pathways=pathways, expression=levels)  # doctest: +SKIP

    The search is that of ``color-coding``: exact, but exponential at worst, so it has a budget.
    """
    announce("Mining rules")
    matches, rule_count = _matching_arcs(problem, options)
    allowed = problem.network.restrict(arcs=matches)
    likeness = _likeness(allowed, problem.expression)
    allowed = allowed.reweighted(likeness, 1 - likeness)
    lengths = range(options.min_length, options.max_length + 1)
    asked = ColorCodingOptions(k=options.k, budget=options.budget)
    found, unfinished, _ = search_lengths(
        Problem(allowed, problem.sources, problem.targets), asked, lengths, []
    )

    rows = np.full((sum(map(len, found.values())), PROTEINS + options.max_length), -1)
    for end, table in zip(np.cumsum([*map(len, found.values())]), found.values(), strict=True):
        rows[end - len(table) : end, : table.shape[1]] = table
    steps = (rows[:, PROTEINS:] >= 0).sum(axis=1) - 1
    means = (1 - rows[:, COST] / steps / allowed.cost_scale).round(11)
    order = np.lexsort((rows[:, TIE], steps, -means))
    order = order[means[order] >= options.min_coexpression]
    best, rest = order[: options.k], order[options.k :]

    notes = [] if len(best) else [_why_empty(options, rule_count, means)]
    if unfinished:
        notes.append(
            f"The search ran out of its budget at length {listed(unfinished, 12)}, so better paths "
            "may exist. Raise budget or lower max_length."
        )
    if problem.expression is None:
        notes.append("No expression was given, so confidence stands in for co-expression.")
    return from_scored_paths(
        problem,
        rows[best, PROTEINS:],
        means[best],
        objective=float(means[best].sum()),
        optimal=not unfinished,
        cut_in_tie=bool(len(rest) and means[rest[0]] == means[best[-1]]),
        details={"rules": rule_count, "matching_arcs": allowed.arc_count},
        notes=notes,
    )


def warm_up() -> None:
    _match(Network.from_arcs([("a", "b", 0.5)]), *[sparse.eye_array(2, format="csr")] * 2)


def _matching_arcs(problem: Problem, options: PathfinderOptions) -> tuple[Mask, int]:
    """Which arcs match a rule, and how many rules there are."""
    network, tested = problem.network, problem.pathway
    assert problem.annotations is not None and problem.known_pathways is not None
    known = {pair for pathway in problem.known_pathways for pair in pathway.interactions}
    # Another database's copy of the pathway would give the answer away as surely as its own.
    pairs = pd.DataFrame(list(known - set(tested.interactions if tested else ())), columns=ENDS)
    ends = np.array([find_proteins(network, pairs[end]) for end in ENDS], int)
    ends = ends[:, (ends >= 0).all(axis=0) & (ends[0] != ends[1])]
    if not ends.size:
        other = f" other than {tested.key}" if tested else ""
        raise InputError(
            f"pathfinder learns from curated pathways, and none{other} has an interaction between "
            "proteins of this network. Load some, such as NetPath."
        )
    terms = problem.annotations.propagated(pd.Index(network.ids))
    sizes = terms.sum(axis=0)
    is_specific = sizes <= max(COMMON_SHARE * network.protein_count, COMMON_COUNT)
    is_met = terms[np.unique(ends)].sum(axis=0) > 0
    terms = terms[:, np.flatnonzero(is_specific & is_met)].astype(np.int32)
    firsts, seconds = terms[ends.ravel()], terms[ends[::-1].ravel()]
    support = (firsts.T @ seconds).tocoo()
    confidence = support.data / firsts.sum(axis=0)[support.row]
    holds = (support.data >= options.min_support) & (confidence >= options.min_confidence)
    rules = sparse.csr_array(
        (holds[holds], (support.row[holds], support.col[holds])), support.shape
    )
    return _match(network, terms, (rules + rules.T).tocsr()), int(holds.sum())


def _match(network: Network, terms: sparse.csr_array, rules: sparse.csr_array) -> Mask:
    lists = (terms.indptr, terms.indices, rules.indptr, rules.indices)
    return _follows_a_rule(
        network.outgoing.start, network.heads, *(each.astype(np.int64) for each in lists)
    )


def _likeness(network: Network, expression: pd.DataFrame | None) -> Floats:
    if expression is None:
        return network.confidence
    profiles, _ = unit_profiles(network, expression)
    likeness = np.empty(network.arc_count)
    for first in range(0, network.arc_count, ARCS_AT_ONCE):
        arcs = slice(first, first + ARCS_AT_ONCE)
        ends = profiles[network.tails[arcs]], profiles[network.heads[arcs]]
        likeness[arcs] = np.einsum("ij,ij->i", *ends)
    return np.minimum(np.abs(likeness), 1).round(12)


def _why_empty(options: PathfinderOptions, rule_count: int, means: Floats) -> str:
    if len(means):
        return (
            f"The best path that matches the rules has a mean co-expression of {means.max():.3f}. "
            "Lower min_coexpression."
        )
    return (
        f"{options.why_empty()} Every step must match one of {counted(rule_count, 'rule')}; a "
        "lower min_support or min_confidence gives more."
    )


@kernel
def _follows_a_rule(
    start: Ints, heads: Ints, term_start: Ints, terms: Ints, rule_start: Ints, partners: Ints
) -> Mask:
    matches = np.zeros(len(heads), np.bool_)
    # For each term, the last protein that has a rule leading to it.
    wanted_by = np.full(len(rule_start), -1)
    for tail in range(len(start) - 1):
        for term in terms[term_start[tail] : term_start[tail + 1]]:
            for partner in partners[rule_start[term] : rule_start[term + 1]]:
                wanted_by[partner] = tail
        for arc in range(start[tail], start[tail + 1]):
            for term in terms[term_start[heads[arc]] : term_start[heads[arc] + 1]]:
                if wanted_by[term] == tail:
                    matches[arc] = True
                    break
    return matches
