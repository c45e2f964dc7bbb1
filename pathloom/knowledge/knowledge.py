"""What a lab knows, in one interactome's ids, after one job's filters."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import pandas as pd

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.inputs import INPUTS
from pathloom.knowledge.contexts import find_context
from pathloom.knowledge.filters import Filters, Restriction
from pathloom.knowledge.observations import SUBJECT
from pathloom.knowledge.registry import dataset_kind, names_of, opened
from pathloom.knowledge.sources import Dataset, Datasets, Given, Source
from pathloom.model.context import Context
from pathloom.model.network import Network, per_network
from pathloom.model.pathway import Pathway
from pathloom.names import Names, Verdict

Value = TypeVar("Value")
# A dataset's name, several, or None for the default.
Named = str | Sequence[str] | None

# How many values of each sort are kept for an interactome.
REMEMBERED = 4
_NO_NAMES, _NO_FILTERS = Names(), Filters()


class Knowledge:
    """All that a source has of one organism, in the ids of one interactome.

    Every method, analysis and methods paragraph gets its data here, in the library and in a lab's
    service alike. It maps ids once, applies a job's filters once, and records what was read.

    Parameters
    ----------
    source
        The datasets, such as ``pathloom.Files()``.
    interactome
        The interactome's name. It may be left out if the source has only one.

    Examples
    --------
    >>> from pathloom import Files, example
    >>> files = Files().load("interactome", example.FOLDER / "interactome.tsv")
    >>> Knowledge(files.load("regulons", example.REGULONS)).get("regulons").target_kind
    'genes'
    """

    def __init__(self, source: Source, interactome: str | None = None) -> None:
        self.source, self._wanted = source, interactome
        self.filters, self._keep = _NO_FILTERS, frozenset[str]()
        # The datasets that have been read through it.
        self.read: dict[Dataset, None] = {}

    @classmethod
    def of(
        cls, network: Network, observations: pd.DataFrame | None = None, **inputs: Any
    ) -> "Knowledge":
        """The knowledge in objects that have been read already, each named after its input."""
        given = [Given.of("interactome", "", network)]
        kinds = {name: each.kind for name, each in INPUTS.items()}
        given += (Given.of(kinds.get(name) or name, name, each) for name, each in inputs.items())
        knowledge = cls(Source(given, observations))
        knowledge.interactome = given[0]
        return knowledge

    def of_interactome(self, name: str) -> "Knowledge":
        """What the same source knows, in the ids of this interactome."""
        return self if name == self._wanted else Knowledge(self.source, name)

    def filtered(self, filters: Filters = _NO_FILTERS, keep: Iterable[str] = ()) -> "Knowledge":
        """The same for one job. The ids to ``keep`` are left out only if they are excluded."""
        other = copy(self)
        other.filters, other._keep, other.read = filters, frozenset(keep), {}
        vars(other).pop("restriction", None)
        return other

    @cached_property
    def interactome(self) -> Dataset:
        kind: Any = dataset_kind("interactome")
        return self.source.find("interactome", self._wanted or kind.only_one(self.source))

    @property
    def organism(self) -> str:
        return self.interactome.organism

    @cached_property
    def names(self) -> Names:
        if isinstance(self.interactome, Given):
            return self.interactome.value.names or _NO_NAMES
        return names_of(self.source, self.organism)

    @cached_property
    def proteins(self) -> frozenset[str]:
        """The ids of the whole interactome."""
        given = self.interactome

        def ids() -> frozenset[str]:
            is_given = isinstance(given, Given)
            return frozenset(opened(given).ids if is_given else given.table("proteins")["id"])

        return self.remember("proteins", (), ids)

    @property
    def symbols(self) -> dict[str, str]:
        """The symbol of every protein that has one. Any other of the interactome has a blank."""
        names = self.names
        own = (each for each in self.proteins if each not in names.symbols)
        return self.remember(
            "symbols",
            (),
            lambda: names.symbols | {each: names.symbol(each, self.proteins) for each in own},
        )

    @property
    def whole_network(self) -> Network:
        """The interactome before any filter."""
        if isinstance(self.interactome, Given):
            return opened(self.interactome)
        return self.remember(
            "network", (), lambda: replace(opened(self.interactome), names=self.names)
        )

    @property
    def network(self) -> Network:
        """The part of the interactome that the filters leave."""
        self.read[self.interactome] = None
        return self._restricted("interactome", (self.interactome,), self.whole_network)

    def datasets(self, kind: str, named: Named = None) -> Datasets:
        """The datasets of these names, or the kind's default."""
        if not named:
            return dataset_kind(kind).default(self)
        names = [named] if isinstance(named, str) else named
        return tuple(self.source.find(kind, name, self.organism) for name in names)

    def get(self, kind: str, named: Named = None) -> Any:
        """A dataset as an object, in these ids and filtered. None if there is no default."""
        if not (chosen := self.datasets(kind, named)):
            return None
        self.read |= dict.fromkeys(chosen)
        if chosen == (self.interactome,):
            return self.network
        declared = dataset_kind(kind)

        def in_these_ids() -> Any:
            return declared.combine(
                {each.name: declared.onto(opened(each), self) for each in chosen}
            )

        return self._restricted(kind, chosen, self.remember(kind, chosen, in_these_ids))

    def require_dataset(self, kind: str, named: Named = None) -> Datasets:
        """What ``datasets`` gives, noted as read, or an error that says how to load one."""
        if not (chosen := self.datasets(kind, named)):
            raise NotFoundError(
                f"This needs {kind}, and none is loaded for {self.organism or 'the network'}. See "
                f"`pathloom load {kind} --help`, or `pathloom load dataset`."
            )
        self.read |= dict.fromkeys(chosen)
        return chosen

    def require(self, kind: str, named: Named = None) -> Any:
        return self.get(kind, [each.name for each in self.require_dataset(kind, named)])

    def identify(self, labels: Iterable[str]) -> dict[str, str]:
        """One id for each label of a table that speaks of genes, the same in every table."""
        return self.names.identify(labels, self.proteins)

    def resolve(self, given: Iterable[str]) -> list[Verdict]:
        return self.names.resolve(given, self.proteins)

    def nodes(self, signed_network: str | None = None) -> frozenset[str]:
        """The ids that a result can hold: those of the interactome and of the signed network."""
        if not (chosen := self.datasets("interactome", signed_network)):
            return self.proteins

        def both() -> frozenset[str]:
            return self.proteins.union(self.filtered().get("interactome", chosen[0].name).ids)

        return self.remember("nodes", chosen, both)

    def respell(self, given: list[str]) -> list[str]:
        """Names as the interactome's ids. Those that name no one protein stay as they are."""
        strangers = sorted(set(given) - self.proteins)
        found = {verdict.given: verdict.protein for verdict in self.resolve(strangers)}
        return [found.get(name) or name for name in given]

    @property
    def pathways(self) -> dict[str, Pathway]:
        """The curated pathways by key."""
        return self.filtered().get("pathways") or {}

    def pathway(self, given: str) -> Pathway:
        """By key, or by a bare id or name that only one pathway has, in any letter case."""
        if given in (pathways := self.pathways):
            return pathways[given]
        matches = [
            each
            for each in pathways.values()
            if given.casefold()
            in map(str.casefold, (each.key, each.id, each.name, f"{each.source}:{each.name}"))
        ]
        if len(matches) > 1:
            raise InputError(f"{given!r} may be {listed(each.key for each in matches)}. Say which.")
        if not matches:
            raise NotFoundError.among(f"{self.organism} pathway", given, pathways)
        return matches[0]

    def matching(self, given: str) -> list[str]:
        """The keys that a pathway's name, or a pattern such as ``netpath:*``, stands for."""
        if "*" not in given:
            return [self.pathway(given).key]
        if keys := [key for key in self.pathways if fnmatch(key.casefold(), given.casefold())]:
            return keys
        raise NotFoundError(f"No stored {self.organism} pathway matches {given}.")

    def saved_proteins(self, name: str) -> dict[str, float | None]:
        """The proteins of a saved list, with their values; none if there is no such list."""
        return self.get("list", name) if self.source.get("list", name, self.organism) else {}

    def observations(self, ids: list[str] | None = None) -> pd.DataFrame:
        """What the bench said, oldest first: all of it, or the observations of these ids."""
        table = self.source.observations(self.organism, ids)
        named = list({*table["protein"], *table["partner"]})
        # What was seen of one protein must never pass to another that has its name as an alias.
        spelling = {
            old: old if self.names.is_alias(old) or self.names.is_alias(new) else new
            for old, new in zip(named, self.respell(named), strict=True)
        }
        return table.assign(**{end: table[end].map(spelling).astype(str) for end in SUBJECT})

    @cached_property
    def restriction(self) -> Restriction | None:
        """The filters with the data that they need, or None if they leave everything."""
        filters, options = self.filters, self.filters.subgraph
        if not filters.recorded():
            return None
        plain, by_level = self.filtered(), options.min_expression is not None
        annotations = plain.get("go") if options.locations else None
        matrix = plain.get("expression", filters.expression) if by_level else None
        seen = self.observations(filters.observations) if filters.use_observations else None
        cells = (
            find_context(plain, filters.context, filters.expression) if filters.context else None
        )
        signs = self.observations(filters.corrections) if filters.corrections else None
        self.read |= plain.read
        data = self.whole_network, annotations, matrix, seen, cells, signs
        return Restriction(options, *data, self._keep, self.names, tuple(plain.read))

    @property
    def context(self) -> Context | None:
        """The job's cell type. What it lacks is already out of the networks."""
        return self.restriction.context if self.restriction else None

    @property
    def notes(self) -> list[str]:
        """What a result should say of its filters."""
        return self.restriction.notes if self.restriction else []

    def provenance(self) -> dict[str, Any]:
        """The filters, and the stored datasets that have been read, for a result to keep."""
        if isinstance(own := self.interactome, Given):
            return self.filters.recorded()
        shown = ("kind", "name", "checksum", "credit")
        read = [{name: getattr(each, name) for name in shown} for each in self.read]
        recorded = {"interactome": own.name, "checksum": own.checksum, "datasets": read}
        return recorded | self.filters.recorded()

    def remember(self, what: str, key: Hashable, derive: Callable[[], Value]) -> Value:
        """A value that depends only on this interactome, the names and ``key``, derived once."""
        given = self.interactome
        memory = _of_network(given.value) if isinstance(given, Given) else _of_dataset(given)
        kept, key = memory.setdefault(what, {}), (key, self.names)
        # Several threads of a service share this, so no step counts on what an earlier one saw.
        if (value := kept.pop(key, None)) is None:
            value = derive()
        kept[key] = value
        for oldest in list(kept)[:-REMEMBERED]:
            kept.pop(oldest, None)
        return value

    def _restricted(self, kind: str, chosen: Datasets, whole: Value) -> Value:
        if (restriction := self.restriction) is None:
            return whole

        def restrict() -> Any:
            return dataset_kind(kind).restrict(whole, restriction)

        return self.remember(f"filtered {kind}", (chosen, restriction.key), restrict)


Memory = dict[str, dict[Hashable, Any]]


@per_network
def _of_network(network: Network) -> Memory:
    return {}


@lru_cache(4)
def _of_dataset(interactome: Dataset) -> Memory:
    return {}
