"""A study as an analysis, with each of its parts as a job."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnInteractome
from pathloom.analysis.runs import Results
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Resolver
from pathloom.model.findings import Findings
from pathloom.model.parameters import form
from pathloom.studies.registry import StudyInputs, find_study


class StudyFields(OnInteractome):
    study: str = "praug"
    """The study's name."""
    source: str = "netpath"
    """The source of the pathways that are the ground truth."""
    expression: Annotated[str | None, form("expression")] = None
    """For a study that uses an expression matrix; by default the organism's only one."""
    seed: int = Field(0, ge=0, lt=2**31)
    """The same seed gives the same tables."""

    def inputs(self, knowledge: Knowledge) -> StudyInputs:
        pathways, source = (
            list(map(Resolver(knowledge).pathway, knowledge.pathways)),
            self.source.lower(),
        )
        matrix = None
        if "expression" in find_study(self.study).takes:
            loaded = [each.name for each in knowledge.source.all("expression", knowledge.organism)]
            matrix = knowledge.get(
                "expression", self.expression or (loaded if len(loaded) == 1 else None)
            )
        truth = [each for each in pathways if each.source == source]
        others = [each for each in pathways if each.source != source]
        known = knowledge.names, knowledge.get("go"), matrix
        return StudyInputs(knowledge.network, truth, others, *known, self.seed)


class StudyPart(StudyFields):
    part: str


class StudyRequest(StudyFields):
    def resolved(self, plan: Plan) -> Self:
        study, given = find_study(self.study), self.inputs(plan.knowledge)
        study.check(given)
        for name in study.parts(given):
            plan.part("study-part", StudyPart(**self.model_dump(), part=name))
        return self

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        if "scores" in found.tables:
            yield JobLinks("SCORED", found["scores"].assign(job=results.id), "pathway", "Pathway")


@declare_analysis("study-part", is_part=True)
def study_part(knowledge: Knowledge, request: StudyPart, results: Results) -> Findings:
    """One part of a study."""
    return Findings(find_study(request.study).run_part(request.inputs(knowledge), request.part))


@declare_analysis("study", command=None)
def whole_study(knowledge: Knowledge, request: StudyRequest, results: Results) -> Findings:
    """Repeat a paper's experiments on the lab's data."""
    study, given = find_study(request.study), request.inputs(knowledge)
    finished = zip(study.parts(given), results.of_parts(), strict=True)
    tables = study.combine(given, {name: each.tables for name, each in finished})
    return Findings(tables, {"study": study.name, "headline": list(study.headline)})
