"""SPRAS's minimum-cost flow: a whole number of units through arcs of limited capacity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydantic import Field

from pathloom.errors import counted, listed
from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, push, wide
from pathloom.methods.assembly import from_arcs
from pathloom.methods.registry import Options, method
from pathloom.model.network import Ints, Mask, Network, per_network
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Gitter, Magnano et al., min-cost-flow as run by SPRAS; after Yeger-Lotem et al. (2009), "
    "Nature Genetics 41, 316-323."
)
# A key holds the price, then one hop, then a hash, so that sums follow the tie rule.
PRICE_SHIFT, HOP, HASH_SHIFT = 36, 1 << 22, 16
UNREACHED = 1 << 62


class MinCostFlowOptions(Options):
    flow: int = Field(1, ge=1, le=10_000)
    """How many units to send from the sources to the targets."""
    capacity: int = Field(1, ge=1, le=10_000)
    """How many units an interaction can carry. The result has about flow / capacity routes."""
    ignore_direction: bool = False
    """Let every arc carry flow either way, as SPRAS does. An undirected interaction is two arcs,
    and so carries twice the capacity."""


class Channels(NamedTuple):
    """The ways out of protein ``p`` run from ``start[p]`` to ``start[p + 1]``, cheapest first."""

    start: Ints
    tails: Ints
    heads: Ints
    keys: Ints
    arcs: Ints


@method("min-cost-flow", CITATION)
def min_cost_flow(problem: Problem, options: MinCostFlowOptions) -> Result:
    """The cheapest way to send a number of units through interactions that each carry only a few.

    A unit pays the whole part of ``100 (1 - confidence)`` for each arc. It may start at any source
    and end at any target, so some of them may go unused. If the network cannot carry the whole
    flow, it carries what it can. The result is the arcs with flow, unranked.

    >>> import pathloom
    >>> network = Network.from_arcs([("R", "A", 0.75), ("A", "T", 0.75), ("R", "T", 0.25)])
    >>> pathloom.run("min-cost-flow", network, ["R"], ["T"], flow=2).objective
    125.0

    By successive shortest paths: at most one Dijkstra search for each unit.
    """
    network = problem.network
    channels = (_either_way if options.ignore_direction else _as_stated)(network)
    best = None
    for sources, is_target in _roles(problem):
        flows, sent = _send(channels, sources, is_target, options.flow, options.capacity)
        used = np.flatnonzero(flows)
        price = int((channels.keys[used] >> PRICE_SHIFT) @ flows[used])
        if best is None or (-sent, price) < best[:2]:
            best = -sent, price, used, flows[used]
    assert best is not None
    sent, price, used, flows = -best[0], *best[1:]
    along = network.find_arcs(channels.tails[used], channels.heads[used])
    along = np.where((along < 0) | network.directed[channels.arcs[used]], -1, along)
    arcs, place = np.unique(np.where(along < 0, channels.arcs[used], along), return_inverse=True)

    notes = []
    if 0 < sent < options.flow:
        notes.append(
            f"The network carries only {counted(sent, 'unit')} of the {options.flow:,}. "
            "Raise capacity or lower flow."
        )
    both = np.intersect1d(problem.sources, problem.targets)
    is_exact = not len(both) or options.flow == 1
    if not is_exact:
        names = listed(sorted(network.ids[both]))
        notes.append(f"These are both source and target, and each acts as only one: {names}.")
    result = from_arcs(
        problem, arcs, objective=float(price), optimal=is_exact, notes=notes, details={"flow": sent}
    )
    result.edges["flow"] = np.bincount(place, flows).astype(np.int64)
    return result


def _roles(problem: Problem) -> Iterator[tuple[Ints, Mask]]:
    """Ways to give one role to each protein that has both, so that no unit stays where it starts.

    For any two such proteins, some way makes the first a source and the second a target.
    """
    both = np.intersect1d(problem.sources, problem.targets)
    bits = max((len(both) - 1).bit_length(), 1)
    for way in range(2 * bits if len(both) else 1):
        sends = (np.arange(len(both)) >> (way // 2) & 1) == way % 2
        is_target = np.zeros(problem.network.protein_count, bool)
        is_target[np.setdiff1d(problem.targets, both[sends])] = True
        yield np.setdiff1d(problem.sources, both[~sends]).astype(np.int64), is_target


@per_network
def _as_stated(network: Network) -> Channels:
    return _channels(network, network.tails, network.heads, np.arange(network.arc_count))


@per_network
def _either_way(network: Network) -> Channels:
    tails, heads = np.append(network.tails, network.heads), np.append(network.heads, network.tails)
    return _channels(network, tails, heads, np.tile(np.arange(network.arc_count), 2))


def _channels(network: Network, tails: Ints, heads: Ints, arcs: Ints) -> Channels:
    prices = np.maximum((1 - network.confidence[arcs]) * 100, 0).astype(np.int64)
    # The price alone is enough for a search to know when to stop.
    order = np.argsort(tails.astype(np.int64) << 7 | prices, kind="stable")
    keys = (prices << PRICE_SHIFT) + HOP + (network.arc_hashes[arcs] >> HASH_SHIFT)
    start = np.append(0, np.cumsum(np.bincount(tails, minlength=network.protein_count)))
    return Channels(start, tails[order], heads[order], keys[order], arcs[order])


@kernel
def _send(
    channels: Channels, sources: Ints, is_target: Mask, flow: int, capacity: int
) -> tuple[Ints, int]:
    """The flow in each channel, and the number of units sent."""
    start, tails, heads, keys, _ = channels
    count = len(is_target)
    flows = np.zeros(len(heads), np.int32)
    # Each protein has a linked list of the channels that have ever brought it flow.
    first_in, next_in = np.full(count, -1), np.empty(len(heads), np.int32)
    listed_in = np.zeros(len(heads), np.bool_)
    potential, distance = np.zeros(count, np.int64), np.empty(count, np.int64)
    # The channel by which a protein was reached, or its complement if that was against the flow.
    via = np.empty(count, np.int64)
    heap = np.empty((2 * len(heads) + count, 3), np.int64)
    sent = 0
    while sent < flow:
        distance[:] = UNREACHED
        size, goal, nearest, last_nearest = wide(0), -1, UNREACHED, potential.max()
        for source in sources:
            distance[source], via[source] = 0, len(heads)
            size = push(heap, size, wide(0), wide(0), source)
        while size and heap[0, 0] < nearest - last_nearest:
            size = pop(heap, size)
            tail = heap[size, 2]
            so_far = distance[tail]
            if heap[size, 0] != so_far - potential[tail]:
                continue
            ahead, behind = start[tail], first_in[tail]
            while True:
                if behind >= 0:
                    way, head, offer = ~behind, wide(tails[behind]), so_far - keys[behind]
                    is_open, behind = flows[behind] > 0, wide(next_in[behind])
                elif ahead < start[tail + 1]:
                    way, head, offer = ahead, wide(heads[ahead]), so_far + keys[ahead]
                    if offer - 2 * HOP >= nearest:
                        break
                    is_open, ahead = flows[ahead] < capacity, ahead + 1
                else:
                    break
                if is_open and offer < distance[head]:
                    distance[head], via[head] = offer, way
                    if not is_target[head]:
                        size = push(heap, size, offer - potential[head], wide(0), head)
                    elif offer < nearest:
                        goal, nearest = head, offer
        if goal < 0:
            break
        for protein in range(count):
            potential[protein] = min(distance[protein], potential[protein] + nearest - last_nearest)
        units = flow - sent
        for is_sending in (False, True):
            at = goal
            while via[at] != len(heads):
                way = via[at]
                if not is_sending:
                    units = min(units, capacity - flows[way] if way >= 0 else flows[~way])
                elif way < 0:
                    flows[~way] -= units
                else:
                    flows[way] += units
                    if not listed_in[way]:
                        listed_in[way], next_in[way], first_in[at] = True, first_in[at], way
                at = wide(tails[way] if way >= 0 else heads[~way])
        sent += units
    return flows, sent
