"""Curated pathways. A source is one dataset, to which any member's load adds."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pathloom.errors import InputError, counted, listed
from pathloom.formats.pathways import read_pathways
from pathloom.model.pathway import Pathway
from pathloom.names import Names
from pathloom.report import Report
from pathloom_service.datasets import cache
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.loaders.reading import reading_model, reading_of
from pathloom_service.datasets.loaders.registry import (
    Content,
    Loader,
    LowerName,
    ReplaceableOptions,
    describe_proteins,
)
from pathloom_service.store.datasets import Dataset, Writer

ROLES = {(True, True): "both", (True, False): "receptor", (False, True): "regulator"}


class PathwayOptions(ReplaceableOptions, reading_model("pathways")):  # type: ignore[misc]
    source: LowerName
    """Whose pathways these are: netpath, kegg or a name of your own."""


def read(files: list[Path], options: PathwayOptions, catalog: Catalog) -> Content:
    if not files:
        raise InputError("There are no files to load.")
    names = catalog.names(options.organism)
    given = files[0] if len(files) == 1 else files[0].parent
    new, report = read_pathways(
        given, options.source, names=names, **reading_of(options, "pathways")
    )
    _report_coverage(new, catalog, options.organism, report)

    stored = catalog.get("pathways", options.source, options.organism)
    by_id = {each.id: each for each in (cache.pathways(stored) if stored else ())}
    if changed := [each.id for each in new if by_id.get(each.id, each) != each]:
        report.decide(
            f"These take the place of the stored pathways of the same id: {listed(changed)}."
        )
    by_id.update((each.id, each) for each in new)
    content = _content(options.source, [by_id[key] for key in sorted(by_id)], report, names)
    return replace(content, parts=[each.id for each in new], replaced=changed)


def only_parts(stored: Dataset, ids: Iterable[str], catalog: Catalog) -> Content:
    kept = [each for each in cache.pathways(stored) if each.id in set(ids)]
    return _content(stored.name, kept, Report(), catalog.names(stored.organism))


def _content(source: str, pathways: list[Pathway], report: Report, names: Names) -> Content:
    return Content(
        source,
        {"pathways": pd.DataFrame(map(_row, pathways))},
        report,
        counted(len(pathways), "pathway"),
        lambda writer: _write_graph(writer, pathways, names),
        extends=True,
    )


def _row(pathway: Pathway) -> dict[str, object]:
    return {
        "id": pathway.id,
        "name": pathway.name,
        "proteins": list(pathway.proteins),
        "tails": [tail for tail, _ in pathway.interactions],
        "heads": [head for _, head in pathway.interactions],
        "receptors": list(pathway.receptors),
        "regulators": list(pathway.regulators),
    }


def _report_coverage(new: list[Pathway], catalog: Catalog, organism: str, report: Report) -> None:
    pairs = {pair for pathway in new for pair in pathway.interactions}
    for interactome in catalog.all("interactome", organism)[:3]:
        network = cache.network(interactome)
        known = [pair for pair in pairs if all(end in network.index for end in pair)]
        ends = [network.numbers(pair[side] for pair in known) for side in (0, 1)]
        found = (network.find_arcs(*ends) >= 0) | (network.find_arcs(*ends[::-1]) >= 0)
        report.decide(
            f"{found.sum():,} of the {len(pairs):,} distinct interactions are in the "
            f"interactome {interactome.name}."
        )


def _write_graph(writer: Writer, pathways: list[Pathway], names: Names) -> None:
    source = writer.dataset.name
    memberships = pd.DataFrame(
        [
            (
                protein,
                each.id,
                ROLES.get((protein in each.receptors, protein in each.regulators), "member"),
            )
            for each in pathways
            for protein in each.proteins
        ],
        columns=["protein", "pathway", "role"],
    )
    curated = pd.DataFrame(
        [(*pair, each.id) for each in pathways for pair in each.interactions],
        columns=["tail", "head", "pathway"],
    )
    titles = pd.DataFrame([(each.id, each.name) for each in pathways], columns=["id", "name"])
    described = describe_proteins(memberships["protein"].unique(), names)
    proteins = writer.nodes("merge_proteins", described, "proteins")
    nodes = writer.nodes("merge_pathways", titles, "pathways", source=source)
    writer.rows(
        "create_memberships", memberships, "members", {"protein": proteins, "pathway": nodes}
    )
    ends = {"tail": proteins, "head": proteins}
    writer.rows("create_curated", curated, "interactions", ends, source=source)


LOADER = Loader(
    "pathways", "Curated pathways: NetPath, KEGG or a lab's own.", PathwayOptions, read, only_parts
)
