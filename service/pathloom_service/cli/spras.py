"""SPRAS's configuration files, and its view of a batch."""

from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

import typer

from pathloom.errors import InputError
from pathloom_service.cli import output
from pathloom_service.cli.arguments import (
    AsJson,
    Assignments,
    JobIds,
    assigned,
    connect,
    stated,
    write_file,
)
from pathloom_service.cli.results import follow

commands = typer.Typer()
CONFIGURATION_SUFFIXES = (".yaml", ".yml")
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


def run_configuration(
    method: str, out: Path | None, force: bool, as_json: bool, **others: Any
) -> None:
    """Takes the arguments of ``pathloom run``, whose ``method`` is then the file."""
    from pathloom.client.json_tables import table_to_json
    from pathloom.spras import run_spras

    if any(any(each.values()) if isinstance(each, dict) else each for each in others.values()):
        raise InputError(
            f"{method} names its own inputs and parameters. Only --out, --force and --json go "
            "with it."
        )
    with output.showing_progress():
        runs = run_spras(method, out=out, force=force)
    table = table_to_json(runs.summary[["dataset", "run", "method", "proteins", "interactions"]])
    if as_json:
        answer = {"runs": output.records_of(table), "notes": runs.notes, "folder": str(runs.folder)}
        return output.print_json(answer)
    output.print_table(table)
    return output.say(*runs.notes, f"SPRAS's output folders are in {runs.folder}.")


@commands.command()
def overview(
    jobs: JobIds,
    pathway: Annotated[str | None, typer.Option(help="Of a batch over several, just one.")] = None,
    plot: Annotated[Path | None, typer.Option(help="A PNG, SVG or PDF file to draw.")] = None,
    parameters: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Compare the runs of a batch: their sizes, overlap, PCA and clusters."""
    if plot and plot.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"--plot takes a file that ends in {', '.join(PICTURE_SUFFIXES)}.")
    request = stated(jobs=jobs, pathway=pathway) | assigned(parameters)
    job = connect().start("overview", **request)
    follow(job, as_json=as_json)
    if plot:
        from pathloom.drawing.overview import draw_overview

        picture = BytesIO()
        draw_overview(job.result().tables).savefig(picture, format=plot.suffix[1:], dpi=150)
        write_file(plot, picture.getvalue())
        output.say(f"The plot is in {plot}.")
