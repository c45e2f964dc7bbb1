"""Run an analysis in this process."""

import secrets
from dataclasses import dataclass
from typing import Any

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.planning import Plan, perform, plan
from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError, NotFoundError
from pathloom.knowledge.kinds.experiments import attached
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.sources import Source
from pathloom.methods.running import Posed
from pathloom.model.findings import Findings
from pathloom.model.protein_values import as_values, plain
from pathloom.model.symbols import with_symbols
from pathloom.result import Result


def analyse(kind: str, knowledge: Knowledge, **request: Any) -> Any:
    """Run any kind of job in this process, and return its ``Result`` or ``Findings``.

    Parameters
    ----------
    kind
        The analysis, such as ``"explain"``.
    knowledge
        What it may read.
    **request
        What ``lab.start`` takes, with a result wherever that takes a job.

    Examples
    --------
    >>> from pathloom import Files, example, run
    >>> files = Files().load("names", example.FOLDER / "names.tsv")
    >>> knowledge = Knowledge(files.load("interactome", example.FOLDER / "interactome.tsv"))
    >>> one, two = (run("pathlinker", knowledge, ["EGFR"], ["MYC"], k=k) for k in (1, 2))
    >>> analyse("compare", knowledge, first=one, second=two).notes[0]
    'k is 1 in the first and 2 in the second.'
    """
    model = find_analysis(kind).request
    request = {name: value for name, value in request.items() if value is not None}
    for name in request.keys() & model.fields_holding("experiment"):
        knowledge, request = attached(knowledge, request, name)
    runs = _Runs(knowledge)
    for name in request.keys() & model.fields_holding("job"):
        request[name] = runs.add(request[name])
    for name in request.keys() & model.fields_holding("jobs"):
        several = request[name] if isinstance(request[name], list | tuple) else [request[name]]
        request[name] = list(map(runs.add, several))
    for name in request.keys() & model.fields_holding("proteins"):
        if not isinstance(request[name], str):
            request[name] = plain(as_values(request[name], name))
    found = runs.execute(plan(kind, model.parse(request, kind), knowledge, runs.find))
    symbols = knowledge.symbols if knowledge.names else {}
    if isinstance(found, Result):
        return found.with_symbols(symbols)
    tables = {name: with_symbols(table, symbols) for name, table in found.tables.items()}
    return Findings(tables, found.summary)


@dataclass(eq=False)
class _Finished(Run):
    answer: Any = None
    known: Any = None

    @property
    def found(self) -> Any:
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer

    @property
    def knowledge(self) -> Knowledge:
        return self.known

    @property
    def posed(self) -> Posed:
        if self.found.posed is None:
            raise InputError(f"This result of {self.method} is made of others. Test those.")
        return self.found.posed

    def terminals(self, role: str) -> list[str]:
        return list(getattr(self.found, role))

    def interactome_in(self, source: Source) -> Knowledge:
        return self.known.filtered()


class _Runs:
    """The results of one call, by id."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._by_id = knowledge, dict[str, Run]()

    def find(self, job: str) -> Run:
        if job not in self._by_id:
            raise NotFoundError(f"There is no job {job!r} in this process. Give its result.")
        return self._by_id[job]

    def add(self, result: Any) -> str:
        if not isinstance(result, Result):
            raise InputError("In the library, give a result in the place of a job.")
        is_own = result.method in ("mechanism", "consensus")
        kind, pathway = (
            result.method if is_own else "reconstruction",
            result.provenance.get("pathway"),
        )
        return self._keep(kind, result.method, result.parameters, pathway, result).id

    def execute(self, planned: Plan) -> Any:
        parts = []
        for part in planned.parts:
            try:
                answer = self.execute(part)
            except InputError as error:
                answer = error
            method = part.method or part.kind
            parts.append(self._keep(part.kind, method, part.parameters, part.pathway, answer))
        results = Results(self.find, parts=parts, notes=list(planned.notes))
        return perform(planned.kind, planned.request, planned.knowledge, results)

    def _keep(
        self, kind: str, method: str, parameters: dict[str, Any], pathway: str | None, answer: Any
    ) -> Run:
        """The ``answer`` is what it found, or why it failed."""
        own, job = self._knowledge.interactome, secrets.token_hex(4)
        run = _Finished(job, kind, method, parameters, pathway, (own.name, own.id))
        run.answer, run.known = answer, self._knowledge
        if isinstance(answer, Exception):
            run.state, run.error = "failed", str(answer)
        if isinstance(answer, Result):
            run.sizes = len(answer.edges), len(answer.proteins)
        return self._by_id.setdefault(job, run)
