"""What the bench said about proteins and interactions, set beside results and used by jobs.

A table of observations has the columns protein, partner (empty for a single protein) and outcome,
oldest first. It may also have author, context, note and id.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.model.network import Network
from pathloom.model.pairs import ENDS, as_pairs, pair_mask, pairs_of
from pathloom.result import Result

SUBJECT = ["protein", "partner"]


def standings(observations: pd.DataFrame) -> pd.DataFrame:
    """What stands of each protein and pair: ``observed``, and the words behind it, ``bench``.

    An author's latest observation in a context takes the place of their earlier ones there. Of the
    rest, confirmed and refuted together are ``conflicting``, and either outweighs inconclusive.
    The index is (protein, partner), with the lesser id of a pair first.

    >>> seen = {"protein": ["A", "A"], "outcome": ["refuted", "confirmed"], "author": ["x", "y"]}
    >>> standings(pd.DataFrame(seen)).observed.tolist()
    ['conflicting']
    """
    columns = [*SUBJECT, "outcome", "author", "context", "note"]
    latest: dict[tuple[str, str], dict[tuple[str, str], tuple[str, str]]] = {}
    rows = observations.reindex(columns=columns).astype(object).fillna("").itertuples(index=False)
    for protein, partner, outcome, author, context, note in rows:
        subject = (partner, protein) if "" < partner < protein else (protein, partner)
        words = outcome + f" by {author}" * bool(author) + f" ({context})" * bool(context)
        said = outcome, words + f": {note}" * bool(note)
        latest.setdefault(subject, {})[author, context.lower()] = said
    found = [
        (
            *subject,
            _standing({outcome for outcome, _ in said.values()}),
            "; ".join(words for _, words in said.values()),
        )
        for subject, said in latest.items()
    ]
    table = pd.DataFrame(found, columns=[*SUBJECT, "observed", "bench"], dtype=str)
    return table.set_index(SUBJECT)


def observed(table: pd.DataFrame, observations: pd.DataFrame) -> pd.DataFrame:
    """``observed`` and ``bench`` for each row of a table of proteins, or of edges."""
    return standings(observations).reindex(_subjects(table), fill_value="").set_axis(table.index)


def touching(observations: pd.DataFrame, *tables: pd.DataFrame) -> pd.DataFrame:
    """The observations of the proteins and the edges in these tables."""
    protein, partner = (observations[name].to_numpy(object) for name in SUBJECT)
    either_way = [
        pd.MultiIndex.from_arrays(ends) for ends in ([protein, partner], [partner, protein])
    ]
    found = [keys.isin(_subjects(table)) for keys in either_way for table in tables]
    return observations[np.any(found, axis=0)].reset_index(drop=True)


def with_observations(result: Result, observations: pd.DataFrame) -> Result:
    """A copy of a result that shows what was observed of its proteins and interactions.

    Parameters
    ----------
    result
        Any result. If no observation touches it, it is returned as it is.
    observations
        A table such as ``lab.observations()`` gives, in the result's ids.

    Returns
    -------
    The result with the column ``observed`` in its edges and proteins, and the observations that
    touch it as ``extras["observations"]``.

    Examples
    --------
    >>> from pathloom import run
    >>> result = run("pathlinker", Network.from_arcs([("R", "T", 0.9)]), ["R"], ["T"])
    >>> seen = pd.DataFrame({"protein": ["T"], "partner": ["R"], "outcome": ["confirmed"]})
    >>> with_observations(result, seen).edges.observed.tolist()
    ['confirmed']
    """
    if observations.empty or (own := touching(observations, result.proteins, result.edges)).empty:
        return result
    edges, proteins = (
        table.assign(observed=observed(table, own)["observed"])
        for table in (result.edges, result.proteins)
    )
    extras = {**result.extras, "observations": own}
    return replace(result, edges=edges, proteins=proteins, extras=extras)


def heeding(network: Network, observations: pd.DataFrame, keep: list[str]) -> Network:
    """The network without what is refuted, and with confirmed interactions at its best weight.

    A refuted protein stays if it is in ``keep``. No interaction is added.

    >>> network = Network.from_arcs([("R", "A", 0.9), ("R", "B", 0.5), ("R", "C", 0.2)])
    >>> seen = {"protein": ["B", "C"], "partner": ["", "R"], "outcome": ["refuted", "confirmed"]}
    >>> heeding(network, pd.DataFrame(seen), []).confidence.tolist()
    [0.9, 0.9]
    """
    standing = standings(observations)["observed"]
    refuted, confirmed = (standing.index[standing == each] for each in ("refuted", "confirmed"))
    of_arc = pairs_of(network).of_arc
    dropped, raised = (pair_mask(network, each.tolist())[of_arc] for each in (refuted, confirmed))
    if raised.any():
        network = network.reweighted(
            np.where(raised, network.confidence.max(), network.confidence),
            np.where(raised, network.cost.min(), network.cost),
        )
    gone = network.mask(protein for protein, partner in refuted if not partner)
    return network.restrict(~gone | network.mask(keep), ~dropped)


def _subjects(table: pd.DataFrame) -> pd.MultiIndex:
    if ENDS[0] in table:
        return as_pairs(table)
    return pd.MultiIndex.from_arrays([table["protein"].astype(str), [""] * len(table)])


def _standing(outcomes: set[str]) -> str:
    decided = outcomes - {"inconclusive"}
    return "conflicting" if len(decided) > 1 else min(decided, default="inconclusive")
