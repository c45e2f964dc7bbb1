"""What the bench said about a protein or an interaction, and a way to add to it."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, get_args

from nicegui import ui
from nicegui.elements.mixins.value_element import ValueElement

from pathloom.model.outcomes import OUTCOMES, Seen
from pathloom_service.operations import observations
from pathloom_service.store.records import Row
from pathloom_service.web.calls import act, busy, handler, read, viewer
from pathloom_service.web.widgets import (
    answer_of,
    box,
    dialog_titled,
    link,
    quiet_button,
    text,
)
from pathloom_service.web.wording import ago

PERMANENT = "The whole lab will see this, with your name."
VERBS = {1: "activates", -1: "inhibits"}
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
        on_record: Callable[[], Any] | None = None,
    ) -> None:
        """``where`` has the organism and the interactome; ``job`` is the one that proposed it."""
        self._ids, self._name, self._where, self._job = ids, name, where, job
        self._on_record = on_record
        self._place = box("stack tight start").props("data-testid=bench")
        self._draw(seen)

    def _draw(self, seen: list[Row]) -> None:
        with self._place.clear():
            text("At the bench" if seen else "Not tested at the bench yet", tag="h3")
            observation_list(seen, withdraw=self._withdraw)
            if viewer().has("member"):
                quiet_button("Record a result", "biotech").on_click(self._ask)

    @handler
    async def _ask(self) -> None:
        with dialog_titled(f"What did the bench say about {self._name}?") as dialog:
            text(PERMANENT, "faint")
            outcome = ui.radio(list(OUTCOMES)).props("inline aria-label=Outcome")
            with box("halves") as direction:
                seen = ui.select(
                    list(get_args(Seen)),
                    label="The readout after its loss (optional)",
                    clearable=True,
                )
                readout = ui.input("Readout, if the job has several").props("maxlength=2000")
            direction.set_visibility(len(self._ids) == 1)
            context = ui.input("Cell line and assay").props("maxlength=2000")
            note = ui.textarea("What you saw").props("maxlength=2000")
        fields = {
            "outcome": outcome,
            "seen": seen,
            "readout": readout,
            "note": note,
            "context": context,
        }

        async def save() -> None:
            await self._record(**{name: each.value for name, each in fields.items() if each.value})

        await self._until_saved(dialog, "Record", outcome, save)

    @handler
    async def correct(self, ends: list[str], names: list[str]) -> None:
        tail, head = names
        with dialog_titled(f"What does {tail} do to {head}?") as dialog:
            text(
                f"{PERMANENT} The lab's later jobs will use it, and this one stays as it is.",
                "faint",
            )
            sign = ui.radio({sign: f"{tail} {verb} {head}" for sign, verb in VERBS.items()})
            note = ui.textarea("How you know").props("maxlength=2000")

        async def save() -> None:
            await self._record(proteins=ends, outcome="confirmed", sign=sign.value, note=note.value)

        if await self._until_saved(dialog, "Record", sign, save):
            ui.notify("Recorded. “Change and run” gives a result that uses it.")

    async def _record(self, **given: Any) -> None:
        entry: Row = {"observations": [{"proteins": self._ids, "job": self._job, **given}]}
        if self._job is None:
            entry["interactome"] = self._where["interactome"]
        await act(observations.record, observations.Observations.parse(entry, "The result"))

    @handler
    async def _withdraw(self, observation: str) -> None:
        with dialog_titled("Withdraw this result?") as dialog:
            text("It stays on the record, but no longer counts.", "faint")
            reason = ui.input("Why").props("maxlength=2000 autofocus")

        async def save() -> None:
            given = {"ids": [observation], "reason": reason.value}
            await act(observations.withdraw, observations.Withdrawal.parse(given, "Withdrawing"))

        await self._until_saved(dialog, "Withdraw", reason, save)

    async def _until_saved(
        self,
        dialog: ui.dialog,
        verb: str,
        needed: ValueElement,
        save: Callable[[], Awaitable[None]],
    ) -> bool:
        """Open a dialog. If saving is refused it stays open, with what was typed."""

        @handler
        async def attempt() -> None:
            if dialog.value and button.enabled:
                with busy(button):
                    await save()
                    dialog.submit(True)

        with dialog.default_slot.children[0], box("line end"):
            quiet_button("Discard").on_click(dialog.close)
            button = ui.button(verb, on_click=attempt)
        button.disable()
        needed.on_value_change(lambda event: button.set_enabled(bool(event.value)))
        if is_saved := bool(await answer_of(dialog)):
            await self._refresh()
        return is_saved

    async def _refresh(self) -> None:
        seen = await read(seen_for, self._ids, self._where["organism"])
        if not self._place.is_deleted:
            self._draw(seen)
        if self._on_record:
            await self._on_record()


def observation_list(
    seen: list[Row], most: int | None = None, withdraw: Callable[[str], Any] | None = None
) -> None:
    """The newest first. One that its author has since replaced is marked so."""
    later: set[object] = set()
    for each in seen[::-1][:most]:
        subject = frozenset([each["protein"], each["partner"]])
        claim: object = subject, each["author"], each["context"].lower(), each["readout"]
        if each["sign"]:
            claim = each["protein"], each["partner"], each["author"]
        with _observation(each, claim in later):
            if withdraw and claim not in later and viewer().may_change(each["author"]):
                text("Withdraw", "plain small", "button").on("click", partial(withdraw, each["id"]))
        later.add(claim)


def _observation(seen: Row, is_replaced: bool) -> ui.element:
    with box("item replaced" if is_replaced else "item") as item:
        with box("line wrap"):
            names = (seen["symbol"], seen["partner_symbol"])
            between = f" {VERBS.get(seen['sign'], '·')} "
            text(between.join(each for each in names if isinstance(each, str) and each), "strong")
            if is_replaced:
                text(f"replaced, was {seen['outcome']}", "chip")
            else:
                text(seen["outcome"], f"chip {TONES.get(seen['outcome'], '')}")
        if seen["seen"]:
            expected = f", where {seen['expected']} was predicted" * bool(seen["expected"])
            text(f"{seen['readout'] or 'The readout'}: {seen['seen']}{expected}")
        text(seen["note"])
        text(
            " · ".join(filter(None, [seen["context"], seen["author"], ago(seen["at"])])),
            "faint small",
        )
        if seen["job"] and isinstance(seen["job"], str):
            link("The job that proposed it", f"/jobs/{seen['job']}").classes("small")
    return item
