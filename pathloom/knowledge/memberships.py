"""Which of a network's proteins belong to which GO terms or gene sets, as sparse matrices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pathloom.model.network import Floats, Ints, Mask, Network, per_network
from pathloom.model.ontology import Annotations, incidence
from pathloom.problem import Problem
from pathloom.result import Result

if TYPE_CHECKING:
    from pathloom.names import Names

# A larger set says next to nothing of its members, and costs the most time.
LARGEST_SET = 1000
ASPECTS = ("biological_process", "molecular_function", "cellular_component")

KNOWLEDGE = {
    "signed_network": "the signed network",
    "annotations": "the Gene Ontology",
    "gene_sets": "the gene sets",
    "regulons": "the regulons",
}

Proteins = tuple[str, ...]
GeneSets = tuple[tuple[str, frozenset[str]], ...]


@dataclass(frozen=True, eq=False)
class Memberships:
    """``matrix`` has a row for each protein and a column for each set, with 1 for a member."""

    ids: NDArray[np.object_]
    names: NDArray[np.object_]
    matrix: sparse.csr_array

    @classmethod
    def of(cls, ids: Any, names: Any, matrix: sparse.csr_array) -> "Memberships":
        """Keep the sets of from two to ``LARGEST_SET`` members, in the order of their ids."""
        ids, names, sizes = np.asarray(ids, object), np.asarray(names, object), matrix.sum(axis=0)
        kept = np.flatnonzero((sizes >= 2) & (sizes <= LARGEST_SET))
        kept = kept[np.argsort(ids[kept])]
        return cls(ids[kept], names[kept], matrix[:, kept].astype(float).sorted_indices())

    @cached_property
    def sizes(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=0), float)

    @cached_property
    def by_set(self) -> sparse.csr_array:
        return self.matrix.T.tocsr()

    def totals(self, proteins: Ints, weights: Floats | None = None) -> Floats:
        """For each set, how many of these proteins it has, or the sum of their weights."""
        return (np.ones(len(proteins)) if weights is None else weights) @ self.matrix[proteins]

    def sizes_in(self, proteins: Mask) -> Floats:
        return self.by_set @ proteins.astype(float)

    def spread(self, values: Floats) -> Floats:
        """For each protein, the sum of the values of its sets."""
        sets = np.flatnonzero(values)
        return values[sets] @ self.by_set[sets]

    @cached_property
    def profiles(self) -> sparse.csr_array:
        """Rows whose product is near 1 for proteins in the same sets. Small sets count most."""
        weighted = self.matrix @ sparse.diags_array(self.sizes**-0.5)
        # The constant keeps two proteins that share only one large set from looking alike.
        lengths = np.sqrt(weighted.power(2).sum(axis=1) + 0.02)
        return (sparse.diags_array(1 / lengths) @ weighted).tocsr()


def memberships_of(problem: Problem, every_aspect: bool = False) -> dict[str, Memberships]:
    """GO's processes, or each of its aspects, and "gene_sets": those that hold any protein."""
    proteins = _proteins(problem.network)
    found: dict[str, Memberships] = {}
    if problem.annotations is not None:
        aspects = _go_terms(proteins, problem.network.names, problem.annotations)
        found |= {name: aspects[name] for name in (ASPECTS if every_aspect else ASPECTS[:1])}
    if problem.gene_sets:
        found["gene_sets"] = _gene_sets(proteins, _by_content(problem.gene_sets))
    return {name: each for name, each in found.items() if len(each.ids)}


def joint_profiles(sets: Sequence[Memberships], proteins: Ints) -> sparse.csr_array:
    """A row for each protein. The product of two is their mean likeness in these collections."""
    return sparse.hstack([each.profiles[proteins] for each in sets], "csr") / np.sqrt(len(sets))


@per_network
def _proteins(network: Network) -> Proteins:
    """A key that a network shares with its subgraphs and its reweighted copies."""
    return tuple(network.ids)


def _by_content(gene_sets: Mapping[str, Iterable[str]]) -> GeneSets:
    return tuple((name, frozenset(members)) for name, members in gene_sets.items())


@lru_cache(maxsize=3)
def _go_terms(
    proteins: Proteins, names: "Names | None", annotations: Annotations
) -> dict[str, Memberships]:
    terms = annotations.ontology.terms
    matrix = annotations.onto(proteins, names).propagated(pd.Index(proteins, dtype=object))
    columns = {aspect: np.flatnonzero(terms["aspect"] == aspect) for aspect in ASPECTS}
    return {
        aspect: Memberships.of(terms["id"].iloc[own], terms["name"].iloc[own], matrix[:, own])
        for aspect, own in columns.items()
    }


@lru_cache(maxsize=4)
def _gene_sets(proteins: Proteins, sets: GeneSets) -> Memberships:
    rows = pd.Index(proteins, dtype=object).get_indexer([p for _, each in sets for p in each])
    columns = np.repeat(np.arange(len(sets)), [len(members) for _, members in sets])
    names = [name for name, _ in sets]
    return Memberships.of(names, names, incidence(rows, columns, shape=(len(proteins), len(sets))))


def record_knowledge(
    result: Result, problem: Problem, sources: Iterable[str], taken: set[str]
) -> None:
    """Say in a result's provenance and notes which of the knowledge that it takes it drew on."""
    used = list(dict.fromkeys("annotations" if name in ASPECTS else name for name in sources))
    result.provenance["knowledge"] = used
    labels = ["the interactome", *(KNOWLEDGE[name] for name in used)]
    drawn_on = f"{', '.join(labels[:-1])} and {labels[-1]}" if used else "the interactome alone"
    result.notes.append(f"This draws on {drawn_on}.")
    for name, label in KNOWLEDGE.items():
        if name in taken and name not in used and getattr(problem, name):
            result.notes.append(f"Nothing in {label} fits this network's proteins.")
