"""Follow a job that was just submitted, and print a job's result."""

import sys
from operator import itemgetter
from typing import TYPE_CHECKING

from pathloom.errors import NotFoundError, listed
from pathloom_service.cli import output
from pathloom_service.cli.output import Record, say

if TYPE_CHECKING:
    from pathloom.client.job import Job

TERMINAL_ROWS = 20


def follow(job: "Job", no_wait: bool = False, as_json: bool = False) -> None:
    announce_job(job)
    if not no_wait:
        print_result(job, as_json, already_said=job.record["notes"])
    elif as_json:
        output.print_json({**job.record, "url": job.url})
    else:
        print(job.id)


def announce_job(job: "Job") -> None:
    stored = " (an equal job is stored; --force runs it again)" if job.record["reused"] else ""
    say(f"Job {job.id}{stored}: {job.url}", *job.record["notes"])


def wait_for(job: "Job", today: bool = False) -> Record:
    try:
        with output.showing_progress():
            return job.raw_result(today=today)
    except KeyboardInterrupt:
        say(f"The job goes on. `pathloom wait {job.id}` waits again; `pathloom cancel` stops it.")
        raise


def print_result(
    job: "Job",
    as_json: bool,
    table: str | None = None,
    already_said: list[str] | None = None,
    today: bool = False,
) -> None:
    """A terminal gets the start of each main table; a pipe gets the whole of the first."""
    found = wait_for(job, today)
    tables, summary = found["tables"], found["summary"]
    if table is not None and table not in tables:
        raise NotFoundError.among(f"table of job {job.id}", table, tables)
    if as_json:
        records = {
            name: output.records_of(each) for name, each in tables.items() if table in (None, name)
        }
        return output.print_json(
            {**job.record, "url": job.url, "summary": summary, "tables": records}
        )
    say(*(note for note in summary.get("notes", []) if note not in (already_said or [])))
    if found["is_network"]:
        say(_overview(tables, summary))
        tables = {name: _by_belief(each) for name, each in tables.items()}
        has_routes = tables["edges"]["rows"] and (summary["sources"] or summary["targets"])
        is_screen = "knock_out" in tables["proteins"]["columns"]
        of_proteins = tables["proteins"]["rows"] and (is_screen or not has_routes)
        main = ["proteins" if of_proteins else "edges"]
    else:
        main = summary.get("headline", list(tables))
    shown = [table] if table else main if sys.stdout.isatty() else main[:1]
    for name in shown:
        if table or not sys.stdout.isatty():
            output.print_table(tables[name])
        elif tables[name]["rows"]:
            say(*[f"\n{name}"] * (len(shown) > 1))
            output.print_preview(tables[name], TERMINAL_ROWS)
    if others := [name for name in tables if name not in shown and tables[name]["rows"]]:
        say(f"More tables: {listed(others, 30)}. See `pathloom wait {job.id} --table NAME`.")
    return None


def _by_belief(table: Record) -> Record:
    if "belief_rank" not in table["columns"]:
        return table
    return table | {
        "rows": sorted(table["rows"], key=itemgetter(table["columns"].index("belief_rank")))
    }


def _overview(tables: Record, summary: Record) -> str:
    sizes = [f"{len(each['rows']):,} {name}" for name, each in tables.items() if each["rows"]]
    reach = [
        f"{len(summary[f'reached_{role}'])} of {len(summary[role])} {role}"
        for role in ("sources", "targets")
        if summary[role]
    ]
    text = ", ".join(sizes or ["No edges"]) + (
        f", reaching {' and '.join(reach)}." if reach else "."
    )
    return text + (" The cut falls inside a tie." if summary["cut_in_tie"] else "")
