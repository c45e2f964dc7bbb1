"""Messages in the page's own words: its controls and pages, not flags, commands or fields."""

import re
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from pathloom.analysis.subgraph import SubgraphOptions
from pathloom.formats.options import OPTIONS
from pathloom.methods.registry import all_methods
from pathloom_service.operations.errors import describe_error
from pathloom_service.web.wording import label_of_field

_VALUE = "(?:none|cost|confidence|table)"
_FLAG = re.compile(
    r"(?<![^\s(])--([a-z][a-z-]*)(?: or --(?:no-|un)\1)?"
    rf"(?: ({_VALUE}(?:(?:,| or) {_VALUE})*)\b)?(?: \(in Python, \w+=\))?"
)
# Each command that a message may offer, and what does the same here. The first match counts.
_COMMANDS = {
    r"`pathloom load dataset": r"the command `pathloom load dataset",
    r"`pathloom load list FILE --name (\w+)`": r"use the Data page, with the name “\1”",
    r"Run `pathloom load(?! dataset)[^`]*`": "Load it on the Data page",
    r"with [`']pathloom load(?! dataset)[^`']*[`']": "on the Data page",
    r"(?<=\. )`pathloom load(?! dataset)[^`]*`": "The Data page",
    r"`pathloom load(?! dataset)[^`]*`": "the Data page",
    r"with `pathloom observe --file`": "under “Months of work”",
    r"`pathloom jobs`": "The Jobs page",
    r"`pathloom overview \w+`": "“Overview”",
    r"`pathloom mechanism`": "the question “An experiment”",
}
# Pydantic's phrases.
_PHRASES = {
    r"^Field required": "is needed",
    r"^(Input|String|List|Dictionary|Value) should": "should",
    r"a valid integer.*": "a whole number",
    r"a valid number.*": "a number",
    r"a valid boolean.*": "yes or no",
    r"a valid (string|list|dictionary).*": "filled in",
    r"greater than or equal to": "at least",
    r"less than or equal to": "at most",
    r" after validation": "",
}


def message_of(error: BaseException) -> str:
    # Parameters.parse raises while it handles pydantic's error, which knows each field.
    if isinstance(error.__context__, ValidationError):
        error = error.__context__
    if isinstance(error, ValidationError):
        by_field = {_field_of(fault): fault for fault in reversed(error.errors())}
        return " ".join(_sentence(*each) for each in reversed(by_field.items()))
    return reworded(describe_error(error)["message"])


def reworded(message: str) -> str:
    """A message that was written for the command line too. Rewording it again changes nothing.

    >>> reworded("Row 2 has no weight. Correct it, or give --weights none.")
    'Row 2 has no weight. Correct it, or give none under “Weights”.'
    """
    if "the command `" not in message:
        for command, here in _COMMANDS.items():
            message = re.sub(command, here, message)
    message = re.sub(r"(?<!\S)`(\w+)`", r"“\1”", _FLAG.sub(_control, message))
    return _parameters().sub(lambda found: _quoted(found[0]), message)


def _control(flag: re.Match[str]) -> str:
    name = {"set": "set_name"}.get(flag[1], flag[1].replace("-", "_"))
    return f"{flag[2]} under {_quoted(name)}" if flag[2] else _quoted(name)


@cache
def _parameters() -> re.Pattern[str]:
    """The names of parameters, where they are not part of a file's name or a column's title."""
    models: list[type[BaseModel]] = [SubgraphOptions]
    models += (each.options for each in all_methods().values())
    names = {*OPTIONS, *(name for model in models for name in model.model_fields)}
    return re.compile(rf"(?<![^\s(])({'|'.join(n for n in names if '_' in n)})(?=[.,;]?(\s|$))")


def _field_of(fault: Any) -> str:
    """The innermost field, without the places in a list or the members of a union."""
    parts = (str(part) for part in fault["loc"] if part not in ("str", "int", "float", "bool"))
    return next((part for part in reversed(list(parts)) if re.fullmatch("[a-z]\\w*", part)), "")


def _sentence(field: str, fault: Any) -> str:
    words = original = fault["msg"].removeprefix("Value error, ").rstrip(".")
    for phrase, plain in _PHRASES.items():
        words = re.sub(phrase, plain, words)
    if not field:
        return reworded(f"{original}.")
    return f"{_quoted(field)}{': ' if words == original else ' '}{reworded(words)}."


def _quoted(field: str) -> str:
    return f"“{label_of_field(field)}”"
