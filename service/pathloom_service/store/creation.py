"""Store a submission's new jobs, and the member's claims on those that it reuses."""

from dataclasses import dataclass
from typing import NamedTuple

from pathloom_service.store import database, snapshots
from pathloom_service.store.database import Transaction
from pathloom_service.store.records import Row

# A submission joins this many jobs to their sources and targets, and the sweeper the others.
LINKED_AT_ONCE = 25


class Stored(NamedTuple):
    """A job that has a result or may yet get one."""

    id: str
    fingerprint: str
    snapshot: str
    parts: list[str]


@dataclass(frozen=True)
class Order:
    member: str
    # The job that was asked for. The others are its parts.
    whole: str
    # False for a reader, whose questions keep nothing in the lab.
    holds: bool
    note: str | None
    tags: list[str]


@dataclass(frozen=True)
class NewJobs:
    # Each has its ``properties``, its ``request``, and the place of its ``resolution``.
    rows: list[Row]
    resolutions: list[Row]
    shared: Row
    links: list[tuple[str, str, str]]
    snapshot: snapshots.Snapshot


def equal_jobs(fingerprints: list[str]) -> list[Stored]:
    """The newest first."""
    return [Stored(*each) for each in database.value("equal_jobs", fingerprints=fingerprints)]


def store(order: Order, new: NewJobs, reused: dict[str, int]) -> list[str]:
    """Store it all or nothing. ``reused`` has priorities. Returns the jobs that need a message."""
    claim = {"member": order.member, "whole": order.whole, "holds": order.holds, "tags": order.tags}

    def work(transaction: Transaction) -> list[str]:
        due = [row["properties"]["id"] for row in new.rows]
        if due:
            snapshots.pin(transaction, new.snapshot)
            shared = {**new.shared, "snapshot": new.snapshot.id}
            jobs = {"jobs": new.rows, "shared": shared, "resolutions": new.resolutions}
            transaction.write("create_jobs", len(due), **jobs, **claim)
            transaction.run("link_terminals", ids=due[:LINKED_AT_ONCE])
        if new.links:
            transaction.write("link_jobs", len(new.links), links=new.links)
        if rows := [{"id": job, "priority": priority} for job, priority in reused.items()]:
            due[:0] = transaction.write("add_claims", len(rows), jobs=rows, **claim)["hastened"]
        if order.note:
            note = {"author": order.member, "text": order.note, "only_new": True}
            transaction.run("add_note", member=order.member, job=order.whole, **note)
        if reused or order.note:
            transaction.run("show_first_claims", ids=[order.whole, *reused])
        return due

    return database.atomically(work)


def link_terminals() -> None:
    """Join the jobs of large batches to their sources and targets, which submission left undone."""
    while ids := database.value("unlinked_jobs", limit=4 * LINKED_AT_ONCE):
        database.run("link_terminals", ids=ids)
