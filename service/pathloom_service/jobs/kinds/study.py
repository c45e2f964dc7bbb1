"""A registered study, with each of its parts as a job."""

import pandas as pd
from pydantic import Field

from pathloom.model.parameters import Parameters
from pathloom.studies.registry import StudyInputs, find_study
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs.kinds.evaluation import scores_write
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.terminals import Resolver
from pathloom_service.store import jobs
from pathloom_service.store.jobs import Claim, Outcome


class StudyRequest(Parameters):
    study: str = "praug"
    """The study's name."""
    interactome: str | None = None
    """The interactome's name. It may be left out if the lab has only one."""
    source: str = "netpath"
    """The source of the pathways that are the ground truth."""
    expression: str | None = None
    """For a study that uses an expression matrix; by default the organism's only one."""
    seed: int = Field(0, ge=0, lt=2**31)
    """The same seed gives the same tables."""


def plan(request: StudyRequest, catalog: Catalog) -> Plan:
    scope, study = catalog.scope(request.interactome), find_study(request.study)
    given = _inputs(request, scope)
    study.check(given)
    parameters = request.model_dump(exclude={"interactome"})
    inputs = {"parameters": parameters}
    names = study.parts(given)
    parts = [Plan("study-part", scope, {**inputs, "part": name}) for name in names]
    return Plan("study", scope, {**inputs, "parts": names}, parts, parameters=parameters)


def run_part(claim: Claim) -> Outcome:
    request = StudyRequest(**claim.inputs["parameters"])
    given = _inputs(request, scope_of(claim))
    return Outcome(find_study(request.study).run_part(given, claim.inputs["part"]))


def run(claim: Claim) -> Outcome:
    scope, request = scope_of(claim), StudyRequest(**claim.inputs["parameters"])
    study = find_study(request.study)
    parts = zip(claim.inputs["parts"], claim.parts, strict=True)
    finished = {name: jobs.outcome(job).tables for name, job in parts}
    tables = study.combine(_inputs(request, scope), finished)
    scores = [tables["scores"].assign(job=claim.id)] if "scores" in tables else []
    summary = {"study": study.name, "headline": list(study.headline)}
    return Outcome(tables, summary, [scores_write(each, scope) for each in scores])


def _inputs(request: StudyRequest, scope: Scope) -> StudyInputs:
    resolver = Resolver(scope)
    truth = [each for each in scope.pathways.values() if each.source == request.source.lower()]
    others = [each for each in scope.pathways.values() if each.source != request.source.lower()]
    return StudyInputs(
        scope.network,
        [resolver.pathway(each.key) for each in truth],
        [resolver.pathway(each.key) for each in others],
        scope.names,
        scope.annotations if scope.has_go else None,
        _expression(request, scope),
        request.seed,
    )


def _expression(request: StudyRequest, scope: Scope) -> pd.DataFrame | None:
    if "expression" not in find_study(request.study).takes:
        return None
    if request.expression:
        return scope.expression(request.expression)
    loaded = scope.catalog.all("expression", scope.organism)
    return scope.expression(loaded[0].name) if len(loaded) == 1 else None


STUDY = Kind("study", "Repeat a paper's experiments on the lab's data.", run, StudyRequest, plan)
PART = Kind("study-part", "One part of a study.", run_part)
