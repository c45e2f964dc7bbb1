"""What a kind of dataset is, and every kind by name."""

import inspect
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.knowledge.content import Content, LoadOptions, NamedOptions
from pathloom.knowledge.graph import Links, Nodes
from pathloom.knowledge.sources import Dataset, Datasets, Given, Source
from pathloom.names import Names
from pathloom.runtime.plugins import load_plugins, modules_in

if TYPE_CHECKING:
    from pathloom.knowledge.filters import Restriction
    from pathloom.knowledge.knowledge import Knowledge


_kinds: dict[str, "DatasetKind"] = {}


class DatasetKind:
    """A kind of dataset. A subclass registers itself, and its docstring is its help.

    It needs a ``name`` and ``read``. It then has a command, a route and a form to load it, and
    ``knowledge.get(name)`` gives it to any method or analysis.
    """

    name: ClassVar[str]
    options: ClassVar[type[LoadOptions]] = NamedOptions
    # "one" file, "each" of several as a dataset of its own, or "several" as one dataset.
    files: ClassVar[str] = "one"
    # The option that gives a second file on the command line, and its help.
    second_file: ClassVar[tuple[str, str] | None] = None
    # What a job reads unless it names another, so that a member's upload changes nobody's jobs.
    usual: ClassVar[tuple[str, ...]] = ()
    # Each type of relationship that ``graph`` writes, between the labels of its two ends.
    writes: ClassVar[tuple[tuple[str, str, str], ...]] = ()
    # How many opened datasets a process keeps.
    kept: ClassVar[int] = 8

    def __init_subclass__(cls) -> None:
        _kinds[cls.name] = cls()

    def __init__(self) -> None:
        self.opened = lru_cache(self.kept)(self.open)

    @property
    def description(self) -> str:
        return (inspect.getdoc(self) or "").partition("\n")[0]

    def read(self, files: list[Path], options: Any, source: Source) -> Content:
        """Read and check a user's files. ``names_of(source, organism)`` gives the lab's names."""
        raise NotImplementedError

    def open(self, dataset: Dataset) -> Any:
        """The dataset's tables as an object, with proteins as its file named them."""
        return dataset.table(self.name)

    def graph(self, dataset: Dataset, names: Names) -> Iterable[Nodes | Links]:
        """What Cypher can ask about it."""
        return ()

    def graph_in(self, source: Source, dataset: Dataset) -> Iterable[Nodes | Links]:
        """In place of ``graph``, for a kind that also needs the lab's other datasets for it."""
        return self.graph(dataset, names_of(source, dataset.organism))

    def onto(self, value: Any, knowledge: "Knowledge") -> Any:
        """An opened dataset in the interactome's ids, which ``knowledge.identify`` gives."""
        return value

    def combine(self, values: Mapping[str, Any]) -> Any:
        """Datasets, by name, that are read together."""
        if len(values) > 1:
            raise InputError(f"Name the {self.name}: {listed(values)}.")
        return next(iter(values.values()))

    def restrict(self, value: Any, restriction: "Restriction") -> Any:
        """What a job's filters leave of it."""
        return value

    def default(self, knowledge: "Knowledge") -> Datasets:
        """What a job reads unless it names one: the first ``usual`` one that is there, or all."""
        usual = (knowledge.source.all(self.name, knowledge.organism, each) for each in self.usual)
        return next(filter(None, usual), None) or knowledge.source.all(
            self.name, knowledge.organism
        )

    def only_parts(self, dataset: Dataset, parts: Iterable[str]) -> Content:
        """For a dataset whose parts members load one by one: its content with only these."""
        raise NotImplementedError

    def content_of(self, files: list[Path], options: LoadOptions, source: Source) -> Content:
        if not files or (len(files) > 1 and self.files != "several"):
            raise InputError(f"This load takes one file, not {len(files)}.")
        content = self.read(files, options, source)
        content.name = content.name or getattr(options, "name", None) or stem(files[0])
        return content


@cache
def dataset_kinds() -> dict[str, DatasetKind]:
    modules_in("pathloom.knowledge.kinds")
    load_plugins()
    return _kinds


def dataset_kind(name: str) -> DatasetKind:
    if name not in dataset_kinds():
        raise NotFoundError.among("kind of dataset", name, dataset_kinds())
    return dataset_kinds()[name]


def opened(dataset: Dataset) -> Any:
    """A dataset as an object. It never changes, so each process opens it once."""
    return (
        dataset.value if isinstance(dataset, Given) else dataset_kind(dataset.kind).opened(dataset)
    )


def names_of(source: Source, organism: str) -> Names:
    return _names(source.all("names", organism))


@lru_cache(4)
def _names(tables: Datasets) -> Names:
    return Names([each.table("names") for each in tables])


def stem(file: Path) -> str:
    """The name of a dataset that was given none."""
    return Path(file.name.removesuffix(".gz")).stem.replace(":", "-").replace(",", "-")
