"""Commands that submit reconstructions."""

import os
import sys
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from pathloom.errors import InputError, NotFoundError
from pathloom.formats.options import KINDS
from pathloom.model.questions import QUESTIONS
from pathloom_service.cli import output
from pathloom_service.cli.arguments import (
    AsJson,
    Assignments,
    Force,
    Note,
    NoWait,
    Tags,
    assigned,
    connect,
    stated,
)
from pathloom_service.cli.declarations import built_in
from pathloom_service.cli.fields import (
    MEASURED,
    Command,
    parameters_for,
    request_from,
    with_parameters,
)
from pathloom_service.cli.reading import reading_options
from pathloom_service.cli.results import follow
from pathloom_service.cli.spras import CONFIGURATION_SUFFIXES, run_configuration

commands = typer.Typer()
READING = tuple(name for name in KINDS["list"] if name != "role")


def run_command() -> Command:
    return with_parameters(
        run, [], [*parameters_for(_schema(), (), ["method"]), *reading_options(READING)]
    )


def _schema() -> dict[str, Any]:
    return dict(next(e["schema"] for e in built_in("kinds") if e["name"] == "reconstruction"))


def run(
    method: Annotated[
        str, typer.Argument(help="See `pathloom methods`. Or a SPRAS configuration, FILE.yaml.")
    ],
    parameters: Assignments = None,
    grid: Annotated[list[str] | None, typer.Option(help="NAME=V1,V2: sweep it in a batch.")] = None,
    out: Annotated[Path | None, typer.Option(help="For a SPRAS configuration: a folder.")] = None,
    note: Note = None,
    tags: Tags = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
    **given: Any,
) -> None:
    """Run a method. Several methods, several pathways (netpath:*) or a grid make a batch."""
    if method.lower().endswith(CONFIGURATION_SUFFIXES):
        return run_configuration(**locals())
    if out:
        raise InputError("--out is for a SPRAS configuration. `pathloom export` saves a job.")
    lab, pathway = connect(), given.pop("pathway")
    reading = _reading_by_input(stated(**{name: given.pop(name) for name in READING}), given)
    request = request_from(lab, _schema(), given, **reading)
    request |= stated(parameters=assigned(parameters), note=note, tags=tags, force=force)
    measured = request.pop(MEASURED, None)
    request = lab.with_background(request, method.split(",")[0], measured)
    if grid or "," in method or set(pathway or "") & set(",*"):
        sweeps = {k: v.split(",") if isinstance(v, str) else v for k, v in assigned(grid).items()}
        job = lab.start("batch", methods=method, pathways=pathway, grid=sweeps, **request)
    else:
        job = lab.start("reconstruction", method=method, pathway=pathway, **request)
    return follow(job, no_wait, as_json)


def _reading_by_input(options: dict[str, Any], inputs: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The options are for one file: that of the targets, or else of the proteins or the sources."""
    roles = ("targets", "proteins", "sources")
    files = [name for name in roles if os.path.isfile(inputs[name] or "")]  # noqa: PTH113
    if options and not files:
        raise InputError(
            "--max-p, --min-fold and the options for columns say how to read a file, and none is "
            "given as --targets, --proteins or --sources."
        )
    # Where one file gives both roles, its thresholds still choose only the targets.
    layout = {name: value for name, value in options.items() if name not in ("max_p", "min_fold")}
    shared = {name: layout for name in files[1:] if inputs[name] == inputs[files[0]]}
    return shared | dict.fromkeys(files[:1], options)


@commands.command()
def methods(
    name: Annotated[str | None, typer.Argument(help="A method or a kind of job.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the methods by the question that they answer, or show one's parameters."""
    connection = connect().connection
    known = connection.json("GET", "methods")
    if name is None:
        return _list_methods(known, as_json)
    by_name = {each["name"]: each for each in [*connection.json("GET", "kinds"), *known]}
    if name not in by_name:
        raise NotFoundError.among("method or kind of job", name, by_name)
    if as_json:
        return output.print_json(by_name[name])
    from pathloom_service.schemas import describe_fields

    output.say(
        *textwrap.wrap(f"{by_name[name]['summary']} {by_name[name].get('citation', '')}", 100)
    )
    fields = describe_fields(by_name[name]["schema"])
    return output.print_records(fields, ["name", "values", "default", "description"], False)


def _list_methods(known: list[dict[str, Any]], as_json: bool) -> None:
    order = list(QUESTIONS)
    known.sort(key=lambda each: (order.index(each["question"]), not each["recommended"]))
    if as_json or not sys.stdout.isatty():
        return output.print_records(known, ["name", "summary", "question"], as_json)
    for question, asked in QUESTIONS.items():
        offered = [each for each in known if each["question"] == question and not each["base"]]
        output.say(f"\n{asked}")
        output.print_records([e for e in offered if e["recommended"]], ["name", "summary"], False)
        if others := [each["name"] for each in offered if not each["recommended"]]:
            output.say(*textwrap.wrap(f"For comparison: {', '.join(others)}.", 100))
    return output.say(
        "\nWhat should we test, and what did we find last time?",
        "See `pathloom candidates` and `pathloom observe`.",
        "\n`pathloom methods NAME` shows a method's parameters. praug-NAME adds PRAUG to it.",
    )
