"""From a differential table to a signed mechanism: a job for each contrast, then their union."""

from pydantic import Field

from pathloom.analysis.contrasts.conditions import combine
from pathloom.analysis.contrasts.mechanism import check_contrasts
from pathloom.analysis.contrasts.steps import MechanismOptions, explain
from pathloom.errors import InputError, listed
from pathloom.methods.causal import CITATION
from pathloom.model.network import Network
from pathloom.result import Result
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs.kinds import activities, upstream
from pathloom_service.jobs.kinds.networks import network_outcome
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.terminals import Proteins, Resolver, Terminals
from pathloom_service.store import jobs
from pathloom_service.store.jobs import Claim, Outcome

# Each contrast's three jobs keep its values, and all are stored in one transaction.
MOST_VALUES = 400_000


class Mechanism(MechanismOptions, upstream.Upstream):
    sources: Proteins | None = None
    """What the experiment perturbed, if you know: names, or 1 (on) or -1 (off) by name."""
    contrast_sources: dict[str, Proteins] = Field(default_factory=dict)
    """Sources by contrast, for the contrasts that have their own."""


def plan(request: Mechanism, catalog: Catalog) -> Plan:
    scope = catalog.scope(request.interactome)
    check_contrasts(list(request.values), request.contrast_sources)
    activities.check_size(len(request.values), sum(map(len, request.values.values())), MOST_VALUES)
    contrasts, resolver = activities.read_contrasts(request, scope), Resolver(scope)
    network = upstream.checked_network(request, scope, contrasts)
    common = _sources(request.sources, resolver, network)
    sources = {
        title: _sources(request.contrast_sources.get(title), resolver, network) or common
        for title in contrasts.values.columns
    }
    candidates = (
        None if all(sources.values()) else upstream.candidates_of(request, resolver, network)
    )
    if request.candidates and all(sources.values()):
        resolver.notes.append("The candidates were not used, since sources were given.")

    options = request.model_dump(include=set(MechanismOptions.model_fields))
    shared = {"signed_network": request.signed_network, "options": options}
    parts = []
    for title, given in sources.items():
        values = contrasts.values[[title]]
        scored = activities.plan_for(request, scope, values)
        steps = [scored] if given else [scored, upstream.plan_for(request, scored, candidates)]
        parameters = activities.shown(request, values) | options
        inputs = shared | {"sources": given, "targets": None}
        parts.append(
            Plan(
                "mechanism", scope, inputs, steps, parameters=parameters, sources=list(given or ())
            )
        )
        parts[-1].asked = activities.narrowed(request, Mechanism, [title])
    planned = parts[0]
    if len(parts) > 1:
        parameters = activities.shown(request, contrasts.values) | options
        inputs = {"contrasts": list(sources), "sources": None, "targets": None}
        planned = Plan("mechanism", scope, inputs, parts, parameters=parameters)
    planned.verdicts, planned.notes = resolver.verdicts, [*contrasts.notes, *resolver.notes]
    return planned


def _sources(given: Terminals | None, resolver: Resolver, network: Network) -> Terminals | None:
    if not given:
        return None
    found = resolver.proteins("sources", given)
    if lacking := [
        resolver.scope.symbols.get(each) or each for each in found if each not in network.index
    ]:
        if len(lacking) == len(found):
            raise InputError(f"The signed network has none of the sources: {listed(lacking)}.")
        resolver.notes.append(f"The signed network lacks these sources: {listed(lacking)}.")
    if isinstance(found, dict):
        return {each: sign for each, sign in found.items() if each in network.index}
    return [each for each in found if each in network.index]


def run(claim: Claim) -> Outcome:
    scope = scope_of(claim)
    if titles := claim.inputs.get("contrasts"):
        result = combine(dict(zip(titles, map(jobs.result, claim.parts), strict=True)))
        result.details["jobs"] = dict(zip(titles, claim.parts, strict=True))
        result.notes += (f"{title} is job {job}." for title, job in result.details["jobs"].items())
    else:
        result = _of_one_contrast(claim, scope)
    result.notes += claim.notes
    result.provenance |= {name: claim.inputs[name] for name in ("interactome", "checksum")}
    result.provenance["job"] = claim.id
    return network_outcome(result, scope)


def _of_one_contrast(claim: Claim, scope: Scope) -> Result:
    inputs = claim.inputs
    network = upstream.signed_network(scope, inputs["signed_network"])
    tables, options = jobs.outcome(claim.parts[-1]).tables, MechanismOptions(**inputs["options"])
    result = explain(tables, network, inputs["sources"], options, scope.symbols)
    result.provenance["signed_network_checksum"] = network.checksum
    return result


KIND = Kind(
    "mechanism",
    "Find what a differential table says was switched on or off, and the signed network that "
    "explains it: activities, then upstream unless sources are given, then causal.",
    run,
    Mechanism,
    plan,
    CITATION,
    is_network=True,
)
