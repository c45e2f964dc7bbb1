"""What differs between two jobs."""

from pathloom.analysis.compare import compare
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.requests import Job, Request
from pathloom.analysis.runs import Results
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings


class Compare(Request):
    first: Job
    """One job."""
    second: Job
    """The other."""


@declare_analysis("compare", arguments=("first", "second"), is_question=True)
def differences(knowledge: Knowledge, request: Compare, results: Results) -> Findings:
    """Say what differs between two jobs, in inputs and in results."""
    first, second = (run.found.with_symbols(run.knowledge.symbols) for run in results.named)
    sentences, tables = compare(first, second, symbols=knowledge.symbols)
    return Findings(tables, {"notes": sentences})
