"""How much belief each protein or pair deserves, from the methods' votes and the tests of doubt."""

from collections.abc import Mapping, Sequence

import pandas as pd

from pathloom.analysis.support import GENERIC_CHANCE
from pathloom.methods.registry import all_methods
from pathloom.model.pairs import ENDS, by_pair
from pathloom.result import Result

Summaries = Sequence[Mapping[str, pd.DataFrame]]

# True members of pathways are often well connected, so only a high frequency may cost much.
CHANCE_POWER = 4


def votes_of(results: Sequence[Result], kind: str) -> pd.DataFrame:
    """A row for each protein or pair, and a column for each method: its best vote, or NaN."""
    ballots: dict[str, list[pd.Series]] = {}
    for result in results:
        order = belief_order(result, kind)
        places = (order.rank() - 0.5) / max(len(order), 1)
        ballots.setdefault(_voter(result), []).append(1 - places / 2)
    best = {
        method: pd.concat(votes).groupby(level=votes[0].index.names).max()
        for method, votes in sorted(ballots.items())
    }
    return pd.concat(best, axis=1).sort_index()


def belief_order(result: Result, kind: str) -> pd.Series:
    """A number for each protein or pair of a result, the least for the most believable.

    The edges of an unranked result go by score, and its proteins by the sum of their edges' scores.
    """
    edges, ids = result.edges, result.proteins["protein"].astype(str)
    if result.rank_meaning != "none":
        if kind == "proteins":
            return result.belief_ranks("proteins").groupby(ids).min()
        return by_pair(result.belief_ranks(), edges).min()
    pairs = by_pair(-edges["score"], edges).min()
    if kind == "interactions":
        return pairs
    ends = pd.concat([pairs.droplevel(end).rename_axis("protein") for end in ENDS])
    return ends.groupby("protein").sum().reindex(ids, fill_value=0)


def scores_of(
    votes: pd.DataFrame,
    kind: str,
    robustness: Summaries,
    specificity: Summaries,
    support: Summaries,
) -> pd.DataFrame:
    """``score`` and its factors, for each row of ``votes``."""
    table = pd.DataFrame(
        {"score": votes.sum(axis=1) / votes.shape[1], "votes": votes.count(axis=1)}
    )
    table["methods"] = pd.array(
        [", ".join(votes.columns[r]) for r in votes.notna().to_numpy()], str
    )
    if robustness:
        table["robustness"] = _frequencies(robustness, kind, votes.index)
        table["score"] *= _or_median(table["robustness"])
    if specificity or support:
        if support:
            table = table.join(_support_of(support, votes.index))
            chance = table.pop("chance")
            table["score"] *= _or_median(table["owed"])
        if specificity:
            chance = _frequencies(specificity, kind, votes.index)
            table["score"] *= _or_median(1 - chance**CHANCE_POWER)
        table["specificity"], table["unspecific"] = 1 - chance, chance >= GENERIC_CHANCE
    return table


def _voter(result: Result) -> str:
    """A method and its variants share a vote."""
    method = all_methods().get(result.method)
    return (method and method.base) or result.method


def _frequencies(summaries: Summaries, kind: str, keys: pd.Index) -> pd.Series:
    """The mean frequency over the summaries that tested each key."""
    table = pd.concat([summary[kind] for summary in summaries], ignore_index=True)
    if kind == "proteins":
        return table.groupby("protein")["frequency"].mean().reindex(keys)
    return by_pair(table["frequency"], table).mean().reindex(keys)


def _support_of(summaries: Summaries, keys: pd.Index) -> pd.DataFrame:
    """Means over the tests. A pair takes the values of the end that owes more to the data."""
    tested = pd.concat([summary["proteins"] for summary in summaries], ignore_index=True)
    means = tested.groupby("protein")[["chance", "owed", "supported"]].mean()
    ends = keys.to_frame()
    first, last = (means.reindex(ends.iloc[:, end]).set_axis(keys) for end in (0, -1))
    table = first.where(first["owed"].fillna(-1) >= last["owed"].fillna(-1), last, axis=0)
    return table.assign(supported=table["supported"] >= 0.5)


def _or_median(factors: pd.Series) -> pd.Series:
    """What was not tested must neither gain nor lose by it."""
    return factors.fillna(factors.median()).fillna(1)
