"""Where proteins and pairs lie on the routes from the sources to the targets."""

from dataclasses import dataclass

import numpy as np

from pathloom.kernels.dijkstra import cheapest_routes
from pathloom.kernels.neighbourhoods import NOBODY, SEVERAL, reach
from pathloom.learning.wiring import Features, wiring_of
from pathloom.model.network import Floats, Ints, Mask, Network, per_network
from pathloom.model.pairs import pairs_of
from pathloom.problem import Problem
from pathloom.runtime.reuse import reused

# What a step costs on top of minus the logarithm of its quantile.
HOP_COST = 0.02
# The cost that stands for no route.
FAR = 100.0


@dataclass(frozen=True, eq=False)
class Routes:
    network: Network
    # For each arc, whether a walk from a source to a different target can take it.
    possible: Mask
    # For each protein, by how many hops it is nearer to a source than to a target.
    lead: Ints
    # For each protein, the cost from the nearest source and to the nearest target.
    down: Floats
    up: Floats
    # The arcs of each terminal's cheapest route, with repeats.
    taken: Ints
    terminals: int

    @classmethod
    def of(cls, problem: Problem) -> "Routes":
        network = _by_quantile(problem.network)
        hops_down, source, down, entering = _from_terminals(network, problem.sources, False)
        hops_up, target, up, leaving = _from_terminals(network, problem.targets, True)
        joined = (source != NOBODY) & (target != NOBODY)
        possible = joined & ((source != target) | (source == SEVERAL))

        taken = []
        for via, onward, arcs in (
            (entering, network.tails, entering[problem.targets]),
            (leaving, network.heads, leaving[problem.sources]),
        ):
            while len(arcs):
                taken.append(arcs[arcs >= 0])
                arcs = via[onward[taken[-1]]]
        costs = np.minimum(down, FAR), np.minimum(up, FAR)
        terminals = len(problem.sources) + len(problem.targets)
        return cls(
            problem.network, possible, hops_up - hops_down, *costs, np.concatenate(taken), terminals
        )

    def of_proteins(self) -> Features:
        network, through = self.network, self.down + self.up
        ends = np.concatenate([network.tails[self.taken], network.heads[self.taken]])
        return {
            "cost from sources": self.down,
            "cost to targets": self.up,
            "detour": through - through.min(),
            "cheapest routes": np.bincount(ends, minlength=network.protein_count) / self.terminals,
        }

    def of_pairs(self, pairs: Ints) -> Features:
        network, numbering = _by_quantile(self.network), pairs_of(self.network)
        ends = numbering.lesser[pairs], numbering.greater[pairs]
        through = np.full(len(pairs), 2 * FAR)
        for side, (tails, heads) in enumerate((ends, ends[::-1])):
            arcs = wiring_of(self.network).arcs[side, pairs]
            cost = self.down[tails] + network.cost[arcs] + self.up[heads]
            through = np.where(arcs >= 0, np.minimum(through, cost), through)
        uses = np.bincount(numbering.of_arc[self.taken], minlength=len(numbering.lesser))
        return {
            "detour": through - (self.down + self.up).min(),
            "cheapest routes": uses[pairs] / self.terminals,
        }


@reused
def _from_terminals(
    network: Network, terminals: Ints, reverse: bool
) -> tuple[Ints, Ints, Floats, Ints]:
    """Each protein's hops, the terminal that each arc continues from, and the cheapest routes."""
    adjacency, near_ends = (
        (network.incoming, network.heads) if reverse else (network.outgoing, network.tails)
    )
    hops, terminal = reach(*adjacency[:2], np.array(terminals, np.int32))
    return hops, terminal.take(near_ends), *cheapest_routes(network, terminals, reverse)


@per_network
def _by_quantile(network: Network) -> Network:
    wiring = wiring_of(network)
    quantile = wiring.quantile[wiring.pairs.of_arc]
    return network.reweighted(quantile, HOP_COST - np.log(quantile))
