"""A curated pathway: the ground truth of evaluation, and a source of terminals."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pathway:
    """Proteins are ids, sorted. ``interactions`` are pairs, each once, lesser id first."""

    source: str
    id: str
    name: str
    proteins: tuple[str, ...]
    interactions: tuple[tuple[str, str], ...]
    receptors: tuple[str, ...] = ()
    regulators: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """How users refer to it, such as ``netpath:Wnt``."""
        return f"{self.source}:{self.id}"
