"""The lab's results and experiments, beside what the bench has said of them."""

from nicegui import ui
from nicegui.events import UploadEventArguments

from pathloom.analysis.declaring import all_analyses
from pathloom_service.operations import loading, observations, queries
from pathloom_service.store.records import ListedJob
from pathloom_service.web.calls import act, handler, read, viewer
from pathloom_service.web.components import answer
from pathloom_service.web.components.bench import PERMANENT, observation_list
from pathloom_service.web.components.files import drop_zone, saved
from pathloom_service.web.components.job_list import find_jobs, job_title
from pathloom_service.web.components.question_bar import question_bar
from pathloom_service.web.components.table import Table
from pathloom_service.web.drafts import Draft
from pathloom_service.web.frame import page
from pathloom_service.web.widgets import (
    box,
    confirmed,
    empty,
    link,
    link_button,
    quiet_button,
    text,
)
from pathloom_service.web.wording import experiment_address

SHOWN, EXPERIMENTS = 15, 6


@page("/results", "Results")
async def results() -> None:
    @handler
    async def refresh() -> None:
        words = search.value or ""
        found = await read(_networks, words)
        if words == (search.value or ""):
            with listing.clear():
                _results(found, words)

    question_bar("results")
    await _score()
    with box("split"):
        with box("card stack"):
            text("Pick a result", tag="h2")
            text(
                "“What to test” ranks its new proteins and interactions. “What we found” "
                "shows what the lab has since observed about it.",
                "faint",
            )
            search = ui.input(placeholder="Search by protein, pathway, method, member or note")
            Draft().keep("search", search.props("debounce=200 clearable")).on_value_change(refresh)
            listing = box("stack tight").props("data-testid=results")
        with box("stack"):
            await _experiments()
            with box("card stack tight").props("data-testid=observed"):
                seen = await read(observations.search, observations.Search())
                text("Latest from the bench", tag="h2")
                text("To record a result, click its protein or edge in a drawing.", "faint")
                if viewer().has("member"):
                    with box("genes"):
                        drop_zone("Or drop a filled-in sheet").on_upload(_record_sheet)
                observation_list(seen, SHOWN)
    await refresh()


@handler
async def _record_sheet(event: UploadEventArguments) -> None:
    if await confirmed(f"Record {event.file.name}?", PERMANENT, "Record", "Discard", "primary"):
        await act(observations.record_file, await saved([event.file]), observations.Spreadsheet())
        ui.navigate.reload()


async def _score() -> None:
    table = (await act(answer.run, queries.Query(cypher="hit-rate"))).table
    if len(table):
        with box("card stack tight").props("data-testid=score"):
            text("Were we right?", tag="h2")
            text("What the bench said of each method's proposals.", "faint")
            Table(table, 8)


async def _experiments() -> None:
    stored = [each for each in await read(loading.loaded) if each["kind"] == "experiment"]
    if stored:
        with box("card").props("data-testid=experiments"):
            text("Latest experiments", tag="h2")
            for each in sorted(stored, key=lambda each: each["loaded_at"], reverse=True)[
                :EXPERIMENTS
            ]:
                with link("", experiment_address(each["name"], each["organism"])).classes("item"):
                    text(each["name"], "strong clip")
                    text(f"{each['size']} · {each['owner']}", "faint small clip")
            if stored[EXPERIMENTS:]:
                link("All are on the Data page", "/data")


def _networks(words: str) -> list[ListedJob]:
    """The newest jobs that found a network."""
    found = [
        job
        for kind in all_analyses().values()
        if kind.is_network
        for job in find_jobs(
            kind=kind.name, state="succeeded", text=words, steps=False, limit=SHOWN + 1
        )
    ]
    return sorted(found, key=lambda job: job["submitted_at"], reverse=True)


def _results(found: list[ListedJob], words: str) -> None:
    if words and not found:
        empty("search_off", "No result matches", "Try fewer words.")
    elif not found:
        with empty("hub", "No results yet", "Ask one of the other questions first."):
            link_button("Start", "/")
    for job in found[:SHOWN]:
        address = f"/jobs/{job['id']}"
        with box("line wrap listed").props(f"data-job={job['id']}"):
            with link("", address).classes("item grow"):
                job_title(job)
            quiet_button("What to test", "science").props["href"] = f"{address}?tab=Candidates"
            quiet_button("What we found", "biotech").props["href"] = f"{address}?tab=Today"
    if found[SHOWN:]:
        text(f"These are the newest {SHOWN}. Search to reach older ones.", "faint small")
