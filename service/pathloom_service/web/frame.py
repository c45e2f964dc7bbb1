"""What surrounds every page: the styles, the navigation and the member's name."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from nicegui import ui

from pathloom.errors import PathloomError
from pathloom_service.operations import previews
from pathloom_service.web.assets import STATIC
from pathloom_service.web.calls import keyed, read, viewer
from pathloom_service.web.refusals import message_of
from pathloom_service.web.widgets import box, empty, link, link_button, text

Builder = Callable[..., Awaitable[None]]

SECTIONS = {"/": "Start", "/jobs": "Jobs", "/cypher": "Cypher", "/data": "Data"}
WITHIN = {"/submit": "/", "/results": "/", "/analyses": "/jobs", "/experiments": "/data"}
# The first visit to a large interactome pulls it from the database.
BUILD_SECONDS = 120
HEAD = f"""
<link rel="stylesheet" href="{STATIC}/base.css">
<link rel="stylesheet" href="{STATIC}/pages.css">
<script defer src="{STATIC}/sign_in.js"></script>
"""


def page(path: str, title: str) -> Callable[[Builder], Builder]:
    def register(build: Builder) -> Builder:
        @ui.page(path, title=f"{title} · Pathloom", response_timeout=BUILD_SECONDS)
        @wraps(build)
        async def framed(**given: Any) -> None:
            with frame(path) as main:
                try:
                    if "interactome" not in ui.context.client.request.query_params:
                        search_within(next(iter(await read(previews.interactomes)), None))
                    await build(**given)
                except PathloomError as error:
                    fail(main, error)
            _keep_early_typing()

        return build

    return register


def _keep_early_typing() -> None:
    """The page is sent with its values. Setting them again as it connects would undo typing."""
    messages = ui.context.client.outbox.messages
    for message in list(messages):
        if '"updateValue"' in message[2].get("code", ""):
            messages.remove(message)


def frame(path: str) -> ui.element:
    """Draw the header, and return the place for the page."""
    ui.add_head_html(HEAD)
    section = WITHIN.get(path) or "/".join(path.split("/")[:2])
    with box("top", "header"):
        with link("", "/").classes("brand"):
            ui.element("img").props(f'src={STATIC}/logo.svg alt=""')
            text("Pathloom", tag="span")
        with box("line", "nav"):
            for address, name in SECTIONS.items():
                link(name, address).classes("current" if address == section else "")
        ui.space()
        _protein_search()
        text(viewer().name, "strong clip member").props("data-testid=member")
        if viewer().name != viewer().role:
            text(viewer().role, "chip role")
        with ui.element("form").props("method=post") as form:
            form.props["action"] = keyed("/sign-out")
            text("Sign out", "plain", "button")
    return box("page")


def _protein_search() -> None:
    asked = ui.context.client.request.query_params.get("interactome")
    with ui.element("form").props("action=/proteins role=search").classes("protein-search"):
        ui.icon("search")
        field = ui.element("input").props("name=name type=search required autocomplete=off")
        field.props.update({"placeholder": "Look up a protein", "aria-label": "Look up a protein"})
        ui.context.client.storage["within"] = ui.element("input").props("type=hidden")
    search_within(asked)


def search_within(interactome: str | None) -> None:
    """Make the header's search look in this interactome, and not in the lab's first."""
    if interactome:
        ui.context.client.storage["within"].props.update(name="interactome", value=interactome)


def fail(main: ui.element, error: PathloomError) -> None:
    ui.status_code(error.status)
    with (
        main.clear(),
        box("card"),
        empty("explore_off", "This page cannot be shown", message_of(error)),
    ):
        link_button("See the lab's jobs", "/jobs")
