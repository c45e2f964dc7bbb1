"""expand: what joins the proteins of one list, and which others belong with them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.errors import InputError, LimitError, counted, listed
from pathloom.methods.assembly import from_proteins, shared_ranks
from pathloom.methods.registry import Options, method
from pathloom.model.network import Network
from pathloom.model.protein_values import Values
from pathloom.problem import Problem
from pathloom.result import Result

if TYPE_CHECKING:
    from pathloom.methods.expand.belonging import Hits

MOST_HITS = 3_000
# More would bury the figure. An addition's reason counts all the hits that it binds.
ADDITION_EDGES = 3


class ExpandOptions(Options):
    top: int = Field(50, ge=0, le=2_000)
    """How many proteins to add to the list."""
    beyond_background: bool = False
    """Also propose proteins that are not in the background, such as genes not screened."""
    draws: int = Field(1_000, ge=100, le=10_000)
    """How many random lists to compare the list's connectivity with."""

    def needs(self) -> set[str]:
        return {"proteins"}

    def takes(self) -> set[str]:
        return {"background", "annotations", "gene_sets"}

    def check_lists(self, lists: Mapping[str, Values]) -> None:
        hits, background = lists["proteins"], lists["background"]
        if len(hits) > MOST_HITS:
            raise LimitError(
                f"expand takes up to {MOST_HITS:,} proteins, and this list has {len(hits):,}. "
                "Give only the hits as the list, and all that were measured as the background."
            )
        if background and background.keys() <= hits.keys():
            raise InputError(
                "The background has no protein besides the hits. Give all the proteins that "
                "could have been hits, such as every gene that was screened."
            )


@method("expand", values="weights", question="hits")
def expand(problem: Problem, options: ExpandOptions) -> Result:
    """What joins the hits of a screen or any other list, and which other proteins belong with them.

    A protein scores by binding hits, by sharing partners with them, and by being in GO terms and
    gene sets that are rich in hits. Each kind of evidence is weighted by how well it picks out
    each hit from the others. Hits and additions are grouped into modules, each named by its most
    enriched term, and the list's interactions are counted against those of random lists with the
    same degrees. The hits share rank 1, and a hit counts by the square root of its value. Where
    the hits are a file's significant rows, its other rows are the background, and give the
    additions their values.

    >>> import pathloom
    >>> network = Network.from_arcs([(*pair, 0.9) for pair in ["AX", "BX", "BY", "YZ"]])
    >>> pathloom.run("expand", network, proteins=["A", "B"], top=1).proteins.reason.iloc[-1]
    'Binds 2 hits: A, B.'

    Time is linear in the arcs and the annotations, plus the draws times the hits' arcs.
    """
    # Imported here so that listing the methods does not load SciPy.
    from pathloom.knowledge.memberships import memberships_of, record_knowledge
    from pathloom.methods.expand.belonging import belonging, links_of
    from pathloom.methods.expand.connectivity import connectivity, verdict
    from pathloom.methods.expand.modules import describe_modules, find_modules
    from pathloom.methods.expand.reasons import reasons

    network = problem.network
    notes: list[str] = []
    present = links_of(network).degree > 1
    hits = _hits(problem, present, notes)
    sets = memberships_of(problem, every_aspect=True)
    scores, weights = belonging(network, hits, sets)

    is_open = present & (scores > 0) & (hits.background | options.beyond_background)
    is_open[hits.proteins] = False
    others, given = (
        each[np.argsort(-scores[each], kind="stable")]
        for each in (np.flatnonzero(is_open), hits.proteins)
    )
    added = others[: options.top]
    members = np.concatenate([given, added])
    result = from_proteins(
        problem,
        members,
        np.concatenate([np.ones(len(given), int), len(given) + shared_ranks(scores[added])]),
        scores=scores[members],
        arcs=_arcs(network, members, hits),
        cut_in_tie=0 < len(added) < len(others)
        and bool(scores[others[len(added)]] == scores[added[-1]]),
    )
    known = list(sets.values())
    modules = find_modules(network, members, hits, known)
    result.proteins["module"] = modules
    result.proteins["reason"] = pd.array(reasons(network, members, hits, known), str)
    notes += _add_measured(result, problem, members, hits)
    result.extras["modules"] = describe_modules(network, members, modules, hits, sets)
    test = connectivity(network, hits, options.draws)
    result.details |= {"connectivity": test, "weights": weights}
    result.notes += [verdict(test), *notes]
    if len(added) < options.top:
        result.notes.append(f"Only {counted(len(added), 'other protein')} had a link to the list.")
    record_knowledge(result, problem, sets, options.takes())
    return result


def _add_measured(result: Result, problem: Problem, members: np.ndarray, hits: "Hits") -> list[str]:
    """Show what the screen found for each addition. A note names those that went the other way."""
    if problem.background_values is None:
        return []
    measured = np.full(problem.network.protein_count, np.nan)
    measured[problem.background] = problem.background_values
    if problem.protein_values is not None:
        measured[problem.proteins] = problem.protein_values
    result.proteins["value"] = values = measured[members]
    of_hits = measured[hits.proteins][np.nan_to_num(measured[hits.proteins]) != 0]
    if len(directions := np.unique(np.sign(of_hits))) != 1:
        return []
    opposite = -directions[0] * values >= np.abs(of_hits).min()
    result.proteins.loc[opposite, "reason"] += " It changed as much as a hit, but the other way."
    names = listed(list(map(problem.network.label, members[opposite].tolist())))
    return [f"These additions changed as much as a hit, but the other way: {names}."] * bool(names)


def _hits(problem: Problem, present: np.ndarray, notes: list[str]) -> "Hits":
    from pathloom.methods.expand.belonging import Hits

    network, proteins = problem.network, problem.proteins
    assert proteins is not None
    background = present.copy()
    if problem.background is not None and len(problem.background):
        background = np.isin(np.arange(network.protein_count), problem.background)
        if len(outside := proteins[~background[proteins]]):
            names = listed(sorted(map(network.label, outside)))
            notes.append(f"These hits were not in the background, and were added to it: {names}.")
    background[proteins] = True
    sizes = problem.protein_weights
    weights = np.ones(len(proteins)) if sizes is None else np.sqrt(sizes / sizes.max())
    return Hits(proteins, weights / weights.mean(), background)


def _arcs(network: Network, members: np.ndarray, hits: "Hits") -> np.ndarray:
    """The interactions among the hits, and each addition's most confident ones with hits."""
    from pathloom.methods.subnetworks import interactions_among

    arcs = interactions_among(network, members)
    arcs = arcs[np.argsort(network.fixed_cost[arcs], kind="stable")]
    ends = np.stack([network.tails[arcs], network.heads[arcs]])
    is_hit = np.isin(ends, hits.proteins)
    addition = pd.Series(np.where(is_hit[0], ends[1], ends[0]))[is_hit.any(axis=0)]
    kept = is_hit[0] & is_hit[1]
    kept[addition.groupby(addition).head(ADDITION_EDGES).index] = True
    return arcs[kept]


def warm_up() -> None:
    from pathloom.methods.running import run

    arcs = [(pair[0], pair[1], 0.9) for pair in ("AB", "BC", "CA", "CD")]
    run("expand", Network.from_arcs(arcs), proteins=["A", "B"], draws=100)
