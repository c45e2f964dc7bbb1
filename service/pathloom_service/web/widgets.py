"""Small parts: text, boxes, links, notices and dialogs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from pathloom_service.web.refusals import reworded

MOST_NAMES = 8


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(content: object, classes: str = "", tag: str = "div") -> TextElement:
    return TextElement(tag=tag, text=str(content)).classes(classes)


def link(content: str, address: str) -> TextElement:
    anchor = text(content, tag="a")
    anchor.props["href"] = address
    return anchor


def link_button(content: str, address: str, icon: str | None = None) -> ui.button:
    button = ui.button(content, icon=icon)
    button.props["href"] = address
    return button


def quiet_button(content: str, icon: str | None = None) -> ui.button:
    return ui.button(content, icon=icon, color=None).classes("quiet")


def icon_button(icon: str, purpose: str) -> ui.button:
    button = ui.button(icon=icon, color=None).props("flat dense round").classes("icon")
    button.props.update({"aria-label": purpose, "title": purpose})
    return button


def notice(message: str, tone: str = "") -> TextElement:
    """The tone is bad, warn, good or none."""
    return text(reworded(message), f"notice {tone}").props("role=alert" if tone == "bad" else "")


def chips(labels: Iterable[str], classes: str = "") -> None:
    with box("chips"):
        for label in labels:
            text(label, f"chip {classes}", "span")


def facts(pairs: Mapping[str, object]) -> None:
    with box("facts", "dl"):
        for name, value in pairs.items():
            if value not in (None, "", []):
                text(name, tag="dt")
                _names(value) if isinstance(value, list) else text(value, tag="dd")


def _names(names: list[str]) -> None:
    """The first few, and the rest on request."""
    with text(", ".join(names[:MOST_NAMES]), tag="dd"):
        if rest := names[MOST_NAMES:]:
            with box(tag="details"):
                text(f"and {len(rest):,} more", tag="summary")
                text(", ".join(rest))


def figures(pairs: Mapping[str, object]) -> None:
    """Headline numbers, each above its name."""
    with box("figures"):
        for name, value in pairs.items():
            with box():
                text(value, "number")
                text(name, "faint small")


def empty(icon: str, title: str, explanation: str) -> ui.element:
    """What stands in for missing content. Whatever remedies that goes inside."""
    with box("empty") as place:
        ui.icon(icon)
        text(title, tag="h2")
        text(reworded(explanation), "faint")
    return place


def choice(question: str, reason: str, addresses: Mapping[str, str]) -> None:
    """In place of a page: what must be settled first, with a link for each answer."""
    with box("card"), empty("help_outline", question, reason):
        for label, address in addresses.items():
            link(label, address)


@contextmanager
def dialog_titled(title: str) -> Iterator[ui.dialog]:
    # The second half of a double click would land beside it, and close it.
    with ui.dialog().props("no-backdrop-dismiss") as dialog, box("card stack dialog"):
        dialog.props["aria-label"] = title
        text(title, tag="h2")
        yield dialog


async def confirmed(
    question: str, consequence: str, verb: str, refusal: str = "Keep it", colour: str = "negative"
) -> bool:
    with dialog_titled(question) as dialog:
        text(consequence, "faint")
        with box("line end"):
            quiet_button(refusal).on_click(dialog.close)
            ui.button(verb, color=colour, on_click=lambda: dialog.submit(True))
    return bool(await answer_of(dialog))


async def answer_of(dialog: ui.dialog) -> object:
    """Open a dialog, unless one is open, and remove it once it is closed or the page is left."""
    state, answer = dialog.client.storage, None
    if not state.get("has dialog"):
        state["has dialog"] = True
        try:
            answer = await dialog
        finally:
            state["has dialog"] = False
    if not dialog.is_deleted:
        dialog.delete()
    return answer
