"""Run a registered method on a stored interactome."""

import json
from dataclasses import asdict, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model, model_validator

from pathloom.analysis.observations import heeding
from pathloom.analysis.subgraph import SubgraphOptions, restrict
from pathloom.errors import InputError
from pathloom.inputs import INPUTS, NAMED_INPUTS, PROTEIN_INPUTS, Input
from pathloom.knowledge.fingerprints import TRAINED_ON, learned_notes, mark_learned, training_behind
from pathloom.knowledge.resolving import Ambiguous
from pathloom.methods.registry import Options, all_methods, find_method
from pathloom.methods.running import run as run_method
from pathloom.model.network import Network
from pathloom.model.parameters import Parameters
from pathloom.model.pathway import Pathway
from pathloom.model.protein_values import as_values, plain
from pathloom.names import Names
from pathloom_service.datasets import cache
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.datasets.literature import observations_of
from pathloom_service.jobs.kinds.networks import network_job, network_outcome
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.stored_inputs import PROVIDERS
from pathloom_service.jobs.kinds.terminals import Proteins, Resolver, Texts
from pathloom_service.store import jobs
from pathloom_service.store.database import Row
from pathloom_service.store.datasets import Dataset
from pathloom_service.store.jobs import Claim, Outcome

PATHWAY_ROLES = {"sources": "receptors", "targets": "regulators"}


def _field(declared: Input) -> tuple[Any, Any]:
    kind = Proteins if declared.form == "proteins" else Texts if declared.several else str
    return kind | None, Field(None, description=declared.help_in_service)


_shared: Any = {name: _field(each) for name, each in NAMED_INPUTS.items() if name != "pathway"}
Declared: Any = create_model("Declared", __base__=Parameters, **_shared)


class Inputs(Declared):
    """What a reconstruction and a batch have in common: the declared inputs, and these."""

    if TYPE_CHECKING:

        def __getattr__(self, declared: str) -> Any: ...

    interactome: str | None = None
    """The interactome's name. It may be left out if the lab has only one."""
    parameters: dict[str, Any] = Field(default_factory=dict)
    """The method's parameters."""
    subgraph: SubgraphOptions = SubgraphOptions()
    """What to leave out of the interactome."""
    use_observations: bool = False
    """Leave out what the bench refuted, and fully trust the interactions that it confirmed."""
    ambiguous: Ambiguous = "skip"
    """Leave out a name that fits several proteins, or take them all."""
    strict: bool = False
    """Refuse the job if any name would be left out."""


class Reconstruction(Inputs):
    method: str
    """The method's name."""
    pathway: str | None = Field(None, description=INPUTS["pathway"].help_in_service)

    @model_validator(mode="before")
    @classmethod
    def _yield_to_the_method(cls, given: Any) -> Any:
        """As in the library, a keyword that the method has as a parameter is the method's."""
        method = all_methods().get(str(given.get("method"))) if isinstance(given, dict) else None
        if not method or not isinstance(parameters := given.get("parameters", {}), dict):
            return given
        own = method.options.model_fields.keys() & given.keys() - {"method", "parameters"}
        others = {name: value for name, value in given.items() if name not in own}
        return others | {"parameters": {name: given[name] for name in own} | parameters}


