"""Commands for what the bench said."""

from pathlib import Path
from typing import Annotated

import typer

from pathloom.errors import InputError, counted
from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, Interactome, connect

commands = typer.Typer()
Filter = Annotated[str | None, typer.Option(show_default=False)]
SHOWN = (
    "symbol",
    "partner_symbol",
    "outcome",
    "context",
    "note",
    "job",
    "author",
    "at",
    "id",
    "sign",
    "readout",
    "seen",
    "expected",
)
WITHDRAWAL = ("withdrawn_by", "withdrawn_at", "withdrawn_for")


@commands.command()
def observe(
    proteins: Annotated[
        list[str] | None, typer.Argument(help="One protein, or the two of an interaction.")
    ] = None,
    outcome: Annotated[str | None, typer.Option(help="confirmed, refuted or inconclusive.")] = None,
    seen: Annotated[
        str | None, typer.Option(help="up, down or none: what its loss did to the readout.")
    ] = None,
    readout: Annotated[str | None, typer.Option(help="What was measured.")] = None,
    note: Annotated[str | None, typer.Option(help="What was seen.")] = None,
    context: Annotated[str | None, typer.Option(help="The cell line and the assay.")] = None,
    job: Annotated[str | None, typer.Option(help="The job that proposed it.")] = None,
    sign: Annotated[
        str | None, typer.Option(help="activates or inhibits: a correction for later jobs.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A spreadsheet, with a row for each.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=TITLE", help="Such as outcome=Verdict.")
    ] = None,
    interactome: Interactome = None,
    as_json: AsJson = False,
) -> None:
    """Record that a protein or an interaction was confirmed, refuted or inconclusive."""
    if bool(proteins) == bool(file) or not (file or outcome or seen):
        raise InputError("Give a protein or a pair with --outcome or --seen, or else a --file.")
    stored = connect().observe(
        file or ",".join(proteins or ()),
        outcome,
        note=note,
        context=context,
        job=job,
        sign=sign,
        seen=seen,
        readout=readout,
        interactome=interactome,
        sheet=sheet,
        columns=dict(each.partition("=")[::2] for each in column or ()),
    )
    output.say(*stored.attrs["notes"], f"Recorded {counted(len(stored), 'observation')}.")
    output.print_records(stored.to_dict("records"), SHOWN, as_json)


@commands.command()
def observations(
    protein: Annotated[str | None, typer.Argument(help="With its interactions.")] = None,
    job: Filter = None,
    author: Filter = None,
    outcome: Filter = None,
    withdrawn: Annotated[bool, typer.Option("--withdrawn", help="Add those withdrawn.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what the lab saw at the bench, oldest first."""
    filters = {"protein": protein, "job": job, "author": author, "outcome": outcome}
    found = connect().connection.json("GET", "observations", **filters, withdrawn=withdrawn)
    output.print_records(found, SHOWN + WITHDRAWAL * withdrawn, as_json)


@commands.command()
def withdraw(
    ids: Annotated[list[str], typer.Argument(help="As in `pathloom observations`.")],
    reason: Annotated[str, typer.Option(help="Why they should no longer count.")],
) -> None:
    """Withdraw observations, on the record. For their author and admins."""
    output.say(f"Withdrew {counted(len(connect().withdraw(ids, reason)), 'observation')}.")
