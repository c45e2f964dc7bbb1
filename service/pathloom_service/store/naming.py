"""Protein nodes: their symbols, and which node stands for each id."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pathloom_service.store import database
from pathloom_service.store.datasets import BATCH_ROWS, Version, columns

NODES_AT_ONCE = 2000


def mark_unnamed(organism: str) -> None:
    database.run("mark_unnamed", organism=organism)


def unnamed_organisms() -> list[str]:
    return list(database.run("unnamed_organisms")[0]["organisms"])


def unnamed(organism: str) -> dict[str, str | None]:
    """The proteins that wait for their names, each with the symbol that it has had so far."""
    return dict(database.run("unnamed_proteins", organism=organism)[0]["proteins"])


def joined(organism: str) -> dict[str, str]:
    """The node that stands for each id that has none of its own."""
    return dict(database.run("former_ids", organism=organism)[0]["pairs"])


def interactomes(organism: str) -> list[Version]:
    """The current ones, and the versions that jobs pin."""
    found = database.run("interactome_versions", organism=organism)
    return [Version(**row["dataset"]) for row in found]


def begin_moves(organism: str, changes: Mapping[str, str | None], moving: set[str]) -> None:
    pairs = list(changes.items())
    database.run("change_former_ids", organism=organism, changes=pairs, moving=list(moving))


def describe(organism: str, proteins: pd.DataFrame, renamed: list[str]) -> None:
    """Set proteins' properties. Jobs keep the former symbols of those that are ``renamed``."""
    _exhaust("keep_symbols", organism, renamed)
    for start in range(0, len(proteins), BATCH_ROWS):
        batch = columns(proteins.iloc[start : start + BATCH_ROWS])
        database.run("describe_nodes", organism=organism, **batch)
    _exhaust("drop_kept_symbols", organism, renamed)


def finish(organism: str, ids: list[str], joins: Mapping[str, str]) -> None:
    """Move relationships to where ``joins`` puts them, and mark these proteins as named."""
    moving = database.run("moving_proteins", organism=organism)[0]["ids"]
    _exhaust("move_relationships", organism, moving, joined=joins)
    for some in _in_parts(ids):
        database.run("finish_naming", organism=organism, ids=some, joined=joins)


def _exhaust(statement: str, organism: str, ids: list[str], **parameters: Any) -> None:
    for some in _in_parts(ids):
        given = {"organism": organism, "ids": some, "limit": BATCH_ROWS, **parameters}
        while database.run(statement, **given)[0]["changed"]:
            pass


def _in_parts(ids: list[str]) -> Iterator[list[str]]:
    return (ids[start : start + NODES_AT_ONCE] for start in range(0, len(ids), NODES_AT_ONCE))
