"""A lab's own experiment. It is uploaded once, and jobs name it."""

import re
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.errors import LimitError
from pathloom.formats import experiment_files
from pathloom.formats.option_models import reading_model
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.kinds.sites import Sites
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of, opened
from pathloom.knowledge.site_nodes import renamed_sites, site_nodes, windows_of
from pathloom.knowledge.sources import Dataset, Datasets, Given, Source
from pathloom.model.experiment import Experiment
from pathloom.model.measurements import Measurements
from pathloom.model.site_matching import match_sites
from pathloom.model.sites import split_site
from pathloom.names import Names

MOST_VALUES, MOST_CONTRASTS = 20_000_000, 1000
# The graph gets this many of an experiment's values, those furthest from zero in each contrast.
MOST_IN_GRAPH = 50_000


class Design(reading_model("measurements")):  # type: ignore[misc]
    """How an experiment's files are read, and what was done in it."""

    cell_type: str = Field("", max_length=200)
    """The cells or tissue, such as HeLa."""
    perturbation: str = Field("", max_length=200)
    """What was done to them, such as EGF."""
    dose: str = Field("", max_length=200)
    """How much of it, such as 100 ng/ml."""
    times: list[str] | None = None
    """The time of each contrast, in their order, unless their titles say."""
    replicates: bool = True
    """Average the columns that are replicates."""


class ExperimentOptions(NamedOptions, Design):
    pass


class Experiments(DatasetKind):
    """An experiment: its tables of RNA, of phosphosites or of a screen, with their contrasts."""

    name = "experiment"
    options = ExperimentOptions
    files = "several"
    kept = 2
    writes = (("Experiment", "MEASURED", "Protein"), ("Experiment", "MEASURED_SITE", "Site"))

    def read(self, files: list[Path], options: ExperimentOptions, source: Source) -> Content:
        if files[0].suffix == experiment_files.SUFFIX:
            experiment = experiment_files.read_packed(files[0])
        else:
            design = options.model_dump(include=set(Design.model_fields), exclude_none=True)
            names = names_of(source, options.organism)
            experiment = experiment_files.as_experiment(files, names=names, **design)
        return experiment_content(experiment, options.name)

    def open(self, dataset: Dataset) -> Experiment:
        return experiment_files.from_tables(dataset.table)

    def default(self, knowledge: Knowledge) -> Datasets:
        return ()

    def graph_in(self, source: Source, dataset: Dataset) -> Iterator[Nodes | Links]:
        if not dataset.table("facts")["in_graph"].iloc[0]:
            return
        experiment = self.open(dataset)
        stated = {
            name: getattr(experiment, name) or None
            for name in ("name", "cell_type", "perturbation", "dose")
        }
        yield Nodes("Experiment", pd.DataFrame([{"id": dataset.name, **stated}]))
        names = names_of(source, dataset.organism)
        most = MOST_IN_GRAPH // (1 if is_whole_in_graph(dataset) else len(experiment.contrasts))
        for table in experiment.measurements.values():
            rows = _strongest(table, most).assign(tail=dataset.name)
            if table.holds == "sites":
                yield from _sites(
                    rows, table.windows, _known_sites(source, dataset.organism), names
                )
                continue
            ids = names.identify(typed := rows.pop("name").tolist())
            rows["head"] = [ids[each] for each in typed]
            yield Links("MEASURED", rows, known_only=True)


@lru_cache(10_000)
def is_whole_in_graph(dataset: Dataset) -> bool:
    return bool(dataset.table("facts")["values"].iloc[0] <= MOST_IN_GRAPH)


def rows_by_protein(table: Measurements, source: Source, organism: str) -> pd.DataFrame:
    """The ``protein`` and ``site`` of each row of a table, as the graph has them."""
    typed, names = table.values.index.tolist(), names_of(source, organism)
    if table.holds == "sites":
        labels = _site_labels(typed, table.windows, _known_sites(source, organism), names)
        return pd.DataFrame((split_site(labels[e]) for e in typed), columns=["protein", "site"])
    ids = names.identify(typed)
    return pd.DataFrame({"protein": [ids[each] for each in typed], "site": None})


