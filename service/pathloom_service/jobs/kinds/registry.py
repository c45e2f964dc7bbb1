"""What a kind of job is, and every kind by name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pathloom.errors import LimitError, NotFoundError
from pathloom.model.parameters import Parameters
from pathloom.runtime.plugins import instances_in
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.settings import settings
from pathloom_service.store.database import Row
from pathloom_service.store.jobs import Claim, Outcome


@dataclass
class Plan:
    """A request, resolved.

    Plans with equal ``inputs``, ``parts`` and ``uses`` are the same job, as long as the datasets
    that it reads through the catalogue are the same. Those need not be named in ``inputs``.
    """

    kind: str
    scope: Scope | None
    # All that the worker needs, as JSON.
    inputs: dict[str, Any]
    # Jobs to be made for this one, and stored jobs that it reads. It runs when they have ended.
    parts: list["Plan"] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    augments: str | None = None
    reusable: bool = True
    # What is shown and searched.
    method: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    pathway: str | None = None
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    verdicts: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The request of a part that could also have been submitted alone.
    asked: Parameters | None = None


@dataclass(frozen=True)
class Kind:
    name: str
    description: str
    run: Callable[[Claim], Outcome]
    # A kind without a request is only ever a part of another.
    request: type[Parameters] | None = None
    plan: Callable[[Any, Catalog], Plan] | None = None
    citation: str = ""
    # Its tables are those of a Result.
    is_network: bool = False
    # A quick question about other jobs: readers may ask it, and it stays out of the history.
    is_question: bool = False


@cache
def all_kinds() -> dict[str, Kind]:
    return {each.name: each for each in instances_in("pathloom_service.jobs.kinds", Kind)}


def find_kind(name: str) -> Kind:
    if name not in all_kinds():
        raise NotFoundError.among("kind of job", name, all_kinds())
    return all_kinds()[name]


def scope_of(claim: Claim) -> Scope:
    return Catalog().scope(claim.inputs["interactome"])


def check_batch_size(count: int) -> None:
    if count > settings().max_batch_jobs:
        raise LimitError(
            f"That is {count:,} jobs, and one submission may make {settings().max_batch_jobs:,}."
        )
