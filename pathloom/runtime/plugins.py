"""Registries are packages: adding a module to one adds what it defines."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from types import ModuleType
from typing import TypeVar

Entry = TypeVar("Entry")

# A lab's own package names its modules under this entry point, whatever they declare.
ENTRY_POINT_GROUP = "pathloom.methods"


@cache
def load_plugins() -> None:
    """Import a lab's own methods, kinds of dataset and analyses, which register themselves."""
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        entry_point.load()


def modules_in(package: str) -> list[ModuleType]:
    """Import each public module of a package."""
    found = pkgutil.iter_modules(import_module(package).__path__)
    return [import_module(f"{package}.{each.name}") for each in found if each.name[0] != "_"]


def instances_in(package: str, of_type: type[Entry]) -> Iterator[Entry]:
    """The values of a type that a package's public modules define, alone or in a list."""
    for module in modules_in(package):
        for value in list(vars(module).values()):
            several = value if isinstance(value, list | tuple) else ()
            yield from (each for each in (value, *several) if isinstance(each, of_type))
