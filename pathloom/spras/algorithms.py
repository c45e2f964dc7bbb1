"""SPRAS's algorithms and their grids of parameters, and how Pathloom runs each."""

import base64
import hashlib
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from pathloom.errors import InputError, LimitError, listed
from pathloom.kernels.walks import personalised_pagerank, restart_at
from pathloom.knowledge.posing import pose
from pathloom.methods.assembly import from_proteins
from pathloom.methods.running import run
from pathloom.methods.subnetworks import interactions_among
from pathloom.result import Result
from pathloom.spras.configuration import Configuration
from pathloom.spras.datasets import Dataset

MOST_RUNS = 1000
RANGE = re.compile(r"\s*(range|np\.arange|np\.linspace|np\.logspace)\((.*)\)\s*")
Values = dict[str, Any]


@dataclass(frozen=True)
class Algorithm:
    run: Callable[[Dataset, Values], Result]
    # SPRAS's defaults, all of which go into a folder's name. A type stands for a default of None.
    used: Values = field(default_factory=dict)
    unused: Values = field(default_factory=dict)
    # How Pathloom's answer may differ from that of the program which SPRAS runs.
    differs: str = ""


@dataclass(frozen=True)
class Run:
    algorithm: str
    values: Values
    hash: str

    def folder(self, dataset: str) -> str:
        return f"{dataset}-{self.algorithm}-params-{self.hash}"

    def on(self, dataset: Dataset) -> Result:
        given = {name: value for name, value in self.values.items() if value is not None}
        return ALGORITHMS[self.algorithm].run(dataset, given)


def _between(method: str, fixed: Values | None = None, **renamed: str) -> Callable[..., Result]:
    def run_it(dataset: Dataset, values: Values) -> Result:
        given = {ours: values[theirs] for theirs, ours in renamed.items() if theirs in values}
        sources, targets = dataset.marked("sources"), dataset.marked("targets")
        return run(method, dataset.network, sources, targets, **given, **fixed or {})

    return run_it


def _around(method: str, **renamed: str) -> Callable[..., Result]:
    def run_it(dataset: Dataset, values: Values) -> Result:
        given = {renamed.get(name, name): value for name, value in values.items()}
        return run(method, dataset.network, proteins=dataset.marked("active"), **given)

    return run_it


def _forest(dataset: Dataset, values: Values, is_first_version: bool = False) -> Result:
    if "prize" in dataset.nodes:
        prizes = dataset.values("prize")
    else:
        prizes = dict.fromkeys([*dataset.marked("sources"), *dataset.marked("targets")], 1.0)
    network, given = dataset.network, {name: values[name] for name in "bwg" if name in values}
    if is_first_version:
        network = network.reweighted(network.confidence, 1 - network.confidence)
        given |= {"g": -20, "costs": "log"}
    mode = values.get("dummy_mode", "terminals")
    if mode == "terminals":
        return run("pcsf", network, proteins=prizes, **given)
    if mode == "file":
        roots = dataset.marked("dummy")
    elif mode in ("all", "others", "other"):
        roots = [protein for protein in network.ids if mode == "all" or protein not in prizes]
    else:
        raise InputError(f"dummy_mode={mode!r} is none of terminals, file, all and others.")
    # A root needs a prize, and this one is too small to buy anything.
    sources = {protein: prizes.get(protein, 1e-12) for protein in roots}
    return run("pcsf", network, sources, proteins=prizes, roots="sources", **given)


def _walk(dataset: Dataset, values: Values, is_two_way: bool = False) -> Result:
    """The interactions among the proteins of highest PageRank, with confidence ignored."""
    alpha, count = values.get("alpha", 0.85), values.get("threshold", 0)
    if not (0 < alpha < 1 and count > 0):
        raise InputError("It needs a positive threshold, and an alpha between 0 and 1.")
    problem, _ = pose(dataset.network, dataset.marked("sources"), dataset.marked("targets"))
    network = dataset.network.reweighted(np.ones(dataset.network.arc_count))
    starts = [problem.sources, problem.targets]
    walks = enumerate(starts if is_two_way else [np.union1d(*starts)])
    shares = np.mean(
        [
            personalised_pagerank(network, restart_at(network, at), alpha, bool(n))
            for n, at in walks
        ],
        axis=0,
    )
    best = np.argsort(-shares.round(12), kind="stable")[:count]
    arcs = interactions_among(network, best)
    result = from_proteins(problem, best, scores=shares[best], arcs=arcs, parameters=values)
    result.method = "spras-strwr" if is_two_way else "spras-rwr"
    return result


