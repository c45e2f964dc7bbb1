"""Store a submission's new jobs, and the member's claims on those that it reuses."""

import json
from dataclasses import dataclass
from typing import Any

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.planning import Plan
from pathloom.runtime.release import __version__
from pathloom_service.auth.members import Member
from pathloom_service.jobs import broker, pins
from pathloom_service.jobs.control import AT_ONCE
from pathloom_service.jobs.reuse import Wanted
from pathloom_service.store import database, snapshots
from pathloom_service.store.database import Row, Transaction
from pathloom_service.store.snapshots import Snapshot


@dataclass(frozen=True)
class Order:
    member: Member
    # The job that was asked for. The others are its parts.
    whole: str
    new: list[Wanted]
    reused: list[str]
    note: str | None
    tags: list[str]


def store(order: Order, snapshot: Snapshot) -> list[str]:
    """Store it all or nothing. Returns the jobs that need a message to the workers."""
    member, new = order.member.name, order.new
    links = [[part.id, "IN_BATCH", job.id] for job in new for part in job.parts]
    links += [[job.id, "USES", used] for job in new for used in job.plan.uses]
    links += [[job.id, "AUGMENTS", job.plan.augments] for job in new if job.plan.augments]
    ahead = database.run("backlog", owner=member)[0]["jobs"]
    resolutions = _Resolutions()
    rows = [_row(job, priority(ahead + at), resolutions) for at, job in enumerate(new)]
    reused = [{"id": job, "priority": priority(ahead + at)} for at, job in enumerate(order.reused)]
    claim = {"member": member, "whole": order.whole, "holds": order.member.has("member")}
    claim["tags"] = sorted(set(order.tags))

    def work(transaction: Transaction) -> list[str]:
        due = [job.id for job in new]
        if new:
            snapshots.pin(transaction, snapshot)
            shared = {"snapshot": snapshot.id, "version": __version__, "code": pins.own_code()}
            transaction.write(
                "create_jobs",
                len(rows),
                jobs=rows,
                shared=shared,
                resolutions=resolutions.stored,
                **claim,
            )
            transaction.run("link_terminals", ids=due[:AT_ONCE])
        if links:
            transaction.write("link_jobs", len(links), links=links)
        if reused:
            due[:0] = transaction.write("add_claims", len(reused), jobs=reused, **claim)["hastened"]
        if order.note:
            note = {"author": member, "text": order.note, "only_new": True}
            transaction.run("add_note", member=member, job=order.whole, **note)
        if reused or order.note:
            transaction.run("show_first_claims", ids=[order.whole, *order.reused])
        return due

    return database.atomically(work)


def link_terminals() -> None:
    """Join the jobs of large batches to their sources and targets, which submission left undone."""
    while ids := database.run("unlinked_jobs", limit=4 * AT_ONCE)[0]["ids"]:
        database.run("link_terminals", ids=ids)


def priority(ahead: int) -> int:
    """The more of a member's jobs are ahead of one, the sooner it yields to others'."""
    return min(ahead.bit_length(), broker.PRIORITIES[-1])


def as_property(value: Any) -> Any:
    """Neo4j stores scalars and lists of one type; anything else goes in as JSON."""
    items = value if isinstance(value, list) else [value]
    fits = all(
        isinstance(item, str | float) or (isinstance(item, int) and abs(item) < 2**63)
        for item in items
    )
    return (
        value if value is None or (fits and len(set(map(type, items))) < 2) else json.dumps(value)
    )


class _Resolutions:
    """What became of names. A batch's jobs mostly share this, so each is encoded and sent once."""

    def __init__(self) -> None:
        self.stored: list[Row] = []
        self._places: dict[tuple[int, ...], int] = {}

    def place_of(self, plan: Plan) -> int:
        key = tuple(map(id, (plan.verdicts, plan.notes, plan.sources, plan.targets)))
        if key not in self._places:
            self._places[key] = len(self.stored)
            texts = {"verdicts": json.dumps(plan.verdicts), "notes": json.dumps(plan.notes)}
            self.stored.append({**texts, "sources": plan.sources, "targets": plan.targets})
        return self._places[key]


def _row(job: Wanted, urgency: int, resolutions: _Resolutions) -> Row:
    plan = job.plan
    interactome = plan.knowledge.interactome if plan.has_interactome else None
    properties = {
        "id": job.id,
        "kind": plan.kind,
        "method": plan.method or plan.kind,
        "interactome": interactome and interactome.name,
        "interactome_id": interactome and interactome.id,
        "organism": interactome and interactome.organism,
        "pathway": plan.pathway,
        "batch": job.batch,
        "listed": plan.asked is not None and not find_analysis(plan.kind).is_question,
        "fingerprint": job.fingerprint,
        "plugins": job.plugins or None,
        "priority": urgency,
        **{f"param_{name}": as_property(value) for name, value in plan.parameters.items()},
    }
    request = {
        "asked": plan.asked.model_dump_json(exclude_unset=True) if plan.asked else "{}",
        "inputs": job.inputs,
        "parts": [part.id for part in job.parts],
    }
    return {"properties": properties, "request": request, "resolution": resolutions.place_of(plan)}
