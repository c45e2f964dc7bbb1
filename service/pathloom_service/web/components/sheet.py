"""A dropped file: how it was read, and the means to correct that."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.events import UploadEventArguments

from pathloom.errors import InputError, counted
from pathloom.formats.options import OPTIONS
from pathloom.model.parameters import Parameters
from pathloom_service.operations import reading
from pathloom_service.operations.uploads import Uploads
from pathloom_service.store.records import Row
from pathloom_service.web.calls import handler, read, reporting, viewer
from pathloom_service.web.components.files import drop_zone, saved
from pathloom_service.web.components.form import Form
from pathloom_service.web.drafts import Draft
from pathloom_service.web.refusals import message_of, reworded
from pathloom_service.web.widgets import box, icon_button, notice, quiet_button, text
from pathloom_service.web.wording import heading

SHOWN_COLUMNS, SHOWN_ROWS, SHOWN_CHOICES = 30, 3, 12
ANSWERS = {"true": "yes", "false": "no"}


class Sheet:
    def __init__(
        self,
        kind: str,
        model: type[Parameters],
        reader: Callable[[Uploads, Row], Any],
        on_read: Callable[[Any], Awaitable[None]],
        where: Callable[[], tuple[str, str]],
        draft: Draft,
        name: str = "table",
        fixed: Row | None = None,
    ) -> None:
        """``on_read`` gets what the ``reader`` made of the file, or None while it is refused.

        ``model`` has the options of reading, of which the ``fixed`` ones are not for the user.
        """
        self._kind, self._model, self._reader, self._on_read = kind, model, reader, on_read
        self._where, self._draft, self.name, self._fixed = where, draft, name, fixed or {}
        self._key = f"file of {name}"
        self.file: ui.upload.FileUpload | None = None
        self.options: Row = {}
        self._contrasts: list[str] = []
        self._reading, self._arrived = asyncio.Lock(), asyncio.Event()
        self._arrived.set()
        self._has_failed = False

    def draw_drop_zone(self, label: str) -> None:
        if viewer().has("member"):
            zone = drop_zone(label).on_upload(self._receive)
            zone.on("start", self._expect, []).on("finish", self._arrived.set, [])

    def draw(self) -> None:
        self.element = box("stack tight sheet").props(f"data-testid={self.name}-file")
        if kept := self._draft.get(self._key):
            self.file, self.options, self._contrasts, shown = kept
            self._lay_out()
            self._show(shown)

    async def settled(self) -> None:
        """Wait for a file that is still sent or read, which must not be passed over."""
        was_sending = not self._arrived.is_set()
        await self._arrived.wait()
        if was_sending and self._has_failed:
            raise InputError("Nothing was run, since the new file did not arrive.")
        async with self._reading:
            pass

    def _expect(self) -> None:
        self._arrived.clear()
        self._has_failed = True

    async def _receive(self, event: UploadEventArguments) -> None:
        self._has_failed = False
        await self.open(event.file)

    @handler
    async def open(self, file: ui.upload.FileUpload) -> None:
        self.file, self.options, self._contrasts = file, {}, []
        self._lay_out()
        await self._read()

    async def attempt(self, file: ui.upload.FileUpload, options: Row) -> Any:
        """What the reader makes of a file, without showing it."""
        return await read(self._reader, await saved([file]), options | self._fixed)

    def _lay_out(self) -> None:
        assert self.file
        columns = [name for name in self._model.model_fields if name.endswith("column")]
        with self.element.clear():
            with box("line"):
                ui.icon("description")
                text(self.file.name, "strong clip grow")
                icon_button("close", f"Put {self.file.name} away").on_click(self.close)
            self._view = box("stack tight")
            with box("folds"), ui.expansion("Correct the reading", icon="edit") as self._fold:
                lists = [*columns, "contrast"]
                self._form = Form(self._model, self.options, self._correct, self._fixed, lists)

    @handler
    async def close(self) -> None:
        self.file, self.options = None, {}
        self._draft.set(self._key, None)
        self.element.clear()
        await self._on_read(None)

    @handler
    async def _correct(self) -> None:
        if self._form.values != self.options:
            self.options = self._form.values
            await self._read()

    async def _read(self) -> None:
        wanted = file, options = self.file, self.options
        async with self._reading:
            if file is None or wanted != (self.file, self.options):
                return
            with self._view.clear():
                ui.linear_progress(show_value=False, size="4px").props("indeterminate")
            found = None
            with reporting(self._view):
                shown, found = await self._inspect(file, options)
                if wanted == (self.file, self.options):
                    self._show(shown)
                    self._draft.set(self._key, (file, options, self._contrasts, shown))
            if wanted == (self.file, self.options):
                await self._on_read(found)

    async def _inspect(self, file: ui.upload.FileUpload, given: Row) -> tuple[Row, Any]:
        parsed = self._model.parse(given | self._fixed, file.name).model_dump(exclude_none=True)
        options = {name: value for name, value in parsed.items() if name in OPTIONS}
        uploads, organism = await saved([file]), self._where()[1]
        shown = await read(reading.inspect_upload, uploads, self._kind, options, organism)
        if "contrast" not in options:
            self._contrasts = shown["contrasts"]
        if shown["refusal"]:
            return shown, None
        # The lab's names may have decided on the column, and the reader must take the same one.
        named = [each for each in shown["columns"] if each["option"] == "column"]
        if self._kind == "measurements" and len(named) == 1:
            parsed.setdefault("column", _choice(named[0], shown["columns"]))
        try:
            return shown, await self.attempt(file, parsed)
        except InputError as error:
            refusal: Row = {"message": message_of(error), "option": None, "choices": []}
            return {**shown, "refusal": refusal}, None

    def _show(self, shown: Row) -> None:
        columns = shown["columns"]
        titles = {_choice(each, columns): _title(each) for each in columns}
        offered = {
            name: titles | {"none": "(there is none)"} for name in OPTIONS if "_column" in name
        }
        contrasts = {each: each for each in self._contrasts}
        self._form.offer(offered | {"column": titles, "contrast": contrasts})
        with self._view.clear():
            if columns:
                _preview(shown)
            if refusal := shown["refusal"]:
                notice(refusal["message"], "warn")
                self._offer_choices(refusal["option"], refusal["choices"])
                return
            counts = (f"{heading(what)}: {n:,}" for what, n in shown["counts"].items() if n)
            text(" · ".join(counts), "small")
            for decision in shown["decisions"]:
                if not decision.startswith(("Column", "Ignored")):
                    text(reworded(decision), "faint small")

    def _offer_choices(self, option: str | None, choices: list[str]) -> None:
        if not option or option not in self._form or not 0 < len(choices) <= SHOWN_CHOICES:
            self._fold.open()
            return
        with box("line wrap"):
            for choice in choices:
                value = choice == "true" if option == "header" else choice
                label = ANSWERS[choice] if option == "header" else choice
                quiet_button(label).props("dense").on_click(partial(self._form.set, option, value))


def _title(column: Row) -> str:
    return str(column["title"] or f"Column {column['number']}")


def _choice(column: Row, columns: list[Row]) -> str:
    """How an option names a column: by its title, if it is the only one that has it."""
    is_distinct = sum(each["title"] == column["title"] for each in columns) == 1
    return str(column["title"] if column["title"] and is_distinct else column["number"])


def _preview(shown: Row) -> None:
    """The file's first rows, under what each column was taken for."""
    used_first = sorted(shown["columns"], key=lambda each: not each["role"])
    columns = sorted(used_first[:SHOWN_COLUMNS], key=lambda each: each["number"])
    with box("scrolling").props("tabindex=0"), box("preview", "table"):
        with box(tag="tr"):
            for each in columns:
                with box("used" if each["role"] else "", "th"):
                    role = each["role"] or ("" if shown["refusal"] else "ignored")
                    text(role, "chip good" if each["role"] else "faint small", "span")
                    text(_title(each), "clip")
        for row in shown["rows"][:SHOWN_ROWS]:
            with box(tag="tr"):
                for each in columns:
                    text(row[each["number"] - 1][:24], "used" if each["role"] else "", "td")
    if rest := len(shown["columns"]) - len(columns):
        text(f"It has {counted(rest, 'more column')}.", "faint small")
