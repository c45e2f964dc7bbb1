"""Every analysis by name: the modules of ``analysis.jobs``, and a lab's entry points."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

from pathloom.analysis.requests import Request
from pathloom.analysis.runs import Results
from pathloom.errors import NotFoundError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings
from pathloom.result import Result
from pathloom.runtime.plugins import load_plugins, modules_in

Function = TypeVar("Function", bound=Callable[[Knowledge, Any, Results], Result | Findings])


@dataclass(frozen=True)
class Analysis:
    name: str
    function: Callable[[Knowledge, Any, Results], Result | Findings]
    request: type[Request]
    description: str
    # Whether it answers with a ``Result``.
    is_network: bool
    citation: str
    command: str | None
    arguments: tuple[str, ...]
    is_question: bool
    is_part: bool


_declared: dict[str, Analysis] = {}


def declare_analysis(
    name: str,
    citation: str = "",
    *,
    command: str | None = "",
    arguments: tuple[str, ...] = (),
    is_question: bool = False,
    is_part: bool = False,
) -> Callable[[Function], Function]:
    """Register ``function(knowledge, request, results)``, which gives ``Findings`` or a ``Result``.

    The type of ``request`` gives its fields, and its docstring its help. It is then a kind of job,
    with a route, a command, a form and an entry in the reference.

    Parameters
    ----------
    name
        What users call it.
    citation
        The paper that a methods section should cite.
    command
        Its command, if that is not its name; None if it has one that is written by hand.
    arguments
        The fields that the command takes by position.
    is_question
        Whether it is a quick question about other jobs, which readers may ask too, and which stays
        out of the lab's history.
    is_part
        Whether it is only ever a part of another analysis.
    """

    def register(function: Function) -> Function:
        if name in _declared:
            raise ValueError(f"Two analyses are called {name!r}; rename {function.__qualname__}.")
        hints = get_type_hints(function)
        description = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        _declared[name] = Analysis(
            name=name,
            function=function,
            request=hints["request"],
            description=description,
            is_network=hints.get("return") is Result,
            citation=citation,
            command=None if is_part or command is None else command or name,
            arguments=arguments,
            is_question=is_question,
            is_part=is_part,
        )
        return function

    return register


@cache
def all_analyses() -> dict[str, Analysis]:
    modules_in("pathloom.analysis.jobs")
    import_module("pathloom.studies.jobs")
    load_plugins()
    return _declared


def find_analysis(name: str) -> Analysis:
    if name not in _declared and name not in all_analyses():
        raise NotFoundError.among("kind of job", name, _declared)
    return _declared[name]
