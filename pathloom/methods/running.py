"""Run a registered method on named proteins."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.inputs import INPUTS
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.fingerprints import TRAINED_ON, mark_learned
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.posing import (
    lists_of,
    on_network,
    problem_of,
    resolved_lists,
    with_proteins_of,
)
from pathloom.knowledge.resolving import Resolver
from pathloom.methods.registry import Method, Options, find_method
from pathloom.model.context import Context
from pathloom.model.network import Network
from pathloom.model.protein_values import plain
from pathloom.problem import Problem
from pathloom.result import Result

KEYWORDS = {*INPUTS, *Filters.model_fields, "ambiguous", "strict"}
# The inputs that are a whole dataset. The others are used as they are given.
DATASETS = ("expression", "signed_network", "regulons", "gene_sets", "annotations", "compounds")


class Posed(NamedTuple):
    """A question in numbers, which can be asked again with other inputs."""

    method: Method
    problem: Problem
    options: Options

    @property
    def networks(self) -> list[Network]:
        """Those that the method searches."""
        own, signed = self.problem.network, self.problem.signed_network
        if signed is None or "signed_network" not in self.options.reads():
            return [own]
        return [signed] if "signed_network" in self.options.needs() else [own, signed]

    def as_searched(self) -> "Posed":
        """For a method that reads only the signed network: the same question on that one."""
        if (network := self.networks[0]) is self.problem.network:
            return self
        problem = replace(on_network(self.problem, network), signed_network=None)
        return self._replace(problem=problem)


def run(
    method: str,
    network: Network | Knowledge,
    sources: Any = None,
    targets: Any = None,
    **given: Any,
) -> Result:
    """Run a method in this process.

    Parameters
    ----------
    method
        The method's name, such as ``"cascade"``. ``pathloom methods`` lists them.
    network
        The interactome. A name that is not one of its ids is looked up in the names that it was
        read with, and the result's notes give every verdict other than exact. With a ``Knowledge``
        in its place, other datasets are given by name or left to their defaults, as in a lab.
    sources, targets
        Names, or values by name: a list, a dict, a Series, a DataFrame of one or two columns, or
        what ``read_list`` gives. They default to the receptors and regulators of ``pathway``.
    **given
        The method's own parameters, and any other input of ``pathloom.inputs.INPUTS``, such as
        ``proteins``, ``pathway``, ``signed_network``, ``annotations`` or ``gene_sets``. With
        ``ambiguous="all"`` a name that fits several proteins gives them all, and ``strict=True``
        refuses a list of which any name would be left out. If the method has a parameter of one
        of these names, the keyword is the method's. ``subgraph`` has the filters of
        ``SubgraphOptions``, and ``observations`` is a table of what the bench said, to be heeded.
        ``context`` is a cell type, as ``context_in`` gives it, or samples of ``expression``.

    Examples
    --------
    >>> network = Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> run("pathlinker", network, ["EGFR"], ["ELK1"], k=1).paths.proteins[0]
    ['EGFR', 'GRB2', 'ELK1']
    """
    prepared = prepare(method, network, sources, targets, **given)
    result, knowledge = answer(*prepared), prepared[1].knowledge
    is_named = knowledge and (knowledge.names or result.details.get("node_names"))
    return result.with_symbols(knowledge.symbols) if knowledge and is_named else result


def answer(method: Method, problem: Problem, options: Options, notes: list[str]) -> Result:
    """The result of what ``prepare`` gave, with its provenance."""
    result, knowledge = solve(method, problem, options), problem.knowledge
    assert knowledge is not None
    result.notes[:0] = [*notes, *knowledge.notes]
    result.provenance |= knowledge.provenance()
    if knowledge.restriction:
        result.provenance["subgraph_checksum"] = problem.network.checksum
    if knowledge.filters.use_observations:
        result.extras["observations_used"] = knowledge.observations(knowledge.filters.observations)
    if TRAINED_ON in result.provenance:
        mark_learned(result, problem.pathway, knowledge.pathways.values())
    return result


def prepare(
    method: str,
    network: Network | Knowledge,
    sources: Any = None,
    targets: Any = None,
    **given: Any,
) -> tuple[Method, Problem, Options, list[str]]:
    """What ``solve`` takes, from the arguments of ``run``; and the notes on the names."""
    chosen = find_method(method)
    ours = (given.keys() & KEYWORDS) - chosen.options.model_fields.keys()
    inputs = {name: each for name in ours if (each := given.pop(name)) is not None}
    options = chosen.options.parse(given, method)
    knowledge = knowledge_of(network, inputs)
    resolver = Resolver(knowledge, inputs.pop("ambiguous", "skip"), inputs.pop("strict", False))
    filters = Filters.parse(
        {name: inputs[name] for name in inputs.keys() & Filters.model_fields}, method
    )
    inputs = {name: inputs[name] for name in inputs.keys() & INPUTS}
    if "signed_network" in options.reads():
        inputs["signed_network"] = resolver.signed_network(inputs.get("signed_network"))
    if isinstance(inputs.get("pathway"), str):
        inputs["pathway"] = resolver.pathway(inputs["pathway"])
    measured = getattr(inputs.get("proteins"), "measured", None)
    if measured and "background" in options.reads() - inputs.keys():
        # A whole table always has names that fit no protein, and they need no note.
        inputs["background"] = Resolver(knowledge).proteins("background", measured)
    lists = resolved_lists({"sources": sources, "targets": targets, **inputs}, resolver)
    chosen.check_lists(options, lists)
    kept = [each for name, ids in lists.items() if name != "background" for each in ids]
    resolved = resolver.filters(filters, reads_signs(options, knowledge))
    knowledge = knowledge.filtered(filters.model_copy(update=resolved), kept)
    resolver.notes += unread(method, options, inputs, filters)

    own = knowledge.network
    provided = {
        name: _provided(knowledge, name, inputs.get(name)) for name in sorted(options.reads())
    }
    if (signed := provided.get("signed_network")) is own:
        provided["signed_network"] = None
    elif signed and not knowledge.proteins.issuperset(kept):
        own = knowledge.remember(
            "with signed", (own, signed), lambda: with_proteins_of(own, signed)
        )
    provided |= {
        "pathway": inputs.get("pathway"),
        "knowledge": knowledge,
        "context": knowledge.context,
    }
    return chosen, problem_of(own, provided | lists), options, resolver.notes


def reads_signs(options: Options, knowledge: Knowledge) -> bool:
    """Whether the lab's corrections could change a method's answer."""
    return "signed_network" in options.reads() or knowledge.whole_network.is_signed


def knowledge_of(network: Network | Knowledge, inputs: dict[str, Any]) -> Knowledge:
    """The knowledge in a call's arguments. Among ``inputs``, each dataset gives way to its name."""
    objects = {name: inputs[name] for name in DATASETS if inputs.get(name) is not None}
    if isinstance(network, Knowledge):
        for name in (name for name, each in objects.items() if not isinstance(each, str | list)):
            raise InputError(f"With a Knowledge, load the {INPUTS[name].label} and give the name.")
        return network
    inputs |= {name: name for name in objects}
    if isinstance(context := inputs.get("context"), Context):
        objects["atlas"], inputs["context"] = context, context.name
    if isinstance(seen := inputs.pop("observations", None), pd.DataFrame):
        inputs["use_observations"] = True
    return Knowledge.of(network, seen, **objects)


