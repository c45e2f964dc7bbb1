"""Send an experiment to a lab with a request, in whatever form a user has it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pathloom.formats.options import KINDS

# What a request may say of its table. It chooses among the contrasts itself.
DESIGN = {*KINDS["measurements"], "cell_type", "perturbation", "dose", "times", "replicates"} - {
    "contrast"
}


@contextmanager
def experiment_files(request: dict[str, Any]) -> Iterator[list[Path]]:
    """The files that take the place of a request's ``values``, unless those name a stored one.

    The service reads files, so that the command line need not import pandas.
    """
    given = request.pop("values", [])
    several = list(given) if isinstance(given, list | tuple) else [given]
    if len(several) == 1 and isinstance(name := several[0], str) and not _is_file(name):
        request["values"] = name
        yield []
    elif all(isinstance(each, str | os.PathLike) for each in several):
        yield list(map(Path, several))
    else:
        from pathloom.formats.experiment_files import as_experiment, write_packed

        experiment = as_experiment(
            given, **{name: request.pop(name) for name in DESIGN & request.keys()}
        )
        with TemporaryDirectory() as folder:
            yield [write_packed(experiment, Path(folder))]


def _is_file(text: str) -> bool:
    # No experiment has a slash in its name, and Path.is_file raises for a very long one.
    return "/" in text or os.path.isfile(text)  # noqa: PTH113
