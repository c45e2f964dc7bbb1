"""What every form for a job has: an interactome, a preview as one types, and Run."""

import asyncio
from abc import ABC, abstractmethod

from nicegui import ui

from pathloom.analysis.requests import Request
from pathloom.errors import InputError
from pathloom.knowledge.content import Content
from pathloom.knowledge.filters import Filters, SubgraphOptions
from pathloom_service.auth.members import Member
from pathloom_service.jobs import submission
from pathloom_service.operations import previews
from pathloom_service.store.records import Row, Submitted
from pathloom_service.web.calls import act, busy, handler, read, reporting, viewer
from pathloom_service.web.components.form import Form
from pathloom_service.web.components.genes import GeneBox
from pathloom_service.web.components.job_list import job_line
from pathloom_service.web.drafts import Draft
from pathloom_service.web.frame import search_within
from pathloom_service.web.refusals import message_of
from pathloom_service.web.widgets import box, figures, notice, text

PAUSE_SECONDS = 0.1
# The fields of a request for which every form has a control.
COMMON = {"interactome", "context", "subgraph"}


class JobForm(ABC):
    def __init__(self, question: str, interactomes: dict[str, str], given: Row) -> None:
        """``interactomes`` has each one's organism, and ``given`` is the request to start from."""
        self._question, self._organisms, self._given = question, interactomes, given
        self._draft, self._checks = Draft(), 0
        self._boxes: dict[str, GeneBox] = {}
        self._gone = box("stack tight")
        with box("split"):
            with box("stack"):
                with box("card stack"):
                    self._draw_inputs()
                with box("card stack"):
                    self._draw_method()
            with box("card stack sticky"):
                self._draw_summary()

    @abstractmethod
    def _draw_inputs(self) -> None: ...

    @abstractmethod
    def _draw_method(self) -> None: ...

    @abstractmethod
    def _offer(self, stored: dict[str, dict[str, str]]) -> list[str]:
        """Fill the lists of what the lab has for the organism. Returns the choices that went."""

    @abstractmethod
    def _request(self) -> tuple[str, Row]:
        """The kind of job and its request. It may read a table, so it is for a thread."""

    @abstractmethod
    def _prompt(self) -> str | None:
        """What to do first, while there is nothing to preview."""

    def _adapt(self) -> None:  # noqa: B027
        """Show the controls that suit what has been chosen."""

    def _table(self) -> Content | None:
        """The experiment that comes with the request, if any. It is for a thread too."""
        return None

    def _sizes(self, found: previews.Preview) -> dict[str, int]:
        return {role: size for role, size in found.sizes.items() if size}

    def _submission(self) -> tuple[str, Row]:
        return self._request()

    async def start(self) -> None:
        await self._change_interactome()

    def _choose_interactome(self) -> None:
        labels = {
            name: name if name == organism else f"{name} ({organism})"
            for name, organism in self._organisms.items()
        }
        chosen = self._draft.get("interactome", self._given.get("interactome"))
        if chosen and chosen not in labels:
            self._say_gone([f"The interactome {chosen}"])
        self._interactome = ui.select(
            labels, label="Interactome", value=chosen if chosen in labels else next(iter(labels))
        )
        self._interactome.on_value_change(lambda event: self._draft.set("interactome", event.value))
        self._interactome.on_value_change(self._change_interactome)

    def _choose_context(self) -> None:
        chosen = self._draft.get("context", self._given.get("context"))
        self._context = ui.select(
            [chosen] if chosen else [],
            label="Cell type or tissue (optional)",
            value=chosen,
            clearable=True,
            with_input=True,
            new_value_mode="add-unique",
        )
        self._draft.keep("context", self._context).on_value_change(self._check)

    def _draw_filters(self) -> None:
        with ui.expansion("Use only part of the interactome", icon="filter_alt") as self._filtering:
            part = self._given.get("subgraph")
            self._subgraph = Form(SubgraphOptions, part, self._check, draft=self._draft)

    def _filters(self) -> Row:
        chosen = {"subgraph": self._subgraph.values, "context": self._context.value}
        return {name: value for name, value in chosen.items() if value and self._filtering.visible}

    def _show_filters(self, request: type[Request]) -> None:
        has_filters = issubclass(request, Filters)
        self._filtering.set_visibility(has_filters)
        self._context.set_visibility(has_filters and bool(self._context.options))

    def _say_gone(self, names: list[str]) -> None:
        with self._gone:
            for name in names:
                notice(f"{name} cannot be used any more. Check what is chosen instead.", "warn")

    def _where(self) -> tuple[str, str]:
        return self._interactome.value, self._organisms[self._interactome.value]

    def _add_box(self, role: str, title: str, about: str) -> GeneBox:
        given = self._given.get(role)
        self._boxes[role] = GeneBox(
            role, title, about, given, self._where, self._draft, self._check
        )
        return self._boxes[role]

    def _draw_summary(self) -> None:
        text("Before it runs", tag="h2")
        self._outlook = box("stack").props("data-testid=outlook")
        self._note = self._draft.keep(
            "note", ui.input("Note for the lab", value=self._given.get("note") or "")
        )
        tags = ui.input("Tags, with commas between", value=", ".join(self._given.get("tags", ())))
        self._tags = self._draft.keep("tags", tags)
        self._run = ui.button("Run", icon="play_arrow", on_click=self._submit).classes("large")
        if not viewer().has("member"):
            for control in (self._note, self._tags, self._run):
                control.set_visibility(False)
            notice("A reader cannot submit jobs. Ask an admin for the role member.", "warn")
        self._similar = box("stack tight")

    async def _on_offer(self) -> dict[str, dict[str, str]]:
        return await read(previews.stored_for, self._interactome.value)

    @handler
    async def _change_interactome(self) -> None:
        search_within(self._interactome.value)
        stored = await self._on_offer()
        # A context may also be typed, so one that is not offered stays, for the preview to judge.
        contexts = dict.fromkeys(filter(None, [self._context.value, *stored["context"]]))
        self._context.set_options(list(contexts))
        self._say_gone(self._offer(stored))
        self._adapt()
        self._checks += 1
        await self._preview(self._checks)

    @handler
    async def _check(self) -> None:
        """Preview the request once the typing pauses."""
        self._adapt()
        self._checks += 1
        number = self._checks
        await asyncio.sleep(PAUSE_SECONDS)
        if number == self._checks:
            await self._preview(number)

    async def _preview(self, number: int) -> None:
        with reporting(self._outlook):
            try:
                found = await read(
                    lambda: previews.preview(
                        self._interactome.value, *self._request(), self._table()
                    )
                )
            except InputError:
                if number != self._checks:
                    return
                for each in self._boxes.values():
                    each.show([])
                raise
            if number == self._checks:
                self._show(found)

    def _show(self, found: previews.Preview) -> None:
        for role, each in self._boxes.items():
            each.show(found.verdicts.get(role, []))
        with self._outlook.clear():
            if prompt := self._prompt():
                notice(prompt)
            elif found.refusal:
                notice(message_of(found.refusal), "warn")
            else:
                figures({name: f"{size:,}" for name, size in self._sizes(found).items()})
            for note in found.notes:
                notice(note)
        with self._similar.clear():
            if found.similar:
                text("The lab has run similar jobs", tag="h3")
            for job in found.similar:
                job_line(job, f"{job['similarity']:.0%} alike")

    @handler
    async def _submit(self) -> None:
        with busy(self._run):
            # The boxes send what was typed last after a pause, and a file may still be read.
            await asyncio.sleep(2 * PAUSE_SECONDS)
            await self._files_read()
            if prompt := self._prompt():
                ui.notify(prompt)
                return
            job = await act(self._send)
        ui.navigate.to(f"/jobs/{job['id']}{'?reused=true' * job['reused']}")

    async def _files_read(self) -> None:
        for each in self._boxes.values():
            await each.sheet.settled()

    def _send(self, member: Member) -> Submitted:
        kind, request = self._submission()
        envelope = {"note": self._note.value or None, "tags": self._tags.value}
        return submission.submit(member, kind, request | envelope, self._table())
