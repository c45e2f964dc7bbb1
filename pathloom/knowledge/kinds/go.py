"""The Gene Ontology and one organism's annotations, as one dataset."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.errors import InputError
from pathloom.formats.files import open_input
from pathloom.formats.gaf import read_annotations
from pathloom.formats.obo import read_ontology
from pathloom.knowledge.content import Content, LoadOptions
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of
from pathloom.knowledge.sources import Dataset, Source
from pathloom.model.ontology import Annotations, Ontology
from pathloom.names import Names
from pathloom.report import Report

NO_ANNOTATIONS = pd.DataFrame(columns=["protein", "symbol", "term", "evidence"], dtype="str")
ONTOLOGY_TABLES = ("terms", "relations", "replaced")


class GeneOntology(DatasetKind):
    """The Gene Ontology (an OBO file) and an organism's annotations (a GAF file)."""

    name = "go"
    options = LoadOptions
    files = "several"
    writes = (
        ("GOTerm", "IS_A", "GOTerm"),
        ("GOTerm", "PART_OF", "GOTerm"),
        ("Protein", "LOCATED_IN", "GOTerm"),
        ("Protein", "ANNOTATED_WITH", "GOTerm"),
    )
    kept = 2

    def read(self, files: list[Path], options: LoadOptions, source: Source) -> Content:
        obos = [file for file in files if _is_obo(file)]
        gafs = [file for file in files if file not in obos]
        stored = source.get("go", "go", options.organism)
        before = self.opened(stored) if stored else None
        if len(obos) > 1 or len(gafs) > 1:
            raise InputError("Give one OBO file, one GAF file, or one of each.")
        if obos:
            ontology, report = read_ontology(obos[0])
        elif before:
            ontology, report = before.ontology, Report()
        else:
            raise InputError(
                f"There is no ontology for {options.organism} yet. Give the OBO file too."
            )

        table = before.table if before else NO_ANNOTATIONS
        was_annotated = not table.empty
        if gafs:
            names = names_of(source, options.organism)
            annotations, more = read_annotations(gafs[0], ontology, names, options.organism)
            table = annotations.table
            report = Report(report.counts | more.counts, report.decisions + more.decisions)
        elif before and was_annotated and not ontology.terms.equals(before.ontology.terms):
            raise InputError("The stored annotations belong to another ontology. Give the GAF too.")
        tables = {name: getattr(ontology, name) for name in ONTOLOGY_TABLES}
        size = f"{len(ontology.terms):,} terms, {len(table):,} annotations"
        return Content(tables | {"annotations": table}, size, report, "go", not was_annotated)

    def open(self, dataset: Dataset) -> Annotations:
        ontology = Ontology(*map(dataset.table, ONTOLOGY_TABLES))
        return Annotations(ontology, dataset.table("annotations"))

    def onto(self, value: Annotations, knowledge: Knowledge) -> Annotations:
        return value.onto(knowledge.proteins, knowledge.names)

    def graph(self, dataset: Dataset, names: Names) -> Iterator[Nodes | Links]:
        terms = dataset.table("terms")
        yield Nodes("GOTerm", terms[["id", "name", "aspect"]])
        relations = dataset.table("relations").rename(columns={"child": "tail", "parent": "head"})
        for relation, rows in relations.groupby("type"):
            yield Links(str(relation).upper(), rows[["tail", "head"]])
        # One relationship for a protein and a term, with every evidence code.
        links = _with_all_evidence(dataset.table("annotations"))
        is_place = links["head"].isin(terms["id"][terms["aspect"] == "cellular_component"])
        yield Links("LOCATED_IN", links[is_place])
        yield Links("ANNOTATED_WITH", links[~is_place])


def _with_all_evidence(annotations: pd.DataFrame) -> pd.DataFrame:
    rows = annotations[["protein", "term", "evidence"]].drop_duplicates().sort_values("evidence")
    table = pa.Table.from_pandas(rows.set_axis(["tail", "head", "evidence"], axis=1))
    pairs = table.group_by(["tail", "head"], use_threads=False).aggregate([("evidence", "list")])
    joined = pc.binary_join(pairs["evidence_list"].cast(pa.list_(pa.string())), "|")
    links: pd.DataFrame = (
        pairs.select(["tail", "head"]).append_column("evidence", joined).to_pandas()
    )
    return links.sort_values(["tail", "head"])


def _is_obo(file: Path) -> bool:
    with open_input(file) as stream:
        start = stream.read(1 << 16)
    return b"format-version:" in start or b"[Term]" in start
