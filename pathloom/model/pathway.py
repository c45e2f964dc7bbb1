"""A curated pathway: the ground truth of evaluation, and a source of terminals."""

from collections.abc import Iterable
from dataclasses import dataclass, replace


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


def infer_terminals(
    pathway: Pathway, receptors: Iterable[str], regulators: Iterable[str]
) -> Pathway:
    """Fill each role that the pathway names no protein for, from ids known to have that role.

    >>> wnt = Pathway("lab", "wnt", "Wnt", ("FZD1", "LEF1"), (("FZD1", "LEF1"),))
    >>> infer_terminals(wnt, ["EGFR", "FZD1"], ["LEF1"]).receptors
    ('FZD1',)
    """
    proteins = set(pathway.proteins)
    return replace(
        pathway,
        receptors=pathway.receptors or tuple(sorted(proteins.intersection(receptors))),
        regulators=pathway.regulators or tuple(sorted(proteins.intersection(regulators))),
    )
