"""The options for reading each kind of file, as the API and the page take them."""

from functools import cache
from typing import Any

from pydantic import Field, create_model

from pathloom.formats.options import KINDS, OPTIONS
from pathloom.model.parameters import Parameters


@cache
def reading_model(kind: str | None = None) -> Any:
    """A model with a field for each option of one kind of file, or of any kind."""
    fields: dict[str, Any] = {
        name: (OPTIONS[name].type | None, Field(None, description=OPTIONS[name].help))
        for name in (KINDS[kind] if kind else OPTIONS)
    }
    return create_model(f"{(kind or 'any').title()}Reading", __base__=Parameters, **fields)


def reading_of(options: Parameters, kind: str) -> dict[str, Any]:
    """The reader's keyword arguments, among a load's options."""
    return options.model_dump(include=set(KINDS[kind]), exclude_none=True)
