"""Compounds with the proteins that they inhibit or activate."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from pathloom.errors import InputError, counted
from pathloom.formats.compounds import read_compounds
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.sources import Dataset, Source
from pathloom.model.compounds import Compounds
from pathloom.names import Names


class CompoundOptions(NamedOptions, reading_model("compounds")):  # type: ignore[misc]
    pass


class CompoundTables(DatasetKind):
    """Compounds with their targets and actions, such as Guide to Pharmacology's interactions."""

    name = "compounds"
    options = CompoundOptions
    usual = ("guide-to-pharmacology",)
    writes = (("Compound", "ACTS_ON", "Protein"),)

    def read(self, files: list[Path], options: CompoundOptions, source: Source) -> Content:
        names, reading = names_of(source, options.organism), reading_of(options, self.name)
        given = read_compounds(files[0], names, organism=options.organism, **reading)
        compounds, targets = given.table[["compound", "target"]].nunique()
        size = f"{counted(compounds, 'compound')}, {counted(targets, 'target')}"
        return Content({self.name: given.table}, size, given.report)

    def open(self, dataset: Dataset) -> Compounds:
        return Compounds(dataset.table(self.name))

    def onto(self, value: Compounds, knowledge: Knowledge) -> Compounds:
        if not isinstance(value, Compounds):
            raise InputError("Give the compounds as `pathloom.read_compounds(file)` returns them.")
        return value.renamed(knowledge.identify) if knowledge.names else value

    def combine(self, values: Mapping[str, Compounds]) -> Compounds:
        first, *others = values.values()
        tables = [each.table for each in (first, *others)]
        return Compounds.from_table(pd.concat(tables)) if others else first

    def graph(self, dataset: Dataset, names: Names) -> Iterator[Nodes | Links]:
        compounds = self.open(dataset).renamed(names.identify) if names else self.open(dataset)
        rows = compounds.table.rename(columns={"compound": "tail", "target": "head"})
        each = rows.drop_duplicates("tail")
        yield Nodes("Compound", each[["tail", "type"]].rename(columns={"tail": "id"}))
        rows["references"] = rows["references"].where(rows["references"] != "")
        yield Links("ACTS_ON", rows.drop(columns="type"), {"compounds": dataset.name})
