"""A library of responses as a matrix, and how much a contrast resembles each of its series."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import ndtri

from pathloom.analysis.causes.perturbations import Effects
from pathloom.model.network import Floats, Mask
from pathloom.model.responses import Responses

# Rarities and spreads are estimated as if the library had this many more series, all unrelated to
# the contrast. A small one needs more, since its few true likenesses would widen the spread.
UNRELATED_SERIES, FEWEST_SERIES = 100, 500


def profile_of(values: pd.Series) -> pd.Series:
    """A contrast on a scale that depends only on its ranks, and stresses both its ends."""
    values = values.dropna()
    normal = ndtri(values.rank() / (len(values) + 1))
    return normal * np.abs(normal)


@dataclass(frozen=True, eq=False)
class Library:
    """A row for each series, which is the mean of one study's experiments with one perturbation.

    ``series`` has the columns series, experiment (the title of its first), effects and own, which
    says whether it is the lab's. ``changes`` has a column for each of ``genes``.
    """

    series: pd.DataFrame
    genes: pd.Index
    changes: sparse.csr_array

    @classmethod
    def of(cls, responses: Responses, effects_of: Callable[[str], Effects], own: bool) -> "Library":
        experiments = responses.experiments
        effects = [effects_of(each) for each in experiments["perturbation"].tolist()]
        keys = [
            (series, frozenset(found.items()) or title.partition(" ")[0])
            for series, found, title in zip(
                experiments["series"], effects, experiments["experiment"], strict=True
            )
        ]
        series_of = pd.factorize(pd.Series(keys, dtype=object))[0]
        firsts = np.unique(series_of, return_index=True)[1]
        series = experiments.iloc[firsts][["series", "experiment"]].reset_index(drop=True)
        series = series.assign(effects=[effects[each] for each in firsts], own=own)
        rows = series_of[responses.genes["experiment"]]
        columns, genes = responses.genes["gene"].cat.codes, responses.genes["gene"].cat.categories
        shares = responses.genes["sign"].to_numpy() / np.bincount(series_of)[rows]
        changes = sparse.csr_array((shares, (rows, columns)), (len(series), len(genes)), np.float32)
        changes.eliminate_zeros()
        return cls(series, genes, changes)

    def joined(self, other: "Library") -> "Library":
        genes = self.genes.append(other.genes.difference(self.genes))
        parts = [
            sparse.csr_array(
                (own.data, genes.get_indexer(each.genes)[own.indices], own.indptr),
                (len(each.series), len(genes)),
            )
            for each, own in ((self, self.changes), (other, other.changes))
        ]
        series = pd.concat([self.series, other.series], ignore_index=True)
        return Library(series, genes, sparse.vstack(parts, "csr"))

    def only(self, kept: Mask) -> "Library":
        series = self.series[kept].reset_index(drop=True)
        return replace(self, series=series, changes=self.changes[kept])

    @cached_property
    def rarity(self) -> Floats:
        """A gene that answers to everything says little about the cause."""
        counts = np.bincount(self.changes.indices, minlength=len(self.genes))
        return np.log((len(self.series) + UNRELATED_SERIES) / (counts + 1)).astype(np.float32)

    @cached_property
    def directions(self) -> sparse.csr_array:
        """Each series with its genes weighted by rarity, and a length of 1."""
        own = self.changes
        weights = own.data * self.rarity[own.indices]
        rows = np.repeat(np.arange(own.shape[0]), np.diff(own.indptr))
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        return sparse.csr_array((weights, own.indices, own.indptr), own.shape)

    @cached_property
    def perturbed(self) -> tuple[pd.Index, sparse.csr_array]:
        """The perturbed proteins, and a row for each with the sign that each series gave it."""
        effects = self.series["effects"].tolist()
        rows, proteins = pd.factorize(
            pd.Index([each for own in effects for each in own], dtype=str)
        )
        columns = np.repeat(np.arange(len(effects)), [len(own) for own in effects])
        signs = np.array([sign for own in effects for sign in own.values()], float)
        return proteins, sparse.csr_array((signs, (rows, columns)), (len(proteins), len(effects)))

    def compare(self, profile: pd.Series) -> "Resemblance":
        columns = self.genes.get_indexer(profile.index)
        query = np.zeros(len(self.genes), np.float32)
        query[columns[columns >= 0]] = profile.to_numpy()[columns >= 0]
        query *= self.rarity
        query /= np.linalg.norm(query) or 1
        directions, count = self.directions, len(self.series)
        cosine = directions @ query
        # A ridge regression on all the series gives no credit for what many of them have in common.
        ridge = LinearOperator(
            (count, count), lambda each: directions @ (each @ directions) + each, dtype=np.float32
        )
        share = cg(ridge, cosine, rtol=0.02)[0]
        chance = 1 / np.sqrt(max((columns >= 0).sum(), 1))
        return Resemblance(
            self, query, cosine, _standard(cosine, chance), _standard(share, chance / 2)
        )


@dataclass(frozen=True, eq=False)
class Resemblance:
    """A contrast beside each series. ``alike`` and ``distinct`` are in standard deviations."""

    library: Library
    query: Floats
    cosine: Floats
    alike: Floats
    distinct: Floats

    def by_protein(self) -> pd.DataFrame:
        """Both measures for each perturbed protein, positive if they suggest that it went on."""
        proteins, signs = self.library.perturbed
        count = np.diff(signs.indptr)
        rows = np.repeat(np.arange(len(proteins)), count)
        alike = signs.data * self.alike[signs.indices]
        # A soft maximum: most series of a perturbation are of other cells, and resemble nothing.
        on, off = (
            2 * np.log(np.bincount(rows, np.exp(way * alike / 2), len(count)) / np.sqrt(count))
            for way in (1, -1)
        )
        columns = {
            "alike": np.where(on > off, on.clip(0), -off.clip(0)),
            "distinct": signs @ self.distinct / count**0.25,
        }
        return pd.DataFrame(columns, proteins)

    def shared(self, series: int, most: int) -> list[str]:
        """The genes that add most to the likeness with a series, or to their being opposite."""
        directions = self.library.directions
        row = slice(*directions.indptr[series : series + 2])
        genes = directions.indices[row]
        pull = directions.data[row] * self.query[genes] * np.sign(self.cosine[series])
        best = np.argsort(-pull, kind="stable")[:most]
        return self.library.genes[genes[best[pull[best] > 0]]].tolist()


def _standard(values: Floats, chance: float) -> Floats:
    added = max(UNRELATED_SERIES, FEWEST_SERIES - len(values))
    return values / np.sqrt((values @ values + added * chance**2) / (len(values) + added))
