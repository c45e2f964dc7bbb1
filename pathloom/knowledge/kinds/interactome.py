"""A network. One is a job's interactome, and another may be its signed network."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pathloom.datasets import OMNIPATH, SIGNALLING
from pathloom.errors import InputError, NotFoundError, listed
from pathloom.example import ORGANISM, SIGNED_NAME
from pathloom.formats.networks import read_interactions
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.filters import Restriction
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of, opened
from pathloom.knowledge.sources import Dataset, Datasets, Given, Source
from pathloom.model.network import Network, per_network
from pathloom.names import Names
from pathloom.report import Report

ARC_COLUMNS = ["tail", "head", "confidence", "cost", "directed"]
EVIDENCE_COLUMNS = ["evidence", "publications", "sign"]
# A network that was built from several sources has these too, and a table of nodes.
JUDGED_COLUMNS = ["disputed", "transcriptional", "mechanism", "direct"]
# Some networks give a sign to a few of their interactions, too few to follow a signal through.
MOSTLY = 0.5


class InteractomeOptions(NamedOptions, reading_model("interactome")):  # type: ignore[misc]
    pass


class Interactome(DatasetKind):
    """A network: an edge table, STRING, BioGRID, MITAB, OmniPath, SIF, GraphML and more."""

    name = "interactome"
    options = InteractomeOptions
    # The signed networks that come beside an interactome.
    usual = (SIGNALLING, OMNIPATH, SIGNED_NAME)
    writes = (("Protein", "INTERACTS", "Protein"),)
    kept = 4

    def read(self, files: list[Path], options: InteractomeOptions, source: Source) -> Content:
        names = names_of(source, options.organism)
        reading: dict[str, Any] = reading_of(options, "interactome")
        found = read_interactions(files[0], names=names, organism=options.organism, **reading)
        return interactome_content(joined_by_gene(found.table, names, found.report), found.report)

    def open(self, dataset: Dataset) -> Network:
        table = dataset.table("arcs").join(dataset.table("evidence"))
        nodes = dataset.table("nodes") if "disputed" in table else None
        return Network.from_table(table, interactions=table, nodes=nodes)

    def graph(self, dataset: Dataset, names: Names) -> Iterator[Nodes | Links]:
        rows = dataset.table("arcs").drop(columns="cost").join(dataset.table("evidence"))
        # What is unknown takes no room in the graph.
        for column in rows.columns.intersection([*EVIDENCE_COLUMNS, "mechanism"]):
            rows[column] = rows[column].convert_dtypes().where(~rows[column].isin(["", 0]))
        if "disputed" in rows:
            nodes = dataset.table("nodes")
            members = [text.split("|") if text else None for text in nodes["member_symbols"]]
            yield Nodes(
                "Protein",
                nodes[["id", "kind", "name"]].assign(symbol=nodes["name"], members=members),
            )
        yield Links("INTERACTS", rows, {"interactome": dataset.name}, called="interactions")

    def onto(self, value: Network, knowledge: Knowledge) -> Network:
        """A signed network speaks of genes, as regulons and gene sets do."""
        if value.names is not None or value.interactions is None:
            return value
        ids = knowledge.identify(each for each in value.ids if each not in value.node_names)
        if all(old == new for old, new in ids.items()):
            return replace(value, names=knowledge.names)
        table = _with_ids(value.interactions, {node: node for node in value.node_names} | ids)
        if (nodes := value.nodes) is not None:
            # Of two proteins of one gene, the arc with more evidence stands.
            table = table.sort_values("cost", kind="stable").drop_duplicates(["tail", "head"])
            members = (
                "|".join(ids.get(p, p) for p in each.split("|")) for each in nodes["members"]
            )
            table, nodes = table.reset_index(drop=True), nodes.assign(members=list(members))
        return Network.from_table(table, interactions=table, nodes=nodes, names=knowledge.names)

    def restrict(self, value: Network, restriction: Restriction) -> Network:
        return restriction.of_network(value)

    def default(self, knowledge: Knowledge) -> Datasets:
        """The interactome if it is signed, else the public signed network, else the oldest one.

        Only the chosen one is looked up, so a job pins no other, and a later load changes nothing.
        """
        own, source = knowledge.interactome, knowledge.source
        if signed_share(own) >= MOSTLY:
            return (own,)
        loaded = source.scan(self.name, knowledge.organism)
        public = [each for name in self.usual for each in loaded if each.name == name]
        for each in (*public, *loaded):
            if signed_share(each) >= MOSTLY:
                return source.all(self.name, each.organism, each.name)
        return (own,) if signed_share(own) else ()

    def only_one(self, source: Source) -> str:
        """The name of the only interactome beside the example and the public signed networks."""
        every = source.scan(self.name)
        loaded = [each for each in every if each.organism != ORGANISM] or every
        names = [each.name for each in loaded if each.name not in self.usual] or [
            each.name for each in loaded
        ]
        if not names:
            raise NotFoundError("No interactome is loaded. See `pathloom load interactome --help`.")
        if len(names) > 1:
            raise InputError(f"Name the interactome: {listed(sorted(names))}.")
        return names[0]


def interactome_content(table: pd.DataFrame, report: Report, name: str = "") -> Content:
    ids = sorted({*table["tail"].unique(), *table["head"].unique()})
    tables = {
        "arcs": table[ARC_COLUMNS],
        "evidence": table[EVIDENCE_COLUMNS + JUDGED_COLUMNS * ("disputed" in table)],
        "proteins": pd.DataFrame({"id": ids}),
    }
    return Content(tables, f"{len(ids):,} proteins, {len(table):,} interactions", report, name)


def signed_share(dataset: Dataset) -> float:
    return _share(dataset.value) if isinstance(dataset, Given) else _stored_share(dataset)


@lru_cache(64)
def _stored_share(dataset: Dataset) -> float:
    return _share(opened(dataset))


@per_network
def _share(network: Network) -> float:
    return np.count_nonzero(network.sign | network.both_signs) / max(network.arc_count, 1)


def joined_by_gene(interactions: pd.DataFrame, names: Names, report: Report) -> pd.DataFrame:
    """A signed network that is by symbol, with one protein for each gene that has several."""
    ends = {*interactions["tail"].unique(), *interactions["head"].unique()}
    shared = [end for end in ends if len(names.candidates(end)) > 1]
    if not shared or (interactions["sign"] != 0).mean() < MOSTLY:
        return interactions
    report.counts.pop("ambiguous ids kept as given", None)
    report.decisions[:] = [each for each in report.decisions if "ids are ambiguous" not in each]
    chosen = names.identify(shared, report=report)
    return _with_ids(interactions, {end: chosen.get(end, end) for end in ends})


def _with_ids(interactions: pd.DataFrame, ids: Mapping[str, str]) -> pd.DataFrame:
    """Interactions between other ids, less any that then join a protein to itself."""
    table = interactions.assign(**{end: interactions[end].map(ids) for end in ("tail", "head")})
    return table[table["tail"] != table["head"]].reset_index(drop=True)