def plan(request: Reconstruction, catalog: Catalog) -> Plan:
    method = find_method(request.method)
    options = method.options.parse(request.parameters, request.method)
    request, augments = _inherit(request, catalog)
    scope = catalog.scope(request.interactome)
    resolver = Resolver(scope, request.ambiguous, request.strict)
    pathway = resolver.pathway(request.pathway) if request.pathway else None
    parameters = options.model_dump(mode="json")
    inputs: Row = {"method": request.method, "parameters": parameters}
    inputs["pathway"] = pathway and pathway.key
    if augments and "proteins" not in options.needs() | options.takes():
        raise InputError(f"{method.name} takes no list of proteins, so it cannot use a job's.")

    needs = options.needs_beside({role for role in PROTEIN_INPUTS if getattr(request, role)})
    for role in PROTEIN_INPUTS:
        given = getattr(request, role) or None
        if given is None and pathway and role in PATHWAY_ROLES:
            given = list(getattr(pathway, PATHWAY_ROLES[role])) or None
        if given is None and role in needs and not (role == "proteins" and augments):
            raise InputError(_missing(request.method, role, pathway))
        inputs[role] = None if given is None else resolver.proteins(role, given)
    options.check_lists({role: as_values(inputs[role], role) for role in PROTEIN_INPUTS})
    if "pathway" in options.needs() and pathway is None:
        raise InputError(f"{request.method} needs a stored pathway.")
    if pathway and "pathway" in options.needs() | options.takes():
        inputs["curated"] = asdict(pathway)
    inputs["stored"] = _stored_inputs(request, options, resolver)
    model = request.model if "model" in inputs["stored"] else None
    inputs |= {"augments": augments, "model": model, **_subgraph(request, options, resolver)}
    if request.subgraph.locations:
        inputs["go"] = scope.go.checksum
    if request.use_observations:
        inputs["observations"] = observations_of(scope)["id"].tolist()
    return Plan(
        "reconstruction",
        scope,
        inputs,
        uses=[model] if model else [],
        augments=augments,
        method=request.method,
        parameters=parameters,
        pathway=inputs["pathway"],
        sources=list(inputs["sources"] or ()),
        targets=list(inputs["targets"] or ()),
        verdicts=resolver.verdicts,
        notes=resolver.notes,
    )


def _stored_inputs(request: Reconstruction, options: Options, resolver: Resolver) -> Row:
    """What the request named for each stored input that the method uses, and its state."""
    stored = {}
    for name, provider in PROVIDERS.items():
        named, label = getattr(request, name, None) or None, INPUTS[name].label
        if name not in options.needs() | options.takes():
            if named and name != "expression":
                resolver.notes.append(
                    f"{request.method} does not use the {label} that it was given."
                )
        elif state := provider.identify(resolver.scope, named):
            stored[name] = {"named": named, "state": state}
        elif name in options.needs():
            raise InputError(f"{request.method} needs the {label}. {provider.remedy}")
    return stored


def _inherit(request: Reconstruction, catalog: Catalog) -> tuple[Reconstruction, str | None]:
    """PRAUG over a stored job takes from it whatever the request leaves unsaid."""
    named = [each for each in request.proteins or () if each.startswith("job:")]
    if not named:
        return request, None
    if len(named) > 1:
        raise InputError(
            "PRAUG takes its proteins from one job. Make a consensus of several first."
        )
    base = network_job(named[0].removeprefix("job:"))
    inputs = jobs.request(base["id"])["inputs"]
    if request.interactome is None:
        catalog.scope_of(base)
    unsaid = {"interactome": base["interactome"], "expression": inputs.get("expression")}
    unsaid["subgraph"] = SubgraphOptions(**inputs.get("subgraph", {}))
    unsaid["use_observations"] = "observations" in inputs
    if request.pathway is None:
        unsaid |= {name: inputs.get(name) for name in ("pathway", "sources", "targets")}
    changes = {
        name: value for name, value in unsaid.items() if name not in request.model_fields_set
    }
    given = as_values(request.proteins, "proteins")
    changes["proteins"] = plain({name: given[name] for name in given if name not in named})
    return request.model_copy(update=changes), base["id"]


def _missing(method: str, role: str, pathway: Pathway | None) -> str:
    if role not in PATHWAY_ROLES:
        return f"{method} needs a list as `{role}`."
    if pathway is None:
        return f"{method} needs {role}. Give them, or a stored pathway."
    curated = PATHWAY_ROLES[role]
    return (
        f"{pathway.key} has no {curated}. Give the {role}, or load a list from which to infer "
        f"them: `pathloom load list FILE --name {curated}`."
    )


def _subgraph(request: Reconstruction, options: Options, resolver: Resolver) -> Row:
    subgraph = request.subgraph.model_dump(exclude_defaults=True)
    if request.subgraph.exclude:
        subgraph["exclude"] = list(resolver.proteins("excluded proteins", request.subgraph.exclude))
    is_filter = request.subgraph.min_expression is not None
    is_input = "expression" in options.needs() | options.takes()
    if is_filter != (request.expression is not None) and (is_filter or not is_input):
        raise InputError("A filter on expression needs both a matrix and min_expression.")
    if not is_filter:
        return {"subgraph": subgraph}
    matrix = resolver.scope.find("expression", request.expression)
    return {"subgraph": subgraph, "expression": matrix.name, "expression_checksum": matrix.checksum}


