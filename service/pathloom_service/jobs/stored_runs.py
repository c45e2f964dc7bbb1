"""Stored jobs, as analyses read them."""

from functools import cached_property
from typing import Any

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.runs import Results, Run
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.sources import Source
from pathloom.methods.running import Posed
from pathloom.model.findings import Findings
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import pins
from pathloom_service.store import jobs
from pathloom_service.store.records import JobRecord


class StoredRuns:
    """The jobs that one request or one job reads. Each is fetched once."""

    def __init__(self) -> None:
        self._by_id: dict[str, Run] = {}

    def find(self, job: str) -> Run:
        if job not in self._by_id:
            self._by_id[job] = StoredRun(jobs.describe(job), self)
        return self._by_id[job]

    def find_all(self, ids: list[str]) -> list[Run]:
        if lacking := [job for job in ids if job not in self._by_id]:
            self._by_id |= {e["id"]: StoredRun(e, self) for e in jobs.describe_all(lacking)}
        return [self._by_id[job] for job in ids if job in self._by_id]


class StoredRun(Run):
    def __init__(self, record: JobRecord, others: StoredRuns) -> None:
        super().__init__(
            id=record["id"],
            kind=record["kind"],
            method=record["method"],
            parameters=record["parameters"],
            pathway=record["pathway"],
            interactome=(record["interactome"], record["interactome_id"]),
            state=record["state"].value,
            error=record["error"],
            sizes=(record["edges"], record["proteins"]),
        )
        self._record, self._others = record, others

    @cached_property
    def found(self) -> Any:
        if find_analysis(self.kind).is_network:
            return jobs.result(self.id)
        stored = jobs.output(self.id)
        return Findings(stored.tables, stored.summary)

    @cached_property
    def request(self) -> Any:
        return find_analysis(self.kind).request.parse(jobs.request(self.id)["inputs"], self.kind)

    @cached_property
    def parts(self) -> list[Run]:
        return self._others.find_all(jobs.request(self.id)["parts"])

    @cached_property
    def knowledge(self) -> Knowledge:
        return pins.knowledge_as_run(self._record)

    @cached_property
    def posed(self) -> Posed:
        return self.request.posed(self.knowledge, self, Results(self._others.find))

    def interactome_in(self, source: Source[Any]) -> Knowledge:
        assert isinstance(source, Catalog)
        return source.knowledge_of(self._record)
