"""The signs that members have confirmed at the bench, which overrule the public knowledge."""

import numpy as np
import pandas as pd

from pathloom.errors import listed
from pathloom.model.network import Network
from pathloom.names import Names

MOST_NAMED = 10
_PAIR = ["protein", "partner"]


def standing_corrections(observations: pd.DataFrame) -> pd.DataFrame:
    """The observations with a sign, but for those whose author has since said otherwise.

    >>> seen = {"protein": "A", "partner": "B", "outcome": "confirmed", "author": "x"}
    >>> standing_corrections(pd.DataFrame({**seen, "sign": [1, -1, 0]})).sign.tolist()
    [-1]
    """
    standing: dict[tuple[str, str, str], int] = {}
    rows = observations[[*_PAIR, "author", "outcome", "sign"]].itertuples(index=False)
    for row, (tail, head, author, outcome, sign) in enumerate(rows):
        if sign:
            standing[tail, head, author] = row
        elif outcome == "refuted":
            standing.pop((tail, head, author), None)
            standing.pop((head, tail, author), None)
    return observations.iloc[sorted(standing.values())]


def corrected(network: Network, corrections: pd.DataFrame) -> Network:
    """The network with these signs, at its best weight. One that members differ on is disputed."""
    table = _interactions(network)
    by_pair = corrections.groupby(_PAIR)
    said = pd.DataFrame({"sign": by_pair["sign"].last(), "disputed": by_pair["sign"].nunique() > 1})
    said = said.rename_axis(["tail", "head"]).reset_index()
    said["authors"] = [_credit(authors) for _, authors in by_pair["author"]]
    is_corrected = table.set_index(["tail", "head"]).index.isin(
        said.set_index(["tail", "head"]).index
    )
    is_corrected &= table["directed"].to_numpy(bool)
    known = table[is_corrected].drop_duplicates(["tail", "head"])
    rows = said.merge(known.drop(columns=["sign", "disputed"]), how="left")
    blanks = {name: type(table[name].iloc[0])() for name in table}
    rows = rows.fillna(blanks).assign(
        confidence=network.confidence.max(), cost=network.cost.min(), directed=True
    )
    rows["evidence"] = (rows["authors"] + "|" + rows["evidence"]).str.strip("|")
    table = pd.concat([table[~is_corrected], rows[table.columns]], ignore_index=True).astype(
        table.dtypes
    )
    whole = Network.from_table(table, interactions=table, nodes=network.nodes, names=network.names)
    # The table may have rows that the network has since lost.
    kept = network.arcs_like(whole) >= 0
    kept[whole.find_arcs(*(whole.numbers(said[end]) for end in ("tail", "head")))] = True
    return whole.restrict(arcs=kept)


def describe_corrections(corrections: pd.DataFrame, names: Names) -> str:
    rows = corrections[::-1][[*_PAIR, "sign", "author"]].itertuples(index=False)
    said = (
        f"{names.symbol(tail) or tail} {'activates' if sign > 0 else 'inhibits'} "
        f"{names.symbol(head) or head}" + f" ({author})" * bool(author)
        for tail, head, sign, author in rows
    )
    return f"The lab's corrections were used: {listed(said, MOST_NAMED)}."


def _credit(authors: pd.Series) -> str:
    return "|".join(f"correction by {each or 'the lab'}" for each in dict.fromkeys(authors))


def _interactions(network: Network) -> pd.DataFrame:
    table = network.interactions
    if table is None:
        arcs = np.concatenate([np.arange(network.arc_count), np.flatnonzero(network.both_signs)])
        ends = {"tail": network.ids[network.tails], "head": network.ids[network.heads]}
        names = ("confidence", "cost", "directed", "sign", "disputed", "transcriptional")
        table = pd.DataFrame(ends | {name: getattr(network, name) for name in names}).iloc[arcs]
        table.loc[network.both_signs[arcs], "sign"] = np.repeat(
            np.array([1, -1], np.int8), network.both_signs.sum()
        )
    lacking = {"disputed": False, "evidence": "", "publications": "", "sign": 0}
    return table.assign(**{name: blank for name, blank in lacking.items() if name not in table})
