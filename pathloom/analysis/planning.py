"""Check and resolve a request, and run one that has been. A lab stores it in between."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.requests import Request
from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError, LimitError, listed
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Resolver
from pathloom.model.findings import Findings
from pathloom.result import Result

# The fields of a request that a job shows in other ways than as parameters.
UNSHOWN = {"interactome", "jobs", "pathway", "ambiguous", "strict"}


@dataclass(eq=False)
class Plan:
    """A request, resolved.

    Plans with an equal ``request``, ``parts`` and ``uses`` are the same job, as long as the
    datasets that it reads are the same.
    """

    kind: str
    request: Any
    knowledge: Knowledge
    results: Results
    most_parts: int = 10**9
    # As it was given. A part has none, unless it could also have been submitted alone.
    asked: Request | None = None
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

    @cached_property
    def resolver(self) -> Resolver:
        ambiguous: Any = getattr(self.request, "ambiguous", "skip")
        return Resolver(self.knowledge, ambiguous, getattr(self.request, "strict", False))

    @property
    def has_interactome(self) -> bool:
        return bool(self.uses) or "interactome" in type(self.request).model_fields

    @property
    def verdicts(self) -> list[dict[str, Any]]:
        return self.resolver.verdicts

    @property
    def notes(self) -> list[str]:
        return self.resolver.notes

    def part(self, kind: str, request: Request, is_listed: bool = False) -> "Plan":
        """Add a job that runs first. One that ``is_listed`` is also a job in its own right."""
        self.parts.append(plan(kind, request, self.knowledge, self.results.find, self.most_parts))
        self.parts[-1].asked = request if is_listed else None
        return self.parts[-1]

    def check_size(self, count: int) -> None:
        if count > self.most_parts:
            raise LimitError(
                f"That is {count:,} jobs, and one submission may make {self.most_parts:,}."
            )

    def one_pathway(self) -> str | None:
        """The pathway that the named jobs are for, if any."""
        keys = sorted({run.pathway for run in self.results.named if run.pathway})
        if len(keys) > 1:
            raise InputError(f"These jobs are for {listed(keys)}. Name one pathway.")
        return keys[0] if keys else None


def plan(
    kind: str,
    asked: Request,
    knowledge: Knowledge,
    find: Callable[[str], Run],
    most_parts: int = 10**9,
) -> Plan:
    """The ``knowledge`` gives the source, and the interactome unless the request has its own."""
    named, request = named_runs(asked, find), asked
    knowledge = _knowledge_for(asked, knowledge, named)
    for name in asked.fields_holding("jobs"):
        named = _of_one_question(named, knowledge, getattr(asked, "pathway", None))
        request = request.model_copy(update={name: [run.id for run in named]})
    planned = Plan(kind, request, knowledge, Results(find, named), most_parts, asked)
    planned.uses = list(dict.fromkeys(run.id for run in named))
    if len(pathways := {run.pathway for run in named}) == 1:
        planned.pathway = pathways.pop()
    hidden = UNSHOWN.union(Filters.model_fields if isinstance(asked, Filters) else ())
    hidden |= set(asked.fields_holding("proteins", "names"))
    planned.parameters = asked.model_dump(mode="json", exclude=hidden, exclude_none=True)
    planned.request = request.resolved(planned)
    if "interactome" in type(asked).model_fields:
        name = planned.knowledge.interactome.name
        planned.request = planned.request.model_copy(update={"interactome": name})
    return planned


def perform(kind: str, request: Request, knowledge: Knowledge, results: Results) -> Any:
    """The answer to a resolved request, once its parts have ended."""
    results.named = named_runs(request, results.find, must_have_result=False)
    filters = request if isinstance(request, Filters) else Filters()
    knowledge = _knowledge_for(request, knowledge, results.named).filtered(filters, request.kept())
    found: Result | Findings = find_analysis(kind).function(knowledge, request, results)
    notes = list(dict.fromkeys([*found.notes, *knowledge.notes, *results.notes]))
    if isinstance(found, Findings):
        read = {"datasets": knowledge.provenance().get("datasets")} if knowledge.read else {}
        return Findings(found.tables, {**found.summary, **read, "notes": notes})
    found.notes = notes
    found.provenance = {**knowledge.provenance(), **found.provenance, "job": results.id}
    return found


def named_runs(
    request: Request, find: Callable[[str], Run], must_have_result: bool = True
) -> list[Run]:
    """The jobs that a request names. In a list of jobs, a batch stands for its own."""
    runs = [find(job) for name in request.fields_holding("job") if (job := getattr(request, name))]
    several = [
        find(job) for name in request.fields_holding("jobs") for job in getattr(request, name)
    ]
    for run in (*runs, *(each for each in several if each.kind != "batch")):
        if must_have_result:
            require_network(run)
    parts = (part for run in several for part in (run.parts if run.kind == "batch" else [run]))
    return runs + list({part.id: part for part in parts}.values())


def require_network(run: Run) -> Run:
    if not find_analysis(run.kind).is_network:
        raise InputError(f"Job {run.id} is of the kind {run.kind}, and has no network.")
    if run.state in ("failed", "cancelled"):
        raise InputError(f"Job {run.id} has no result. {run.error}")
    return run


def _knowledge_for(request: Request, knowledge: Knowledge, named: list[Run]) -> Knowledge:
    if interactome := getattr(request, "interactome", None):
        return knowledge.of_interactome(interactome)
    return named[0].interactome_in(knowledge.source) if named else knowledge


def _of_one_question(runs: list[Run], knowledge: Knowledge, pathway: str | None) -> list[Run]:
    if not runs:
        raise InputError("Name at least one job.")
    if len(names := sorted({str(run.interactome[0]) for run in runs})) > 1:
        raise InputError(f"These jobs are on different interactomes: {listed(names)}.")
    if len({run.interactome for run in runs}) > 1:
        raise InputError(
            f"These jobs are on different versions of {names[0] or 'the network'}. Run the older "
            "ones again on today's data."
        )
    if pathway is not None:
        key = knowledge.pathway(pathway).key
        if not (runs := [run for run in runs if run.pathway == key]):
            raise InputError(f"None of these jobs is for {key}.")
    return runs
