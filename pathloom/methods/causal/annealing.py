"""Simulated annealing over sets of nodes: disturb the answer, reconnect its prizes, prune it."""

import math
from typing import NamedTuple

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, push, wide
from pathloom.methods.causal.states import ROOT, Graph
from pathloom.model.network import Ints, Mask

# What a node is to the answer being built. A welcome node joins as soon as a member points to it.
OUTSIDE, WELCOME, MEMBER, BANNED = 0, 1, 2, 3
# In arcs: a move that costs one arc more is accepted with probability exp(-1 / temperature).
HOT, COLD = 0.35, 0.12
NO_LIMIT = 2**62
LONG_SEARCH = 200


class Workspace(NamedTuple):
    status: Ints
    # The answer being built. Each member has a parent earlier in the list.
    members: Ints
    # For the search for a route: which search last saw a node, and the next node on its way.
    seen: Ints
    following: Ints
    heap: Ints
    # The arcs among the members, by place in ``members``.
    place: Ints
    inner_start: Ints
    inner_heads: Ints
    parents: Ints
    queue: Ints
    # The state of the random numbers, and the number of searches so far.
    counters: Ints


@kernel(_nrt=False)
def anneal(
    graph: Graph,
    space: Workspace,
    prizes: Ints,
    current: Ints,
    size: int,
    step: int,
    moves: int,
    answers: Mask,
    weights: Ints,
) -> None:
    """Start from ``current[:size]``. Row 0 of ``answers`` gets the best; the others, samples."""
    status, members = space.status, space.members
    weight = NO_LIMIT
    for move in range(moves):
        for node in range(len(status)):
            status[node] = OUTSIDE
        for node in prizes:
            status[node] = WELCOME
        for place in range(size):
            status[current[place]] = WELCOME
        favourite = _disturb(graph, space, prizes, current, size) if move else wide(ROOT)
        built = _prune(graph, space, _connect(graph, space, prizes), favourite)
        total = 0
        for place in range(built):
            total += graph.weight[members[place]]
        temperature = step * (HOT + (COLD - HOT) * move / moves)
        chance = (1 + _random(space.counters, wide(2**20))) / 2**20
        if total - weight <= -temperature * math.log(chance):
            weight, size = total, built
            for place in range(size):
                current[place] = members[place]
        sample = 1 + move * (len(weights) - 1) // moves
        for row in (wide(0), sample):
            if weight < weights[row]:
                weights[row] = weight
                for node in range(answers.shape[1]):
                    answers[row, node] = False
                for place in range(size):
                    answers[row, current[place]] = True


@kernel(_nrt=False)
def _random(counters: Ints, below: int) -> int:
    """Knuth's linear congruential generator."""
    counters[0] = counters[0] * 6364136223846793005 + 1442695040888963407
    return ((counters[0] >> 33) & (2**31 - 1)) * below >> 31


@kernel(_nrt=False)
def _disturb(graph: Graph, space: Workspace, prizes: Ints, current: Ints, size: int) -> int:
    """Ban a few members, or welcome a route to some other node. Return that node, or the root."""
    status, counters = space.status, space.counters
    kind = _random(counters, wide(8))
    node = current[_random(counters, size)]
    if kind < 4:
        for _ in range(1 + _random(counters, 1 + kind)):
            # Mostly the members that cost something.
            for _ in range(1 + 3 * kind):
                node = current[_random(counters, size)]
                if graph.weight[node] > 1:
                    break
            if node != ROOT:
                status[node] = BANNED if _random(counters, wide(4)) else OUTSIDE
        return ROOT
    if kind == 4:
        # A prize that the answer lacks, if one turns up.
        for _ in range(len(prizes)):
            node = prizes[_random(counters, len(prizes))]
            if space.place[node] >= size or current[space.place[node]] != node:
                break
    else:
        # A parent or a grandparent of a member.
        for _ in range(1 + (kind == 7)):
            first, last = graph.in_start[node], graph.in_start[node + 1]
            if first < last:
                node = wide(graph.in_nodes[first + _random(counters, wide(last - first))])
    for place in range(size):
        status[current[place]] = MEMBER
    status[node] = OUTSIDE
    on_route = _route(graph, space, node, wide(True))
    for place in range(size):
        status[current[place]] = WELCOME
    while on_route > ROOT:
        status[on_route], status[on_route ^ 1] = WELCOME, BANNED
        on_route = space.following[on_route]
    return node


