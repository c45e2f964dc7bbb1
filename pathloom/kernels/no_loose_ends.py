"""The cheapest subgraph in which terminals have an edge, and other nodes have none or two or more.

Costs may be negative. The integer programme is written for only the part of the graph that is in
doubt. A node there may pay for a stub, which stands for any of its edges that were left out and
costs no more than its share of them. So the optimum is a lower bound, and is the true one if it
uses no stub. Otherwise the part grows around the stubs that it used.
"""

import time
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from pathloom.kernels.programmes import solve_with_highs
from pathloom.model.network import Floats, Ints, Mask

TOLERANCE = 1e-7
# PuLP would spend a whole budget in writing a larger programme.
MOST_EDGES = 50_000
# A node with no more edges needs no variable of its own: each edge asks for one of the others.
FEW_EDGES = 4
# These programmes close at or near the root, where HiGHS's heuristics take most of the time.
SETTINGS = {
    "gapRel": 0,
    "gapAbs": TOLERANCE / 10,
    "mip_allow_restart": False,
    "mip_detect_symmetry": False,
    **{
        f"mip_heuristic_run_{name}": False
        for name in ("feasibility_jump", "rins", "rens", "root_reduced_cost")
    },
}


class Graph(NamedTuple):
    """``ends`` has two rows, and a column for each edge."""

    ends: Ints
    costs: Floats
    is_terminal: Mask

    def degrees(self, chosen: Mask) -> Ints:
        return np.bincount(self.ends[:, chosen].ravel(), minlength=len(self.is_terminal))

    def peeled(self, chosen: Mask) -> Mask:
        """The chosen edges, less those that lead only to loose ends."""
        chosen = chosen.copy()
        while (is_loose := (self.degrees(chosen) == 1) & ~self.is_terminal).any():
            edges = np.flatnonzero(chosen)
            chosen[edges[is_loose[self.ends[:, edges]].any(axis=0)]] = False
        return chosen


class Answer(NamedTuple):
    chosen: Mask
    cost: float
    bound: float

    @property
    def is_proved(self) -> bool:
        return self.cost <= self.bound + TOLERANCE


def cheapest_subgraph(graph: Graph, deadline: float) -> Answer:
    """The best subgraph found by a ``time.monotonic()``. Each terminal must reach another."""
    ends, costs, is_terminal = graph
    # Adding these to any answer keeps it valid and makes it cheaper.
    certain = graph.peeled(costs < 0)
    is_served = graph.degrees(certain) > 0
    is_open = ~certain & ~is_served[ends].all(axis=0)
    lengths = _lengths(graph, is_open)
    best, reach = _repaired(graph, lengths, certain)
    gaining = is_open & (costs < 0)
    for row in ends:
        np.maximum.at(reach, row[gaining], -costs[gaining])
    bound = float(costs[costs < 0].sum())
    while costs[best].sum() > bound + TOLERANCE and time.monotonic() < deadline:
        reach = _spread(lengths, np.where(is_served, 0, reach), is_served)
        is_near = (reach > 0)[ends].any(axis=0) & (costs <= reach[ends].sum(axis=0))
        written = is_open & (is_near | (costs <= 0))
        if written.sum() > MOST_EDGES:
            break
        is_bound = ((graph.degrees(written) > 0) | is_terminal) & ~is_served
        stubs, left_out = np.full(len(reach), np.inf), is_open & ~written
        shares = costs[left_out] / np.maximum(is_bound[ends[:, left_out]].sum(axis=0), 1)
        for row in ends:
            np.minimum.at(stubs, row[left_out], shares)
        folded, prices, owners = _folded(graph, written, is_bound, stubs)
        is_bound &= (graph.degrees(folded) > 0) | is_terminal
        chosen, stubbed, least = _solve(graph, folded, is_bound, prices, deadline)
        stubbed = owners[stubbed]
        bound = max(bound, costs[certain].sum() + least)
        rival = _repaired(graph, lengths, chosen | certain)[0]
        best = rival if costs[rival].sum() < costs[best].sum() - TOLERANCE else best
        if not len(stubbed):
            break
        reach[stubbed] = 2 * np.maximum(reach[stubbed], stubs[stubbed]) + TOLERANCE
    cost = float(costs[best].sum())
    return Answer(best, cost, min(float(bound), cost))


def _lengths(graph: Graph, is_open: Mask) -> sparse.csr_array:
    """The open edges, both ways, with negative costs raised to next to nothing."""
    ends, costs = graph.ends[:, is_open], np.maximum(graph.costs[is_open], TOLERANCE / 1000)
    shape = (len(graph.is_terminal),) * 2
    return sparse.csr_array((np.tile(costs, 2), (ends.ravel(), ends[::-1].ravel())), shape)


def _spread(lengths: sparse.csr_array, reach: Floats, is_served: Mask) -> Floats:
    """For each node, the most that any node's reach exceeds its distance from there."""
    seeds, top = np.flatnonzero(reach), reach.max() + 1
    offsets = np.append(lengths.data, top - reach[seeds])
    heads, start = np.append(lengths.indices, seeds), np.append(lengths.indptr, len(offsets))
    extended = sparse.csr_array(
        (offsets, heads.astype(np.int32), start.astype(np.int32)), (len(reach) + 1,) * 2
    )
    distances = dijkstra(extended, indices=len(reach), limit=top)[:-1]
    return np.where(is_served, 0, np.maximum(top - distances, reach))


