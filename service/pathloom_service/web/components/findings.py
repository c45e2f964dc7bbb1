"""The result of a job that is not a network: its sentences, curves, figures and tables."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from pathloom_service.jobs import pins, results
from pathloom_service.jobs.results import Fetched
from pathloom_service.store.records import JobRecord
from pathloom_service.web import downloads
from pathloom_service.web.calls import keyed, read
from pathloom_service.web.components.curves import curves
from pathloom_service.web.components.extras import table_view
from pathloom_service.web.components.job_facts import job_facts, jobs_named
from pathloom_service.web.components.progress import Progress
from pathloom_service.web.components.table import JOB_COLUMNS
from pathloom_service.web.components.tabs import Tabs
from pathloom_service.web.refusals import reworded
from pathloom_service.web.widgets import box, link, text
from pathloom_service.web.wording import heading


def load(job: JobRecord) -> tuple[Fetched, dict[str, str]]:
    """The job's result, with symbols in its lists of proteins too; and the jobs that it names."""
    found = results.fetch(job["id"])
    symbols = pins.knowledge_as_run(job).symbols if job["interactome"] else {}

    def spelled(cell: object) -> object:
        return [symbols.get(each) or each for each in cell] if isinstance(cell, list) else cell

    for table in found.tables.values():
        if "proteins" in table and table["proteins"].dtype == object:
            table["proteins"] = table["proteins"].map(spelled)
    columns = (
        table[name] for table in found.tables.values() for name in JOB_COLUMNS if name in table
    )
    return found, jobs_named(job, (each for column in columns for each in column.unique()))


def findings(job: JobRecord, found: Fetched, titles: dict[str, str]) -> None:
    filled = [name for name, table in found.tables.items() if len(table)] or list(found.tables)
    names = dict.fromkeys([*found.summary.get("headline", []), *filled])
    builders = {
        heading(name): partial(table_view, job["id"], name, found.tables[name], titles)
        for name in names
    }
    with box("split"):
        with box("stack"):
            if job["kind"] == "compare":
                with box("card stack tight"):
                    for side in ("first", "second"):
                        other = job["parameters"][side]
                        link(f"The {side}: {titles.get(other, other)}", f"/jobs/{other}")
            if notes := found.summary.get("notes"):
                with box("card"), box("sentences", "ul"):
                    for note in notes:
                        text(reworded(note), tag="li")
            if job["kind"] == "evaluation":
                with box("card stack"):
                    curves(found.tables)
            with box("card flush"):
                shown: list[tuple[str, Callable[[], object]]] = list(builders.items())
                if job["kind"] in downloads.KINDS_WITH_FIGURES:
                    shown.insert(1, ("Figures", partial(_figures, job["id"])))
                Tabs(dict(shown))
        with box("card stack"):
            job_facts(job, titles)
            with box():
                text("Download", tag="h3")
                for format, about in (
                    ("xlsx", "Every table, as a workbook"),
                    ("json", "Every table, for scripts"),
                    ("methods", "A paragraph for a paper"),
                ):
                    address = f"/jobs/{job['id']}/download/{format}"
                    with link("", keyed(address)).props("download").classes("item line"):
                        text(format.upper(), "format")
                        text(about, "grow")


async def _figures(job: str) -> None:
    with box("stack") as place:
        Progress("Drawing the figures")
    names = await read(downloads.figures, job)
    with place.clear():
        for name in names:
            image = ui.element("img").classes("plot")
            image.props.update(src=keyed(f"/jobs/{job}/figures/{name}.png"), alt=heading(name))
