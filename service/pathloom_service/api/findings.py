"""Routes for what the bench said, and for what the lab knows of a protein or a job."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile

from pathloom_service.api.access import Caller
from pathloom_service.operations import job_filters, observations, proteins, scoring
from pathloom_service.operations.uploads import Uploads
from pathloom_service.store.records import Row

router = APIRouter(tags=["findings"])


@router.get("/observations")
def search(wanted: Annotated[observations.Search, Query()]) -> list[Row]:
    """What members saw at the bench, oldest first."""
    return observations.search(wanted)


@router.post("/observations", status_code=201)
def record(caller: Caller, given: observations.Observations) -> Row:
    """Record what the bench said about proteins or interactions. For members."""
    return observations.record(caller, given)


@router.post("/observations/file", status_code=201)
def record_file(
    caller: Caller, file: UploadFile, options: Annotated[observations.Spreadsheet, Query()]
) -> Row:
    """Record the observations of a spreadsheet. For members."""
    uploads = Uploads()
    uploads.add(file.filename, file.file)
    return observations.record_file(caller, uploads, options)


@router.post("/observations/withdrawal")
def withdraw(caller: Caller, given: observations.Withdrawal) -> list[Row]:
    """Have observations count no longer, on the record. For their author and admins."""
    return observations.withdraw(caller, given)


@router.get("/proteins/{name}")
def protein(name: str, interactome: str | None = None) -> Row:
    """What the lab has predicted, measured and observed about a protein."""
    return proteins.about(name, interactome)


@router.get("/jobs/{job}/filters")
def filters(job: str) -> dict[str, str]:
    """What a job left out of its interactome, in words."""
    return job_filters.described(job)


@router.get("/jobs/{job}/scorable")
def scorable(job: str, against: str | None = None) -> Row:
    """Whether a job or batch can be scored against a pathway, by default its own, or why not."""
    return asdict(scoring.scorable(job, against))
