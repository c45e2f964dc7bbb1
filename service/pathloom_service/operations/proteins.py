"""What the lab has predicted, measured and observed about one protein."""

from collections.abc import Iterator

import pandas as pd

from pathloom.analysis.observations import observed
from pathloom.errors import InputError, NotFoundError, listed
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.protein_values import as_values
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.operations.evidence import belief_rank
from pathloom_service.store import finding, jobs
from pathloom_service.store.records import Row

MOST_JOBS = 50
MOST_PARTNERS = 50
MOST_VALUES = 200


def candidates(name: str, interactome: str | None = None, job: str | None = None) -> dict[str, str]:
    """If a name may be several proteins, each one's label by its id."""
    knowledge = _knowledge(interactome, job)
    verdict = knowledge.resolve([name])[0]
    return (
        {}
        if verdict.protein
        else {each: knowledge.names.label(each) for each in verdict.candidates}
    )


def about(name: str, interactome: str | None = None, job: str | None = None) -> Row:
    """A protein's id, symbol, name, pathways and locations, and what the lab has on it.

    ``predicted`` has the ``count`` of jobs that added it, the newest of those ``jobs`` with its
    rank by belief in each, and its ``partners`` in all jobs. ``measured`` has a row (kind, name,
    what, value) for each value or activity that a job, list or matrix gives it. ``observed`` has
    its ``standing`` and the ``observations`` of it and its interactions, oldest first.
    With a ``job``, names are those of the interactome that it ran on, though that may be gone.
    """
    knowledge = _knowledge(interactome, job)
    verdict = knowledge.resolve([name])[0]
    if verdict.protein is None:
        if verdict.candidates:
            raise InputError(f"{name} may be {listed(verdict.candidates)}. Name one by its id.")
        raise NotFoundError(f"No {knowledge.organism} protein is called {name!r}.")
    protein = verdict.protein
    # An interactome that was loaded before the names has other ids than the graph's nodes.
    primary = knowledge.names.synonymous([protein]).get(protein, protein)
    node = finding.Protein(knowledge.organism, primary)
    unknown = {"id": protein, "symbol": verdict.symbol, "name": None}
    predicted = node.adding_jobs(MOST_JOBS)
    for job in predicted["jobs"]:
        job["rank"] = belief_rank(job["id"], protein)
    predicted["partners"] = node.partners(MOST_PARTNERS)
    seen = knowledge.observations()
    seen = seen[(seen["protein"] == protein) | (seen["partner"] == protein)]
    standing = observed(pd.DataFrame({"protein": [protein]}), seen)["observed"].iloc[0]
    return {
        **(node.described() or {**unknown, "pathways": [], "locations": []}),
        "organism": knowledge.organism,
        "interactome": knowledge.interactome.name,
        "in_interactome": protein in knowledge.proteins,
        "predicted": predicted,
        "measured": [*_in_jobs(node, protein), *_in_datasets(knowledge, protein)],
        "observed": {"standing": standing, "observations": seen.to_dict("records")},
    }


def _knowledge(interactome: str | None, job: str | None) -> Knowledge:
    return Catalog().knowledge_of(jobs.describe(job)) if job else Catalog().knowledge(interactome)


def _in_jobs(node: finding.Protein, protein: str) -> Iterator[Row]:
    yield from node.values(MOST_VALUES)
    for job in node.given_jobs(MOST_JOBS):
        inputs = jobs.request(job)["inputs"]
        for role in ("sources", "targets", "proteins"):
            if (value := as_values(inputs.get(role), role).get(protein)) is not None:
                yield {"kind": "job", "name": job, "what": f"one of its {role}", "value": value}


def _in_datasets(knowledge: Knowledge, protein: str) -> Iterator[Row]:
    for saved in knowledge.source.all("list", knowledge.organism):
        if (value := knowledge.saved_proteins(saved.name).get(protein)) is not None:
            yield {"kind": "list", "name": saved.name, "what": "its value", "value": value}
    for matrix in knowledge.source.all("expression", knowledge.organism):
        levels = knowledge.get("expression", matrix.name)
        if pd.notna(median := levels[levels.index == protein].median(axis=None)):
            what = f"the median of {levels.shape[1]:,} samples"
            yield {"kind": "expression", "name": matrix.name, "what": what, "value": float(median)}
