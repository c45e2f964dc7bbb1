"""The lab's jobs."""

from nicegui import ui

from pathloom_service.store.records import ENDED, Row
from pathloom_service.web.calls import viewer
from pathloom_service.web.components.job_list import JobList
from pathloom_service.web.drafts import Draft
from pathloom_service.web.frame import page
from pathloom_service.web.widgets import box, empty, link, link_button, text


@page("/jobs", "Jobs")
async def jobs(protein: str = "") -> None:
    draft = Draft()

    def filters() -> Row:
        given = {name: (field.value or "").strip() for name, field in fields.items()}
        given["owner"] = viewer().name if mine.value else ""
        return {name: value for name, value in given.items() if value}

    def when_empty() -> None:
        if filters():
            empty("search_off", "No job matches", "Try fewer words, or clear a filter.")
            return
        about = "Bring a list of proteins or a differential table, and pick a question."
        with empty("hub", "No jobs yet", about):
            link_button("Start the first", "/")

    with box("line"):
        text("The lab's jobs", tag="h1")
        ui.space()
        if viewer().has("member"):
            link("Other analyses", "/analyses")
            link_button("New job", "/", "add")
    with box("card flush"):
        with box("line toolbar"):
            search = ui.input(placeholder="Search by protein, method, k=300, member, note or tag")
            with search.classes("grow").add_slot("prepend"):
                ui.icon("search")
            fields: dict[str, ui.input | ui.select] = {
                "text": search.props("debounce=150 clearable"),
                "protein": ui.input("Has protein", value=protein).props("debounce=300 clearable"),
                "state": ui.select(["queued", "running", *ENDED], label="State", clearable=True),
            }
            mine = ui.switch("Only mine").props("dense")
        listing = JobList(filters, when_empty)
    for name, field in (*fields.items(), ("mine", mine)):
        draft.keep(name, field).on_value_change(listing.restart)
    await listing.start()
