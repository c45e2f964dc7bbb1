"""What the lab has loaded, at one moment. It notes each lookup, so that a job can pin it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property

import pandas as pd

from pathloom.analysis.curation import Curation
from pathloom.datasets import SIGNED_NETWORK
from pathloom.errors import InputError, NotFoundError, listed
from pathloom.example import ORGANISM, SIGNED_NAME
from pathloom.model.network import Network
from pathloom.model.ontology import Annotations
from pathloom.model.pathway import Pathway
from pathloom.model.regulons import Regulons
from pathloom.names import Names, Verdict
from pathloom.organisms import organism_named
from pathloom.result import Result
from pathloom_service.datasets import cache, knowledge
from pathloom_service.store import datasets
from pathloom_service.store.datasets import Dataset
from pathloom_service.store.records import JobRecord
from pathloom_service.store.snapshots import Lookup

_in_force: ContextVar["Catalog | None"] = ContextVar("catalog", default=None)

# Signed networks that come with an interactome, and are not the default in its place.
BESIDE = (SIGNED_NETWORK, SIGNED_NAME)


class Catalog:
    def __init__(self, versions: Iterable[Dataset] | None = None) -> None:
        """These versions; by default the current ones, or in a running job those that it pins."""
        self.lookups: set[Lookup] = set()
        if versions is None and (pinned := _in_force.get()):
            versions, self.lookups = pinned.versions, pinned.lookups
        self.versions: tuple[Dataset, ...] = _in_order(
            datasets.ready() if versions is None else versions
        )

    @classmethod
    def current(cls) -> "Catalog":
        """The current versions even in a running job, which does not pin what it finds here."""
        return cls(datasets.ready())

    @contextmanager
    def in_force(self) -> Iterator["Catalog"]:
        """Make this the catalogue that ``Catalog()`` gives."""
        token = _in_force.set(self)
        try:
            yield self
        finally:
            _in_force.reset(token)

    def all(self, kind: str, organism: str | None = None, name: str = "") -> cache.Datasets:
        spellings = [""] if organism is None else [organism, organism_named(organism)]
        lookups = {Lookup(kind, spelling, name) for spelling in spellings}
        self.lookups |= lookups
        of_kind = (each for each in self.versions if each.kind == kind)
        return tuple(each for each in of_kind if any(lookup.matches(each) for lookup in lookups))

    def get(self, kind: str, name: str, organism: str | None = None) -> Dataset | None:
        named = self.all(kind, organism, name) if name else ()
        if len(named) > 1:
            organisms = listed(each.organism for each in named)
            raise InputError(
                f"There is a {kind} {name!r} for each of {organisms}. Name the organism."
            )
        return named[0] if named else None

    def find(self, kind: str, name: str, organism: str | None = None) -> Dataset:
        if found := self.get(kind, name, organism):
            return found
        what = f"{organism} {kind}" if organism else kind
        raise NotFoundError.among(what, name, (each.name for each in self.all(kind, organism)))

    def names(self, organism: str) -> Names:
        return cache.names(self.all("names", organism))

    def scope(self, interactome: str | None) -> "Scope":
        """The interactome of this name, or the only one beside the example and OmniPath."""
        if interactome is not None:
            return Scope(self, self.find("interactome", interactome))
        every = tuple(each for each in self.versions if each.kind == "interactome")
        loaded = tuple(each for each in every if each.organism != ORGANISM) or every
        loaded = tuple(each for each in loaded if each.name not in BESIDE) or loaded
        if not loaded:
            raise NotFoundError("No interactome is loaded. See `pathloom load interactome --help`.")
        if len(loaded) > 1:
            raise InputError(f"Name the interactome: {listed(each.name for each in loaded)}.")
        return self.scope(loaded[0].name)

    def scope_of(self, job: JobRecord) -> "Scope":
        """The version of the interactome that a job ran on, though it may have been replaced."""
        if (wanted := job["interactome_id"]) is None:
            raise InputError(f"Job {job['id']} has no interactome.")
        if all(each.id != wanted for each in self.versions):
            older = datasets.by_id(wanted)
            others = (each for each in self.versions if each.claim != older.claim)
            self.versions = _in_order([*others, older])
        return self.scope(job["interactome"])


def _in_order(versions: Iterable[Dataset]) -> cache.Datasets:
    return tuple(sorted(versions, key=lambda each: (each.kind, each.organism, each.name)))


@dataclass(frozen=True)
class Scope:
    """An interactome, with all that the lab knows of its organism, in its ids."""

    catalog: Catalog
    interactome: Dataset

    @property
    def organism(self) -> str:
        return self.interactome.organism

    @property
    def network(self) -> Network:
        return cache.network(self.interactome)

    @property
    def interactions(self) -> pd.DataFrame:
        return cache.interactions(self.interactome)

    @property
    def proteins(self) -> frozenset[str]:
        return cache.protein_ids(self.interactome)

    @property
    def names(self) -> Names:
        return self.catalog.names(self.organism)

    @property
    def symbols(self) -> dict[str, str]:
        return cache.symbols(self.interactome, self._name_tables)

    @property
    def pathways(self) -> dict[str, Pathway]:
        return cache.pathways_for(self.interactome, self._collections, self._name_tables)

    @property
    def curation(self) -> Curation:
        return cache.curation(self.interactome, self._collections, self._name_tables)

    @property
    def has_go(self) -> bool:
        return bool(self.catalog.all("go", self.organism))

    @property
    def annotations(self) -> Annotations:
        return cache.annotations_for(self.interactome, self.go, self._name_tables)

    @property
    def go(self) -> Dataset:
        if not self.has_go:
            raise NotFoundError(
                f"GO is not loaded for {self.organism}. "
                f"Run `pathloom load go OBO GAF --organism {self.organism}`."
            )
        return self.catalog.all("go", self.organism)[0]

    def find(self, kind: str, name: str) -> Dataset:
        return self.catalog.find(kind, name, self.organism)

    def expression(self, name: str) -> pd.DataFrame:
        matrix = cache.expression(self.find("expression", name))
        return matrix.set_axis(self.respell(matrix.index.tolist()))

    def signed_network(self, name: str | None = None) -> Network | None:
        """The named interactome in this one's ids; by default itself if signed, else OmniPath."""
        if name is not None:
            signed: Dataset | None = self.find("interactome", name)
        else:
            loaded = self.catalog.all("interactome", self.organism)
            signed = knowledge.choose_signed(self.interactome, loaded)
        if signed is None:
            return None
        return knowledge.signed_network_for(self.interactome, signed, self._name_tables)

    def regulons(self, name: str | None = None, target_kind: str = "genes") -> Regulons | None:
        """The named regulons; by default CollecTRI, or the only ones with such targets."""
        if name is not None:
            stored: Dataset | None = self.find("regulons", name)
        else:
            loaded = self.catalog.all("regulons", self.organism)
            stored = knowledge.choose_regulons(loaded, target_kind)
        if stored is None:
            return None
        return knowledge.regulons_for(self.interactome, stored, self._name_tables)

    def gene_sets(self, names: Iterable[str] | None = None) -> dict[str, frozenset[str]]:
        """The sets of the named collections; by default Reactome's, or else those of all."""
        if names is not None:
            chosen = tuple(self.find("gene-sets", name) for name in names)
        else:
            chosen = knowledge.choose_gene_sets(self.catalog.all("gene-sets", self.organism))
        return knowledge.gene_sets_for(self.interactome, chosen, self._name_tables)

    def identify(self, labels: Iterable[str]) -> dict[str, str]:
        """Genes' ids, as the signed network, the regulons and the gene sets have them."""
        return self.names.identify(labels, self.proteins)

    def resolve(self, given: list[str]) -> list[Verdict]:
        return self.names.resolve(given, self.proteins)

    def respell(self, given: list[str]) -> list[str]:
        """Names as the interactome's ids. Those that name no one protein stay as they are."""
        found = {verdict.given: verdict.protein for verdict in self.resolve(sorted(set(given)))}
        return [found.get(name) or name for name in given]

    def pathway(self, given: str) -> Pathway:
        """By key, or by a bare id or name that only one pathway has, in any letter case."""
        if given in self.pathways:
            return self.pathways[given]
        matches = [
            each
            for each in self.pathways.values()
            if given.casefold()
            in map(str.casefold, (each.key, each.id, each.name, f"{each.source}:{each.name}"))
        ]
        if len(matches) > 1:
            raise InputError(f"{given!r} may be {listed(each.key for each in matches)}. Say which.")
        if not matches:
            raise NotFoundError.among(f"{self.organism} pathway", given, self.pathways)
        return matches[0]

    def matching(self, given: str) -> list[str]:
        """The keys that a pathway's name, or a pattern such as ``netpath:*``, stands for."""
        if "*" not in given:
            return [self.pathway(given).key]
        if keys := [key for key in self.pathways if fnmatch(key.casefold(), given.casefold())]:
            return keys
        raise NotFoundError(f"No stored {self.organism} pathway matches {given}.")

    def saved_proteins(self, name: str) -> frozenset[str]:
        """The proteins of a saved list; none if there is no such list."""
        saved = self.catalog.get("list", name, self.organism)
        return (
            cache.proteins_for(self.interactome, saved, self._name_tables) if saved else frozenset()
        )

    def with_symbols(self, result: Result) -> Result:
        return result.with_symbols(self.symbols)

    def checksums(self, *kinds: str) -> list[str]:
        """Of the organism's datasets of these kinds."""
        return [each.checksum for kind in kinds for each in self.catalog.all(kind, self.organism)]

    @cached_property
    def _name_tables(self) -> cache.Datasets:
        return self.catalog.all("names", self.organism)

    @cached_property
    def _collections(self) -> cache.Datasets:
        return self.catalog.all("pathways", self.organism)
