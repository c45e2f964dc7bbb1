"""The receptors, or other candidates, that would explain a table's activities."""

from pathloom.analysis.contrasts.steps import find_upstream
from pathloom.analysis.contrasts.tables import Contrasts
from pathloom.analysis.contrasts.upstream import candidates_in, check_regulators
from pathloom.errors import InputError, counted, listed
from pathloom.methods.causal import check_signed
from pathloom.model.network import Network
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs.kinds import activities
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.terminals import Resolver, Texts
from pathloom_service.store import jobs
from pathloom_service.store.jobs import Claim, Outcome

# Cypher gets this many of each contrast's candidates.
WRITTEN = 50


class Upstream(activities.Activities):
    signed_network: str | None = None
    """A loaded signed network; by default the interactome if it is signed, or else OmniPath."""
    candidates: Texts | None = None
    """Where the signal may have started: names, list:NAME, a GO id, or all. By default
    list:receptors, if the lab has it."""


def signed_network(scope: Scope, name: str | None) -> Network:
    network = scope.signed_network(name) or scope.network
    check_signed(network)
    return network


def checked_network(request: Upstream, scope: Scope, contrasts: Contrasts) -> Network:
    network = signed_network(scope, request.signed_network)
    check_regulators(network, contrasts.regulators.tolist())
    return network


def candidates_of(request: Upstream, resolver: Resolver, network: Network) -> list[str] | None:
    """The ids of the candidates that a signed arc leaves, or None for every protein."""
    if request.candidates == ["all"]:
        return None
    if request.candidates:
        offered = list(resolver.proteins("candidates", request.candidates))
    else:
        offered = list(resolver.scope.saved_proteins("receptors"))
    if held := [each for each in offered if each in network.index]:
        found = sorted(network.ids[candidates_in(network, held)])
        if not request.candidates:
            resolver.notes.append(
                f"The candidates are {counted(len(found), 'protein')} of list:receptors."
            )
        return found
    if request.candidates:
        raise InputError("None of the candidates is in the signed network.")
    return None


def plan_for(request: Upstream, scored: Plan, candidates: list[str] | None) -> Plan:
    inputs = {"signed_network": request.signed_network, "candidates": candidates}
    asked = activities.narrowed(request, Upstream, [each[0] for each in scored.inputs["values"]])
    return Plan(
        "upstream", scored.scope, inputs, [scored], parameters=scored.parameters, asked=asked
    )


def plan(request: Upstream, catalog: Catalog) -> Plan:
    scope = catalog.scope(request.interactome)
    contrasts, resolver = activities.read_contrasts(request, scope), Resolver(scope)
    candidates = candidates_of(request, resolver, checked_network(request, scope, contrasts))
    planned = plan_for(request, activities.plan_for(request, scope, contrasts.values), candidates)
    planned.verdicts, planned.notes = resolver.verdicts, [*contrasts.notes, *resolver.notes]
    return planned


def run(claim: Claim) -> Outcome:
    scope, scored = scope_of(claim), jobs.outcome(claim.parts[0]).tables
    network = signed_network(scope, claim.inputs["signed_network"])
    table = find_upstream(scored["activities"], network, claim.inputs["candidates"])
    verdicts, notes = scored["verdicts"], list(claim.notes)
    if len(empty := verdicts.loc[~verdicts["supported"], "contrast"]):
        notes.append(f"The data support nothing in {listed(empty)}, so that ranking is noise.")
    rows = table[~table["contrast"].isin(empty)]
    rows = activities.strongest(rows, "score", WRITTEN * rows["contrast"].nunique())
    writes = [activities.relationships("write_upstream", rows, scope)]
    summary = {"notes": notes, "headline": ["upstream"]}
    return Outcome({"upstream": table, **scored}, summary, writes)


KIND = Kind(
    "upstream",
    "Rank receptors or other candidates by how well a signed walk from each explains the "
    "activities in a differential table.",
    run,
    Upstream,
    plan,
)
