"""Turn the names in a request into an interactome's proteins, with a verdict for each."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, FiniteFloat

from pathloom.errors import InputError, counted, listed
from pathloom.formats.pathways import infer_terminals
from pathloom.knowledge.resolving import Ambiguous, resolve_proteins
from pathloom.model.pathway import Pathway
from pathloom.model.protein_values import Values, as_values, plain
from pathloom.names import Verdict
from pathloom_service.datasets import cache
from pathloom_service.datasets.catalog import Scope
from pathloom_service.store.database import Row

MOST_NAMES = 50_000
# A job keeps every verdict, so its notes need name only the first.
MOST_NAMED = 20


def _as_texts(given: Any) -> Any:
    """Ids are text even where they look like numbers, and one string may list several."""
    if isinstance(given, str | int):
        given = str(given).split(",")
    if isinstance(given, list | tuple):
        texts = (str(each).strip() if isinstance(each, str | int) else each for each in given)
        return [each for each in texts if each not in ("", None)]
    return given


Texts = Annotated[list[str], BeforeValidator(_as_texts), Field(max_length=MOST_NAMES)]
Proteins = Annotated[
    list[str] | dict[str, FiniteFloat | None],
    BeforeValidator(_as_texts),
    Field(max_length=MOST_NAMES),
]
# Resolved: sorted ids, or values by id.
Terminals = list[str] | Values


@dataclass(frozen=True)
class StoredLookup:
    """Names as a lab knows them, with its saved lists and GO terms as groups."""

    scope: Scope
    notes: list[str]

    @property
    def title(self) -> str:
        return self.scope.interactome.name

    def verdicts(self, names: list[str]) -> list[Verdict]:
        return self.scope.resolve(names)

    def members(self, name: str) -> Values | None:
        if name.lower().startswith("list:"):
            return cache.protein_list(self.scope.find("list", name[len("list:") :]))
        if not re.fullmatch(r"GO:\d+", name, re.IGNORECASE):
            return None
        present = list(filter(self.holds, self.scope.annotations.proteins_of([name.upper()])))
        self.notes.append(f"{name} gives {counted(len(present), 'protein')}.")
        return dict.fromkeys(present)

    def holds(self, protein: str) -> bool:
        return protein in self.scope.proteins


class Resolver:
    """Resolves one request's names, and keeps its verdicts and notes."""

    def __init__(self, scope: Scope, ambiguous: Ambiguous = "skip", strict: bool = False) -> None:
        self.scope = scope
        self.verdicts: list[Row] = []
        self.notes: list[str] = []
        self._ambiguous = ambiguous
        self._strict = strict

    def proteins(self, role: str, given: Terminals) -> Terminals:
        """Names, ``list:NAME`` and GO ids, as proteins."""
        lookup = StoredLookup(self.scope, self.notes)
        found = resolve_proteins(as_values(given, role), role, lookup, self._ambiguous, MOST_NAMED)
        self.verdicts += (
            {"role": role, **vars(verdict), "used": used} for verdict, used in found.verdicts
        )
        try:
            found.check(self._strict)
        except InputError as error:
            hint = "" if self.scope.names else " No names are loaded; see `pathloom load names`."
            raise InputError(f"{error}{hint}") from None
        self.notes += found.notes
        return plain(found.values)

    def pathway(self, key: str) -> Pathway:
        """A stored pathway, with the terminals that the lab's lists find where it names none."""
        stored = self.scope.pathway(key)
        if stored.receptors and stored.regulators:
            return stored
        inferred = infer_terminals(
            stored, *map(self.scope.saved_proteins, ("receptors", "regulators"))
        )
        for role in ("receptors", "regulators"):
            if not getattr(stored, role) and (found := getattr(inferred, role)):
                symbols = sorted(self.scope.symbols.get(each) or each for each in found)
                self.notes.append(
                    f"{stored.key} names no {role}. "
                    f"Inferred from list:{role}: {listed(symbols, 60)}."
                )
        return inferred
