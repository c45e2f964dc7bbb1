"""Run a stored job's analysis on the datasets that the job pins."""

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.planning import perform
from pathloom.analysis.runs import Results
from pathloom.knowledge.content import Content, LoadOptions
from pathloom.result import Result
from pathloom_service.auth.members import Member
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.storing import keep
from pathloom_service.jobs import pins
from pathloom_service.jobs.stored_runs import StoredRuns
from pathloom_service.store import snapshots
from pathloom_service.store.graph import write_for_job
from pathloom_service.store.jobs import Attempt, Output
from pathloom_service.store.results import network_output


class _Pinned(Catalog):
    """What the lab had when a job was submitted. A dataset that the job derives is stored."""

    def __init__(self, attempt: Attempt) -> None:
        super().__init__(snapshots.find(attempt.snapshot).versions)
        self._attempt = attempt

    def add(self, kind: str, content: Content, options: LoadOptions) -> None:
        job, unstated = self._attempt, options.model_copy(update={"origin": None})
        member, holder = Member(job.owner, "member"), f"{job.id}/{job.attempt}"
        keep(member, kind, content, unstated, Catalog(), holder, options.origin)


def run(attempt: Attempt) -> Output:
    catalog, runs = _Pinned(attempt), StoredRuns()
    request = find_analysis(attempt.kind).request.parse(attempt.inputs, attempt.kind)
    runs.find_all(
        [job for name in request.fields_holding("jobs") for job in getattr(request, name)]
    )
    results = Results(runs.find, [], runs.find_all(attempt.parts), attempt.id, list(attempt.notes))
    found = perform(attempt.kind, request, catalog.knowledge(None), results)
    if isinstance(found, Result):
        output = network_output(found, attempt.organism)
    else:
        output = Output(found.tables, found.summary)
    output.writes += (
        write_for_job(each, attempt.organism) for each in request.links(found, results)
    )
    output.properties |= request.properties(found) | pins.changed_code(attempt)
    output.snapshot = snapshots.find(attempt.snapshot).narrowed(catalog.lookups)
    return output