_RANDOMISING = {"noisy_edges": 0, "random_terminals": 0, "seed": int}
_WALKING = {"threshold": int, "alpha": float}
ALGORITHMS = {
    "pathlinker": Algorithm(_between("pathlinker", k="k"), {"k": 100}),
    "allpairs": Algorithm(
        _between("shortest-paths"),
        differs="an interaction's length is -log10 of its weight, so the strongest routes win",
    ),
    "bowtiebuilder": Algorithm(_between("bowtiebuilder")),
    "responsenet": Algorithm(_between("responsenet", gamma="gamma"), {"gamma": 10}),
    "mincostflow": Algorithm(
        _between("min-cost-flow", {"ignore_direction": True}, flow="flow", capacity="capacity"),
        {"flow": int, "capacity": int},
    ),
    "meo": Algorithm(
        _between("meo", max_path_length="max_steps", rand_restarts="restarts"),
        {"max_path_length": int, "local_search": bool, "rand_restarts": int},
        differs="the orientation is always improved by a search, whatever local_search says",
    ),
    "omicsintegrator1": Algorithm(
        lambda dataset, values: _forest(dataset, values, is_first_version=True),
        {"w": float, "b": float, "dummy_mode": str},
        {"d": int, "mu": 0.0, "g": 0.001, "r": 0.0, "noise": float, "shuffled_prizes": 0}
        | {"mu_squared": False, "exclude_terms": False, **_RANDOMISING},
        "the forest comes from pcsf, which ignores direction",
    ),
    "omicsintegrator2": Algorithm(
        _forest,
        {"w": 5.0, "b": 1.0, "g": 3.0, "dummy_mode": "terminals"},
        {"noise": 0.1, **_RANDOMISING},
        "the result is the forest of pcsf, without other interactions among its proteins",
    ),
    "rwr": Algorithm(_walk, _WALKING),
    "strwr": Algorithm(lambda dataset, values: _walk(dataset, values, is_two_way=True), _WALKING),
    "diamond": Algorithm(
        _around("diamond", n="top"),
        {"n": int, "alpha": 1},
        differs="the result holds the active proteins as well as the added ones",
    ),
    "domino": Algorithm(_around("domino"), {"module_threshold": float, "slice_threshold": float}),
}


def plan_runs(asked: Configuration) -> tuple[list[Run], list[str]]:
    """Every distinct run, and notes on the algorithms and parameters that cannot be honoured."""
    runs: dict[tuple[str, str], Run] = {}
    notes = []
    for entry in (each for each in asked.algorithms if each.include):
        if (algorithm := ALGORITHMS.get(entry.name)) is None:
            notes.append(f"{entry.name} was not run: Pathloom has only {listed(ALGORITHMS, 20)}.")
            continue
        grids = [grid or {} for grid in (entry.runs or {"default": {}}).values()]
        if ignored := sorted({name for grid in grids for name in grid} - algorithm.used.keys()):
            notes.append(f"{entry.name}: these have no effect: {listed(ignored, 20)}.")
        if algorithm.differs:
            notes.append(f"{entry.name}: {algorithm.differs}.")
        for values in (each for grid in grids for each in _combinations(entry.name, grid)):
            digest = hashlib.sha1(json.dumps(values, sort_keys=True).encode()).digest()
            made = Run(entry.name, values, base64.b32encode(digest).decode()[: asked.hash_length])
            if runs.setdefault((made.algorithm, made.hash), made) != made:
                raise InputError(f"Two runs of {entry.name} share a folder. Raise hash_length.")
            _check_count(len(runs))
    return list(runs.values()), notes


def _combinations(algorithm: str, grid: Values) -> Iterator[Values]:
    known = ALGORITHMS[algorithm].used | ALGORITHMS[algorithm].unused
    choices = {name: [None if isinstance(each, type) else each] for name, each in known.items()}
    for name in grid.keys() & known.keys():
        kind: Any = known[name] if isinstance(known[name], type) else type(known[name])
        try:
            choices[name] = TypeAdapter(list[kind | None]).validate_python(_values(grid[name]))
        except LimitError:
            raise
        except (ValidationError, ValueError, TypeError, ArithmeticError):
            choices[name] = []
        if not choices[name]:
            raise InputError(
                f"{algorithm}: {name} should be of the type {kind.__name__}, a list of such, or a "
                "range such as range(100, 201, 50) or np.linspace(0, 5, 3)."
            )
    _check_count(math.prod(map(len, choices.values())))
    return (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))


def _values(given: Any) -> list[Any]:
    """A range is matched as text, and never evaluated."""
    if not (match := isinstance(given, str) and RANGE.fullmatch(given)):
        return given if isinstance(given, list) else [given]
    numbers: list[Any] = [float(text) for text in match[2].split(",")]
    if match[1].endswith("space"):
        start, stop, count = numbers if len(numbers) == 3 else (*numbers, 50)
        _check_count(count)
        spaced = np.linspace if match[1] == "np.linspace" else np.logspace
        return spaced(start, stop, int(count)).tolist()
    start, stop, step = {1: (0, *numbers, 1), 2: (*numbers, 1)}.get(len(numbers), numbers)
    _check_count((stop - start) / step)
    return np.arange(start, stop, step).tolist()


def _check_count(count: float) -> None:
    if count > MOST_RUNS:
        raise LimitError(f"The grids give over {MOST_RUNS:,} runs for a dataset. Split the file.")
