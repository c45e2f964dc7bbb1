"""Routes for jobs and their results."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Query, Response, UploadFile
from pydantic import SkipValidation, create_model
from starlette.concurrency import run_in_threadpool

from pathloom.analysis.declaring import Analysis, all_analyses
from pathloom.client.json_tables import table_to_json
from pathloom.drawing.options import PictureOptions
from pathloom.errors import InputError
from pathloom_service.api.access import Caller, json_response
from pathloom_service.jobs import control, history, pins, results, submission, waiting
from pathloom_service.operations import contrasts
from pathloom_service.operations.uploads import Uploads
from pathloom_service.schemas import as_json
from pathloom_service.store import jobs
from pathloom_service.store.records import JobRecord, Row, State

router = APIRouter(tags=["jobs"])
Today = Annotated[bool, Query(description="Add columns with what the lab knows today.")]


class Exporting(PictureOptions):
    table: str | None = None
    """One of the job's tables."""
    today: bool = False
    """Add columns with what the lab knows today."""


@router.get("/jobs")
def search(wanted: Annotated[history.Search, Query()]) -> Response:
    """The lab's jobs, newest first."""
    return json_response(history.search(wanted))


@router.get("/jobs/{job}")
async def show(
    job: str,
    wait: Annotated[float, Query(ge=0, le=60)] = 0,
    result: bool = False,
    today: Today = False,
) -> Response:
    """A job's state and progress, after waiting up to `wait` seconds for it to end.

    With `result`, a job that has succeeded also has its result, under that name.
    """
    record = await waiting.wait_for(job, wait)
    if result and record["state"] == State.SUCCEEDED:
        return await run_in_threadpool(
            lambda: json_response({**record, "result": _result(record, today)})
        )
    return json_response(record)


@router.get("/jobs/{job}/request")
def request(job: str) -> Response:
    """What was asked, each name's verdict, and the resolved inputs."""
    return json_response(jobs.request(job))


@router.get("/jobs/{job}/datasets")
def pinned(job: str) -> list[Row]:
    """The versions of datasets that a job pins, and whether each is still current."""
    return pins.described(job)


@router.get("/jobs/{job}/notes")
def notes(job: str) -> Response:
    """Every note that was written on a job, with its author and time."""
    return json_response(jobs.notes(job))


@router.get("/jobs/{job}/result")
def result(job: str, today: Today = False) -> Response:
    """A job's `summary`, and its `tables`, each with `columns`, `types` and `rows`."""
    return json_response(_result(jobs.describe(job), today))


def _result(record: JobRecord, today: bool) -> Row:
    found = results.of_record(record, today)
    tables = {name: table_to_json(table) for name, table in found.tables.items()}
    return {"is_network": found.is_network, "summary": found.summary, "tables": tables}


@router.get("/jobs/{job}/export/{format}")
def export(job: str, format: str, wanted: Annotated[Exporting, Query()]) -> Response:
    """A result, or one `table`, as a file. A picture takes `top`, `title`, `size` and `colour`."""
    file = results.export(job, format, **wanted.model_dump())
    headers = {
        "Content-Disposition": f'attachment; filename="{file.name}"',
        "X-Content-Type-Options": "nosniff",
    }
    return Response(file.content, media_type=file.media_type, headers=headers)


@router.patch("/jobs/{job}")
def annotate(caller: Caller, job: str, change: control.Annotation) -> Response:
    """Add a note to a job, and change your tags on it. For its claimants and admins."""
    return json_response(control.annotate(caller, job, change))


@router.post("/jobs/{job}/cancel")
def cancel(caller: Caller, job: str) -> Response:
    """Cancel a job and its parts, unless others wait for them. For its claimants and admins."""
    return json_response(control.cancel(caller, job))


@router.post("/jobs/{job}/again", status_code=202)
def again(caller: Caller, job: str, today: bool = False) -> Response:
    """Run a job's request anew, on the data that it pins or on `today`'s. For members."""
    return json_response(submission.submit_again(caller, job, today), 202)


@router.get("/jobs/{job}/deletion")
def preview_deletion(caller: Caller, job: str) -> Response:
    """What deleting a job would remove, and keep for whom. For its claimants and admins."""
    return json_response(control.preview_deletion(caller, job))


@router.delete("/jobs/{job}", status_code=204)
def delete(caller: Caller, job: str) -> None:
    """Give up your claim on a job. It goes with its last claim. For its claimants and admins."""
    control.delete(caller, job)


@router.post("/experiments/jobs/{kind}", status_code=202)
def submit_with_files(
    caller: Caller, kind: str, files: list[UploadFile], request: Annotated[str, Form()] = "{}"
) -> Response:
    """Submit a job on the experiment in `files`, with the other fields as JSON in `request`."""
    if not isinstance(given := as_json(request), dict):
        raise InputError("The field request must be a JSON object.")
    uploads = Uploads()
    for file in files:
        uploads.add(file.filename, file.file)
    return json_response(contrasts.submit_files(caller, kind, uploads, given), 202)


def _add_submit_route(kind: Analysis) -> None:
    if kind.is_part:
        return

    def submit(caller: Caller, body: Any) -> Response:
        if not isinstance(body, dict):
            raise InputError("The body must be a JSON object, sent as application/json.")
        return json_response(submission.submit(caller, kind.name, body), 202)

    # The model is for the schema. Submission checks the body, alike for every interface.
    model = create_model(
        f"{kind.request.__name__}Job", __base__=(submission.Envelope, kind.request)
    )
    submit.__annotations__["body"] = Annotated[model, SkipValidation, Body()]
    router.add_api_route(
        "/jobs" if kind.name == "reconstruction" else f"/jobs/{kind.name}",
        submit,
        methods=["POST"],
        status_code=202,
        name=f"submit {kind.name}",
        description=kind.description + ("" if kind.is_question else " For members."),
    )


for _, each in sorted(all_analyses().items()):
    _add_submit_route(each)
