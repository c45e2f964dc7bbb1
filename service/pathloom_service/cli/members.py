"""Commands on the lab's members."""

from typing import Annotated, Any

import typer

from pathloom_service.cli import output
from pathloom_service.cli.arguments import AsJson, connect

commands = typer.Typer()
members = typer.Typer(help="Add members, and change their roles and tokens.", no_args_is_help=True)
commands.add_typer(members, name="members")
ROLES = "reader, member or admin."


def _call(verb: str, *path: str, **body: str) -> Any:
    from pathloom.client.connection import route

    return connect().connection.json(verb, route("members", *path), body or None)


def _hand_over(member: dict[str, str]) -> None:
    output.say(f"This token of {member['name']} is shown only once. They set it as PATHLOOM_TOKEN.")
    print(member["token"])


@members.command("list")
def list_members(as_json: AsJson = False) -> None:
    """List the members."""
    output.print_records(_call("GET"), ["name", "role", "active"], as_json)


@members.command()
def add(name: str, role: Annotated[str, typer.Option(help=ROLES)] = "member") -> None:
    """Add a member, and print their token."""
    _hand_over(_call("POST", name=name, role=role))


@members.command("role")
def set_role(name: str, role: Annotated[str, typer.Argument(help=ROLES)]) -> None:
    """Change a member's role."""
    _call("PATCH", name, role=role)


@members.command()
def renew(name: str) -> None:
    """Replace a member's token, and print the new one."""
    _hand_over(_call("POST", name, "token"))


@members.command()
def revoke(name: str) -> None:
    """Revoke a member's token. Their jobs stay."""
    _call("DELETE", name, "token")
