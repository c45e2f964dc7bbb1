"""Whether a prediction is already known, and from where."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.pairs import as_pairs
from pathloom.model.pathway import Pathway

# In order of precedence: a prediction takes the first that applies.
STATUSES = ("pathway", "netpath", "kegg", "other", "new")


class Curation:
    """An index of the interactions and proteins of curated pathways.

    A status is ``pathway`` for the pathway in question, ``netpath`` or ``kegg`` for another
    pathway of that source, ``other`` for one of a lab's own sources, and otherwise ``new``.

    >>> wnt = Pathway("netpath", "Wnt", "Wnt", ("DVL1", "FZD1"), (("DVL1", "FZD1"),))
    >>> edges = pd.DataFrame({"tail": ["FZD1", "DVL1"], "head": ["DVL1", "SRC"]})
    >>> Curation([wnt]).status(edges, wnt).tolist()
    ['pathway', 'new']
    """

    def __init__(self, pathways: Iterable[Pathway]) -> None:
        self.pathways = tuple(pathways)
        self._interactions: dict[Hashable, str] = {}
        self._proteins: dict[Hashable, str] = {}
        by_precedence = sorted(self.pathways, key=lambda each: STATUSES.index(_status_of(each)))
        for pathway in reversed(by_precedence):
            self._interactions.update(dict.fromkeys(pathway.interactions, _status_of(pathway)))
            self._proteins.update(dict.fromkeys(pathway.proteins, _status_of(pathway)))

    def status(self, edges: pd.DataFrame, pathway: Pathway | None = None) -> pd.Series:
        """The status of each row's tail and head, in either direction, indexed like ``edges``."""
        pairs = as_pairs(edges).tolist()
        own = pathway.interactions if pathway else ()
        return _look_up(pairs, own, self._interactions, edges.index)

    def protein_status(self, ids: Iterable[str], pathway: Pathway | None = None) -> pd.Series:
        """The status of each protein, indexed like ``ids`` if that is a series."""
        proteins = ids if isinstance(ids, pd.Series) else pd.Series(list(ids))
        own = pathway.proteins if pathway else ()
        return _look_up(proteins.tolist(), own, self._proteins, proteins.index)


def _status_of(pathway: Pathway) -> str:
    return pathway.source if pathway.source in ("netpath", "kegg") else "other"


def _look_up(
    keys: list[Any], own: Iterable[Hashable], known: Mapping[Hashable, str], index: pd.Index
) -> pd.Series:
    inside = set(own)
    statuses = ["pathway" if key in inside else known.get(key, "new") for key in keys]
    return pd.Series(statuses, index, dtype=str, name="status")


def curation_of(knowledge: Knowledge) -> Curation:
    pathways = knowledge.pathways.values()
    return knowledge.remember(
        "curation", knowledge.datasets("pathways"), lambda: Curation(pathways)
    )
