"""Weight an interactome by how closely its genes' expression is correlated."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.imputation import BLOCK_SIZE, MOST_NEIGHBOURS, impute
from pathloom.analysis.profiles import ProfileOptions, usable_profiles
from pathloom.errors import InputError, listed
from pathloom.model.network import Floats, Ints, Network, cost_of
from pathloom.report import Report


class CoexpressionOptions(ProfileOptions):
    """How expression becomes the confidence of interactions."""

    neighbours: int = Field(15, ge=1, le=MOST_NEIGHBOURS)
    """Impute a missing value from this many of the most similar genes."""
    multiply: bool = False
    """Multiply the correlation by the confidence that the interaction had."""
    unmeasured: Literal["drop", "median"] = "drop"
    """Leave out the interactions of a gene with no usable values, or give them the median."""


def coexpression(
    interactions: pd.DataFrame, matrix: pd.DataFrame, options: CoexpressionOptions | None = None
) -> tuple[pd.DataFrame, Report]:
    """The same interactions, with the absolute Pearson correlation of their genes as confidence.

    Rows of ``matrix`` with too many gaps are left out, the other gaps are imputed, and a gene's
    probes are merged by their median. A constant gene has a correlation of 0. After imputation,
    time is O(interactions x samples).

    >>> pairs = pd.DataFrame({"tail": ["A"], "head": ["B"], "confidence": 0.5, "cost": 0.3})
    >>> matrix = pd.DataFrame([[-1, 0, 1], [2, 0, -2]], index=["A", "B"])
    >>> coexpression(pairs, matrix)[0].confidence.tolist()
    [1.0]
    """
    options, report = options or CoexpressionOptions(), Report()
    probes = usable_profiles(matrix, options, report)
    report.count("missing values imputed", probes.isna().sum().sum())
    imputed = pd.DataFrame(impute(probes, options.neighbours), probes.index)
    genes = imputed.groupby(level=0).median()
    report.count("further probes merged into their gene", len(probes) - len(genes))

    tails, heads = (genes.index.get_indexer(interactions[end]) for end in ("tail", "head"))
    measured = (tails >= 0) & (heads >= 0)
    if not measured.any():
        raise InputError(
            f"No interaction joins two measured genes. The matrix has {listed(genes.index, 3)}, "
            f"and the interactome {listed(interactions['tail'].unique(), 3)}. Check that both are "
            "of one organism, and load its names or a probe table before the matrix."
        )
    unmeasured = {*interactions["tail"][tails < 0], *interactions["head"][heads < 0]}
    report.count("proteins with no usable expression", len(unmeasured))
    unit_profiles = _standardised(genes.to_numpy(), report)
    strength = np.empty(len(interactions))
    strength[measured] = _correlations(unit_profiles, tails[measured], heads[measured])
    strength[~measured] = median = np.median(strength[measured])
    report.count("interactions weighted by correlation", measured.sum())
    report.decide(f"Confidence is the absolute Pearson correlation, whose median is {median:.2f}.")

    confidence, cost = strength, cost_of(strength)
    if options.multiply:
        report.decide("Each correlation was multiplied by the interaction's former confidence.")
        confidence = strength * interactions["confidence"].to_numpy(float)
        # A network given as costs may have some beyond what any confidence stands for.
        former = interactions["cost"].to_numpy(float)
        cost = np.where(former > cost_of(np.zeros(1)), former + cost, cost_of(confidence))
    weighted = interactions.assign(confidence=confidence, cost=cost)
    if options.unmeasured == "median":
        report.count("interactions of unmeasured proteins given the median", (~measured).sum())
        return weighted, report
    report.count("interactions of unmeasured proteins left out", (~measured).sum())
    return weighted[measured].reset_index(drop=True), report


def coexpressed(
    network: Network,
    matrix: pd.DataFrame,
    *,
    samples: Sequence[str] | str = (),
    max_missing: float | None = None,
    scale: str | None = None,
    neighbours: int | None = None,
    multiply: bool | None = None,
    unmeasured: str | None = None,
) -> Network:
    """A new network, in which confidence is how closely two genes are expressed together.

    Parameters
    ----------
    network
        The interactions to weigh.
    matrix
        Expression, with a row for each id and a column for each sample.
    samples
        Names or patterns such as ``tumour_*``; by default all.
    max_missing
        Keep a gene when less than this share of its values is missing; by default 0.2.
    scale
        Whether the matrix is "linear" or "log"; by default its range decides.
    neighbours
        Impute a missing value from this many similar genes; by default 15.
    multiply
        Multiply the correlation by the confidence that the interaction had.
    unmeasured
        "drop" the interactions of a gene with no values, the default, or give them the "median".

    Examples
    --------
    >>> network = Network.from_arcs([("A", "B", 0.5), ("B", "C", 0.5)])
    >>> coexpressed(network, pd.DataFrame([[-1, 0, 1], [2, 0, -2]], index=["A", "B"]))
    <Network: 2 proteins, 1 arcs>
    """
    given: dict[str, Any] = {"samples": samples, "max_missing": max_missing, "scale": scale}
    given |= {"neighbours": neighbours, "multiply": multiply, "unmeasured": unmeasured}
    options = {name: value for name, value in given.items() if value is not None}
    table = network.interactions
    if table is None:
        reverse = network.find_arcs(network.heads, network.tails)
        twins = ~network.directed & (reverse >= 0) & ~network.directed[reverse]
        ends = {"tail": network.ids[network.tails], "head": network.ids[network.heads]}
        table = pd.DataFrame({**ends, "directed": network.directed})
        table = table[~twins | (network.tails < network.heads)]
    # The arcs, not the table, say what is left of a network that was restricted or reweighted.
    numbers = pd.Index(network.ids)
    arcs = network.find_arcs(*(numbers.get_indexer(table[end]) for end in ("tail", "head")))
    table, arcs = table[arcs >= 0], arcs[arcs >= 0]
    table = table.assign(confidence=network.confidence[arcs], cost=network.cost[arcs])
    parsed = CoexpressionOptions.parse(options, "coexpression")
    table, report = coexpression(table, matrix, parsed)
    return Network.from_table(table, interactions=table, names=network.names, report=report)


def _standardised(profiles: Floats, report: Report) -> Floats:
    """Centred rows of length 1, whose dot products are correlations. A constant row is all 0."""
    centred = profiles - profiles.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1)
    # Rounding leaves a constant row with a trace of variance, which would correlate at random.
    constant = lengths <= 1e-12 * np.linalg.norm(profiles, axis=1)
    report.count("constant genes, given a correlation of 0", constant.sum())
    return centred / np.where(constant, np.inf, lengths)[:, None]


def _correlations(unit_profiles: Floats, tails: Ints, heads: Ints) -> Floats:
    blocks = len(tails) * unit_profiles.shape[1] // BLOCK_SIZE + 1
    products = [
        np.einsum("ij,ij->i", unit_profiles[some_tails], unit_profiles[some_heads])
        for some_tails, some_heads in zip(
            np.array_split(tails, blocks), np.array_split(heads, blocks), strict=True
        )
    ]
    # Rounded, so that the last bits of a machine's arithmetic do not change a checksum.
    return np.minimum(np.abs(np.concatenate(products)), 1.0).round(12)
