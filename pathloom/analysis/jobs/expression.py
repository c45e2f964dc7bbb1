"""Analyses of an expression matrix: weighting an interactome by it, and checking imputation."""

from typing import Annotated, Self

import pandas as pd
from pydantic import Field

from pathloom.analysis.coexpression import CoexpressionOptions, coexpression
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.imputation import imputation_error
from pathloom.analysis.planning import Plan
from pathloom.analysis.profiles import ProfileOptions
from pathloom.analysis.requests import OnInteractome, Request
from pathloom.analysis.runs import Results
from pathloom.knowledge.content import LoadOptions, Name
from pathloom.knowledge.kinds.interactome import interactome_content
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import opened
from pathloom.model.findings import Findings
from pathloom.model.parameters import form


class OnMatrix(Request):
    expression: Annotated[str, form("expression")]
    """A loaded expression matrix."""


class Coexpression(OnMatrix, OnInteractome, CoexpressionOptions):
    name: Name
    """What to call the new interactome."""

    def resolved(self, plan: Plan) -> Self:
        plan.knowledge.datasets("expression", self.expression)
        # An earlier job stands for this one only while its interactome does.
        plan.reusable = bool(plan.knowledge.source.scan("interactome", name=self.name))
        return self


class ImputationCheck(OnMatrix, ProfileOptions):
    organism: str | None = None
    """Its organism, if two have a matrix of that name."""
    neighbours: list[Annotated[int, Field(ge=1, le=200)]] = Field(
        [1, 3, 5, 10, 15, 20, 30, 50], min_length=1, max_length=50
    )
    """The numbers of neighbours to try."""
    seed: int = Field(0, ge=0)
    """Decides which values are hidden."""

    def resolved(self, plan: Plan) -> Self:
        organism = plan.knowledge.source.find("expression", self.expression, self.organism).organism
        plan.parameters["organism"] = organism
        return self.model_copy(update={"organism": organism})


@declare_analysis("coexpression", arguments=("expression",))
def weighted(knowledge: Knowledge, request: Coexpression, results: Results) -> Findings:
    """Derive an interactome whose confidences are the absolute correlations of its genes."""
    matrix = knowledge.get("expression", request.expression)
    table, report = coexpression(knowledge.network.interactions, matrix, request)
    content = interactome_content(table, report, request.name)
    origin = f"{request.interactome} weighted by {request.expression}, in job {results.id}"
    options = LoadOptions(organism=knowledge.organism, origin=origin)
    knowledge.source.add("interactome", content, options)
    counts = pd.DataFrame(list(report.counts.items()), columns=["what", "count"])
    notes = [*report.decisions, f"The interactome {request.name} is ready: {content.size}."]
    return Findings({"counts": counts}, {"notes": notes})


@declare_analysis(
    "imputation", "Troyanskaya et al. (2001), Bioinformatics 17:520.", arguments=("expression",)
)
def imputation(knowledge: Knowledge, request: ImputationCheck, results: Results) -> Findings:
    """Measure the error of nearest-neighbour imputation against the number of neighbours."""
    matrix = opened(knowledge.source.find("expression", request.expression, request.organism))
    return Findings({"errors": imputation_error(matrix, request.neighbours, request.seed, request)})
