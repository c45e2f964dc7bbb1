"""Routes for accepted loads, and the answer to the request that started one."""

from collections.abc import AsyncIterator

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from pathloom.errors import PathloomError
from pathloom_service.api.access import json_response
from pathloom_service.operations import loads
from pathloom_service.operations.errors import describe_error
from pathloom_service.store.records import Row

PROGRESS_LINES = "application/x-ndjson"

router = APIRouter(tags=["data"])


@router.get("/loads")
def latest() -> list[loads.Load]:
    """The lab's latest loads, newest first, each with its progress, `result` or `error`."""
    return loads.latest()


@router.get("/loads/{load}")
def show(load: str) -> loads.Load:
    """One load. The answer to an upload names it in its `Location` header."""
    return loads.find(load)


async def answer_with_outcome(request: Request, load: loads.Load) -> Response:
    """Answer when the load ends or pauses, after lines of progress if the client accepts them."""

    async def stages() -> AsyncIterator[Row]:
        async for stage, fraction in load.follow():
            if load.state == "paused":
                return
            yield {"stage": stage, "progress": fraction}

    async def lines() -> AsyncIterator[bytes]:
        async for stage in stages():
            yield orjson.dumps(stage) + b"\n"
        try:
            yield orjson.dumps({"result": load.outcome()}) + b"\n"
        except PathloomError as error:
            yield orjson.dumps(describe_error(error)) + b"\n"

    if PROGRESS_LINES in request.headers.get("accept", ""):
        response: Response = StreamingResponse(lines(), media_type=PROGRESS_LINES)
    else:
        async for _ in stages():
            pass
        response = json_response(load.outcome())
    response.headers["Location"] = f"/api/loads/{load.id}"
    return response
