"""Members' Cypher, and the library of named queries."""

import re
import threading
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import Field

from pathloom.errors import InputError, NotFoundError, UnavailableError
from pathloom.model.parameters import Parameters
from pathloom_service.auth.members import Member
from pathloom_service.jobs import history
from pathloom_service.operations import measured
from pathloom_service.schemas import as_json
from pathloom_service.settings import settings
from pathloom_service.store import guard, jobs, patterns, wholeness
from pathloom_service.store.statements import CYPHER

PARAMETER_LINE = re.compile(r"// \$(\w+) \((\w+)(?:, default (.+))?\): (.+)")
QUEUE_SECONDS = 5


class Query(Parameters):
    cypher: str = Field(min_length=1, max_length=100_000)
    """Cypher text, or the name of a named query."""
    parameters: dict[str, Any] = Field(default_factory=dict)
    """The values of its $parameters."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    description: str
    required: bool
    default: Any


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    parameters: list[Parameter]
    cypher: str


@cache
def named_queries() -> dict[str, NamedQuery]:
    """Each file of ``cypher/queries``: a description, a line for each parameter, the text."""
    found = {}
    for file in sorted((CYPHER / "queries").glob("*.cypher")):
        text = file.read_text("utf-8")
        description = text.partition("\n")[0][3:]
        found[file.stem] = NamedQuery(file.stem, description, declared_in(text), text)
    return found


def declared_in(cypher: str) -> list[Parameter]:
    """The parameters that have a line of their own in a query's comments."""
    return [
        Parameter(name, kind, description, not default, as_json(default or "null"))
        for name, kind, default, description in PARAMETER_LINE.findall(cypher)
    ]


def answer(member: Member, query: Query) -> bytes:
    """The answer as JSON: ``columns``, and ``rows`` as lists."""
    text, parameters = query.cypher.strip(), query.parameters
    is_measured = text == "measured"
    if re.fullmatch(r"[\w-]+", text):
        if text not in named_queries():
            raise NotFoundError.among("named query", text, named_queries())
        named = named_queries()[text]
        text, parameters = named.cypher, _filled(named, parameters)
    reads = patterns.reads_of(text, parameters)
    found = wholeness.on_whole_graph(
        lambda: _within_deadline(text, parameters, member.name),
        reads,
        settings().query_seconds,
    )
    return measured.completed(found, parameters["protein"]) if is_measured else found


def _filled(query: NamedQuery, given: dict[str, Any]) -> dict[str, Any]:
    known = {each.name: each for each in query.parameters}
    for name in given.keys() - known.keys():
        raise InputError(str(NotFoundError.among(f"parameter of {query.name}", name, known)))
    values = {}
    for name, parameter in known.items():
        value = given.get(name, parameter.default)
        if value is None and parameter.required:
            raise InputError(f"{query.name} needs the parameter {name}: {parameter.description}")
        values[name] = None if value is None else typed_value(parameter, value)
    return values


def typed_value(parameter: Parameter, value: Any) -> Any:
    match parameter.type:
        case "number":
            try:
                return float(value)
            except (TypeError, ValueError):
                raise InputError(f"{parameter.name} must be a number, not {value!r}.") from None
        case "protein":
            return history.protein_ids(str(value))
        case "job":
            return jobs.describe(str(value))["id"]
        case "jobs":
            ids = value if isinstance(value, list) else str(value).split(",")
            return [
                jobs.describe(job)["id"] for job in dict.fromkeys(str(each).strip() for each in ids)
            ]
    return str(value)


@cache
def _slots() -> threading.Semaphore:
    return threading.Semaphore(settings().queries_in_flight)


@cache
def _slots_of(member: str) -> threading.Semaphore:
    """No one member can take every slot."""
    return threading.Semaphore(max(settings().queries_in_flight // 2, 1))


def _within_deadline(text: str, parameters: dict[str, Any], member: str) -> bytes:
    """Neo4j's timeout cannot interrupt one long expression, so the caller has its own.

    Such a query keeps its slot until it ends, which bounds the cores that queries can take.
    """
    with ExitStack() as taking:
        for slots in (_slots_of(member), _slots()):
            if not slots.acquire(timeout=QUEUE_SECONDS):
                raise UnavailableError("Too many queries are running. Try again shortly.")
            taking.callback(slots.release)
        taken = taking.pop_all()
    future: Future[bytes] = Future()

    def work() -> None:
        try:
            future.set_result(guard.read(text, parameters))
        except Exception as error:
            future.set_exception(error)
        finally:
            taken.close()

    threading.Thread(target=work, daemon=True).start()
    try:
        return future.result(settings().query_seconds)
    except TimeoutError:
        raise guard.too_slow() from None
