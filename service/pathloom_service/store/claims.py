"""Members' claims on jobs, with their notes and tags, and the jobs that lose their last claim."""

from collections.abc import Collection
from typing import Any

from pathloom_service.store import database
from pathloom_service.store.database import Transaction

# A job's id and a member's name.
Pair = tuple[str, str]

CLEARED_AT_ONCE = 25


def related(ids: list[str]) -> list[list[Any]]:
    """Each job's id, kind, state and claims, and then its parts, inputs, wholes and readers."""
    return list(database.value("related_jobs", ids=ids))


def annotate(claim: Pair, author: str, note: str | None, add: list[str], remove: list[str]) -> None:
    job, member = claim

    def work(transaction: Transaction) -> None:
        transaction.run("change_tags", job=job, member=member, add_tags=add, remove_tags=remove)
        if note is not None:
            written = {"author": author, "text": note, "only_new": False}
            transaction.run("add_note", job=job, member=member, **written)
        transaction.run("show_first_claims", ids=[job])

    database.atomically(work)


def cancel(claims: Collection[Pair], stopped: list[str], reason: str) -> None:
    def work(transaction: Transaction) -> None:
        transaction.run("cancel_jobs", ids=stopped, reason=reason)
        transaction.run("cancel_claims", claims=list(claims))

    database.atomically(work)


def release(claims: Collection[Pair], discarded: list[str]) -> None:
    gone = set(discarded)
    removed = [pair for pair in claims if pair[0] not in gone]

    def work(transaction: Transaction) -> None:
        transaction.run("discard_jobs", ids=discarded)
        if removed:
            transaction.run("remove_claims", claims=removed)
            transaction.run("show_first_claims", ids=list({job for job, _ in removed}))

    database.atomically(work)


def clear(discarded: list[str]) -> None:
    """Remove these deleted jobs' results from the graph."""
    for job in discarded:
        database.run("clear_job", job=job)
    database.run("mark_untidy")


def clear_discarded() -> None:
    while ids := database.value("discarded_jobs", limit=CLEARED_AT_ONCE):
        clear(ids)
