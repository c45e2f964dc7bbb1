"""Find the lab's jobs."""

import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from pydantic import Field

from pathloom.model.parameters import Parameters
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import queue
from pathloom_service.store import finding, jobs
from pathloom_service.store.records import JobRecord, Row, State

LEAST_SIMILARITY = 0.5


class Search(Parameters):
    owner: str | None = None
    """A member who submitted it."""
    state: State | None = None
    """Its state."""
    method: str | None = None
    """Its method."""
    kind: str | None = None
    """Its kind. Without this, questions and jobs that are only parts of others are left out."""
    interactome: str | None = None
    """Its interactome."""
    pathway: str | None = None
    """Its pathway, such as netpath:Wnt."""
    protein: str | None = None
    """A protein among its inputs or its result, or those of a job that it holds."""
    tag: str | None = None
    """One of its tags."""
    text: str | None = Field(None, max_length=500)
    """Words that it must all have: in its fields, notes or tags, as a protein, or as in k=300."""
    since: date | None = Field(None, lt=date.max)
    """The first day, in UTC."""
    until: date | None = Field(None, lt=date.max)
    """The last day, in UTC."""
    batch: str | None = None
    """The batch that it is in."""
    steps: bool | None = None
    """Whether to list the steps of other jobs; by default only for a kind or a batch."""
    uses: str | None = None
    """A job that it read."""
    similar_to: str | None = None
    """A job that shares at least half of its sources and targets."""
    limit: int = Field(50, ge=1, le=10_000)
    """How many jobs to return, newest first."""
    offset: int = Field(0, ge=0, le=10**9)
    """How many to skip."""


def search(wanted: Search) -> list[JobRecord]:
    narrowing: list[set[str]] = []
    if wanted.protein:
        narrowing.append(_with_protein(wanted.protein))
    if wanted.batch:
        narrowing.append(set(jobs.request(wanted.batch)["parts"]))
    if wanted.uses:
        narrowing.append(finding.jobs_using(wanted.uses))
    if wanted.similar_to:
        inputs = jobs.request(wanted.similar_to)["inputs"]
        sources, targets = (list(inputs.get(role) or ()) for role in ("sources", "targets"))
        alike = similar(jobs.describe(wanted.similar_to)["organism"], sources, targets, 10_000)
        narrowing.append({job["id"] for job in alike} - {wanted.similar_to})
    first, last = wanted.since or date(2000, 1, 1), wanted.until or date(9000, 1, 1)
    filters = wanted.model_dump(mode="json") | {
        "words": [
            {**parsed_word(word), "jobs": dict.fromkeys(_with_protein(word), True)}
            for word in words_in(wanted.text or "")
        ],
        "since": datetime.combine(first, time(), UTC),
        "until": datetime.combine(last + timedelta(days=1), time(), UTC),
        "among": list(set.intersection(*narrowing)) if narrowing else None,
    }
    return queue.with_places(jobs.describe_all(finding.jobs(filters)))


def words_in(text: str) -> list[str]:
    """The words of a search. A quoted phrase is one word, and so is a setting.

    >>> words_in('EGFR, MET "second try" k = 300')
    ['EGFR', 'MET', 'second try', 'k=300']
    """
    found = re.findall(r'["“”]([^"“”]*)["“”]|([^\s,;"“”]+)', re.sub(r"\s*=\s*", "=", text))
    return [word for pair in found if (word := " ".join("".join(pair).split()))]


def parsed_word(word: str) -> Row:
    """A word of a search, and the parameter and values that it names if it is like ``k=300``."""
    name, is_setting, value = word.partition("=")
    values: list[str | float] = [value] if is_setting else []
    with suppress(ValueError):
        if isinstance(plain := json.loads(value.lower()), float | int) and abs(plain) < 2**63:
            values.append(plain)
    parameter = f"param_{name.replace('-', '_')}"
    return {"text": word.lower(), "parameters": [parameter, parameter.lower()], "values": values}


def _with_protein(name: str) -> set[str]:
    return finding.jobs_with_protein([*protein_ids(name), name.upper()])


def similar(
    organism: str | None, sources: list[str], targets: list[str], limit: int = 5
) -> list[JobRecord]:
    """Jobs with much the same terminals, most alike first, each with its ``similarity``."""
    similarity = finding.similar_jobs(organism, sources, targets, LEAST_SIMILARITY, limit)
    return [
        {**job, "similarity": similarity[job["id"]]} for job in jobs.describe_all(list(similarity))
    ]


def protein_ids(name: str) -> list[str]:
    """The ids that a name may have in the graph, in any organism."""
    catalog = Catalog()
    ids = {name}
    for organism in {table.organism for table in catalog.all("names")}:
        verdict = catalog.names(organism).resolve([name])[0]
        ids.update([verdict.protein] if verdict.protein else verdict.candidates)
    return sorted(ids)
