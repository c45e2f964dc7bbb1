"""Regulons: their table as given for the workers, and REGULATES relationships for Cypher."""

from pathlib import Path

import numpy as np
import pandas as pd

from pathloom.errors import counted
from pathloom.formats.regulons import read_regulons
from pathloom.model.regulons import Regulons
from pathloom.model.sites import split_site
from pathloom.names import Names
from pathloom.names.loading import check_fit
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.loaders.reading import reading_model, reading_of
from pathloom_service.datasets.loaders.registry import (
    Content,
    Loader,
    Name,
    ReplaceableOptions,
    describe_proteins,
    only,
    stem,
)
from pathloom_service.store.datasets import Writer


class RegulonOptions(ReplaceableOptions, reading_model("regulons")):  # type: ignore[misc]
    name: Name | None = None
    """What jobs will call them; by default the file's name."""


def read(files: list[Path], options: RegulonOptions, catalog: Catalog) -> Content:
    given = read_regulons(only(files), organism=options.organism, **reading_of(options, "regulons"))
    name, names = options.name or stem(files[0]), catalog.names(options.organism)
    joined = given
    if names:
        check_fit(given.regulators, names, options.organism, files[0].name)
        joined = given.renamed(lambda labels: names.identify(labels, report=given.report))
    size = f"{counted(len(given.regulators), 'regulator')}, {counted(len(given), 'pair')}"
    return Content(
        name,
        {"regulons": given.table},
        given.report,
        f"{size} with {given.target_kind}",
        lambda writer: _write_graph(writer, name, joined, names),
    )


def _write_graph(writer: Writer, name: str, regulons: Regulons, names: Names) -> None:
    rows = regulons.table.assign(site="", sign=np.sign(regulons.table["weight"]).astype(int))
    if regulons.target_kind == "sites":
        rows[["target", "site"]] = pd.DataFrame(map(split_site, rows["target"].tolist()))
    for column in ("site", "references"):
        rows[column] = rows[column].where(rows[column] != "")
    ids = {*regulons.regulators, *rows["target"].unique()}
    nodes = writer.nodes("merge_proteins", describe_proteins(ids, names), "proteins")
    ends = {"regulator": nodes, "target": nodes}
    writer.rows("create_regulations", rows, "regulons", ends, regulons=name)


LOADER = Loader(
    "regulons",
    "Transcription factors with their target genes, or kinases with their sites.",
    RegulonOptions,
    read,
)
