"""From an experiment to a signed mechanism: a job for each contrast, then their union."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from pathloom.analysis.contrasts.conditions import combine
from pathloom.analysis.contrasts.steps import MechanismOptions, explain, find_upstream
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.jobs.upstream import Upstream
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Proteins
from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError, LimitError, NotFoundError, listed
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.posing import problem_of
from pathloom.methods.causal import CITATION, CausalOptions
from pathloom.methods.registry import find_method
from pathloom.methods.running import Posed
from pathloom.model.parameters import form
from pathloom.model.protein_values import as_values, plain
from pathloom.result import Result

MOST_CONTRASTS = 100


class Mechanism(MechanismOptions, Upstream):
    sources: Proteins | None = None
    """What the experiment perturbed, if you know: names, or 1 (on) or -1 (off) by name."""
    contrast_sources: Annotated[dict[str, Proteins], form("proteins by contrast")] = Field({})
    """Sources by contrast, for the contrasts that have their own."""

    def resolved(self, plan: Plan) -> Self:
        request = super().resolved(plan)
        if len(titles := request.contrast or []) > MOST_CONTRASTS:
            raise LimitError(
                f"The table has {len(titles):,} contrasts, and one mechanism may compare "
                f"{MOST_CONTRASTS}. Choose some, or ask for their activities alone."
            )
        for title in self.contrast_sources.keys() - set(titles):
            raise NotFoundError.among("contrast", title, titles)
        plan.parameters.pop("contrast_sources")
        if len(titles) > 1:
            for title in titles:
                own = {
                    "contrast": [title],
                    "sources": self.contrast_sources.get(title, self.sources),
                }
                part = self.model_copy(update=own | {"contrast_sources": {}, "check": False})
                plan.part("mechanism", part, is_listed=True)
            return request
        only = self.contrast_sources.get(titles[0])
        given = (
            plan.resolver.proteins("sources", only)
            if only
            else as_values(request.sources, "sources")
        )
        sources = _in_network(given, request, plan)
        plan.sources = list(sources)
        if sources and self.candidates:
            plan.notes.append("The candidates were not used, since sources were given.")
        return request.model_copy(
            update={"sources": plain(sources) or None, "contrast_sources": {}}
        )

    def links(self, found: Any, results: Results) -> Iterator[JobLinks]:
        return iter(()) if len(self.contrast or ()) > 1 else super().links(found, results)

    def posed(self, knowledge: Knowledge, run: Run, results: Results) -> Posed:
        result = run.found
        if jobs := result.details.get("jobs"):
            parts = listed(f"{job} ({title})" for title, job in jobs.items())
            raise InputError(f"Job {run.id} joins several contrasts. Test each one's job: {parts}.")
        if not result.targets:
            raise InputError(f"Job {run.id} found no mechanism, so there is nothing to test.")
        knowledge, scores = knowledge.filtered(self, self.kept()), result.extras["activities"]
        targets = scores[scores["regulator"].isin(result.targets)].set_index("regulator")["score"]
        states = dict(zip(result.proteins["protein"], result.proteins["state"], strict=True))
        lists = {"sources": {each: states.get(each) for each in result.sources}}
        lists["targets"] = targets.to_dict()
        problem = problem_of(self.network(knowledge), lists | {"knowledge": knowledge})
        options = CausalOptions(**self.model_dump(include=set(CausalOptions.model_fields)))
        return Posed(find_method("causal"), problem, options)


def _in_network(given: dict[str, Any], request: Mechanism, plan: Plan) -> dict[str, Any]:
    held, symbols = request.network(plan.knowledge).index, plan.knowledge.symbols
    if lacking := [symbols.get(each) or each for each in given if each not in held]:
        if len(lacking) == len(given):
            raise InputError(f"The signed network has none of the sources: {listed(lacking)}.")
        plan.notes.append(f"The signed network lacks these sources: {listed(lacking)}.")
    return {each: sign for each, sign in given.items() if each in held}


@declare_analysis("mechanism", CITATION, arguments=("values",))
def mechanism(knowledge: Knowledge, request: Mechanism, results: Results) -> Result:
    """Find what a differential table says was switched on or off, and the signed network that
    explains it.
    """
    if len(titles := request.contrast or []) > 1:
        parts = dict(zip(titles, results.parts, strict=True))
        result = combine({title: part.found for title, part in parts.items()})
        result.provenance["datasets"] = results.parts[0].found.provenance.get("datasets", [])
        if results.id:
            result.details["jobs"] = {title: part.id for title, part in parts.items()}
            result.notes += (f"{title} is job {part.id}." for title, part in parts.items())
    else:
        tables, network = request.assessed(knowledge), request.network(knowledge)
        if request.sources is None:
            tables["upstream"] = find_upstream(tables["activities"], network, request.candidates)
        result = explain(tables, network, request.sources, request, knowledge.symbols)
    result.parameters = request.model_dump(mode="json", include=set(MechanismOptions.model_fields))
    result.provenance |= {"experiment": request.experiment, "contrasts": titles}
    return result
