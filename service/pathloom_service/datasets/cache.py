"""Stored datasets as the library's objects. A dataset never changes, so each is pulled once."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from pathloom.analysis.curation import Curation
from pathloom.model.network import Network
from pathloom.model.ontology import Annotations, Ontology
from pathloom.model.pathway import Pathway
from pathloom.names import Names
from pathloom_service.store.datasets import Dataset

Datasets = tuple[Dataset, ...]


@lru_cache(4)
def network(interactome: Dataset) -> Network:
    return Network.from_table(interactome.table("arcs").join(interactome.table("evidence")["sign"]))


@lru_cache(2)
def interactions(interactome: Dataset) -> pd.DataFrame:
    """The arcs with their evidence, which no method needs."""
    return interactome.table("arcs").join(interactome.table("evidence"))


@lru_cache(32)
def protein_ids(interactome: Dataset) -> frozenset[str]:
    return frozenset(interactome.table("proteins")["id"])


@lru_cache(4)
def names(tables: Datasets) -> Names:
    return Names([dataset.table("names") for dataset in tables])


@lru_cache(32)
def symbols(interactome: Dataset, name_tables: Datasets) -> dict[str, str]:
    described = names(name_tables).describe(list(protein_ids(interactome)))
    return dict(zip(described["id"], described["symbol"], strict=True))


@lru_cache(16)
def pathways(collection: Dataset) -> tuple[Pathway, ...]:
    return tuple(
        Pathway(
            collection.name,
            row.id,
            row.name,
            tuple(row.proteins),
            tuple(zip(row.tails, row.heads, strict=True)),
            tuple(row.receptors),
            tuple(row.regulators),
        )
        for row in collection.table("pathways").itertuples()
    )


@lru_cache(8)
def pathways_for(
    interactome: Dataset, collections: Datasets, tables: Datasets
) -> dict[str, Pathway]:
    """Pathways by key, in the ids of an interactome, which may be older than the names."""
    stored = [pathway for collection in collections for pathway in pathways(collection)]
    within = protein_ids(interactome)
    strangers = {protein for pathway in stored for protein in pathway.proteins} - within
    verdicts = names(tables).resolve(sorted(strangers), within)
    spelling = {each.given: each.protein for each in verdicts if each.protein in within}
    return {each.key: _respelled(each, spelling) if spelling else each for each in stored}


def _respelled(pathway: Pathway, spelling: dict[str, str]) -> Pathway:
    def spell(proteins: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({spelling.get(protein) or protein for protein in proteins}))

    pairs = {spell(pair) for pair in pathway.interactions}
    return replace(
        pathway,
        proteins=spell(pathway.proteins),
        interactions=tuple(sorted((pair[0], pair[1]) for pair in pairs if len(pair) == 2)),
        receptors=spell(pathway.receptors),
        regulators=spell(pathway.regulators),
    )


@lru_cache(8)
def curation(interactome: Dataset, collections: Datasets, tables: Datasets) -> Curation:
    return Curation(pathways_for(interactome, collections, tables).values())


@lru_cache(2)
def annotations(go: Dataset) -> Annotations:
    ontology = Ontology(go.table("terms"), go.table("relations"), go.table("replaced"))
    return Annotations(ontology, go.table("annotations"))


@lru_cache(4)
def annotations_for(interactome: Dataset, go: Dataset, tables: Datasets) -> Annotations:
    return annotations(go).onto(protein_ids(interactome), names(tables))


@lru_cache(2)
def expression(matrix: Dataset) -> pd.DataFrame:
    samples = matrix.table("samples")["sample"]
    values = matrix.table("values").to_numpy()
    return pd.DataFrame(
        values, index=pd.Index(matrix.table("genes")["gene"]), columns=samples.tolist()
    )


@lru_cache(64)
def protein_list(saved: Dataset) -> dict[str, float | None]:
    """Each name as it was given, with its signed value if it has one."""
    table = saved.table("list")
    weights = table["weight"] if "weight" in table else [None] * len(table)
    pairs = zip(table["name"], weights, strict=True)
    return {name: None if pd.isna(weight) else weight for name, weight in pairs}


@lru_cache(8)
def proteins_for(interactome: Dataset, saved: Dataset, tables: Datasets) -> frozenset[str]:
    verdicts = names(tables).resolve(list(protein_list(saved)), protein_ids(interactome))
    return frozenset(id_ for v in verdicts for id_ in v.proteins or [v.protein or v.given])
