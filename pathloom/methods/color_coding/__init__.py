"""Color-coding: the cheapest simple paths of a given length."""

import math
import re
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, field_validator, model_validator

from pathloom.errors import InputError, LimitError, listed
from pathloom.methods.assembly import from_paths
from pathloom.methods.color_coding.astar import PROTEINS
from pathloom.methods.color_coding.colorings import (
    Coloring,
    distinct_coloring,
    random_coloring,
    topology_coloring,
)
from pathloom.methods.color_coding.estimates import (
    least_cost_estimates,
    table_bytes,
    walk_estimates,
)
from pathloom.methods.color_coding.keys import COST, DEAREST, TIE, sorted_arcs
from pathloom.methods.color_coding.rules import Locations, compartments_of, path_rules
from pathloom.methods.color_coding.sampling import sampled_bound
from pathloom.methods.color_coding.search import Search
from pathloom.methods.color_coding.topology import longest_shortest_path
from pathloom.methods.registry import Options, method
from pathloom.model.network import Ints, Mask, Network, frozen
from pathloom.problem import Problem
from pathloom.result import Result
from pathloom.runtime.progress import announce

SHORTEST_BY_DEFAULT = 3
LONGEST = 32
BUDGET = 200_000_000
RANDOM_COLORS_PER_PROTEIN = 4
MOST_TABLE_BYTES = 2 * 2**30


def _split_codes(given: Any) -> Any:
    return re.findall(r"[^,\s]+", given) if isinstance(given, str) else given


class ColorCodingOptions(Options):
    length: int | str | None = None
    """Proteins on a path: a number, or a range such as 6-10. By default, every length from 3 to
    that of the network's longest shortest path."""
    k: int = Field(100, ge=1, le=10_000, title="Paths")
    """How many paths of each length to find."""
    coloring: Literal["distinct", "topology", "random"] = "distinct"
    """`distinct` is exact. `topology` is the paper's colouring, and can miss any path. `random`
    repeats the search until a miss is unlikely."""
    colors: int | None = Field(None, ge=2, le=1024)
    """How many colours. By default, the longest length for `topology` and four times that for
    `random`."""
    failure_probability: float = Field(0.001, gt=0, lt=1)
    """For `random`: the greatest chance of missing any of the paths asked for."""
    estimate: Literal["walk", "least-cost"] = "walk"
    """What the rest of a path is taken to cost: the cheapest walk to a target, or the paper's
    steps times least cost. This changes the time taken, not the answer."""
    pretraversed: int = Field(0, ge=0, le=LONGEST)
    """How many of a path's first proteins are tried without pruning, as in the paper."""
    alpha: float | None = Field(None, ge=-100, le=100)
    """Leave out paths dearer than the mean of random paths plus this many standard deviations."""
    ordered_locations: bool = False
    """Keep to paths that run from membrane to cytoplasm to nucleus, never backwards, and use at
    least two of the three."""
    strict_locations: bool = False
    """With `ordered_locations`: a path must use all three compartments."""
    evidence: Annotated[list[str], BeforeValidator(_split_codes)] = Field([], max_length=50)
    """With `ordered_locations`: count only locations with these GO evidence codes, such as
    IDA,IMP. By default, all."""
    max_overlap: float | None = Field(None, ge=0, le=1)
    """The greatest share of its proteins, ends included, that a path may have in common with
    another."""
    seed: int = Field(0, ge=0, lt=2**63)
    """Seeds the colourings and the sample behind `alpha`."""
    budget: int = Field(BUDGET, ge=1000, le=10**11)
    """How many arcs the search may examine for each length before it settles for what it has."""

    @field_validator("length", mode="before")
    @classmethod
    def _normal_length(cls, given: Any) -> int | str | None:
        if given is None:
            return None
        text = "-".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        match = re.fullmatch(r"\s*\[?(\d{1,9})(?:\.0|\s*[-,]\s*(\d{1,9}))?\]?\s*", text)
        if not match:
            raise ValueError("give a number of proteins, or a range such as 6-10")
        shortest, longest = int(match[1]), int(match[2] or match[1])
        if not 2 <= shortest <= longest <= LONGEST:
            raise ValueError(f"lengths run from 2 to {LONGEST}, the shorter first")
        return shortest if shortest == longest else f"{shortest}-{longest}"

    @field_validator("evidence")
    @classmethod
    def _normal_evidence(cls, codes: list[str]) -> list[str]:
        return sorted({code.upper() for code in codes})

    @model_validator(mode="after")
    def _no_idle_options(self) -> Self:
        if (self.strict_locations or self.evidence) and not self.ordered_locations:
            raise ValueError("strict_locations and evidence need ordered_locations=true")
        if self.colors is not None and self.coloring == "distinct":
            raise ValueError("colors needs coloring=topology or coloring=random")
        return self

    def needs(self) -> set[str]:
        return {"locations"} if self.ordered_locations else set()

    def takes(self) -> set[str]:
        return {"sources", "targets"}


