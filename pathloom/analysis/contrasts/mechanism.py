"""From a differential table to a signed mechanism, in one call."""

from collections.abc import Mapping
from typing import Any

from pathloom.analysis.contrasts.activities import drivers_named, symbols_for
from pathloom.analysis.contrasts.conditions import combine
from pathloom.analysis.contrasts.steps import (
    MechanismOptions,
    assess,
    explain,
    find_upstream,
)
from pathloom.analysis.contrasts.tables import contrasts_of
from pathloom.errors import LimitError, NotFoundError
from pathloom.methods.causal import check_signed
from pathloom.model.network import Network
from pathloom.model.regulons import Regulons
from pathloom.result import Result

MOST_CONTRASTS = 100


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
    options = MechanismOptions.parse(parameters, "mechanism")
    check_signed(network)
    contrasts = contrasts_of(values, regulons, network.names, network, check)
    titles = contrasts.values.columns.tolist()
    check_contrasts(titles, contrast_sources or {})
    tables = assess(contrasts, options)
    given = {title: (contrast_sources or {}).get(title, sources) for title in titles}
    if any(each is None for each in given.values()):
        tables["upstream"] = find_upstream(tables["activities"], network, candidates)
    symbols = symbols_for(contrasts, network.names)
    if network.names:
        symbols |= {each: network.names.symbol(each) for each in network.ids}
    tables["activities"] = drivers_named(tables["activities"], symbols)

    results = {}
    for title in titles:
        own = {name: each[each["contrast"] == title] for name, each in tables.items()}
        results[title] = explain(own, network, given[title], options, symbols)
    result = combine(results) if len(titles) > 1 else results[titles[0]]
    result.notes += contrasts.notes
    return result.with_symbols(symbols)


def check_contrasts(titles: list[str], named: Mapping[str, Any]) -> None:
    if len(titles) > MOST_CONTRASTS:
        raise LimitError(
            f"The table has {len(titles):,} contrasts, and one mechanism may compare "
            f"{MOST_CONTRASTS}. Choose some, or ask for their activities alone."
        )
    for title in named.keys() - set(titles):
        raise NotFoundError.among("contrast", str(title), map(str, titles))
