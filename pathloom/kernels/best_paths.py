"""The best routes between two sets of proteins: for every pair, or for the nearest pair."""

from typing import NamedTuple

import numpy as np

from pathloom.errors import LimitError
from pathloom.kernels.compiling import kernel
from pathloom.kernels.dijkstra import NEVER, Search, advance, begin, last_step
from pathloom.kernels.heap import wide
from pathloom.kernels.links import Graph, backward_graph, forward_graph
from pathloom.kernels.meeting import UNPROVED, label_around, meet
from pathloom.model.network import Ints, Network, frozen
from pathloom.runtime.progress import announce

MOST_STEPS = 50_000_000
# With more pairs than this, a whole search from each origin is cheaper than a meeting for each.
MOST_MEETINGS = 20_000
# About what meeting costs, in steps of a search: for each goal, and for each pair.
EFFORT_PER_GOAL = 300
EFFORT_PER_PAIR = 10
# How far the searches from both ends go, in each round.
MEETING_EFFORTS = (100, 400, 1600, 6400)


class Routes(NamedTuple):
    """The best route of each pair. The tables have a row per source and a column per target.

    ``cost`` is ``NEVER`` where there is no route, and from a protein to itself. A route is
    ``length`` proteins of ``steps``, from ``first``.
    """

    cost: Ints
    tie: Ints
    first: Ints
    length: Ints
    steps: Ints

    def paths(self, sources: Ints, targets: Ints) -> tuple[Ints, Ints, Ints]:
        """Steps, starts and costs of the routes at these rows and columns, best first."""
        order = np.lexsort((self.tie[sources, targets], self.cost[sources, targets]))
        pairs = sources[order], targets[order]
        lengths = self.length[pairs]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        shifts = np.repeat(self.first[pairs] - starts[:-1], lengths)
        return self.steps[np.arange(starts[-1]) + shifts], starts, self.cost[pairs]


