"""Commands that load, list and remove data."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pathloom.report import Report
from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, Interactome, connect, stated
from pathloom_service.cli.declarations import Declaration, built_in, declared
from pathloom_service.cli.fields import (
    Command,
    DeclaredCommands,
    option,
    parameters_for,
    read_proteins,
    with_parameters,
)
from pathloom_service.cli.public_data import headline, load_public

if TYPE_CHECKING:
    from pathloom.client.lab import Lab


class Loads(DeclaredCommands):
    def names(self) -> list[str]:
        return [each["name"] for each in built_in("dataset-kinds")]

    def make(self, name: str) -> Command | None:
        return _load_command(kind) if (kind := declared("dataset-kinds", "name", name)) else None


commands = typer.Typer()
load = typer.Typer(cls=Loads, help="Load data into the lab's database.", no_args_is_help=True)
commands.add_typer(load, name="load")


def upload(lab: "Lab", kind: str, files: list[Path], **options: Any) -> dict[str, Any]:
    with output.showing_progress():
        return lab.load(kind, *files, **stated(**options))


def _load_command(kind: Declaration) -> Command:
    def load_files(files: list[Path], as_json: AsJson = False, **options: Any) -> None:
        lab, second = connect(), kind["second_file"] and options.pop(kind["second_file"][0])
        for some in [[file] for file in files] if kind["files"] == "each" else [files]:
            loaded = upload(lab, kind["name"], [*some, second] if second else some, **options)
            if as_json:
                output.print_json(loaded)
            else:
                report = Report(loaded["counts"], loaded["decisions"])
                print(output.CONTROL.sub("?", f"{report}\n{headline(loaded)}".lstrip("\n")))

    load_files.__doc__ = kind["summary"]
    second = [option(name, Path, help) for name, help in filter(None, [kind["second_file"]])]
    return with_parameters(load_files, [], [*second, *parameters_for(kind["schema"])])


@load.command()
def dataset(
    name: Annotated[str, typer.Argument(help="human or yeast.")],
    accept_kegg_terms: Annotated[
        bool, typer.Option("--accept-kegg-terms", help="Load KEGG too.")
    ] = False,
    mirror_url: Annotated[
        str | None, typer.Option(help="A server to download from instead.")
    ] = None,
    renew: Annotated[
        bool, typer.Option("--renew", help="Replace the unpinned data, and say what changed.")
    ] = False,
) -> None:
    """Download and load public names, networks, pathways, regulons, gene sets and GO."""
    load_public(connect(), name, accept_kegg_terms, mirror_url, renew)


@commands.command()
def datasets(as_json: AsJson = False) -> None:
    """List what is loaded."""
    loaded = connect().connection.json("GET", "datasets")
    columns = ["kind", "name", "organism", "size", "owner", "origin"]
    if sys.stdout.isatty() and not as_json:
        rows = [[each[name] for name in columns] for each in loaded]
        output.print_preview({"columns": columns, "rows": rows}, len(rows))
    else:
        output.print_records(loaded, columns, as_json)


@commands.command("pathways")
def list_pathways(as_json: AsJson = False) -> None:
    """List the stored pathways."""
    columns = ["pathway", "name", "organism", "proteins", "interactions", "receptors", "regulators"]
    output.print_records(connect().connection.json("GET", "pathways"), columns, as_json)


@commands.command()
def lookup(
    names: Annotated[str, typer.Argument(help="A file, or names separated by commas.")],
    interactome: Interactome = None,
    as_json: AsJson = False,
) -> None:
    """Show the verdict that each name would get in a job."""
    lab = connect()
    asked = {"names": list(read_proteins(lab, names)), "interactome": interactome}
    columns = ["given", "verdict", "protein", "symbol", "candidates", "labels"]
    output.print_records(lab.connection.json("POST", "names", asked), columns, as_json)


@commands.command()
def unload(
    kind: Annotated[str, typer.Argument(help="As in `pathloom datasets`.")],
    name: str,
    organism: Annotated[str | None, typer.Option(help="If two have one of that name.")] = None,
    keep_jobs: Annotated[bool, typer.Option("--keep-jobs", help="Keep all jobs on it.")] = False,
    with_jobs: Annotated[bool, typer.Option("--with-jobs", help="Delete your jobs on it.")] = False,
    work_of: Annotated[
        list[str] | None,
        typer.Option(metavar="MEMBER", help="For admins: delete their jobs or pathways too."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Delete a dataset."""
    lab, jobs = connect(), {"keep_jobs": keep_jobs, "with_jobs": with_jobs, "work_of": work_of}
    preview = lab.preview_deletion(kind, name, organism=organism, **jobs)
    if not dry_run:
        lab.delete_dataset(kind, name, organism=organism, id=preview["id"], **jobs)
    output.say(preview["summary"], "Nothing has changed." if dry_run else "Done.")
