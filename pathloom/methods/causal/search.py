"""Runs of annealing, and the answers that they meet."""

import numpy as np

from pathloom.methods.causal.annealing import NO_LIMIT, Workspace, anneal
from pathloom.methods.causal.states import ROOT, Graph
from pathloom.model.network import Mask
from pathloom.runtime.progress import announce

SAMPLES_PER_RUN = 25
MOVES_PER_PRIZE, FEWEST_MOVES, MOST_MOVES = 10, 400, 1500
REPAIR_MOVES = 50


class Search:
    """Keeps every distinct answer that a run has sampled, as a mask over the nodes."""

    def __init__(self, graph: Graph, step: int, seed: int) -> None:
        self.graph, self.step = graph, step
        self._prizes = np.flatnonzero(graph.weight < 0)
        count = len(graph.weight)
        sizes: dict[str, tuple[int, ...]] = dict.fromkeys(Workspace._fields, (count + 1,))
        sizes |= {"heap": (count + 1, 3), "inner_heads": (len(graph.out_nodes),), "counters": (2,)}
        self._space = Workspace(**{name: np.zeros(size, np.int64) for name, size in sizes.items()})
        self._space.counters[0] = seed
        self._empty = np.arange(count) == ROOT
        self.best, self.least = self._empty, 0
        self._weights = {self._empty.tobytes(): 0}

    def explore(self, runs: int) -> None:
        """Two runs in three start afresh, and the others from the best answer so far."""
        moves = int(np.clip(MOVES_PER_PRIZE * len(self._prizes), FEWEST_MOVES, MOST_MOVES))
        for run in range(runs):
            announce("Searching for the mechanism", run / runs)
            self._run(self._empty if 3 * run < 2 * runs else self.best, moves, SAMPLES_PER_RUN)

    def repair(self, chosen: Mask) -> None:
        """Make an answer from nodes that need not be connected."""
        self._run(chosen | self._empty, REPAIR_MOVES, 1)

    def answers(self, slack: float) -> Mask:
        """The answers that weigh at most ``slack`` more than the best."""
        near = [key for key, weight in self._weights.items() if weight <= self.least + slack]
        return np.frombuffer(b"".join(near), bool).reshape(len(near), -1)

    def _run(self, start: Mask, moves: int, samples: int) -> None:
        if not len(self._prizes):
            return
        answers, weights = np.zeros((samples + 1, len(start)), bool), np.full(samples + 1, NO_LIMIT)
        members = np.flatnonzero(start)
        current = np.resize(members, len(start))
        state = self._prizes, current, len(members)
        anneal(self.graph, self._space, *state, self.step, moves, answers, weights)
        self._weights |= zip(map(np.ndarray.tobytes, answers), weights.tolist(), strict=True)
        if weights[0] < self.least:
            self.best, self.least = answers[0], int(weights[0])
