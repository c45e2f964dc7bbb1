"""What a job pins: the versions of the datasets that it reads, and of the code that it runs."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points

import pandas as pd

from pathloom.analysis.declaring import all_analyses
from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.registry import all_methods
from pathloom.runtime.plugins import ENTRY_POINT_GROUP
from pathloom.runtime.release import __version__, source_digest
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.release import own_code
from pathloom_service.store import jobs, snapshots
from pathloom_service.store.jobs import Attempt
from pathloom_service.store.records import JobRecord, Row
from pathloom_service.store.snapshots import EVERYTHING, Snapshot

# Every result is shown with these, so every job pins them, whether or not it read them.
SHOWN_WITH = ("names", "pathways")


def at_submission(catalog: Catalog, organisms: Iterable[str]) -> Snapshot:
    for organism in set(organisms):
        for kind in SHOWN_WITH:
            catalog.all(kind, organism)
    return Snapshot(frozenset({EVERYTHING, *catalog.lookups}), catalog.versions)


def changed_code(attempt: Attempt) -> Row:
    """If the code has changed since a job was submitted, its answer stands for no request."""
    plugins = plugins_of(each.partition(" ")[0] for each in attempt.plugins)
    if (own_code(), plugins) == (attempt.code, attempt.plugins):
        return {}
    ran = {"version": __version__, "code": own_code(), "plugins": plugins or None}
    return {**ran, "fingerprint": None}


def described(job: str) -> list[Row]:
    """The versions of datasets that a job pins, and whether each is still ``current``."""
    current = {each.id for each in Catalog().versions}
    shown = ("kind", "name", "organism", "version", "checksum")
    return [
        {**{name: getattr(each, name) for name in shown}, "current": each.id in current}
        for each in snapshots.find(jobs.describe(job)["snapshot"]).versions
    ]


def knowledge_as_run(job: JobRecord) -> Knowledge:
    """A job's interactome, with what the lab knew when the job was submitted."""
    return Catalog(snapshots.find(job["snapshot"]).versions).knowledge_of(job)


def interactions_as_run(job: JobRecord) -> pd.DataFrame:
    """The table of evidence of the networks that a job read, as they were then."""
    knowledge = knowledge_as_run(job)
    signed = jobs.request(job["id"])["inputs"].get("signed_network")
    networks = [None if signed is None else knowledge.get("interactome", signed), knowledge.network]
    tables = [each.interactions for each in dict.fromkeys(networks) if each]
    return pd.concat(tables, ignore_index=True)


def note_code() -> None:
    """Call it as a process starts, while the files are those that were imported."""
    own_code()
    plugin_versions()


def plugins_of(methods: Iterable[str | None]) -> list[str]:
    """For those of these methods that are the lab's own: the name, version and source's hash."""
    versions = plugin_versions()
    return sorted({f"{name} {versions[name]}" for name in methods if name in versions})


@cache
def plugin_versions() -> dict[str, str]:
    """By method or analysis."""
    methods = all_methods()
    released = {
        entry.module.partition(".")[0]: entry.dist.version
        for entry in entry_points(group=ENTRY_POINT_GROUP)
        if entry.dist
    }
    modules = {name: each.function.__module__ for name, each in all_analyses().items()}
    modules |= {name: methods[e.base or name].function.__module__ for name, e in methods.items()}
    packages = {name: module.partition(".")[0] for name, module in modules.items()}
    return {
        name: f"{released.get(package, 'unversioned')}+{source_digest(package)}"
        for name, package in packages.items()
        if package != "pathloom"
    }
