"""Routes for loading data and looking names up."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response, UploadFile
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from pathloom.formats.option_models import reading_model, reading_of
from pathloom.formats.options import KINDS
from pathloom.knowledge.registry import DatasetKind, dataset_kinds
from pathloom.model.parameters import Parameters
from pathloom_service.api.access import Caller, json_response
from pathloom_service.api.loads import answer_with_outcome
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.operations import loading, loads, reading, unloading
from pathloom_service.operations.contrasts import TableReading, read_table
from pathloom_service.operations.uploads import Uploads
from pathloom_service.store.records import Row

router = APIRouter(tags=["data"])


class NamesToFind(Parameters):
    names: list[str] = Field(max_length=100_000)
    """Ids, symbols or aliases."""
    interactome: str | None = None
    """The interactome to find them in."""


class ListReading(reading_model("list")):  # type: ignore[misc]
    organism: str = "human"
    """Whose name tables help to tell the column of names."""


class Inspection(reading_model()):  # type: ignore[misc]
    kind: str | None = Field(None, description=f"{', '.join(KINDS)}; by default the likeliest.")
    organism: str = "human"
    """Whose proteins these are."""


@router.get("/datasets")
def datasets() -> list[Row]:
    """What is loaded, with its origin, size and load report."""
    return loading.loaded()


@router.get("/pathways")
def pathways(organism: str | None = None) -> list[Row]:
    """The stored pathways."""
    return loading.pathways(organism)


@router.get("/datasets/{kind}/{name}/deletion")
def preview_deletion(
    caller: Caller, kind: str, name: str, asked: Annotated[unloading.Removal, Query()]
) -> Row:
    """What deleting a dataset would remove, and whose that is. For its owner and admins."""
    return dict(unloading.preview(caller, kind, name, asked))


@router.delete("/datasets/{kind}/{name}", status_code=204)
def delete_dataset(
    caller: Caller, kind: str, name: str, asked: Annotated[unloading.Removal, Query()]
) -> None:
    """Delete a dataset. For its owner and admins."""
    unloading.delete(caller, kind, name, asked)


@router.post("/names")
def look_up(lookup: NamesToFind) -> list[Row]:
    """The verdict that each name would get in a job."""
    return [asdict(each) for each in Catalog().knowledge(lookup.interactome).resolve(lookup.names)]


@router.post("/lists/read")
def read_protein_list(file: UploadFile, options: Annotated[ListReading, Query()]) -> Row:
    """The names and signed values in a list or spreadsheet. Nothing is stored."""
    uploads = Uploads()
    uploads.add(file.filename, file.file)
    return asdict(
        reading.read_uploaded_list(uploads, reading_of(options, "list"), options.organism)
    )


@router.post("/files/inspect")
def inspect_file(file: UploadFile, options: Annotated[Inspection, Query()]) -> Row:
    """How a file would be read: its columns' roles, first rows, counts, and any refusal."""
    uploads = Uploads()
    uploads.add(file.filename, file.file)
    given = options.model_dump(exclude={"kind", "organism"}, exclude_none=True)
    return reading.inspect_upload(uploads, options.kind, given, options.organism)


@router.post("/contrasts/read")
def read_contrasts(file: UploadFile, options: Annotated[TableReading, Query()]) -> Response:
    """A differential table's `values`, as the jobs on it take them. Nothing is stored."""
    uploads = Uploads()
    uploads.add(file.filename, file.file)
    return json_response(read_table(uploads, options))


def _add_load_route(loader: DatasetKind) -> None:
    async def load(
        request: Request, caller: Caller, files: list[UploadFile], options: Any
    ) -> Response:
        uploads = Uploads()
        for file in files:
            await run_in_threadpool(uploads.add, file.filename, file.file)
        accepted = await run_in_threadpool(loads.accept, caller, loader.name, uploads, options)
        return await answer_with_outcome(request, accepted)

    load.__annotations__["options"] = Annotated[loader.options, Query()]
    router.add_api_route(
        f"/datasets/{loader.name}",
        load,
        methods=["POST"],
        name=f"load {loader.name}",
        description=f"Load: {loader.description} For members.",
    )


for _, each in sorted(dataset_kinds().items()):
    _add_load_route(each)
