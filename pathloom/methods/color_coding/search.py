"""The best colourful paths of one length: sweeps under a rising ceiling, within a budget."""

from dataclasses import dataclass

import numpy as np

from pathloom.methods.color_coding.astar import (
    PROTEINS,
    Limits,
    Notebook,
    Shortlist,
    Taken,
    Trail,
    sweep,
)
from pathloom.methods.color_coding.colorings import Coloring
from pathloom.methods.color_coding.estimates import (
    Estimates,
    origins,
    table_bytes,
    walk_estimates,
    withheld,
)
from pathloom.methods.color_coding.keys import COST, DEAREST, NEVER, TIE, Arcs, Key
from pathloom.methods.color_coding.rules import Rules, at_most_once
from pathloom.model.network import Ints
from pathloom.runtime.progress import announce

# Estimates are sharpened when the search has done this many times the work that they took.
SHARPEN_AFTER = 3
LEAST_WORK_TO_SHARPEN = 100_000
MOST_SHARPENED_BYTES = 300 * 2**20
MOST_STATES = 1024
# The next ceiling lets in this many deferred prefixes for each that has been extended.
GROWTH = 2
LEAST_FRONTIER, MOST_FRONTIER = 16, 256
LEAST_LEARNT, MOST_LEARNT = 1 << 14, 1 << 20
# Under a cap on overlap most candidates are near copies, so many are fetched at a time.
OVERLAP_CANDIDATES = 500
# The share of the budget kept for finding good paths once the best are out of reach.
RESERVE = 0.1
# How often that last resort may give up on a branch.
SETBACKS = 200
LEAST_PATIENCE = 500
NO_CEILING = (DEAREST, 0)


