"""The analyses and kinds of dataset that commands are made from, without importing any of them."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

import pathloom
from pathloom.errors import PathloomError
from pathloom_service.cli.arguments import connect

Declaration = dict[str, Any]


@cache
def built_in(what: str) -> list[Declaration]:
    """Our own "kinds" of job or "dataset-kinds". Importing them is slow, so they are kept."""
    files = sorted(Path(pathloom.__file__).parent.rglob("*.py"))
    state = hashlib.sha256(str([(file, file.stat().st_mtime_ns) for file in files]).encode())
    folder = Path(os.environ.get("PATHLOOM_CACHE") or user_cache_path("pathloom")).expanduser()
    kept = folder / "commands" / f"{what}-{state.hexdigest()[:20]}.json"
    with suppress(OSError, ValueError):
        return list(json.loads(kept.read_text("utf-8")))

    from pathloom_service.operations import reference

    every = reference.kinds() if what == "kinds" else reference.kinds_of_dataset()
    own = [each for each in every if not each["is_plugin"]]
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(own), "utf-8")
    return own


def declared(what: str, key: str, name: str) -> Declaration | None:
    """The one whose ``key`` has this value. Only its service knows of a lab's own."""
    if found := [each for each in built_in(what) if each[key] == name]:
        return found[0]
    with suppress(PathloomError):
        found = [each for each in connect().connection.json("GET", what) if each[key] == name]
    return found[0] if found else None
