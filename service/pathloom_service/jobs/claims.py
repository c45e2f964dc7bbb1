"""Whose claims a cancellation or a deletion ends, and which jobs then stop or go."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from pathloom_service.store.claims import Pair
from pathloom_service.store.records import ENDED, State


class Stake(NamedTuple):
    """The terms of one member's claim on a job."""

    # False if they asked for it only as a part of another job.
    direct: bool = True
    cancelled: bool = False
    # False for a reader's question, which keeps nothing in the lab.
    holds: bool = True


@dataclass
class Node:
    """A job, with the ids of its neighbours."""

    claims: dict[str, Stake]
    state: State = State.QUEUED
    is_question: bool = False
    parts: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    wholes: list[str] = field(default_factory=list)
    readers: list[str] = field(default_factory=list)


# The jobs in question, all that they are made from, and the wholes and readers of each of these.
Graph = Mapping[str, Node]


def to_cancel(graph: Graph, given: Iterable[Pair]) -> tuple[set[Pair], list[str]]:
    """The claims to mark as cancelled, and the jobs that no one then waits for."""

    def waits(job: str, member: str) -> bool:
        node = graph[job]
        claim = node.claims.get(member)
        return node.state not in ENDED and claim is not None and not claim.cancelled

    idle = {
        (job, name) for job, node in graph.items() for name in node.claims if not waits(job, name)
    }
    marked = {pair for pair in _with_parts(graph, given, idle) if graph[pair[0]].state not in ENDED}

    def is_wanted(job: str) -> bool:
        node = graph[job]
        # Whoever has a claim on the job itself has said there whether they still want it.
        wishes = [(job, name) for name in node.claims] + [
            (reader, name)
            for reader in node.readers
            for name, claim in graph[reader].claims.items()
            if claim.holds and name not in node.claims
        ]
        return any(waits(*pair) and pair not in marked for pair in wishes)

    return marked, sorted(job for job in {job for job, _ in marked} if not is_wanted(job))


def to_delete(graph: Graph, given: Iterable[Pair]) -> tuple[set[Pair], list[str]]:
    """The claims to remove, and the jobs that then have no claim and no job that reads them."""
    leaving = _with_parts(graph, given, set())
    leaving |= {
        (reader, member)
        for job, member in leaving
        for reader in graph[job].readers
        if graph[reader].is_question and member in graph[reader].claims
    }

    def staying(job: str) -> list[Stake]:
        return [claim for name, claim in graph[job].claims.items() if (job, name) not in leaving]

    @cache
    def is_held(job: str) -> bool:
        if job not in graph or any(claim.holds for claim in staying(job)):
            return True
        return any(map(is_held, graph[job].wholes + graph[job].readers))

    def goes(job: str) -> bool:
        return not is_held(job) and not (staying(job) and all(map(is_held, graph[job].inputs)))

    return leaving, sorted(filter(goes, graph))


def _with_parts(graph: Graph, given: Iterable[Pair], void: set[Pair]) -> set[Pair]:
    """These claims, and those on parts that a member has only through these or ``void`` ones."""
    found = set(given)
    unvisited = list(found)
    while unvisited:
        job, member = unvisited.pop()
        for part in graph[job].parts:
            claim = graph[part].claims.get(member)
            if claim is None or claim.direct or (part, member) in found:
                continue
            own = [(each, member) for each in graph[part].wholes if member in graph[each].claims]
            if all(pair in found or pair in void for pair in own):
                found.add((part, member))
                unvisited.append((part, member))
    return found
