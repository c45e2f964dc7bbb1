"""Turn what a user gives into a problem in numbers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathloom.inputs import INPUTS, PROTEIN_INPUTS
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Resolver
from pathloom.model.network import Network, frozen
from pathloom.model.nodes import kinds_of
from pathloom.model.pathway import Pathway
from pathloom.model.protein_values import Values, as_values
from pathloom.problem import Problem

_NO_PROTEINS = frozen([], np.int32)


def pose(
    network: Network, sources: Any = None, targets: Any = None, **inputs: Any
) -> tuple[Problem, list[str]]:
    """The problem for these ``INPUTS``, as they are, and notes on the names that were not ids."""
    resolver = Resolver(Knowledge.of(network))
    given = {"sources": sources, "targets": targets, **inputs}
    return problem_of(network, given | resolved_lists(given, resolver)), resolver.notes


def resolved_lists(given: dict[str, Any], resolver: Resolver) -> dict[str, Values]:
    """The lists of proteins by id. A pathway gives the sources and targets that are lacking."""
    lists = {name: given.get(name) for name in PROTEIN_INPUTS}
    if pathway := given.get("pathway"):
        curated = {"sources": pathway.receptors, "targets": pathway.regulators}
        lists |= {name: each for name, each in curated.items() if lists[name] is None}
    values = {name: as_values(each, name) for name, each in lists.items() if each is not None}
    return {
        name: each if each.keys() <= resolver.within else resolver.proteins(name, each)
        for name, each in values.items()
    }


def problem_of(network: Network, inputs: dict[str, Any]) -> Problem:
    """The lists among the ``inputs`` hold values by id. Ids that the network lacks are left out."""
    fields: dict[str, Any] = inputs | dict.fromkeys(PROTEIN_INPUTS)
    fields |= {"sources": _NO_PROTEINS, "targets": _NO_PROTEINS}
    for name, declared in PROTEIN_INPUTS.items():
        if inputs.get(name) is None:
            continue
        values = {each: value for each, value in inputs[name].items() if each in network.index}
        numbers = np.fromiter(map(network.index.get, values), np.int32, len(values))
        order = np.argsort(numbers)
        fields[name] = frozen(numbers[order])
        if declared.values and any(value is not None for value in values.values()):
            fields[declared.values] = frozen(np.array(list(values.values()), float)[order])
    return Problem(network, **fields)


def lists_of(problem: Problem, names: Iterable[str] = PROTEIN_INPUTS) -> dict[str, Values]:
    """Those of these lists that a problem has, as values by id."""
    lists = {}
    for name in names:
        if (numbers := getattr(problem, name)) is not None and len(numbers):
            values = getattr(problem, INPUTS[name].values or "", None)
            shown = [None] * len(numbers) if values is None else values.tolist()
            pairs = zip(problem.network.ids[numbers], shown, strict=True)
            lists[name] = {each: value if value == value else None for each, value in pairs}
    return lists


def on_network(problem: Problem, network: Network) -> Problem:
    """The same question on another network, less the proteins that this lacks."""
    moved = problem_of(network, lists_of(problem))
    names = ["network", *PROTEIN_INPUTS, *(e.values for e in PROTEIN_INPUTS.values() if e.values)]
    return replace(problem, **{name: getattr(moved, name) for name in names})


def with_proteins_of(network: Network, other: Network) -> Network:
    """The same arcs, among the proteins of both networks."""
    added = kinds_of(other) == "protein"
    hashes, first = np.unique(np.concatenate([network.id_hashes, other.id_hashes[added]]), True)
    numbers = pd.Index(hashes).get_indexer(network.id_hashes)
    return replace(
        network,
        ids=frozen(np.concatenate([network.ids, other.ids[added]])[first]),
        id_hashes=frozen(hashes),
        tails=frozen(numbers[network.tails], np.int32),
        heads=frozen(numbers[network.heads], np.int32),
    )


def is_reconstructible(network: Network, pathway: Pathway) -> bool:
    """Whether the network has one of a pathway's receptors and one of its regulators."""
    return all(network.mask(ends).any() for ends in (pathway.receptors, pathway.regulators))