def network_of(inputs: Row, scope: Scope) -> Network:
    """The part of the interactome that a job may use."""
    network = _heeding(_subnetwork(inputs, scope), inputs, scope)
    cites = inputs.get("stored", {}).keys() & {"signed_network", "annotations", "gene_sets"}
    return _described(network, scope.names, scope.interactome if cites else None)


@lru_cache(4)
def _described(network: Network, names: Names, cited: Dataset | None) -> Network:
    """Notes name proteins by symbol, and a method that draws on knowledge also cites evidence."""
    return replace(network, names=names, interactions=cache.interactions(cited) if cited else None)


def _heeding(network: Network, inputs: Row, scope: Scope) -> Network:
    if not inputs.get("observations"):
        return network
    given = [
        protein
        for role in PROTEIN_INPUTS
        for protein in inputs.get(role) or ()
        if role != "background"
    ]
    return heeding(network, observations_of(scope, inputs["observations"]), given)


def _subnetwork(inputs: Row, scope: Scope) -> Network:
    matrix = inputs.get("expression")
    if not inputs.get("subgraph"):
        return scope.network
    options = SubgraphOptions(**inputs["subgraph"])
    if not (options.locations or matrix):
        return _masked(scope.network, options.model_dump_json())
    return restrict(
        scope.network,
        options,
        scope.annotations if options.locations else None,
        scope.expression(matrix) if matrix else None,
        keep=[*(inputs["sources"] or ()), *(inputs["targets"] or ())],
    )


@lru_cache(1)
def _masked(network: Network, options: str) -> Network:
    """Kept for the next job, since those of a batch share it."""
    return restrict(network, SubgraphOptions(**json.loads(options)))


def arguments_of(inputs: Row, scope: Scope) -> Row:
    """What ``pathloom.run`` takes beside the method, the network and the parameters."""
    arguments = {name: inputs[name] for name in PROTEIN_INPUTS if inputs.get(name)}
    if inputs["augments"]:
        found = jobs.result(inputs["augments"]).proteins["protein"]
        arguments["proteins"] = dict.fromkeys(found) | as_values(inputs.get("proteins"), "proteins")
    if curated := inputs.get("curated"):
        pairs = tuple(map(tuple, curated["interactions"]))
        lists = {name: tuple(value) for name, value in curated.items() if isinstance(value, list)}
        arguments["pathway"] = Pathway(**{**curated, **lists, "interactions": pairs})
    for name, stored in inputs.get("stored", {}).items():
        arguments[name] = PROVIDERS[name].load(scope, stored["named"])
    if signed := arguments.get("signed_network"):
        arguments["signed_network"] = _heeding(signed, inputs, scope)
    return arguments


def run(claim: Claim) -> Outcome:
    inputs, scope = claim.inputs, scope_of(claim)
    network = network_of(inputs, scope)
    arguments = arguments_of(inputs, scope)
    result = run_method(inputs["method"], network, **arguments, **inputs["parameters"])
    result.notes[:0] = claim.notes
    recorded = ("interactome", "checksum", "pathway", "subgraph", "expression", "augments", "model")
    result.provenance |= {name: inputs[name] for name in recorded if inputs.get(name)}
    result.provenance["job"] = claim.id
    if inputs["augments"]:
        result.provenance |= training_behind([jobs.result(inputs["augments"])])
        result.notes += learned_notes([result])
    if "observations" in inputs:
        result.provenance["observations"] = inputs["observations"]
        result.extras["observations_used"] = observations_of(scope, inputs["observations"])
    if TRAINED_ON in result.provenance:
        mark_learned(result, scope.pathways.get(inputs["pathway"]), scope.pathways.values())
    if network.arc_count < scope.network.arc_count:
        result.provenance["subgraph_checksum"] = network.checksum
    return network_outcome(result, scope)


KIND = Kind(
    "reconstruction",
    "Reconstruct a pathway with one method.",
    run,
    Reconstruction,
    plan,
    is_network=True,
)
