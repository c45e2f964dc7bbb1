"""The versions of the lab's datasets that a job pins."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pathloom.errors import ConflictError, NotFoundError
from pathloom.knowledge.sources import Lookup
from pathloom_service.store import database
from pathloom_service.store.database import Transaction
from pathloom_service.store.datasets import Version


class VanishedError(ConflictError):
    """A version was deleted between the reading of the catalogue and its pinning."""


EVERYTHING = Lookup()
# The snapshot of the jobs that were stored before the lab kept versions.
UPGRADE = "upgrade"


@dataclass(frozen=True)
class Snapshot:
    """What a job asked of the catalogue, and the versions that answered.

    No one knows what a job will read until it has run, so it pins everything until it succeeds.
    """

    lookups: frozenset[Lookup]
    versions: tuple[Version, ...]

    @cached_property
    def id(self) -> str:
        identity = [sorted(self.lookups), sorted(each.id for each in self.versions)]
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:24]

    def narrowed(self, more: Iterable[Lookup]) -> "Snapshot":
        """Only what was really read, at submission or since."""
        lookups = self.lookups.union(more) - {EVERYTHING}
        return Snapshot(lookups, _answers(lookups, self.versions))

    def holds_for(self, versions: Iterable[Version]) -> bool:
        """Whether each lookup would find the same content among these versions."""
        then, now = (
            {(each.key, each.organism, each.checksum) for each in _answers(self.lookups, among)}
            for among in (self.versions, versions)
        )
        return then == now


def _answers(lookups: frozenset[Lookup], versions: Iterable[Version]) -> tuple[Version, ...]:
    return tuple(each for each in versions if any(lookup.matches(each) for lookup in lookups))


@lru_cache(256)
def find(snapshot: str) -> Snapshot:
    if not (rows := database.run("snapshot", snapshot=snapshot)):
        raise NotFoundError("The job has just ended or been deleted. Try again.")
    lookups = frozenset(Lookup(*each) for each in json.loads(rows[0]["lookups"]))
    return Snapshot(lookups, tuple(Version(**each) for each in rows[0]["versions"]))


def of_job(job: str) -> list[Snapshot]:
    """Those of its parts, and last its own."""
    return [find(each) for each in database.value("job_snapshots", job=job)]


def holds_for(snapshot: str, versions: Iterable[Version]) -> bool:
    try:
        return find(snapshot).holds_for(versions)
    except NotFoundError:
        return False


def pin(transaction: Transaction, snapshot: Snapshot) -> None:
    """Store a snapshot, in the transaction in which a job comes to refer to it."""
    versions = [each.id for each in snapshot.versions]
    lookups = json.dumps(sorted(snapshot.lookups))
    rows = transaction.run("pin_snapshot", snapshot=snapshot.id, lookups=lookups, versions=versions)
    if rows[0]["pinned"] != len(versions):
        raise VanishedError("A dataset has just been replaced or deleted. Try again.")
