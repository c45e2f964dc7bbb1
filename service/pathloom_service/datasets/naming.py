"""Keep one node for each protein, with the symbol that the lab's names give it today.

Names change no dataset and no result, and what they join in the graph parts again when they go.
"""

import threading
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress

from pathloom.errors import ConflictError
from pathloom.names import Names
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.storing import recheck_names
from pathloom_service.store import naming
from pathloom_service.store.graph import describe_proteins

_naming = threading.Lock()


def name_proteins() -> None:
    """Name the proteins that wait for it. If this is interrupted, the next call finishes it."""
    with _naming:
        for organism in naming.unnamed_organisms():
            catalog = Catalog()
            _name(organism, catalog.names(organism))
            recheck_names(catalog, organism)


def joins(ids: Iterable[str], names: Names, networks: Iterable[Collection[str]]) -> dict[str, str]:
    """The primary id that each of these ids joins. What one network holds apart stays apart."""
    found = names.synonymous(ids)
    for network in networks if found else ():
        primary = names.synonymous(network)
        spellings = Counter(primary.get(each, each) for each in network)
        for each, protein in primary.items():
            if spellings[protein] > 1:
                found.pop(each, None)
    return found


def _name(organism: str, names: Names) -> None:
    before, waiting = naming.joined(organism), naming.unnamed(organism)
    now = joins([*before, *waiting], names, _networks(organism))
    changes = {each: now.get(each) for each in {*before, *now} if before.get(each) != now.get(each)}
    moved = {*changes, *(now.keys() & waiting)}
    moving = {node for each in moved for node in (each, before.get(each), now.get(each)) if node}
    if moving:
        naming.begin_moves(organism, changes, moving)
        waiting = naming.unnamed(organism)
    proteins = describe_proteins(waiting, names)
    symbols = zip(proteins["id"], proteins["symbol"], strict=True)
    renamed = [each for each, symbol in symbols if waiting[each] not in (None, symbol)]
    naming.describe(organism, proteins, renamed)
    naming.finish(organism, list(waiting), now)


def _networks(organism: str) -> Iterable[Collection[str]]:
    for version in naming.interactomes(organism):
        # One that has just gone has nothing to hold apart.
        with suppress(ConflictError):
            yield version.table("proteins")["id"].tolist()
