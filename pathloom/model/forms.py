"""What a field of a request holds. Nothing heavy is imported, so the CLI can use it."""

from collections.abc import Mapping
from typing import Any


def held_by(field: Mapping[str, Any]) -> str:
    """What ``parameters.form`` said of a field of a JSON schema, if anything."""
    said = (each["x-holds"] for each in (field, *field.get("anyOf", ())) if "x-holds" in each)
    return str(next(said, ""))
