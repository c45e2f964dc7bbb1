"""The nodes of a network that are not proteins: complexes and small molecules."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathloom.model.network import Ints, Network, per_network

# ``kind`` is complex or molecule. A complex's members are ids, and their symbols, joined by ``|``.
NODE_COLUMNS = ["id", "kind", "name", "members", "member_symbols"]
# The mechanism of an arc from a member to its complex.
MEMBERSHIP = "part of complex"


@per_network
def kinds_of(network: Network) -> NDArray[np.object_]:
    """For each node, whether it is a protein, a complex or a molecule."""
    kinds = np.full(network.protein_count, "protein", object)
    if network.nodes is not None:
        for node, kind in zip(network.nodes["id"], network.nodes["kind"], strict=True):
            if node in network.index:
                kinds[network.index[node]] = kind
    return kinds


@per_network
def members_of(network: Network) -> dict[int, Ints]:
    """The numbers of each complex's members, as far as the network has them."""
    if network.nodes is None:
        return {}
    index, complexes = network.index, network.nodes[network.nodes["kind"] == "complex"]
    return {
        index[node]: np.array([index[each] for each in members.split("|") if each in index], int)
        for node, members in zip(complexes["id"], complexes["members"], strict=True)
        if node in index
    }


def describe_nodes(network: Network, ids: Sequence[str]) -> pd.DataFrame:
    """The columns kind and members for these ids. Only a complex has members, as symbols."""
    known = _descriptions(network.original)
    kinds, members = ([known.get(each, ("protein", ""))[at] for each in ids] for at in (0, 1))
    lists = (text.split("|") if text else [] for text in members)
    return pd.DataFrame({"kind": pd.array(kinds, str), "members": np.fromiter(lists, object)})


@per_network
def _descriptions(network: Network) -> dict[str, tuple[str, str]]:
    if network.nodes is None:
        return {}
    rows = network.nodes[["id", "kind", "member_symbols"]].itertuples(index=False)
    return {node: (kind, symbols) for node, kind, symbols in rows}
