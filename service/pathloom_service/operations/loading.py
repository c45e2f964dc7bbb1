"""Load, list and delete datasets."""

import json
import threading
from functools import partial
from pathlib import Path

from pathloom.errors import ConflictError, listed
from pathloom.runtime.progress import announce
from pathloom_service.auth.members import Member
from pathloom_service.datasets import cache, naming
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.loaders.registry import LoadOptions, find_loader
from pathloom_service.datasets.loaders.storing import keep, supersede
from pathloom_service.jobs import control
from pathloom_service.jobs.kinds.registry import find_kind
from pathloom_service.operations.isolation import isolated
from pathloom_service.operations.rehearsal import rehearse
from pathloom_service.settings import settings
from pathloom_service.store import database, datasets
from pathloom_service.store.database import Row
from pathloom_service.store.datasets import Dataset

# Each reading may take its whole cap on memory.
_reading = threading.Semaphore(2)


def load(member: Member, kind: str, files: list[Path], options: LoadOptions) -> Row:
    """Read files, which must be alone in one folder, and store them whole or not at all."""
    member.require("member", "load data")
    loader, catalog = find_loader(kind), Catalog()
    announce("Reading")
    with _reading:
        read = partial(loader.read, files, options, catalog)
        content = isolated(read, _memory_cap(files), settings().read_seconds)
    origin = options.origin or listed((file.name for file in files), 3)
    loaded = keep(member, kind, content, options.model_copy(update={"origin": origin}), catalog)
    announce("Naming the stored proteins")
    naming.name_proteins()
    rehearse(member, loaded)
    return loaded


def _memory_cap(files: list[Path]) -> int:
    """A small file has no honest need of much memory, however well it is compressed."""
    megabytes = sum(file.stat().st_size for file in files) / 2**20
    return min(settings().read_memory_mb, round(1024 + 500 * megabytes))


def loaded() -> list[Row]:
    rows = (row["dataset"] for row in database.run("describe_datasets"))
    return [{**row, "report": json.loads(row["report"])} for row in rows]


def pathways(organism: str | None = None) -> list[Row]:
    return [
        {
            "pathway": each.key,
            "name": each.name,
            "organism": collection.organism,
            **{
                part: len(getattr(each, part))
                for part in ("proteins", "interactions", "receptors", "regulators")
            },
        }
        for collection in Catalog().all("pathways", organism)
        for each in cache.pathways(collection)
    ]


def preview_deletion(member: Member, kind: str, name: str, organism: str | None = None) -> Row:
    """What ``delete`` would do. Nothing changes.

    ``jobs`` are those that go with an interactome. ``pinned_by`` counts the jobs that read the
    dataset, whose results stay as they are. ``kept`` are other members' pathways of a source.
    """
    dataset = Catalog().find(kind, name, organism)
    kept = sorted(_parts_of_others(member, dataset))
    own = [
        job["id"]
        for job in _jobs_on(dataset)
        if member.has("admin") or member.name in job["claimants"]
    ]
    pinned_by = database.run("jobs_pinning", dataset=dataset.id)[0]["jobs"]
    sentences = [
        f"Your pathways go, and those of other members stay: {listed(kept)}."
        if kept
        else f"The {kind} {name!r} goes, for the whole lab.",
        f"So do the jobs on it: {listed(own)}." if own else "",
        "Other jobs that read it keep their results as they are." if pinned_by > len(own) else "",
    ]
    summary = " ".join(filter(None, sentences))
    return {"jobs": own, "pinned_by": pinned_by, "kept": kept, "summary": summary}


def delete(
    member: Member, kind: str, name: str, organism: str | None = None, with_jobs: bool = False
) -> None:
    """Take a dataset out of the lab. No one else's job changes, since each keeps what it read."""
    loader, catalog = find_loader(kind), Catalog()
    dataset = catalog.find(kind, name, organism)
    if (kept := _parts_of_others(member, dataset)) and loader.only_parts:
        heir = dataset.owner if dataset.owner in kept.values() else min(kept.values())
        return supersede(dataset, loader.only_parts(dataset, kept, catalog), kept, heir)
    jobs = _jobs_on(dataset)
    work = [job["id"] for job in jobs if not find_kind(job["kind"]).is_question]
    if work and not with_jobs:
        raise ConflictError(
            f"Jobs refer to the interactome {name!r}: {listed(work)}. Delete them first, or delete "
            "yours with it (--with-jobs). Other members' jobs keep their results."
        )
    if jobs:
        control.delete_all(member, [job["id"] for job in jobs])
    datasets.retire(dataset)
    return naming.name_proteins()


def _jobs_on(dataset: Dataset) -> list[Row]:
    is_interactome = dataset.kind == "interactome"
    return database.run("jobs_on_dataset", name=dataset.name) if is_interactome else []


def _parts_of_others(member: Member, dataset: Dataset) -> dict[str, str]:
    """The owner of each pathway that the member may not delete. They must own something."""
    member.require("member", "delete data")
    loaders = datasets.owners(dataset)
    parts = cache.pathways(dataset) if dataset.kind == "pathways" else ()
    owners = {each.id: loaders.get(each.id, dataset.owner) for each in parts}
    others = {part: owner for part, owner in owners.items() if not member.may_change(owner)}
    if len(others) == len(owners):
        member.require_ownership(dataset.owner, f"delete the {dataset.kind} {dataset.name!r}")
    return others
