"""Where knowledge comes from: datasets that never change, found by kind, organism and name."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import pandas as pd

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.knowledge.content import Content, LoadOptions
from pathloom.organisms import organism_named

OBSERVATION_COLUMNS = ["id", "protein", "partner", "outcome", "author", "context", "note"]


@dataclass(frozen=True)
class Dataset:
    """One version of a dataset. Its content never changes."""

    id: Hashable
    kind: str
    name: str
    organism: str
    checksum: str = ""
    owner: str = ""
    version: int = 1
    # Who made the data.
    credit: str | None = field(default=None, compare=False)

    def table(self, name: str) -> pd.DataFrame:
        raise NotImplementedError


@dataclass(frozen=True)
class InMemory(Dataset):
    """A dataset whose tables have just been read."""

    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, kind: str, content: Content, options: LoadOptions) -> "InMemory":
        where = kind, content.name, options.organism, content.checksum
        return cls(content.checksum, *where, credit=options.credit, tables=content.tables)

    def table(self, name: str) -> pd.DataFrame:
        return self.tables[name].copy(deep=False)


@dataclass(frozen=True)
class Given(Dataset):
    """An object that a caller of the library has read already."""

    value: Any = field(default=None, compare=False)

    @classmethod
    def of(cls, kind: str, name: str, value: Any) -> "Given":
        """Two are equal only if nobody can have changed the object in between."""
        identity: Hashable
        if isinstance(value, Mapping):
            identity = tuple((key, frozenset(members)) for key, members in value.items())
        else:
            identity = value if isinstance(value, Hashable) else object()
        return cls(identity, kind, name, "", value=value)


Datasets = tuple[Dataset, ...]
Held = TypeVar("Held", bound=Dataset)


class Lookup(NamedTuple):
    """A question to a source. An empty field matches anything."""

    kind: str = ""
    organism: str = ""
    name: str = ""

    def matches(self, dataset: Dataset) -> bool:
        fields = (dataset.kind, dataset.organism, dataset.name)
        return all(wanted in ("", field) for wanted, field in zip(self, fields, strict=True))


class Source(Generic[Held]):
    """Datasets, the oldest first, and observations. It notes each lookup, so a job can pin it."""

    def __init__(
        self, versions: Iterable[Held] = (), observations: pd.DataFrame | None = None
    ) -> None:
        self.versions = tuple(versions)
        self.lookups: set[Lookup] = set()
        self._observations = observations

    def scan(self, kind: str, organism: str | None = None, name: str = "") -> tuple[Held, ...]:
        """What ``all`` gives, for choosing a default. Only what is chosen is then looked up."""
        lookups = _lookups(kind, organism, name)
        return tuple(each for each in self.versions if any(one.matches(each) for one in lookups))

    def all(self, kind: str, organism: str | None = None, name: str = "") -> tuple[Held, ...]:
        self.lookups |= _lookups(kind, organism, name)
        found = self.scan(kind, organism, name)
        return tuple(sorted(found, key=lambda each: (each.organism, each.name)))

    def get(self, kind: str, name: str, organism: str | None = None) -> Held | None:
        named = self.all(kind, organism, name) if name else ()
        if len(named) > 1:
            organisms = listed(each.organism for each in named)
            raise InputError(
                f"There is a {kind} {name!r} for each of {organisms}. Name the organism."
            )
        return named[0] if named else None

    def find(self, kind: str, name: str, organism: str | None = None) -> Held:
        if found := self.get(kind, name, organism):
            return found
        what = f"{organism} {kind}" if organism else kind
        raise NotFoundError.among(what, name, (each.name for each in self.scan(kind, organism)))

    @property
    def may_have_observations(self) -> bool:
        return self._observations is not None

    def observations(self, organism: str, ids: list[str] | None = None) -> pd.DataFrame:
        """What the bench said, oldest first: all of it, or the observations of these ids."""
        given = pd.DataFrame() if self._observations is None else self._observations
        if "id" not in given:
            given = given.assign(id=[str(row) for row in range(len(given))])
        lacking = {name: "" for name in OBSERVATION_COLUMNS if name not in given}
        table = given.assign(**lacking).fillna({"partner": ""})
        table["sign"] = table["sign"].fillna(0).astype(int) if "sign" in table else 0
        return table if ids is None else table[table["id"].isin(ids)].reset_index(drop=True)

    def add(self, kind: str, content: Content, options: LoadOptions) -> None:
        """Keep a dataset that was read or derived, in the place of any of the same name."""
        self.hold(InMemory.of(kind, content, options))

    def hold(self, dataset: Any) -> None:
        """Have this source, and no other, answer with a dataset from now on."""
        same = Lookup(dataset.kind, dataset.organism, dataset.name)
        self.versions = (*(each for each in self.versions if not same.matches(each)), dataset)


def _lookups(kind: str, organism: str | None, name: str) -> set[Lookup]:
    spellings = [organism, organism_named(organism)] if organism else [""]
    return {Lookup(kind, spelling, name) for spelling in spellings}
