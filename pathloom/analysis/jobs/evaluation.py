"""Score jobs against their curated pathways or a list."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic.json_schema import SkipJsonSchema

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.evaluation import (
    Entry,
    EvaluationOptions,
    choose_parameters,
    evaluate,
    refusal,
)
from pathloom.analysis.evaluation.truth import LIST
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Jobs, Request, Texts
from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError, listed
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Resolver
from pathloom.methods.registry import all_methods
from pathloom.model.findings import Findings
from pathloom.model.parameters import form
from pathloom.model.pathway import Pathway

CITATION = "Rubel and Ritz (2020), Augmenting signaling pathway reconstructions."


class Evaluation(EvaluationOptions, Request):
    jobs: Jobs
    """Jobs or batches."""
    against: Annotated[str | Texts | None, form("truth")] = None
    """The truth: a curated pathway, list:NAME, or a list of proteins. By default each job's own
    pathway."""
    choose_by: Literal["fmax_all", "fmax"] = "fmax_all"
    """The score by which to choose among a method's settings, if there are several."""
    # If the truth is a list: its ids.
    reference: SkipJsonSchema[list[str] | None] = None

    def resolved(self, plan: Plan) -> Self:
        given, runs, reference = self.against, plan.results.named, None
        if not given:
            if unscored := [run.id for run in runs if run.pathway is None]:
                raise InputError(
                    f"{listed(unscored)} ran on no stored pathway. Name a pathway or a list of "
                    "proteins to score against."
                )
            key = None
        elif isinstance(given, str) and not given.lower().startswith(f"{LIST}:"):
            plan.pathway = key = plan.knowledge.pathway(given).key
        else:
            key = LIST + given[len(LIST) :] if isinstance(given, str) else f"{LIST}:reference"
            plan.pathway, reference = (
                None,
                list(plan.resolver.proteins("reference proteins", given)),
            )
        if reference is None:
            refusals = [
                _refusal(run, plan.knowledge.pathway(str(key or run.pathway))) for run in runs
            ]
            if all(refusals):
                raise InputError(refusals[0])
        plan.parameters["against"] = key
        return self.model_copy(update={"against": key, "reference": reference})

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        if not self.reference:
            yield JobLinks("SCORED", found["scores"], "pathway", "Pathway")


def _refusal(run: Run, pathway: Pathway) -> str | None:
    """Results are slow to read, so only those are that a model may be behind."""
    method = all_methods().get(run.method)
    is_plain = method and not {"model", "proteins"} & method.default_options.reads()
    return None if is_plain or run.state != "succeeded" else refusal(run.label, pathway, run.found)


@declare_analysis("evaluation", CITATION, command="evaluate", arguments=("jobs",))
def evaluation(knowledge: Knowledge, request: Evaluation, results: Results) -> Findings:
    """Score jobs by precision, recall and Fmax against curated pathways or a list of proteins."""
    found, notes = results.finished(), []
    keys = {run: str(request.against or run.pathway) for run in found}
    repeats = Counter((run.label, key) for run, key in keys.items())
    labels = {
        run: run.label + f" ({run.id})" * (repeats[run.label, keys[run]] > 1) for run in found
    }
    truths = {key: _truth(key, request.reference, knowledge) for key in set(keys.values())}
    entries = {run: Entry(labels[run], truths[keys[run]], found[run]) for run in found}
    seen = [run for run, each in entries.items() if refusal(each.label, each.pathway, each.result)]
    # With nothing else to score, the library's refusal is the answer.
    if 0 < len(seen) < len(entries):
        ids = listed(run.id for run in seen)
        notes.append(f"Left out, since their model was trained on their pathway: {ids}.")
        entries = {run: each for run, each in entries.items() if run not in seen}
    tables = evaluate(knowledge.network, list(entries.values()), request)
    rows = [(run.id, keys[run], labels[run]) for run in found]
    scored = pd.DataFrame(rows, columns=["job", "pathway", "label"])
    scores = tables["scores"] = scored.merge(tables["scores"], on=["label", "pathway"])
    headline = ["composite"] if len(truths) > 1 else ["scores"]
    if not (chosen := choose_parameters(scores, by=request.choose_by)).empty:
        tables["chosen"] = chosen
        headline.append("chosen")
    for read, some in scores[~scores["is_prediction"]].groupby("knowledge"):
        notes.append(
            f"The scores of {listed(some['label'].unique())} are not those of a prediction: the "
            f"method read {read}, which may already hold what it is scored against."
        )
    return Findings(tables, {"notes": notes, "headline": headline})


def _truth(key: str, proteins: list[str] | None, knowledge: Knowledge) -> Pathway:
    name = key.partition(":")[2]
    return (
        Pathway(LIST, name, name, tuple(proteins), ())
        if proteins
        else Resolver(knowledge).pathway(key)
    )
