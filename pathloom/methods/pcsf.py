"""The prize-collecting Steiner forest."""

import math
from bisect import bisect_left
from collections.abc import Callable, Container, Mapping
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from pydantic import Field

from pathloom.errors import InputError, listed
from pathloom.kernels.steiner import connect, improve
from pathloom.kernels.steiner_steps import Forest, Instance, new_scratch, span
from pathloom.methods.assembly import from_arcs
from pathloom.methods.registry import Options, method
from pathloom.model.network import Floats, Ints, Network, frozen, per_network
from pathloom.model.pairs import pairs_of
from pathloom.model.protein_values import Values
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

CITATION = (
    "Tuncbag et al. (2013). Simultaneous reconstruction of multiple signaling pathways via the "
    "prize-collecting Steiner forest problem. Journal of Computational Biology 20(2)."
)
GREATEST_PRIZE = 1e9
# At this g the hub penalty is too small to change a sum.
LEAST_G = -20
# What a search may spend at an effort of 1, in edges looked at.
LEAST_WORK = 500_000
WORK_PER_EDGE_END = 4
WORK_PER_TERMINAL = 20_000
FRUITLESS_ROUNDS = 30

# A forest of this many edges that all touch one protein gets a note.
STAR_EDGES = 4

Costs = Literal["linear", "log"]
Edges = tuple[Ints, Ints, Floats]


class PcsfOptions(Options):
    costs: Costs = "linear"
    """An interaction costs 1.5 - confidence (linear), or -log10 confidence (log)."""
    prize: float = Field(5, gt=0, le=GREATEST_PRIZE)
    """The prize of each of your proteins that was given no weight of its own."""
    b: float = Field(1, gt=0, le=1e6)
    """Multiplies every prize. Larger values make dearer connections worth their cost."""
    w: float = Field(5, ge=0, le=GREATEST_PRIZE)
    """The cost of each tree. Smaller values give more, smaller trees."""
    g: float = Field(3, ge=LEAST_G, le=20)
    """The hub penalty is proportional to 10 to this power. Larger values avoid hubs."""
    roots: Literal["terminals", "sources"] = "terminals"
    """Whether a tree may start at any of your proteins, or must hold a source."""
    effort: int = Field(1, ge=1, le=100)
    """Search this many times longer for a cheaper forest."""

    def takes(self) -> set[str]:
        return {"proteins"}

    def needs_beside(self, given: Container[str]) -> set[str]:
        if "proteins" not in given:
            return self.needs()
        return {"sources"} if self.roots == "sources" else set()

    def check_lists(self, lists: Mapping[str, Values]) -> None:
        if any(
            abs(value or 0) > GREATEST_PRIZE for each in lists.values() for value in each.values()
        ):
            raise InputError(f"pcsf takes prizes up to {GREATEST_PRIZE:,.0f}; scale them down.")


@method("pcsf", CITATION, values="weights")
def pcsf(problem: Problem, options: PcsfOptions) -> Result:
    """The cheapest few trees that connect the proteins worth connecting, avoiding hubs.

    The terminals are sources and targets, or one list of proteins. Direction is ignored: an
    interaction costs ``1.5 - confidence`` for the better of its arcs, plus the hub penalty
    ``10^g·da·db / ((N-da-1)(N-db-1) + da·db)`` from its ends' degrees among N proteins. The
    objective is ``edge costs + w·trees + b·(prizes left out)``. Weights given with the terminals
    are their prizes. The problem is NP-hard, so this is a local search with restarts, whose work
    is linear in the edges and the terminals. The same inputs give the same forest. Unranked.

    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.1)])
    >>> run("pcsf", network, ["R"], ["T"], g=-20).edges[["tail", "head"]].values.tolist()
    [['R', 'A'], ['A', 'T']]
    """
    network = problem.network
    instance = _instance(problem, options)
    forest = _search(instance, problem.sources, options.effort)
    members, above, _, objective = forest
    children = np.flatnonzero(above > 0)
    arcs = _cheaper_arcs(network, members[above[children]], members[children])

    notes = []
    if not len(arcs):
        notes.append(_why_empty(problem, options, instance))
    elif len(unjoined := _unjoined(instance, forest)):
        names = listed(sorted(map(network.label, unjoined)))
        notes.append(f"These terminals are out of reach or not worth connecting: {names}.")
    touching = np.bincount(np.concatenate([network.tails[arcs], network.heads[arcs]]), minlength=1)
    if touching.max() == len(arcs) >= STAR_EDGES:
        notes.append(
            f"Every edge touches one hub, {network.label(int(touching.argmax()))}, which would "
            "join many other lists just as well. A higher g avoids hubs."
        )
    result = from_arcs(problem, arcs, objective=objective, notes=notes)
    if problem.proteins is not None:
        table = result.proteins
        is_listed = table["protein"].isin(network.ids[problem.proteins])
        table.loc[is_listed & (table["role"] == "intermediate"), "role"] = "hit"
    return result


