"""A lab's experiments: tables on their way to being one, and those that are stored."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pathloom.formats.experiments import read_experiment
from pathloom.formats.measurements import read_parts
from pathloom.formats.option_models import reading_model
from pathloom.knowledge.content import Content
from pathloom.knowledge.kinds.experiments import Design, experiment_content
from pathloom.knowledge.registry import opened, stem
from pathloom.model.experiment import Experiment
from pathloom.model.measurements import Measurements
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import history
from pathloom_service.operations import evidence
from pathloom_service.operations.uploads import Uploads, read_upload
from pathloom_service.store import jobs
from pathloom_service.store.records import ListedJob, Row

# By the name of each. A workbook may have one of genes and one of sites.
Tables = dict[str, Measurements]
# What a member states of an experiment, beside how its files are read.
STATED = Design.model_fields.keys() - reading_model("measurements").model_fields.keys()


class Reading(reading_model("measurements")):  # type: ignore[misc]
    contrast: list[str] | None = None
    """The contrasts to keep; by default all."""


def read_tables(uploads: Uploads, options: Row) -> Tables:
    reading = Reading.parse(options, "The table").model_dump(exclude_none=True)
    return read_upload(_read, uploads, **reading)


def _read(file: Path, **reading: Any) -> Tables:
    first, *others = read_parts(file, **reading)
    return {stem(file): first} | {f"{stem(file)} {each.holds}": each for each in others}


def assembled(files: Iterable[Tables], name: str, stated: Row) -> tuple[Experiment, Content]:
    """One experiment of these files' tables, and its form for a job to store."""
    tables: Tables = {}
    for title, table in (each for file in files for each in file.items()):
        tables[f"{title} 2" if title in tables else title] = table
    design = Design.parse(stated, "The experiment").model_dump(include=STATED, exclude_none=True)
    experiment = read_experiment(tables, name=name or None, **design)
    return experiment, experiment_content(experiment)


def stored(name: str, organism: str) -> Experiment:
    found: Experiment = opened(Catalog().find("experiment", name, organism))
    return found


def jobs_on(name: str, organism: str) -> list[ListedJob]:
    """The newest jobs on an experiment. They are labelled without the number of a namesake."""
    label = re.sub(r' \(\d+\)$|"', "", name)
    labelled = history.search(history.Search(text=f'"{label}"'))
    own = (each for each in labelled if each["organism"] == organism)
    return evidence.with_terminals(
        [each for each in own if jobs.request(each["id"])["inputs"].get("values") == name]
    )
