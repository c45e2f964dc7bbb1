"""How far to believe a result: does it survive noise, and would other inputs give it too?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.repeats import Tables, repeat
from pathloom.analysis.support.shuffles import shuffled
from pathloom.errors import InputError
from pathloom.methods.registry import Method, Options
from pathloom.methods.running import run
from pathloom.model.network import Floats, Ints, Network, per_network
from pathloom.model.pairs import ENDS, as_pairs, by_pair
from pathloom.model.parameters import Parameters
from pathloom.model.symbols import with_symbols
from pathloom.problem import Problem
from pathloom.result import Result

# What noise acts on in a network whose every cost is 0.
SMALL_COST = 1e-3


class DoubtOptions(Parameters):
    """Which doubt is tested, and how thoroughly."""

    test: Literal["robustness", "specificity"] = "robustness"
    """Repeat the job with noise on the weights, or with random inputs of matched degree."""
    draws: int = Field(100, ge=1, le=10_000)
    """How many times to repeat the job."""
    noise: float = Field(0.3, ge=0, le=3)
    """For robustness: each cost is multiplied by exp(noise x a standard normal number). For a
    method that reads no weights, a third of this is the share of interactions left out."""
    seed: int = Field(0, ge=0)
    """The same seed gives the same draws."""


def robustness(
    method: str,
    network: Network,
    sources: Any = None,
    targets: Any = None,
    *,
    noise: float = 0.3,
    draws: int = 100,
    seed: int = 0,
    parameters: Mapping[str, Any] | None = None,
    **inputs: Any,
) -> Tables:
    """How often each protein and interaction of a method's result survives noise on the weights.

    The method runs once as asked, and then once for each draw. Time is that of the runs.

    Parameters
    ----------
    method, network, sources, targets, **inputs
        As for ``pathloom.run``.
    noise
        Each cost is multiplied by exp(noise x a standard normal number). A method that reads no
        weights loses a third of this share of the interactions instead.
    draws
        How many noisy runs.
    seed
        The same seed gives the same draws.
    parameters
        The method's own parameters.

    Returns
    -------
    "proteins" (protein, frequency) and "interactions" (tail, head, frequency), in the order of the
    result's. A frequency is the share of the noisy runs that find it.

    Examples
    --------
    >>> network = Network.from_arcs([("R", "K", 0.9), ("K", "T", 0.9), ("R", "T", 0.1)])
    >>> found = robustness("pathlinker", network, ["R"], ["T"], draws=10, parameters={"k": 1})
    >>> found["proteins"].frequency.tolist()
    [1.0, 1.0, 1.0]
    """
    options = DoubtOptions.parse({"noise": noise, "draws": draws, "seed": seed}, "robustness")
    result = run(method, network, sources, targets, **{**inputs, **(parameters or {})})
    assert result.posed is not None
    tables = summarise(result, [tally(*result.posed.as_searched(), options, range(draws))], options)
    return {name: with_symbols(table, result.symbols) for name, table in tables.items()}


def tally(
    method: Method, problem: Problem, method_options: Options, options: DoubtOptions, draws: range
) -> Tables:
    """Run a method once for each of these draws, and count the draws that find each thing.

    The tables are "proteins" (protein, count) and "interactions" (tail, head, count), which are
    unordered pairs. A draw depends only on the seed and its number, so the draws can be split in
    any way. A protein is not counted in a draw that made it a random input.
    """
    proteins: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    noisy = _with_noise if method.weighted else _with_gaps
    vary = noisy if options.test == "robustness" else _with_random_inputs

    def once(draw: int) -> None:
        varied = vary(problem, options, np.random.default_rng([options.seed, draw]))
        result = method.function(varied, method_options)
        found = set(result.proteins["protein"].tolist())
        if options.test == "specificity":
            found -= {*problem.network.ids[np.concatenate([varied.sources, varied.targets])]}
        proteins.update(found)
        pairs.update(set(as_pairs(result.edges)))

    repeat(f"Testing {options.test}", draws, once)
    pair_rows = [(*pair, count) for pair, count in pairs.items()]
    return {
        "proteins": pd.DataFrame(proteins.items(), columns=["protein", "count"]),
        "interactions": pd.DataFrame(pair_rows, columns=[*ENDS, "count"]),
    }


def summarise(
    result: Result, tallies: Iterable[Mapping[str, pd.DataFrame]], options: DoubtOptions
) -> Tables:
    """The share of all draws that found each of a result's own proteins and interactions.

    The tables are "proteins" (protein, frequency) and "interactions" (tail, head, frequency), in
    the order of the result's. ``tallies`` must cover each of ``options.draws`` draws once.
    """
    tallies = list(tallies)
    proteins = pd.concat(each["proteins"] for each in tallies).groupby("protein")["count"].sum()
    pairs = pd.concat(each["interactions"] for each in tallies)
    pair_counts = by_pair(pairs["count"], pairs).sum()

    def share(counts: pd.Series, keys: Any) -> Floats:
        return counts.reindex(keys, fill_value=0).to_numpy(float) / options.draws

    return {
        "proteins": result.proteins[["protein"]].assign(
            frequency=share(proteins, result.proteins["protein"])
        ),
        "interactions": result.edges[ENDS].assign(
            frequency=share(pair_counts, as_pairs(result.edges))
        ),
    }


def _with_noise(problem: Problem, options: DoubtOptions, random: np.random.Generator) -> Problem:
    """Noise in proportion to cost suits any scale, and keeps every confidence from 0 to 1."""
    if not options.noise:
        return problem

    def noisy(network: Network) -> Network:
        interaction_of_arc, count = _interaction_numbers(network)
        factors = np.exp(options.noise * random.standard_normal(count, np.float32))
        cost = _positive_costs(network) * factors[interaction_of_arc]
        return network.reweighted(np.exp(-np.log(10) * cost), cost)

    network, signed = noisy(problem.network), problem.signed_network
    return replace(problem, network=network, signed_network=signed and noisy(signed))


def _with_gaps(problem: Problem, options: DoubtOptions, random: np.random.Generator) -> Problem:
    """A method that sees only which interactions there are loses some of them, at random."""
    interaction_of_arc, count = _interaction_numbers(problem.network)
    kept = random.random(count) >= options.noise / 3
    return replace(problem, network=problem.network.restrict(arcs=kept[interaction_of_arc]))


@per_network
def _interaction_numbers(network: Network) -> tuple[Ints, int]:
    """A number for each arc, shared by the two arcs of an undirected interaction; and how many."""
    arcs, reverse = np.arange(network.arc_count), network.find_arcs(network.heads, network.tails)
    first = np.where(network.directed | (reverse < 0), arcs, np.minimum(arcs, reverse))
    distinct, numbers = np.unique(first, return_inverse=True)
    return numbers, len(distinct)


@per_network
def _positive_costs(network: Network) -> Floats:
    """Costs of 0 become half the least other cost, or no factor would ever break their ties."""
    positive = network.cost > 0
    least = network.cost[positive].min() / 2 if positive.any() else SMALL_COST
    return np.where(positive, network.cost, least)


def _with_random_inputs(
    problem: Problem, options: DoubtOptions, random: np.random.Generator
) -> Problem:
    """Each source gives way to a protein of like out-degree, and each target of like in-degree."""
    if not len(problem.sources) and not len(problem.targets):
        raise InputError("Specificity needs a job with sources or targets. Test support instead.")
    real = np.union1d(problem.sources, problem.targets)
    return shuffled(shuffled(problem, "sources", random, real), "targets", random, real)
