"""Files for a signed-in browser: a job's exports, and a study's figures."""

from functools import lru_cache
from io import BytesIO
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

import pathloom
from pathloom.drawing.selection import MOST_DRAWN
from pathloom.errors import InputError, NotFoundError
from pathloom.formats.exports import EXPORTS
from pathloom.studies.registry import find_study
from pathloom_service.jobs import results
from pathloom_service.operations.interventions import what_if
from pathloom_service.store import jobs

KINDS_WITH_FIGURES = ("study", "overview")
FIGURE_DPI = 130

router = APIRouter()
_plotting = Lock()


@router.get("/jobs/{job}/download/{format}")
def download(
    job: str,
    format: str,
    table: str | None = None,
    today: bool = False,
    edges: Annotated[int | None, Query(ge=1, le=MOST_DRAWN)] = None,
    title: str | None = None,
    size: str | None = None,
    colour: str | None = None,
    effects: str | None = None,
) -> Response:
    """An export. A picture shows the best ``edges``, perhaps with the ``effects`` of a job."""
    picture = {"most": edges, "title": title, "size": size, "colour": colour}
    if effects:
        file = _with_effects(job, effects, format, picture)
    else:
        file = results.export(job, format, table, today, **picture)
    headers = {"Content-Disposition": f'attachment; filename="{file.name}"'}
    return Response(file.content, media_type=file.media_type, headers=headers)


def _with_effects(job: str, effects: str, format: str, picture: dict[str, Any]) -> results.File:
    asked = jobs.describe(effects)
    if asked["kind"] != "perturb" or asked["parameters"]["job"] != job:
        raise InputError(f"Job {effects} is no intervention on job {job}.")
    result = results.network_result(jobs.describe(job), evidence=True)
    content = pathloom.export(what_if(result, effects).result, format, **picture)
    return results.File(
        f"perturb-{effects}{EXPORTS[format].suffix}", EXPORTS[format].media_type, content
    )


@router.get("/jobs/{job}/figures/{name}.png")
def figure(job: str, name: str) -> Response:
    found = figures(job)
    if name not in found:
        raise NotFoundError.among("figure", name, found)
    return Response(found[name], media_type="image/png")


def figures(job: str) -> dict[str, bytes]:
    """A job's figures by name, as PNG."""
    if (kind := jobs.describe(job)["kind"]) not in KINDS_WITH_FIGURES:
        return {}
    with _plotting:
        return _plotted(job, kind)


@lru_cache(4)
def _plotted(job: str, kind: str) -> dict[str, bytes]:
    stored, pictures = jobs.output(job), {}
    if kind == "study":
        plots = find_study(stored.summary["study"]).plot(stored.tables)
    else:
        is_comparable = len(stored.tables["summary"]) > 1
        plots = {"overview": pathloom.draw_overview(stored.tables)} if is_comparable else {}
    for name, plot in plots.items():
        plot.savefig(content := BytesIO(), format="png", dpi=FIGURE_DPI)
        pictures[name] = content.getvalue()
    return pictures
