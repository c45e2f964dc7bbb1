"""Gather a table's columns of names into the long normal form."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.errors import InputError, listed
from pathloom.formats.tables.coded import Coded
from pathloom.model.network import Mask
from pathloom.names.index import COLUMNS
from pathloom.organisms import TAXA, organism_named
from pathloom.report import Report


@dataclass
class Collector:
    """The names found so far in one file, for one organism."""

    file: str
    organism: str | None
    report: Report = field(default_factory=Report)
    parts: list[pa.Table] = field(default_factory=list)

    def rows_of_organism(self, stated: Coded) -> Mask:
        """The rows of the organism, which is the file's commonest unless one was given."""
        organisms = stated.map(organism_named)
        present = sorted(set(organisms.distinct()) - {""})
        if not present:
            return np.ones(len(stated), bool)
        chosen = self.organism or ""
        # An organism with no known taxon id can only be the file's own, if that is unknown too.
        if chosen not in present:
            chosen = max(present, key=lambda name: organisms.equals(name).sum())
            if self.organism in TAXA:
                raise InputError(
                    f"{self.file} holds names for {listed(present)}, and none for "
                    f"{self.organism}. Give the right --organism."
                )
        self.organism = self.organism or chosen
        rows = organisms.equals(chosen) | organisms.equals("")
        self.report.count("rows of other organisms left out", int(np.count_nonzero(~rows)))
        return rows

    def add(
        self, proteins: Coded, names: Coded, kind: str, standing: Coded, split: str | None = None
    ) -> None:
        """Give each row's protein that row's name, or its names if ``split`` separates several."""
        rows, texts = np.arange(len(names)), names.to_arrow()
        if split:
            rows, texts = exploded(names, split)
        part = pa.table(
            {
                "protein": proteins[rows].to_arrow(),
                "name": texts,
                "kind": pa.repeat(kind, len(rows)),
                "standing": standing[rows].to_arrow(),
            }
        )
        blank = pa.array(["", "-", "NA", "NaN", "#N/A"])
        self.parts.append(
            part.filter(~pc.field("protein").isin(blank) & ~pc.field("name").isin(blank))
        )

    def finish(self) -> pd.DataFrame:
        keys = list(COLUMNS[:-1])
        table = pa.concat_tables(self.parts).group_by(keys, use_threads=False).aggregate([])
        if not pc.any(pc.not_equal(table["kind"], "id")).as_py():
            raise InputError(f"{self.file} has no names for any protein. Check its columns.")
        table = table.sort_by([(key, "ascending") for key in keys])
        frame = table.to_pandas().assign(organism=self.organism or "")
        self.report.count("proteins", frame["protein"][frame["kind"] == "id"].nunique())
        for kind, what in (("symbol", "symbols"), ("key", "other ids"), ("alias", "aliases")):
            self.report.count(what, (frame["kind"] == kind).sum())
        return frame


def exploded(cells: Coded, split: str) -> tuple[np.ndarray, pa.Array]:
    """The items of cells that hold several, and the row of each."""
    lists = pc.split_pattern_regex(cells.texts, split).take(cells.codes)
    return pc.list_parent_indices(lists).to_numpy(), pc.utf8_trim_whitespace(lists.flatten())