def _unjoined(instance: Instance, forest: Forest) -> Ints:
    """The terminals that are left out, or are a tree by themselves."""
    children = np.flatnonzero(forest.above > 0)
    joined = forest.members[np.concatenate([children, forest.above[children]])]
    return np.setdiff1d(instance.terminals, joined)


def _why_empty(problem: Problem, options: PcsfOptions, instance: Instance) -> str:
    """Tell no route, the hub penalty and low prizes apart, and give values that would do."""
    link = _cheapest_link(instance)
    if np.isinf(link):
        ends = "a source to a target" if len(problem.targets) else "any two of these proteins"
        return f"No route joins {ends} in this network, in either direction."

    @cache
    def unjoined(g: int) -> int:
        milder = _instance(problem, options.model_copy(update={"g": g}))
        return len(_unjoined(milder, _search(milder, problem.sources, 1)))

    if unjoined(LEAST_G) < len(instance.terminals):
        lower = range(LEAST_G, math.ceil(options.g))
        harmful = bisect_left(lower, True, key=lambda g: unjoined(g) > unjoined(LEAST_G))
        return (
            f"At g={options.g:g} the hub penalty makes every connection cost more than it gains. "
            "It grows with a protein's share of the network, so small networks need a lower g. "
            f"Try g={LEAST_G + max(harmful - 1, 0)}."
        )
    w = max(options.w, math.floor(link) + 1)
    b = math.ceil(w * options.b / instance.prizes[instance.prizes > 0].min())
    raised = {"w": w} if w > options.w else {}
    raised |= {"b": b} if b > options.b else {}
    remedy = " and ".join(f"{name}={value:g}" for name, value in raised.items())
    return (
        f"The cheapest connection between terminals costs {link:.3g}, and gains no more than w "
        f"or a prize times b. Try {remedy or 'a higher effort'}."
    )


