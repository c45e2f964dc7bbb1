"""Open the web page, signed in."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from pathloom_service.cli.arguments import connect
from pathloom_service.cli.output import say

if TYPE_CHECKING:
    from pathloom.client.lab import Lab

commands = typer.Typer()


@commands.command()
def web(
    job: Annotated[str | None, typer.Argument(metavar="[JOB]", help="The job to show.")] = None,
    browser: Annotated[
        bool, typer.Option("--open/--no-open", help="On a desktop, open it in the browser.")
    ] = True,
) -> None:
    """Print a one-time link that signs you in to the web page, and open it."""
    lab = connect()
    link, minutes = signed_link(lab, lab.job(job).url if job else f"{lab.connection.url}/jobs")
    print(link)
    say(f"The link signs one browser in as you, within {minutes} minutes.")
    # Without a desktop, a text browser would take the terminal and spend the link.
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if browser and has_desktop and sys.stdout.isatty():
        import webbrowser

        webbrowser.open(link)


def signed_link(lab: "Lab", page: str) -> tuple[str, int]:
    """A page's address with a one-time sign-in, and the minutes for which that holds."""
    issued = lab.connection.json("POST", "sign-in-links")
    return page + issued["fragment"], issued["seconds"] // 60
