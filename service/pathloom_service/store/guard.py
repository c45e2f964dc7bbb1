"""Run a member's Cypher so that it can only read the graph, within limits."""

import re
import time
from collections.abc import Iterator
from typing import Any

import neo4j
import orjson
from neo4j.exceptions import Neo4jError, TransientError
from neo4j.graph import Node, Path, Relationship

from pathloom.errors import ForbiddenError, InputError, LimitError, PathloomError, UnavailableError
from pathloom_service.settings import settings
from pathloom_service.store import database, ranges
from pathloom_service.store.records import Row

SCHEMA_PROCEDURES = (
    "db.labels",
    "db.relationshipTypes",
    "db.propertyKeys",
    "db.schema.visualization",
    "db.schema.nodeTypeProperties",
    "db.schema.relTypeProperties",
)
# An existing Neo4j may have plugins, whose functions can run Cypher or open connections.
PLUGIN_FUNCTION = re.compile(r"\b(apoc|gds|genai)\.[\w.]+\(", re.IGNORECASE)
READ_ONLY = "Queries can only read the graph"


def read(text: str, parameters: Row) -> bytes:
    """The answer as JSON: ``columns``, and ``rows`` as lists."""
    deadline = time.monotonic() + settings().query_seconds
    while (seconds := deadline - time.monotonic()) > 0:
        try:
            return _attempt(text, parameters, seconds)
        except Neo4jError as error:
            # A query that meets a job as it is being deleted starts again.
            if not database.is_clash(error):
                raise _explained(error) from None
        except OverflowError:
            raise InputError("A parameter is a number too large for Cypher.") from None
    raise too_slow()


def _attempt(text: str, parameters: Row, seconds: float) -> bytes:
    with database.session(default_access_mode=neo4j.READ_ACCESS, fetch_size=5000) as session:
        transaction = session.begin_transaction(timeout=seconds)
        try:
            # The member's own text gives the columns' names and the place of any mistake.
            columns = _checked_columns(transaction, text, parameters)
            if (capped := ranges.capped(text)) != text:
                _checked_columns(transaction, capped, parameters)
            return _answer(columns, transaction.run(capped, parameters))
        finally:
            transaction.close()


def too_slow() -> LimitError:
    return LimitError(
        f"The query ran past the time limit of {settings().query_seconds:g} s. "
        "Start from a job or a protein, or add a LIMIT."
    )


def _checked_columns(transaction: neo4j.Transaction, text: str, parameters: Row) -> list[str]:
    explained = transaction.run(f"EXPLAIN\n{text}", parameters)
    columns = list(explained.keys())
    _check(explained.consume())
    return columns


def _check(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r" or not summary.plan or summary.database == "system":
        raise ForbiddenError(f"{READ_ONLY}; this one would change it or administer the server.")
    for operator, details in _operators(summary.plan):
        if operator.startswith(("LoadCSV", "Show", "Terminate")):
            raise ForbiddenError(f"{READ_ONLY}; LOAD CSV, SHOW and TERMINATE are not allowed.")
        is_call = operator.startswith("ProcedureCall")
        is_other_procedure = is_call and details.partition("(")[0] not in SCHEMA_PROCEDURES
        if is_other_procedure or PLUGIN_FUNCTION.search(details):
            raise ForbiddenError(f"{READ_ONLY}, and call only {', '.join(SCHEMA_PROCEDURES)}.")


def _operators(plan: Row) -> Iterator[tuple[str, str]]:
    yield plan["operatorType"], plan.get("args", {}).get("Details", "")
    for child in plan.get("children", []):
        yield from _operators(child)


def _answer(columns: list[str], result: neo4j.Result) -> bytes:
    limits = settings()
    rows = bytearray()
    for count, record in enumerate(result):
        if count == limits.query_rows:
            raise LimitError(
                f"The query returns more than {limits.query_rows:,} rows. Add a LIMIT."
            )
        rows += orjson.dumps(list(record), default=_plain) + b","
        if len(rows) > limits.query_mb << 20:
            raise LimitError(f"The answer is larger than {limits.query_mb} MB. Return less.")
    return b'{"columns":%b,"rows":[%b]}' % (orjson.dumps(columns), bytes(rows[:-1]))


def _plain(value: Any) -> Any:
    if isinstance(value, Node):
        return {**value, "_id": value.element_id, "_labels": sorted(value.labels)}
    if isinstance(value, Relationship):
        start, end = (node.element_id if node is not None else None for node in value.nodes)
        return {**value, "_type": value.type, "_start": start, "_end": end}
    if isinstance(value, Path):
        return {"_nodes": value.nodes, "_relationships": value.relationships}
    if isinstance(value, bytes | bytearray):
        return f"<{len(value):,} bytes>"
    return str(value)


def _explained(error: Neo4jError) -> PathloomError:
    code = error.code or ""
    if "TimedOut" in code:
        return too_slow()
    if database.is_pool_full(error):
        return UnavailableError("Other queries hold the database's memory. Try again shortly.")
    if database.is_out_of_memory(error):
        return LimitError("The query ran past the memory limit. Collect or sort fewer rows.")
    if found := re.search(rf"{ranges.TOO_LONG}(\d+)", error.message or ""):
        return LimitError(
            f"A range in this query may have at most {int(found[1]):,} items. "
            "Nest fewer loops, or UNWIND the range."
        )
    if "AccessMode" in code or "Security" in code:
        return ForbiddenError(f"{READ_ONLY}; this one would change it.")
    if isinstance(error, TransientError) and "StackOverFlow" not in code:
        return UnavailableError("The lab's database is busy. Try again shortly.")
    # Positions count the line of EXPLAIN, which the user never wrote.
    message = re.sub(
        r"\(line (\d+), column (\d+) \(offset: \d+\)\)",
        lambda found: f"(line {max(int(found[1]) - 1, 1)}, column {found[2]})",
        error.message or code,
    )
    return InputError(f"Cypher: {message}")
