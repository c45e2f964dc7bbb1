"""One protein: what the lab has predicted, measured and observed about it."""

from urllib.parse import urlencode

import pandas as pd
from nicegui import ui

from pathloom.errors import counted
from pathloom_service.operations import previews, proteins
from pathloom_service.store.records import Row
from pathloom_service.web.calls import read
from pathloom_service.web.components.bench import Bench
from pathloom_service.web.components.job_list import titles_of
from pathloom_service.web.components.table import Table
from pathloom_service.web.frame import page
from pathloom_service.web.widgets import box, choice, facts, link, notice, text
from pathloom_service.web.wording import experiment_address

FROM_JOBS = ("job", "activity")


@page("/proteins", "Protein")
async def show(name: str, interactome: str | None = None, job: str | None = None) -> None:
    """With a ``job``, it looks in the version of the interactome that the job ran on."""
    present = await read(previews.interactomes)
    gone = f"The interactome {interactome} has been deleted."
    if interactome and interactome not in present and not job:
        addresses = {each: _address(name, each) for each in present}
        choice(f"Where should {name} be looked up?", gone, addresses)
        return
    if several := await read(proteins.candidates, name, interactome, job):
        addresses = {label: _address(id_, interactome, job) for id_, label in several.items()}
        choice(f"Which {name} do you mean?", "The name stands for several proteins.", addresses)
        return
    found = await read(proteins.about, name, interactome, job)
    named = [each["id"] for each in found["predicted"]["jobs"]]
    named += [each["name"] for each in found["measured"] if each["kind"] in FROM_JOBS]
    found["titles"] = await read(titles_of, named)
    if interactome and interactome not in present:
        notice(f"{gone} This page uses the version that the job ran on.", "warn")
    symbol = found["symbol"] or found["id"]
    ui.page_title(f"{symbol} · Pathloom")
    with box():
        text(symbol, tag="h1")
        text(" · ".join(filter(None, [found["id"], found["name"]])), "faint")
    with box("split"):
        with box("stack"):
            with box("card stack").props("data-testid=predicted"):
                _predicted(found)
            with box("card stack").props("data-testid=measured"):
                _measured(found)
        with box("card stack"):
            if not found["in_interactome"]:
                notice(f"It is not in the interactome {found['interactome']}.", "warn")
            curated = (
                f"{each['name']} ({each['key'].partition(':')[0]})" for each in found["pathways"]
            )
            facts({"Curated in": list(curated), "Found in": found["locations"]})
            Bench([found["id"]], symbol, found["observed"]["observations"], found)


def _address(name: str, interactome: str | None, job: str | None = None) -> str:
    given = {"name": name, "interactome": interactome, "job": job}
    return f"/proteins?{urlencode({key: value for key, value in given.items() if value})}"


def _predicted(found: Row) -> None:
    predicted = found["predicted"]
    count = predicted["count"]
    text(f"Predicted by {counted(count, 'job') if count else 'no job'}", tag="h2")
    if count:
        text("These jobs added it without being given it. Rank 1 is the most believable.", "faint")
        table = pd.DataFrame(predicted["jobs"]).rename(columns={"id": "job"})
        table = table[["rank", "job", "owner"]].astype({"rank": "Int64"})
        Table(table.dropna(axis=1, how="all"), 8, titles=found["titles"])
        link("All its jobs", f"/jobs?{urlencode({'protein': found['id']})}")
    if predicted["partners"]:
        text("Its predicted partners", tag="h3")
        Table(pd.DataFrame(predicted["partners"]), 8)


def _measured(found: Row) -> None:
    rows = found["measured"]
    text("Measured" if rows else "Not measured", tag="h2")
    if not rows:
        text("None of the lab's tables, lists or matrices gives it a value.", "faint")
        return
    table = pd.DataFrame(rows)
    kinds = table.pop("kind")
    is_job, is_experiment = kinds.isin(FROM_JOBS), kinds == "experiment"
    table = table.assign(job=table["name"].where(is_job), name=table["name"].where(~is_job))
    Table(
        table[["value", "what", "name", "job"]].dropna(axis=1, how="all"), 8, titles=found["titles"]
    )
    with box("chips"):
        for name in table["name"][is_experiment].unique():
            link(name, experiment_address(name, found["organism"])).classes("chip")
