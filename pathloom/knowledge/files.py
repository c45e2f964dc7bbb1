"""A source of knowledge that needs no server."""

import os
from pathlib import Path
from typing import Any, Self

from pathloom.knowledge.registry import dataset_kind
from pathloom.knowledge.sources import Source
from pathloom.runtime.folders import files_of


class Files(Source):
    """Datasets that are read from files and kept in memory, as a lab keeps them in its database.

    Parameters
    ----------
    observations
        What the bench said, as ``lab.observations()`` or ``read_observations`` gives it.

    Examples
    --------
    >>> from pathloom import example
    >>> files = Files().load("list", example.RECEPTORS)
    >>> [each.name for each in files.all("list")]
    ['receptors']
    """

    def __init__(self, observations: Any = None) -> None:
        super().__init__((), observations)

    def load(self, kind: str, *paths: str | os.PathLike[str], **options: Any) -> Self:
        """Read files as ``lab.load`` does. A dataset takes the place of one of the same name."""
        declared = dataset_kind(kind)
        given = declared.options.parse(options, kind)
        content = declared.content_of(files_of(map(Path, paths), kind), given, self)
        for each in content.each(kind, given):
            self.add(*each)
        return self
