"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pathloom.errors import InputError
from pathloom_service.schemas import as_json

if TYPE_CHECKING:
    from pathloom.client.lab import Lab

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Run even if an equal job is stored.")]
NoWait = Annotated[bool, typer.Option("--no-wait", help="Print the job's id and return.")]
Interactome = Annotated[str | None, typer.Option(help="Its name, unless the lab has only one.")]
Note = Annotated[str | None, typer.Option(help="A note for the lab.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag to find it by.")]
JobId = Annotated[str, typer.Argument(metavar="JOB")]
JobIds = Annotated[list[str], typer.Argument(metavar="JOB...", help="Jobs or batches.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("-p", "--parameter", metavar="NAME=VALUE", help="See `pathloom methods NAME`."),
]


def connect() -> "Lab":
    from pathloom.client import lab as client

    return client.connect()


def assigned(assignments: list[str] | None) -> dict[str, Any]:
    """NAME=VALUE pairs. Values stay text for the service to type, unless they are JSON lists."""
    values: dict[str, Any] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"Write {assignment!r} as NAME=VALUE, as in -p k=500.")
        values[name.strip().replace("-", "_")] = as_json(value) if value[:1] in "[{" else value
    return values


def stated(**options: Any) -> dict[str, Any]:
    """Only what the user gave, so that the defaults stay the service's."""
    return {name: value for name, value in options.items() if value not in (None, [], {})}


def write_file(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
