"""Turn what a user gives into a problem in numbers."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pathloom.inputs import PROTEIN_INPUTS
from pathloom.knowledge.resolving import Ambiguous, NetworkLookup, resolve_proteins
from pathloom.model.network import Network, frozen, per_network
from pathloom.model.pathway import Pathway
from pathloom.model.protein_values import as_values
from pathloom.problem import Problem

_NO_PROTEINS = frozen([], np.int32)


def pose(
    network: Network,
    sources: Any = None,
    targets: Any = None,
    *,
    ambiguous: Ambiguous = "skip",
    strict: bool = False,
    **inputs: Any,
) -> tuple[Problem, list[str]]:
    """The problem for these ``INPUTS``, and notes on the names that were not exact ids."""
    if pathway := inputs.get("pathway"):
        sources = pathway.receptors if sources is None else sources
        targets = pathway.regulators if targets is None else targets
    given = {"sources": sources, "targets": targets, **inputs}
    fields: dict[str, Any] = given | {"sources": _NO_PROTEINS, "targets": _NO_PROTEINS}
    notes: list[str] = []
    for name, declared in PROTEIN_INPUTS.items():
        if given.get(name) is None:
            continue
        values = as_values(given[name], name)
        if not values.keys() <= network.index.keys():
            resolved = resolve_proteins(values, name, NetworkLookup(network), ambiguous)
            resolved.check(strict)
            values = resolved.values
            notes += resolved.notes
        numbers = np.fromiter(map(network.index.get, values), np.int32, len(values))
        order = np.argsort(numbers)
        fields[name] = frozen(numbers[order])
        if declared.values and any(value is not None for value in values.values()):
            fields[declared.values] = frozen(np.array(list(values.values()), float)[order])
    if isinstance(table := fields.get("gene_sets"), pd.DataFrame):
        fields["gene_sets"] = table.groupby("set")["protein"].agg(tuple).to_dict()
    if network.names and fields.get("gene_sets"):
        fields["gene_sets"] = _sets_by_id(network, fields["gene_sets"])
    return Problem(network, **fields), notes


def is_reconstructible(network: Network, pathway: Pathway) -> bool:
    """Whether the network has one of a pathway's receptors and one of its regulators."""
    return all(network.mask(ends).any() for ends in (pathway.receptors, pathway.regulators))


def _sets_by_id(network: Network, sets: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Gene sets in the network's ids. Equal sets give the same object, which methods cache on."""
    content, last = {name: tuple(members) for name, members in sets.items()}, _last_sets(network)
    if last.get("content") != content:
        names = sorted(set().union(*content.values()))
        ids = {
            each.given: each.proteins or each.candidates or (each.protein or each.given,)
            for each in NetworkLookup(network).verdicts(names)
        }
        last["content"] = content
        last["by_id"] = {
            name: sorted({protein for member in members for protein in ids[member]})
            for name, members in content.items()
        }
    return last["by_id"]


@per_network
def _last_sets(network: Network) -> dict[str, Any]:
    return {}
