"""Phosphosites with their sequence windows and their effects on their own proteins."""

from pathlib import Path

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.signor import read_signor
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.sources import Source


class Sites(DatasetKind):
    """What phosphorylation at each site does to its protein, from a table in SIGNOR's columns."""

    name = "sites"
    usual = ("signor",)

    def read(self, files: list[Path], options: NamedOptions, source: Source) -> Content:
        sites = read_signor(files[0], names=names_of(source, options.organism)).sites
        if sites.empty:
            raise InputError(f"{files[0].name} has no phosphorylation of a known residue.")
        return Content({"sites": sites}, f"{len(sites):,} phosphosites")

    def onto(self, value: pd.DataFrame, knowledge: Knowledge) -> pd.DataFrame:
        ids = knowledge.identify(value["protein"].unique().tolist())
        sites = value.assign(protein=value["protein"].map(ids))
        return sites.drop_duplicates(["protein", "site"], ignore_index=True)
