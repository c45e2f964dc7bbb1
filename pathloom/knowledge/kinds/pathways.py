"""Curated pathways. A source is one dataset, to which any member's load adds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import AfterValidator

from pathloom.errors import counted, listed
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.formats.pathways import read_pathways
from pathloom.knowledge.content import Content, LoadOptions, Name
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import DatasetKind, names_of, opened
from pathloom.knowledge.sources import Dataset, Source
from pathloom.model.pathway import Pathway
from pathloom.names import Names
from pathloom.report import Report

ByKey = dict[str, Pathway]
ROLES = {(True, True): "both", (True, False): "receptor", (False, True): "regulator"}


class PathwayOptions(LoadOptions, reading_model("pathways")):  # type: ignore[misc]
    source: Annotated[Name, AfterValidator(str.lower)]
    """Whose pathways these are: netpath, kegg or a name of your own."""


class Pathways(DatasetKind):
    """Curated pathways, from a folder or files: NetPath, KGML, the KEGG table or your own."""

    name = "pathways"
    options = PathwayOptions
    files = "several"
    writes = (("Protein", "MEMBER_OF", "Pathway"), ("Protein", "CURATED", "Protein"))
    kept = 16

    def read(self, files: list[Path], options: PathwayOptions, source: Source) -> Content:
        given = files[0] if len(files) == 1 else files[0].parent
        names, reading = names_of(source, options.organism), reading_of(options, "pathways")
        new, report = read_pathways(given, options.source, names=names, **reading)
        _report_coverage(new, source.all("interactome", options.organism)[:3], report)

        stored = source.get("pathways", options.source, options.organism)
        by_id = {each.id: each for each in (self.opened(stored).values() if stored else ())}
        if changed := [each.id for each in new if by_id.get(each.id, each) != each]:
            report.decide(
                f"These take the place of the stored pathways of the same id: {listed(changed)}."
            )
        by_id.update((each.id, each) for each in new)
        content = _content(options.source, [by_id[key] for key in sorted(by_id)], report)
        return replace(content, parts=[each.id for each in new], replaced=changed)

    def only_parts(self, dataset: Dataset, parts: Iterable[str]) -> Content:
        kept = [each for each in self.opened(dataset).values() if each.id in set(parts)]
        return _content(dataset.name, kept, Report())

    def open(self, dataset: Dataset) -> ByKey:
        pathways = (
            Pathway(
                dataset.name,
                row.id,
                row.name,
                tuple(row.proteins),
                tuple(zip(row.tails, row.heads, strict=True)),
                tuple(row.receptors),
                tuple(row.regulators),
            )
            for row in dataset.table("pathways").itertuples()
        )
        return {each.key: each for each in pathways}

    def onto(self, value: ByKey, knowledge: Knowledge) -> ByKey:
        """An interactome that is older than the names has other ids for the same proteins."""
        within = knowledge.proteins
        strangers = {protein for each in value.values() for protein in each.proteins} - within
        verdicts = knowledge.resolve(sorted(strangers))
        spelling = {each.given: each.protein for each in verdicts if each.protein in within}
        return {
            key: _respelled(each, spelling) if spelling else each for key, each in value.items()
        }

    def combine(self, values: Mapping[str, ByKey]) -> ByKey:
        return {key: each for own in values.values() for key, each in own.items()}

    def graph(self, dataset: Dataset, names: Names) -> Iterator[Nodes | Links]:
        pathways, source = self.open(dataset).values(), dataset.name
        titles = [(each.key, source, each.id, each.name) for each in pathways]
        yield Nodes("Pathway", pd.DataFrame(titles, columns=["key", "source", "id", "name"]))
        members = [
            (one, each.key, ROLES.get((one in each.receptors, one in each.regulators), "member"))
            for each in pathways
            for one in each.proteins
        ]
        yield Links("MEMBER_OF", pd.DataFrame(members, columns=["tail", "head", "role"]))
        pairs = [(*pair, each.id) for each in pathways for pair in each.interactions]
        curated = pd.DataFrame(pairs, columns=["tail", "head", "pathway"])
        yield Links("CURATED", curated, {"source": source})


def _content(source: str, pathways: list[Pathway], report: Report) -> Content:
    rows = [
        {
            "id": each.id,
            "name": each.name,
            "proteins": list(each.proteins),
            "tails": [tail for tail, _ in each.interactions],
            "heads": [head for _, head in each.interactions],
            "receptors": list(each.receptors),
            "regulators": list(each.regulators),
        }
        for each in pathways
    ]
    size = counted(len(pathways), "pathway")
    return Content({"pathways": pd.DataFrame(rows)}, size, report, source, extends=True)


def _respelled(pathway: Pathway, spelling: Mapping[str, str | None]) -> Pathway:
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


def _report_coverage(new: list[Pathway], interactomes: Iterable[Dataset], report: Report) -> None:
    pairs = {pair for pathway in new for pair in pathway.interactions}
    for interactome in interactomes:
        network = opened(interactome)
        known = [pair for pair in pairs if all(end in network.index for end in pair)]
        ends = [network.numbers(pair[side] for pair in known) for side in (0, 1)]
        found = (network.find_arcs(*ends) >= 0) | (network.find_arcs(*ends[::-1]) >= 0)
        report.decide(
            f"{found.sum():,} of the {len(pairs):,} distinct interactions are in the "
            f"interactome {interactome.name}."
        )
