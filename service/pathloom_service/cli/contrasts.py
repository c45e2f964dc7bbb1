"""Commands that start from a differential table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pathloom.errors import InputError
from pathloom.formats.options import KINDS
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
    write_file,
)
from pathloom_service.cli.reading import with_reading_options
from pathloom_service.cli.results import follow
from pathloom_service.cli.submit import PROTEINS, read_proteins

if TYPE_CHECKING:
    from pathloom.client.lab import Job

commands = typer.Typer()
# These commands take several contrasts.
READING = [name for name in KINDS["measurements"] if name != "contrast"]
PICTURES = ("png", "svg", "pdf")


def _help(text: str, *flags: str) -> Any:
    return typer.Option(*flags, help=text, show_default=False)


Table = Annotated[Path, typer.Argument(help="A whole table from limma, DESeq2, edgeR or the like.")]
Contrasts = Annotated[list[str] | None, _help("A contrast to keep; by default all.")]
Experiment = Annotated[str | None, _help("What queries will call it; by default the file's name.")]
Regulons = Annotated[str | None, _help("Loaded regulons; by default CollecTRI.")]
SignedNetwork = Annotated[str | None, _help("A loaded signed network; by default OmniPath.")]
Candidates = Annotated[str | None, _help("Where the signal may start; by default list:receptors.")]
Note = Annotated[str | None, _help("A note for the lab.")]
Tags = Annotated[list[str] | None, _help("A tag to find it by.", "--tag")]


@commands.command()
@with_reading_options(READING)
def mechanism(
    table: Table,
    sources: Annotated[str | None, _help(f"What was perturbed, if you know. {PROTEINS}")] = None,
    contrast_sources: Annotated[list[str] | None, _help("CONTRAST=NAMES: its own sources.")] = None,
    candidates: Candidates = None,
    figure: Annotated[
        Path | None,
        _help("A PNG, SVG or PDF file; by default mechanism-JOB.svg.", "--figure", "-o"),
    ] = None,
    contrast: Contrasts = None,
    experiment: Experiment = None,
    interactome: Interactome = None,
    signed_network: SignedNetwork = None,
    regulons: Regulons = None,
    parameters: Assignments = None,
    note: Note = None,
    tags: Tags = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Find what a table says was switched on or off, and through what, and draw it."""
    job = _follow("mechanism", locals())
    if no_wait:
        return
    if job.record["edges"]:
        _save(job, figure or Path(f"mechanism-{job.id}.svg"))
    else:
        output.say("There is no mechanism, so no figure was saved.")


@commands.command()
@with_reading_options(READING)
def activities(
    table: Table,
    figure: Annotated[Path | None, _help("A PNG, SVG or PDF file.", "--figure", "-o")] = None,
    contrast: Contrasts = None,
    experiment: Experiment = None,
    interactome: Interactome = None,
    regulons: Regulons = None,
    parameters: Assignments = None,
    note: Note = None,
    tags: Tags = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Score the transcription factors or kinases in each contrast of a table."""
    job = _follow("activities", locals())
    if figure:
        _save(job, figure)


@commands.command()
@with_reading_options(READING)
def upstream(
    table: Table,
    candidates: Candidates = None,
    contrast: Contrasts = None,
    experiment: Experiment = None,
    interactome: Interactome = None,
    signed_network: SignedNetwork = None,
    regulons: Regulons = None,
    parameters: Assignments = None,
    note: Note = None,
    tags: Tags = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Rank the receptors, or other candidates, that would explain a table."""
    _follow("upstream", locals())


def _follow(kind: str, arguments: dict[str, Any]) -> "Job":
    """Submit a command's arguments, which are named as the request's fields are."""
    request, lab = dict(arguments), connect()
    no_wait, as_json, figure = (
        request.pop(each, None) for each in ("no_wait", "as_json", "figure")
    )
    if figure and no_wait:
        raise InputError("A figure needs the result, so it does not go with --no-wait.")
    if figure and figure.suffix[1:].lower() not in PICTURES:
        raise InputError(f"A figure is a .png, .svg or .pdf file, and {figure.name} is none.")
    for role in ("sources", "candidates"):
        if request.get(role):
            request[role] = read_proteins(lab, request[role], role)
    if request.get("contrast_sources"):
        own = _by_contrast(request["contrast_sources"])
        request["contrast_sources"] = {k: read_proteins(lab, v, "sources") for k, v in own.items()}
    request |= request.pop("reading") | assigned(request.pop("parameters"))
    job = lab.start(kind, values=request.pop("table"), **stated(**request))
    output.say(*job.record["reading"])
    follow(job, no_wait, as_json)
    return job


def _by_contrast(assignments: list[str]) -> dict[str, str]:
    pairs = [each.partition("=") for each in assignments]
    if not all(title and names for title, _, names in pairs):
        raise InputError("Write --contrast-sources as CONTRAST=NAMES, as in treated=EGFR,MET=-1.")
    return {title: names for title, _, names in pairs}


def _save(job: "Job", file: Path) -> None:
    write_file(file, job.export(file.suffix[1:].lower()))
    output.say(f"Saved the figure as {file}.")
