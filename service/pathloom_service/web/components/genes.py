"""A box for names: typed, pasted or uploaded, with completions and a verdict for each."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.elements.upload_files import SmallFileUpload

from pathloom.errors import ChoiceError, InputError, counted
from pathloom.formats.lists import CUT, ProteinList
from pathloom.formats.option_models import reading_model
from pathloom.formats.options import FILE_ROLES
from pathloom_service.operations import previews, reading
from pathloom_service.operations.uploads import Uploads
from pathloom_service.store.records import Row
from pathloom_service.web.calls import handler, read
from pathloom_service.web.components.sheet import Sheet
from pathloom_service.web.drafts import Draft
from pathloom_service.web.widgets import box, text

Names = list[str] | dict[str, Any]

# A saved list's name may have spaces.
SAVED_LIST = re.compile(r"(?i:list:)[^,;\n]+[,;]?")
PASTED = "Pasted cells"
MOST_CHIPS, MORE_CHIPS = 24, 1000
REASONS = {
    "unknown": "unknown",
    "absent": "not in the interactome",
    "ambiguous": "ambiguous",
    "date": "a spreadsheet's date",
}


class GeneBox:
    def __init__(
        self,
        role: str,
        title: str,
        about: str,
        given: Names | None,
        where: Callable[[], tuple[str, str]],
        draft: Draft,
        on_change: Callable[[], Any],
    ) -> None:
        """``where`` gives the interactome and its organism."""
        self.role, self.title, self._where = role, title, where
        self.is_optional = False
        self.on_file: Callable[[], Awaitable[None]] | None = None
        self._measured: Names | None = None
        # What a file or an earlier job put in the box, and so another file may replace.
        self._draft, self._supplied = draft, draft.get(f"supplied {role}", as_text(given or []))
        fixed = {"role": _role_in_files(role)}
        model = reading_model("list")
        self.sheet = Sheet("list", model, self._read, self._take, where, draft, role, fixed)
        with box("stack tight genes").props(f"data-testid={role}") as self.element:
            with box():
                with box("line"):
                    box(f"glyph {role}")
                    text(title, tag="h3")
                    self._optional = text("optional", "faint small")
                text(about, "faint small")
            self._input = draft.keep(role, ui.textarea(value=as_text(given or [])))
            self._input.props("rows=3 debounce=120 spellcheck=false")
            self._input.props["aria-label"] = title
            self._input.on_value_change(on_change).on_value_change(self._suggest)
            self._input.on_value_change(self._ask_about_pasted)
            self._suggestions = box("chips")
            self.sheet.draw_drop_zone("Or drop a spreadsheet here")
            self._verdicts = box("stack tight")

    def draw_sheet(self) -> None:
        """How its file was read needs more room than the box has, so it goes elsewhere."""
        self.sheet.draw()

    @property
    def value(self) -> str:
        return self._input.value or ""

    def names(self) -> Names | None:
        return names_in(self.value, self.role, self._where()[1])

    def adapt(self, is_used: bool, is_optional: bool, pathway: str | None) -> None:
        """``pathway`` is the one that fills the box while it is empty."""
        self.is_optional = is_optional
        self.element.set_visibility(is_used)
        self.sheet.element.set_visibility(is_used)
        self._optional.set_visibility(is_optional)
        placeholder = "Type or paste symbols or ids, or a column from a spreadsheet"
        if pathway:
            placeholder = f"Those of {pathway}, unless you give your own"
        # Any update also sends the server's value, which lags behind the typing.
        if self._input.props.get("placeholder") != placeholder:
            self._input.props["placeholder"] = placeholder

    def show(self, verdicts: list[Row], most: int = MOST_CHIPS) -> None:
        used = [each for each in verdicts if each["used"]]
        left_out = [each for each in verdicts if not each["used"]]
        # What needs a second look comes first.
        shown = [*left_out, *sorted(used, key=lambda each: each["verdict"] == "exact")]
        with self._verdicts.clear():
            if not verdicts:
                return
            lost = f", {len(left_out):,} left out" if left_out else ""
            text(f"{counted(len(used), 'name')} found{lost}", "faint small")
            with box("chips verdicts").props("tabindex=0"):
                for each in shown[:most]:
                    self._chip(each)
                if rest := shown[most:]:
                    more = text(f"and {len(rest):,} more", "chip suggestion", "button")
                    more.on("click", partial(self.show, verdicts, most + MORE_CHIPS))

    def _chip(self, verdict: Row) -> None:
        tone = "good" if verdict["used"] else "warn" if verdict["candidates"] else "bad"
        if verdict["used"] or not verdict["candidates"]:
            chip = text(_wording(verdict), f"chip {tone}", "span")
            chip.props["title"] = verdict["protein"] or ""
            return
        with text(f"{_wording(verdict)} ▾", f"chip {tone}", "button"), ui.menu():
            for protein, label in verdict["candidates"].items():
                ui.menu_item(label, partial(self._replace, verdict["given"], protein))

    def _replace(self, old: str, new: str) -> None:
        whole_name = rf"(?<![^,;\s]){re.escape(old)}(?![^,;\s=])"
        self._input.value = re.sub(whole_name, lambda _: new, self.value)

    @handler
    async def _suggest(self) -> None:
        typed = self.value
        start = re.split(r"[,;\s]", typed[-100:])[-1]
        found = await read(previews.complete, self._where()[0], start) if start[1:] else []
        if typed != self.value:
            return
        with self._suggestions.clear():
            for name in found if found != [start] else ():
                completed = f"{typed.removesuffix(start)}{name}, "
                text(name, "chip suggestion", "button").on("click", partial(self._type, completed))

    @handler
    async def _ask_about_pasted(self) -> None:
        """Cells that can be read in several ways, or that lose rows, are shown as a file is."""
        typed, is_doubtful = self.value, False
        if typed == self._supplied:
            return
        if "\n" in typed:
            try:
                role, organism = _role_in_files(self.role), self._where()[1]
                found = await read(reading.read_pasted, SAVED_LIST.sub("", typed), role, organism)
                is_doubtful = CUT in found.report.counts
            except InputError as error:
                is_doubtful = isinstance(error, ChoiceError)
        if typed != self.value:
            return
        if is_doubtful:
            await self.sheet.open(SmallFileUpload(PASTED, "text/plain", typed.encode()))
        elif self.sheet.file and self.sheet.file.name == PASTED:
            await self.sheet.close()

    def _type(self, content: str) -> None:
        self._input.value = content
        self._input.run_method("focus")

    def _read(self, uploads: Uploads, options: Row) -> ProteinList:
        return reading.read_uploaded_list(uploads, options, self._where()[1])

    async def _take(self, found: ProteinList | None) -> None:
        # The names from a file go with it, unless they have been edited since.
        if found or self.value == self._supplied:
            self._input.value = self._supplied = as_text(_as_names(found)) if found else ""
            self._draft.set(f"supplied {self.role}", self._supplied)
        self._measured = found.measured if found else None
        if found and self.on_file:
            await self.on_file()

    @property
    def measured(self) -> Names | None:
        """All the rows of the file from which a threshold chose the names, unless edited."""
        return self._measured if self.value == self._supplied else None

    async def take_own_part(self, other: "GeneBox") -> None:
        """Read another box's file too, if it has a part for each and nothing was typed here."""
        file = other.sheet.file
        is_free = self.element.visible and self.value in ("", self._supplied)
        if file is None or file is self.sheet.file or not is_free:
            return
        with suppress(InputError):
            found = await self.sheet.attempt(file, {})
            taken = await read(other.names)
            if set(found.names).isdisjoint(taken or found.names):
                await self.sheet.open(file)


