"""Quick questions about stored results: explain a protein, and compare two jobs."""

from dataclasses import replace
from typing import Annotated

import pandas as pd
from pydantic import BeforeValidator, Field

from pathloom.analysis.compare import compare
from pathloom.analysis.explain import explain
from pathloom.analysis.filters import describe_filters
from pathloom.errors import InputError
from pathloom.model.network import Network
from pathloom.model.parameters import Parameters
from pathloom.names import explain as describe_verdicts
from pathloom.result import Result
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs import pins
from pathloom_service.jobs.kinds.networks import network_job
from pathloom_service.jobs.kinds.reconstruction import arguments_of, network_of
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.store import jobs
from pathloom_service.store.database import Row
from pathloom_service.store.jobs import Claim, Outcome


class Explain(Parameters):
    job: str
    """The job."""
    protein: Annotated[str, BeforeValidator(str)]
    """The protein's id or symbol."""
    routes: int = Field(5, ge=1, le=100)
    """How many routes to show."""


class Compare(Parameters):
    first: str
    """One job."""
    second: str
    """The other."""


def plan_explain(request: Explain, catalog: Catalog) -> Plan:
    subject = network_job(request.job)
    scope = catalog.scope_of(subject)
    verdict = scope.resolve([request.protein])[0]
    meant = {verdict.protein} if verdict.protein else set()
    if verdict.candidates and subject["state"] == "succeeded":
        # Of a gene's several proteins, the one in the result is meant.
        meant = set(verdict.candidates).intersection(jobs.result(request.job).proteins["protein"])
    if len(meant) != 1:
        raise InputError(" ".join(describe_verdicts([verdict], "proteins")))
    parameters = {**request.model_dump(), "protein": meant.pop()}
    return Plan("explain", scope, dict(parameters), uses=[request.job], parameters=parameters)


def run_explain(claim: Claim) -> Outcome:
    scope, asked = scope_of(claim), claim.inputs
    inputs, protein = jobs.request(asked["job"])["inputs"], asked["protein"]
    as_run = pins.scope_as_run(jobs.describe(asked["job"]))
    network = replace(network_of(inputs, as_run), names=scope.names)
    result = scope.with_symbols(jobs.result(asked["job"]))
    is_absent = "method" in inputs and not (result.proteins["protein"] == protein).any()
    found = explain(
        network,
        result,
        protein,
        scope.interactions,
        asked["routes"],
        inputs=arguments_of(inputs, as_run) if is_absent else None,
        removed_by=_removed_by(protein, inputs, as_run, network) if is_absent else None,
    )
    return _answer(*found)


def _removed_by(protein: str, inputs: Row, scope: Scope, network: Network) -> str | None:
    """The filter that leaves a protein no interaction, if the job's filters do so."""

    def has_partners(within: Network) -> bool:
        itself = within.mask([protein])
        return bool((itself[within.tails] | itself[within.heads]).any())

    if has_partners(network) or not has_partners(scope.network):
        return None
    described = describe_filters(inputs, scope.symbols)
    for name, words in described.items():
        alone = {k: v for k, v in inputs["subgraph"].items() if k in (name, "samples")}
        observations = inputs["observations"] if name == "observations" else None
        only = {**inputs, "subgraph": alone, "observations": observations}
        if not has_partners(network_of(only, scope)):
            return f"this filter removed it, or all its interactions: {words}"
    return f"these filters together removed all its interactions: {'; '.join(described.values())}"


def plan_compare(request: Compare, catalog: Catalog) -> Plan:
    both = [network_job(job) for job in (request.first, request.second)]
    scope, parameters = catalog.scope_of(both[0]), request.model_dump()
    uses = sorted({record["id"] for record in both})
    return Plan("compare", scope, dict(parameters), uses=uses, parameters=parameters)


def run_compare(claim: Claim) -> Outcome:
    def named(job: str) -> Result:
        return pins.scope_as_run(jobs.describe(job)).with_symbols(jobs.result(job))

    first, second = named(claim.inputs["first"]), named(claim.inputs["second"])
    return _answer(*compare(first, second, symbols=scope_of(claim).symbols))


def _answer(sentences: list[str], tables: dict[str, pd.DataFrame]) -> Outcome:
    return Outcome(tables, {"notes": sentences})


EXPLAIN = Kind(
    "explain",
    "Show the routes through a protein and what depends on it, or why it is absent.",
    run_explain,
    Explain,
    plan_explain,
    is_question=True,
)
COMPARE = Kind(
    "compare",
    "Say what differs between two jobs, in inputs and in results.",
    run_compare,
    Compare,
    plan_compare,
    is_question=True,
)
