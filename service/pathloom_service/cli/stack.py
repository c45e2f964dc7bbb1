"""Commands that run and look after the servers."""

import json
import os
from collections import deque
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathloom.errors import InputError, UnavailableError
from pathloom_service.cli.arguments import AsJson

if TYPE_CHECKING:
    from pathloom_service.stack import Status
    from pathloom_service.stack.schedule import Backups

commands = typer.Typer()
SHOWN_CREDENTIALS = ("ADMIN_TOKEN", "NEO4J_URL", "NEO4J_USER", "NEO4J_PASSWORD", "REDIS_URL")


class Program(StrEnum):
    neo4j = "neo4j"
    redis = "redis"
    service = "service"
    worker = "worker"


@commands.command()
def up(
    programs: Annotated[
        list[Program] | None, typer.Argument(help="Start only these.", show_default=False)
    ] = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Open a database that a full disk has left closed.")
    ] = False,
) -> None:
    """Start Neo4j, Redis, the service and a worker, and wait until they are ready."""
    from pathloom_service import stack

    _show(stack.up(programs or None, repair=repair))


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the service's address, and the state of each program, the disk and the backups."""
    from pathloom_service import stack

    if as_json:
        print(stack.status().model_dump_json(indent=2))
    else:
        _show(stack.status())


@commands.command()
def down() -> None:
    """Stop all that `up` started. The data stays."""
    from pathloom.runtime.home import home
    from pathloom_service import stack

    stack.down()
    print(f"Nothing is running in {home()}.")


@commands.command()
def logs(
    programs: Annotated[
        list[Program] | None, typer.Argument(help="Show only these.", show_default=False)
    ] = None,
    lines: Annotated[int, typer.Option("--lines", "-n", min=1, help="Lines of each log.")] = 20,
) -> None:
    """Show the end of each program's log."""
    from pathloom_service.stack.supervision import PROGRAMS, log_file

    paths = [log_file(program) for program in programs or PROGRAMS]
    if not any(path.exists() for path in paths):
        raise InputError(f"There is no such log in {paths[0].parent} yet. Run `pathloom up`.")
    for path in filter(Path.exists, paths):
        typer.echo(f"==> {path}", err=True)
        with path.open(encoding="utf-8", errors="replace") as log:
            print(*deque(log, lines), sep="", end="", flush=True)


@commands.command()
def credentials(as_json: AsJson = False) -> None:
    """Show the admin's token, and the addresses and passwords of Neo4j and Redis."""
    from pathloom_service import stack

    shown = {
        name: value
        for name, value in stack.environment().items()
        if name.removeprefix("PATHLOOM_") in SHOWN_CREDENTIALS
    }
    if as_json:
        print(json.dumps(shown, indent=2))
    else:
        print(*(f"{name}={value}" for name, value in sorted(shown.items())), sep="\n")


@commands.command()
def serve() -> None:
    """Run only the service, in the foreground, on the Neo4j and Redis of the settings."""
    _become("service")


@commands.command()
def worker() -> None:
    """Run one more worker, in the foreground. It needs only Neo4j and Redis."""
    _become("worker")


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
) -> None:
    """Copy the whole database to a file. Neo4j pauses meanwhile."""
    from pathloom_service.stack import backups

    backups.backup(file, overwrite=overwrite)
    print(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `pathloom backup`.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the database that this home has.")
    ] = False,
) -> None:
    """Start the stack on the database in a backup."""
    from pathloom_service.stack import backups

    _show(backups.restore(file, overwrite=overwrite))


def _show(status: "Status") -> None:
    for name, program in status.programs.items():
        print(f"{name:<9}{program.state:<13}{f'pid {program.pid}' if program.pid else ''}".strip())
    if status.programs["neo4j"].state != "external":
        print(_describe_backups(status.backups))
    if status.disk:
        print(status.disk)
    elif status.ready:
        print(f"Pathloom is ready at {status.url}, with its data in {status.home}.")
    else:
        print(f"Pathloom is not ready in {status.home}. `pathloom up` starts what is missing.")


def _describe_backups(backups: "Backups | None") -> str:
    if backups is None:
        return "No backups are scheduled. PATHLOOM_BACKUP_FOLDER turns them on."
    kept = f"Backups: {backups.kept} of {backups.keep} kept in {backups.folder}."
    latest = f" The latest is of {backups.latest_at:%Y-%m-%d %H:%M}." if backups.latest_at else ""
    failure = f"\nThe last backup failed: {backups.error}" if backups.error else ""
    return f"{kept}{latest} The next is due at {backups.next_at:%Y-%m-%d %H:%M}.{failure}"


def _become(program: str) -> None:
    from pathloom_service import stack
    from pathloom_service.settings import read_settings
    from pathloom_service.stack.programs import module_command

    settings = read_settings()
    if not (settings.neo4j_url and settings.redis_url):
        try:
            os.environ.update(stack.environment())
        except UnavailableError:
            raise InputError(
                f"The {program} needs Neo4j and Redis. Set PATHLOOM_NEO4J_URL, "
                "PATHLOOM_NEO4J_PASSWORD and PATHLOOM_REDIS_URL, or run `pathloom up`."
            ) from None
    command = module_command(program)
    os.execv(command[0], command)
