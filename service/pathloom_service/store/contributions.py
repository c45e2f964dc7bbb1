"""Where a dataset came from. In a source of pathways, each load has a record of its own."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace

from pathloom.errors import ConflictError
from pathloom_service.store import database
from pathloom_service.store.datasets import Version
from pathloom_service.store.records import Row


@dataclass(frozen=True)
class Contribution:
    """What one load brought: a whole dataset, or some of its ``parts``."""

    owner: str
    origin: str | None
    credit: str | None
    report: Row
    parts: list[str] = field(default_factory=list)


def of(dataset: Version) -> list[Contribution]:
    if not (rows := database.run("dataset_contributions", dataset=dataset.id)):
        raise ConflictError("A dataset has just been replaced or deleted. Try again.")
    return parsed(rows[0])


def parsed(stored: Row) -> list[Contribution]:
    if stored["contributions"]:
        return [Contribution(**each) for each in json.loads(stored["contributions"])]
    report = json.loads(stored["report"])
    return [Contribution(stored["owner"], stored["origin"], stored["credit"], report)]


def owners(contributions: list[Contribution]) -> dict[str, str]:
    """By part."""
    return {part: each.owner for each in contributions for part in each.parts}


def without(contributions: list[Contribution], parts: Collection[str]) -> list[Contribution]:
    left = (replace(c, parts=[p for p in c.parts if p not in parts]) for c in contributions)
    return [each for each in left if each.parts]


def as_properties(contributions: list[Contribution], owner: str) -> Row:
    """A dataset is shown as its owner first loaded it. With nothing of theirs, it passes on."""
    shown = next((each for each in contributions if each.owner == owner), contributions[0])
    listed = json.dumps(list(map(asdict, contributions))) if shown.parts else None
    named = {name: getattr(shown, name) for name in ("owner", "origin", "credit")}
    return {**named, "report": json.dumps(shown.report), "contributions": listed}


def correct(dataset: Version, contributions: list[Contribution]) -> None:
    """Change what is said of a version. Its content stays, so no job is affected."""
    properties = as_properties(contributions, dataset.owner)
    database.atomically(
        lambda writing: writing.write("correct_dataset", 1, dataset=dataset.id, said=properties)
    )
