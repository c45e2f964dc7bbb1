"""A dataset that has been read, and the options with which every kind is loaded."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field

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


class LoadOptions(Parameters):
    """Base class of the options with which a kind of dataset is loaded."""

    organism: Annotated[Name, AfterValidator(organism_named)] = "human"
    """Whose proteins these are."""
    origin: str | None = Field(None, max_length=2000)
    """Where the data came from; by default the file's name."""
    credit: str | None = Field(None, max_length=2000)
    """Who made the data."""
    replace: bool = False
    """Replace what is stored under this name."""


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
