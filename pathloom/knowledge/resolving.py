"""The one step from the names that a user gave to a network's proteins."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from pathloom.errors import InputError, listed
from pathloom.model.network import Network
from pathloom.model.protein_values import Values, strongest
from pathloom.names import Names, Verdict, explain

Ambiguous = Literal["skip", "all"]


class Lookup(Protocol):
    """Where names are looked up: a network's files in the library, or a lab's store."""

    @property
    def title(self) -> str:
        """What messages call the network."""

    def verdicts(self, names: list[str]) -> list[Verdict]:
        """What each name stands for."""

    def members(self, name: str) -> Values | None:
        """The names in a group such as a saved list, or None if this is no group's name."""

    def holds(self, protein: str) -> bool:
        """Whether an id is in the network."""


@dataclass(frozen=True)
class NetworkLookup:
    """A network, with the names that it was read with."""

    network: Network
    title: str = "the network"

    def verdicts(self, names: list[str]) -> list[Verdict]:
        return (self.network.names or Names()).resolve(names, within=self.network.index)

    def members(self, name: str) -> None:
        return None

    def holds(self, protein: str) -> bool:
        return protein in self.network.index


@dataclass(frozen=True)
class Resolved:
    role: str
    title: str
    # By id, in the order of the ids.
    values: Values
    # Each name's verdict, and whether it gave a protein.
    verdicts: list[tuple[Verdict, bool]]
    notes: list[str]

    def check(self, strict: bool = False) -> None:
        """Refuse a list that gave no protein or, if ``strict``, of which a name was left out."""
        lost = [verdict for verdict, used in self.verdicts if not used]
        reasons = " ".join(explain(lost, self.role, most=8))
        if not self.values:
            raise InputError(f"None of the {self.role} is in {self.title}. {reasons}".strip())
        if lost and strict:
            raise InputError(f"{reasons} A strict job must use every name.")


def resolve_proteins(
    given: Values,
    role: str,
    lookup: Lookup,
    ambiguous: Ambiguous = "skip",
    most_named: int | None = None,
) -> Resolved:
    """The proteins that names stand for, with their values.

    A protein that is given several times keeps the value that is furthest from zero. A name that
    fits several proteins is left out unless ``ambiguous`` is "all". Each note names at most
    ``most_named``.
    """
    listings = list(_members(given, lookup))
    names = list(dict.fromkeys(name for name, _ in listings))
    verdicts = dict(zip(names, lookup.verdicts(names), strict=True))
    taken = {name: _taken(verdicts[name], lookup, ambiguous) for name in names}
    pairs = [(protein, value) for name, value in listings for protein in taken[name]]
    values = dict(sorted(strongest(pairs).items()))

    all_taken = [name for name in names if taken[name] and verdicts[name].verdict == "ambiguous"]
    others = (verdicts[name] for name in names if not all_taken or name not in all_taken)
    notes = explain(others, role, most_named)
    if all_taken:
        notes.append(f"These {role} name several proteins, and all were used: {listed(all_taken)}.")
    if differing := {each for each, value in pairs if value not in (None, values[each])}:
        repeated = (name for name in names if not differing.isdisjoint(taken[name]))
        notes.append(
            f"These {role} were given with several values, and keep the one furthest from zero: "
            f"{listed(repeated)}."
        )
    return Resolved(
        role, lookup.title, values, [(verdicts[name], bool(taken[name])) for name in names], notes
    )


def _members(given: Values, lookup: Lookup) -> Iterator[tuple[str, float | None]]:
    """Names with each group spelled out. A value given to a group replaces its members' own."""
    for name, value in given.items():
        if (members := lookup.members(name)) is None:
            yield name, value
        else:
            yield from ((each, own if value is None else value) for each, own in members.items())


def _taken(verdict: Verdict, lookup: Lookup, ambiguous: Ambiguous) -> list[str]:
    is_choice = verdict.verdict == "ambiguous" and ambiguous == "all"
    offered = verdict.candidates if is_choice else verdict.proteins
    return [protein for protein in offered if lookup.holds(protein)]
