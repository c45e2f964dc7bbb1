"""Typed parameters, checked with messages that a user can act on."""

from collections.abc import Mapping
from typing import Any, Self, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from pathloom.errors import InputError, NotFoundError


def form(holds: str) -> Any:
    """An annotation that says what a field ``holds``, so that each interface can ask for it.

    That is "proteins", "names" (proteins without values), "job", "jobs", or a kind of dataset.
    """
    return Field(json_schema_extra={"x-holds": holds})


class Parameters(BaseModel):
    """A field's docstring is its help in the CLI, the API, the web form and the reference."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _split_lists(cls, value: Any, info: ValidationInfo) -> Any:
        """A list may be written as one text with commas, as on a command line."""
        if (
            isinstance(value, str)
            and get_origin(cls.model_fields[info.field_name or ""].annotation) is list
        ):
            return [item.strip() for item in value.split(",") if item.strip()]
        return value

    @classmethod
    def parse(cls, given: Mapping[str, Any], owner: str) -> Self:
        """Validate the parameters ``given`` to the method or job called ``owner``."""
        for name in given.keys() - cls.model_fields.keys():
            missing = NotFoundError.among(f"parameter of {owner}", name, cls.model_fields)
            raise InputError(str(missing))
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(f"{owner}: {describe_faults(error.errors())}") from None


def describe_faults(faults: Any) -> str:
    """Pydantic's list of faults as one sentence each."""
    sentences = []
    for fault in faults:
        where = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if where and isinstance(fault["input"], str | int | float):
            where += f"={fault['input']!r:.60}"
        sentences.append(f"{where}: {message}." if where else f"{message}.")
    return " ".join(sentences)
