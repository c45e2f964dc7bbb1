"""Which of a submission's jobs the lab has already, and which are new."""

import hashlib
import json
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from pathloom.analysis.planning import Plan
from pathloom_service.release import own_code
from pathloom_service.store.creation import Stored

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(eq=False)
class Wanted:
    """One of the jobs that a submission asks for."""

    plan: Plan
    # The plan's request, as JSON.
    inputs: str
    plugins: list[str]
    fingerprint: str
    parts: list["Wanted"]
    id: str = ""
    batch: str | None = None

    def walk(self) -> Iterator["Wanted"]:
        for part in self.parts:
            yield from part.walk()
        yield self


def fingerprinted(whole: Plan, plugins_of: Callable[[Plan], list[str]]) -> Wanted:
    """A plan and its parts, with equal parts as one."""
    seen: dict[str, Wanted] = {}
    code = own_code()

    def visit(plan: Plan) -> Wanted:
        parts = {part.fingerprint: part for part in map(visit, plan.parts)}
        request, plugins = plan.request.model_dump(mode="json"), plugins_of(plan)
        identity = [code, plugins, plan.kind, request, list(parts), plan.uses]
        fingerprint = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
        wanted = Wanted(plan, json.dumps(request), plugins, fingerprint, list(parts.values()))
        return seen.setdefault(fingerprint, wanted)

    return visit(whole)


def identify(
    whole: Wanted, stored: list[Stored], still_holds: Callable[[str], bool]
) -> tuple[list[Wanted], list[str]]:
    """Give each job an id. Returns the new jobs, parts first, and the ids of those reused.

    ``stored`` has the newest first. One of them stands for a wanted job if it has its fingerprint,
    the snapshot of what it read ``still_holds``, and the same is true of each of its parts.
    """
    by_id = {job.id: job for job in stored}
    equals = defaultdict(list)
    for job in stored:
        equals[job.fingerprint].append(job.id)
    still_holds = cache(still_holds)
    new: list[Wanted] = []
    reused: dict[str, None] = {}

    def is_sound(job: str) -> bool:
        found = by_id.get(job)
        return found is not None and still_holds(found.snapshot) and all(map(is_sound, found.parts))

    def reuse(job: str) -> None:
        for part in by_id[job].parts:
            reuse(part)
        reused[job] = None

    def visit(job: Wanted) -> None:
        if job.plan.reusable and (equal := next(filter(is_sound, equals[job.fingerprint]), None)):
            job.id = equal
            return reuse(equal)
        job.id = _new_id()
        for part in job.parts:
            if not part.id:
                part.batch = job.id
                visit(part)
        return new.append(job)

    visit(whole)
    return new, list(reused)


def _new_id() -> str:
    number, base = secrets.randbits(64), len(ID_LETTERS)
    # The first letter keeps an id from ever reading as a number.
    return "j" + "".join(ID_LETTERS[number // base**place % base] for place in range(8))
