"""Collections of gene sets."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from pathloom.errors import counted
from pathloom.formats.gmt import read_gene_sets
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind
from pathloom.knowledge.sources import Dataset, Source

Sets = Mapping[str, frozenset[str]]


class GeneSets(DatasetKind):
    """Gene sets (GMT), for methods and for enrichment."""

    name = "gene-sets"
    usual = ("reactome",)

    def read(self, files: list[Path], options: NamedOptions, source: Source) -> Content:
        table, report = read_gene_sets(files[0])
        return Content({"sets": table}, counted(table["set"].nunique(), "set"), report)

    def open(self, dataset: Dataset) -> pd.DataFrame:
        return dataset.table("sets")

    def onto(self, value: pd.DataFrame | Sets, knowledge: Knowledge) -> Sets:
        if isinstance(value, pd.DataFrame):
            members = value["protein"].to_numpy(object)
            value = {name: members[rows] for name, rows in value.groupby("set").indices.items()}
        ids = knowledge.identify(sorted(set().union(*value.values())))
        return {name: frozenset(map(ids.__getitem__, each)) for name, each in value.items()}

    def combine(self, values: Mapping[str, Sets]) -> Sets:
        """A name that an earlier collection has too gets its own collection's before it."""
        sets: dict[str, frozenset[str]] = {}
        for collection, own in values.items():
            sets |= {f"{collection}:{name}" if name in sets else name: own[name] for name in own}
        return sets
