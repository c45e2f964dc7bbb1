"""Grow an account protein by protein, each on a route or as a regulator, and then tidy it."""

import math
import statistics
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pathloom.methods.cascade.routes import Route, Router
from pathloom.methods.cascade.steps import Steps
from pathloom.model.network import Ints, Mask

# A protein's route may bring in this many proteins that have not had their turn.
MOST_BRIDGES = 1
# A new route has no step with less than this share of the merit of the backbone's middle step.
CREDIBLE = 0.25
# A regulator joins a route if it has an input with this many times that least merit.
FED = 3.0
# A protein is a regulator if its effect on an earlier protein is this many times its next step,
# or if its effect on any is this many times its own input.
FEEDBACK, SIDE_INPUT = 1.3, 3.3
# A step is dropped if both of its ends have another with this many times its merit.
OUTDONE = 2.0
# A step is a shortcut if a longer way has no step below this share of its merit.
STEPWISE, LONGEST_WAY = 0.8, 7
# A step that both networks state is seldom a shortcut. It yields only to a way of a few such
# steps that has this share of its merit, or to any way that has the second share.
FEW_STEPS, CONFIRMED_WAY, ANY_WAY = 3, 0.9, 1.5


class Step(NamedTuple):
    merit: float
    tail: int
    head: int
    arc: int
    sign: int


class Account:
    """The steps on routes, by their tails and by their heads; and the regulators' steps."""

    def __init__(self, steps: Steps, sources: Ints, targets: Ints) -> None:
        self.steps = steps
        self.sources, self.targets = set(sources.tolist()), set(targets.tolist())
        self.terminals = self.sources | self.targets
        self.leaving: dict[int, dict[int, Step]] = {}
        self.entering: dict[int, dict[int, Step]] = {}
        self.regulators: dict[int, Step] = {}

    @property
    def size(self) -> int:
        return len(self.leaving.keys() - self.terminals) + len(self.regulators)

    @property
    def on_routes(self) -> list[Step]:
        return [step for heads in self.leaving.values() for step in heads.values()]

    def mask(self, proteins: set[int] | None = None) -> Mask:
        """True for these proteins, by default for all that are on routes."""
        mask = np.zeros(self.steps.network.protein_count, bool)
        mask[list(self.leaving if proteins is None else proteins)] = True
        return mask

    def describe(self, arcs: Ints) -> list[Step]:
        network = self.steps.network
        # Single precision keeps the order of summation from parting equals.
        merit = self.steps.merit[arcs].astype(np.float32)
        columns = merit, network.tails[arcs], network.heads[arcs], arcs, network.sign[arcs]
        return list(map(Step, *(column.tolist() for column in columns)))

    def along(self, route: Route) -> list[Step]:
        tails, heads = np.array(list(pairwise(route))).T
        return self.describe(self.steps.network.find_arcs(tails, heads))

    def add(self, *steps: Step) -> None:
        for step in steps:
            for protein in (step.tail, step.head):
                self.leaving.setdefault(protein, {})
                self.entering.setdefault(protein, {})
                self.regulators.pop(protein, None)
            self.leaving[step.tail][step.head] = self.entering[step.head][step.tail] = step

    def remove(self, step: Step) -> None:
        del self.leaving[step.tail][step.head], self.entering[step.head][step.tail]

    def below(self, protein: int) -> set[int]:
        return _reached(protein, self.leaving)

    def above(self, protein: int) -> set[int]:
        return _reached(protein, self.entering)

    def joined_to(self, protein: int) -> set[int]:
        return _reached(protein, self.leaving, self.entering)

    def strongest_effect(self, protein: int) -> Step | None:
        """A protein's best step to one that is on a route."""
        network = self.steps.network
        arcs = np.arange(*network.outgoing.start[protein : protein + 2])
        return max(self.describe(arcs[self.mask()[network.heads[arcs]]]), default=None)


def grow(account: Account, router: Router, ranked: Ints, size: int) -> None:
    """Join the terminals, and add the ``ranked`` proteins until there are ``size`` of them."""
    for required in router.backbone():
        account.add(*account.along(required))
    if not account.leaving:
        return
    weakest = CREDIBLE * statistics.median(step.merit for step in account.on_routes)
    for protein in ranked.tolist():
        if account.size >= size:
            break
        route, effect = router.through(protein), account.strongest_effect(protein)
        if route and _has_room(account, route, protein, size):
            steps = account.along(route)
            new = [step for step in steps if step.head not in account.leaving.get(step.tail, ())]
            if (
                all(step.merit >= weakest for step in new)
                and not _acts_from_aside(account, steps, effect)
                and not _would_cycle(account, route)
            ):
                account.add(*new)
        if effect and protein not in account.leaving:
            account.regulators[protein] = effect
    _feed_regulators(account, FED * weakest)
    _add_best_steps(account)
    _drop_outdone_steps(account)
    _drop_shortcuts(account)
    _join_parts(account, router)


