"""When a method runs many times on inputs that partly repeat, compute the repeated part once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# What every run asks for stays among the most recently used, and the rest passes through.
MOST_KEPT = 64

_kept: ContextVar[dict[Hashable, Any] | None] = ContextVar("reused_values", default=None)


@contextmanager
def reusing() -> Iterator[None]:
    """Inside this block, a ``@reused`` function remembers its recent values."""
    token = _kept.set({})
    try:
        yield
    finally:
        _kept.reset(token)


def reused(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Mark a pure function of arrays and hashable arguments, whose value no caller changes.

    >>> double = reused(lambda values: 2 * values)
    >>> with reusing():
    ...     double(np.ones(3)) is double(np.ones(3))
    True
    """

    @wraps(function)
    def remembering(*given: Arguments.args, **named: Arguments.kwargs) -> Value:
        if (kept := _kept.get()) is None:
            return function(*given, **named)
        key = (function, *named, *map(_content, (*given, *named.values())))
        value: Value = kept.pop(key) if key in kept else function(*given, **named)
        kept[key] = value
        if len(kept) > MOST_KEPT:
            del kept[next(iter(kept))]
        return value

    return remembering


def _content(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.dtype, argument.shape, argument.tobytes()
    return argument
