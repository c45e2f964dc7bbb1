"""A library of measured responses to known perturbations."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from pathloom.errors import InputError, counted
from pathloom.formats.responses import read_responses
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind
from pathloom.knowledge.sources import Dataset, Source
from pathloom.model.responses import Responses


class ResponseLibraries(DatasetKind):
    """The genes that went up and down after known perturbations (GMT), for finding causes."""

    name = "responses"
    files = "several"
    usual = ("enrichr",)

    def read(self, files: list[Path], options: NamedOptions, source: Source) -> Content:
        responses = read_responses(*files)
        genes = responses.genes["gene"].cat
        tables = {
            "experiments": responses.experiments,
            "names": pd.DataFrame({"gene": genes.categories}),
            "genes": responses.genes.assign(gene=genes.codes),
        }
        return Content(tables, counted(len(responses), "experiment"), responses.report)

    def open(self, dataset: Dataset) -> Responses:
        rows = dataset.table("genes")
        genes = pd.Categorical.from_codes(rows["gene"], pd.Index(dataset.table("names")["gene"]))
        return Responses(dataset.table("experiments"), rows.assign(gene=genes))

    def onto(self, value: Responses, knowledge: Knowledge) -> Responses:
        if not isinstance(value, Responses):
            raise InputError("Give the responses as `pathloom.read_responses(file)` returns them.")
        return value.renamed(knowledge.identify) if knowledge.names else value

    def combine(self, values: Mapping[str, Responses]) -> Responses:
        first, *others = values.values()
        return Responses.joined([first, *others]) if others else first
