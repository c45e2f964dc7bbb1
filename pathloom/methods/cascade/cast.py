"""Choose the proteins of an account, each on a route or as a regulator of one."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from pathloom.methods.cascade.routes import Route, Router, graph_of
from pathloom.methods.cascade.walkable import Walkable
from pathloom.model.network import Adjacency, Floats, Ints, Mask
from pathloom.model.nodes import kinds_of, members_of

# A new route has no step with less than this share of the merit of the backbone's middle step.
CREDIBLE = 0.28
# What a protein's score loses if one with the same partners, as in a family, is already shown.
REDUNDANT = 2.14


@dataclass
class Cast:
    walks: Walkable
    terminals: set[int]
    # The arcs of the routes that brought the proteins in, and the nodes on them.
    arcs: set[int] = field(default_factory=set)
    on_routes: set[int] = field(default_factory=set)
    # The arc by which each other protein acts on a route, or on another such regulator.
    regulators: dict[int, int] = field(default_factory=dict)

    @property
    def nodes(self) -> set[int]:
        return self.on_routes | self.regulators.keys()

    def size_with(self, more: Route) -> int:
        """A complex counts for each of its members, and a small molecule for nothing."""
        network = self.walks.steps.network.original
        members, kinds = members_of(network), kinds_of(network)
        nodes = {node for node in self.nodes.union(more) if kinds[node] != "molecule"}
        nodes -= self.terminals
        inside = [member for node in nodes & members.keys() for member in members[node].tolist()]
        return len(nodes.difference(members, inside)) + len(inside)

    def has_room(self, more: Route, size: int) -> bool:
        """There is none for a repeat: a gene's second protein, or a complex much like one shown."""
        network, nodes = self.walks.steps.network.original, self.nodes
        members, new = members_of(network), set(more) - nodes
        is_repeat = not {*map(network.label, nodes)}.isdisjoint(map(network.label, new)) or any(
            2 * np.isin(members[one], members[other]).sum() > len(members[one])
            for one in new & members.keys()
            for other in nodes & members.keys()
        )
        return not is_repeat and self.size_with(more) <= size

    def mask(self, nodes: set[int]) -> Mask:
        mask = np.zeros(self.walks.steps.network.protein_count, bool)
        mask[list(nodes)] = True
        return mask

    def along(self, route: Route) -> list[int]:
        tails, heads = np.array(list(pairwise(route))).T
        arcs: list[int] = self.walks.steps.network.find_arcs(tails, heads).tolist()
        return arcs

    def best_arc(
        self, side: Adjacency, node: int, others: set[int], signed: bool = True
    ) -> int | None:
        """A node's best arc to one of the ``others``, or from one, if its reverse is no better."""
        network, merit = self.walks.steps.network, self.walks.merit
        own = slice(*side.start[node : node + 2])
        arcs = side.arcs[own][self.mask(others)[side.neighbours[own]]]
        arcs = arcs[network.sign[arcs] != 0] if signed else arcs
        reverse = network.find_arcs(network.heads[arcs], network.tails[arcs])
        arcs = arcs[(reverse < 0) | (merit[reverse] <= merit[arcs])]
        return int(arcs[merit[arcs].astype(np.float32).argmax()]) if len(arcs) else None

    def add(self, route: Route) -> None:
        self.arcs.update(self.along(route))
        self.on_routes.update(route)
        for node in route:
            self.regulators.pop(node, None)


def choose(cast: Cast, router: Router, ranked: Ints, scores: Floats, size: int) -> None:
    """Join the terminals, and add the best of the ``ranked`` nodes until there are ``size``."""
    for required in router.backbone():
        cast.add(required)
    if not cast.arcs:
        return
    network, merit = cast.walks.steps.network, cast.walks.merit
    weakest = CREDIBLE * float(np.median(merit[list(cast.arcs)]))
    # Among signed steps, a protein that is only known to bind one says too little.
    needs_sign = int(np.count_nonzero(network.sign[list(cast.arcs)])) > len(cast.arcs) / 2
    alike = cast.walks.same_partners(ranked)
    # A small molecule comes only as part of another's route, or between two that are shown.
    is_molecule = kinds_of(network.original)[ranked] == "molecule"
    waiting = ~is_molecule
    while waiting.any() and cast.size_with([]) < size:
        shown = cast.mask(cast.nodes)[ranked]
        worth = scores[ranked] - REDUNDANT * alike[:, shown].max(axis=1, initial=0)
        place = int(np.where(waiting, worth.astype(np.float32), -np.inf).argmax())
        waiting[place], node = False, int(ranked[place])
        if (route := router.through(node)) and cast.has_room(route, size):
            new = [arc for arc in cast.along(route) if arc not in cast.arcs]
            if (merit[new] >= weakest).all():
                cast.add(route)
        effect = cast.best_arc(network.outgoing, node, cast.nodes, needs_sign)
        if effect is not None and node not in cast.nodes and cast.has_room([node], size):
            cast.regulators[node] = effect
    for molecule in ranked[is_molecule].tolist():
        into, onward = (
            cast.best_arc(side, molecule, cast.nodes - ends)
            for side, ends in (
                (network.incoming, router.targets),
                (network.outgoing, router.sources),
            )
        )
        if into is not None and onward is not None and merit[[into, onward]].min() >= weakest:
            cast.arcs |= {into, onward}
            cast.on_routes.add(molecule)
    _join_parts(cast, router)


def _join_parts(cast: Cast, router: Router) -> None:
    network, apart = cast.walks.steps.network, set(cast.on_routes)
    while apart:
        arcs = np.array(sorted({*cast.arcs, *cast.regulators.values()}))
        _, parts = connected_components(graph_of(network, arcs, np.ones(len(arcs))), False)
        part = (parts == parts[min(apart)]) & cast.mask(cast.on_routes)
        rest = cast.mask(cast.on_routes) & ~part
        if rest.any() and (route := router.link(part, rest)):
            cast.add(route)
        else:
            apart.difference_update(np.flatnonzero(part).tolist())
