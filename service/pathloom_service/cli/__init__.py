"""The ``pathloom`` command. Nothing heavy is imported until a command needs it."""

import os
import sys

import typer

from pathloom.errors import PathloomError
from pathloom_service.cli import (
    analyses,
    cypher,
    data,
    demo,
    jobs,
    loads,
    members,
    observations,
    reading,
    spras,
    stack,
    submit,
    web,
)

app = typer.Typer(
    cls=analyses.Analyses,
    help="Reconstruct signalling pathways, and query the lab's results in Cypher. "
    "Start with `pathloom demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Rich's help takes longer to import than all the rest.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in (
    demo,
    web,
    data,
    reading,
    loads,
    submit,
    jobs,
    cypher,
    analyses,
    observations,
    members,
    spras,
    stack,
):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def _options(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
    if version:
        from pathloom.runtime.release import __version__

        print(__version__)
        raise typer.Exit


def main() -> None:
    # httpx does without its own command line, which would import Click, Rich and Pygments.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    try:
        app()
    except PathloomError as error:
        from pathloom_service.cli.output import say

        say(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
