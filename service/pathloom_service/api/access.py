"""What every API request passes before its body is read: a token, and a size limit."""

import re
import time
from collections.abc import Collection, Iterable
from typing import Annotated, Any

import orjson
import structlog
from fastapi import APIRouter, Depends, Request, Response, params
from fastapi.security.utils import get_authorization_scheme_param
from prometheus_client import Histogram
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pathloom.errors import LimitError, PathloomError
from pathloom_service.auth import members
from pathloom_service.auth.members import Member
from pathloom_service.operations.errors import describe_error
from pathloom_service.settings import settings

GUARDED = ("/api/", "/metrics")
# Room for the million values that a job may be given.
JSON_MB = 64

REQUEST_SECONDS = Histogram(
    "pathloom_request_seconds", "Time to answer API requests.", ["method", "route", "status"]
)
log = structlog.get_logger()


async def _caller(request: Request) -> Member:
    member: Member = request.state.member
    return member


Caller = Annotated[Member, Depends(_caller)]


def json_response(content: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, media_type="application/json")


def error_response(error: BaseException, status: int | None = None) -> Response:
    status = status or (error.status if isinstance(error, PathloomError) else 500)
    response = json_response(describe_error(error), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def upload_paths(routers: Iterable[APIRouter], prefix: str) -> list[re.Pattern[str]]:
    routes: Any = (route for router in routers for route in router.routes)
    return [
        compile_path(prefix + route.path)[0]
        for route in routes
        if route.body_field and isinstance(route.body_field.field_info, params.Form)
    ]


class TokenCheck:
    def __init__(self, app: ASGIApp, uploads: Collection[re.Pattern[str]]) -> None:
        """``uploads`` are the paths that take files, which are not held in memory."""
        self.app, self.uploads = app, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(GUARDED):
            return await self.app(scope, receive, send)
        started, status, member = time.perf_counter(), 500, None

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            headers = Headers(scope=scope)
            scheme, token = get_authorization_scheme_param(headers.get("authorization"))
            token = token if scheme.lower() == "bearer" else ""
            member = await run_in_threadpool(members.authenticate, token)
            scope.setdefault("state", {})["member"] = member
            is_upload = any(each.match(scope["path"]) for each in self.uploads)
            megabytes = settings().max_upload_mb if is_upload else JSON_MB
            limited = _limited(megabytes, int(headers.get("content-length", 0)), receive)
        except PathloomError as error:
            await error_response(error)(scope, receive, noting_status)
        else:
            await self.app(scope, limited, noting_status)
        finally:
            seconds = time.perf_counter() - started
            route = getattr(scope.get("route"), "path", "other")
            REQUEST_SECONDS.labels(scope["method"], route, status).observe(seconds)
            log.info(
                "request",
                method=scope["method"],
                path=scope["path"],
                status=status,
                member=member and member.name,
                seconds=round(seconds, 4),
            )


def _limited(megabytes: int, declared: int, receive: Receive) -> Receive:
    refusal = f"The request is larger than the limit of {megabytes:,} MB"
    if declared > megabytes << 20:
        raise LimitError(f"{refusal}.")
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > megabytes << 20:
            raise HTTPException(LimitError.status, refusal)
        return message

    return counting
