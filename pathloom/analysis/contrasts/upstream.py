"""Which receptors, or other candidates, would explain a table's activities if switched on."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from pathloom.analysis.contrasts.activities import MIN_TARGETS, score, warn_of
from pathloom.analysis.contrasts.tables import contrasts_of
from pathloom.errors import InputError
from pathloom.knowledge.posing import pose
from pathloom.methods.causal import check_signed
from pathloom.model.network import Floats, Ints, Network
from pathloom.model.regulons import Regulons
from pathloom.model.symbols import with_symbols

STEPS, DAMPING = 8, 0.5
# The walk starts from this many proteins at a time.
BLOCK = 128


def upstream(
    values: Any,
    network: Network,
    regulons: Regulons,
    candidates: Any = None,
    *,
    min_targets: int = MIN_TARGETS,
    check: bool = True,
) -> pd.DataFrame:
    """Rank proteins by how well switching each one on explains each contrast.

    A signal walks up to eight steps from the candidate. Each step halves it, multiplies it by the
    arc's sign, and divides it by the square roots of the tail's out-degree and the head's
    in-degree. The candidate's score is the sum, over the regulators, of the signed square root of
    what arrives times the regulator's activity. A positive score means switched on, and a
    negative one switched off. Scores rank the candidates of one contrast; they are not a test.

    Parameters
    ----------
    values
        A Series by name, a DataFrame with a column for each contrast, or a file.
    network
        A signed network. If it was read with names, the other inputs are looked up in those.
    regulons
        What ``read_regulons`` returns.
    candidates
        Names, such as a list of receptors. By default every protein is one. Those without an
        outgoing signed arc are left out.
    min_targets, check
        As for ``activities``.

    Returns
    -------
    The columns contrast, protein, score, rank and fit, from the most switched on to the most
    switched off within each contrast. The score grows with a candidate's reach; ``fit`` does not.
    It is the cosine between what the candidate predicts and the activities, from -1 to 1.

    Examples
    --------
    >>> from pathloom import example, read_network, read_regulons
    >>> network, regulons = read_network(example.SIGNED_NETWORK), read_regulons(example.REGULONS)
    >>> upstream(example.CONTRASTS, network, regulons, ["EGFR", "FZD1"]).protein[0]
    'EGFR'
    """
    check_signed(network)
    contrasts = contrasts_of(values, regulons, network.names, network, check)
    warn_of(contrasts)
    t = score(contrasts, min_targets).t
    activity = pd.DataFrame(t, contrasts.regulators, contrasts.values.columns)
    table = ranked_candidates(activity, network, candidates_in(network, candidates))
    if network.names:
        return with_symbols(table, {each: network.names.symbol(each) for each in table["protein"]})
    return table


def candidates_in(network: Network, given: Any) -> Ints:
    """The numbers of the candidates that a signed arc leaves."""
    senders = np.unique(network.tails[_usable_arcs(network)])
    if given is None:
        return senders
    offered = pose(network, proteins=given)[0].proteins
    if offered is None or not len(found := np.intersect1d(senders, offered)):
        raise InputError("No signed arc leaves any of the candidates.")
    return found


def check_regulators(network: Network, regulators: list[str]) -> None:
    if not network.mask(regulators).any():
        raise InputError(
            "None of the regulators is in the signed network. The two may be of different "
            "organisms, or use ids for which no names were loaded."
        )


def ranked_candidates(activity: pd.DataFrame, network: Network, candidates: Ints) -> pd.DataFrame:
    """``activity`` has a row for each regulator and a column for each contrast."""
    activity = activity.dropna(how="all").dropna(how="all", axis=1)
    check_regulators(network, activity.index.tolist())
    activity = activity.loc[[each in network.index for each in activity.index.tolist()]]
    influence = _influence(network, candidates, network.numbers(activity.index.tolist()))
    known = np.nan_to_num(activity.to_numpy())
    scores = (influence @ known).T.round(9)
    lengths = np.outer(np.linalg.norm(known, axis=0), np.linalg.norm(influence, axis=1))
    fit = scores / np.where(lengths > 0, lengths, 1)
    order = np.argsort(-scores, axis=1, kind="stable")
    columns = {
        "contrast": activity.columns.repeat(len(candidates)),
        "protein": pd.array(network.ids[candidates], str).take(order.ravel()),
        "score": np.take_along_axis(scores, order, axis=1).ravel(),
    }
    table = pd.DataFrame(columns)
    ranks = table.groupby("contrast", sort=False)["score"].rank("min", ascending=False)
    return table.assign(rank=ranks.astype(np.int64), fit=np.take_along_axis(fit, order, 1).ravel())


def _usable_arcs(network: Network) -> Ints:
    arcs = np.unique(network.signed_arcs[0])
    return arcs[network.directed[arcs]]


def _influence(network: Network, candidates: Ints, regulators: Ints) -> Floats:
    """A row for each candidate and a column for each regulator. An arc of both signs carries 0."""
    arcs, count = _usable_arcs(network), network.protein_count
    tails, heads = network.tails[arcs], network.heads[arcs]
    degrees = np.bincount(tails)[tails] * np.bincount(heads)[heads]
    step = csr_array(
        (DAMPING * network.sign[arcs] / np.sqrt(degrees), (heads, tails)), (count,) * 2
    )
    if len(candidates) <= len(regulators):
        arrived = _walk(step, candidates, regulators).T
    else:
        arrived = _walk(step.T.tocsr(), regulators, candidates)
    return np.sign(arrived) * np.sqrt(np.abs(arrived))


def _walk(step: csr_array, starts: Ints, ends: Ints) -> Floats:
    blocks = []
    for block in np.split(starts, range(BLOCK, len(starts), BLOCK)):
        signal = np.zeros((step.shape[0], len(block)))
        signal[block, np.arange(len(block))] = 1
        blocks.append(signal[ends])
        for _ in range(STEPS):
            signal = step @ signal
            blocks[-1] += signal[ends]
    return np.hstack(blocks)
