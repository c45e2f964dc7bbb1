"""What the lab has predicted, measured and observed about one protein."""

from collections.abc import Iterator

import pandas as pd

from pathloom.analysis.observations import observed
from pathloom.errors import InputError, NotFoundError, listed
from pathloom.model.protein_values import as_values
from pathloom_service.datasets import cache
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.datasets.literature import observations_of
from pathloom_service.operations.evidence import belief_rank
from pathloom_service.store import database, jobs
from pathloom_service.store.database import Row

MOST_JOBS = 50
MOST_PARTNERS = 50
MOST_VALUES = 200


def candidates(name: str, interactome: str | None = None, job: str | None = None) -> dict[str, str]:
    """If a name may be several proteins, each one's label by its id."""
    scope = _scope(interactome, job)
    verdict = scope.resolve([name])[0]
    return {} if verdict.protein else {each: scope.names.label(each) for each in verdict.candidates}


def about(name: str, interactome: str | None = None, job: str | None = None) -> Row:
    """A protein's id, symbol, name, pathways and locations, and what the lab has on it.

    ``predicted`` has the ``count`` of jobs that added it, the newest of those ``jobs`` with its
    rank by belief in each, and its ``partners`` in all jobs. ``measured`` has a row (kind, name,
    what, value) for each value or activity that a job, list or matrix gives it. ``observed`` has
    its ``standing`` and the ``observations`` of it and its interactions, oldest first.
    With a ``job``, names are those of the interactome that it ran on, though that may be gone.
    """
    scope = _scope(interactome, job)
    verdict = scope.resolve([name])[0]
    if verdict.protein is None:
        if verdict.candidates:
            raise InputError(f"{name} may be {listed(verdict.candidates)}. Name one by its id.")
        raise NotFoundError(f"No {scope.organism} protein is called {name!r}.")
    protein = verdict.protein
    # An interactome that was loaded before the names has other ids than the graph's nodes.
    node = scope.names.resolve([protein])[0].protein or protein
    where = {"organism": scope.organism, "protein": node}
    unknown: Row = {
        "id": protein,
        "symbol": verdict.symbol,
        "name": None,
        "pathways": [],
        "locations": [],
    }
    described = database.run("describe_proteins", organism=scope.organism, ids=[node])
    predicted = database.run("jobs_adding_protein", limit=MOST_JOBS, **where)[0]
    for job in predicted["jobs"]:
        job["rank"] = belief_rank(job["id"], protein)
    predicted["partners"] = database.run("predicted_partners", limit=MOST_PARTNERS, **where)
    seen = observations_of(scope)
    seen = seen[(seen["protein"] == protein) | (seen["partner"] == protein)]
    standing = observed(pd.DataFrame({"protein": [protein]}), seen)["observed"].iloc[0]
    return {
        **(described[0] if described else unknown),
        "organism": scope.organism,
        "interactome": scope.interactome.name,
        "in_interactome": protein in scope.proteins,
        "predicted": predicted,
        "measured": [*_in_jobs(where, protein), *_in_datasets(scope, protein)],
        "observed": {"standing": standing, "observations": seen.to_dict("records")},
    }


def _scope(interactome: str | None, job: str | None) -> Scope:
    return Catalog().scope_of(jobs.describe(job)) if job else Catalog().scope(interactome)


def _in_jobs(where: Row, protein: str) -> Iterator[Row]:
    yield from database.run("contrasts_of_protein", limit=MOST_VALUES, **where)
    for row in database.run("jobs_given_protein", limit=MOST_JOBS, **where):
        inputs = jobs.request(row["id"])["inputs"]
        for role in ("sources", "targets", "proteins"):
            if (value := as_values(inputs.get(role), role).get(protein)) is not None:
                yield {
                    "kind": "job",
                    "name": row["id"],
                    "what": f"one of its {role}",
                    "value": value,
                }


def _in_datasets(scope: Scope, protein: str) -> Iterator[Row]:
    for saved in scope.catalog.all("list", scope.organism):
        values = cache.protein_list(saved)
        if any(pd.notna(each) for each in values.values()) and protein in scope.saved_proteins(
            saved.name
        ):
            value = dict(zip(scope.respell(list(values)), values.values(), strict=True)).get(
                protein
            )
            if pd.notna(value):
                yield {"kind": "list", "name": saved.name, "what": "its value", "value": value}
    for matrix in scope.catalog.all("expression", scope.organism):
        levels = scope.expression(matrix.name)
        if pd.notna(median := levels[levels.index == protein].median(axis=None)):
            what = f"the median of {levels.shape[1]:,} samples"
            yield {"kind": "expression", "name": matrix.name, "what": what, "value": float(median)}
