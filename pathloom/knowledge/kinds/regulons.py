"""Regulators with their target genes or sites."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from pathloom.errors import InputError, NotFoundError, counted
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.formats.regulons import read_regulons
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.filters import Restriction
from pathloom.knowledge.graph import Links
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of, opened
from pathloom.knowledge.sources import Dataset, Datasets, Source
from pathloom.model.regulons import Regulons
from pathloom.model.sites import split_site
from pathloom.names import Names
from pathloom.names.loading import check_fit


class RegulonOptions(NamedOptions, reading_model("regulons")):  # type: ignore[misc]
    pass


class RegulonTables(DatasetKind):
    """Transcription factors with their target genes, or kinases with their sites."""

    name = "regulons"
    options = RegulonOptions
    usual = ("collectri",)
    writes = (("Protein", "REGULATES", "Protein"),)

    def read(self, files: list[Path], options: RegulonOptions, source: Source) -> Content:
        organism, reading = options.organism, reading_of(options, "regulons")
        given = read_regulons(files[0], organism=organism, **reading)
        if names := names_of(source, organism):
            check_fit(given.regulators, names, organism, files[0].name)
            given.renamed(lambda labels: names.identify(labels, report=given.report))
        return regulon_content(given)

    def open(self, dataset: Dataset) -> Regulons:
        return Regulons.from_table(dataset.table("regulons"))

    def onto(self, value: Regulons, knowledge: Knowledge) -> Regulons:
        if not isinstance(value, Regulons):
            raise InputError("Give the regulons as `pathloom.read_regulons(file)` returns them.")
        return value.renamed(knowledge.identify) if knowledge.names else value

    def combine(self, values: Mapping[str, Regulons]) -> Regulons:
        """A lab's libraries of kinases add to the public one, and overrule it."""
        if len(values) == 1 or any(each.target_kind != "sites" for each in values.values()):
            return cast(Regulons, super().combine(values))
        tables = (_with_windows(values[name]) for name in sorted(values, key="signor".__eq__))
        return Regulons.from_table(pd.concat(tables).drop_duplicates(["regulator", "target"]))

    def restrict(self, value: Regulons, restriction: Restriction) -> Regulons:
        """A regulator that is left out gets no score. Its own gene is still a measurement."""
        allowed = np.array(value.regulators, object)[restriction.allows(value.regulators)]
        return replace(value, table=value.table[value.table["regulator"].isin(allowed)])

    def default(self, knowledge: Knowledge) -> Datasets:
        return with_targets(knowledge, "genes")

    def graph(self, dataset: Dataset, names: Names) -> Iterator[Links]:
        regulons = self.open(dataset).renamed(names.identify) if names else self.open(dataset)
        rows = regulons.table.assign(site="", sign=np.sign(regulons.table["weight"]).astype(int))
        if regulons.target_kind == "sites":
            rows[["target", "site"]] = pd.DataFrame(map(split_site, rows["target"].tolist()))
        for column in ("site", "references"):
            rows[column] = rows[column].where(rows[column] != "")
        rows = rows.rename(columns={"regulator": "tail", "target": "head"})
        yield Links("REGULATES", rows, {"regulons": dataset.name})


def regulon_content(regulons: Regulons) -> Content:
    size = f"{counted(len(regulons.regulators), 'regulator')}, {counted(len(regulons), 'pair')}"
    tables = {"regulons": _with_windows(regulons)}
    return Content(tables, f"{size} with {regulons.target_kind}", regulons.report)


def _with_windows(regulons: Regulons) -> pd.DataFrame:
    table, windows = regulons.table, regulons.windows
    return table.assign(window=table["target"].map(windows).fillna("")) if windows else table


def with_targets(knowledge: Knowledge, target_kind: str) -> Datasets:
    """The default among the regulons whose targets are "genes", or "sites"."""
    for name in (*RegulonTables.usual, ""):
        loaded = knowledge.source.all("regulons", knowledge.organism, name)
        if fitting := tuple(each for each in loaded if opened(each).target_kind == target_kind):
            return fitting
    return ()


def regulons_for(knowledge: Knowledge, target_kind: str, named: str | None = None) -> Regulons:
    """The named regulons, or the default ones with such targets."""
    names = [named] if named else [each.name for each in with_targets(knowledge, target_kind)]
    if not names:
        raise NotFoundError(
            f"No regulons of {knowledge.organism} {target_kind} are loaded. `pathloom load "
            "regulons FILE` loads those of transcription factors or kinases, and `pathloom load "
            "dataset human` the public ones."
        )
    return knowledge.get("regulons", names)
