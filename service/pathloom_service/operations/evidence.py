"""A protein or an interaction of a job, as the lab knew it when the job ran.

Only ``locations`` and ``other_jobs`` are today's.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, cast

import pandas as pd

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.model.evidence import EVIDENCE_COLUMNS
from pathloom.model.pairs import by_pair
from pathloom.model.pathway import Pathway
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import pins
from pathloom_service.store import finding, jobs
from pathloom_service.store.records import JobRecord, ListedJob, Row

MOST_JOBS = 8
MOST_TERMINALS = 3


def find_protein(job: JobRecord, name: str) -> str:
    """The id that a name has in a job's interactome."""
    verdict = pins.knowledge_as_run(job).resolve([name])[0]
    if verdict.verdict == "unknown":
        verdict = Catalog().knowledge_of(job).resolve([name])[0]
    if verdict.candidates:
        raise InputError(
            f"{name} may be {listed(verdict.labels or verdict.candidates)}. Name one by its id."
        )
    if verdict.verdict == "absent":
        raise NotFoundError(
            f"Not in this interactome: {name} has no interaction in {job['interactome']}."
        )
    if not verdict.usable or verdict.protein is None:
        raise NotFoundError(f"No protein is called {name!r}.")
    return verdict.protein


def of_protein(job: JobRecord, protein: str, partners: list[str]) -> Row:
    """Its names, pathways and locations, its ``pairs`` with partners, and the ``other_jobs``."""
    knowledge = pins.knowledge_as_run(job)
    (named,) = knowledge.names.describe([protein]).to_dict("records")
    return {
        "id": protein,
        "symbol": knowledge.symbols.get(protein, named["symbol"]) or protein,
        "name": named["name"] or None,
        "pathways": _titles(
            each for each in knowledge.pathways.values() if protein in each.proteins
        ),
        "locations": finding.Protein(job["organism"], protein).described().get("locations", []),
        "pairs": _pairs(job, protein, partners),
        "other_jobs": _other_jobs(job, protein, None),
    }


def of_interaction(job: JobRecord, tail: str, head: str) -> Row:
    """Its confidence, evidence, publications and pathways, and the ``other_jobs``."""
    pair = _pairs(job, tail, [head])[head]
    return {**pair, "other_jobs": _other_jobs(job, tail, head)}


def listed_jobs(ids: list[str]) -> list[ListedJob]:
    return with_terminals(jobs.describe_all(list(dict.fromkeys(ids))))


def with_terminals(found: Sequence[JobRecord]) -> list[ListedJob]:
    """Jobs, with the first symbols of their ``sources`` and ``targets`` if they have no pathway."""
    ids = [job["id"] for job in found if not job["pathway"]]
    terminals = finding.terminal_symbols(ids, MOST_TERMINALS)
    return [cast(ListedJob, {**job, **terminals.get(job["id"], {})}) for job in found]


def belief_rank(job: str, protein: str, partner: str | None = None) -> int | None:
    """How much a job believes in a protein or a pair; None if it does not rank what it finds."""
    ranks = _belief_ranks(job, "edges" if partner else "proteins")
    rank = ranks.get(tuple(sorted([protein, partner])) if partner else protein)
    return None if rank is None else int(rank)


@lru_cache(256)
def _belief_ranks(job: str, table: Literal["edges", "proteins"]) -> pd.Series:
    """The graph has only ``rank``, which for a traversal is a step's number."""
    result = jobs.result(job)
    if result.rank_meaning == "none":
        return pd.Series()
    ranks = result.belief_ranks(table)
    if table == "edges":
        return pd.Series(by_pair(ranks, result.edges).min())
    return ranks.groupby(result.proteins["protein"]).min()


def _pairs(job: JobRecord, protein: str, partners: list[str]) -> dict[str, Row]:
    knowledge, table = pins.knowledge_as_run(job), pins.interactions_as_run(job)
    near = table[(table["tail"] == protein) | (table["head"] == protein)]
    pathways = [each for each in knowledge.pathways.values() if protein in each.proteins]
    pairs = {}
    for partner in partners:
        rows = near[(near["tail"] == partner) | (near["head"] == partner)]
        either_way = {(protein, partner), (partner, protein)}
        pairs[partner] = {
            "partner": partner,
            "symbol": knowledge.symbols.get(partner) or partner,
            "confidence": float(rows["confidence"].max()) if len(rows) else None,
            "pathways": _titles(p for p in pathways if not either_way.isdisjoint(p.interactions)),
        }
        for column in EVIDENCE_COLUMNS:
            items = (item for cell in rows[column].dropna() for item in cell.split("|"))
            pairs[partner][column] = list(dict.fromkeys(filter(None, items)))
    return pairs


def _titles(pathways: Iterable[Pathway]) -> list[Row]:
    ordered = sorted(pathways, key=lambda each: each.key, reverse=True)
    return [{"key": each.key, "name": each.name} for each in ordered]


def _other_jobs(job: JobRecord, protein: str, partner: str | None) -> Row:
    """Their ``count``, and the ``newest``, each with its ``rank`` by belief."""
    found = finding.Protein(job["organism"], protein).predicting_jobs(partner, job["id"], MOST_JOBS)
    newest = listed_jobs(found["newest"])
    for each in newest:
        each["rank"] = belief_rank(each["id"], protein, partner)
    return {"count": found["count"], "newest": newest}
