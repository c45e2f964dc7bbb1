"""From an experiment to a signed mechanism: a job for each condition, then their union."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from pathloom.analysis.causes.known import perturbations_in
from pathloom.analysis.causes.ranking import Causes
from pathloom.analysis.causes.words import naming
from pathloom.analysis.contrasts.conditions import combine, compare_activities
from pathloom.analysis.contrasts.steps import Tables
from pathloom.analysis.contrasts.stored import Condition, conditions_of, known_sites
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.jobs.activities import show_contrasts, stacked
from pathloom.analysis.jobs.upstream import Upstream, cause_tables, unsupported
from pathloom.analysis.mechanism.changes import Changes
from pathloom.analysis.mechanism.finding import Inquiry
from pathloom.analysis.mechanism.options import MechanismOptions
from pathloom.analysis.mechanism.sources import Sources
from pathloom.analysis.mechanism.wiring import allowed_pairs
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Proteins
from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError, LimitError, NotFoundError, listed
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.posing import problem_of, with_proteins_of
from pathloom.methods.running import Posed
from pathloom.model.parameters import form
from pathloom.model.protein_values import as_values, plain
from pathloom.problem import Problem
from pathloom.result import Result

MOST_CONDITIONS = 100


class Mechanism(MechanismOptions, Upstream):
    sources: Proteins | None = None
    """What the experiment perturbed, if you know: names, or 1 (on) or -1 (off) by name."""
    contrast_sources: Annotated[dict[str, Proteins], form("proteins by contrast")] = Field({})
    """Sources by contrast or series, for those that have their own."""

    def resolved(self, plan: Plan) -> Self:
        request = super().resolved(plan)
        if len(conditions := request.conditions(plan.knowledge)) > MOST_CONDITIONS:
            raise LimitError(
                f"The table has {len(conditions):,} contrasts, and one mechanism may compare "
                f"{MOST_CONDITIONS}. Choose some, or ask for their activities alone."
            )
        sources = self._by_condition(conditions)
        plan.parameters.pop("contrast_sources")
        show_contrasts(plan, list(conditions))
        if len(conditions) > 1:
            for label, condition in conditions.items():
                own = {"contrast": condition.titles, "sources": sources.get(label, self.sources)}
                part = self.model_copy(update=own | {"contrast_sources": {}, "check": False})
                plan.part("mechanism", part, is_listed=True)
            return request
        stated = next(iter(sources.values()), None)
        given = (
            plan.resolver.proteins("sources", stated)
            if stated
            else as_values(request.sources, "sources")
        )
        if given and self.candidates:
            plan.notes.append("The candidates were not used, since sources were given.")
        if not given and not self.candidates:
            given = request._stated(plan)
        held = _in_network(given, request, plan)
        plan.sources = list(held)
        settled = {"sources": plain(held) or None, "contrast_sources": {}}
        return request.model_copy(update=settled | ({"candidates": None} if held else {}))

    def conditions(self, knowledge: Knowledge) -> dict[str, Condition]:
        return conditions_of(self.stored(knowledge), self.contrast or [])

    def _by_condition(self, conditions: dict[str, Condition]) -> dict[str, Any]:
        labels = {
            title: label for label, each in conditions.items() for title in (*each.titles, label)
        }
        for title in self.contrast_sources.keys() - labels.keys():
            raise NotFoundError.among("contrast", title, labels)
        return {labels[title]: own for title, own in self.contrast_sources.items()}

    def _stated(self, plan: Plan) -> dict[str, Any]:
        """The sources that the perturbation names, if the experiment has only one condition."""
        experiment, network = self.stored(plan.knowledge), self.network(plan.knowledge)
        titles = experiment.contrasts["contrast"].tolist()
        if not experiment.perturbation or len(conditions_of(experiment, titles)) > 1:
            return {}
        effects = perturbations_in(plan.knowledge).effects(experiment.perturbation)
        if effects := {each: sign for each, sign in effects.items() if each in network.index}:
            plan.notes.append(
                f"The sources are those of the perturbation {experiment.perturbation}."
            )
        return effects

    def links(self, found: Any, results: Results) -> Iterator[JobLinks]:
        is_union = len(found.details["contrasts"]) > 1
        return iter(()) if is_union else super().links(found, results)

    def posed(self, knowledge: Knowledge, run: Run, results: Results) -> Posed:
        result = run.found
        if jobs := result.details.get("jobs"):
            parts = listed(f"{job} ({title})" for title, job in jobs.items())
            raise InputError(f"Job {run.id} joins several contrasts. Test each one's job: {parts}.")
        if not result.targets or not result.details.get("rooted", True):
            raise InputError(
                f"Job {run.id} has no route from a source to a regulator: there is nothing to test."
            )
        # A mechanism of an earlier version does not say so, and took the fewest arcs.
        request = (
            self if "rooted" in result.details else self.model_copy(update={"routes": "fewest"})
        )
        states = result.proteins.set_index("protein")["state"]
        shown = {each: float(states[each]) for each in result.sources if each in states}
        inquiry = request.inquiry(knowledge.filtered(self, self.kept()), shown)[0]
        return inquiry.posed()

    def inquiry(
        self, knowledge: Knowledge, shown: dict[str, float] | None = None
    ) -> tuple[Inquiry, Tables]:
        """The question of its one condition, and the tables that came before it."""
        ((label, condition),) = self.conditions(knowledge).items()
        assessed = self.assessed(knowledge)
        tables, by_name = stacked(assessed, knowledge), {each.name: each for each in assessed}
        changes = [
            Changes.of(by_name[table], title, assessed[by_name[table]]["activities"], time)
            for table, title, time in condition.contrasts
        ]
        is_supported = len(unsupported(tables["verdicts"], self.max_p)) < len(condition.titles)
        causes: Causes = self.causes(knowledge, changes, is_supported)
        sources = Sources.of(as_values(self.sources, "sources"), causes, self.max_sources)
        if shown and self.wants_fewest:
            sources = Sources.of(dict(shown), causes, self.max_sources)
        has_sites = any(each.holds == "sites" for each in changes)
        effects = known_sites(knowledge)["effect"] if has_sites else None
        problem = self._problem(knowledge, by_name.values())
        inquiry = Inquiry(
            label, changes, condition.times, is_supported, causes, sources, problem, effects, self
        )
        return inquiry, tables | cause_tables({label: causes})

    def _problem(self, knowledge: Knowledge, tables: Any) -> Problem:
        """The knowledge that weighs the steps, as ``cascade`` reads it."""
        own, signed = knowledge.network, self.network(knowledge)
        if not knowledge.proteins.issuperset(self.sources or ()):
            own = knowledge.remember(
                "with signed", (own, signed), lambda: with_proteins_of(own, signed)
            )
        of_genes = (each.contrasts.regulons for each in tables if each.measured.holds == "genes")
        inputs = {
            "signed_network": None if signed is own else signed,
            "annotations": knowledge.get("go"),
            "gene_sets": knowledge.get("gene-sets"),
            "regulons": allowed_pairs(next(of_genes, None), knowledge),
            "context": knowledge.context,
            "knowledge": knowledge,
        }
        return problem_of(own, inputs)


def _in_network(given: dict[str, Any], request: Mechanism, plan: Plan) -> dict[str, Any]:
    held, symbols = request.network(plan.knowledge).index, plan.knowledge.symbols
    if lacking := [symbols.get(each) or each for each in given if each not in held]:
        if len(lacking) == len(given):
            raise InputError(f"The signed network has none of the sources: {listed(lacking)}.")
        plan.notes.append(f"The signed network lacks these sources: {listed(lacking)}.")
    return {each: sign for each, sign in given.items() if each in held}


@declare_analysis("mechanism", arguments=("values",))
def mechanism(knowledge: Knowledge, request: Mechanism, results: Results) -> Result:
    """Find what an experiment's RNA or sites say was switched on or off, what caused that, and
    the best-supported signed routes between the two.
    """
    if len(labels := list(request.conditions(knowledge))) > 1:
        parts = dict(zip(labels, results.parts, strict=True))
        result = combine({title: part.found for title, part in parts.items()})
        result.provenance["datasets"] = results.parts[0].found.provenance.get("datasets", [])
        if results.id:
            result.details["jobs"] = {title: part.id for title, part in parts.items()}
            result.notes += (f"{title} is job {part.id}." for title, part in parts.items())
    else:
        inquiry, tables = request.inquiry(knowledge)
        result = inquiry.answer(tables["verdicts"], naming(knowledge, inquiry.node_names))
        result.extras = tables | result.extras
        if inquiry.times:
            result.extras["comparison"] = compare_activities(tables["activities"])
    result.method = "mechanism"
    result.parameters = request.model_dump(mode="json", include=set(MechanismOptions.model_fields))
    result.parameters["routes"] = "fewest" if request.wants_fewest else "supported"
    result.provenance |= {"experiment": request.experiment, "contrasts": labels}
    return result
