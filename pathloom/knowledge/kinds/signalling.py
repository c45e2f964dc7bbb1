"""The default signed network, which is built from several sources and stored as an interactome."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from pathloom.datasets import SIGNALLING, SIGNOR_CREDIT
from pathloom.errors import InputError, listed
from pathloom.formats.networks import read_interactions
from pathloom.formats.omnipath import read_omnipath
from pathloom.formats.signor import Signor, read_signor
from pathloom.formats.tables import read_table
from pathloom.knowledge.content import Content, LoadOptions, Name
from pathloom.knowledge.kinds.interactome import interactome_content, joined_by_gene
from pathloom.knowledge.kinds.regulons import regulon_content
from pathloom.knowledge.registry import DatasetKind, names_of, opened, stem
from pathloom.knowledge.signalling import build_signalling, statements_of
from pathloom.knowledge.signalling.changes import report_changes
from pathloom.knowledge.sources import Dataset, Source
from pathloom.model.network import Network
from pathloom.model.statements import Statements
from pathloom.names import Names

_TITLES = ("entitya", "entityb", "signor id", "source", "target", "is_stimulation")


class SignallingOptions(LoadOptions):
    name: Name = SIGNALLING
    """The signed network to build, or to add to."""
    source: Name | None = None
    """What the evidence calls a table of the lab's own; by default the file's name."""


class Signalling(DatasetKind):
    """Sources of the signed network `signalling`: SIGNOR, OmniPath or the lab's own arcs."""

    name = "signalling"
    options = SignallingOptions
    files = "several"

    def read(self, files: list[Path], options: SignallingOptions, source: Source) -> Content:
        """The sources that are stored already stay, but for those that the files give anew."""
        names = names_of(source, options.organism)
        stored = source.get("interactome", options.name, options.organism)
        before = _stored_sources(stored)
        given, signor = _read_sources(files, options, names)
        sources = dict(sorted((before | given).items()))
        regulons = source.get("regulons", "collectri", options.organism)
        known = opened(regulons).renamed(names.identify) if regulons else None
        network = build_signalling(*sources.values(), regulons=known, names=names)
        assert network.interactions is not None and network.nodes is not None
        network.report.decide(f"Built from {listed(sources, len(sources))}.")
        if stored and before:
            report_changes(opened(stored), network, network.report)

        content = interactome_content(network.interactions, network.report, options.name)
        statements = (each.table.assign(source=name) for name, each in sources.items())
        content.tables["nodes"] = network.nodes
        content.tables["statements"] = pd.concat(statements, ignore_index=True)
        content.kind = "interactome"
        content.extends = bool(before) and before.keys().isdisjoint(given)
        content.beside = _of_signor(signor) if signor else []
        return content


def _stored_sources(stored: Dataset | None) -> dict[str, Statements]:
    if stored is None or opened(stored).nodes is None:
        return {}
    nodes, sources = stored.table("nodes"), stored.table("statements").groupby("source")
    return {
        str(name): Statements(rows.drop(columns="source"), nodes if name == "SIGNOR" else nodes[:0])
        for name, rows in sources
    }


def _read_sources(
    files: list[Path], options: SignallingOptions, names: Names
) -> tuple[dict[str, Statements], Signor | None]:
    sorted_files: dict[str, Path] = {}
    for file in files:
        role = _role_of(file) or options.source or stem(file)
        if sorted_files.setdefault(role, file) != file:
            raise InputError(
                f"Both {sorted_files[role].name} and {file.name} are {role}. Give one."
            )
    lists = [sorted_files.pop(f"SIGNOR's {what}", None) for what in ("complexes", "families")]
    if any(lists) and "SIGNOR" not in sorted_files:
        raise InputError("Give SIGNOR's table of relations with its lists of members.")
    sources, signor = {}, None
    for role, file in sorted_files.items():
        if role == "SIGNOR":
            signor = read_signor(file, *lists, names=names)
            sources[role] = signor.statements
        elif role == "OmniPath":
            sources[role] = read_omnipath(file, names=names)
        else:
            sources[role] = _read_own(file, role, options.organism, names)
    return sources, signor


def _role_of(file: Path) -> str:
    table = read_table(file, known=_TITLES)
    if table.find("entitya") is not None:
        return "SIGNOR"
    if table.find("is_stimulation") is not None:
        return "OmniPath"
    first = table.preview[0][0].upper() if table.preview else ""
    lists = {"SIGNOR-C": "SIGNOR's complexes", "SIGNOR-PF": "SIGNOR's families"}
    return next((role for start, role in lists.items() if first.startswith(start)), "")


def _read_own(file: Path, name: str, organism: str, names: Names) -> Statements:
    found = read_interactions(file, names=names, organism=organism)
    table = joined_by_gene(found.table, names, found.report)
    statements = statements_of(Network.from_table(table, interactions=table), name)
    if statements.table.empty:
        raise InputError(
            f"{file.name} does not say which interactions activate and which inhibit. Give it a "
            "column `sign` with 1 and -1."
        )
    found.report.counts = {what: n for what, n in found.report.counts.items() if "left out" in what}
    found.report.count(
        "rows with no sign or direction left out", len(table) - len(statements.table)
    )
    return replace(statements, report=found.report)


def _of_signor(signor: Signor) -> list[Content]:
    sites = Content({"sites": signor.sites}, f"{len(signor.sites):,} phosphosites")
    parts = {"regulons": regulon_content(signor.kinases), "sites": sites}
    named = (replace(each, kind=kind, name="signor") for kind, each in parts.items())
    return [replace(each, credit=SIGNOR_CREDIT) for each in named] if len(signor.sites) else []
