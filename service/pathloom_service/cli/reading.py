"""The options that say how to read a file, and the command that shows how one would be read."""

from collections.abc import Iterable
from dataclasses import asdict
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from pathloom.errors import InputError, UnavailableError
from pathloom.formats.options import KINDS, OPTIONS
from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, connect, stated
from pathloom_service.cli.fields import option, with_parameters

commands = typer.Typer()


def reading_options(names: Iterable[str]) -> list[Parameter]:
    return [option(name, OPTIONS[name].type, OPTIONS[name].help) for name in names]


def inspect(
    file: Path,
    kind: Annotated[
        str | None, typer.Option("--as", help=f"{', '.join(KINDS)}; by default the likeliest.")
    ] = None,
    organism: Annotated[str, typer.Option(help="Whose proteins these are.")] = "human",
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Show how a file would be read, and store nothing."""
    from pathloom.formats import inspection

    options = stated(**reading)
    try:
        found = inspection.Reading(**connect().inspect(file, kind, organism=organism, **options))
    except UnavailableError:
        output.say("No lab is running, so the file is read here, without name tables.")
        found = inspection.inspect(file, kind, options=options)
    if as_json:
        output.print_json(asdict(found))
    else:
        print(output.CONTROL.sub("?", str(found)))
    if found.refusal:
        raise InputError(found.refusal["message"])


commands.command("inspect")(with_parameters(inspect, [], reading_options(OPTIONS)))
