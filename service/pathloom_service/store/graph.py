"""Write the nodes and relationships that a kind of dataset or an analysis describes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from pathloom.errors import InputError
from pathloom.knowledge.graph import JobLinks, Links, Nodes
from pathloom.names import Names
from pathloom_service.store import database
from pathloom_service.store.datasets import Writer, columns
from pathloom_service.store.jobs import Write
from pathloom_service.store.statements import filled, store_statements

# Element ids by id.
Found = dict[str, str]


def write_dataset(
    writer: Writer,
    described: Iterable[Nodes | Links],
    ends: Mapping[str, tuple[str, str]],
    names: Names,
) -> None:
    """``ends`` has the labels at the two ends of each type of relationship."""
    found: dict[str, Found] = defaultdict(dict)
    for each in sorted(described, key=lambda each: isinstance(each, Links)):
        if isinstance(each, Links):
            _write_links(writer, each, ends[each.type], found, names)
            continue
        if each.label == "Protein":
            found["Protein"] |= _proteins(writer, set(each.table["id"]), names)
        found[each.label] |= _merged(writer, each)


def _write_links(
    writer: Writer, links: Links, labels: tuple[str, str], found: dict[str, Found], names: Names
) -> None:
    table, ends = links.table, dict(zip(("tail", "head"), labels, strict=True))
    for end, label in ends.items():
        lacking = set(table[end].unique().tolist()) - found[label].keys()
        if lacking and label == "Protein":
            found[label] |= _proteins(writer, lacking, names, links.known_only)
        elif lacking:
            found[label] |= _merged(writer, Nodes(label, pd.DataFrame({"id": sorted(lacking)})))
        table = table[table[end].isin(found[label])] if links.known_only else table
    properties = _properties(table.columns.drop(list(ends)))
    properties += [f"{_plain(name)}: $shared.{name}" for name in links.shared]
    properties.append("dataset: $dataset")
    statement = filled("create_links", type=_plain(links.type), properties=", ".join(properties))
    nodes = {end: found[label] for end, label in ends.items()}
    writer.rows(statement, table, links.called, nodes, shared=links.shared)


def describe_proteins(ids: Iterable[str], names: Names) -> pd.DataFrame:
    """The properties of Protein nodes. A protein without a symbol goes by its id."""
    table = names.describe(sorted(ids))
    return table.assign(
        symbol=table["symbol"].where(table["symbol"] != "", table["id"]),
        name=table["name"].where(table["name"] != ""),
        # A node whose id is not its primary id is joined to that protein after the load.
        primary_id=table["id"].map(names.synonymous(table["id"])).fillna(table["id"]),
    )


def write_for_job(links: JobLinks, organism: str) -> Write:
    given = columns(links.table)
    places = {
        "to": given.pop(links.to),
        "jobs": given.pop("job", None),
        "paths": given.pop("path", None),
    }
    properties = _properties(given) + ["by: $job"] * (places["jobs"] is not None)
    if links.label == "Protein":
        properties.append("former_head: nullIf(id, node.id)")
    pieces = store_statements()
    statement = filled(
        "create_job_links",
        start=pieces["start_at_paths" if places["paths"] else "start_at_jobs"],
        end=pieces.get(f"end_at_{links.label}", pieces["end_at_any"]),
        label=_plain(links.label),
        type=_plain(links.type),
        properties=", ".join(properties),
    )
    return Write(statement, len(links.table), {"organism": organism, "rows": given, **places})


def _proteins(writer: Writer, ids: set[str], names: Names, known_only: bool = False) -> Found:
    """Only the proteins that have no node yet are described and sent."""
    organism = writer.dataset.organism
    found = dict(database.run("find_proteins", organism=organism, ids=list(ids))[0]["pairs"])
    new = [
        each for each in ids - found.keys() if not (known_only and names) or names.candidates(each)
    ]
    return found | writer.nodes("merge_proteins", describe_proteins(new, names), "proteins")


def _merged(writer: Writer, nodes: Nodes) -> Found:
    key, *others = nodes.table.columns
    parts = {"label": _plain(nodes.label), "key": _plain(key)}
    database.run(filled("constrain_nodes", **parts))
    statement = filled("merge_nodes", **parts, properties=", ".join(_properties(others)))
    return writer.nodes(statement, nodes.table, f"{nodes.label} nodes")


def _properties(titles: Iterable[Any]) -> list[str]:
    return [f"{_plain(title)}: $rows.{title}[i]" for title in titles]


def _plain(name: Any) -> str:
    """Labels, types and properties go into a statement's text, so they can be nothing else."""
    if not re.fullmatch(r"[A-Za-z]\w*", str(name), re.ASCII):
        raise InputError(f"{name!r} cannot name anything in the graph. Use letters, digits and _.")
    return str(name)
