"""The interactions that several jobs agree on."""

from typing import Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from pathloom.analysis.consensus import consensus
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnJobs
from pathloom.analysis.runs import Results
from pathloom.knowledge.knowledge import Knowledge
from pathloom.result import Result


class Consensus(OnJobs):
    top: int = Field(500, ge=1, le=10**9)
    """How far down each job's ranking to look."""
    min_votes: int | None = Field(None, ge=1, le=10**9)
    """How many jobs must agree; by default all."""
    # Those of its jobs, for a job that augments it.
    sources: SkipJsonSchema[list[str]] = Field([])
    targets: SkipJsonSchema[list[str]] = Field([])

    def resolved(self, plan: Plan) -> Self:
        plan.parameters = self.model_dump(include={"top", "min_votes"})
        plan.sources, plan.targets = (
            sorted({each for run in plan.results.named for each in run.terminals(role)})
            for role in ("sources", "targets")
        )
        plan.pathway = plan.one_pathway()
        shared = {"sources": plan.sources, "targets": plan.targets, "pathway": plan.pathway}
        return self.model_copy(update=shared)


@declare_analysis("consensus", arguments=("jobs",))
def agreed(knowledge: Knowledge, request: Consensus, results: Results) -> Result:
    """Keep the interactions that jobs agree on within their top n."""
    result = consensus(list(results.finished().values()), request.top, request.min_votes)
    result.provenance |= request.model_dump(include={"pathway"}, exclude_none=True)
    return result