def _site_labels(
    typed: list[str], windows: Mapping[str, str], known: Mapping[str, str], names: Names
) -> Mapping[str, str]:
    ids = names.identify(split_site(each)[0] for each in typed)
    return match_sites(typed, windows, known, ids).labels


def _known_sites(source: Source, organism: str) -> dict[str, str]:
    """The window of each site in the public dataset, or else in the lab's own."""
    datasets = source.all("sites", organism, Sites.usual[0]) or source.all("sites", organism)
    tables = (renamed_sites(opened(each), names_of(source, organism).identify) for each in datasets)
    return {label: window for each in tables for label, window in windows_of(each).items()}


def _sites(
    rows: pd.DataFrame, windows: Mapping[str, str], known: Mapping[str, str], names: Names
) -> Iterator[Nodes | Links]:
    """Each value reaches its site, in the known numbering, and its protein."""
    typed = rows["name"].unique().tolist()
    labels = _site_labels(typed, windows, known, names)
    own = {labels[each]: windows.get(each, "") for each in typed if split_site(each)[1]}
    # A known site keeps the window that its dataset gave it.
    new = {label: window for label, window in own.items() if window and label not in known}
    yield site_nodes(own.keys() - new.keys(), {}, names)
    yield site_nodes(new, new, names)
    rows = rows.assign(head=[labels[each] for each in rows["name"].tolist()])
    yield Links(
        "MEASURED_SITE", rows[rows["head"].isin(list(own))].rename(columns={"name": "given"})
    )
    rows[["head", "site"]] = pd.DataFrame(map(split_site, rows["head"].tolist()))
    yield Links("MEASURED", rows.drop(columns="name"), known_only=True)


def _strongest(table: Measurements, most: int) -> pd.DataFrame:
    """Contrast, name, value, kind and p of the values furthest from zero in each contrast."""
    values = table.values.to_numpy()
    order = np.argsort(-np.abs(values), axis=0, kind="stable")[:most]
    columns, places = np.nonzero(~np.isnan(np.take_along_axis(values, order, axis=0)).T)
    rows, titles = order[places, columns], table.values.columns
    found = {
        "contrast": titles[columns],
        "name": table.values.index[rows],
        "value": values[rows, columns],
        "kind": titles.map(table.kinds)[columns],
        "p": np.nan if table.p_values is None else table.p_values.to_numpy()[rows, columns],
    }
    return pd.DataFrame(found)


def experiment_content(
    experiment: Experiment, name: str | None = None, in_graph: bool = True
) -> Content:
    experiment = replace(experiment, name=name or experiment.name)
    contrasts = len(experiment.contrasts)
    values = sum(int(each.values.count().sum()) for each in experiment.measurements.values())
    size = f"{values:,} values in {contrasts:,} contrast{'s' * (contrasts != 1)}"
    if contrasts > MOST_CONTRASTS or values > MOST_VALUES:
        raise LimitError(
            f"The experiment has {size}, and a lab stores {MOST_VALUES:,} in {MOST_CONTRASTS:,}. "
            "Choose some contrasts, or use the library."
        )
    plain = re.sub(r"[/:,\x00-\x1f]", "-", experiment.name)[:90].strip(". ") or "experiment"
    tables = experiment_files.tables_of(experiment)
    tables["facts"] = tables["facts"].assign(in_graph=in_graph, values=values)
    return Content(tables, size, experiment.report, plain)


def attached(
    knowledge: Knowledge, request: dict[str, Any], field: str
) -> tuple[Knowledge, dict[str, Any]]:
    """For a call in the library: its knowledge with its table, and its request with the name."""
    given = request[field]
    if isinstance(given, str) and knowledge.source.scan("experiment", knowledge.organism, given):
        return knowledge, request
    design = {
        name: request[name] for name in Design.model_fields.keys() & request.keys() - {"contrast"}
    }
    experiment = experiment_files.as_experiment(given, names=knowledge.names, **design)
    knowledge = copy(knowledge)
    knowledge.source = copy(knowledge.source)
    held = Given.of("experiment", experiment.name, experiment)
    knowledge.source.hold(replace(held, organism=knowledge.organism))
    others = {name: value for name, value in request.items() if name not in design}
    return knowledge, others | {field: experiment.name}