@dataclass
class Search:
    """Iterative-deepening A* (Korf 1985) that sharpens its estimates where they mislead it.

    An estimate is the cost of a walk, which may pass through a protein twice. When that wastes
    work, the estimates are made again with the worst offender allowed only once (Righini and
    Salani 2008).
    """

    arcs: Arcs
    rules: Rules
    estimates: Estimates
    coloring: Coloring
    length: int
    budget: int
    # No path may cost more, in fixed point.
    most_cost: int = DEAREST
    pretraversed: int = 0

    def __post_init__(self) -> None:
        self.work = 0
        self.exhausted = False
        self._learnt = np.zeros((LEAST_LEARNT, 3), np.int64)
        self._ceiling: Key = (-NEVER, 0)
        self._adopt(self.estimates)

    def best(self, count: int) -> Ints:
        """Rows of cost, tie and proteins for the ``count`` best paths, best first."""
        return self._fetch(count, self._taken([], self.length), fetches_left=1)

    def best_apart(self, count: int, most_shared: int, earlier: list[Ints]) -> Ints:
        """As ``best``, passing over any path that shares more proteins with one chosen before."""
        chosen: list[Ints] = []
        asked = min(OVERLAP_CANDIDATES, count * count)
        while len(chosen) < count:
            avoided = earlier + [row[PROTEINS:] for row in chosen]
            taken = self._taken(avoided, most_shared)
            if (taken.allowance < 0).any():
                break
            candidates = self._fetch(asked, taken, count - len(chosen))
            is_last = not len(candidates) or (len(candidates) < asked and not self.exhausted)
            while len(candidates) and len(chosen) < count:
                chosen.append(candidates[0].copy())
                is_member = np.zeros(len(self.rules.first), bool)
                is_member[candidates[0, PROTEINS:]] = True
                rest = candidates[1:]
                candidates = rest[is_member[rest[:, PROTEINS:]].sum(axis=1) <= most_shared]
            if is_last:
                break
        return np.array(chosen, np.int64).reshape(-1, PROTEINS + self.length)

    def _fetch(self, count: int, taken: Taken, fetches_left: int) -> Ints:
        shortlist = Shortlist(np.full((count, PROTEINS + self.length), NEVER), np.arange(count))
        self._extended = 0
        if not self.exhausted:
            self._deepen(shortlist, taken)
        if self.exhausted:
            ration = max(self.budget - self.work, 0) // fetches_left
            until, patience = self.work + ration, max(ration // SETBACKS, LEAST_PATIENCE)
            self._sweep(shortlist, taken, self.coloring.trials, NO_CEILING, until, patience)
        paths = shortlist.paths[shortlist.order]
        return paths[paths[:, COST] < NEVER]

    def _deepen(self, shortlist: Shortlist, taken: Taken) -> None:
        """Raise the ceiling until the shortlist is full or nothing is left above it."""
        allowed = int(self.budget * (1 - RESERVE))
        trials = self.coloring.scouts
        while self.work < allowed:
            sharpen_at = self._sharpen_at(trials)
            until = min(allowed, sharpen_at)
            frontier = self._sweep(shortlist, taken, trials, self._ceiling, until, NEVER)
            if self.work > until:
                if sharpen_at < allowed:
                    self._sharpen(allowed - self.work)
                continue
            worst = shortlist.paths[shortlist.order[-1]]
            if worst[COST] < NEVER:
                self._ceiling = int(worst[COST]), int(worst[TIE])
            elif self._ceiling < NO_CEILING:
                top = (-int(frontier[0, COST]), -int(frontier[0, TIE])) if len(frontier) else None
                self._ceiling = top or NO_CEILING
                continue
            if trials == self.coloring.trials:
                return
            trials = self.coloring.trials
        # The reserve stays whole, however far the last estimates overran.
        self.work, self.exhausted = allowed, True

    def _sweep(
        self,
        shortlist: Shortlist,
        taken: Taken,
        trials: int,
        ceiling: Key,
        until: int,
        patience: int,
    ) -> Ints:
        """Sweep under some colourings until the work reaches ``until``. Returns the frontier."""
        wanted = max(self._extended * GROWTH, LEAST_FRONTIER)
        halvings = (wanted // MOST_FRONTIER).bit_length()
        if len(self._learnt) < min(2 * self._extended, MOST_LEARNT):
            # Each entry stays where its hash points, whatever the new bits of that are.
            self._learnt = np.concatenate([self._learnt] * 4)
        frontier, deferred = np.empty((wanted >> halvings, 3), np.int64), 0
        notebook = Notebook(self._learnt, frontier, (1 << halvings) - 1, self._clashes)
        trail = Trail.empty(self.length, self.arcs, self.coloring.color_count, taken)
        for first_trial, colorings in self.coloring.batches(trials):
            announce(f"Searching paths of {self.length} proteins")
            limits = Limits(ceiling, (self.most_cost, NEVER), until - self.work, patience)
            work, extended, deferred = sweep(
                self.arcs,
                self.rules,
                self._in_use,
                self._origins,
                colorings,
                first_trial,
                taken,
                limits,
                trail,
                shortlist,
                notebook,
                deferred,
            )
            self.work += work + colorings.size // 4
            self._extended += extended
            if self.work > until:
                break
        return frontier[:deferred]

    def _adopt(self, estimates: Estimates) -> None:
        self.estimates = estimates
        self._in_use = withheld(estimates, self.length, self.pretraversed)
        self._origins = origins(self._in_use, self.rules, self.length)
        self._clashes = np.zeros(len(self.rules.first), np.int64)
        self._adopted_at = self.work
        self._extended = 0
        self._is_sharpest = (
            not estimates.work
            or 2 * len(self.rules.after) > MOST_STATES
            or 2 * table_bytes(self.rules, self.length) > MOST_SHARPENED_BYTES
        )

    def _sharpen_at(self, trials: int) -> int:
        if self._is_sharpest or trials > self.coloring.scouts:
            return NEVER
        return self._adopted_at + max(SHARPEN_AFTER * self.estimates.work, LEAST_WORK_TO_SHARPEN)

    def _sharpen(self, work_left: int) -> None:
        kinds = self.coloring.kinds
        clashes = np.bincount(kinds, self._clashes)
        # Twice the states take about twice the work, and the search needs some left to use them.
        if not clashes.any() or 3 * self.estimates.work > work_left:
            self._is_sharpest = True
            return
        self.rules = at_most_once(self.rules, kinds == clashes.argmax())
        del self.estimates, self._in_use
        estimates = walk_estimates(self.arcs, self.rules, self.length)
        self.work += estimates.work
        self._adopt(estimates)

    def _taken(self, paths: list[Ints], most_shared: int) -> Taken:
        count = len(self.rules.first)
        proteins = np.concatenate([np.empty(0, np.int64), *paths])
        numbers = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        allowance = np.full(len(paths), most_shared)
        targets = np.flatnonzero(self.rules.ends.any(axis=0))
        if len(targets) == 1:
            # It will be shared in the end, and charging it now cuts hopeless branches sooner.
            allowance[numbers[proteins == targets[0]]] -= 1
            proteins, numbers = proteins[proteins != targets[0]], numbers[proteins != targets[0]]
        start = np.zeros(count + 1, np.int64)
        np.cumsum(np.bincount(proteins, minlength=count), out=start[1:])
        return Taken(start, numbers[np.argsort(proteins)], allowance)
