"""A saved list of proteins. Names are kept as given, and get their verdicts in each job."""

from pathlib import Path

import pandas as pd

from pathloom.errors import counted
from pathloom.formats.lists import read_list
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.knowledge.content import Content, LoadOptions, Name
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.sources import Dataset, Source
from pathloom.model.protein_values import Values, strongest


class ListOptions(LoadOptions, reading_model("list")):  # type: ignore[misc]
    name: Name | None = None
    """Jobs refer to it as list:NAME. `receptors` and `regulators` find pathways' terminals."""


class Lists(DatasetKind):
    """A list of proteins, to use as list:NAME."""

    name = "list"
    options = ListOptions
    kept = 64

    def read(self, files: list[Path], options: ListOptions, source: Source) -> Content:
        names = names_of(source, options.organism)
        found = read_list(files[0], names=names, **reading_of(options, "list"))
        table = pd.DataFrame({"name": found.names})
        if found.values is not None:
            table["weight"] = pd.Series(found.values, dtype=float)
        for verdict in names.resolve(found.names) if names else ():
            found.report.count(f"names with the verdict {verdict.verdict}", 1)
        return Content({"list": table}, counted(len(table), "name"), found.report)

    def open(self, dataset: Dataset) -> Values:
        table = dataset.table("list").reindex(columns=["name", "weight"])
        return dict(table.astype(object).where(table.notna(), None).to_numpy())

    def onto(self, value: Values, knowledge: Knowledge) -> Values:
        return strongest(
            (protein, value[each.given])
            for each in knowledge.resolve(value)
            for protein in each.proteins or [each.protein or each.given]
        )
