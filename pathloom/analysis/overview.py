"""Many results side by side: how large each is, and which resemble which."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial.distance import squareform

from pathloom.errors import InputError, LimitError
from pathloom.model.network import Floats
from pathloom.model.pairs import as_pairs
from pathloom.model.parameters import Parameters
from pathloom.result import Result

MOST_RUNS = 1000
# Distances take a search from every protein, so a result past this many steps goes without.
MOST_DISTANCE_WORK = 50_000_000


class OverviewOptions(Parameters):
    components: int = Field(2, ge=2, le=50)
    """How many principal components to give."""
    linkage: Literal["ward", "complete", "average", "single"] = "ward"
    """How the distance between two clusters of runs is taken."""
    metric: Literal["euclidean", "manhattan", "cosine"] = "euclidean"
    """How the distance between two runs is taken."""

    @model_validator(mode="after")
    def _ward_is_euclidean(self) -> Self:
        if self.linkage == "ward" and self.metric != "euclidean":
            raise ValueError("linkage=ward needs metric=euclidean")
        return self


def overview(
    results: Mapping[str, Result],
    *,
    components: int = 2,
    linkage: str = "ward",
    metric: str = "euclidean",
) -> dict[str, pd.DataFrame]:
    """Summarise several results, and compare them by the interactions that they hold.

    Each result is a vector with a 1 for each of its interactions, whatever their direction and
    rank. Time is O(runs² * interactions), plus a search from each protein of each result.

    Parameters
    ----------
    results
        The results, by the name to show for each.
    components
        How many principal components to give.
    linkage, metric
        For the hierarchical clustering, as in ``OverviewOptions``.

    Returns
    -------
    "summary" has each run's size and shape. With two runs or more, "overlap" has the shared
    interactions and the Jaccard index of each pair, "pca" each run's principal components,
    "variance" each component's share, and "tree" the merges of the clustering, as SciPy's
    ``linkage`` gives them.

    Examples
    --------
    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.5)])
    >>> results = {f"k={k}": run("pathlinker", network, ["R"], ["T"], k=k) for k in (1, 2)}
    >>> overview(results)["overlap"].round(2).values.tolist()
    [['k=1', 'k=2', 2, 0.67]]

    References
    ----------
    The summary and machine-learning analyses of SPRAS, github.com/Reed-CompBio/spras.
    """
    asked = {"components": components, "linkage": linkage, "metric": metric}
    options = OverviewOptions.parse(asked, "overview")
    if not results:
        raise InputError("An overview needs at least one result.")
    if len(results) > MOST_RUNS:
        raise LimitError(f"That is {len(results):,} runs, and an overview takes {MOST_RUNS:,}.")
    runs = np.array(list(results), object)
    pairs = [as_pairs(result.edges).unique() for result in results.values()]
    rows = [
        {"run": name, "method": result.method, **_shape(result, own)}
        for (name, result), own in zip(results.items(), pairs, strict=True)
    ]
    tables = {"summary": pd.DataFrame(rows)}
    if len(runs) < 2:
        return tables

    sizes = np.array([len(own) for own in pairs])
    columns = pairs[0].append(pairs[1:]).factorize()[0]
    shape = len(runs), columns.max(initial=0) + 1
    held = sparse.csr_array((np.ones(len(columns)), columns, np.append(0, sizes.cumsum())), shape)
    shared = (held @ held.T).toarray()
    first, second = np.triu_indices(len(runs), 1)
    either = (sizes[:, None] + sizes - shared)[first, second]
    overlap = {"first": runs[first], "second": runs[second], "shared": shared[first, second]}
    overlap["jaccard"] = shared[first, second] / np.maximum(either, 1)
    places, shares = _principal_components(shared, options.components)
    names = [f"PC{number + 1}" for number in range(len(shares))]
    merges = hierarchy.linkage(_distances(shared, options.metric), options.linkage)
    tree = pd.DataFrame(merges, columns=["first", "second", "distance", "runs"])
    return tables | {
        "overlap": pd.DataFrame(overlap).astype({"shared": int}),
        "pca": tables["summary"][["run", "method"]].join(pd.DataFrame(places, columns=names)),
        "variance": pd.DataFrame({"component": names, "share": shares}),
        "tree": tree.astype({"first": int, "second": int, "runs": int}),
    }


def _shape(result: Result, pairs: pd.MultiIndex) -> dict[str, Any]:
    """Proteins without an interaction count only among the proteins."""
    linked, ends = np.unique(np.array(pairs.codes), return_inverse=True)
    count, ends = len(linked), ends.reshape(2, -1).astype(np.int32)
    degrees = np.bincount(ends.ravel(), minlength=1)
    graph = sparse.csr_array((np.ones(len(pairs)), tuple(ends)), (count, count))
    pieces, piece_of = connected_components(graph, directed=False)
    diameter, mean_path = (np.nan, np.nan) if count else (0.0, 0.0)
    if 0 < count * len(pairs) <= MOST_DISTANCE_WORK:
        hops = shortest_path(graph, "D", directed=False, unweighted=True)
        hops[np.isinf(hops)], sizes = 0, np.bincount(piece_of)
        diameter = hops.max()
        mean_path = (np.bincount(piece_of, hops.sum(axis=1)) / (sizes * (sizes - 1))).mean()
    return {
        "proteins": len(result.proteins),
        "interactions": len(pairs),
        "pieces": pieces,
        "density": 2 * len(pairs) / max(count * (count - 1), 1),
        "max_degree": degrees.max(),
        "median_degree": np.median(degrees),
        "diameter": diameter,
        "mean_path": mean_path,
        "sources": len(result.reached_sources),
        "targets": len(result.reached_targets),
    }


def _principal_components(shared: Floats, count: int) -> tuple[Floats, Floats]:
    """From the vectors' dot products, which are far fewer than their entries."""
    centred = shared - shared.mean(axis=0) - shared.mean(axis=1)[:, None] + shared.mean()
    variances, axes = np.linalg.eigh(centred)
    variances, axes = variances[::-1], axes[:, ::-1][:, :count]
    variances = np.where(variances > 1e-9 * max(shared.max(), 1), variances, 0)
    # An axis could point either way; its farthest run is made positive.
    axes = axes * np.sign(axes[np.abs(axes).round(9).argmax(axis=0), np.arange(axes.shape[1])])
    places = (axes * np.sqrt(variances[:count])).round(9) + 0.0
    return places, variances[:count] / (variances.sum() or 1)


def _distances(shared: Floats, metric: str) -> Floats:
    sizes = np.diag(shared)
    apart = sizes[:, None] + sizes - 2 * shared
    if metric == "cosine":
        apart = (apart > 0) * (1 - shared / np.sqrt(np.maximum(np.outer(sizes, sizes), 1)))
    return squareform(np.sqrt(apart) if metric == "euclidean" else apart, checks=False)
