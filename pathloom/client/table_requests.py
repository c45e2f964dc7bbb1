"""Put a differential table, in whatever form a user has it, into a request to a lab."""

import os
from pathlib import Path
from typing import Any

from pathloom.client.connection import Connection
from pathloom.formats.options import KINDS


def with_table(connection: Connection, request: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The request with its ``values`` by contrast and name, and how the table was read.

    The service reads a file, so that the command line need not import pandas.
    """
    given, check = request["values"], request.get("check", True)
    reading = {name: request[name] for name in KINDS["measurements"] if name in request}
    request = {name: value for name, value in request.items() if name not in reading}
    if isinstance(given, str | os.PathLike):
        found = connection.upload("contrasts/read", "file", [Path(given)], check=check, **reading)
        named = {"experiment": request.get("experiment") or found["experiment"]}
        return request | named | {"values": found["values"]}, found["report"]["decisions"]

    from pathloom.analysis.contrasts.tables import as_request, as_table

    return request | {"values": as_request(as_table(given, check, **reading))}, []