def _cheapest_link(instance: Instance) -> float:
    """The cost of the cheapest path from a terminal that may be a root to any other terminal."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    count, heads, costs = len(instance.start) - 1, instance.neighbours, instance.costs
    graph = csr_array((costs, heads, instance.start), (count, count), copy=True)
    distance, _, nearest = dijkstra(
        graph, indices=instance.terminals, min_only=True, return_predecessors=True
    )
    tails = np.repeat(np.arange(count), np.diff(instance.start))
    crossing = np.flatnonzero(nearest[tails] != nearest[heads])
    crossing = crossing[np.isfinite(instance.rooting[nearest[tails[crossing]]])]
    return float((distance[tails] + costs + distance[heads])[crossing].min(initial=np.inf))


def _instance(problem: Problem, options: PcsfOptions) -> Instance:
    prizes = np.zeros(problem.network.protein_count + 1)
    terminals = np.empty(0, np.int64)
    for members, weights in (
        (problem.sources, problem.source_weights),
        (problem.targets, problem.target_weights),
        (problem.proteins, problem.protein_weights),
    ):
        if members is None:
            continue
        given = options.prize if weights is None else weights
        prizes[members] = np.maximum(prizes[members], options.b * given)
        terminals = np.union1d(terminals, members)
    rooting = np.full(len(prizes), np.inf)
    # Adding zero turns a w of -0.0 into 0.0, whose bits sort first.
    rooting[problem.sources if options.roots == "sources" else terminals] = options.w + 0.0
    edges = _penalised_edges(problem.network)(options.costs, options.g)
    return Instance(*edges, terminals, prizes, rooting)


@per_network
def _penalised_edges(network: Network) -> Callable[[Costs, float], Edges]:
    """For a kind of cost and a g: each protein's neighbours and their costs, cheapest first."""
    lesser, greater, of_arc = pairs_of(network)
    degrees = np.bincount(np.concatenate([lesser, greater]), minlength=network.protein_count)
    start = frozen(np.concatenate([[0], np.cumsum(degrees)]), np.int64)
    # Proteins that a job's filters cut off are no part of its network.
    strangers = np.count_nonzero(degrees) - degrees - 1.0
    product = degrees[lesser] * degrees[greater]
    hubness = product / (strangers[lesser] * strangers[greater] + product)

    @lru_cache(maxsize=2)
    def edges(kind: Costs, g: float) -> Edges:
        plain = np.full(len(lesser), np.inf)
        np.minimum.at(plain, of_arc, network.cost if kind == "log" else 1.5 - network.confidence)
        costs = plain + 10.0**g * hubness
        by_cost = np.argsort(costs, kind="stable")
        ends = np.column_stack([lesser[by_cost], greater[by_cost]]).ravel()
        # NumPy sorts narrow integers by radix, which is several times faster.
        order = np.argsort(ends.astype(np.min_scalar_type(len(degrees))), kind="stable")
        return start, frozen(ends[order ^ 1]), frozen(costs[by_cost][order >> 1])

    return edges


def _search(instance: Instance, sources: Ints, effort: int) -> Forest:
    """Build forests under randomly inflated costs, improve each, and merge it with the best."""
    scratch, terminals = new_scratch(instance), instance.terminals
    budget = effort * (
        LEAST_WORK
        + WORK_PER_EDGE_END * len(instance.neighbours)
        + WORK_PER_TERMINAL * len(terminals)
    )
    random = np.random.default_rng(0)
    richest_first = terminals[np.argsort(-instance.prizes[terminals], kind="stable")]
    best = improve(instance, scratch, connect(instance, scratch, richest_first), budget)
    # Poor terminals can draw a tree out of its way, so the later rounds start without them.
    prizes = instance.prizes[terminals]
    for least in np.unique(np.quantile(prizes, [0, 0.5, 0.75], method="lower")):
        rich = terminals[prizes >= least]
        fruitless = 0
        while scratch.work[0] < budget and fruitless < effort * FRUITLESS_ROUNDS:
            announce("improving the forest", scratch.work[0] / budget)
            scratch.inflation[:] = 1 + random.random() * random.random(len(scratch.inflation))
            rival = connect(instance, scratch, _shuffled_seeds(instance, rich, best, random))
            scratch.inflation[:] = 1
            rival = improve(instance, scratch, rival, budget)
            merged = span(instance, scratch, np.concatenate([rival.members, best.members]))
            fruitless += 1
            for forest in (rival, improve(instance, scratch, merged, budget)):
                if forest.objective < best.objective * (1 - 1e-12):
                    best, fruitless = forest, 0
    # Trees are rooted at sources where that costs nothing, so that edges point away from them.
    members = best.members[np.argsort(~np.isin(best.members, sources), kind="stable")]
    return span(instance, scratch, members)


def _shuffled_seeds(
    instance: Instance, seeds: Ints, best: Forest, random: np.random.Generator
) -> Ints:
    """The seeds, and a neighbour of the forest that might be a fork on no cheapest path."""
    member = random.choice(best.members[1:] if len(best.members) > 1 else seeds)
    nearest = instance.neighbours[instance.start[member] : instance.start[member + 1]][:8]
    return random.permutation(np.union1d(seeds, random.choice(nearest, min(len(nearest), 1))))


def _cheaper_arcs(network: Network, parents: Ints, children: Ints) -> Ints:
    """The arc that gave each edge its cost; of two equals, the one from parent to child."""
    down, up = network.find_arcs(parents, children), network.find_arcs(children, parents)
    take_up = (down < 0) | ((up >= 0) & (network.cost[up] < network.cost[down]))
    return np.where(take_up, up, down)
