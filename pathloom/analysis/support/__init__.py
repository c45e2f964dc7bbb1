"""How much a result owes to the user's data, and how much the network would offer anyway."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.repeats import Tables, repeat
from pathloom.analysis.support.flows import measure
from pathloom.analysis.support.shuffles import Shuffle, choose_shuffle, shuffled
from pathloom.analysis.support.statistics import GENERIC_CHANCE, judge_proteins, p_value
from pathloom.errors import listed
from pathloom.methods.registry import Method, Options
from pathloom.methods.running import run
from pathloom.model.network import Network
from pathloom.model.parameters import Parameters
from pathloom.model.symbols import with_symbols
from pathloom.problem import Problem
from pathloom.result import Result

__all__ = ["GENERIC_CHANCE", "SupportOptions", "draw", "judge", "support"]

# The number of the user's own run among the draws.
OWN = -1

NOT_FALSE = (
    " This only tests whether your inputs fit the network better than {inputs} do. It does not "
    "mean that the result is false: well-known pathways often fail it, as their proteins are "
    "linked to so much else."
)


class SupportOptions(Parameters):
    """What is shuffled, and how strict the test is."""

    shuffle: Shuffle | None = None
    """What to draw at random: the targets, the sources, a list's proteins, or the values of the
    targets or the list. By default the targets or the list; for a method that reads signs, their
    values."""
    draws: int = Field(100, ge=1, le=10_000)
    """How many times to repeat the job with shuffled inputs."""
    level: float = Field(0.05, gt=0, lt=1)
    """The greatest p-value of a supported result, and false discovery rate of its proteins."""
    seed: int = Field(0, ge=0)
    """The same seed gives the same draws."""


def support(
    method: str,
    network: Network,
    sources: Any = None,
    targets: Any = None,
    *,
    shuffle: Shuffle | None = None,
    draws: int = 100,
    level: float = 0.05,
    seed: int = 0,
    parameters: Mapping[str, Any] | None = None,
    **inputs: Any,
) -> Tables:
    """Test whether a method's result, and each protein in it, is supported by the data.

    The method runs once as asked and then with shuffled inputs. A run's fit is the signal that
    reaches its targets from its sources through its own proteins. The result is supported if few
    shuffled runs fit as well. A protein is supported if the result is, most shuffled runs lack it,
    and it carries more signal than the proteins of shuffled runs do. Time is that of the runs.

    Parameters
    ----------
    method, network, sources, targets, **inputs
        As for ``pathloom.run``.
    shuffle
        "targets" keeps the sources and draws targets of like degree; "sources" is its mirror;
        "proteins" draws another list of hits; "values" only deals the values anew. By default the
        targets or the list; for a method that reads signs, their values.
    draws
        How many shuffled runs. The least p-value is 1 / (draws + 1).
    level
        The greatest p-value of a supported result, and false discovery rate of its proteins.
    seed
        The same seed gives the same draws.
    parameters
        The method's own parameters.

    Returns
    -------
    "verdict" has one row: shuffle, draws, fit, usual_fit (the median of the shuffled runs), p,
    supported and a sentence. "proteins" has a row for each protein that is not an input: chance
    (the share of shuffled runs that return it), owed (the share of its signal that they do not
    give it), q (its false discovery rate) and supported.

    Examples
    --------
    >>> arcs = [("R", "K", 0.9), ("K", "T", 0.9), ("R", "HUB", 0.5)]
    >>> arcs += [("HUB", f"P{number}", 0.5) for number in range(200)]
    >>> found = support("pathlinker", Network.from_arcs(arcs), ["R"], ["T"], draws=40)
    >>> found["proteins"][["protein", "supported"]].values.tolist()
    [['K', True]]

    References
    ----------
    Phipson and Smyth (2010), Permutation p-values should never be zero; Tusher, Tibshirani and Chu
    (2001), Significance analysis of microarrays.
    """
    given = {"shuffle": shuffle, "draws": draws, "level": level, "seed": seed}
    options = SupportOptions.parse(given, "support")
    result = run(method, network, sources, targets, **{**inputs, **(parameters or {})})
    assert result.posed is not None
    chosen, problem, settings = result.posed.as_searched()
    drawn = draw(chosen, problem, settings, options, range(draws))
    return judge(chosen, problem, result, [drawn], options)


def draw(
    method: Method, problem: Problem, settings: Options, options: SupportOptions, draws: range
) -> Tables:
    """Run these of the draws. Each depends only on the seed and its number."""
    shuffle = choose_shuffle(method, problem, options.shuffle)
    measured: dict[int, tuple[float, pd.Series]] = {}

    def once(number: int) -> None:
        varied = shuffled(problem, shuffle, np.random.default_rng([options.seed, number]))
        measured[number] = measure(varied, method.function(varied, settings))

    repeat(f"Shuffling the {shuffle}", draws, once)
    return _as_tables(measured)


def judge(
    method: Method,
    problem: Problem,
    result: Result,
    drawn: Iterable[Mapping[str, pd.DataFrame]],
    options: SupportOptions,
) -> Tables:
    """The tables of ``support``, from what ``draw`` gave for each draw once."""
    parts = [_as_tables({OWN: measure(problem, result)}), *drawn]
    fits = np.concatenate([part["fits"]["fit"] for part in parts])
    flows = pd.concat([part["flows"] for part in parts])
    p = p_value(fits[0], fits[1:])
    proteins = judge_proteins(flows, OWN, len(fits))
    proteins["supported"] = (proteins["q"] <= options.level) & (p <= options.level)
    proteins = proteins.round(4).rename_axis("protein").reset_index().astype({"protein": str})
    proteins = proteins.sort_values(
        ["q", "owed", "protein"], ascending=[True, False, True], ignore_index=True
    )
    proteins = with_symbols(proteins, result.symbols)
    verdict = {
        "shuffle": choose_shuffle(method, problem, options.shuffle),
        "draws": len(fits) - 1,
        "fit": fits[0],
        "usual_fit": np.median(fits[1:]),
        "p": p,
        "supported": p <= options.level,
    }
    verdict["sentence"] = f"{_on_result(verdict, options.level)} {_on_proteins(proteins)}".strip()
    return {"verdict": pd.DataFrame([verdict]), "proteins": proteins}


def _as_tables(measured: Mapping[int, tuple[float, pd.Series]]) -> Tables:
    fits, flows = zip(*measured.values(), strict=True)
    stacked = pd.concat(flows, keys=list(measured), names=["draw", "protein"])
    return {
        "fits": pd.DataFrame({"draw": list(measured), "fit": fits}),
        "flows": stacked.rename("flow").reset_index(),
    }


def _on_result(verdict: Mapping[str, Any], level: float) -> str:
    draws, p, shuffle = verdict["draws"], verdict["p"], verdict["shuffle"]
    if 1 / (draws + 1) > level:
        return (
            f"Undecided: {draws:,} draws are too few to show support at {level:g}. "
            f"Ask for at least {int(np.ceil(1 / level)) - 1:,}."
        )
    inputs = "shuffled values" if shuffle == "values" else f"random {shuffle}"
    caution = "" if verdict["supported"] else NOT_FALSE.format(inputs=inputs)
    return (
        f"{'Supported' if verdict['supported'] else 'Not supported'} by the data: "
        f"{round(p * (draws + 1)) - 1:,} of {draws:,} runs with {inputs} fit as well as yours "
        f"(p = {p:.2g}).{caution}"
    )


def _on_proteins(proteins: pd.DataFrame) -> str:
    if proteins.empty:
        return ""
    generic = (proteins["chance"] >= GENERIC_CHANCE).sum()
    names = proteins.get("symbol", proteins["protein"])[proteins["supported"]]
    singly = "No single protein is supported by itself."
    if len(names):
        singly = f"These are supported by themselves: {listed(names)}."
    return (
        f"At least half of those runs return {generic:,} of the {len(proteins):,} proteins that "
        f"the method added. {singly}"
    )
