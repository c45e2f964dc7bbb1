"""Run one method."""

from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, create_model, model_validator
from pydantic.json_schema import SkipJsonSchema

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan, require_network
from pathloom.analysis.requests import OnInteractome, Proteins, Texts
from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError
from pathloom.inputs import INPUTS, NAMED_INPUTS, PROTEIN_INPUTS, Input
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.fingerprints import learned_notes, training_behind
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Ambiguous, Resolver
from pathloom.methods.registry import Options, all_methods, find_method
from pathloom.methods.running import KEYWORDS, Posed, answer, prepare, reads_signs, unread
from pathloom.model.parameters import form
from pathloom.model.pathway import Pathway
from pathloom.model.protein_values import as_values, plain
from pathloom.result import Result

PATHWAY_ROLES = {"sources": "receptors", "targets": "regulators"}


def _field(declared: Input) -> tuple[Any, Any]:
    named: Any = Annotated[Texts if declared.several else str, form(declared.kind or "")]
    kind: Any = Proteins if declared.form == "proteins" else named
    return kind | None, Field(None, description=declared.help_in_service)


_fields: Any = {
    name: _field(each)
    for name, each in NAMED_INPUTS.items()
    if name != "pathway" and name not in Filters.model_fields
}
Declared: Any = create_model("Declared", __base__=OnInteractome, **_fields)


class Inputs(Filters, Declared):
    """What a reconstruction and a batch have in common."""

    if TYPE_CHECKING:

        def __getattr__(self, declared: str) -> Any: ...

    parameters: dict[str, Any] = Field(default_factory=dict)
    """The method's parameters."""
    ambiguous: Ambiguous = "skip"
    """Leave out a name that fits several proteins, or take them all."""
    strict: bool = False
    """Refuse the job if any name would be left out."""


class Reconstruction(Inputs):
    method: str
    """The method's name."""
    pathway: str | None = Field(None, description=INPUTS["pathway"].help_in_service)
    # The job whose proteins it takes.
    augments: SkipJsonSchema[str | None] = None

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

    def resolved(self, plan: Plan) -> Self:
        options = find_method(self.method).options.parse(self.parameters, self.method)
        request, reads = self._inheriting(plan, options), options.reads()
        resolver, named = plan.resolver, request.model_dump(include=set(NAMED_INPUTS))
        resolver.notes += unread(self.method, options, named, request)
        changes: dict[str, Any] = {name: None for name in named if name not in reads}
        changes["expression"] = request.expression
        if request.expression and "expression" not in reads | request.recorded().keys():
            raise InputError("A filter on expression needs both a matrix and min_expression.")
        if "signed_network" in reads:
            changes["signed_network"] = resolver.signed_network(request.signed_network)
        pathway = resolver.pathway(request.pathway) if request.pathway else None
        changes |= request._lists(options, pathway, resolver) | resolver.filters(
            request, reads_signs(options, plan.knowledge)
        )
        for name in sorted(reads):
            request._require(name, options, plan, named.get(name))

        plan.method, plan.parameters = self.method, options.model_dump(mode="json")
        plan.pathway, plan.augments = pathway.key if pathway else None, request.augments
        plan.sources, plan.targets = (list(changes[role] or ()) for role in PATHWAY_ROLES)
        changes |= {"pathway": plan.pathway, "parameters": plan.parameters}
        return request.model_copy(update=changes | {"ambiguous": "skip", "strict": False})

    def _inheriting(self, plan: Plan, options: Options) -> Self:
        """PRAUG over a stored job takes from it whatever the request leaves unsaid."""
        named = [each for each in self.proteins or () if each.startswith("job:")]
        if not named:
            return self.model_copy(
                update={"augments": None, "observations": None, "corrections": None}
            )
        if len(named) > 1:
            raise InputError(
                "PRAUG takes its proteins from one job. Make a consensus of several first."
            )
        if "proteins" not in options.reads():
            raise InputError(f"{self.method} takes no list of proteins, so it cannot use a job's.")
        base = require_network(plan.results.find(named[0].removeprefix("job:")))
        if self.interactome is None:
            plan.knowledge = base.interactome_in(plan.knowledge.source)
        passed_on = [*Filters.model_fields, *(() if self.pathway else ("pathway", *PATHWAY_ROLES))]
        changes = {
            name: getattr(base.request, name)
            for name in passed_on
            if name not in self.model_fields_set and hasattr(base.request, name)
        }
        given = as_values(self.proteins, "proteins")
        changes["proteins"] = plain({name: given[name] for name in given if name not in named})
        return self.model_copy(
            update=changes | {"augments": base.id, "observations": None, "corrections": None}
        )

    def _lists(
        self, options: Options, pathway: Pathway | None, resolver: Resolver
    ) -> dict[str, Any]:
        needs = options.needs_beside({role for role in PROTEIN_INPUTS if getattr(self, role)})
        lists = {}
        for role in PROTEIN_INPUTS:
            given = getattr(self, role) or getattr(pathway, PATHWAY_ROLES.get(role, ""), None)
            if not given and role in needs and not (role == "proteins" and self.augments):
                raise InputError(_missing(self.method, role, pathway))
            lists[role] = resolver.proteins(role, given) if given else {}
        find_method(self.method).check_lists(options, lists)
        return {role: plain(values) or None for role, values in lists.items()}

    def _require(self, name: str, options: Options, plan: Plan, named: Any) -> None:
        """Refuse a dataset or a model that the lab lacks."""
        kind = INPUTS[name].kind
        is_there = plan.knowledge.datasets(kind, named) if kind else named or name in PROTEIN_INPUTS
        if name in options.needs() and not is_there:
            how = f"See `pathloom load {kind} --help`." if kind else INPUTS[name].in_service
            raise InputError(f"{self.method} needs the {INPUTS[name].label}. {how}")
        if name == "model" and named:
            if plan.results.find(named).kind != "training":
                raise InputError(f"Job {named} did not train a model.")
            plan.uses.append(named)

    def prepared(self, knowledge: Knowledge, results: Results) -> tuple[Any, ...]:
        given = {name: getattr(self, name, None) for name in KEYWORDS}
        given["corrections"] = self.corrections or []
        if self.augments:
            found = dict.fromkeys(results.find(self.augments).found.proteins["protein"])
            given["proteins"] = found | as_values(self.proteins, "proteins")
        if self.model:
            given["model"] = results.find(self.model).found.summary["model"]
        if self.pathway not in (knowledge.pathways if self.pathway else ()):
            given["pathway"] = None
        return prepare(self.method, knowledge, **given | self.parameters)

    def posed(self, knowledge: Knowledge, run: Run, results: Results) -> Posed:
        return Posed(*self.prepared(knowledge, results)[:3])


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


@declare_analysis("reconstruction", command=None)
def reconstruction(knowledge: Knowledge, request: Reconstruction, results: Results) -> Result:
    """Reconstruct a pathway with one method."""
    result = answer(*request.prepared(knowledge, results))
    result.notes[:0] = results.notes
    recorded = request.model_dump(include={"pathway", "augments", "model"}, exclude_none=True)
    result.provenance |= recorded
    if request.augments:
        result.provenance |= training_behind([results.find(request.augments).found])
        result.notes += learned_notes([result])
    return result
