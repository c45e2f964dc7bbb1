"""Load and list datasets."""

import json
from dataclasses import asdict
from pathlib import Path

from pathloom.errors import listed
from pathloom.knowledge.content import LoadOptions
from pathloom.knowledge.registry import opened
from pathloom.runtime.progress import announce
from pathloom_service.auth.members import Member
from pathloom_service.datasets import naming
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.storing import keep
from pathloom_service.operations import rehearsal
from pathloom_service.operations.uploads import read_dataset
from pathloom_service.store import contributions, datasets
from pathloom_service.store.records import Row


def load(member: Member, kind: str, files: list[Path], options: LoadOptions) -> Row:
    """Read files, which must be alone in one folder, and store them whole or not at all."""
    member.require("member", "load data")
    catalog = Catalog()
    content = read_dataset(kind, files, options, catalog)
    named = listed((file.name for file in files), 3)
    loaded, *beside = (
        keep(member, *each, catalog, files=named) for each in content.each(kind, options)
    )
    loaded["decisions"] += [
        f"With it came the {e['kind']} {e['name']}: {e['size']}." for e in beside
    ]
    announce("Naming the stored proteins")
    naming.name_proteins()
    if not options.more_to_come:
        rehearsal.after_load(member, loaded)
    return loaded


def loaded() -> list[Row]:
    """Each dataset, with the ``contributions`` of the loads that it is made of."""
    return [
        {
            **row,
            "report": json.loads(row["report"]),
            "contributions": list(map(asdict, contributions.parsed(row))),
        }
        for row in datasets.described()
    ]


def pathways(organism: str | None = None) -> list[Row]:
    rows = []
    for source in Catalog().all("pathways", organism):
        loads = {part: each for each in contributions.of(source) for part in each.parts}
        for each in opened(source).values():
            row = {"pathway": each.key, "name": each.name, "organism": source.organism}
            sizes = ("proteins", "interactions", "receptors", "regulators")
            counts = {part: len(getattr(each, part)) for part in sizes}
            load = loads[each.id]
            rows.append({**row, **counts, "owner": load.owner, "credit": load.credit})
    return rows
