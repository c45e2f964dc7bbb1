"""The part of an interactome that a job may use."""

from collections.abc import Iterable

import pandas as pd

from pathloom.errors import InputError, listed
from pathloom.knowledge.filters import Restriction, SubgraphOptions
from pathloom.model.network import Network
from pathloom.model.ontology import Annotations
from pathloom.names import Names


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
    if options.exclude and not network.mask(options.exclude).any():
        raise InputError(
            f"None of the proteins to exclude is in the network: {listed(options.exclude)}."
        )
    data = (
        network,
        annotations,
        expression,
        None,
        None,
        None,
        frozenset(keep),
        network.names or Names(),
    )
    return Restriction(options, *data, ()).of_network(network)