def names_in(typed: str, role: str, organism: str) -> Names | None:
    """What a text lists. It may be a pasted table, so this is for a thread."""
    saved_lists = [each.strip(",; ") for each in SAVED_LIST.findall(typed)]
    rest, found = SAVED_LIST.sub("", typed), None
    if rest.strip(",; \t\n"):
        found = _as_names(reading.read_pasted(rest, _role_in_files(role), organism))
    if isinstance(found, dict):
        return dict.fromkeys(saved_lists) | found
    return saved_lists + (found or []) or None


def _role_in_files(role: str) -> Any:
    return role if role in FILE_ROLES else None


def _wording(verdict: Row) -> str:
    given, symbol = verdict["given"], verdict["symbol"]
    if not verdict["used"]:
        return f"{given}: {REASONS.get(verdict['verdict'], verdict['verdict'])}"
    if verdict["verdict"] == "exact" or symbol in ("", given):
        return symbol or given
    return f"{given} → {symbol}"


def _as_names(found: ProteinList) -> Names:
    return dict(zip(found.names, found.values, strict=True)) if found.values else found.names


def as_text(names: Names) -> str:
    if isinstance(names, dict):
        names = [name if value is None else f"{name}={value}" for name, value in names.items()]
    return "".join(f"{name}, " for name in names)
