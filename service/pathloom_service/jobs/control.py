"""Cancel, delete and annotate jobs. Each acts on the member's own claim."""

import threading
from contextlib import suppress
from typing import Annotated, TypedDict

from pydantic import Field

from pathloom.analysis.declaring import all_analyses
from pathloom.errors import ConflictError, ForbiddenError, UnavailableError, listed
from pathloom.model.parameters import Parameters
from pathloom_service.auth.members import Member
from pathloom_service.jobs import broker
from pathloom_service.jobs.claims import Graph, Node, Stake, to_cancel, to_delete
from pathloom_service.store import claims, jobs
from pathloom_service.store.claims import Pair
from pathloom_service.store.records import Claimant, JobRecord, State

Note = Annotated[str, Field(max_length=10_000)]
Tags = Annotated[list[Annotated[str, Field(min_length=1, max_length=60)]], Field(max_length=50)]

# A request does this many jobs' share of the work itself. The rest goes on behind it.
AT_ONCE = 25

# Held from the reading of claims to their change, so that no one claims a job as it goes.
claiming = threading.Lock()


class Annotation(Parameters):
    note: Note | None = None
    """Your new note on the job. Earlier ones stay in its history. An empty one shows none."""
    add_tags: Tags = Field(default_factory=list)
    """Tags to add."""
    remove_tags: Tags = Field(default_factory=list)
    """Tags to remove."""


class Deletion(TypedDict):
    """What a deletion does."""

    # The jobs that go, with all that they wrote.
    removed: list[str]
    # The jobs that stay, though without this claim; the members and other jobs that they stay for.
    kept: list[str]
    claimed_by: list[str]
    read_by: list[str]
    summary: str


def edited(shown: Claimant, note: str, tags: str) -> Annotation:
    """Only what was changed in a form, so that an older form undoes nothing newer."""
    given = Annotation.parse({"note": note, "add_tags": tags}, "the note")
    return Annotation(
        note=None if given.note == (shown["note"] or "") else given.note,
        add_tags=[tag for tag in given.add_tags if tag not in shown["tags"]],
        remove_tags=[tag for tag in shown["tags"] if tag not in given.add_tags],
    )


def annotate(member: Member, job: str, change: Annotation) -> JobRecord:
    """Change the member's note and tags. An admin who has no claim changes the owner's."""
    claim = job, _claimants(member, jobs.describe(job), "annotate")[0]
    added = list(dict.fromkeys(change.add_tags))
    claims.annotate(claim, member.name, change.note, added, change.remove_tags)
    return jobs.describe(job)


def cancel(member: Member, job: str) -> JobRecord:
    """Stop a job and its parts, except for those that someone still waits for."""
    with claiming:
        found = jobs.describe(job)
        names = _claimants(member, found, "cancel")
        if found["state"] in (State.SUCCEEDED, State.FAILED):
            raise ConflictError(f"Job {job} has already {found['state']}.")
        marked, stopped = to_cancel(_around([job]), [(job, name) for name in names])
        if member.name not in names:
            stopped.append(job)
        claims.cancel(marked, stopped, f"Cancelled by {member.name}.")
    _announce([job, *stopped])
    return jobs.describe(job)


def preview_deletion(member: Member, job: str) -> Deletion:
    """What ``delete`` would remove, and what it would keep for whom. Nothing changes."""
    given = _deleted_claims(member, job)
    graph = _around([job])
    return _described(job, graph, *to_delete(graph, given))


def delete(member: Member, job: str) -> Deletion:
    """Give up a claim. The job goes if no one else has one, and no other job reads it."""
    with claiming:
        given = _deleted_claims(member, job)
        leaving, doomed = to_delete(graph := _around([job]), given)
        claims.release(leaving, doomed)
    _clear_after(doomed)
    return _described(job, graph, leaving, doomed)


def delete_all(ids: list[str], members: set[str]) -> None:
    """End these members' claims on these jobs."""
    with claiming:
        graph = _around(ids)
        given = [
            (job, name) for job in graph.keys() & ids for name in members & {*graph[job].claims}
        ]
        leaving, doomed = to_delete(graph, given)
        claims.release(leaving, doomed)
    _clear_after(doomed)


def _claimants(member: Member, job: JobRecord, action: str) -> list[str]:
    """Whose claims a member's action concerns: their own, or for an admin without one, all."""
    member.require("member", f"{action} jobs")
    if not job["claims"]:
        raise ConflictError(
            f"Job {job['id']} has been deleted. Its result is kept only while other jobs read it."
        )
    names = [claim["member"] for claim in job["claims"]]
    if member.name in names or member.has("admin"):
        return [member.name] if member.name in names else names
    raise ForbiddenError(
        f"Only those who submitted job {job['id']} ({listed(names)}) or an admin can {action} it."
    )


def _deleted_claims(member: Member, job: str) -> list[Pair]:
    return [(job, name) for name in _claimants(member, jobs.describe(job), "delete")]


def _around(roots: list[str]) -> Graph:
    graph: dict[str, Node] = {}
    questions = {name for name, kind in all_analyses().items() if kind.is_question}

    def fetch(ids: set[str]) -> None:
        if missing := list(ids - graph.keys()):
            for job, kind, state, held, *links in claims.related(missing):
                stakes = {name: Stake(*terms) for name, *terms in held}
                graph[job] = Node(stakes, State(state), kind in questions, *links)

    followed: set[str] = set()
    level = set(roots)
    while level:
        followed |= level
        fetch(level)
        nodes = [graph[job] for job in level & graph.keys()]
        above = {job for node in nodes for job in node.wholes + node.readers}
        fetch(above)
        below = {job for node in nodes for job in node.parts + node.inputs}
        level = (below | {job for job in above if graph[job].is_question}) - followed
    return graph


def _clear_after(doomed: list[str]) -> None:
    _announce(doomed)
    if len(doomed) <= AT_ONCE:
        # Clearing is itself a large write. While the disk is short, it is left to the sweeper.
        with suppress(UnavailableError):
            claims.clear(doomed)


def _announce(ended: list[str]) -> None:
    # Whoever waits for one of the others sees its end at their next look.
    for job in ended[:AT_ONCE]:
        broker.announce_ending(job)


def _described(job: str, graph: Graph, leaving: set[Pair], doomed: list[str]) -> Deletion:
    gone, released = set(doomed), {each for each, _ in leaving}
    kept = sorted(released - gone)
    names = {name for each in kept for name in graph[each].claims if (each, name) not in leaving}
    above = {other for each in kept for other in graph[each].wholes + graph[each].readers}
    claimed_by, read_by = sorted(names), sorted(above - gone - released)
    reasons = [f"{listed(claimed_by)} also asked for"] if claimed_by else []
    reasons += [f"other jobs ({listed(read_by)}) read"] if read_by else []
    why = " and ".join(reasons)
    if job not in gone:
        summary = f"The result of job {job} stays in the lab, since {why} it."
    else:
        others = f", and {len(gone) - 1:,} more with it" if len(gone) > 1 else ""
        whose = listed(sorted({name for each, name in leaving if each == job}))
        summary = f"Job {job} of {whose} goes for good{others}."
        summary += f" The lab keeps {len(kept):,} that {why}." if kept else ""
    return Deletion(
        removed=doomed, kept=kept, claimed_by=claimed_by, read_by=read_by, summary=summary
    )
