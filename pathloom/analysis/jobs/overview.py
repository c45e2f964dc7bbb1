"""The runs of a batch, side by side."""

from collections import Counter
from typing import Self

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.overview import MOST_RUNS, OverviewOptions, overview
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnJobs
from pathloom.analysis.runs import Results
from pathloom.errors import LimitError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings


class Overview(OnJobs, OverviewOptions):
    def resolved(self, plan: Plan) -> Self:
        if len(self.jobs) > MOST_RUNS:
            raise LimitError(f"That is over {MOST_RUNS:,} jobs. Choose those of one pathway.")
        return self


@declare_analysis("overview", command=None, is_question=True)
def side_by_side(knowledge: Knowledge, request: Overview, results: Results) -> Findings:
    """Compare the runs of a batch by size, overlap, principal components and clusters."""
    found = results.finished()
    several = len({run.pathway for run in found}) > 1
    labels = {run: f"{run.label} {several * (run.pathway or '')}".strip() for run in found}
    uses = Counter(labels.values())
    by_name = {
        f"{text} {run.id}" if uses[text] > 1 else text: found[run] for run, text in labels.items()
    }
    tables = overview(by_name, **request.model_dump(include=set(OverviewOptions.model_fields)))
    tables["summary"].insert(0, "job", [run.id for run in found])
    return Findings(tables, {"headline": ["summary"]})
