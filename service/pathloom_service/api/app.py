"""The service's application: routes, errors and background work."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from pathloom.errors import InputError, NotFoundError, PathloomError
from pathloom.methods.registry import all_methods
from pathloom.model.parameters import describe_faults
from pathloom.runtime.release import __version__
from pathloom_service.api import datasets, findings, jobs, lab, loads, monitoring, sign_in
from pathloom_service.api.access import TokenCheck, error_response, upload_paths
from pathloom_service.jobs import sweeper, waiting
from pathloom_service.operations import isolation, rehearsal
from pathloom_service.operations.loads import resume as resume_loads
from pathloom_service.web.access import SignInCheck
from pathloom_service.web.site import create_site

# Every other path is the web page's.
API_PATHS = ("/api/", "/health", "/ready", "/metrics")


def create_app() -> FastAPI:
    # Building the methods' models parses source, which two requests' threads cannot do at once.
    all_methods()
    app = FastAPI(
        title="Pathloom",
        version=__version__,
        lifespan=_lifespan,
        openapi_url="/api/openapi.json",
        # FastAPI's own pages fetch their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
    )
    # TokenCheck checks tokens; this only says so in the schema.
    documented = [Depends(HTTPBearer(auto_error=False))]
    routers = [each.router for each in (lab, sign_in, datasets, loads, jobs, findings)]
    for router in routers:
        app.include_router(router, prefix="/api", dependencies=documented)
    app.include_router(monitoring.router)
    for error in (PathloomError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(error, _explain)
    app.add_middleware(TokenCheck, uploads=upload_paths(routers, "/api"))
    app.state.site = create_site()
    app.state.site.add_exception_handler(PathloomError, _explain)
    app.add_middleware(SignInCheck, site=app.state.site, api=API_PATHS)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = InputError(
            describe_faults({**each, "loc": each["loc"][1:]} for each in error.errors())
        )
    elif isinstance(error, HTTPException):
        problem = NotFoundError if error.status_code == 404 else InputError
        return error_response(problem(f"{error.detail}: {request.url.path}"), error.status_code)
    return error_response(error)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    stop = threading.Event()
    # NiceGUI goes first: as it starts it holds every object, even the buffers of Neo4j's driver.
    async with app.state.site.router.lifespan_context(app.state.site):
        sweeper.start(stop)
        waiting.listen()
        isolation.prepare()
        resume_loads()
        threading.Thread(target=rehearsal.watch_for_workers, args=(stop,), daemon=True).start()
        yield
    stop.set()