@method(
    "color-coding",
    citation="Yeh et al. (2012), The Scientific World Journal, doi:10.1100/2012/315797",
)
def color_coding(problem: Problem, options: ColorCodingOptions) -> Result:
    """The most confident chains with a chosen number of proteins, from a source to a target.

    It finds the k cheapest simple paths of each length. Sources and targets may lie inside a path,
    and where none are given, any protein is one. A path and its reverse count as one if both
    qualify and its interactions are undirected.

    The problem is NP-hard. Estimates take O(length * arcs) time, and the search that follows is
    exponential in the length at worst, so it has a budget.

    >>> import pathloom
    >>> arcs = [("EGFR", "ELK1", 0.9), ("EGFR", "GRB2", 0.8), ("GRB2", "ELK1", 0.7)]
    >>> network = Network.from_arcs(arcs)
    >>> pathloom.run("color-coding", network, ["EGFR"], ["ELK1"], length=3).paths.proteins[0]
    ['EGFR', 'GRB2', 'ELK1']
    """
    network, notes = problem.network, list[str]()
    lengths = _lengths(network, options, notes)
    found, unfinished, _ = search_lengths(problem, options, lengths, notes)
    cut_in_tie = any(
        len(rows) > options.k and rows[-1, COST] == rows[-2, COST] for rows in found.values()
    )
    found = {length: rows[: options.k] for length, rows in found.items()}
    notes += _caveats(options, unfinished)
    if not any(map(len, found.values())):
        asked = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else lengths[0]
        notes.insert(0, f"No path of {asked} proteins was found from a source to a target.")
    steps, starts, costs = _merged(list(found.values()))
    return from_paths(
        problem,
        steps,
        starts,
        costs / network.cost_scale,
        cut_in_tie=cut_in_tie,
        optimal=options.coloring == "distinct" and options.alpha is None and not unfinished,
        notes=notes,
    )


def warm_up() -> None:
    """Compile the kernels that a run with the default colouring does not reach."""
    network = Network.from_arcs([("a", "b", 0.5), ("b", "c", 0.5)], directed=False)
    anywhere = frozen([], np.int32)
    color_coding(Problem(network, anywhere, anywhere), ColorCodingOptions(coloring="topology"))


def _lengths(network: Network, options: ColorCodingOptions, notes: list[str]) -> range:
    if options.length is not None:
        ends = [int(end) for end in str(options.length).split("-")]
        return range(ends[0], ends[-1] + 1)
    announce("Measuring the longest shortest path")
    longest = max(longest_shortest_path(network), SHORTEST_BY_DEFAULT)
    if longest > LONGEST:
        notes.append(
            f"The longest shortest path has {longest:,} proteins; the search stops at {LONGEST}."
        )
    return range(SHORTEST_BY_DEFAULT, min(longest, LONGEST) + 1)


