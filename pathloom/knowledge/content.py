"""A dataset that has been read, and the options with which every kind is loaded."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

import pandas as pd
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from pathloom.model.parameters import Parameters
from pathloom.organisms import organism_named
from pathloom.report import Report

HASHED_AT_ONCE = 20_000


def _plain_name(name: str) -> str:
    if not name.isprintable() or set(name) & set("/:,") or not name.strip(". "):
        raise ValueError("a name has no slash, colon, comma or control character")
    return name


Name = Annotated[
    str,
    BeforeValidator(lambda name: str(name).strip()),
    Field(max_length=100),
    AfterValidator(_plain_name),
]


def _for_people(schema: dict[str, Any]) -> None:
    """Commands and forms are made from the schema, and only programs say that more is to come."""
    schema["properties"].pop("more_to_come", None)


class LoadOptions(Parameters):
    """Base class of the options with which a kind of dataset is loaded."""

    model_config = ConfigDict(json_schema_extra=_for_people)

    organism: Annotated[Name, AfterValidator(organism_named)] = "human"
    """Whose proteins these are."""
    origin: str | None = Field(None, max_length=2000)
    """Where the data came from; by default the file's name."""
    credit: str | None = Field(None, max_length=2000)
    """Who made the data."""
    replace: bool = False
    """Replace what is stored under this name."""
    more_to_come: bool = False
    """Another load follows at once, so the workers need not get ready for jobs yet."""


class NamedOptions(LoadOptions):
    name: Name | None = None
    """What jobs will call it; by default the file's name."""


@dataclass
class Content:
    """A dataset that has been read and checked: its ``tables``, and its ``size`` in words."""

    tables: dict[str, pd.DataFrame]
    size: str
    report: Report = field(default_factory=Report)
    # By default the one in the options, or else the file's.
    name: str = ""
    # Whether it keeps all that is stored under its name, and so may take its place unasked.
    extends: bool = False
    # In a dataset whose parts members load one by one: the parts that the files hold, and those
    # of them that take the place of stored ones. Each part belongs to whoever loaded it.
    parts: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    # The kind as which it is stored, and who made it, if the load does not say so.
    kind: str = ""
    credit: str | None = None
    # Further datasets that the same files hold.
    beside: list["Content"] = field(default_factory=list)

    def each(self, kind: str, options: LoadOptions) -> Iterator[tuple[str, "Content", LoadOptions]]:
        """This dataset and those beside it, each with its kind and its options."""
        for each in (self, *self.beside):
            credited = options.model_copy(update={"credit": each.credit or options.credit})
            yield each.kind or kind, each, credited

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256()
        for table in self.tables.values():
            for name, column in table.items():
                digest.update(f"{name}\0{len(column)}\0".encode())
                if pd.api.types.is_numeric_dtype(column):
                    # Rounded, since a logarithm's last bit differs between machines.
                    digest.update(column.to_numpy(float).round(12).tobytes())
                else:
                    for start in range(0, len(column), HASHED_AT_ONCE):
                        values = column.iloc[start : start + HASHED_AT_ONCE].to_numpy(object)
                        digest.update(json.dumps(values.tolist()).encode())
        return digest.hexdigest()
