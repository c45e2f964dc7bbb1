"""What a job pins: the versions of the datasets that it reads, and of the code that it runs."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import entry_points

from pathloom.methods.registry import ENTRY_POINT_GROUP, all_methods
from pathloom.runtime.release import __version__, source_digest
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.store import snapshots
from pathloom_service.store.jobs import Claim, Outcome
from pathloom_service.store.records import JobRecord
from pathloom_service.store.snapshots import EVERYTHING, Snapshot

# Every result is shown with these, so every job pins them, whether or not it read them.
SHOWN_WITH = ("names", "pathways")


def at_submission(catalog: Catalog, scopes: Iterable[Scope]) -> Snapshot:
    for organism in {scope.organism for scope in scopes}:
        for kind in SHOWN_WITH:
            catalog.all(kind, organism)
    return Snapshot(frozenset({EVERYTHING, *catalog.lookups}), catalog.versions)


def run(work: Callable[[Claim], Outcome], claim: Claim) -> Outcome:
    """Run a job on the datasets of the moment when it was submitted, and pin what it read."""
    pinned = snapshots.find(claim.snapshot)
    with Catalog(pinned.versions).in_force() as catalog:
        outcome = work(claim)
    outcome.snapshot = pinned.narrowed(catalog.lookups)
    # The code may have changed since. Its answer then must not stand for the old request.
    plugins = plugins_of(each.partition(" ")[0] for each in claim.plugins)
    if (own_code(), plugins) != (claim.code, claim.plugins):
        ran = {"version": __version__, "code": own_code(), "plugins": plugins or None}
        outcome.properties |= {**ran, "fingerprint": None}
    return outcome


def scope_as_run(job: JobRecord) -> Scope:
    """A job's interactome, with what the lab knew when the job was submitted."""
    return Catalog(snapshots.find(job["snapshot"]).versions).scope_of(job)


def own_code() -> str:
    """A digest of all the code of Pathloom that can shape a result."""
    return source_digest("pathloom", "pathloom_service.datasets", "pathloom_service.jobs")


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
    """By method."""
    methods = all_methods()
    released = {
        entry.module.partition(".")[0]: entry.dist.version
        for entry in entry_points(group=ENTRY_POINT_GROUP)
        if entry.dist
    }
    packages = {
        name: methods[each.base or name].function.__module__.partition(".")[0]
        for name, each in methods.items()
    }
    return {
        name: f"{released.get(package, 'unversioned')}+{source_digest(package)}"
        for name, package in packages.items()
        if package != "pathloom"
    }
