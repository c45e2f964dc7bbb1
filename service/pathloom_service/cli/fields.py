"""A command's options from the JSON schema of a request, and the request from their values."""

import os
from collections.abc import Callable, Container, Iterator
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from pathloom.errors import InputError
from pathloom.formats.options import FILE_ROLES
from pathloom.model.forms import held_by
from pathloom.model.protein_values import Values, as_values, plain
from pathloom_service.cli import output

if TYPE_CHECKING:
    from pathloom.client.lab import Lab

Command = Callable[..., None]
Schema = dict[str, Any]

PROTEINS = "A file, or names such as EGFR,MET or EGFR=2,MET=-1."
# Where a request keeps the whole table of its hits, until the method is known.
MEASURED = "measured"
FILE_SUFFIXES = (".txt", ".rnk", ".tsv", ".csv", ".xlsx", ".xls", ".gmt", ".gz", ".zip")
# The options that are not spelled as their fields are.
FLAGS = {
    "directed": "--directed/--undirected",
    "set_name": "--set",
    "locations": "--location",
    "tags": "--tag",
}
_TYPES = {"integer": int, "number": float, "boolean": bool, "array": list[str]}
_TYPED_AS_ONE = ("proteins", "names", "truth")


class DeclaredCommands(TyperGroup):
    """A group whose further commands are made from declarations, when they are asked for."""

    def names(self) -> list[str]:
        raise NotImplementedError

    def make(self, name: str) -> Command | None:
        raise NotImplementedError

    def list_commands(self, ctx: Any) -> list[str]:
        written = list(self.commands)
        return [*written[:1], *self.names(), *written[1:]]

    def get_command(self, ctx: Any, name: str) -> Any:
        if name in self.commands or not (function := self.make(name)):
            return self.commands.get(name)
        alone = typer.Typer(add_completion=False, rich_markup_mode=None)
        alone.command(name)(function)
        return typer.main.get_command(alone)


def with_parameters(command: Command, first: list[Parameter], last: list[Parameter]) -> Command:
    """The command with further parameters around its own. It gets their values in its ``**``."""
    own = [e for e in signature(command).parameters.values() if e.kind is not e.VAR_KEYWORD]
    every = [each.replace(kind=each.KEYWORD_ONLY) for each in (*first, *own, *last)]

    def extended(**given: Any) -> None:
        command(**given)

    extended.__doc__ = command.__doc__
    extended.__annotations__ = {each.name: each.annotation for each in every}
    vars(extended)["__signature__"] = Signature(every)
    return extended


def option(name: str, kind: Any, help: str, is_required: bool = False) -> Parameter:
    described = typer.Option(
        *([FLAGS[name]] if name in FLAGS else []), help=help, show_default=False
    )
    default = Parameter.empty if is_required else None
    hint: Any = Annotated[kind if is_required else kind | None, described]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=hint)


def argument(name: str, kind: Any, help: str) -> Parameter:
    hint = Annotated[kind, typer.Argument(help=help)]
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=hint)


def parameters_for(
    schema: Schema, arguments: Container[str] = (), without: Container[str] = ()
) -> list[Parameter]:
    parameters = []
    for name, field, _ in _fields(schema):
        holds, types = (
            held_by(field),
            {e.get("type") for e in field.get("anyOf", [field])} - {"null"},
        )
        kind = str if holds in (*_TYPED_AS_ONE, "gene-sets") else _TYPES.get(next(iter(types)), str)
        kind = list[str] if holds in ("experiment", "proteins by contrast") else kind
        help = " ".join(field.get("description", "").split())
        help += f" {PROTEINS}" * (holds == "proteins") + " CONTRAST=NAMES." * (
            "by contrast" in holds
        )
        if (default := field.get("default")) not in (None, False, "", [], {}):
            help += f" Default: {default}."
        if name in arguments:
            parameters.append(argument(name, kind, help))
        elif name not in without:
            parameters.append(option(name, kind, help, name in schema.get("required", ())))
    return parameters


def request_from(
    lab: "Lab", schema: Schema, given: dict[str, Any], **reading: Any
) -> dict[str, Any]:
    """What the user typed for a schema's fields, with the files among it read.

    ``reading`` has the options for the file of each field.
    """
    request: dict[str, Any] = {}
    for name, field, within in _fields(schema):
        value, holds = given.pop(name, None), held_by(field)
        if value is None or value in ([], ()):
            continue
        if holds in ("proteins", "names") or (
            holds == "truth" and ("," in value or _is_file(value))
        ):
            value, measured = _proteins_in(lab, value, name, **reading.get(name, {}))
            if name == "proteins" and "method" in schema["properties"]:
                request[MEASURED] = measured
            value = value if holds == "proteins" else list(value)
        elif holds == "proteins by contrast":
            value = {
                title: read_proteins(lab, names, "sources") for title, names in map(_parted, value)
            }
        elif field.get("items", {}).get("type") in ("integer", "number"):
            value = ",".join(value)
        (request.setdefault(within, {}) if within else request)[name] = value
    return request


def read_proteins(lab: "Lab", given: str, role: str = "proteins") -> list[str] | Values:
    return _proteins_in(lab, given, role)[0]


def _proteins_in(
    lab: "Lab", given: str, role: str, **reading: Any
) -> tuple[list[str] | Values, Values | None]:
    """The proteins, and all the rows of the table from which a threshold chose them."""
    if _is_file(given) or "/" in given:
        as_role = role if role in FILE_ROLES else None
        found = lab.read_list(Path(given), role=as_role, **reading)
        output.say(*found["report"]["decisions"])
        return found["proteins"], found["measured"]
    typed = (each.partition("=") for each in given.split(","))
    return plain(as_values({name: value or None for name, _, value in typed}, role)), None


def _is_file(given: str) -> bool:
    # Path.exists raises for a list of names that is longer than a file's name may be.
    return os.path.isfile(given) or given.lower().endswith(FILE_SUFFIXES)  # noqa: PTH113


def _parted(assignment: str) -> tuple[str, str]:
    title, _, names = assignment.partition("=")
    if not (title and names):
        raise InputError(f"Write {assignment!r} as CONTRAST=NAMES, as in treated=EGFR,MET=-1.")
    return title, names


def _fields(schema: Schema) -> Iterator[tuple[str, Schema, str]]:
    """Each field, and the field that it lies within. Those of a nested model come one by one."""
    for name, field in schema.get("properties", {}).items():
        nested = schema["$defs"][field["$ref"].rpartition("/")[2]] if "$ref" in field else {}
        if "properties" in nested:
            yield from ((*each, name) for each in nested["properties"].items())
        elif name != "parameters":
            yield name, nested | field, ""
