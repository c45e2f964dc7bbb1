"""From a differential table to a signed mechanism, in one call."""

from collections.abc import Mapping
from typing import Any

from pathloom.analysis.running import analyse
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.network import Network
from pathloom.model.protein_values import as_values
from pathloom.model.regulons import Regulons
from pathloom.result import Result


def mechanism(
    values: Any,
    network: Network,
    regulons: Regulons,
    sources: Any = None,
    *,
    candidates: Any = None,
    contrast_sources: Mapping[str, Any] | None = None,
    check: bool = True,
    **parameters: Any,
) -> Result:
    """What a differential table says was switched on or off, and through what.

    For each contrast this scores the regulators as ``activities`` does, and tests the scores
    against shuffled tables. If they pass, it chooses sources with ``upstream``, unless some are
    given, and joins the sources to the most changed regulators with the method ``causal``.

    Parameters
    ----------
    values
        A Series by name, a DataFrame with a column for each contrast, or a file.
    network
        A signed network. If it was read with names, the other inputs are looked up in those.
    regulons
        What ``read_regulons`` returns.
    sources
        What the experiment perturbed, if you know: names, or 1 (on) or -1 (off) by name.
    candidates
        Where to look for sources otherwise, such as a list of receptors. By default these are all
        the proteins that are not regulators.
    contrast_sources
        Sources by contrast, for the contrasts that have their own.
    check
        Whether to refuse values that look like counts, or like the significant rows alone.
    **parameters
        ``top`` (25 regulators), ``max_sources`` (3), ``max_adjusted`` (0.05), ``max_p`` (0.001),
        ``min_targets`` (5), ``drivers`` (5), and those of ``causal``, such as ``edge_cost``.

    Returns
    -------
    A result whose ``extras`` have the tables activities, verdicts, upstream, unexplained and
    alternatives. It is empty, and ``details["supported"]`` is false, if the data support nothing.
    For several contrasts it is the union of their mechanisms, with a ``pattern`` for each protein
    and edge; ``extras`` then also has comparison, and each contrast's own states and arcs.

    Examples
    --------
    >>> from pathloom import example, read_network, read_regulons
    >>> network, regulons = read_network(example.SIGNED_NETWORK), read_regulons(example.REGULONS)
    >>> result = mechanism(example.CONTRASTS, network, regulons, candidates=["EGFR", "FZD1"])
    >>> result.proteins.set_index("protein").loc["MYC", ["state", "pattern"]].tolist()
    [np.int64(1), 'shared']
    """
    request = {"sources": sources, "contrast_sources": contrast_sources, "check": check}
    offered = None if candidates is None else list(as_values(candidates, "candidates"))
    knowledge = Knowledge.of(network, regulons=regulons)
    named = {"values": values, "regulons": "regulons", "candidates": offered}
    return analyse("mechanism", knowledge, **named, **request, **parameters)