def search_lengths(
    problem: Problem, options: ColorCodingOptions, lengths: range, notes: list[str]
) -> tuple[dict[int, Ints], list[int], int]:
    """The k + 1 best paths by length, the lengths that ran out of budget, and the work done."""
    network = problem.network
    colors = _color_count(options, lengths[-1])
    possible = [length for length in lengths if length <= network.protein_count]
    if not possible:
        return {}, [], 0
    coloring: Coloring = (
        topology_coloring(network, colors, options.seed)
        if options.coloring == "topology"
        else distinct_coloring(network)
    )
    sources, targets = _terminals(network, problem.sources), _terminals(network, problem.targets)
    rules = path_rules(sources, targets, coloring.kinds, _locations(problem, options, notes))
    if table_bytes(rules, possible[-1]) > MOST_TABLE_BYTES:
        raise LimitError(
            f"Paths of {possible[-1]} proteins in a network of {network.protein_count:,} need over "
            f"{MOST_TABLE_BYTES >> 30} GB. Ask for a shorter length."
        )
    arcs = sorted_arcs(network)
    make_estimates = walk_estimates if options.estimate == "walk" else least_cost_estimates
    estimates = make_estimates(arcs, rules, possible[-1])

    found: dict[int, Ints] = {}
    unfinished, work = [], estimates.work
    for done, length in enumerate(possible):
        announce(f"Searching paths of {length} proteins", done / len(possible))
        if options.coloring == "random":
            paths = options.k * len(possible)
            coloring = random_coloring(
                network, colors, length, paths, options.failure_probability, options.seed
            )
        most_cost = _most_cost(network, length, options)
        search = Search(
            arcs,
            rules,
            estimates,
            coloring,
            length,
            options.budget,
            most_cost,
            options.pretraversed,
        )
        # One path more than was asked for shows whether the cut falls inside a tie.
        if options.max_overlap is None:
            found[length] = search.best(options.k + 1)
        else:
            shorter = [row[PROTEINS:] for rows in found.values() for row in rows[: options.k]]
            most_shared = math.floor(round(options.max_overlap * length, 9))
            found[length] = search.best_apart(options.k + 1, most_shared, shorter)
        work += search.work
        if search.exhausted:
            unfinished.append(length)
    return found, unfinished, work


def _color_count(options: ColorCodingOptions, longest: int) -> int:
    if options.colors is None:
        return longest * (RANDOM_COLORS_PER_PROTEIN if options.coloring == "random" else 1)
    if options.colors < longest:
        raise InputError(
            f"A path of {longest} proteins needs at least {longest} colours, not {options.colors}. "
            "Raise colors or lower length."
        )
    return options.colors


def _terminals(network: Network, numbers: Ints) -> Mask:
    mask = np.full(network.protein_count, not len(numbers))
    mask[numbers] = True
    return mask


def _locations(problem: Problem, options: ColorCodingOptions, notes: list[str]) -> Locations | None:
    if not options.ordered_locations or problem.locations is None:
        return None
    compartments = compartments_of(problem.network, problem.locations, options.evidence)
    if not compartments.any():
        having = f" with the evidence {listed(options.evidence)}" if options.evidence else ""
        raise InputError(
            f"No protein of the network has a location{having}. Check the evidence codes, and that "
            "the annotations use the network's ids."
        )
    if unlocated := int((compartments == 0).sum()):
        notes.append(
            f"{unlocated:,} of {len(compartments):,} proteins have no location, and fit anywhere."
        )
    return Locations(compartments, needed=3 if options.strict_locations else 2)


def _most_cost(network: Network, length: int, options: ColorCodingOptions) -> int:
    if options.alpha is None:
        return DEAREST
    bound = sampled_bound(network, length, options.alpha, options.seed)
    # Each step's cost is rounded, which must not lift a path that is on the bound above it.
    return int(np.clip(bound * network.cost_scale + length, -1, DEAREST))


def _caveats(options: ColorCodingOptions, unfinished: list[int]) -> list[str]:
    notes = []
    if unfinished:
        notes.append(
            f"The search ran out of its budget at length {listed(unfinished, LONGEST)}, so better "
            "or further paths may exist. Raise budget, or ask for shorter or fewer paths."
        )
    if options.coloring == "topology":
        notes.append(
            "The topology colouring carries no guarantee: it hides every path on which a colour "
            "repeats. coloring=distinct is exact."
        )
    if options.coloring == "random" and not unfinished:
        notes.append(
            f"Random colouring missed one of these best paths with a probability of at most "
            f"{options.failure_probability:g}."
        )
    if options.alpha is not None:
        notes.append(f"Paths dearer than the bound at alpha={options.alpha:g} were left out.")
    return notes


def _merged(tables: list[Ints]) -> tuple[Ints, Ints, Ints]:
    """Steps, starts and costs of paths of several lengths, by cost, then hops, then hash."""
    width = max((rows.shape[1] for rows in tables), default=PROTEINS)
    padded = np.full((sum(map(len, tables)), width), -1)
    for end, rows in zip(np.cumsum([len(rows) for rows in tables]), tables, strict=True):
        padded[end - len(rows) : end, : rows.shape[1]] = rows
    sizes = (padded[:, PROTEINS:] >= 0).sum(axis=1)
    order = np.lexsort((padded[:, TIE], sizes, padded[:, COST]))
    proteins = padded[order, PROTEINS:]
    return proteins[proteins >= 0], np.append(0, np.cumsum(sizes[order])), padded[order, COST]
