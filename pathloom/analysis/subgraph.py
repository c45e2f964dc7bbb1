"""The part of an interactome that a job may use."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.profiles import choose_samples
from pathloom.errors import InputError, listed
from pathloom.model.network import Mask, Network
from pathloom.model.ontology import COMPARTMENTS, Annotations
from pathloom.model.parameters import Parameters


class SubgraphOptions(Parameters):
    """Which proteins and interactions are left out before a method runs."""

    min_confidence: float = Field(0.0, ge=0, le=1)
    """Leave out interactions that are less confident than this."""
    exclude: list[str] = Field([])
    """Leave out these proteins, even if they are sources or targets."""
    locations: list[str] = Field([])
    """Keep proteins found in any of these: membrane, cytoplasm, nucleus, or GO ids or names."""
    min_expression: float | None = None
    """Keep proteins whose median expression is at least this, on the matrix's own scale."""
    samples: list[str] = Field([])
    """Take the median over these samples: names, or patterns such as `tumour_*`."""


def restrict(
    network: Network,
    options: SubgraphOptions,
    annotations: Annotations | None = None,
    expression: pd.DataFrame | None = None,
    keep: Iterable[str] = (),
) -> Network:
    """The subgraph that passes every filter, in O(arcs). No protein is renumbered.

    A protein with no location or no measurement fails that filter, unless it is in ``keep``.

    Parameters
    ----------
    network
        The whole interactome.
    options
        The filters.
    annotations
        GO annotations, for a filter on location.
    expression
        A matrix by id, for a filter on expression.
    keep
        Ids that pass the filters on location and expression in any case.

    Examples
    --------
    >>> network = Network.from_arcs([("A", "B", 0.9), ("B", "C", 0.2), ("A", "D", 0.9)])
    >>> restrict(network, SubgraphOptions(min_confidence=0.5, exclude=["D"]))
    <Network: 4 proteins, 1 arcs>
    """
    proteins = np.ones(network.protein_count, bool)
    if options.locations:
        proteins &= _located(network, options.locations, annotations)
    if options.min_expression is not None:
        proteins &= _expressed(network, options.min_expression, options.samples, expression)
    excluded = network.mask(options.exclude)
    if options.exclude and not excluded.any():
        raise InputError(
            f"None of the proteins to exclude is in the network: {listed(options.exclude)}."
        )
    proteins = (proteins | network.mask(keep)) & ~excluded
    return network.restrict(
        None if proteins.all() else proteins, network.confidence >= options.min_confidence
    )


def _located(network: Network, locations: list[str], annotations: Annotations | None) -> Mask:
    if annotations is None:
        raise InputError("A filter on location needs GO annotations. Load them first.")
    terms = [COMPARTMENTS.get(location.strip().lower(), location) for location in locations]
    located = network.mask(annotations.onto(network.ids, network.names).proteins_of(terms))
    if not located.any():
        raise InputError(
            f"No protein of the network is annotated with {listed(locations)}. Choose a broader "
            "location, and check that the annotations are of the network's organism."
        )
    return located


def _expressed(
    network: Network, least: float, samples: list[str], expression: pd.DataFrame | None
) -> Mask:
    if expression is None:
        raise InputError("A filter on expression needs an expression matrix. Name one.")
    levels = choose_samples(expression, samples).median(axis=1).groupby(level=0).median()
    levels = levels.reindex(network.ids)
    if levels.isna().all():
        raise InputError(
            f"No gene of the matrix ({listed(expression.index, 3)}) is in the network. Check that "
            "both are of one organism, and load its names or a probe table before the matrix."
        )
    if levels.max() < least:
        raise InputError(
            f"No protein is expressed at {least:g} or more; the highest median is "
            f"{levels.max():g}. Lower min_expression."
        )
    return (levels >= least).to_numpy()
