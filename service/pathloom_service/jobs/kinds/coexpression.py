"""Jobs on an expression matrix: weighting an interactome by it, and the check of imputation."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from pathloom.analysis.coexpression import CoexpressionOptions, coexpression
from pathloom.analysis.imputation import imputation_error
from pathloom.analysis.profiles import ProfileOptions
from pathloom_service.auth.members import Member
from pathloom_service.datasets import cache
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.loaders.interactome import interactome_content
from pathloom_service.datasets.loaders.registry import LoadOptions, Name
from pathloom_service.datasets.loaders.storing import keep
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.store.jobs import Claim, Outcome


class Coexpression(CoexpressionOptions):
    expression: str
    """The matrix's name."""
    name: Name
    """What to call the new interactome."""
    interactome: str | None = None
    """The interactome to weight. It may be left out if the lab has only one."""


class ImputationCheck(ProfileOptions):
    expression: str
    """The matrix's name."""
    organism: str | None = None
    """Its organism, if two have a matrix of that name."""
    neighbours: list[Annotated[int, Field(ge=1, le=200)]] = Field(
        [1, 3, 5, 10, 15, 20, 30, 50], min_length=1, max_length=50
    )
    """The numbers of neighbours to try."""
    seed: int = Field(0, ge=0)
    """Decides which values are hidden."""


def plan_coexpression(request: Coexpression, catalog: Catalog) -> Plan:
    scope = catalog.scope(request.interactome)
    parameters = request.model_dump(mode="json", exclude={"interactome"})
    matrix = scope.find("expression", request.expression)
    inputs = {"parameters": parameters, "matrix": matrix.checksum}
    # An earlier job stands for this one only while its interactome does.
    repeatable = Catalog.current().get("interactome", request.name) is not None
    return Plan("coexpression", scope, inputs, parameters=parameters, reusable=repeatable)


def run_coexpression(claim: Claim) -> Outcome:
    scope, request = scope_of(claim), Coexpression(**claim.inputs["parameters"])
    table, report = coexpression(scope.interactions, scope.expression(request.expression), request)
    origin = f"{scope.interactome.name} weighted by {request.expression}, in job {claim.id}"
    loaded = keep(
        Member(claim.owner, "member"),
        "interactome",
        interactome_content(request.name, table, report, scope.names),
        LoadOptions(organism=scope.organism),
        Catalog.current(),
        holder=f"{claim.id}/{claim.attempt}",
        files=origin,
    )
    counts = pd.DataFrame(list(report.counts.items()), columns=["what", "count"])
    notes = [*report.decisions, f"The interactome {request.name} is ready: {loaded['size']}."]
    return Outcome({"counts": counts}, {"notes": notes})


def plan_check(request: ImputationCheck, catalog: Catalog) -> Plan:
    matrix = catalog.find("expression", request.expression, request.organism)
    parameters = {**request.model_dump(mode="json"), "organism": matrix.organism}
    inputs = {"parameters": parameters, "matrix": matrix.checksum}
    return Plan("imputation", None, inputs, parameters=parameters)


def run_check(claim: Claim) -> Outcome:
    request = ImputationCheck(**claim.inputs["parameters"])
    matrix = Catalog().find("expression", request.expression, request.organism)
    errors = imputation_error(cache.expression(matrix), request.neighbours, request.seed, request)
    return Outcome({"errors": errors})


COEXPRESSION = Kind(
    "coexpression",
    "Derive an interactome whose confidences are the absolute Pearson correlations of its genes.",
    run_coexpression,
    Coexpression,
    plan_coexpression,
)
IMPUTATION = Kind(
    "imputation",
    "Measure the error of nearest-neighbour imputation against the number of neighbours.",
    run_check,
    ImputationCheck,
    plan_check,
    "Troyanskaya et al. (2001), Bioinformatics 17:520.",
)
