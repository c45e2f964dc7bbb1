"""Which of an account's proteins are drawn inside a complex."""

from collections import Counter, defaultdict

import numpy as np

from pathloom.methods.cascade.cast import Cast
from pathloom.model.network import Ints, Network, per_network
from pathloom.model.nodes import members_of


class Boxes:
    """A complex is shown if it was chosen, or if all of its three or more members were.

    It then takes over its members' steps. A member stays apart if it is a source or a target, if
    it inhibits the complex, if it is in two of those shown, or if its step is not the box's.
    """

    def __init__(self, cast: Cast, targets: set[int]) -> None:
        steps = cast.walks.steps
        self._network = network = steps.network.original
        self._evidence = steps.evidence
        members, nodes = members_of(network), cast.nodes
        shown = [node for node in sorted(nodes) if node in members]
        free = nodes.difference(cast.terminals, *(members[node].tolist() for node in shown))
        whole = {each for node in free for each in _complexes_of(network).get(node, ())}
        for node in sorted(whole - nodes, key=lambda node: (-len(members[node]), node)):
            if len(members[node]) > 2 and free.issuperset(members[node].tolist()):
                free.difference_update(members[node].tolist())
                shown.append(node)
        boxes = Counter(member for node in shown for member in members[node].tolist())
        self._box = {
            member: node
            for node in shown
            for member in members[node].tolist()
            if boxes[member] == 1 and member not in cast.terminals
            if steps.membership[network.find_arcs(np.array(member), np.array(node))]
        }
        for arc in [*cast.arcs, *cast.regulators.values()]:
            for member in self._acting_alone(arc):
                del self._box[member]

    @property
    def members(self) -> set[int]:
        return {*self._box, *self._box.values()}

    def drawn_as(self, node: int) -> int:
        return self._box.get(node, node)

    def unclaimed(self, arcs: Ints) -> list[int]:
        """The arcs that may be drawn from and to the boxes. None leads to a box's own member."""
        network, members = self._network, members_of(self._network)
        return [
            arc
            for arc in arcs.tolist()
            if network.heads[arc] not in members.get(self.drawn_as(network.tails[arc]), ())
            and not self._acting_alone(arc)
        ]

    def _acting_alone(self, arc: int) -> list[int]:
        """Those of an arc's ends whose box cannot take it over."""
        tail, head = int(self._network.tails[arc]), int(self._network.heads[arc])
        return [
            member
            for member, other in ((tail, head), (head, tail))
            if self._box.get(member) not in (None, self.drawn_as(other))
            and self._is_not_of_its_box(arc, member, other)
        ]

    def _is_not_of_its_box(self, arc: int, member: int, other: int) -> bool:
        """Whether another of the member's complexes has the step, or its own has the opposite."""
        network, box = self._network, self._box[member]

        def arcs_of(nodes: list[int]) -> Ints:
            ends = np.array(nodes), np.full(len(nodes), other)
            arcs = network.find_arcs(*ends[:: 1 if network.tails[arc] == member else -1])
            return arcs[arcs >= 0]

        fellows = arcs_of([box, *members_of(network)[box].tolist()])
        fellows = fellows[fellows != arc]
        is_opposed = (network.sign[fellows] @ self._evidence[fellows]) * network.sign[arc] < 0
        return bool(is_opposed) or (
            len(arcs_of(_complexes_of(network)[member])) > 0 and not len(arcs_of([box]))
        )


@per_network
def _complexes_of(network: Network) -> dict[int, list[int]]:
    found = defaultdict(list)
    for node, members in members_of(network).items():
        for member in members.tolist():
            found[member].append(node)
    return dict(found)
