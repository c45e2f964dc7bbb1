"""What stands of the bench's observations, and a network that heeds it."""

import numpy as np
import pandas as pd

from pathloom.model.network import Network
from pathloom.model.pairs import pair_mask, pairs_of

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


def heeding(network: Network, observations: pd.DataFrame) -> Network:
    """The network without the refuted interactions, and with confirmed ones at its best weight.

    >>> network = Network.from_arcs([("R", "A", 0.9), ("R", "B", 0.5), ("R", "C", 0.2)])
    >>> seen = {"protein": ["B", "C"], "partner": ["R", "R"], "outcome": ["refuted", "confirmed"]}
    >>> heeding(network, pd.DataFrame(seen)).confidence.tolist()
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
    return network.restrict(arcs=~dropped)


def _standing(outcomes: set[str]) -> str:
    decided = outcomes - {"inconclusive"}
    return "conflicting" if len(decided) > 1 else min(decided, default="inconclusive")
