"""Commands that load, list and remove data."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pathloom.report import Report
from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, Interactome, connect, stated
from pathloom_service.cli.public_data import headline, load_public
from pathloom_service.cli.reading import with_reading_options
from pathloom_service.cli.submit import read_proteins

if TYPE_CHECKING:
    from pathloom.client.lab import Lab

commands = typer.Typer()
load = typer.Typer(help="Load data into the lab's database.", no_args_is_help=True)
commands.add_typer(load, name="load")

Name = Annotated[str | None, typer.Option(help="What to call it; by default the file's name.")]
Organism = Annotated[str, typer.Option(help="Whose proteins these are.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what has this name.")]


def upload(lab: "Lab", kind: str, files: list[Path], **options: Any) -> dict[str, Any]:
    with output.showing_progress():
        return lab.load(kind, *files, **stated(**options))


def _load(kind: str, files: list[Path], as_json: bool, **options: Any) -> None:
    loaded = upload(connect(), kind, files, **options)
    if as_json:
        output.print_json(loaded)
    else:
        report = Report(loaded["counts"], loaded["decisions"])
        print(output.CONTROL.sub("?", f"{report}\n{headline(loaded)}".lstrip("\n")))


@load.command()
@with_reading_options("interactome")
def interactome(
    file: Path,
    name: Name = None,
    organism: Organism = "human",
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Load a network: an edge table, STRING, BioGRID, MITAB, OmniPath, SIF, GraphML and more."""
    _load("interactome", [file], as_json, name=name, organism=organism, **reading)


@load.command()
@with_reading_options("names")
def names(
    files: list[Path],
    name: Name = None,
    organism: Organism = "human",
    supplement: Annotated[
        bool, typer.Option("--supplement", help="Only add names that other tables lack.")
    ] = False,
    replace: Replace = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Load tables of names, from UniProt, HGNC, STRING, SGD or MGI. Load these first."""
    options = {"name": name, "organism": organism, "supplement": supplement, "replace": replace}
    for file in files:
        _load("names", [file], as_json, **options, **reading)


@load.command()
@with_reading_options("pathways")
def pathways(
    path: Annotated[list[Path], typer.Argument(help="A folder, or files.")],
    source: Annotated[str, typer.Option(help="netpath, kegg or a name of your own.")],
    organism: Organism = "human",
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Load curated pathways: NetPath, KGML, the KEGG table or your own edge tables."""
    _load("pathways", path, as_json, source=source, organism=organism, **reading)


@load.command()
def go(
    files: Annotated[list[Path], typer.Argument(help="The OBO file and the GAF file.")],
    organism: Organism = "human",
    replace: Replace = False,
    as_json: AsJson = False,
) -> None:
    """Load the Gene Ontology and an organism's annotations."""
    _load("go", files, as_json, organism=organism, replace=replace)


@load.command()
@with_reading_options("expression")
def expression(
    file: Path,
    name: Name = None,
    organism: Organism = "human",
    probes: Annotated[Path | None, typer.Option(help="A table from probes to genes.")] = None,
    replace: Replace = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Load an expression matrix: TSV, CSV, XLSX, PCL, GCT or a GEO series matrix."""
    files = [file, probes] if probes else [file]
    _load("expression", files, as_json, name=name, organism=organism, replace=replace, **reading)


@load.command("list")
@with_reading_options("list")
def protein_list(
    file: Path,
    name: Name = None,
    organism: Organism = "human",
    replace: Replace = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Save a list of proteins, to use as list:NAME."""
    _load("list", [file], as_json, name=name, organism=organism, replace=replace, **reading)


@load.command("gene-sets")
def gene_sets(
    file: Path,
    name: Name = None,
    organism: Organism = "human",
    replace: Replace = False,
    as_json: AsJson = False,
) -> None:
    """Load a GMT collection, for enrichment."""
    _load("gene-sets", [file], as_json, name=name, organism=organism, replace=replace)


@load.command()
@with_reading_options("regulons")
def regulons(
    file: Path,
    name: Name = None,
    organism: Organism = "human",
    replace: Replace = False,
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Load transcription factors with their target genes, or kinases with their sites."""
    _load("regulons", [file], as_json, name=name, organism=organism, replace=replace, **reading)


@load.command()
def dataset(
    name: Annotated[str, typer.Argument(help="human or yeast.")],
    accept_kegg_terms: Annotated[
        bool, typer.Option("--accept-kegg-terms", help="Load KEGG too.")
    ] = False,
    mirror_url: Annotated[
        str | None, typer.Option(help="A server to download from instead.")
    ] = None,
) -> None:
    """Download and load public names, networks, pathways, regulons, gene sets and GO."""
    load_public(connect(), name, accept_kegg_terms, mirror_url)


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
