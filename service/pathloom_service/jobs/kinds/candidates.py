"""What to test next."""

from pydantic import Field

from pathloom.analysis.candidates import candidates
from pathloom.analysis.novelty import NOT_CHECKED
from pathloom.analysis.observations import touching
from pathloom.analysis.repeats import Tables
from pathloom.errors import counted
from pathloom.knowledge.fingerprints import learned_notes
from pathloom.model.parameters import Parameters
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.datasets.literature import literature_of, observations_of
from pathloom_service.jobs.kinds import doubt, support
from pathloom_service.jobs.kinds.networks import one_pathway, results_of, subjects
from pathloom_service.jobs.kinds.registry import Kind, Plan, check_batch_size, scope_of
from pathloom_service.jobs.kinds.terminals import Texts
from pathloom_service.store import jobs
from pathloom_service.store.datasets import columns
from pathloom_service.store.jobs import Claim, Outcome, Write

# A noisy draw cannot reuse what was derived from the weights, so it costs several shuffled ones.
MOST_NOISY_DRAWS = 25


class Candidates(Parameters):
    jobs: Texts
    """Jobs or batches that ask one question."""
    pathway: str | None = None
    """Of a batch over several pathways, the one to take."""
    top: int = Field(20, ge=1, le=2000)
    """The length of each table."""
    draws: int = Field(100, ge=0, le=1000)
    """Draws of the test of support for each job, and up to 25 of robustness; 0 leaves both out."""
    only_new: bool = False
    """Leave out all that is curated or published."""
    new_first: bool = True
    """Put what is new before what is published or curated."""


def plan(request: Candidates, catalog: Catalog) -> Plan:
    found = subjects(request.jobs, catalog, request.pathway)
    tested = [
        record["id"]
        for record in found.records
        if request.draws and record["kind"] == "reconstruction" and record["error"] is None
    ]
    check_batch_size(2 * len(tested))
    noisy = min(request.draws, MOST_NOISY_DRAWS)
    parts = [support.plan(support.Support(job=job, draws=request.draws), catalog) for job in tested]
    parts += [doubt.plan(doubt.Doubt(job=job, draws=noisy), catalog) for job in tested]
    pathway = one_pathway(found)
    parameters = request.model_dump(include={"top", "draws", "only_new", "new_first"})
    inputs = {"jobs": found.ids, "pathway": pathway, **parameters}
    inputs["observations"] = observations_of(found.scope)["id"].tolist()
    return Plan(
        "candidates", found.scope, inputs, parts, found.ids, parameters=parameters, pathway=pathway
    )


def run(claim: Claim) -> Outcome:
    scope, notes, inputs = scope_of(claim), list[str](), claim.inputs
    results = [scope.with_symbols(each) for each in results_of(inputs["jobs"], notes).values()]
    tests = _tests(claim.parts, notes)
    if not tests["support"]:
        notes.append("Support by the data was not tested: any inputs might give this list.")
    literature = literature_of(scope)
    observations = observations_of(scope, inputs.get("observations", []))
    tables = candidates(
        results,
        support=tests["support"],
        robustness=tests["robustness"],
        curation=scope.curation,
        literature=literature,
        pathway=scope.pathways.get(inputs["pathway"]),
        observations=observations,
        locations=scope.annotations.locations() if scope.has_go else None,
        interactions=scope.interactions,
        top=inputs["top"],
        only_new=inputs["only_new"],
        new_first=inputs.get("new_first", True),
    )
    writes = [_candidates_write(tables, scope)]
    if tables["proteins"].empty:
        what = "new protein" if inputs["only_new"] else "protein"
        notes.append(f"The results add no {what} to their inputs, so none is a candidate.")
    notes += learned_notes(results) + [NOT_CHECKED] * (not literature.has_references)
    used = touching(observations, *(table for e in results for table in (e.proteins, e.edges)))
    if not used.empty:
        tables["observations"] = used
        notes.append(f"What the bench refuted comes last, by {counted(len(used), 'observation')}.")
    return Outcome(tables, {"notes": notes, "headline": ["proteins", "interactions"]}, writes)


def _tests(parts: list[str], notes: list[str]) -> dict[str, list[Tables]]:
    """The tables of each test that succeeded. Verdicts and failures go into ``notes``."""
    tests: dict[str, list[Tables]] = {"support": [], "robustness": []}
    for part in jobs.describe_all(parts):
        test, job = part["method"], part["parameters"]["job"]
        if part["state"] != "succeeded":
            notes.append(f"No test of {test} for {job}. {part['error']}")
        elif test in tests:
            tests[test].append(tables := jobs.outcome(part["id"]).tables)
            if "verdict" in tables:
                notes.append(f"Job {job}. {tables['verdict']['sentence'].iloc[0]}")
    return tests


def _candidates_write(tables: Tables, scope: Scope) -> Write:
    rows = []
    for kind, ends in (("protein", ["protein"]), ("interaction", ["tail", "head"])):
        table = columns(tables[f"{kind}s"])
        for values in zip(*table.values(), strict=True):
            properties = dict(zip(table, values, strict=True), kind=kind)
            rows.append({"properties": properties, "proteins": [properties[end] for end in ends]})
    return Write("write_candidates", len(rows), {"rows": rows, "organism": scope.organism})


KIND = Kind(
    "candidates",
    "Rank the proteins and interactions to test next by novelty, agreement, robustness, "
    "support by the data and what the bench said.",
    run,
    Candidates,
    plan,
)
