"""Delete a dataset. No member's jobs or pathways go unless the request names that member."""

from collections import Counter
from dataclasses import dataclass
from typing import TypedDict

from pydantic import Field

from pathloom.analysis.declaring import find_analysis
from pathloom.errors import ConflictError, InputError, NotFoundError, counted, listed
from pathloom.knowledge.registry import dataset_kind
from pathloom.model.parameters import Parameters
from pathloom_service.auth.members import Member
from pathloom_service.datasets import naming
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.storing import supersede
from pathloom_service.jobs import control
from pathloom_service.store import contributions, datasets, migrations
from pathloom_service.store.contributions import Contribution
from pathloom_service.store.datasets import Version


class Removal(Parameters):
    organism: str | None = None
    """Whose dataset it is, if two organisms have one of that name."""
    keep_jobs: bool = False
    """Delete an interactome that has jobs, and keep all their results."""
    with_jobs: bool = False
    """Delete your own jobs on it too."""
    work_of: list[str] = Field(default_factory=list)
    """For admins: other members whose jobs on it, or whose pathways in it, are to go too."""
    id: str | None = None
    """Refuse unless the dataset is still the version with this id."""


class Preview(TypedDict):
    """What a deletion would do."""

    id: str
    # How many jobs on the dataset, or pathways in it, each member has, and which of the two.
    work: dict[str, int]
    unit: str
    # The jobs that would be deleted, and the pathways that would stay.
    jobs: list[str]
    kept: list[str]
    # How many jobs read the dataset.
    pinned_by: int
    summary: str


@dataclass(frozen=True)
class _Plan:
    dataset: Version
    made_of: list[Contribution]
    # The members who have each job on the dataset, or each part of it.
    owners: dict[str, list[str]]
    # The members whose work goes.
    losing: set[str]

    @property
    def has_parts(self) -> bool:
        return bool(self.made_of[0].parts)

    @property
    def left(self) -> list[Contribution]:
        return [each for each in self.made_of if each.parts and each.owner not in self.losing]

    @property
    def work(self) -> dict[str, int]:
        return dict(sorted(Counter(name for n in self.owners.values() for name in n).items()))

    @property
    def unit(self) -> str:
        return "pathway" if self.has_parts else "job"

    def in_words(self, names: set[str]) -> str:
        shares = (f"{counted(n, self.unit)} of {m}" for m, n in self.work.items() if m in names)
        return listed(shares, len(names))


def preview(member: Member, kind: str, name: str, asked: Removal) -> Preview:
    """What ``delete`` would do, and to whose work. Nothing changes."""
    plan = _plan(member, kind, name, asked)
    going, staying = plan.losing & plan.work.keys(), plan.work.keys() - plan.losing
    jobs = [job for job, names in plan.owners.items() if going & {*names} and not plan.has_parts]
    pinned_by = datasets.count_readers(plan.dataset)
    sentences = [
        "" if plan.left else f"The {kind} {name!r} goes, for the whole lab.",
        f"Deleted: {plan.in_words(going)}." if going else "",
        f"Kept: {plan.in_words(staying)}." if staying else "",
        "Every other job that read it keeps its result." if pinned_by > len(plan.owners) else "",
    ]
    return Preview(
        id=plan.dataset.id,
        work=plan.work,
        unit=plan.unit,
        jobs=jobs,
        kept=sorted(contributions.owners(plan.left)),
        pinned_by=pinned_by,
        summary=" ".join(filter(None, sentences)),
    )


def delete(member: Member, kind: str, name: str, asked: Removal) -> None:
    """Take a dataset out of the lab. No job that stays changes, since each keeps what it read."""
    plan = _plan(member, kind, name, asked)
    migrations.require_writable()
    everyones = plan.in_words(set(plan.work))
    if plan.left:
        if not plan.losing:
            raise ConflictError(f"{name!r} has {everyones}. Say whose are to go (--work-of).")
        content = dataset_kind(kind).only_parts(plan.dataset, contributions.owners(plan.left))
        return supersede(plan.dataset, content, plan.left)
    if plan.owners and not plan.has_parts:
        if not (asked.keep_jobs or plan.losing):
            raise ConflictError(
                f"The {kind} {name!r} has {everyones}: {listed(plan.owners)}. Keep every result "
                "(--keep-jobs), or delete your own jobs with it (--with-jobs). Other members' jobs "
                "keep their results."
            )
        control.delete_all([job["id"] for job in datasets.jobs_on(plan.dataset)], plan.losing)
    datasets.retire(plan.dataset)
    return naming.name_proteins()


def _plan(member: Member, kind: str, name: str, asked: Removal) -> _Plan:
    member.require("member", "delete data")
    if set(asked.work_of) - {member.name}:
        member.require("admin", "delete other members' work")
    if asked.keep_jobs and asked.with_jobs:
        raise InputError("Either keep your jobs (--keep-jobs) or delete them (--with-jobs).")
    dataset = Catalog().find(dataset_kind(kind).name, name, asked.organism)
    if asked.id not in (None, dataset.id):
        raise ConflictError(f"The {kind} {name!r} has been replaced meanwhile. Look at it again.")
    made_of, losing = contributions.of(dataset), set(asked.work_of)
    loaders = {each.owner for each in made_of}
    if member.name not in loaders:
        member.require_ownership(dataset.owner, f"delete the {kind} {name!r}")
    if made_of[0].parts:
        owners = {part: [owner] for part, owner in contributions.owners(made_of).items()}
        # A source that is all one member's is named as any other dataset of theirs would be.
        losing |= loaders if len(loaders) == 1 else loaders & {member.name}
    else:
        jobs = (
            job for job in datasets.jobs_on(dataset) if not find_analysis(job["kind"]).is_question
        )
        owners = {job["id"]: job["claimants"] for job in jobs}
        losing |= {member.name} if asked.with_jobs else set()
    plan = _Plan(dataset, made_of, owners, losing)
    for unknown in set(asked.work_of) - plan.work.keys():
        raise NotFoundError.among(f"member with a {plan.unit} of {name!r}", unknown, plan.work)
    return plan
