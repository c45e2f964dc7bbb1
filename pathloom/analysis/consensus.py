"""The interactions on which several results agree."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.knowledge.fingerprints import learned_notes, training_behind
from pathloom.methods.assembly import ROLES, shared_ranks
from pathloom.model.pairs import as_pairs
from pathloom.result import Result

SYMBOLS = ["tail_symbol", "head_symbol"]


def consensus(results: Sequence[Result], top: int = 500, min_votes: int | None = None) -> Result:
    """The interactions that ``min_votes`` results, by default all, have among their ``top``.

    An interaction is an unordered pair at its best rank. A tie at the cut stays whole, so an
    unranked result votes for all that it has. Edges rank by ``votes`` and then by their mean
    place among the voters; ``score`` is the share of the results that voted. An edge points as
    it did where it was placed best. Time is O(n log n) in the edges of all the results.

    Parameters
    ----------
    results
        One or more results. Each votes by belief, whatever its ``rank`` means.
    top
        How far down each result to look.
    min_votes
        How many results must agree; by default all.

    Examples
    --------
    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.5)])
    >>> results = [run("pathlinker", network, ["R"], ["T"], k=k) for k in (1, 2)]
    >>> consensus(results).edges[["tail", "head", "votes"]].values.tolist()
    [['A', 'T', 2], ['R', 'A', 2]]

    References
    ----------
    Rubel and Ritz (2020), Augmenting signaling pathway reconstructions, section 3.4.
    """
    if not results:
        raise InputError("A consensus needs at least one result.")
    min_votes = len(results) if min_votes is None else min_votes
    if top < 1:
        raise InputError(f"top={top}: each result must vote for at least 1 interaction.")
    if not 1 <= min_votes <= len(results):
        raise InputError(f"min_votes={min_votes}: give 1 to {len(results)}, the number of results.")

    ballots = pd.concat(
        [_ballot(result.edges.assign(rank=result.belief_ranks()), top) for result in results],
        ignore_index=True,
    )
    places = ballots.groupby(["lesser", "greater"])["place"]
    ballots = ballots.assign(votes=places.transform("size"), mean=places.transform("mean"))
    agreed = (
        ballots[ballots["votes"] >= min_votes]
        .sort_values(["place", "tail", "head"])
        .drop_duplicates(["lesser", "greater"])
        .sort_values(["votes", "mean"], ascending=[False, True], ignore_index=True)
    )
    edges = agreed[["tail", "head"]].assign(
        rank=shared_ranks(agreed.groupby(["votes", "mean"]).ngroup()),
        score=agreed["votes"] / len(results),
        directed=agreed["directed"],
        sign=agreed["sign"],
        votes=agreed["votes"],
    )
    sources = {protein for result in results for protein in result.sources}
    targets = {protein for result in results for protein in result.targets}
    proteins = _proteins(edges, sources, targets)
    if all(set(SYMBOLS) <= set(result.edges.columns) for result in results):
        edges[SYMBOLS] = agreed[SYMBOLS]
        proteins["symbol"] = edges[SYMBOLS].to_numpy().ravel()[proteins.index]
    nothing = f"No interaction is in the top {top:,} of {min_votes} results; lower min_votes."
    return Result(
        edges,
        proteins.reset_index(drop=True),
        results[0].paths.iloc[:0].copy(),
        method="consensus",
        parameters={"top": top, "min_votes": min_votes},
        sources=sorted(sources),
        targets=sorted(targets),
        reached_sources=sorted(sources.intersection(proteins["protein"])),
        reached_targets=sorted(targets.intersection(proteins["protein"])),
        notes=learned_notes(results) + [nothing] * edges.empty,
        provenance=training_behind(results),
    )


def _ballot(edges: pd.DataFrame, top: int) -> pd.DataFrame:
    """A result's top interactions, each with its place among that result's interactions."""
    edges = edges.astype({"tail": str, "head": str}).sort_values(["rank", "tail"])
    keys = as_pairs(edges)
    pairs = edges.assign(lesser=keys.get_level_values(0), greater=keys.get_level_values(1))
    pairs = pairs[~keys.duplicated()]
    pairs = pairs.assign(place=shared_ranks(pairs["rank"]))
    return pairs[pairs["place"] <= top]


def _proteins(edges: pd.DataFrame, sources: set[str], targets: set[str]) -> pd.DataFrame:
    """Each protein at its first edge, indexed by its position among the edges' ends."""
    ends = pd.Series(edges[["tail", "head"]].to_numpy().ravel(), dtype=str)
    roles = ROLES[ends.isin(sources).to_numpy(int) + 2 * ends.isin(targets).to_numpy(int)]
    ranks = np.repeat(edges["rank"].to_numpy(), 2)
    return pd.DataFrame({"protein": ends, "rank": ranks, "role": roles}).drop_duplicates("protein")
