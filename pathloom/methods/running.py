"""Run a registered method on named proteins."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pathloom.errors import InputError
from pathloom.inputs import INPUTS, PROTEIN_INPUTS
from pathloom.knowledge.fingerprints import mark_learned
from pathloom.knowledge.posing import pose
from pathloom.methods.registry import Method, Options, find_method
from pathloom.model.network import Network, per_network
from pathloom.problem import Problem
from pathloom.result import Result


def run(
    method: str, network: Network, sources: Any = None, targets: Any = None, **given: Any
) -> Result:
    """Run a method in this process.

    Parameters
    ----------
    method
        The method's name, such as ``"cascade"``. ``pathloom methods`` lists them.
    network
        The interactome. A name that is not one of its ids is looked up in the names that it was
        read with, and the result's notes give every verdict other than exact.
    sources, targets
        Names, or values by name: a list, a dict, a Series, a DataFrame of one or two columns, or
        what ``read_list`` gives. They default to the receptors and regulators of ``pathway``.
    **given
        The method's own parameters, and any other input of ``pathloom.inputs.INPUTS``, such as
        ``proteins``, ``pathway``, ``signed_network``, ``annotations`` or ``gene_sets``. With
        ``ambiguous="all"`` a name that fits several proteins gives them all, and ``strict=True``
        refuses a list of which any name would be left out. If the method has a parameter of one
        of these names, the keyword is the method's.

    Examples
    --------
    >>> network = Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> run("pathlinker", network, ["EGFR"], ["ELK1"], k=1).paths.proteins[0]
    ['EGFR', 'GRB2', 'ELK1']
    """
    chosen, problem, options, notes = prepare(method, network, sources, targets, **given)
    result = solve(chosen, problem, options)
    result.notes[:0] = notes
    return (
        result.with_symbols(_symbols(network, result))
        if network.names or result.details.get("node_names")
        else result
    )


def prepare(
    method: str, network: Network, sources: Any = None, targets: Any = None, **given: Any
) -> tuple[Method, Problem, Options, list[str]]:
    """What ``solve`` takes, from the arguments of ``run``; and the notes on the names."""
    chosen = find_method(method)
    ours = (given.keys() & {*INPUTS, "ambiguous", "strict"}) - chosen.options.model_fields.keys()
    inputs = {name: given.pop(name) for name in ours}
    options = chosen.options.parse(given, method)
    if "locations" in options.needs() - inputs.keys() and inputs.get("annotations"):
        inputs["locations"] = inputs["annotations"].locations()
    problem, notes = pose(network, sources, targets, **inputs)
    return chosen, problem, options, notes


def solve(method: Method, problem: Problem, options: Options) -> Result:
    """Run a method on a problem in numbers, and record on the result what was asked."""
    if "signed_network" in options.needs() and problem.signed_network is None:
        # A network may be its own signed network. The method says so if it has no signs.
        problem = replace(problem, signed_network=problem.network)
    given = {name for name in INPUTS if _is_given(problem, name)}
    for need in sorted(options.needs_beside(given)):
        if need not in given:
            raise InputError(f"{method.name} needs {need.replace('_', ' ')}, and none were given.")
    unused = list(_unused(method, problem, options))
    result = method.function(problem, options)
    result.method = method.name
    result.parameters = options.model_dump(mode="json")
    result.sources = result.sources or sorted(problem.network.ids[problem.sources])
    result.targets = result.targets or sorted(problem.network.ids[problem.targets])
    _add_values(result, problem)
    if result.proteins.empty and not result.notes:
        result.notes.append("No route leads from a source to a target in this network.")
    result.notes += unused
    mark_learned(result, problem.pathway, problem.known_pathways or ())
    return result


def _is_given(problem: Problem, name: str) -> bool:
    given = getattr(problem, name)
    return given is not None and not (isinstance(given, np.ndarray) and not len(given))


def _unused(method: Method, problem: Problem, options: Options) -> Iterator[str]:
    """A note on each input, value or sign that the method will not read."""
    used = options.needs() | options.takes() | {"pathway"}
    for name, declared in INPUTS.items():
        if name not in used:
            if declared.form != "knowledge" and _is_given(problem, name):
                yield f"{method.name} does not use the {declared.label} that it was given."
        elif declared.values and (values := getattr(problem, declared.values)) is not None:
            if method.values == "ignored":
                yield f"{method.name} does not use the values of the {name}; it only shows them."
            elif method.values == "weights":
                if not values.any():
                    raise InputError(f"Every value of the {name} is 0. Give them without values.")
                if (values < 0).any():
                    yield f"{method.name} uses the size of each value of the {name}, not its sign."
                if np.isnan(values).any():
                    yield f"Those of the {name} that have no value were given a weight of 1."


def _add_values(result: Result, problem: Problem) -> None:
    """Set the user's values beside the proteins. One in two roles shows its later role's."""
    values: dict[str, float] = {}
    for name, declared in PROTEIN_INPUTS.items():
        if declared.values and (given := getattr(problem, declared.values)) is not None:
            known = ~np.isnan(given)
            ids = problem.network.ids[getattr(problem, name)[known]]
            values.update(zip(ids, given[known].tolist(), strict=True))
    if values and "value" not in result.proteins:
        shown = [values.get(protein, np.nan) for protein in result.proteins["protein"].tolist()]
        result.proteins["value"] = np.array(shown, float)


def _symbols(network: Network, result: Result) -> dict[str, str]:
    """A result may hold proteins from other knowledge than the network."""
    if not network.names:
        return {}
    known = _known_symbols(network)
    for protein in set(result.proteins["protein"].tolist()).difference(known):
        known[protein] = network.names.symbol(protein, network.index)
    return known


@per_network
def _known_symbols(network: Network) -> dict[str, str]:
    names = network.names
    return {protein: names.symbol(protein, network.index) for protein in network.ids if names}
