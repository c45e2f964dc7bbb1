"""One experiment: what was done, its tables, its jobs, and the experiments that it resembles."""

from functools import partial
from urllib.parse import urlencode

import pandas as pd
from nicegui import ui

from pathloom.model.measurements import Measurements
from pathloom_service.jobs import results, submission
from pathloom_service.operations import experiments, previews
from pathloom_service.store.records import ListedJob
from pathloom_service.web.calls import act, handler, read, reporting, viewer
from pathloom_service.web.components.extras import table_view
from pathloom_service.web.components.job_list import job_line
from pathloom_service.web.components.progress import Progress, until_done
from pathloom_service.web.components.table import Table
from pathloom_service.web.components.tabs import Tabs
from pathloom_service.web.frame import page, search_within
from pathloom_service.web.refusals import reworded
from pathloom_service.web.widgets import box, facts, link_button, quiet_button, text

RESEMBLANCES = "resemblances"


@page("/experiments", "Experiment")
async def show(name: str, organism: str = "human") -> None:
    experiment = await read(experiments.stored, name, organism)
    jobs = await read(experiments.jobs_on, name, organism)
    present = [each for each, own in (await read(previews.interactomes)).items() if own == organism]
    used = [job["interactome"] for job in jobs if job["interactome"] in present]
    interactome = next(iter(used + present), None)
    search_within(interactome)
    ui.page_title(f"{name} · Pathloom")
    with box("line wrap"):
        text(name, "grow", "h1")
        if interactome and viewer().has("member"):
            asked = urlencode({"question": "measurements", "experiment": name, "on": interactome})
            link_button("Find what changed", f"/submit?{asked}", "play_arrow")
    with box("split"):
        with box("stack"):
            with box("card flush"):
                shown = experiment.contrasts.drop(columns="minutes").replace("", None)
                tables = experiment.measurements.items()
                Tabs(
                    {"Contrasts": partial(Table, shown.dropna(axis=1, how="all"))}
                    | {
                        f"{each.holds.capitalize()}: {title}": partial(_values, each)
                        for title, each in tables
                    }
                )
            with box("card stack"):
                text("Experiments that it resembles", tag="h2")
                await _resemblances(name, interactome, jobs)
        with box("card stack"):
            facts(
                {
                    "Organism": organism,
                    "Cell type": experiment.cell_type,
                    "Perturbation": experiment.perturbation,
                    "Dose": experiment.dose,
                    "Times": experiment.times,
                }
            )
            with box():
                text("Its jobs" if jobs else "No job has used it yet", tag="h3")
                for job in jobs:
                    job_line(job, job["state"])
            with box("faint small", "details"):
                text("How it was read", tag="summary")
                text(reworded(" ".join(experiment.report.decisions)))


def _values(measured: Measurements) -> None:
    """The strongest changes first, each with its p-value if there is one."""
    columns = {}
    for title, kind in measured.kinds.items():
        columns[title if kind == "unstated" else f"{title} ({kind})"] = measured.values[title]
        if measured.p_values is not None:
            columns[f"{title} ({'adjusted ' * (title in measured.adjusted)}p)"] = measured.p_values[
                title
            ]
    strongest = measured.values.abs().max(axis=1).sort_values(ascending=False).index
    table = pd.DataFrame(columns).loc[strongest].rename_axis(measured.holds.capitalize())
    Table(table.reset_index(allow_duplicates=True), verbatim=True)


async def _resemblances(name: str, interactome: str | None, jobs: list[ListedJob]) -> None:
    async def show_from(job: str) -> bool:
        found = (await read(results.fetch, job)).tables.get(RESEMBLANCES)
        if found is not None and not place.is_deleted:
            with place.clear():
                if found.empty:
                    text("No experiment that the lab has loaded is like it.", "faint")
                else:
                    table_view(job, RESEMBLANCES, found)
                offer("Compare again")
        return found is not None

    @handler
    async def compare() -> None:
        with place.clear():
            Progress("Comparing")
        with reporting(place):
            job = await act(
                submission.submit, "upstream", {"values": name, "interactome": interactome}
            )
            await show_from((await until_done(job, place))["id"])

    def offer(verb: str) -> None:
        if interactome and viewer().has("member"):
            quiet_button(verb, "compare_arrows").on_click(compare)

    with box("stack start").props("data-testid=resembles") as place:
        text("It has not been compared with the public responses and the lab's own.", "faint")
        offer("Compare it")
    for job in jobs:
        if (
            job["state"] == "succeeded"
            and job["kind"] != "activities"
            and await show_from(job["id"])
        ):
            break
