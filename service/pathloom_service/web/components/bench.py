"""What the bench said about a protein or an interaction, and a way to add to it."""

from collections.abc import Mapping
from typing import Any

from nicegui import ui

from pathloom.model.outcomes import OUTCOMES
from pathloom_service.operations import Row, observations
from pathloom_service.web.calls import act, busy, handler, read, viewer
from pathloom_service.web.widgets import answer_of, box, link, quiet_button, text
from pathloom_service.web.wording import ago

TONES = {"confirmed": "good", "refuted": "bad", "inconclusive": "warn"}


def seen_for(ids: list[str], organism: str | None) -> list[Row]:
    """The observations of one protein and its interactions, or of the two of an interaction."""
    first, *others = (
        observations.search(observations.Search(protein=each, organism=organism)) for each in ids
    )
    return [each for each in first if all(each in other for other in others)]


class Bench:
    def __init__(
        self,
        ids: list[str],
        name: str,
        seen: list[Row],
        where: Mapping[str, Any],
        job: str | None = None,
    ) -> None:
        """``where`` has the organism and the interactome; ``job`` is the one that proposed it."""
        self._ids, self._name, self._where, self._job = ids, name, where, job
        self._place = box("stack tight start").props("data-testid=bench")
        self._draw(seen)

    def _draw(self, seen: list[Row]) -> None:
        with self._place.clear():
            text("At the bench" if seen else "Not tested at the bench yet", tag="h3")
            for each in reversed(seen):
                observation(each)
            if viewer().has("member"):
                quiet_button("Record a result", "biotech").on_click(self._ask)

    @handler
    async def _ask(self) -> None:
        @handler
        async def save() -> None:
            given = {"outcome": outcome.value, "note": note.value, "context": context.value}
            entry = {"observations": [{**given, "proteins": self._ids, "job": self._job}]}
            if self._job is None:
                entry["interactome"] = self._where["interactome"]
            with busy(button):
                await act(observations.record, observations.Observations.parse(entry, "The result"))
            dialog.close()
            self._draw(await read(seen_for, self._ids, self._where["organism"]))

        with ui.dialog() as dialog, box("card stack dialog"):
            text(f"What did the bench say about {self._name}?", tag="h2")
            text("The whole lab will see this, with your name. It cannot be changed.", "faint")
            outcome = ui.radio(list(OUTCOMES)).props("inline")
            context = ui.input("Cell line and assay").props("maxlength=2000")
            note = ui.textarea("What you saw").props("maxlength=2000")
            with box("line end"):
                quiet_button("Discard").on_click(dialog.close)
                button = ui.button("Record", on_click=save)
                button.disable()
                outcome.on_value_change(button.enable)
        await answer_of(dialog)


def observation(seen: Row) -> None:
    with box("item"):
        with box("line"):
            names = (seen["symbol"], seen["partner_symbol"])
            text(" · ".join(each for each in names if isinstance(each, str) and each), "strong")
            text(seen["outcome"], f"chip {TONES[seen['outcome']]}")
        text(seen["note"])
        text(
            " · ".join(filter(None, [seen["context"], seen["author"], ago(seen["at"])])),
            "faint small",
        )
        if seen["job"] and isinstance(seen["job"], str):
            link("The job that proposed it", f"/jobs/{seen['job']}").classes("small")
