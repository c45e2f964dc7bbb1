"""Find jobs and proteins in the graph, and what the jobs say of a protein."""

from collections.abc import Sequence

from pathloom_service.store import database
from pathloom_service.store.records import Row


def jobs(filters: Row) -> list[str]:
    """``filters`` has every parameter of the statement ``search_jobs``."""
    return [row["id"] for row in database.run("search_jobs", **filters)]


def jobs_using(job: str) -> set[str]:
    return {row["id"] for row in database.run("jobs_using", job=job)}


def jobs_with_protein(names: list[str]) -> set[str]:
    return set(database.value("jobs_with_protein", names=names))


def similar_jobs(
    organism: str | None, sources: list[str], targets: list[str], least: float, limit: int
) -> dict[str, float]:
    asked = {"organism": organism, "sources": sources, "targets": targets}
    found = database.run("similar_jobs", **asked, least=least, limit=limit)
    return {row["id"]: row["similarity"] for row in found}


def methods_of(ids: Sequence[str]) -> list[str]:
    return list(database.value("job_methods", ids=ids))


def terminal_symbols(ids: list[str], limit: int) -> dict[str, Row]:
    """By job, its first ``sources``, ``targets`` and ``hits``."""
    rows = database.run("terminal_symbols", ids=ids, limit=limit) if ids else []
    return {row["id"]: row for row in rows}


def proteins_called(names: list[str]) -> list[tuple[str, str | None]]:
    """The id and symbol of each, in any organism."""
    return [(row["id"], row["symbol"]) for row in database.run("proteins_called", names=names)]


class Protein:
    """One protein's place in today's graph."""

    def __init__(self, organism: str | None, id: str) -> None:
        self._where = {"organism": organism, "protein": id}

    def described(self) -> Row:
        """Its ``id``, ``symbol``, ``name``, ``pathways`` and ``locations``, if it has a node."""
        return next(iter(database.run("describe_protein", **self._where)), {})

    def adding_jobs(self, limit: int) -> Row:
        """Their ``count``, and the newest ``jobs``."""
        return database.run("jobs_adding_protein", limit=limit, **self._where)[0]

    def predicting_jobs(self, partner: str | None, other_than: str, limit: int) -> Row:
        """Their ``count``, and the ids of the ``newest``."""
        asked = {"partner": partner, "job": other_than, "limit": limit}
        return database.run("jobs_predicting", **asked, **self._where)[0]

    def given_jobs(self, limit: int) -> list[str]:
        return [row["id"] for row in database.run("jobs_given_protein", limit=limit, **self._where)]

    def partners(self, limit: int) -> list[Row]:
        return database.run("predicted_partners", limit=limit, **self._where)

    def values(self, limit: int) -> list[Row]:
        return database.run("contrasts_of_protein", limit=limit, **self._where)
