"""A command for each declared analysis."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pathloom.errors import InputError
from pathloom.model.forms import held_by
from pathloom_service.cli import output, submit
from pathloom_service.cli.arguments import (
    AsJson,
    Assignments,
    Force,
    Interactome,
    Note,
    NoWait,
    Tags,
    assigned,
    connect,
    stated,
    write_file,
)
from pathloom_service.cli.declarations import Declaration, built_in, declared
from pathloom_service.cli.fields import (
    Command,
    DeclaredCommands,
    parameters_for,
    request_from,
    with_parameters,
)
from pathloom_service.cli.results import announce_job, follow, wait_for

commands = typer.Typer()
PICTURES = ("png", "svg", "pdf")
# The options of a load that a job has no use for.
OF_A_LOAD = ("name", "organism", "origin", "credit", "replace")
Figure = Annotated[Path | None, typer.Option("--figure", "-o", help="A PNG, SVG or PDF to draw.")]


class Analyses(DeclaredCommands):
    def names(self) -> list[str]:
        return ["run", *(each["command"] for each in built_in("kinds") if each["command"])]

    def make(self, name: str) -> Command | None:
        if name == "run":
            return submit.run_command()
        return _command_for(kind) if (kind := declared("kinds", "command", name)) else None


def _command_for(kind: Declaration) -> Command:
    schema, fields = kind["schema"], kind["schema"]["properties"]
    takes_table = any(held_by(field) == "experiment" for field in fields.values())

    def start(
        parameters: Assignments = None,
        figure: Figure = None,
        note: Note = None,
        tags: Tags = None,
        no_wait: NoWait = False,
        force: Force = False,
        as_json: AsJson = False,
        **given: Any,
    ) -> None:
        if figure and no_wait:
            raise InputError("A figure needs the result, so it does not go with --no-wait.")
        if figure and figure.suffix[1:].lower() not in PICTURES:
            raise InputError(f"A figure is a .png, .svg or .pdf file, and {figure.name} is none.")
        lab = connect()
        request = request_from(lab, schema, given) | assigned(parameters)
        job = lab.start(
            kind["name"], **stated(**given, note=note, tags=tags, force=force) | request
        )
        output.say(*job.record.get("reading", ()))
        follow(job, no_wait, as_json)
        if takes_table and kind["is_network"] and not no_wait:
            figure = figure or Path(f"{kind['name']}-{job.id}.svg")
        if figure and kind["is_network"] and not job.record["edges"]:
            output.say(f"There is no {kind['name']}, so no figure was saved.")
        elif figure:
            write_file(figure, job.export(figure.suffix[1:].lower()))
            output.say(f"Saved the figure as {figure}.")

    start.__doc__ = kind["summary"]
    experiment = takes_table and declared("dataset-kinds", "name", "experiment")
    reading = parameters_for(experiment["schema"], (), {*OF_A_LOAD, *fields}) if experiment else []
    own = sorted(
        parameters_for(schema, kind["arguments"]), key=lambda each: _place(each.name, kind)
    )
    return with_parameters(start, own, reading)


def _place(name: str, kind: Declaration) -> int:
    """The arguments in their order, then what a request is about, and then its parameters."""
    arguments: list[str] = kind["arguments"]
    is_input = held_by(kind["schema"]["properties"].get(name, {}))
    return arguments.index(name) if name in arguments else len(arguments) + (not is_input)


@commands.command()
def benchmark(
    study: Annotated[
        str, typer.Argument(help="praug, weave, color-coding-yeast or color-coding-prostate.")
    ] = "praug",
    interactome: Interactome = None,
    out: Annotated[Path | None, typer.Option(help="A folder; by default benchmark-STUDY.")] = None,
    parameters: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Run a study on the workers, and write its tables and plots (kind: study)."""
    from pathloom.client.json_tables import table_from_json
    from pathloom.formats.exports import table_to_tsv
    from pathloom.studies.registry import all_studies, find_study

    chosen = find_study(study)
    job = connect().start(
        "study", study=study, interactome=interactome, force=True, **assigned(parameters)
    )
    announce_job(job)
    found = wait_for(job)["tables"]
    folder = out or Path(f"benchmark-{study}")
    tables = {name: table_from_json(table) for name, table in found.items()}
    for name, table in tables.items():
        write_file(folder / f"{name}.tsv", table_to_tsv(table))
    for name, figure in chosen.plot(tables).items():
        figure.savefig(folder / f"{name}.png", dpi=150)
    if as_json:
        output.print_json({name: output.records_of(found[name]) for name in chosen.headline})
    else:
        for name in chosen.headline:
            output.say(f"\n{name}")
            output.print_table(found[name])
    others = ", ".join(name for name in all_studies() if name != study)
    output.say(f"The tables and plots are in {folder}. The other studies are {others}.")
