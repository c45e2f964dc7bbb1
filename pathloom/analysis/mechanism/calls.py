"""From a differential table to its cause or its mechanism, in one call."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pathloom.analysis.running import analyse
from pathloom.errors import InputError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.sources import Given
from pathloom.model.network import Network
from pathloom.model.protein_values import as_values
from pathloom.model.regulons import Regulons
from pathloom.model.responses import Responses
from pathloom.result import Result


def mechanism(
    values: Any,
    network: Network | Knowledge,
    regulons: Regulons | str | None = None,
    sources: Any = None,
    *,
    candidates: Any = None,
    responses: Responses | str | None = None,
    contrast_sources: Mapping[str, Any] | None = None,
    **parameters: Any,
) -> Result:
    """What an experiment says was switched on or off, what caused that, and through what.

    This scores the regulators as ``activities`` does, and tests the scores against shuffled tables.
    If they pass, it joins the sources to what changed by the best-supported routes whose signs and
    times agree with the data. Without sources it starts at the cause that ``upstream`` finds, if
    one stands out.

    Parameters
    ----------
    values
        A Series by name, a DataFrame with a column for each contrast, a file, an ``Experiment``,
        or a list of tables, such as RNA and phosphosites.
    network
        A signed network. If it was read with names, the other inputs are looked up in those. With
        a ``Knowledge`` in its place, other datasets are given by name or left to their defaults,
        and the effects of sites are known too.
    regulons
        What ``read_regulons`` returns.
    sources
        What the experiment perturbed, if you know: names, or 1 (on) or -1 (off) by name.
    candidates
        Where to look for the cause otherwise, such as a list of receptors. By default anywhere.
    responses
        What ``read_responses`` returns.
    contrast_sources
        Sources by contrast or series, for those that have their own.
    **parameters
        The other fields of the job ``mechanism``, such as ``contrast``, ``top``, ``size`` and the
        filters, and the options of ``read_experiment``.

    Returns
    -------
    A result whose proteins have a state, basis, confidence and conflict, and in a series an onset.
    Its ``extras`` have the tables activities, verdicts, upstream, resemblances, unexplained and
    alternatives. It is empty, and ``details["supported"]`` is false, if the data support nothing.
    For several conditions it is the union of their mechanisms, with a ``pattern`` for each protein
    and edge; ``extras`` then also has comparison, and each one's own states and arcs.

    Examples
    --------
    >>> from pathloom import example, read_network, read_regulons
    >>> network, regulons = read_network(example.SIGNED_NETWORK), read_regulons(example.REGULONS)
    >>> result = mechanism(example.CONTRASTS, network, regulons, {"EGFR": 1}, contrast="EGF")
    >>> result.proteins.set_index("protein").loc["FOXO3", ["state", "basis"]].tolist()
    [np.int64(-1), 'measured']
    """
    own = {"sources": sources, "contrast_sources": contrast_sources, **parameters}
    result: Result = _ask("mechanism", values, network, regulons, candidates, responses, own)
    return result


def upstream(
    values: Any,
    network: Network | Knowledge,
    regulons: Regulons | str | None = None,
    candidates: Any = None,
    *,
    responses: Responses | str | None = None,
    **parameters: Any,
) -> pd.DataFrame:
    """Rank proteins by how likely it is that switching each on or off caused each contrast.

    The evidence is the measured responses that the contrast resembles, the protein's own activity
    and gene, and a signed walk from it to the regulators that changed.

    Parameters
    ----------
    values, network, regulons, candidates, responses
        As for ``mechanism``.
    **parameters
        The other fields of the job ``upstream``, such as ``min_targets`` and ``check``.

    Returns
    -------
    A row for each contrast and protein, from the most switched on to the most switched off. The
    ``score`` is in log odds, and is the sum of from_responses, from_activity and from_network.
    ``confidence`` is the protein's share of the odds, and ``stands_out`` marks a clear cause.
    ``resembles`` and ``shared_genes`` have the evidence for the likeliest. ``attrs["notes"]`` has
    the verdict in words.

    Examples
    --------
    >>> from pathloom import example, read_network, read_regulons, read_responses
    >>> network, regulons = read_network(example.SIGNED_NETWORK), read_regulons(example.REGULONS)
    >>> responses = read_responses(example.RESPONSES)
    >>> table = upstream(example.CONTRASTS, network, regulons, responses=responses)
    >>> table.query("stands_out").protein.tolist()
    ['EGFR', 'FZD1']
    """
    found = _ask("upstream", values, network, regulons, candidates, responses, parameters)
    table: pd.DataFrame = found["upstream"]
    table.attrs["notes"] = found.notes
    return table


def _ask(
    kind: str,
    values: Any,
    network: Network | Knowledge,
    regulons: Regulons | str | None,
    candidates: Any,
    responses: Responses | str | None,
    request: dict[str, Any],
) -> Any:
    datasets = {"regulons": regulons, "responses": responses}
    given = {name: each for name, each in datasets.items() if each is not None}
    if isinstance(network, Knowledge):
        knowledge = network
        for name in (name for name, each in given.items() if not isinstance(each, str)):
            raise InputError(f"With a Knowledge, load the {name} and give their name.")
    else:
        knowledge = Knowledge.of(network)
        for name, each in given.items():
            knowledge.source.hold(Given.of(name, name, each))
        given = {name: name for name in given}
    offered = None if candidates is None else list(as_values(candidates, "candidates"))
    return analyse(kind, knowledge, values=values, candidates=offered, **given, **request)