def all_routes(network: Network, sources: Ints, targets: Ints, most_pairs: int) -> Routes:
    """One search from each protein of the smaller set, which stops once the other set is known.

    A search that grows dear is broken off, and the pairs that it leaves meet in the middle.
    """
    if len(sources) * len(targets) > most_pairs:
        raise LimitError(
            f"{len(sources):,} sources and {len(targets):,} targets make over {most_pairs:,} "
            "pairs, the most that this method takes. Give fewer, or use pathlinker."
        )
    pairs = _Pairs(network, sources, targets)
    if pairs.cost.size <= MOST_MEETINGS:
        origins, goals = pairs.cost.shape
        pairs.search(goals * (EFFORT_PER_GOAL // max(origins, 1) + EFFORT_PER_PAIR))
        for effort in MEETING_EFFORTS:
            pairs.meet(effort)
    pairs.search(NEVER)
    return pairs.routes()


class _Pairs:
    """The routes found so far, with a row for each origin and a column for each goal."""

    def __init__(self, network: Network, sources: Ints, targets: Ints) -> None:
        self.reverse = len(targets) < len(sources)
        sides = [(forward_graph(network), sources), (backward_graph(network), targets)]
        if self.reverse:
            sides.reverse()
        (self.graph, self.origins), (self.opposite, self.goals) = sides
        self.tables = np.zeros((4, len(self.origins), len(self.goals)), np.int64)
        self.cost, self.tie, self.first, self.length = self.tables
        self.cost[:] = UNPROVED
        self.steps: list[Ints] = [np.empty(0, np.int32)]
        self.step_count = 0

    def search(self, effort: int) -> None:
        """Search from each origin that has pairs left, with about this much effort."""
        for row in self._rows_left():
            announce("Finding shortest paths", row / len(self.origins))
            origin, cost, tie = self.origins[row : row + 1], self.cost[row], self.tie[row]
            search, before = _reach_goals(
                self.graph, self.opposite, origin, self.goals, cost, tie, effort
            )
            length = np.empty(len(before), np.int64)
            first = self._reserve(_measure(search.previous, before, length))
            np.copyto(self.first[row], first + length.cumsum() - length, where=before >= 0)
            self.length[row] += length
            self.steps.append(_trace(search.previous, before, self.goals, length, self.reverse))

    def meet(self, effort: int) -> None:
        """Search this far from both ends of each pair that is left."""
        around = {}
        for row in self._rows_left():
            labels, row_of = label_around(self.graph, self.origins[row : row + 1], effort)
            # The copy frees a table that has room for every protein.
            around[row] = labels.copy(), row_of
        left = self.cost == UNPROVED
        for column in np.flatnonzero(left.any(axis=0)).tolist():
            announce("Finding shortest paths")
            goal = label_around(self.opposite, self.goals[column : column + 1], effort)
            for row in np.flatnonzero(left[:, column]).tolist():
                ends = (*goal, *around[row]) if self.reverse else (*around[row], *goal)
                cost, tie, route = meet(*ends)
                if cost != UNPROVED:
                    self.tables[:, row, column] = cost, tie, self._reserve(len(route)), len(route)
                    self.steps.append(route)

    def routes(self) -> Routes:
        cost, tie, first, length = (table.T if self.reverse else table for table in self.tables)
        return Routes(cost, tie, first, length, np.concatenate(self.steps))

    def _rows_left(self) -> list[int]:
        return np.flatnonzero((self.cost == UNPROVED).any(axis=1)).tolist()

    def _reserve(self, count: int) -> int:
        """Count these steps against the limit, and return where they will start."""
        self.step_count += count
        if self.step_count > MOST_STEPS:
            raise LimitError(
                f"The shortest paths have over {MOST_STEPS:,} steps in all. "
                "Give fewer sources or targets."
            )
        return self.step_count - count


def warm_up() -> None:
    """No search on a tiny network grows dear enough for a meeting."""
    network = Network.from_arcs([("A", "B", 0.5)])
    _Pairs(network, frozen([0], np.int32), frozen([1], np.int32)).meet(1)


@kernel
def nearest_route(graph: Graph, origins: Ints, goals: Ints, reach: int) -> tuple[int, int, Ints]:
    """The cost, tie and proteins (goal first) of the best route from any origin to any goal.

    The two sets have no protein in common. The cost is ``NEVER`` if no route is within ``reach``.
    """
    search = begin(graph, origins, np.zeros(len(graph.start) - 1, np.bool_))
    for goal in goals:
        search.goals[goal] = True
    protein = advance(graph, search, wide(NEVER), reach)
    route = np.empty(len(search.goals), np.int32)
    if protein < 0:
        return NEVER, 0, route[:0]
    cost, tie, length = search.cost[protein], search.tie[protein], 0
    while protein >= 0:
        route[length] = protein
        length, protein = length + 1, search.previous[protein]
    return cost, tie, route[:length]


@kernel
def _reach_goals(
    graph: Graph, opposite: Graph, origin: Ints, goals: Ints, cost: Ints, tie: Ints, budget: int
) -> tuple[Search, Ints]:
    """Fill in the cost and tie of each unproved goal that a search within the budget proves.

    Returns the search, and the protein before each of those goals. It is -1 for the others.
    """
    nowhere = np.zeros(len(graph.start) - 1, np.bool_)
    search = begin(graph, origin, nowhere)
    before = np.empty(len(goals), np.int32)
    effort = 64
    for column in range(len(goals)):
        goal = wide(goals[column])
        before[column] = -1
        if goal == origin[0]:
            cost[column] = NEVER
        while cost[column] == UNPROVED:
            if search.settled[goal]:
                cost[column], tie[column] = search.cost[goal], search.tie[goal]
                before[column] = search.previous[goal]
                break
            least, least_tie, before[column] = last_step(opposite, search, goal, nowhere)
            if before[column] >= 0 or least == NEVER:
                cost[column], tie[column] = least, least_tie
            elif budget <= 0:
                break
            else:
                advance(graph, search, min(effort, budget), wide(NEVER))
                budget -= effort
                effort += effort // 4
    return search, before


@kernel
def _measure(previous: Ints, before: Ints, length: Ints) -> int:
    total = 0
    for column in range(len(before)):
        protein = before[column]
        length[column] = protein >= 0
        while protein >= 0:
            length[column] += 1
            protein = previous[protein]
        total += length[column]
    return total


@kernel
def _trace(previous: Ints, before: Ints, goals: Ints, length: Ints, goal_first: bool) -> Ints:
    total = 0
    for count in length:
        total += count
    steps, first = np.empty(total, np.int32), 0
    for column in range(len(goals)):
        protein = goals[column]
        for step in range(length[column]):
            steps[first + (step if goal_first else length[column] - 1 - step)] = protein
            protein = previous[protein] if step else before[column]
        first += length[column]
    return steps
