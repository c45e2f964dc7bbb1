"""An expression matrix, with its probe table if it needs one."""

from pathlib import Path

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.expression import read_expression
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.sources import Dataset, Datasets, Source


class ExpressionOptions(NamedOptions, reading_model("expression")):  # type: ignore[misc]
    pass


class Expression(DatasetKind):
    """An expression matrix: TSV, CSV, XLSX, PCL, GCT or a GEO series matrix."""

    name = "expression"
    options = ExpressionOptions
    files = "several"
    second_file = ("probes", "A table from probes to genes.")
    kept = 2

    def read(self, files: list[Path], options: ExpressionOptions, source: Source) -> Content:
        if len(files) > 2:
            raise InputError("Give the matrix, and then its probe table if it has one.")
        matrix, report = read_expression(
            files[0],
            probes=files[1] if files[1:] else None,
            names=names_of(source, options.organism),
            **reading_of(options, "expression"),
        )
        tables = {
            "genes": pd.DataFrame({"gene": matrix.index}),
            "samples": pd.DataFrame({"sample": matrix.columns}),
            # Samples' names may repeat, which those of stored columns may not.
            "values": pd.DataFrame(matrix.to_numpy()).rename(columns=str),
        }
        size = f"{matrix.index.nunique():,} genes, {matrix.shape[1]:,} samples"
        return Content(tables, size, report)

    def open(self, dataset: Dataset) -> pd.DataFrame:
        genes, samples = dataset.table("genes")["gene"], dataset.table("samples")["sample"]
        return pd.DataFrame(dataset.table("values").to_numpy(), pd.Index(genes), samples.tolist())

    def onto(self, value: pd.DataFrame, knowledge: Knowledge) -> pd.DataFrame:
        return value.set_axis(knowledge.respell(value.index.tolist())) if knowledge.names else value

    def default(self, knowledge: Knowledge) -> Datasets:
        """No matrix is of every member's cells, so a job names its own."""
        return ()
