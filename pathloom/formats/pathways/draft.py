"""A pathway while it is being read, under the ids that its files give."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pathloom.model.pathway import Pathway


@dataclass
class Draft:
    id: str
    name: str = ""
    proteins: set[str] = field(default_factory=set)
    interactions: set[tuple[str, str]] = field(default_factory=set)
    receptors: set[str] = field(default_factory=set)
    regulators: set[str] = field(default_factory=set)

    @property
    def members(self) -> set[str]:
        return self.proteins.union(*self.interactions)

    def finished(self, source: str, primary: Mapping[str, str]) -> Pathway:
        """The pathway under primary ids, each pair once and no protein paired with itself."""

        def resolved(ids: set[str]) -> tuple[str, ...]:
            return tuple(sorted({primary.get(protein, protein) for protein in ids}))

        pairs = ((primary.get(a, a), primary.get(b, b)) for a, b in self.interactions)
        interactions = {(a, b) if a < b else (b, a) for a, b in pairs if a != b}
        return Pathway(
            source,
            self.id,
            self.name or self.id,
            resolved(self.members),
            tuple(sorted(interactions)),
            resolved(self.receptors),
            resolved(self.regulators),
        )
