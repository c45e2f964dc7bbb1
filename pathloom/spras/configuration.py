"""SPRAS's configuration file, in its present layout and in the earlier one."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    AfterValidator,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from pathloom.analysis.overview import OverviewOptions
from pathloom.errors import InputError, LimitError, listed
from pathloom.model.parameters import describe_faults

MOST_BYTES = 2**20
LONGEST_NAME = 255
# Labels become parts of folders' names.
Label = Annotated[str, StringConstraints(pattern=r"^\w+$", max_length=100)]


def _possible_path(text: str) -> str:
    if "\0" in text or any(len(os.fsencode(name)) > LONGEST_NAME for name in text.split("/")):
        raise ValueError(f"a file's name has no NUL, and at most {LONGEST_NAME} bytes")
    return text


PathText = Annotated[str, StringConstraints(max_length=1000), AfterValidator(_possible_path)]


class Section(BaseModel):
    """Keys that Pathloom has no use for are kept, so that they can be named."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    def unknown_keys(self) -> Iterator[str]:
        yield from self.model_extra or ()
        for name in type(self).model_fields:
            value = getattr(self, name)
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, Section):
                    yield from (f"{name}.{key}" for key in part.unknown_keys())


class Algorithm(Section):
    name: str
    include: bool
    runs: dict[str, dict[str, Any] | None] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_earlier_layout(cls, given: Any) -> Any:
        """There, ``params`` holds ``include`` beside the runs."""
        if not (isinstance(given, dict) and isinstance(given.get("params"), dict)):
            return given
        runs = {key: value for key, value in given["params"].items() if isinstance(value, dict)}
        others = {key: value for key, value in given["params"].items() if key not in runs}
        return {key: given[key] for key in given if key != "params"} | others | {"runs": runs}


class DatasetFiles(Section):
    label: Label
    node_files: list[PathText]
    edge_files: list[PathText] = Field(min_length=1)
    other_files: list[PathText] = []
    data_dir: PathText = "."


class GoldStandardFiles(Section):
    label: Label
    node_files: list[PathText] = []
    edge_files: list[PathText] = []
    data_dir: PathText = "."
    dataset_labels: list[str]


class Switch(Section):
    include: bool = False


class Evaluation(Switch):
    aggregate_per_algorithm: bool = False


class Learning(Evaluation):
    components: int = 2
    labels: bool = True
    kde: bool = False
    remove_empty_pathways: bool = False
    linkage: str = "ward"
    metric: str = "euclidean"

    @property
    def options(self) -> dict[str, Any]:
        given = self.model_dump(include=set(OverviewOptions.model_fields))
        return OverviewOptions.parse(given, "analysis.ml").model_dump()


class Analysis(Section):
    summary: Switch = Switch()
    cytoscape: Switch = Switch()
    ml: Learning = Learning()
    evaluation: Evaluation = Evaluation()


class Configuration(Section):
    algorithms: list[Algorithm]
    datasets: list[DatasetFiles] = Field(min_length=1)
    gold_standards: list[GoldStandardFiles] = []
    analysis: Analysis = Analysis()
    hash_length: int = Field(7, ge=1)
    immutable_files: bool = False
    reconstruction_dir: PathText = Field(
        "output",
        validation_alias=AliasPath("reconstruction_settings", "locations", "reconstruction_dir"),
    )

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        labels = [each.label for each in self.datasets]
        if len(set(labels)) < len(labels):
            raise ValueError(f"two datasets have the same label, among {listed(labels)}")
        for standard in self.gold_standards:
            if unknown := set(standard.dataset_labels) - set(labels):
                raise ValueError(f"{standard.label} names the unknown dataset {listed(unknown)}")
        _ = self.analysis.ml.include and self.analysis.ml.options
        return self


def read_configuration(path: Path) -> tuple[Configuration, Path]:
    """The configuration, and the folder at which its relative paths start."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{path} is not an ordinary file.")
        if path.stat().st_size > MOST_BYTES:
            raise LimitError(f"{path} is over 1 MB, which no configuration of SPRAS is.")
        content = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a configuration.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is no configuration of SPRAS: it has no algorithms or datasets.")
    try:
        asked = Configuration.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{path}: {describe_faults(error.errors()[:8])}") from None
    first = Path(asked.datasets[0].data_dir, asked.datasets[0].edge_files[0])
    # SPRAS is run from its own folder, with the configuration in config/.
    for base in (Path(), path.parent, path.resolve().parent.parent):
        if os.path.exists(base / first):  # noqa: PTH110 (Path's raises for some faults)
            _require_ordinary_files(asked, base)
            return asked, base
    raise InputError(f"{path} names {first}, which is not here, beside that file or above it.")


def _require_ordinary_files(asked: Configuration, base: Path) -> None:
    """Reading a pipe or a device would never end."""
    entries: list[DatasetFiles | GoldStandardFiles] = [*asked.datasets, *asked.gold_standards]
    for entry in entries:
        names = entry.node_files + (entry.edge_files[:1] if isinstance(entry, DatasetFiles) else [])
        for file in (base / entry.data_dir / name for name in names):
            if not os.path.isfile(file):  # noqa: PTH113
                raise InputError(f"{file}, of {entry.label}, is missing or no ordinary file.")
