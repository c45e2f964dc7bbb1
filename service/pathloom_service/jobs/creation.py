"""Turn a submission's plans into the jobs that are stored."""

import json
from typing import Any

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.planning import Plan
from pathloom.runtime.release import __version__
from pathloom_service.jobs import broker
from pathloom_service.jobs.reuse import Wanted
from pathloom_service.release import own_code
from pathloom_service.store import queued
from pathloom_service.store.creation import NewJobs, Order, store
from pathloom_service.store.records import Row
from pathloom_service.store.snapshots import Snapshot


def create(order: Order, new: list[Wanted], reused: list[str], snapshot: Snapshot) -> list[str]:
    """Returns the jobs that need a message to the workers."""
    links = [(part.id, "IN_BATCH", job.id) for job in new for part in job.parts]
    links += [(job.id, "USES", used) for job in new for used in job.plan.uses]
    links += [(job.id, "AUGMENTS", job.plan.augments) for job in new if job.plan.augments]
    ahead, resolutions = queued.backlog(order.member), _Resolutions()
    rows = [_row(job, priority(ahead + at), resolutions) for at, job in enumerate(new)]
    shared = {"version": __version__, "code": own_code()}
    priorities = {job: priority(ahead + at) for at, job in enumerate(reused)}
    return store(order, NewJobs(rows, resolutions.stored, shared, links, snapshot), priorities)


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
