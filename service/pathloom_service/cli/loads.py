"""The command that finds a load's outcome."""

from typing import Annotated, Any

import typer

from pathloom.errors import listed
from pathloom.report import Report
from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, connect

commands = typer.Typer()
COLUMNS = ["id", "kind", "files", "owner", "accepted_at", "state", "outcome"]


@commands.command()
def loads(
    load: Annotated[str | None, typer.Argument(help="Show this one, with its report.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the latest loads, with the progress or the outcome of each."""
    from pathloom.client.connection import route

    found = connect().connection.json("GET", route("loads", load) if load else "loads")
    if as_json:
        output.print_json(found)
    elif load:
        result = found["result"]
        report = Report(result["counts"], result["decisions"]) if result else ""
        text = f"{report}\n{found['state'].capitalize()}: {_outcome(found)}"
        print(output.CONTROL.sub("?", text.lstrip("\n")))
    else:
        rows = [
            {**each, "files": listed(each["files"], 3), "outcome": _outcome(each)} for each in found
        ]
        output.print_records(rows, COLUMNS, as_json=False)


def _outcome(load: dict[str, Any]) -> str:
    if result := load["result"]:
        return f"{result['name']} ({result['organism']}), {result['size']}."
    return str(load["error"]["message"] if load["error"] else load["stage"])
