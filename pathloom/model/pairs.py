"""Interactions as unordered pairs: by id in a table, and by number in a network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pathloom.model.network import Ints, Mask, Network, per_network

ENDS = ["tail", "head"]


class Pairs(NamedTuple):
    """A network's interactions without direction, in the order of their ends' numbers."""

    lesser: Ints
    greater: Ints
    of_arc: Ints


def as_pairs(edges: pd.DataFrame) -> pd.MultiIndex:
    """Each row's tail and head, lesser id first."""
    codes, ids = pd.factorize(pd.concat([edges[end].astype(str) for end in ENDS]), sort=True)
    return pd.MultiIndex([ids, ids], np.sort(codes.reshape(2, -1), axis=0), names=ENDS)


def by_pair(values: pd.Series, edges: pd.DataFrame) -> Any:
    """A value for each row of ``edges``, grouped by unordered pair."""
    return values.set_axis(as_pairs(edges)).groupby(level=ENDS)


@per_network
def pairs_of(network: Network) -> Pairs:
    lesser = np.minimum(network.tails, network.heads).astype(np.int64)
    keys = lesser * network.protein_count + np.maximum(network.tails, network.heads)
    keys, of_arc = np.unique(keys, return_inverse=True)
    lesser, greater = np.divmod(keys, max(network.protein_count, 1))
    return Pairs(lesser.astype(np.int32), greater.astype(np.int32), of_arc.astype(np.int32))


def find_proteins(network: Network, ids: pd.Series) -> Ints:
    """Each id's number, or -1 where the network lacks it."""
    codes, distinct = pd.factorize(ids, use_na_sentinel=False)
    index = network.index
    return np.array([index.get(protein, -1) for protein in distinct.tolist()], np.int64)[codes]


def find_pairs(network: Network, edges: pd.DataFrame) -> Ints:
    """The number of the pair that each tail and head make, or -1 where the network lacks it."""
    tails, heads = find_proteins(network, edges["tail"]), find_proteins(network, edges["head"])
    arcs = network.find_arcs(tails, heads)
    reverse = arcs < 0
    arcs[reverse] = network.find_arcs(heads[reverse], tails[reverse])
    known = (arcs >= 0) & (tails >= 0) & (heads >= 0)
    arcs[known] = pairs_of(network).of_arc[arcs[known]]
    return np.where(known, arcs, -1)


def pair_mask(network: Network, interactions: Sequence[tuple[str, str]]) -> Mask:
    """True for each of the network's pairs that is among these, in either direction."""
    found = find_pairs(network, pd.DataFrame(interactions, columns=ENDS))
    mask = np.zeros(len(pairs_of(network).lesser), bool)
    mask[found[found >= 0]] = True
    return mask
