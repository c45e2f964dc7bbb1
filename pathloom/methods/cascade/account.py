"""Wire the chosen proteins: with their strong steps, and without shortcuts."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pathloom.methods.cascade.boxes import Boxes
from pathloom.methods.cascade.cast import Cast
from pathloom.methods.cascade.routes import Route
from pathloom.model.network import Floats, Ints
from pathloom.model.nodes import kinds_of

# A step is shown if it has this share of the merit of its tail's best output or its head's best
# input, and the square of that share of the other.
STRONG = 0.55
# Likeness chose the proteins. Between them, a step's merit is divided by this power of it, so that
# evidence counts for more.
UNLIKE = 0.8
# A step is a shortcut if a longer way of its sign has no step below this share of its merit.
STEPWISE, LONGEST_WAY = 0.73, 7
# A step with this weight of evidence yields only to a way whose every step has as much as it has.
ESTABLISHED = 0.8


class Step(NamedTuple):
    """Its ends are those of its ``arc``, or the complexes in which they are drawn."""

    merit: float
    tail: int
    head: int
    arc: int
    sign: int


class Account:
    """The steps that are shown, by their tails and by their heads."""

    def __init__(self, cast: Cast, sources: Ints, targets: Ints) -> None:
        self.walks, self.boxes = cast.walks, Boxes(cast, set(targets.tolist()))
        self.sources, self.targets = set(sources.tolist()), set(targets.tolist())
        self.terminals = self.sources | self.targets
        self.leaving: dict[int, dict[int, Step]] = {}
        self.entering: dict[int, dict[int, Step]] = {}
        for step in self.describe([*cast.arcs, *cast.regulators.values()]):
            self.add(step)

    @property
    def steps(self) -> list[Step]:
        return [step for heads in self.leaving.values() for step in heads.values()]

    def describe(self, arcs: Iterable[int]) -> list[Step]:
        """The best step for each pair of ends among these arcs, the best first."""
        network, chosen = self.walks.steps.network, np.fromiter(arcs, int)
        # Single precision keeps the order of summation from parting equals.
        likeness = self.walks.steps.likeness[chosen] + 0.01
        merit = (self.walks.merit[chosen] / likeness**UNLIKE).astype(np.float32).tolist()
        ends = (
            map(self.boxes.drawn_as, end[chosen].tolist()) for end in (network.tails, network.heads)
        )
        steps = sorted(map(Step, merit, *ends, chosen.tolist(), network.sign[chosen].tolist()))
        best = {(step.tail, step.head): step for step in steps if step.tail != step.head}
        return sorted(best.values(), reverse=True)

    def add(self, step: Step) -> None:
        for node in (step.tail, step.head):
            self.leaving.setdefault(node, {})
            self.entering.setdefault(node, {})
        self.leaving[step.tail][step.head] = self.entering[step.head][step.tail] = step

    def remove(self, step: Step) -> None:
        del self.leaving[step.tail][step.head], self.entering[step.head][step.tail]

    def below(self, node: int) -> set[int]:
        return _reached(node, self.leaving)

    def joined_to(self, node: int) -> set[int]:
        return _reached(node, self.leaving, self.entering)

    def reach(self, weakest: float = 0) -> tuple[set[int], set[int]]:
        """The nodes that a source leads to, and that lead to a target; in each case another."""
        fed, leading = (
            set().union(
                *(_reached(end, side, weakest=weakest) - {end} for end in ends if end in side)
            )
            for ends, side in ((self.sources, self.leaving), (self.targets, self.entering))
        )
        return fed, leading

    def regulators(self) -> set[int]:
        """The nodes that are on no route from a source to a target."""
        fed, leading = self.reach()
        return self.leaving.keys() - self.terminals - (fed & leading)


def wire(account: Account, cast: Cast) -> None:
    """Add each strong step that closes no loop, and drop the weak ones that nothing now needs."""
    among = cast.walks.steps.among(cast.mask(cast.nodes | account.boxes.members))
    possible = account.describe(account.boxes.unclaimed(among))
    best_in: dict[int, float] = {}
    best_out: dict[int, float] = {}
    for step in possible:
        if step.tail not in account.targets:
            best_in.setdefault(step.head, step.merit)
            best_out.setdefault(step.tail, step.merit)

    def is_strong(step: Step) -> bool:
        lesser, greater = sorted((best_in.get(step.head, 0), best_out.get(step.tail, 0)))
        return step.merit >= max(STRONG * lesser, STRONG**2 * greater)

    for step in filter(is_strong, possible):
        if step.tail in account.targets or step.head in account.sources:
            continue
        if step.head in account.leaving[step.tail] or step.tail not in account.below(step.head):
            account.add(step)
    kinds, evidence = kinds_of(cast.walks.steps.network.original), cast.walks.steps.evidence
    for step in sorted(account.steps):
        account.remove(step)
        ways = _ways(account, [step.tail], step.head, STEPWISE * step.merit)
        # An enzyme's making of a molecule is never indirect.
        if kinds[step.head] == "molecule" or not any(
            _explains(way, step, evidence) for way in ways
        ):
            account.add(step)
            if not is_strong(step):
                _drop_unless_needed(account, step)


def _drop_unless_needed(account: Account, step: Step) -> None:
    """A step is needed if without it some protein's way would be lost, or be much weaker."""
    floors = 0, STEPWISE * step.merit
    before = [account.reach(floor) for floor in floors]
    account.remove(step)
    is_joined = step.head in account.joined_to(step.tail)
    if not is_joined or [account.reach(floor) for floor in floors] != before:
        account.add(step)


def _explains(way: list[Step], shortcut: Step, evidence: Floats) -> bool:
    own, weakest = evidence[shortcut.arc], min(evidence[step.arc] for step in way)
    has_its_sign = shortcut.sign in (0, math.prod(step.sign for step in way))
    return has_its_sign and bool(own < ESTABLISHED or weakest >= own)


def _ways(account: Account, route: Route, goal: int, weakest: float) -> Iterator[list[Step]]:
    """Each way on from the end of a route to the goal, by steps that are not too weak."""
    for head, step in account.leaving[route[-1]].items():
        if step.merit < weakest or head in route:
            continue
        if head == goal:
            yield [step]
        elif len(route) < LONGEST_WAY and head not in account.terminals:
            yield from ([step, *rest] for rest in _ways(account, [*route, head], goal, weakest))


def _reached(node: int, *directions: dict[int, dict[int, Step]], weakest: float = 0) -> set[int]:
    seen, waiting = {node}, [node]
    while waiting:
        current = waiting.pop()
        for direction in directions:
            steps = direction.get(current, {}).items()
            new = {other for other, step in steps if step.merit >= weakest} - seen
            seen |= new
            waiting += new
    return seen