def _has_room(account: Account, route: Route, protein: int, size: int) -> bool:
    new = set(route).difference(account.leaving, account.regulators, account.terminals)
    return len(new - {protein}) <= MOST_BRIDGES and account.size + len(new) <= size


def _acts_from_aside(account: Account, route: list[Step], effect: Step | None) -> bool:
    """Whether a protein is better shown by its effect than by this route through it."""
    if effect is None or effect.tail in account.leaving:
        return False
    into, onward = next(pair for pair in pairwise(route) if pair[0].head == effect.tail)
    feeds_back = into.tail in account.below(effect.head) and effect.merit > FEEDBACK * onward.merit
    return feeds_back or effect.merit > SIDE_INPUT * into.merit


def _would_cycle(account: Account, route: Route) -> bool:
    return any(
        not account.below(protein).isdisjoint(route[:place]) for place, protein in enumerate(route)
    )


def _feed_regulators(account: Account, weakest: float) -> None:
    """Give each regulator its best effect, and put it on a route if it has a strong input."""
    network = account.steps.network
    for protein in list(account.regulators):
        effect = account.strongest_effect(protein) or account.regulators[protein]
        account.regulators[protein] = effect
        arcs = network.incoming.arcs[slice(*network.incoming.start[protein : protein + 2])]
        into = max(account.describe(arcs[account.mask()[network.tails[arcs]]]), default=None)
        if (
            into
            and into.merit >= max(weakest, effect.merit / SIDE_INPUT)
            and into.tail not in account.targets | account.below(effect.head)
            and effect.head not in account.sources
        ):
            account.add(into, effect)


def _add_best_steps(account: Account) -> None:
    """Show each protein's best input and best output, even if no best route takes them."""
    best_in: dict[int, float] = {}
    best_out: dict[int, float] = {}
    for step in sorted(account.describe(account.steps.among(account.mask())), reverse=True):
        if step.head in account.sources or step.tail in account.targets:
            continue
        rivals = (
            best_in.setdefault(step.head, step.merit),
            best_out.setdefault(step.tail, step.merit),
        )
        is_best = step.merit == min(rivals) and step.merit * OUTDONE >= max(rivals)
        if is_best and step.tail not in account.below(step.head):
            account.add(step)


def _drop_outdone_steps(account: Account) -> None:
    """Drop the weak steps that a route took only until better ones came."""
    for step in sorted(account.on_routes):
        strong = OUTDONE * step.merit
        tails = {each.tail for each in account.entering[step.head].values() if each.merit > strong}
        heads = {each.head for each in account.leaving[step.tail].values() if each.merit > strong}
        # A step on a cycle through this one cannot take its place.
        if (
            tails
            and heads
            and tails - account.below(step.head)
            and heads - account.above(step.tail)
        ):
            account.remove(step)
            if step.head not in account.joined_to(step.tail):
                account.add(step)


def _drop_shortcuts(account: Account) -> None:
    for step in sorted(account.on_routes):
        account.remove(step)
        ways = _ways(account, [step.tail], step.head, STEPWISE * step.merit)
        if not any(_explains(way, step, account.steps.confirmed) for way in ways):
            account.add(step)


def _ways(account: Account, route: Route, goal: int, weakest: float) -> Iterator[list[Step]]:
    """Each way on from the end of a route to the goal, by steps that are not too weak."""
    for head, step in account.leaving[route[-1]].items():
        if step.merit < weakest or head in route:
            continue
        if head == goal:
            yield [step]
        elif len(route) < LONGEST_WAY and head not in account.terminals:
            yield from ([step, *rest] for rest in _ways(account, [*route, head], goal, weakest))


def _explains(way: list[Step], shortcut: Step, confirmed: Mask) -> bool:
    if math.prod(step.sign for step in way) * shortcut.sign < 0:
        return False
    if not confirmed[shortcut.arc]:
        return True
    is_sure = len(way) <= FEW_STEPS and all(confirmed[step.arc] for step in way)
    return min(way).merit >= (CONFIRMED_WAY if is_sure else ANY_WAY) * shortcut.merit


def _join_parts(account: Account, router: Router) -> None:
    apart = set(account.leaving)
    while apart:
        part = account.joined_to(min(apart))
        rest = account.leaving.keys() - part
        if rest and (route := router.link(account.mask(part), account.mask(rest))):
            account.add(*account.along(route))
        else:
            apart -= part


def _reached(protein: int, *directions: dict[int, dict[int, Step]]) -> set[int]:
    seen, waiting = {protein}, [protein]
    while waiting:
        current = waiting.pop()
        for direction in directions:
            new = direction.get(current, {}).keys() - seen
            seen |= new
            waiting += new
    return seen