@kernel(_nrt=False)
def _connect(graph: Graph, space: Workspace, prizes: Ints) -> int:
    """Grow the answer from the root, then add a cheap route to each prize still outside it."""
    status, members = space.status, space.members
    members[0], status[ROOT] = ROOT, MEMBER
    size, done = wide(1), wide(0)
    for turn in range(len(prizes) + 1):
        while done < size:
            for arc in range(graph.out_start[members[done]], graph.out_start[members[done] + 1]):
                node = wide(graph.out_nodes[arc])
                if status[node] == WELCOME and status[node ^ 1] != MEMBER:
                    members[size], status[node] = node, MEMBER
                    size += 1
            done += 1
        if turn == len(prizes):
            break
        other = turn + _random(space.counters, len(prizes) - turn)
        prizes[turn], prizes[other] = prizes[other], prizes[turn]
        if status[prizes[turn]] < MEMBER and status[prizes[turn] ^ 1] != MEMBER:
            node = _route(graph, space, prizes[turn], wide(False))
            while node > ROOT:
                members[size], status[node] = node, MEMBER
                size += 1
                node = space.following[node]
    return size


@kernel(_nrt=False)
def _route(graph: Graph, space: Workspace, goal: int, may_flip: int) -> int:
    """The first node of a cheap route from a member to ``goal``, or the root if there is none.

    Weights get some noise, so that each search finds another of the many routes about as cheap.
    With ``may_flip``, the route may pass through the twins of members.
    """
    status, seen, following, heap = space.status, space.seen, space.following, space.heap
    space.counters[1] += 1
    search = space.counters[1]
    seen[goal], following[goal] = search, ROOT
    size, visited = push(heap, wide(0), wide(0), wide(0), goal), 0
    while size:
        size = pop(heap, size)
        visited += 1
        distance, node = heap[size, 0], heap[size, 2]
        for arc in range(graph.in_start[node], graph.in_start[node + 1]):
            parent = wide(graph.in_nodes[arc])
            if seen[parent] == search or status[parent] == BANNED:
                continue
            if seen[parent ^ 1] == search:
                # A route may not hold both states of a protein.
                later = node
                while later not in (ROOT, parent ^ 1):
                    later = following[later]
                if later != ROOT:
                    continue
            if status[parent] == MEMBER:
                return node
            if status[parent ^ 1] == MEMBER and not may_flip:
                continue
            seen[parent], following[parent] = search, node
            noise = _random(space.counters, wide(256))
            cost = max(graph.weight[parent], 0) * (256 + noise) >> 8
            if status[parent] == WELCOME:
                cost >>= 1
            size = push(heap, size, distance + cost, noise, parent)
    if visited > LONG_SEARCH:
        # The members are cut off from much of the graph, which no other prize need search again.
        for node in range(len(status)):
            if seen[node] == search:
                status[node] = BANNED
    return ROOT


@kernel(_nrt=False)
def _prune(graph: Graph, space: Workspace, size: int, favourite: int) -> int:
    """Drop each member that costs more than it and all that depends on it earn."""
    status, members, place, parents = space.status, space.members, space.place, space.parents
    start, heads, seen, queue = space.inner_start, space.inner_heads, space.seen, space.queue
    for at in range(size):
        place[members[at]], parents[at] = at, 0
    count = total = wide(0)
    for at in range(size):
        total += graph.weight[members[at]]
        for arc in range(graph.out_start[members[at]], graph.out_start[members[at] + 1]):
            if status[graph.out_nodes[arc]] == MEMBER:
                heads[count] = place[graph.out_nodes[arc]]
                parents[heads[count]] += 1
                count += 1
        start[at + 1] = count

    first = _random(space.counters, size)
    for turn in range(size + 1):
        node = favourite if turn == size else members[(first + size - turn) % size]
        if status[node] != MEMBER or graph.weight[node] <= 0 or (node == favourite and turn < size):
            continue
        # Most members are the only parent of a prize, and need no search to show their worth.
        worth = graph.weight[node]
        for arc in range(start[place[node]], start[place[node] + 1]):
            if parents[heads[arc]] == 1 and status[members[heads[arc]]] == MEMBER:
                worth += min(graph.weight[members[heads[arc]]], 0)
        if worth < 0:
            continue
        space.counters[1] += 1
        search = space.counters[1]
        seen[0] = seen[place[node]] = search
        queue[0] = remaining = done = wide(0)
        reached = 1
        while done < reached:
            for arc in range(start[queue[done]], start[queue[done] + 1]):
                head = heads[arc]
                if seen[head] != search and status[members[head]] == MEMBER:
                    seen[head], queue[reached] = search, head
                    remaining += graph.weight[members[head]]
                    reached += 1
            done += 1
        if remaining <= total:
            total = remaining
            for at in range(size):
                if status[members[at]] == MEMBER and (seen[at] != search or members[at] == node):
                    status[members[at]] = OUTSIDE
                    for arc in range(start[at], start[at + 1]):
                        parents[heads[arc]] -= 1
    kept = wide(0)
    for at in range(size):
        if status[members[at]] == MEMBER:
            members[kept], place[members[at]] = members[at], kept
            kept += 1
    return kept
