"""The cheapest simple paths from any source to any target, in order.

The paths found so far form a trie. As in Yen's algorithm, each node of the trie stands for the
paths that share its prefix and then take a new arc, and the next path is the best among those.
Here a node waits in a queue under a lower bound, and is solved only when it comes to the front.
Nearly always its next sidetrack is the answer. When that runs into the prefix, two searches take
turns with growing effort: A* onward from the prefix, which finds a short way round, and Dijkstra
back from the targets, which sees at once that the prefix has cut them off. So a node never costs
more than a constant number of full searches for each path that it yields.
"""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.dijkstra import HOP, NEVER, Search, advance, begin, frontier, last_step
from pathloom.kernels.heap import pop, precedes, push, replace_least, wide
from pathloom.kernels.links import Graph
from pathloom.kernels.sidetracks import Sidetracks, find_row, no_sidetracks, sorted_row
from pathloom.model.network import Ints, Mask
from pathloom.runtime.progress import announce

# Columns of the trie. A route has the first three. COST and TIE count from the source.
# All sidetracks before CURSOR are spent. Children taken out of that order are strays, listed
# through STRAY and NEXT_STRAY.
COST, TIE, PROTEIN, PARENT, CURSOR, STRAY, NEXT_STRAY, EFFORT = range(8)
# Further columns of the A* search's table of proteins. SEEN and BARRED hold a turn's number.
SEEN, BARRED = 5, 6
FIRST_EFFORT = 8
# The search back from the targets clears an entry for every protein. This many cost one step.
CLEARED_PER_STEP = 128


class Question(NamedTuple):
    forward: Graph
    backward: Graph
    sources: Ints
    targets: Ints
    # Proteins that no path may enter.
    closed: Mask
    # Whether a path may go on from a protein, if it is a target.
    passable: Mask
    # After this many paths, only those that tie with the last are wanted.
    k: int
    most_paths: int
    most_steps: int


def cheapest_simple_paths(question: Question) -> tuple[Ints, Ints, Ints]:
    """Steps, starts and fixed-point costs: path ``i`` is ``steps[starts[i]:starts[i + 1]]``.

    Stops at ``most_paths``, or with the path that takes the steps past ``most_steps``.
    """
    # Cheap paths stay near the targets, so a small part of the search back from them may do.
    tree = begin(question.backward, question.targets, question.closed)
    first_arc, _ = frontier(begin(question.forward, question.sources, np.zeros_like(tree.goals)))
    effort = 3000 + question.k // 4
    while True:
        announce("Finding paths")
        advance(question.backward, tree, effort, NEVER)
        # Below this cost and tie, every path is within the tree after its first arc.
        cost, tie = frontier(tree)
        horizon = min(cost + first_arc, NEVER), tie + HOP
        sidetracks = no_sidetracks(question.forward, reach=horizon[0])
        steps, starts, costs, finished = _enumerate(question, tree, sidetracks, *horizon)
        if finished:
            return steps, starts, costs
        effort *= 3


