"""Which targets a result reaches only through a given protein or interaction."""

from collections.abc import Sequence

import numpy as np

from pathloom.analysis.paths_through import reached_targets
from pathloom.model.network import Network
from pathloom.model.pairs import ENDS
from pathloom.result import Result


class Dependence:
    """A result as a network. An edge with no stated direction can be passed either way.

    >>> from pathloom import run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "U", 0.9)])
    >>> dependence = Dependence(run("pathlinker", network, ["R"], ["T", "U"]))
    >>> dependence.lost_without(["A"]), dependence.lost_without(["U", "R"])
    (['T'], ['U'])
    """

    def __init__(self, result: Result) -> None:
        own = Network.from_table(result.edges[[*ENDS, "directed"]].assign(confidence=0.1, cost=1))
        self._network, self._sources = own, own.mask(result.sources)
        self._reached = reached_targets(own, self._sources, own.mask(result.targets))

    def lost_without(self, subject: Sequence[str]) -> list[str]:
        """The other targets that lose their route without one protein, or the pair of two."""
        network, targets = self._network, self._reached
        if not targets.any():
            return []
        named = network.mask(subject)
        if len(subject) == 1:
            rest, targets = network.restrict(~named), targets & ~named
        else:
            rest = network.restrict(arcs=~(named[network.tails] & named[network.heads]))
        lost = targets & ~reached_targets(rest, self._sources, targets)
        return sorted(network.ids[np.flatnonzero(lost)])
