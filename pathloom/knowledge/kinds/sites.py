"""Phosphosites with their sequence windows and their effects on their own proteins."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.signor import read_signor
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.site_nodes import renamed_sites, site_nodes, windows_of
from pathloom.knowledge.sources import Dataset, Source
from pathloom.names import Names


class Sites(DatasetKind):
    """What phosphorylation at each site does to its protein, from a table in SIGNOR's columns."""

    name = "sites"
    usual = ("signor",)
    writes = (("Protein", "HAS_SITE", "Site"),)

    def read(self, files: list[Path], options: NamedOptions, source: Source) -> Content:
        sites = read_signor(files[0], names=names_of(source, options.organism)).sites
        if sites.empty:
            raise InputError(f"{files[0].name} has no phosphorylation of a known residue.")
        return Content({"sites": sites}, f"{len(sites):,} phosphosites")

    def onto(self, value: pd.DataFrame, knowledge: Knowledge) -> pd.DataFrame:
        return renamed_sites(value, knowledge.identify)

    def graph(self, dataset: Dataset, names: Names) -> Iterator[Nodes | Links]:
        sites = renamed_sites(self.open(dataset), names.identify)
        windows = windows_of(sites)
        yield site_nodes(windows, windows, names)
        links = {"tail": sites["protein"], "head": list(windows), "effect": sites["effect"]}
        yield Links("HAS_SITE", pd.DataFrame(links), {"sites": dataset.name})
