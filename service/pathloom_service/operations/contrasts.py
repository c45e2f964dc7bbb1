"""Read an uploaded differential table into what the jobs on it take."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pathloom.analysis.contrasts.tables import as_request, check_p_values, titled
from pathloom.analysis.declaring import find_analysis
from pathloom.errors import InputError
from pathloom.formats.measurements import read_measurements
from pathloom.formats.option_models import reading_model
from pathloom.knowledge.kinds.experiments import ExperimentOptions
from pathloom.knowledge.registry import stem
from pathloom_service.auth.members import Member
from pathloom_service.datasets import attachments
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import submission
from pathloom_service.operations.uploads import Uploads, read_dataset, read_upload
from pathloom_service.store.records import Row


class TableReading(reading_model("measurements")):  # type: ignore[misc]
    contrast: list[str] | None = None
    """The contrasts to keep; by default all."""
    check: bool = True
    """Refuse a table whose p-values show that it has the significant rows alone."""


def read_table(uploads: Uploads, reading: TableReading) -> Row:
    """The ``values`` and ``experiment`` of a request, and the ``report`` of reading the file."""
    return read_upload(_read, uploads, **reading.model_dump(exclude_none=True))


def _read(file: Path, check: bool, **reading: Any) -> Row:
    found, name = read_measurements(file, **reading), stem(file)
    if check:
        check_p_values(found)
    values = titled(found.values, name)
    return {"values": as_request(values), "experiment": name, "report": asdict(found.report)}


def submit_files(member: Member, kind: str, uploads: Uploads, given: Row) -> Row:
    """Submit a job on the experiment in these files, and say how they were read."""
    member.require("member", "submit jobs")
    if not find_analysis(kind).request.fields_holding("experiment"):
        raise InputError(f"A job of the kind {kind} takes no experiment.")
    design = attachments.design_in(given)
    options = ExperimentOptions.parse(design, kind)
    # The name of an experiment is a label, which need not suit a dataset.
    options = options.model_copy(update={"name": str(given.get("experiment") or "")})
    try:
        table = read_dataset("experiment", uploads.files, options, Catalog())
    finally:
        uploads.remove()
    return {**submission.submit(member, kind, given, table), "reading": table.report.decisions}
