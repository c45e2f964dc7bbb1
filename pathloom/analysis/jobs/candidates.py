"""What to test next."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Self

import pandas as pd
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from pathloom.analysis.candidates import candidates
from pathloom.analysis.candidates.expectations import Expectations
from pathloom.analysis.curation import curation_of
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.following_up import problem_after
from pathloom.analysis.jobs.repeats import Doubt, Support
from pathloom.analysis.novelty import NOT_CHECKED, literature_of
from pathloom.analysis.observations import touching
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnJobs
from pathloom.analysis.runs import Results
from pathloom.errors import InputError, counted
from pathloom.knowledge.fingerprints import learned_notes
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings

# A noisy draw cannot reuse what was derived from the weights, so it costs several shuffled ones.
MOST_NOISY_DRAWS = 25
ON_THE_SHEET = (
    "Export the table `sheet`, write up, down or no effect under `seen`, and record it with "
    "`pathloom observe --file`."
)


class Candidates(OnJobs):
    top: int = Field(20, ge=1, le=2000)
    """The length of each table."""
    draws: int = Field(100, ge=0, le=1000)
    """Draws of the test of support for each job, and up to 25 of robustness; 0 leaves both out."""
    only_new: bool = False
    """Leave out all that is curated or published."""
    new_first: bool = True
    """Put what is new before what is published or curated."""
    # The ids of the observations that stood when the request was made.
    observations: SkipJsonSchema[list[str] | None] = None

    def resolved(self, plan: Plan) -> Self:
        tested = [run.id for run in plan.results.named if self.draws and run.error is None]
        plan.check_size(2 * len(tested))
        for job in tested:
            # A result that is made of others has no question to ask again.
            with suppress(InputError):
                plan.part("support", Support(job=job, draws=self.draws))
                plan.part("doubt", Doubt(job=job, draws=min(self.draws, MOST_NOISY_DRAWS)))
        plan.pathway, seen = plan.one_pathway(), plan.knowledge.observations()["id"].tolist()
        return self.model_copy(update={"pathway": plan.pathway, "observations": seen})

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        for kind, ends in (("protein", ["protein"]), ("interaction", ["tail", "head"])):
            rows = found[f"{kind}s"].assign(kind=kind)
            records = rows.astype(object).where(rows.notna(), None).to_dict("records")
            nodes = [{"properties": row, "proteins": [row[end] for end in ends]} for row in records]
            yield JobLinks("PROPOSES", pd.DataFrame({"node": nodes}), "node", "Candidate")


@declare_analysis("candidates", arguments=("jobs",))
def to_test_next(knowledge: Knowledge, request: Candidates, results: Results) -> Findings:
    """Plan the next experiments: positive controls and new proteins, each with its expected effect
    and its compounds, on a sheet to fill in.
    """
    found = [each.with_symbols(knowledge.symbols) for each in results.finished().values()]
    tests, notes = _tests(results)
    if not tests["support"]:
        notes.append("Support by the data was not tested: any inputs might give this list.")
    literature, seen = literature_of(knowledge, found), knowledge.observations(request.observations)
    annotations, expected = knowledge.get("go"), None
    problem = problem_after(knowledge, found[0])
    if problem.network.is_signed or problem.signed_network is not None:
        expected = Expectations(problem, found)
    else:
        notes.append("No effect is predicted, since the lab has no signed network.")
    tables = candidates(
        found,
        support=tests["support"],
        robustness=tests["robustness"],
        curation=curation_of(knowledge),
        literature=literature,
        pathway=knowledge.pathways.get(request.pathway or ""),
        observations=seen,
        expected=expected,
        locations=annotations
        and knowledge.remember("locations", annotations, annotations.locations),
        interactions=knowledge.network.interactions,
        **request.model_dump(include={"top", "only_new", "new_first"}),
    )
    if "sheet" in tables:
        tables["sheet"]["job"] = results.id
        notes.append(ON_THE_SHEET)
    if tables["proteins"].empty:
        what = "new protein" if request.only_new else "protein"
        notes.append(f"The results add no {what} to their inputs, so none is a candidate.")
    notes += learned_notes(found) + [NOT_CHECKED] * (not literature.has_references)
    used = touching(seen, *(table for each in found for table in (each.proteins, each.edges)))
    if not used.empty:
        tables["observations"] = used
        notes.append(f"What the bench refuted comes last, by {counted(len(used), 'observation')}.")
    return Findings(tables, {"notes": notes, "headline": ["proteins", "interactions"]})


def _tests(results: Results) -> tuple[dict[str, list[dict[str, pd.DataFrame]]], list[str]]:
    """The tables of each test that succeeded, and notes on its verdict or its failure."""
    tests: dict[str, list[dict[str, pd.DataFrame]]] = {"support": [], "robustness": []}
    notes = []
    for part in results.parts:
        job = part.parameters["job"]
        if part.state != "succeeded":
            notes.append(f"No test of {part.method} for {job}. {part.error}")
        elif part.method in tests:
            tests[part.method].append(tables := part.found.tables)
            if "verdict" in tables:
                notes.append(f"Job {job}. {tables['verdict']['sentence'].iloc[0]}")
    return tests, notes
