"""Score jobs against their curated pathways or a list, and store the scores."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import pandas as pd

from pathloom.analysis.evaluation import (
    Entry,
    EvaluationOptions,
    choose_parameters,
    evaluate,
    refusal,
)
from pathloom.analysis.evaluation.truth import LIST
from pathloom.errors import InputError, listed
from pathloom.methods.registry import all_methods
from pathloom.model.pathway import Pathway
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs.kinds.batch import label_of
from pathloom_service.jobs.kinds.networks import results_of, subjects
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.terminals import Resolver, Texts
from pathloom_service.store import jobs
from pathloom_service.store.jobs import Claim, Outcome, Write
from pathloom_service.store.records import JobRecord

CITATION = "Rubel and Ritz (2020), Augmenting signaling pathway reconstructions."


class Evaluation(EvaluationOptions):
    jobs: Texts
    """Jobs or batches."""
    against: str | Texts | None = None
    """The truth: a curated pathway, list:NAME, or a list of proteins. By default each job's own
    pathway."""
    choose_by: Literal["fmax_all", "fmax"] = "fmax_all"
    """The score by which to choose among a method's settings, if there are several."""


def plan(request: Evaluation, catalog: Catalog) -> Plan:
    found = subjects(request.jobs, catalog)
    resolver = Resolver(found.scope)
    against, reference = _truth(request.against, resolver)
    keys = {record["id"]: against or record["pathway"] for record in found.records}
    if unscored := [job for job, key in keys.items() if key is None]:
        raise InputError(
            f"{listed(unscored)} ran on no stored pathway. Name a pathway or a list of proteins "
            "to score against."
        )
    if reference is None:
        refusals = [_refusal(each, str(keys[each["id"]]), found.scope) for each in found.records]
        if all(refusals):
            raise InputError(refusals[0])
    labels = {record["id"]: label_of(record) for record in found.records}
    repeats = Counter((labels[job], keys[job]) for job in keys)
    entries = [
        {
            "job": job,
            "pathway": key,
            "label": labels[job] + (f" ({job})" if repeats[labels[job], key] > 1 else ""),
        }
        for job, key in keys.items()
    ]
    options = request.model_dump(exclude={"jobs", "against"})
    inputs = {"entries": entries, "options": options, "reference": reference}
    only = set(keys.values())
    return Plan(
        "evaluation",
        found.scope,
        inputs,
        uses=found.ids,
        parameters=options | ({"against": against} if against else {}),
        pathway=only.pop() if len(only) == 1 and reference is None else None,
        verdicts=resolver.verdicts,
        notes=resolver.notes,
    )


def _truth(
    given: str | list[str] | None, resolver: Resolver
) -> tuple[str | None, list[str] | None]:
    """The key of what is scored against, and its proteins if it is a list."""
    if not given:
        return None, None
    if isinstance(given, str) and not given.lower().startswith(f"{LIST}:"):
        return resolver.scope.pathway(given).key, None
    key, names = (given, [given]) if isinstance(given, str) else (f"{LIST}:reference", given)
    return LIST + key[len(LIST) :], list(resolver.proteins("reference proteins", names))


def _refusal(record: JobRecord, key: str, scope: Scope) -> str | None:
    """Results are slow to read, so only those are that a model may be behind."""
    method = all_methods().get(record["method"])
    options = method.options.model_construct() if method else None
    is_plain = options and not {"model", "proteins"} & options.takes().union(options.needs())
    if is_plain or record["state"] != "succeeded":
        return None
    return refusal(label_of(record), scope.pathway(key), jobs.result(record["id"]))


def run(claim: Claim) -> Outcome:
    scope, notes, inputs = scope_of(claim), list(claim.notes), claim.inputs
    results = results_of([entry["job"] for entry in inputs["entries"]], notes)
    scored = pd.DataFrame([entry for entry in inputs["entries"] if entry["job"] in results])
    reference = inputs.get("reference")
    pathways = {
        key: _as_pathway(key, reference) if reference else Resolver(scope).pathway(key)
        for key in scored["pathway"].unique()
    }
    entries = [
        Entry(row.label, pathways[row.pathway], results[row.job]) for row in scored.itertuples()
    ]
    seen = [bool(refusal(each.label, each.pathway, each.result)) for each in entries]
    # With nothing else to score, the library's refusal is the answer.
    if any(seen) and not all(seen):
        notes.append(
            f"Left out, since their model was trained on their pathway: {listed(scored.job[seen])}."
        )
        entries = [each for each, is_seen in zip(entries, seen, strict=True) if not is_seen]
    options = dict(inputs["options"])
    criterion = options.pop("choose_by", "fmax_all")
    tables = evaluate(scope.network, entries, EvaluationOptions(**options))
    tables["scores"] = scored.merge(tables["scores"], on=["label", "pathway"])
    headline = ["composite"] if len(pathways) > 1 else ["scores"]
    if not (chosen := choose_parameters(tables["scores"], by=criterion)).empty:
        tables["chosen"] = chosen
        headline.append("chosen")
    summary = {"notes": [*notes, *_caveats(tables["scores"])], "headline": headline}
    return Outcome(tables, summary, [] if reference else [scores_write(tables["scores"], scope)])


def _as_pathway(key: str, proteins: list[str]) -> Pathway:
    name = key.partition(":")[2]
    return Pathway(LIST, name, name, tuple(proteins), ())


def _caveats(scores: pd.DataFrame) -> Iterator[str]:
    for knowledge, some in scores[~scores["is_prediction"]].groupby("knowledge"):
        yield (
            f"The scores of {listed(some['label'].unique())} are not those of a prediction: the "
            f"method read {knowledge}, which may already hold what it is scored against."
        )


def scores_write(scores: pd.DataFrame, scope: Scope) -> Write:
    """SCORED relationships from the columns job and pathway, with the others as properties."""
    rows = [
        {"job": row.pop("job"), "pathway": row.pop("pathway"), "scores": row}
        for row in scores.to_dict("records")
    ]
    return Write("write_scores", len(rows), {"rows": rows, "organism": scope.organism})


KIND = Kind(
    "evaluation",
    "Score jobs by precision, recall and Fmax against curated pathways or a list of proteins.",
    run,
    Evaluation,
    plan,
    CITATION,
)
