"""Health, readiness and metrics."""

from contextlib import suppress

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from pathloom.errors import UnavailableError
from pathloom_service.api.access import json_response
from pathloom_service.operations import health, rehearsal
from pathloom_service.store.records import Row

JOBS = Gauge("pathloom_jobs", "Stored jobs.", ["state"])
UP = Gauge("pathloom_up", "Whether a server answers, and how many workers do.", ["part"])

router = APIRouter(tags=["monitoring"])


@router.get("/health", name="health")
async def alive() -> Row:
    """Answers while the service is alive. Needs no token."""
    return {"alive": True}


@router.get("/ready")
def ready() -> Response:
    """200 when Neo4j, Redis and a worker answer and the disk has room, else 503. Needs no token."""
    state = health.servers()
    if shortage := health.disk_shortage():
        return json_response({**state, "disk": shortage}, 503)
    is_ready = all(state.values())
    if is_ready and not rehearsal.has_warmed_up.is_set():
        state["warming_up"] = True
    return json_response(state, 200 if is_ready else 503)


@router.get("/metrics")
def metrics() -> Response:
    """Prometheus metrics."""
    for part, value in {**health.servers(), "disk": not health.disk_shortage()}.items():
        UP.labels(part).set(value)
    with suppress(UnavailableError):
        for state, count in health.jobs_by_state().items():
            JOBS.labels(state).set(count)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
