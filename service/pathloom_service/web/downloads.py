"""Files for a signed-in browser: a job's exports, and a study's figures."""

from functools import lru_cache
from io import BytesIO
from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Query, Response

import pathloom
from pathloom.drawing.selection import MOST_DRAWN
from pathloom.errors import NotFoundError
from pathloom.studies.registry import find_study
from pathloom_service.jobs import results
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
) -> Response:
    """An export. A picture shows the best ``edges``, as the page does."""
    picture = {"most": edges, "title": title, "size": size, "colour": colour}
    file = results.export(job, format, table, today, **picture)
    headers = {"Content-Disposition": f'attachment; filename="{file.name}"'}
    return Response(file.content, media_type=file.media_type, headers=headers)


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
