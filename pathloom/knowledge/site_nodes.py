"""Phosphosites as nodes of the graph, where what is known of one meets what was measured."""

from collections.abc import Callable, Iterable, Mapping

import pandas as pd

from pathloom.knowledge.graph import Nodes
from pathloom.model.sites import split_site
from pathloom.names import Names


def site_nodes(labels: Iterable[str], windows: Mapping[str, str], names: Names) -> Nodes:
    """A node for each label, such as ``P28482_T185``. With no ``windows``, it keeps its own."""
    ids = list(dict.fromkeys(labels))
    table = pd.DataFrame(map(split_site, ids), columns=["protein", "name"], dtype=str)
    proteins = table["protein"].unique().tolist()
    symbols = {each: names.symbol(each) or each for each in proteins}
    table = table.assign(
        symbol=table["protein"].map(symbols),
        residue=table["name"].str.extract(r"(^[A-Z](?=\d)|[sty])", expand=False).str.upper(),
        position=table["name"].str.extract(r"(\d+)", expand=False).astype("Int64"),
    )
    table.insert(0, "id", ids)
    if windows:
        table["window"] = [windows.get(label) or None for label in ids]
    return Nodes("Site", table)


def renamed_sites(
    sites: pd.DataFrame, identify: Callable[[list[str]], Mapping[str, str]]
) -> pd.DataFrame:
    """A table of protein and site under other ids, with each site once."""
    ids = identify(sites["protein"].unique().tolist())
    sites = sites.assign(protein=sites["protein"].map(ids))
    return sites.drop_duplicates(["protein", "site"], ignore_index=True)


def windows_of(sites: pd.DataFrame) -> dict[str, str]:
    """Each site's window by its label, from a table of protein, site and window."""
    labels = sites["protein"] + "_" + sites["site"]
    return dict(zip(labels.tolist(), sites["window"].tolist(), strict=True))
