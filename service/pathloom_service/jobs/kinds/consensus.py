"""The interactions that several jobs agree on."""

from pydantic import Field

from pathloom.analysis.consensus import consensus
from pathloom.model.parameters import Parameters
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs.kinds.networks import network_outcome, one_pathway, results_of, subjects
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.terminals import Texts
from pathloom_service.store import jobs
from pathloom_service.store.jobs import Claim, Outcome


class Consensus(Parameters):
    jobs: Texts
    """Jobs or batches."""
    pathway: str | None = None
    """Of a batch over several pathways, the one to take."""
    top: int = Field(500, ge=1, le=10**9)
    """How far down each job's ranking to look."""
    min_votes: int | None = Field(None, ge=1, le=10**9)
    """How many jobs must agree; by default all."""


def plan(request: Consensus, catalog: Catalog) -> Plan:
    found = subjects(request.jobs, catalog, request.pathway)
    parameters = request.model_dump(include={"top", "min_votes"})
    asked = [jobs.request(job)["inputs"] for job in found.ids]
    terminals = {
        role: sorted({protein for each in asked for protein in each[role] or ()})
        for role in ("sources", "targets")
    }
    pathway = one_pathway(found)
    inputs = {"jobs": found.ids, "parameters": parameters, "pathway": pathway, **terminals}
    return Plan(
        "consensus",
        found.scope,
        inputs,
        uses=found.ids,
        parameters=parameters,
        pathway=pathway,
        sources=terminals["sources"],
        targets=terminals["targets"],
    )


def run(claim: Claim) -> Outcome:
    inputs, notes = claim.inputs, list[str]()
    result = consensus(list(results_of(inputs["jobs"], notes).values()), **inputs["parameters"])
    result.notes += notes
    recorded = {
        name: inputs[name] for name in ("interactome", "checksum", "pathway") if inputs[name]
    }
    result.provenance |= {**recorded, "job": claim.id}
    return network_outcome(result, scope_of(claim))


KIND = Kind(
    "consensus",
    "Keep the interactions that jobs agree on within their top n.",
    run,
    Consensus,
    plan,
    is_network=True,
)
