"""An experiment as named tables, and as one file in which a client sends it whole."""

import json
import zipfile
from collections.abc import Callable, Mapping
from inspect import signature
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.experiments import read_experiment
from pathloom.formats.value_frames import is_raw_table, of_frame
from pathloom.model.experiment import Experiment
from pathloom.names import Names

SUFFIX = ".experiment"


def as_experiment(given: Any, names: Names | None = None, **options: Any) -> Experiment:
    """What ``read_experiment`` takes, values by name, or those for each contrast."""
    if isinstance(given, Experiment):
        return given
    if isinstance(given, Mapping) and not any(
        isinstance(e, str | Path | pd.DataFrame) for e in given.values()
    ):
        is_nested = any(isinstance(each, Mapping | pd.Series) for each in given.values())
        given = pd.DataFrame(given, dtype=float) if is_nested else pd.Series(given, dtype=float)
    if isinstance(given, pd.Series):
        given = given.to_frame("contrast" if given.name is None else str(given.name))
    is_plain = isinstance(given, pd.DataFrame) and not is_raw_table(given)
    if is_plain and options.keys() <= signature(read_experiment).parameters.keys():
        given = of_frame(given)
    return read_experiment(given, names=names, **options)


def tables_of(experiment: Experiment) -> dict[str, pd.DataFrame]:
    tables = experiment.tables()
    facts = json.dumps({**experiment.facts(), "stored": list(tables)})
    return {"facts": pd.DataFrame({"json": [facts]}), **tables}


def facts_of(table: Callable[[str], pd.DataFrame]) -> dict[str, Any]:
    return dict(json.loads(table("facts")["json"].iloc[0]))


def from_tables(table: Callable[[str], pd.DataFrame]) -> Experiment:
    facts = facts_of(table)
    return Experiment.from_tables({name: table(name) for name in facts["stored"]}, facts)


def write_packed(experiment: Experiment, folder: Path) -> Path:
    with zipfile.ZipFile(file := folder / f"table{SUFFIX}", "w") as archive:
        for name, table in tables_of(experiment).items():
            table.reset_index(drop=True).to_feather(buffer := BytesIO())
            archive.writestr(name, buffer.getvalue())
    return file


def read_packed(file: Path) -> Experiment:
    try:
        with zipfile.ZipFile(file) as archive:
            return from_tables(lambda name: pd.read_feather(BytesIO(archive.read(name))))
    except (zipfile.BadZipFile, LookupError, TypeError, ValueError):
        raise InputError(
            f"{file.name} is not an experiment as Pathloom's client packs it."
        ) from None