@kernel
def _enumerate(
    question: Question, tree: Search, sidetracks: Sidetracks, horizon_cost: int, horizon_tie: int
) -> tuple[Ints, Ints, Ints, bool]:
    """The paths that are certain given this much of the tree, and whether they are all needed."""
    forward, passable = question.forward, question.passable
    rows, runs = sidetracks.rows, sidetracks.runs
    count = len(passable)
    visits = np.zeros((count, 7), np.int64)
    visit_heap, route = np.empty((count, 3), np.int64), np.empty((count, 3), np.int64)
    trie: Ints = np.empty((len(question.sources) + 4 * question.k, 8), np.int64)
    queue: Ints = np.empty((len(trie), 3), np.int64)
    ends = np.empty(question.most_paths, np.int64)
    starts = np.zeros(question.most_paths + 1, np.int64)
    nodes = queued = found = turn = wide(0)
    for source in question.sources:
        _add_node(trie, nodes, wide(-1), wide(0), wide(0), wide(source))
        queued = push(queue, queued, wide(0), wide(0), nodes)
        nodes += 1

    dearest = NEVER - 1
    while queued and found < question.most_paths and starts[found] <= question.most_steps:
        cost, tie, node = queue[0, 0], queue[0, 1], queue[0, 2]
        if cost > dearest or not precedes(cost, tie, horizon_cost, horizon_tie):
            break
        turn += 1
        depth = _mark_prefix(trie, node, visits, turn)
        new_cost, new_tie, length = _search_onward(
            forward, tree, sidetracks, trie, node, visits, turn, visit_heap, route
        )
        if not length and new_cost < NEVER and trie[node, EFFORT] * CLEARED_PER_STEP >= count:
            back_cost, back_tie, length = _search_back(question, sidetracks, trie, node, route)
            if length or precedes(new_cost, new_tie, back_cost, back_tie):
                new_cost, new_tie = back_cost, back_tie
        if not length:
            trie[node, EFFORT] *= 4
        if precedes(cost, tie, new_cost, new_tie) or not length:
            if new_cost >= NEVER:
                queued = pop(queue, queued)
            elif precedes(cost, tie, new_cost, new_tie):
                replace_least(queue, queued, new_cost, new_tie, node)
            continue

        if nodes + length > len(trie):
            trie, queue = _grown(trie, nodes + length), _grown(queue, nodes + length)
        queued = pop(queue, queued)
        for step in range(length + passable[route[length - 1, PROTEIN]]):
            protein = trie[node, PROTEIN]
            row = sorted_row(runs, protein, trie[node, CURSOR])
            if row < 0:
                row = find_row(forward, tree, sidetracks, protein, trie[node, CURSOR])
            if step < length:
                child = route[step, PROTEIN]
                _add_node(trie, nodes, node, route[step, COST], route[step, TIE], child)
                if rows[row, PROTEIN] == child:
                    trie[node, CURSOR] += 1
                    row = sorted_row(runs, protein, trie[node, CURSOR])
                    if row < 0:
                        row = find_row(forward, tree, sidetracks, protein, trie[node, CURSOR])
                else:
                    trie[nodes, NEXT_STRAY], trie[node, STRAY] = trie[node, STRAY], nodes
                nodes += 1
            if row:
                bound, bound_tie = trie[node, COST] + rows[row, 0], trie[node, TIE] + rows[row, 1]
                queued = push(queue, queued, bound, bound_tie, node)
            node = nodes - 1
        ends[found] = nodes - 1
        starts[found + 1] = starts[found] + depth + length
        found += 1
        if found == question.k:
            dearest = cost

    finished = (
        horizon_cost > dearest
        or found == question.most_paths
        or starts[found] > question.most_steps
    )
    steps, costs = _spell_out(trie, ends[:found], starts)
    return steps, starts[: found + 1], costs, finished


@kernel
def _mark_prefix(trie: Ints, node: int, visits: Ints, turn: int) -> int:
    """Mark the node's prefix as seen and its strays as barred. Return the prefix's length."""
    stray = trie[node, STRAY]
    while stray >= 0:
        visits[trie[stray, PROTEIN], BARRED] = turn
        stray = trie[stray, NEXT_STRAY]
    depth = 0
    while node >= 0:
        visits[trie[node, PROTEIN], SEEN] = turn
        node = trie[node, PARENT]
        depth += 1
    return depth


@kernel
def _search_onward(
    forward: Graph,
    tree: Search,
    sidetracks: Sidetracks,
    trie: Ints,
    node: int,
    visits: Ints,
    turn: int,
    heap: Ints,
    route: Ints,
) -> tuple[int, int, int]:
    """A* from the node's protein, until the tree offers a way on that avoids the prefix.

    Returns the best path's cost and tie, and the length of its rest, which is written to
    ``route``. If the node's effort runs out, the length is 0 and the others are a lower bound.
    """
    rows, runs, previous = sidetracks.rows, sidetracks.runs, tree.previous
    root = trie[node, PROTEIN]
    visits[root, COST], visits[root, TIE] = trie[node, COST], trie[node, TIE]
    visits[root, CURSOR] = trie[node, CURSOR]
    size, tail, head = wide(0), root, wide(-1)
    for effort in range(trie[node, EFFORT], -1, -1):
        for protein in (tail, head):
            if protein >= 0:
                row = sorted_row(runs, protein, visits[protein, CURSOR])
                if row < 0:
                    row = find_row(forward, tree, sidetracks, protein, visits[protein, CURSOR])
                if row:
                    cost = visits[protein, COST] + rows[row, COST]
                    size = push(heap, size, cost, visits[protein, TIE] + rows[row, TIE], protein)
        if not size or not effort:
            break
        size = pop(heap, size)
        cost, tie, tail = heap[size, 0], heap[size, 1], heap[size, 2]
        head = rows[sorted_row(runs, tail, visits[tail, CURSOR]), PROTEIN]
        visits[tail, CURSOR] += 1
        if visits[head, SEEN] == turn or (tail == root and visits[head, BARRED] == turn):
            if tail == root and visits[root, CURSOR] == trie[node, CURSOR] + 1:
                trie[node, CURSOR] += 1
            head = -1
            continue
        # A protein seen in this search leads into the prefix too, or the search would be over.
        onward = previous[head]
        while onward >= 0 and visits[onward, SEEN] != turn:
            onward = previous[onward]
        if onward < 0:
            length = _write_detour(visits, root, tail, route)
            return cost, tie, _write_tree_path(tree, head, cost, tie, route, length)
        visits[head, COST], visits[head, TIE] = cost - tree.cost[head], tie - tree.tie[head]
        visits[head, PARENT], visits[head, CURSOR], visits[head, SEEN] = tail, 0, turn
    return (heap[0, 0], heap[0, 1], 0) if size else (NEVER, 0, 0)


