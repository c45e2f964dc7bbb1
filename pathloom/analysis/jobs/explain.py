"""Why a protein is in a job's result, or why it is not."""

from contextlib import suppress
from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.explain import explain
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Job, Request
from pathloom.analysis.runs import Results
from pathloom.errors import InputError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings
from pathloom.names import explain as describe_verdicts


class Explain(Request):
    job: Job
    """The job."""
    protein: Annotated[str, BeforeValidator(str)]
    """The protein's id or symbol."""
    routes: int = Field(5, ge=1, le=100)
    """How many routes to show."""

    def resolved(self, plan: Plan) -> Self:
        subject, verdict = plan.results.named[0], plan.knowledge.resolve([self.protein])[0]
        meant = {verdict.protein} if verdict.protein else set()
        if subject.state == "succeeded" and meant.isdisjoint(plan.knowledge.proteins):
            # Of a gene's several proteins the one in the result is meant, and it may be no protein.
            shown = subject.found.with_symbols(plan.knowledge.symbols).proteins
            is_named = shown["protein"].isin([*verdict.candidates, self.protein])
            is_named |= shown.get("symbol", shown["protein"]).str.upper() == self.protein.upper()
            meant = set(shown["protein"][is_named]) or meant
        if len(meant) != 1:
            raise InputError(" ".join(describe_verdicts([verdict], "proteins")))
        plan.parameters["protein"] = protein = meant.pop()
        return self.model_copy(update={"protein": protein})


@declare_analysis("explain", arguments=("job", "protein"), is_question=True)
def explanation(knowledge: Knowledge, request: Explain, results: Results) -> Findings:
    """Show the routes through a protein and what depends on it, or why it is absent."""
    subject = results.named[0]
    result = subject.found.with_symbols(knowledge.symbols)
    with suppress(InputError):
        result.posed = subject.posed
    network = subject.knowledge.whole_network
    sentences, tables = explain(network, result, request.protein, routes=request.routes)
    return Findings(tables, {"notes": sentences})
