"""What a loader is, and every loader by kind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field

from pathloom.errors import InputError, NotFoundError
from pathloom.model.parameters import Parameters
from pathloom.names import Names
from pathloom.organisms import organism_named
from pathloom.report import Report
from pathloom.runtime.plugins import instances_in
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.store.datasets import Dataset, Writer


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
LowerName = Annotated[Name, AfterValidator(str.lower)]


class LoadOptions(Parameters):
    organism: Annotated[Name, AfterValidator(organism_named)] = "human"
    """Whose proteins these are."""
    origin: str | None = Field(None, max_length=2000)
    """Where the data came from; by default the file's name."""
    credit: str | None = Field(None, max_length=2000)
    """Who made the data."""


class ReplaceableOptions(LoadOptions):
    replace: bool = False
    """Replace what is stored under this name."""


@dataclass
class Content:
    """A dataset, read and checked, that is yet to be stored."""

    name: str
    tables: dict[str, pd.DataFrame]
    report: Report
    size: str
    write_graph: Callable[[Writer], None] | None = None
    # Whether it keeps all that is stored under its name, and so may take its place unasked.
    extends: bool = False
    # In a dataset whose parts members load one by one: the parts that the files hold, and those
    # of them that take the place of stored ones. Each part belongs to whoever loaded it.
    parts: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Loader:
    kind: str
    description: str
    options: type[LoadOptions]
    read: Callable[[list[Path], Any, Catalog], Content]
    # For a dataset of parts: its content with only some of them.
    only_parts: Callable[[Dataset, Iterable[str], Catalog], Content] | None = None


@cache
def all_loaders() -> dict[str, Loader]:
    return {each.kind: each for each in instances_in("pathloom_service.datasets.loaders", Loader)}


def find_loader(kind: str) -> Loader:
    if kind not in all_loaders():
        raise NotFoundError.among("kind of dataset", kind, all_loaders())
    return all_loaders()[kind]


def only(files: list[Path]) -> Path:
    if len(files) != 1:
        raise InputError(f"This load takes one file, not {len(files)}.")
    return files[0]


def stem(file: Path) -> str:
    """The name of a dataset that was given none."""
    return Path(file.name.removesuffix(".gz")).stem.replace(":", "-").replace(",", "-")


def describe_proteins(ids: Any, names: Names) -> pd.DataFrame:
    """The properties of Protein nodes. A protein without a symbol goes by its id."""
    table = names.describe(sorted(ids))
    return table.assign(
        symbol=table["symbol"].where(table["symbol"] != "", table["id"]),
        name=table["name"].where(table["name"] != ""),
        # A node whose id is not its primary id is joined to that protein after the load.
        primary_id=table["id"].map(names.synonymous(table["id"])).fillna(table["id"]),
    )
