"""Every method by name: the modules of this package, a lab's entry points, and PRAUG of each."""

import inspect
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_type_hints

from pathloom.errors import InputError, NotFoundError
from pathloom.inputs import PROTEIN_INPUTS
from pathloom.model.parameters import Parameters
from pathloom.model.protein_values import Values
from pathloom.model.questions import Question
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.plugins import load_plugins, modules_in

ValueUse = Literal["ignored", "weights", "signed"]
Function = TypeVar("Function", bound=Callable[[Problem, Any], Result])


class Options(Parameters):
    """Base class of a method's parameters."""

    def needs(self) -> set[str]:
        """The fields of ``Problem`` that must be given for these options."""
        return {"sources", "targets"}

    def needs_beside(self, given: Container[str]) -> set[str]:
        """What it needs once these inputs are given, where one can take the place of others."""
        return self.needs()

    def check_lists(self, lists: Mapping[str, Values]) -> None:
        """Refuse lists that the method cannot use. Every role is there, if only empty."""

    def takes(self) -> set[str]:
        """The other fields of ``Problem`` that the method uses if they are given."""
        return set()

    def reads(self) -> set[str]:
        return self.needs() | self.takes()


def require_weights(lists: Mapping[str, Values]) -> None:
    for role, values in lists.items():
        if PROTEIN_INPUTS[role].values and set(values.values()) == {0}:
            raise InputError(f"Every value of the {role} is 0. Give them without values.")


@dataclass(frozen=True)
class Method:
    name: str
    function: Callable[[Problem, Any], Result]
    options: type[Options]
    description: str
    citation: str = ""
    # The method that this one augments.
    base: str | None = None
    # False for methods that are already a PRAUG traversal.
    augmentable: bool = True
    values: ValueUse = "ignored"
    question: Question = "routes"
    # Whether it reads how confident each interaction is.
    weighted: bool = True

    def check_lists(self, options: Options, lists: Mapping[str, Values]) -> None:
        """Refuse lists that the method cannot use, before any work is done or stored."""
        read = {role: lists.get(role, {}) for role in PROTEIN_INPUTS if role in options.reads()}
        if self.values == "weights":
            require_weights(read)
        options.check_lists({role: read.get(role, {}) for role in PROTEIN_INPUTS})

    @property
    def default_options(self) -> Options:
        """Its parameters at their defaults, with None for any that must be given."""
        fields = self.options.model_fields
        required: Any = {name: None for name, field in fields.items() if field.is_required()}
        return self.options.model_construct(**required)

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]


_registered: dict[str, Method] = {}
_makers: list[Callable[[Method], Method | None]] = []


def method(
    name: str,
    citation: str = "",
    augmentable: bool = True,
    *,
    values: ValueUse = "ignored",
    question: Question = "routes",
    weighted: bool = True,
) -> Callable[[Function], Function]:
    """Register ``function(problem, options)``. The type of ``options`` gives its parameters.

    Parameters
    ----------
    name
        What users call the method.
    citation
        The paper that a methods section should cite.
    augmentable
        Whether it gets a PRAUG variant. Only a method that has sources can.
    values
        What it reads of the values that come with a list: nothing, their sizes as "weights", or
        the "signed" values. Users get a note about anything that it leaves unread.
    question
        Where users find it: among the methods for "routes" from sources to targets, for
        "measurements", or for a list of "hits".
    weighted
        Whether it reads the confidence of interactions. If not, a test of robustness leaves some
        interactions out, where it would otherwise add noise to their weights.
    """

    def register(function: Function) -> Function:
        if name in _registered:
            raise ValueError(f"Two methods are called {name!r}; rename {function.__qualname__}.")
        options = get_type_hints(function)["options"]
        description = inspect.getdoc(function) or ""
        traits = augmentable, values, question, weighted
        _registered[name] = Method(name, function, options, description, citation, None, *traits)
        _with_variants.cache_clear()
        return function

    return register


def for_every_method(make_variant: Callable[[Method], Method | None]) -> None:
    """Register the variant that this function makes of each method, a lab's own included."""
    _makers.append(make_variant)
    _with_variants.cache_clear()


def all_methods() -> dict[str, Method]:
    _import_methods()
    return _with_variants()


def find_method(name: str) -> Method:
    known = all_methods()
    if name not in known:
        raise NotFoundError.among("method", name, known)
    return known[name]


@cache
def _import_methods() -> None:
    modules_in("pathloom.methods")
    load_plugins()


@cache
def _with_variants() -> dict[str, Method]:
    variants = [each for base in _registered.values() for make in _makers if (each := make(base))]
    return dict(sorted({**{each.name: each for each in variants}, **_registered}.items()))