def unread(method: str, options: Options, inputs: dict[str, Any], filters: Filters) -> list[str]:
    """A note on each dataset that was named and will not be read."""
    read = options.reads() | {"pathway"} | filters.recorded().keys()
    return [
        f"{method} does not use the {each.label} that it was given."
        for name, each in INPUTS.items()
        if each.form == "reference" and name not in read and inputs.get(name)
    ]


def _provided(knowledge: Knowledge, name: str, given: Any) -> Any:
    kind = INPUTS[name].kind
    if kind is None or (given is not None and name not in DATASETS):
        return given
    found = knowledge.get(kind, given)
    if found is not None and name == "locations":
        return knowledge.remember(name, found, found.locations)
    return tuple(found.values()) if name == "known_pathways" and found else found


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
    result.posed = Posed(method, problem, options)
    _record_lists(result, problem)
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
    used = options.reads() | {"pathway"}
    for name, declared in INPUTS.items():
        if name not in used:
            if declared.form != "knowledge" and _is_given(problem, name):
                yield f"{method.name} does not use the {declared.label} that it was given."
        elif (
            name != "background"
            and (values := getattr(problem, declared.values or "", None)) is not None
        ):
            if method.values == "ignored":
                yield f"{method.name} does not use the values of the {name}; it only shows them."
            elif method.values == "weights":
                if (values < 0).any():
                    yield f"{method.name} uses the size of each value of the {name}, not its sign."
                if np.isnan(values).any():
                    yield f"Those of the {name} that have no value were given a weight of 1."


def _record_lists(result: Result, problem: Problem) -> None:
    """Keep what its sources and targets do not tell, and set the values beside the proteins."""
    valued = [
        name
        for name in ("sources", "targets")
        if getattr(problem, f"{name[:-1]}_values") is not None
    ]
    lists = lists_of(problem, [*valued, "proteins"])
    recorded: dict[str, Any] = {name: plain(each) for name, each in lists.items()}
    if problem.background is not None:
        digest = np.bitwise_xor.reduce(problem.network.id_hashes[problem.background])
        recorded["background"] = f"{len(problem.background):,} proteins ({int(digest):016x})"
    if recorded:
        result.provenance["lists"] = recorded
    # A protein in two roles shows its later role's value.
    values = {
        id_: value for each in lists.values() for id_, value in each.items() if value is not None
    }
    if values and "value" not in result.proteins:
        shown = [values.get(protein, np.nan) for protein in result.proteins["protein"].tolist()]
        result.proteins["value"] = np.array(shown, float)