@kernel
def _search_back(
    question: Question, sidetracks: Sidetracks, trie: Ints, node: int, route: Ints
) -> tuple[int, int, int]:
    """As ``_search_onward``, by a new search from the targets in which the prefix is closed."""
    closed, barred = question.closed.copy(), np.zeros(len(question.closed), np.bool_)
    ancestor = node
    while ancestor >= 0:
        closed[trie[ancestor, PROTEIN]] = True
        ancestor = trie[ancestor, PARENT]
    stray = trie[node, STRAY]
    while stray >= 0:
        barred[trie[stray, PROTEIN]] = True
        stray = trie[stray, NEXT_STRAY]
    for rank in range(trie[node, CURSOR]):
        row = sorted_row(sidetracks.runs, trie[node, PROTEIN], rank)
        barred[sidetracks.rows[row, PROTEIN]] = True
    search = begin(question.backward, question.targets, closed)
    advance(question.backward, search, trie[node, EFFORT], wide(NEVER))
    cost, tie, head = last_step(question.forward, search, trie[node, PROTEIN], barred)
    cost, tie = cost + trie[node, COST], tie + trie[node, TIE]
    if head < 0:
        return cost, tie, 0
    return cost, tie, _write_tree_path(search, head, cost, tie, route, wide(0))


@kernel
def _write_detour(visits: Ints, root: int, last: int, route: Ints) -> int:
    length, protein = 0, last
    while protein != root:
        length, protein = length + 1, visits[protein, PARENT]
    for step in range(length - 1, -1, -1):
        route[step, COST], route[step, TIE] = visits[last, COST], visits[last, TIE]
        route[step, PROTEIN], last = last, visits[last, PARENT]
    return length


@kernel
def _write_tree_path(
    tree: Search, protein: int, cost: int, tie: int, route: Ints, length: int
) -> int:
    while protein >= 0:
        route[length, COST] = cost - tree.cost[protein]
        route[length, TIE] = tie - tree.tie[protein]
        route[length, PROTEIN] = protein
        length, protein = length + 1, tree.previous[protein]
    return length


@kernel
def _add_node(trie: Ints, node: int, parent: int, cost: int, tie: int, protein: int) -> None:
    trie[node, COST], trie[node, TIE], trie[node, PROTEIN] = cost, tie, protein
    trie[node, PARENT], trie[node, CURSOR], trie[node, EFFORT] = parent, 0, FIRST_EFFORT
    trie[node, STRAY] = -1


@kernel
def _grown(table: Ints, needed: int) -> Ints:
    larger = np.empty((2 * needed, table.shape[1]), np.int64)
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            larger[row, column] = table[row, column]
    return larger


@kernel
def _spell_out(trie: Ints, ends: Ints, starts: Ints) -> tuple[Ints, Ints]:
    steps, costs = np.empty(starts[len(ends)], np.int32), np.empty(len(ends), np.int64)
    for path in range(len(ends)):
        node = ends[path]
        costs[path] = trie[node, COST]
        for step in range(starts[path + 1] - 1, starts[path] - 1, -1):
            steps[step], node = trie[node, PROTEIN], trie[node, PARENT]
    return steps, costs
