"""Commands for the other kinds of job. The service knows their parameters."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from pathloom_service.cli import output
from pathloom_service.cli.arguments import (
    AsJson,
    Assignments,
    Force,
    Interactome,
    JobId,
    JobIds,
    NoWait,
    assigned,
    connect,
    stated,
    write_file,
)
from pathloom_service.cli.results import announce_job, follow, wait_for
from pathloom_service.cli.submit import FILE_SUFFIXES, read_proteins

commands = typer.Typer()
OnePathway = Annotated[str | None, typer.Option(help="Of a batch over several, the one to take.")]
Matrix = Annotated[str, typer.Argument(help="A loaded expression matrix.")]


def _start(kind: str, arguments: dict[str, Any], **renamed: Any) -> None:
    """Submit a command's arguments, which are named as the request's fields are."""
    request = {**arguments, **renamed}
    no_wait, as_json = request.pop("no_wait", False), request.pop("as_json")
    request |= assigned(request.pop("parameters", None))
    follow(connect().start(kind, **stated(**request)), no_wait, as_json)


@commands.command()
def evaluate(
    jobs: JobIds,
    against: Annotated[
        str | None,
        typer.Option(help="A pathway, list:NAME, a file or names; by default each job's pathway."),
    ] = None,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score jobs against curated pathways or a list of proteins (kind: evaluation)."""
    _start("evaluation", locals(), against=against and _truth(against))


def _truth(given: str) -> str | list[str]:
    """The name of a pathway or a saved list stays as it is."""
    is_list = "," in given or os.path.isfile(given) or given.lower().endswith(FILE_SUFFIXES)  # noqa: PTH113
    return list(read_proteins(connect(), given)) if is_list else given


@commands.command()
def consensus(
    jobs: JobIds,
    top: Annotated[int | None, typer.Option(help="How far down each ranking to look.")] = None,
    min_votes: Annotated[int | None, typer.Option(help="By default all must agree.")] = None,
    pathway: OnePathway = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Keep the interactions that jobs agree on."""
    _start("consensus", locals())


@commands.command()
def candidates(
    jobs: JobIds,
    top: Annotated[int | None, typer.Option(help="The length of each table.")] = None,
    draws: Annotated[int | None, typer.Option(help="Of the tests of each job; 0 for none.")] = None,
    only_new: Annotated[bool, typer.Option("--only-new", help="Leave out the known.")] = False,
    new_first: Annotated[bool, typer.Option(help="Order by novelty before score.")] = True,
    pathway: OnePathway = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Rank the proteins and interactions to test next."""
    _start("candidates", locals())


@commands.command()
def support(
    job: JobId,
    shuffle: Annotated[
        str | None, typer.Option(help="targets, values, sources or proteins; by default the data.")
    ] = None,
    draws: Annotated[int | None, typer.Option(help="How many times to repeat the job.")] = None,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Test how much a result owes to your data, and how much the network offers anyway."""
    _start("support", locals())


@commands.command()
def doubt(
    job: JobId,
    test: Annotated[str, typer.Option(help="robustness or specificity.")] = "robustness",
    draws: Annotated[int | None, typer.Option(help="How many times to repeat the job.")] = None,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Repeat a job under noise, or with random inputs."""
    _start("doubt", locals())


@commands.command()
def explain(
    job: JobId, protein: str, parameters: Assignments = None, as_json: AsJson = False
) -> None:
    """Show a protein's routes in a result, or why it is absent."""
    _start("explain", locals())


@commands.command()
def compare(first: str, second: str, as_json: AsJson = False) -> None:
    """Say what differs between two jobs."""
    _start("compare", locals())


@commands.command()
def enrich(
    job: JobId,
    gene_sets: Annotated[str | None, typer.Option(help="A GMT collection, in place of GO.")] = None,
    background: Annotated[str | None, typer.Option(help="A file or names.")] = None,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Test a job's proteins and paths for enriched terms (kind: enrichment)."""
    _start(
        "enrichment", locals(), background=background and list(read_proteins(connect(), background))
    )


@commands.command()
def coexpression(
    expression: Matrix,
    name: Annotated[str, typer.Option(help="What to call the new interactome.")],
    interactome: Interactome = None,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Derive an interactome weighted by co-expression."""
    _start("coexpression", locals())


@commands.command()
def imputation(
    expression: Matrix,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Measure the error of imputation against the number of neighbours."""
    _start("imputation", locals())


@commands.command()
def train(
    pathways: Annotated[list[str], typer.Argument(help="Pathways, or a pattern: 'netpath:*'.")],
    interactome: Interactome = None,
    parameters: Assignments = None,
    no_wait: NoWait = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Train your own model for weave (kind: training)."""
    _start("training", locals())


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
