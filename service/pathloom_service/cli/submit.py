"""Commands that submit reconstructions."""

import os
import sys
import textwrap
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pathloom.errors import InputError, NotFoundError
from pathloom.formats.options import KINDS
from pathloom.inputs import NAMED_INPUTS, PROTEIN_INPUTS
from pathloom.model.protein_values import Values, as_values, plain
from pathloom.model.questions import QUESTIONS
from pathloom_service.cli import output
from pathloom_service.cli.arguments import (
    AsJson,
    Assignments,
    Force,
    Interactome,
    NoWait,
    assigned,
    connect,
    stated,
)
from pathloom_service.cli.reading import with_reading_options
from pathloom_service.cli.results import follow
from pathloom_service.cli.spras import CONFIGURATION_SUFFIXES, run_configuration

if TYPE_CHECKING:
    from pathloom.client.lab import Lab

commands = typer.Typer()
PROTEINS = "A file, or names such as EGFR,MET or EGFR=2,MET=-1; also list:NAME or a GO id."
READING = tuple(name for name in KINDS["list"] if name != "role")
FILE_SUFFIXES = (".txt", ".rnk", ".tsv", ".csv", ".xlsx", ".xls", ".gmt", ".gz", ".zip")


def _help(text: str, *flags: str) -> Any:
    return typer.Option(*flags, help=text, show_default=False)


def with_declared_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each declared input, in place of its ``**inputs``."""
    options = []
    for name, each in NAMED_INPUTS.items():
        text = f"{each.help} {PROTEINS}" if each.form == "proteins" else each.help_in_service
        command.__annotations__[name] = kind = Annotated[str | None, _help(text)]
        options.append(
            Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=kind)
        )
    given = signature(command).parameters.values()
    first, second, *others = (each for each in given if each.kind is not Parameter.VAR_KEYWORD)
    vars(command)["__signature__"] = Signature([first, second, *options, *others])
    return command


@commands.command()
@with_declared_inputs
@with_reading_options(READING)
def run(
    method: Annotated[
        str, typer.Argument(help="See `pathloom methods`. Or a SPRAS configuration, FILE.yaml.")
    ],
    interactome: Interactome = None,
    parameters: Assignments = None,
    grid: Annotated[list[str] | None, _help("NAME=V1,V2: sweep a parameter in a batch.")] = None,
    min_confidence: Annotated[float | None, _help("Leave out less confident interactions.")] = None,
    exclude: Annotated[str | None, _help("Proteins to leave out.")] = None,
    location: Annotated[list[str] | None, _help("Keep proteins in this GO location.")] = None,
    min_expression: Annotated[float | None, _help("Keep proteins expressed this much.")] = None,
    use_observations: Annotated[
        bool, _help("Leave out what the bench refuted.", "--use-observations")
    ] = False,
    ambiguous: Annotated[str | None, _help("skip or all: for a name of several proteins.")] = None,
    strict: Annotated[bool, _help("Refuse if any name would be left out.", "--strict")] = False,
    note: Annotated[str | None, _help("A note for the lab.")] = None,
    tag: Annotated[list[str] | None, _help("A tag to find it by.")] = None,
    out: Annotated[Path | None, _help("For a SPRAS configuration: the output folder.")] = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
    **inputs: Any,
) -> None:
    """Run a method. Several methods, several pathways (netpath:*) or a grid make a batch."""
    if method.lower().endswith(CONFIGURATION_SUFFIXES):
        return run_configuration(**locals())
    if out:
        raise InputError("--out is for a SPRAS configuration. `pathloom export` saves a job.")
    lab, pathway = connect(), inputs.pop("pathway")
    reading = _reading_by_input(stated(**{name: inputs.pop(name) for name in READING}), inputs)
    subgraph = stated(
        min_confidence=min_confidence,
        exclude=exclude and list(read_proteins(lab, exclude)),
        locations=location,
        min_expression=min_expression,
    )
    lists = {
        name: read_proteins(lab, given, name, **reading.get(name, {}))
        for name, given in inputs.items()
        if given and name in PROTEIN_INPUTS
    }
    request = stated(
        **inputs | lists,
        interactome=interactome,
        parameters=assigned(parameters),
        subgraph=subgraph,
        use_observations=use_observations or None,
        ambiguous=ambiguous,
        strict=strict,
        note=note,
        tags=tag,
        force=force,
    )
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


def read_proteins(
    lab: "Lab", given: str, role: str = "proteins", **reading: Any
) -> list[str] | Values:
    # Path.exists raises for a list of names that is longer than a file's name may be.
    if os.path.exists(given) or "/" in given or given.lower().endswith(FILE_SUFFIXES):  # noqa: PTH110
        as_role = role if role in ("sources", "targets") else None
        found = lab.read_list(Path(given), role=as_role, **reading)
        output.say(*found["report"]["decisions"])
        proteins: list[str] | Values = found["proteins"]
        return proteins
    typed = (each.partition("=") for each in given.split(","))
    return plain(as_values({name: value or None for name, _, value in typed}, role))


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
