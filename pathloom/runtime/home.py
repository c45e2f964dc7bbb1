"""Where the local stack keeps its state."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return (
        Path(os.environ.get("PATHLOOM_HOME") or user_data_path("pathloom")).expanduser().resolve()
    )


def connection_file() -> Path:
    """A private JSON file with the ``url`` and ``token`` of the local stack."""
    return home() / "connection.json"
