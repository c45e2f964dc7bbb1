"""Queries whose parameters a person fills in as text."""

import re
from typing import Any

from pathloom.errors import InputError, NotFoundError, listed
from pathloom_service.jobs import history
from pathloom_service.operations.queries import Parameter, Query, declared_in, typed_value
from pathloom_service.schemas import as_json
from pathloom_service.store import finding

MOST_PARAMETERS = 20
_NOT_CODE = re.compile(r"""//.*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`""")


def parameters_of(cypher: str) -> list[Parameter]:
    """Those that a query uses: as it declares them, or else with the type that their name says."""
    declared = {each.name: each for each in declared_in(cypher)}
    names = list(dict.fromkeys(re.findall(r"\$(\w+)", _NOT_CODE.sub("", cypher))))
    return [
        declared.get(name)
        or Parameter(name, name if name in ("protein", "job", "jobs") else "any", "", True, None)
        for name in names[:MOST_PARAMETERS]
    ]


def with_typed(cypher: str, typed: dict[str, str]) -> Query:
    code = _NOT_CODE.sub("", cypher)
    values = {
        each.name: _value(each, typed.get(each.name, "").strip(), code)
        for each in parameters_of(cypher)
    }
    return Query.parse({"cypher": cypher, "parameters": values}, "The query")


def _value(parameter: Parameter, typed: str, code: str) -> Any:
    """A list where the query goes through one, and otherwise a single value."""
    if not typed:
        if parameter.required:
            raise InputError(f"Fill in ${parameter.name}. {parameter.description}".strip())
        return parameter.default
    mention = rf"\${parameter.name}\b"
    is_list = re.search(rf"(?i:\b(IN|UNWIND))\s+{mention}", code)
    items = [each.strip() for each in typed.split(",") if each.strip()]
    if parameter.type == "protein":
        compared = _compared_with(mention, code)
        if is_list:
            return list(dict.fromkeys(v for name in items for v in _as_sent(name, compared, "id")))
        found = _as_sent(typed, compared, "symbol")
        if found[1:]:
            raise InputError(f"{typed} may be {listed(found)}. Give one of these.")
        return found[0]
    if parameter.type != "any":
        return typed_value(parameter, typed)
    value = as_json(typed)
    return [as_json(each) for each in items] if is_list and not isinstance(value, list) else value


def _compared_with(mention: str, code: str) -> set[str]:
    """Those of the properties id and symbol that stand right beside a parameter."""
    operator = r"\s*(?:[:=]|<>|(?i:IN)\b)\s*"
    before = re.findall(rf"\b(id|symbol){operator}{mention}", code)
    return {*before, *re.findall(rf"{mention}{operator}\w+\.(id|symbol)\b", code)}


def _as_sent(name: str, compared: set[str], otherwise: str) -> list[str]:
    """An id stays an id. Another name becomes the id or the symbol, as the query compares it."""
    found = _proteins(name)
    if own := [id_ for id_, _ in found if id_.upper() == name.upper()]:
        return own[:1]
    by_id = "id" in compared or (not compared and otherwise == "id")
    return sorted({id_ if by_id else symbol or id_ for id_, symbol in found})


def _proteins(name: str) -> list[tuple[str, str | None]]:
    """The id and symbol of each protein in the graph that goes by this name."""
    found = finding.proteins_called([*history.protein_ids(name), name.upper()])
    if not found:
        raise NotFoundError(f"No protein in the lab's graph is called {name!r}.")
    return found
