"""All that a finished job shows: its exports, its rows in Cypher, and what its page is made of."""

from contextlib import contextmanager

import pytest
from pathloom_service.operations import evidence, job_filters
from pathloom_service.settings import settings
from pathloom_service.store import database, jobs

ROWS = """
UNWIND $jobs AS job
CALL (job) {
  MATCH ()-[r:PREDICTED {job: job}]->() RETURN r
  UNION ALL
  MATCH (:Job {id: job})-[:FOUND]->{0,1}()-[r:SOURCE|TARGET|INCLUDES|STEP]->() RETURN r
  UNION ALL
  MATCH (:Job {id: job})-[:USES]->()-[r:SCORED {by: job}]->() RETURN r
}
WITH job, r, startNode(r) AS a, endNode(r) AS b
RETURN job, [
  type(r), a = b, a.number, coalesce(r.former_tail, a.id), coalesce(r.former_tail_symbol, a.symbol),
  coalesce(r.former_head, b.id), coalesce(r.former_head_symbol, b.symbol),
  COLLECT { UNWIND keys(r) AS key WITH key WHERE NOT key STARTS WITH 'former_'
            RETURN [key, r[key]] ORDER BY key }
] AS row
"""
# These say what the lab knows today.
TODAYS = ("locations", "other_jobs")


@contextmanager
def operations_of(stack):
    """Let this process call the operations behind the pages, on that stack's database."""
    settings.cache_clear()
    try:
        with pytest.MonkeyPatch.context() as variables:
            for name, value in stack.environment().items():
                variables.setenv(name, value)
            yield
            database.driver().close()
    finally:
        settings.cache_clear()
        database.driver.cache_clear()


def views_of(lab, finished):
    """By id, for each of these jobs."""
    ids = [job.id for job in finished]
    rows = lab.connection.json("POST", "query", {"cypher": ROWS, "parameters": {"jobs": ids}})
    headings = {each["id"]: each for each in evidence.with_terminals(jobs.describe_all(ids))}
    assert headings.keys() == set(ids), "A job that someone claims has gone."
    return {
        job.id: {
            "json": job.export("json"),
            "cypher": sorted(repr(row) for own, row in rows["rows"] if own == job.id),
            "heading": [headings[job.id].get(role) for role in ("sources", "targets", "hits")],
            **(_network(lab, headings[job.id]) if headings[job.id]["edges"] else {}),
        }
        for job in finished
    }


def _network(lab, record):
    query = {"cypher": "predictions", "parameters": {"job": record["id"]}}
    predictions = lab.connection.json("POST", "query", query)["rows"]
    edges = jobs.result(record["id"]).edges
    tail, head = edges["tail"][0], edges["head"][0]
    details = evidence.of_protein(record, head, [tail]), evidence.of_interaction(record, tail, head)
    return {
        "predictions": predictions,
        "filters": job_filters.described(record["id"]),
        "details": [{key: each[key] for key in each.keys() - TODAYS} for each in details],
    }
