"""The Gene Ontology and one organism's annotations, as one dataset."""

from pathlib import Path

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import open_input
from pathloom.formats.gaf import read_annotations
from pathloom.formats.obo import read_ontology
from pathloom.model.ontology import Ontology
from pathloom.names import Names
from pathloom.report import Report
from pathloom_service.datasets import cache
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.loaders.registry import (
    Content,
    Loader,
    ReplaceableOptions,
    describe_proteins,
)
from pathloom_service.store.datasets import Writer

NO_ANNOTATIONS = pd.DataFrame(columns=["protein", "symbol", "term", "evidence"], dtype="str")


def read(files: list[Path], options: ReplaceableOptions, catalog: Catalog) -> Content:
    obos = [file for file in files if _is_obo(file)]
    gafs = [file for file in files if file not in obos]
    stored = catalog.get("go", "go", options.organism)
    before = cache.annotations(stored) if stored else None
    if len(obos) > 1 or len(gafs) > 1 or not files:
        raise InputError("Give one OBO file, one GAF file, or one of each.")
    if obos:
        ontology, report = read_ontology(obos[0])
    elif before:
        ontology, report = before.ontology, Report()
    else:
        raise InputError(f"There is no ontology for {options.organism} yet. Give the OBO file too.")

    names = catalog.names(options.organism)
    was_annotated = before is not None and not before.table.empty
    if gafs:
        annotations, gaf_report = read_annotations(gafs[0], ontology, names, options.organism)
        table = annotations.table
        report = Report(report.counts | gaf_report.counts, report.decisions + gaf_report.decisions)
    elif before and was_annotated:
        if not ontology.terms.equals(before.ontology.terms):
            raise InputError("The stored annotations belong to another ontology. Give the GAF too.")
        table = before.table
    else:
        table = NO_ANNOTATIONS

    tables = {
        "terms": ontology.terms,
        "relations": ontology.relations,
        "replaced": ontology.replaced,
    }
    return Content(
        "go",
        {**tables, "annotations": table},
        report,
        f"{len(ontology.terms):,} terms, {len(table):,} annotations",
        lambda writer: _write_graph(writer, ontology, table, names),
        extends=not was_annotated,
    )


def _is_obo(file: Path) -> bool:
    with open_input(file) as stream:
        start = stream.read(1 << 16)
    return b"format-version:" in start or b"[Term]" in start


def _write_graph(writer: Writer, ontology: Ontology, table: pd.DataFrame, names: Names) -> None:
    terms = writer.nodes("merge_terms", ontology.terms[["id", "name", "aspect"]], "terms")
    links = ontology.relations.rename(columns={"child": "tail", "parent": "head"})
    links = links.assign(type=links["type"].str.upper(), evidence=None)
    writer.rows("create_term_links", links, "relations", {"tail": terms, "head": terms})

    proteins = writer.nodes(
        "merge_proteins", describe_proteins(table["protein"].unique(), names), "proteins"
    )
    # One relationship for a protein and a term, with every evidence code.
    codes: dict[tuple[str, str], set[str]] = {}
    for protein, term, code in table[["protein", "term", "evidence"]].to_numpy():
        codes.setdefault((protein, term), set()).add(code)
    places = set(ontology.terms["id"][ontology.terms["aspect"] == "cellular_component"])
    links = pd.DataFrame(
        [
            (
                protein,
                term,
                "LOCATED_IN" if term in places else "ANNOTATED_WITH",
                "|".join(sorted(evidence)),
            )
            for (protein, term), evidence in codes.items()
        ],
        columns=["tail", "head", "type", "evidence"],
    )
    writer.rows("create_term_links", links, "annotations", {"tail": proteins, "head": terms})


LOADER = Loader("go", "The Gene Ontology (OBO) and annotations (GAF).", ReplaceableOptions, read)
