"""Where a protein stands past the end of a result, found by asking the method for more."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pathloom.errors import InputError
from pathloom.methods.running import Posed, prepare, solve
from pathloom.model.network import Network
from pathloom.result import Result

# By convention, a parameter of one of these names says only how much of a ranking to return.
CUTS = ("top", "size", "k", "tau")
WIDENING = 20
# A longer result that lacks more of the first than this answered some other question.
LEAST_CONTAINED = 0.9


@dataclass(frozen=True)
class PastTheCut:
    """A longer run of the same question, with ``parameter`` raised to ``value``."""

    parameter: str
    value: float
    # The protein's place among those that the method added, or None if it is still absent.
    place: int | None
    added: int


def look_past_the_cut(posed: Posed | None, result: Result, protein: str) -> PastTheCut | None:
    """None if the method has no cut, or if its question cannot be asked again."""
    parameter = next((name for name in CUTS if posed and getattr(posed.options, name, None)), None)
    if posed is None or parameter is None:
        return None
    limits = type(posed.options).model_fields[parameter].metadata
    wider = getattr(posed.options, parameter) * WIDENING
    value = min([wider, *(each.le for each in limits if hasattr(each, "le"))])
    try:
        longer = solve(*posed._replace(options=posed.options.model_copy(update={parameter: value})))
    except InputError:
        return None
    if result.proteins["protein"].isin(longer.proteins["protein"]).mean() < LEAST_CONTAINED:
        return None
    ids = longer.proteins["protein"]
    places = longer.belief_ranks("proteins")[~ids.isin(longer.inputs)].rank(method="min")
    own = places[ids == protein]
    return PastTheCut(parameter, value, int(own.iloc[0]) if len(own) else None, len(places))


def posed_again(network: Network, result: Result, inputs: Mapping[str, Any]) -> Posed | None:
    """The question of a result that was computed elsewhere, as far as the result tells it."""
    try:
        asked = {**_terminals(result), **inputs, **result.parameters}
        return Posed(*prepare(result.method, network, **asked)[:3])
    except InputError:
        return None


def _terminals(result: Result) -> dict[str, Any]:
    """The lists that a result records, with the values that it shows."""
    proteins = result.proteins.set_index("protein")
    values = proteins["value"].dropna() if "value" in proteins else {}
    lists = {"sources": result.sources, "targets": result.targets}
    lists["proteins"] = proteins.index[proteins["role"] == "hit"].tolist()
    return {
        role: {protein: values.get(protein) for protein in members}
        for role, members in lists.items()
        if members
    }