def _folded(
    graph: Graph, written: Mask, is_bound: Mask, stubs: Floats
) -> tuple[Mask, Floats, Ints]:
    """Make one stub of each edge that gains nothing and leads only to a stub.

    Returns the other edges, each node's cheapest stub, and the node at which that leaves them.
    """
    edges, stubs, owners = np.flatnonzero(written), stubs.copy(), np.arange(len(stubs))
    while True:
        ends = graph.ends[:, edges]
        is_leaf = (np.bincount(ends.ravel(), minlength=len(stubs)) == 1) & is_bound
        prices = graph.costs[edges] + stubs[ends]
        sides, places = np.nonzero((is_leaf & ~graph.is_terminal)[ends] & (prices >= 0))
        if not len(places):
            return np.bincount(edges, minlength=len(written)) > 0, stubs, owners
        leaves, stems, prices = ends[sides, places], ends[1 - sides, places], prices[sides, places]
        np.minimum.at(stubs, stems, prices)
        is_cheapest = prices == stubs[stems]
        owners[stems[is_cheapest]] = owners[leaves[is_cheapest]]
        edges = np.delete(edges, places)


def _repaired(graph: Graph, lengths: sparse.csr_array, chosen: Mask) -> tuple[Mask, Floats]:
    """A valid subgraph near the chosen one, and half of what each terminal paid to join it."""
    chosen, paid = graph.peeled(chosen), np.zeros(len(graph.is_terminal))
    is_served = graph.degrees(chosen) > 0
    lonely = np.flatnonzero(graph.is_terminal & ~is_served)
    if not len(lonely):
        return chosen, paid
    origins = np.flatnonzero(graph.is_terminal | is_served)
    distances, previous, nearest = dijkstra(
        lengths, indices=origins, min_only=True, return_predecessors=True
    )
    # A terminal's cheapest way to another origin crosses the border of its own territory once.
    borders = np.flatnonzero(np.not_equal(*nearest[graph.ends]))
    prices = distances[graph.ends[:, borders]].sum(axis=0) + np.maximum(graph.costs[borders], 0)
    on_route = np.zeros(len(paid), bool)
    owners = nearest[graph.ends[:, borders]]
    for terminal in lonely:
        own = np.flatnonzero((owners == terminal).any(axis=0))
        crossing = own[prices[own].argmin()]
        chosen[borders[crossing]], paid[terminal] = True, prices[crossing] / 2
        for node in graph.ends[:, borders[crossing]]:
            while previous[node] >= 0:
                on_route[node], node = True, previous[node]
    chosen |= (on_route[graph.ends] & (previous[graph.ends] == graph.ends[::-1])).any(axis=0)
    return chosen, paid


def _solve(
    graph: Graph, written: Mask, is_bound: Mask, stubs: Floats, deadline: float
) -> tuple[Mask, Ints, float]:
    """The programme's edges, the nodes that use their stubs, and a bound on its cost."""
    edges, stubbed = np.flatnonzero(written), np.flatnonzero(is_bound & np.isfinite(stubs))
    chosen, costs = np.zeros(len(written), bool), np.append(graph.costs[edges], stubs[stubbed])
    if not len(costs):
        return chosen, stubbed, 0.0
    programme, variables = _programme(graph, edges, is_bound, stubbed, costs)
    # The relaxation is several times quicker, and nearly always whole.
    for is_integer in (False, True):
        seconds = max(deadline - time.monotonic(), 0.01)
        is_optimal = solve_with_highs(programme, mip=is_integer, timeLimit=seconds, **SETTINGS)
        values = np.array([variable.varValue or 0 for variable in variables], float)
        chosen[edges], used = values[: len(edges)] > 0.5, stubbed[values[len(edges) :] > 1e-6]
        if not is_optimal:
            least = programme.solverModel.getInfo().mip_dual_bound if is_integer else -np.inf
            return chosen, used[:0], least
        if len(used) or np.allclose(values, values.round()):
            break
    return chosen, used, float(costs @ values)


def _programme(
    graph: Graph, edges: Ints, is_bound: Mask, stubbed: Ints, costs: Floats
) -> tuple[Any, list[Any]]:
    """The programme, and its variables for the edges and then for the stubs."""
    import pulp

    programme: Any = pulp.LpProblem("subgraph", pulp.LpMinimize)
    taken = [programme.add_variable(f"edge{edge}", cat="Binary") for edge in edges.tolist()]
    stub_of = {node: programme.add_variable(f"stub{node}", 0, 1) for node in stubbed.tolist()}
    variables = [*taken, *stub_of.values()]
    programme += pulp.LpAffineExpression(zip(variables, costs.tolist(), strict=True))

    def require(terms: list[tuple[Any, int]], least: int = 0) -> None:
        programme.addConstraint(pulp.LpConstraint(terms, pulp.LpConstraintGE, rhs=least))

    meeting: dict[int, list[Any]] = {node: [] for node in np.flatnonzero(is_bound).tolist()}
    for variable, pair in zip(taken, graph.ends[:, edges].T.tolist(), strict=True):
        for node in filter(meeting.__contains__, pair):
            meeting[node].append(variable)
    for node, own in meeting.items():
        degree = [(each, 1) for each in [*own, stub_of.get(node)] if each is not None]
        if graph.is_terminal[node]:
            require(degree, 1)
        elif len(own) <= FEW_EDGES:
            for variable in own:
                require([(each, -1 if each is variable else 1) for each, _ in degree])
        else:
            present = programme.add_variable(f"node{node}", 0, 1)
            require([*degree, (present, -2)])
            for variable in own:
                require([(present, 1), (variable, -1)])
    return programme, variables
