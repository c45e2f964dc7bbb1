"""The databases and publications behind a result's interactions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pathloom.model.network import Ints, Network, per_network
from pathloom.model.pairs import ENDS, as_pairs, find_proteins

EVIDENCE_COLUMNS = ["evidence", "publications"]


def evidence_for(edges: pd.DataFrame, interactions: pd.DataFrame | None) -> pd.DataFrame:
    """What an interactome's table says of each row's pair, in either direction."""
    found = pd.DataFrame(index=edges.index)
    if interactions is None:
        return found
    proteins = {*edges["tail"].tolist(), *edges["head"].tolist()}
    nearby = interactions[interactions["tail"].isin(proteins) & interactions["head"].isin(proteins)]
    wanted = as_pairs(edges)
    nearby = nearby[as_pairs(nearby).isin(wanted)]
    for column in nearby.columns.intersection(EVIDENCE_COLUMNS):
        cells = nearby[column].astype(object).fillna("").set_axis(as_pairs(nearby))
        cells = cells[~cells.reset_index().duplicated().to_numpy()]
        # Most pairs have one text, and so need no grouping.
        several = cells.index.duplicated(keep=False)
        united = cells[several].groupby(level=ENDS).agg(_union)
        merged = pd.concat([cells[~several].map(lambda text: _union([text])), united])
        found[column] = merged.reindex(wanted, fill_value="").to_numpy(object)
    return found.astype(str)


def evidence_of_arc(network: Network, tail: str, head: str) -> list[list[str]] | None:
    """The evidence and the publications for one direction of a pair; None if it is no arc."""
    if tail not in network.index or head not in network.index:
        return None
    arc = network.find_arcs(np.array(network.index[tail]), np.array(network.index[head]))
    if arc < 0:
        return None
    table = network.interactions
    if table is None:
        return [[] for _ in EVIDENCE_COLUMNS]
    own = rows_of_arc(network, int(arc))
    cells = (
        [column[row] for row in own] if len(column) else [] for column in _columns(network.original)
    )
    return [
        sorted({item for cell in each if isinstance(cell, str) for item in cell.split("|")} - {""})
        for each in cells
    ]


@per_network
def _columns(network: Network) -> list[Any]:
    assert network.interactions is not None
    table = network.interactions
    return [table[name].array if name in table else [] for name in EVIDENCE_COLUMNS]


def rows_of_arc(network: Network, arc: int) -> list[int]:
    """The rows of the network's ``interactions`` that give an arc. The arc -1 has none."""
    arcs, rows = _rows_by_arc(network.original)
    own: list[int] = rows[slice(*np.searchsorted(arcs, [max(arc, 0), arc + 1]))].tolist()
    return own


@per_network
def _rows_by_arc(network: Network) -> tuple[Ints, Ints]:
    """Arcs in rising order, each once for every row of the network's table that gives it."""
    assert network.interactions is not None
    tails, heads = (find_proteins(network, network.interactions[end]) for end in ("tail", "head"))
    rows = np.flatnonzero((tails >= 0) & (heads >= 0))
    undirected = rows[~network.interactions["directed"].to_numpy(bool)[rows]]
    arcs = network.find_arcs(
        np.concatenate([tails[rows], heads[undirected]]),
        np.concatenate([heads[rows], tails[undirected]]),
    )
    order = np.argsort(arcs)
    return arcs[order], np.concatenate([rows, undirected])[order]


def _union(texts: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(item for text in texts for item in text.split("|") if item))
