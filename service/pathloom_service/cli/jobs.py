"""Commands on stored jobs."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, JobId, NoWait, connect, stated, write_file
from pathloom_service.cli.results import follow, print_result

commands = typer.Typer()
Filter = Annotated[str | None, typer.Option(show_default=False)]
Day = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")]
Table = Annotated[str | None, typer.Option(help="One of its tables, such as paths.")]
Today = Annotated[bool, typer.Option("--today", help="Add columns with what the lab knows now.")]
LISTED = "id method state interactome pathway edges owner submitted_at tags note"


@commands.command()
def jobs(
    owner: Filter = None,
    state: Filter = None,
    method: Filter = None,
    kind: Filter = None,
    interactome: Filter = None,
    pathway: Filter = None,
    protein: Annotated[str | None, typer.Option(help="A source, target or prediction.")] = None,
    tag: Filter = None,
    text: Annotated[str | None, typer.Option(help="Words of a note, a protein, or k=300.")] = None,
    since: Day = None,
    until: Day = None,
    batch: Annotated[str | None, typer.Option(metavar="JOB")] = None,
    similar_to: Annotated[str | None, typer.Option(metavar="JOB", help="Like terminals.")] = None,
    limit: int = 50,
    as_json: AsJson = False,
) -> None:
    """List and search the lab's jobs, newest first."""
    filters = {name: value for name, value in locals().items() if name != "as_json"}
    found = connect().connection.json("GET", "jobs", **filters)
    if sys.stdout.isatty() and not as_json:
        found = [
            {**job, "submitted_at": job["submitted_at"][:16].replace("T", " ")} for job in found
        ]
    output.print_records(found, LISTED.split(), as_json)
    if len(found) == limit:
        output.say(f"These are the newest {limit}. --limit shows more.")


@commands.command()
def show(job: JobId, as_json: AsJson = False) -> None:
    """Show a job's state, parameters, filters and the verdict on each name."""
    found = connect().job(job)
    request = found.request
    pinned, written, filters = (
        found.lab.connection.json("GET", f"jobs/{found.id}/{what}")
        for what in ("datasets", "notes", "filters")
    )
    if as_json:
        return output.print_json(
            {
                **found.record,
                "url": found.url,
                **request,
                "datasets": pinned,
                "filters": filters,
                "note_history": written,
            }
        )
    fields = stated(**found.record, url=found.url, notes="\n".join(request["notes"]) or None)
    fields |= {f"-p {name}": value for name, value in fields.pop("parameters", {}).items()}
    fields |= {f"filter {name}": words for name, words in filters.items()}
    fields["claims"] = [claim["member"] for claim in found.record["claims"]]
    fields["datasets"] = [
        f"{each['kind']} {each['name']} v{each['version']}"
        + " (no longer current)" * (not each["current"])
        for each in pinned
    ]
    for hidden in ("snapshot", "interactome_id"):
        fields.pop(hidden, None)
    for note in written:
        when = note["written_at"][:19].replace("T", " ")
        fields.setdefault(f"note by {note['author']}, {when}", []).append(note["text"])
    for verdict in request["verdicts"]:
        became = verdict["symbol"] or verdict["protein"] or " or ".join(verdict["candidates"])
        text = verdict["given"] + (f" ({became})" if became not in ("", verdict["given"]) else "")
        fields.setdefault(f"{verdict['role']}, {verdict['verdict']}", []).append(text)
    return output.print_table({"columns": ["field", "value"], "rows": list(fields.items())})


@commands.command()
def wait(job: JobId, table: Table = None, today: Today = False, as_json: AsJson = False) -> None:
    """Watch a job until it ends, and print its result."""
    print_result(connect().job(job), as_json, table, today=today)


@commands.command()
def export(
    job: JobId,
    file: Annotated[Path | None, typer.Argument(help="By default standard output.")] = None,
    format: Annotated[
        str | None,
        typer.Option(help="By default the file's suffix, or tsv. See `pathloom formats`."),
    ] = None,
    table: Table = None,
    today: Today = False,
    top: Annotated[int | None, typer.Option(help="Draw the edges of this rank or better.")] = None,
    title: Annotated[str | None, typer.Option(help="The picture's heading.")] = None,
    size: Annotated[str | None, typer.Option(help="slide, column, page, or a width in cm.")] = None,
    colour: Annotated[
        str | None, typer.Option(help="Colour by value, state, knock_out or role.")
    ] = None,
) -> None:
    """Write a job's result as a spreadsheet, a network file, a picture or a methods paragraph."""
    from pathloom.formats.exports import format_for

    format = format or (format_for(file) if file else "tsv")
    with output.showing_progress():
        content = (
            connect()
            .job(job)
            .export(format, table, today, top=top, title=title, size=size, colour=colour)
        )
    if file is None:
        sys.stdout.buffer.write(content)
    else:
        write_file(file, content)
        output.say(f"Wrote {file}.")


@commands.command()
def formats(as_json: AsJson = False) -> None:
    """List the formats of `pathloom export`."""
    known = connect().connection.json("GET", "exports")
    output.print_records(known, ["name", "suffix", "summary"], as_json)


@commands.command()
def annotate(
    job: JobId,
    note: Annotated[str | None, typer.Option(help="Earlier notes stay in its history.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Add a tag.")] = None,
    untag: Annotated[list[str] | None, typer.Option(help="Remove a tag.")] = None,
) -> None:
    """Add a note to a job, and change your tags on it."""
    connect().job(job).annotate(note, tag or (), untag or ())


@commands.command()
def again(
    job: JobId,
    today: Annotated[bool, typer.Option("--today", help="Take the lab's present data.")] = False,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """Run a job again, on the data that it read."""
    follow(connect().job(job).again(today), no_wait, as_json)


@commands.command()
def cancel(job: JobId) -> None:
    """Stop a job and its parts, unless another member waits for them too."""
    if connect().job(job).cancel().record["state"] == "cancelled":
        output.say(f"Job {job} is cancelled.")
    else:
        output.say(f"You no longer wait for job {job}. It goes on for the other members who do.")


@commands.command()
def delete(
    job: JobId,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Delete a job. Its result stays while another member claims it or another job reads it."""
    found = connect().job(job)
    summary = found.preview_deletion()["summary"]
    if not dry_run:
        found.delete()
    output.say("Nothing has changed. If you delete it:" if dry_run else "Deleted.", summary)
