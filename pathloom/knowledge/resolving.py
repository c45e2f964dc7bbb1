"""The one step from the names that a user gave to proteins, with a verdict for each."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from pathloom.errors import InputError, counted, listed
from pathloom.knowledge.contexts import find_context
from pathloom.knowledge.corrections import standing_corrections
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import opened
from pathloom.knowledge.sources import Given
from pathloom.model.pathway import Pathway, infer_terminals
from pathloom.model.protein_values import Values, as_values, strongest
from pathloom.names import Verdict, explain

Ambiguous = Literal["skip", "all"]

# A job keeps every verdict, so its notes need name only the first.
MOST_NAMED = 20
# A whole screen always has many names that fit no protein, and a count says enough of them.
MOST_EXPLAINED = 1000


class Resolver:
    """Resolves the names of one request, and keeps its ``verdicts`` and ``notes``.

    A name that fits several proteins is left out unless ``ambiguous`` is "all". If ``strict``, a
    list is refused when any of its names would be left out.
    """

    def __init__(
        self, knowledge: Knowledge, ambiguous: Ambiguous = "skip", strict: bool = False
    ) -> None:
        self.knowledge, self.ambiguous, self.strict = knowledge, ambiguous, strict
        self.verdicts: list[dict[str, Any]] = []
        self.notes: list[str] = []

    @cached_property
    def within(self) -> frozenset[str]:
        """The ids that a name may stand for."""
        return self.knowledge.proteins

    @cached_property
    def _is_stored(self) -> bool:
        return not isinstance(self.knowledge.interactome, Given)

    def signed_network(self, named: str | None) -> str | None:
        """The signed network's name, if there is one. Its proteins can be named from now on."""
        knowledge = self.knowledge
        if not (chosen := knowledge.datasets("interactome", named)):
            return None
        is_checked = named and self._is_stored
        if is_checked and not knowledge.filtered().get("interactome", named).is_signed:
            raise InputError(
                f"The interactome {named!r} does not say which interactions activate and which "
                "inhibit. Use a signed one, as `pathloom load dataset human` brings."
            )
        self.within = knowledge.nodes(chosen[0].name)
        return chosen[0].name

    def proteins(self, role: str, given: Any) -> Values:
        """Names, ``list:NAME`` and GO ids as sorted ids, each with its value furthest from zero."""
        listings = list(self._members(as_values(given, role)))
        names = list(dict.fromkeys(name for name, _ in listings))
        verdicts = dict(zip(names, self.knowledge.names.resolve(names, self.within), strict=True))
        taken = {name: self._taken(verdicts[name]) for name in names}
        self.verdicts += (
            {"role": role, **vars(verdicts[e]), "used": bool(taken[e])} for e in names
        )
        pairs = [(protein, value) for name, value in listings for protein in taken[name]]
        values = dict(sorted(strongest(pairs).items()))
        self._check(role, values, [verdicts[name] for name in names if not taken[name]])

        if role == "background" and len(names) > MOST_EXPLAINED:
            self.notes.append(
                f"The background has {counted(len(values), 'protein')}, from {len(names):,} names."
            )
            return values
        whole = [name for name in names if taken[name] and verdicts[name].verdict == "ambiguous"]
        others = (verdicts[name] for name in names if not whole or name not in whole)
        self.notes += explain(others, role, MOST_NAMED if self._is_stored else None)
        if whole:
            self.notes.append(
                f"These {role} name several proteins, and all were used: {listed(whole)}."
            )
        if differing := {each for each, value in pairs if value not in (None, values[each])}:
            repeated = (name for name in names if not differing.isdisjoint(taken[name]))
            self.notes.append(
                f"These {role} were given with several values, and keep the one furthest from "
                f"zero: {listed(repeated)}."
            )
        return values

    def filters(self, given: Filters, reads_signs: bool = True) -> dict[str, Any]:
        """The fields of filters that change once ids and the present observations are known."""
        knowledge, subgraph = self.knowledge, given.subgraph
        if subgraph.min_expression is not None and not given.expression:
            raise InputError("A filter on expression needs both a matrix and min_expression.")
        if subgraph.samples and subgraph.min_expression is None:
            raise InputError("The samples are those of a filter, so give min_expression too.")
        if subgraph.locations:
            knowledge.require_dataset("go")
        if given.expression:
            knowledge.datasets("expression", given.expression)
        if subgraph.exclude:
            excluded = list(self.proteins("excluded proteins", subgraph.exclude))
            subgraph = subgraph.model_copy(update={"exclude": excluded})
        seen = given.observations
        if given.use_observations and seen is None:
            seen = knowledge.observations()["id"].tolist()
        if given.context:
            find_context(knowledge.filtered(), given.context, given.expression)
        has_any = knowledge.source.may_have_observations
        signs = given.corrections if given.use_corrections and reads_signs and has_any else []
        if signs is None:
            signs = standing_corrections(knowledge.observations())["id"].tolist()
        seen = seen if given.use_observations else None
        return {"subgraph": subgraph, "observations": seen, "corrections": signs}

    def pathway(self, key: str) -> Pathway:
        """A stored pathway, with the terminals that the lab's lists find where it names none."""
        knowledge = self.knowledge
        stored = knowledge.pathway(key)
        if stored.receptors and stored.regulators:
            return stored
        inferred = infer_terminals(
            stored, *map(knowledge.saved_proteins, ("receptors", "regulators"))
        )
        for role in ("receptors", "regulators"):
            if not getattr(stored, role) and (found := getattr(inferred, role)):
                symbols = sorted(knowledge.symbols.get(each) or each for each in found)
                self.notes.append(
                    f"{stored.key} names no {role}. "
                    f"Inferred from list:{role}: {listed(symbols, 60)}."
                )
        return inferred

    def _members(self, given: Values) -> Iterator[tuple[str, float | None]]:
        """Names with each group spelled out. A value given to a group replaces its members' own."""
        knowledge = self.knowledge
        for name, value in given.items():
            members: Values = {name: value}
            if self._is_stored and name.lower().startswith("list:"):
                members = opened(*knowledge.datasets("list", name[len("list:") :] or " "))
            elif self._is_stored and re.fullmatch(r"GO:\d+", name, re.IGNORECASE):
                annotated = knowledge.filtered().require("go").proteins_of([name.upper()])
                members = dict.fromkeys(each for each in annotated if each in self.within)
                self.notes.append(f"{name} gives {counted(len(members), 'protein')}.")
            yield from ((each, own if value is None else value) for each, own in members.items())

    def _taken(self, verdict: Verdict) -> list[str]:
        is_choice = verdict.verdict == "ambiguous" and self.ambiguous == "all"
        offered = verdict.candidates if is_choice else verdict.proteins
        return [protein for protein in offered if protein in self.within]

    def _check(self, role: str, values: Values, lost: list[Verdict]) -> None:
        reasons = " ".join(explain(lost, role, most=8))
        if not values:
            title = self.knowledge.interactome.name or "the network"
            unnamed = self._is_stored and not self.knowledge.names
            hint = " No names are loaded; see `pathloom load names`." * unnamed
            raise InputError(f"None of the {role} is in {title}. {reasons}".strip() + hint)
        if lost and self.strict:
            raise InputError(f"{reasons} A strict job must use every name.")
