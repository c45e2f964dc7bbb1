"""Expression in tissues and cell lines, which jobs name as their context."""

from pathlib import Path

import numpy as np
import pandas as pd

from pathloom.formats.atlas import read_atlas
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.sources import Dataset, Source


class Atlas(DatasetKind):
    """Tissues and cell lines for `context`, in the layouts of the Human Protein Atlas."""

    name = "atlas"
    files = "several"
    kept = 2

    def read(self, files: list[Path], options: NamedOptions, source: Source) -> Content:
        levels = read_atlas(*files, names=names_of(source, options.organism))
        tables = {
            "genes": pd.DataFrame({"gene": levels.index}),
            "samples": pd.DataFrame({"sample": levels.columns}),
            "values": pd.DataFrame(levels.to_numpy()).rename(columns=str),
        }
        return Content(tables, f"{len(levels):,} proteins, {levels.shape[1]:,} cell types")

    def open(self, dataset: Dataset) -> pd.DataFrame:
        genes, samples = dataset.table("genes")["gene"], dataset.table("samples")["sample"]
        values = dataset.table("values").to_numpy(np.float32)
        return pd.DataFrame(values, pd.Index(genes), samples.tolist())
