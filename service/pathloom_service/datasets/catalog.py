"""The store as a source of knowledge: what the lab has loaded, at one moment."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from pathloom.errors import InputError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import names_of
from pathloom.knowledge.sources import Source
from pathloom.names import Names
from pathloom_service.store import datasets, observations
from pathloom_service.store.datasets import Version
from pathloom_service.store.records import JobRecord


class Catalog(Source[Version]):
    def __init__(self, versions: Iterable[Any] | None = None) -> None:
        """These versions; by default the current ones."""
        super().__init__(datasets.ready() if versions is None else versions)

    @property
    def may_have_observations(self) -> bool:
        return True

    def observations(self, organism: str, ids: list[str] | None = None) -> pd.DataFrame:
        return observations.search(organism, ids=ids).drop(columns="organism")

    def names(self, organism: str) -> Names:
        return names_of(self, organism)

    def knowledge(self, interactome: str | None) -> Knowledge:
        return Knowledge(self, interactome)

    def knowledge_of(self, job: JobRecord) -> Knowledge:
        """With the version of the interactome that a job ran on, though it may be replaced."""
        if (wanted := job["interactome_id"]) is None:
            raise InputError(f"Job {job['id']} has no interactome.")
        if all(each.id != wanted for each in self.versions):
            older = datasets.by_id(wanted)
            self.versions = (*(each for each in self.versions if each.key != older.key), older)
        return Knowledge(self, job["interactome"])
