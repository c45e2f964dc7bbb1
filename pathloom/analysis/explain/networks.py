"""The networks in which a result is explained: the one that was searched, and its own."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from pathloom.knowledge.filters import Restriction, SubgraphOptions, describe_filters
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.network import Network, cost_of
from pathloom.model.pairs import ENDS
from pathloom.result import Result


@lru_cache(1)
def united(*networks: Network) -> Network:
    if len(networks) == 1:
        return networks[0]
    arcs = [
        pd.DataFrame(
            {"tail": each.ids[each.tails], "head": each.ids[each.heads]}
            | {name: getattr(each, name) for name in ("confidence", "cost", "directed")}
        )
        for each in networks
    ]
    return Network.from_table(pd.concat(arcs, ignore_index=True))


def own_network(result: Result) -> Network:
    """A result's edges, each as confident as its score says."""
    scores = np.clip(result.edges["score"].to_numpy(float), 0, 1)
    arcs = result.edges[[*ENDS, "directed"]].assign(confidence=scores, cost=cost_of(scores))
    return Network.from_table(arcs)


def has_partners(network: Network, protein: str) -> bool:
    itself = network.mask([protein])
    return bool((itself[network.tails] | itself[network.heads]).any())


def removing_filter(protein: str, knowledge: Knowledge, symbols: Mapping[str, str]) -> str | None:
    """For a protein that has no interactions left: the filter that took them, in words."""
    if (every := knowledge.restriction) is None:
        return None

    def removes(restriction: Restriction) -> bool:
        whole = restriction.interactome
        is_cut_off = not has_partners(restriction.of_network(whole), protein)
        return not restriction.allows([protein])[0] or (is_cut_off and has_partners(whole, protein))

    described = describe_filters(knowledge.filters.recorded(), symbols)
    for name, words in described.items():
        alone = SubgraphOptions(**every.options.model_dump(include={name, "samples"}))
        seen = every.observations if name == "observations" else None
        if removes(replace(every, options=alone, observations=seen)):
            return f"this filter removed it, or all its interactions: {words}"
    together = "; ".join(described.values())
    return (
        f"these filters together removed all its interactions: {together}"
        if removes(every)
        else None
    )
