"""Support by the data. The draws are spread over the workers as parts."""

from pathloom.analysis.support import SupportOptions, draw, judge
from pathloom.analysis.support.shuffles import choose_shuffle
from pathloom.knowledge.fingerprints import learned_notes
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.repeats import question_of, repeatable_job
from pathloom_service.store import jobs
from pathloom_service.store.jobs import Claim, Outcome, Write

DRAWS_PER_PART = 25


class Support(SupportOptions):
    job: str
    """The reconstruction to test."""


def plan(request: Support, catalog: Catalog) -> Plan:
    subject = repeatable_job(request.job)
    scope, parameters = catalog.scope_of(subject), request.model_dump()
    if request.shuffle and subject["state"] == "succeeded":
        method, problem, _ = question_of(request.job)
        choose_shuffle(method, problem, request.shuffle)
    # Tests that differ only in their level or number of draws share these parts.
    shared = request.model_dump(include={"job", "shuffle", "seed"})
    spans = [
        [first, min(first + DRAWS_PER_PART, request.draws)]
        for first in range(0, request.draws, DRAWS_PER_PART)
    ]
    return Plan(
        "support",
        scope,
        {"parameters": parameters},
        [
            Plan("shuffles", scope, {"parameters": shared, "span": span}, uses=[request.job])
            for span in spans
        ],
        uses=[request.job],
        parameters=parameters,
        pathway=subject["pathway"],
    )


def run_shuffles(claim: Claim) -> Outcome:
    request = Support(**claim.inputs["parameters"])
    return Outcome(draw(*question_of(request.job), request, range(*claim.inputs["span"])))


def run(claim: Claim) -> Outcome:
    request, scope = Support(**claim.inputs["parameters"]), scope_of(claim)
    method, problem, _ = question_of(request.job)
    result = scope.with_symbols(jobs.result(request.job))
    drawn = [jobs.outcome(part).tables for part in claim.parts]
    tables = judge(method, problem, result, drawn, request)
    verdict = tables["verdict"].to_dict("records")[0]
    rows = tables["proteins"].to_dict("records")
    where = {"subject": request.job, "organism": scope.organism, "rows": rows}
    return Outcome(
        {"proteins": tables["proteins"], "verdict": tables["verdict"]},
        {"notes": [verdict["sentence"], *learned_notes([result])], "headline": ["proteins"]},
        [Write("write_support", len(rows), where)],
        {name: verdict[name] for name in ("shuffle", "p", "supported")},
    )


SUPPORT = Kind(
    "support",
    "Test whether a job's result, and each protein in it, is supported by the data, by repeating "
    "it with the targets, their values or the sources shuffled.",
    run,
    Support,
    plan,
)
SHUFFLES = Kind("shuffles", "Some of the draws of a support job.", run_shuffles)
