"""A live list of jobs, a page at a time, with what can be done to one or to several."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pathloom.analysis.declaring import all_analyses
from pathloom.errors import UnavailableError
from pathloom_service.jobs import control, history, submission
from pathloom_service.operations import evidence
from pathloom_service.store.jobs import describe
from pathloom_service.store.records import ENDED, JobRecord, ListedJob, Row
from pathloom_service.web.calls import act, handler, read, viewer
from pathloom_service.web.refusals import reworded
from pathloom_service.web.widgets import box, icon_button, link, quiet_button, text
from pathloom_service.web.wording import ago, brief, counted, method_of, subject_of, title_of

PAGE_ROWS = 25
REFRESH_SECONDS = 1.5
DOUBLE_CLICK_SECONDS = 1
# What members can make of some jobs: the kind of job, its button and its icon.
ANALYSES = {
    "consensus": ("Consensus", "join_inner"),
    "candidates": ("Candidates", "science"),
    "evaluation": ("Score", "show_chart"),
    "overview": ("Overview", "scatter_plot"),
}


class Rows(ui.element, component="job_list.js"):
    pass


class JobList:
    def __init__(self, filters: Callable[[], Row], when_empty: Callable[[], Any]) -> None:
        self._filters, self._when_empty = filters, when_empty
        self._offset, self._picked = 0, list[str]()
        self._shown: tuple[Row, list[Row]] | None = None
        self._repeated = "", 0.0
        self._rows = Rows()
        self._rows.props.update(rows=[], picked=[])
        self._rows.on("pick", self._pick).on("cancel", self._cancel).on("again", self._again)
        self._nothing = box()
        with box("line end pager") as self._pager:
            self._range = text("", "faint small")
            self._newer = icon_button("chevron_left", "Newer jobs")
            self._newer.on_click(partial(self._turn, -PAGE_ROWS))
            self._older = icon_button("chevron_right", "Older jobs")
            self._older.on_click(partial(self._turn, PAGE_ROWS))
        self._actions, self._clock = box("line selection"), box()

    async def start(self) -> None:
        await self.refresh()
        # A page is sent as soon as a timer waits for its browser, so the rows come first.
        with self._clock:
            timer = ui.timer(REFRESH_SECONDS, self._tick, immediate=False)
        # A closed page lingers in case it reconnects, and need not be kept fresh meanwhile.
        ui.context.client.on_disconnect(lambda: setattr(timer, "active", False))
        ui.context.client.on_connect(lambda: setattr(timer, "active", True))

    async def refresh(self) -> None:
        wanted = self._wanted()
        found = await read(find_jobs, **wanted)
        rows = list(map(_worded, found))
        if wanted != self._wanted() or (wanted, rows) == self._shown:
            return
        self._shown = wanted, rows
        self._rows.props["rows"] = rows[:PAGE_ROWS]
        self._rows.set_visibility(bool(rows))
        with self._nothing.clear():
            if not rows:
                self._when_empty()
        self._range.text = f"{self._offset + 1:,} to {self._offset + len(rows[:PAGE_ROWS]):,}"
        self._newer.enabled, self._older.enabled = self._offset > 0, len(rows) > PAGE_ROWS
        self._pager.set_visibility(self._newer.enabled or self._older.enabled)

    @handler
    async def restart(self) -> None:
        self._offset = 0
        await self.refresh()

    def _wanted(self) -> Row:
        # One row more than is shown says whether there is another page.
        return {**self._filters(), "offset": self._offset, "limit": PAGE_ROWS + 1}

    @handler
    async def _tick(self) -> None:
        with suppress(UnavailableError):
            await self.refresh()

    @handler
    async def _turn(self, step: int) -> None:
        self._offset = max(self._offset + step, 0)
        await self.refresh()

    def _pick(self, event: GenericEventArguments) -> None:
        job = str(event.args)
        others = [each for each in self._picked if each != job]
        self._select(others if job in self._picked else [*others, job])

    def _select(self, picked: list[str]) -> None:
        self._picked = self._rows.props["picked"] = picked
        with self._actions.clear():
            if not picked:
                return
            text(f"{counted(len(picked), 'job')} selected", "strong")
            compare = quiet_button("Compare" if len(picked) == 2 else "Compare two", "difference")
            pair = dict(zip(("first", "second"), picked, strict=False))
            compare.on_click(partial(start, "compare", pair)).set_enabled(len(picked) == 2)
            if viewer().has("member"):
                analysis_buttons(picked)
            icon_button("close", "Select none").on_click(lambda: self._select([]))

    @handler
    async def _cancel(self, event: GenericEventArguments) -> None:
        await cancel(str(event.args))
        await self.refresh()

    @handler
    async def _again(self, event: GenericEventArguments) -> None:
        # The second half of a double click comes when a short job may have ended already.
        original, clicked = self._repeated
        if original == event.args and time.monotonic() < clicked + DOUBLE_CLICK_SECONDS:
            return
        self._repeated = str(event.args), time.monotonic()
        job = await act(submission.submit_again, str(event.args))
        ui.notify(f"Submitted again as {job['id']}.")
        await self.restart()


async def cancel(job: str) -> None:
    # The second half of a double click finds it cancelled.
    if (await read(describe, job))["state"] == "cancelled":
        return
    if (await act(control.cancel, job))["state"] not in ENDED:
        ui.notify("You no longer wait for this job. It goes on for the other members who do.")


def find_jobs(**filters: Any) -> list[ListedJob]:
    return evidence.with_terminals(history.search(history.Search.parse(filters, "The search")))


def analysis_buttons(ids: list[str]) -> None:
    for kind, (label, icon) in ANALYSES.items():
        button = quiet_button(label, icon).on_click(partial(start, kind, {"jobs": ids}))
        button.props["title"] = all_analyses()[kind].description


@handler
async def start(kind: str, request: Row) -> None:
    """Submit a job and go to its page."""
    job = await act(submission.submit, kind, request)
    ui.navigate.to(f"/jobs/{job['id']}")


def titles_of(ids: list[str]) -> dict[str, str]:
    """What each of these jobs was, in words."""
    return {job["id"]: title_of(job) for job in evidence.listed_jobs(ids)}


def job_line(job: JobRecord, remark: str) -> None:
    with link("", f"/jobs/{job['id']}").classes("item line"):
        with box("grow"):
            job_title(job)
        if remark:
            text(remark, "chip")


def job_title(job: JobRecord) -> None:
    text(method_of(job), "strong clip")
    about = subject_of(job), job["owner"], ago(job["submitted_at"])
    text(" · ".join(filter(None, about)), "faint small clip")


def can_cancel(job: JobRecord) -> bool:
    return job["state"] not in ENDED and can_change(job)


def can_change(job: JobRecord) -> bool:
    return any(viewer().may_change(claim["member"]) for claim in job["claims"])


def can_repeat(job: JobRecord) -> bool:
    is_whole = job["kind"] in all_analyses() and not all_analyses()[job["kind"]].is_part
    return job["state"] in ENDED and is_whole and viewer().has("member")


def _worded(job: JobRecord) -> Row:
    if job["edges"] is not None:
        outcome, detail = counted(job["edges"], "edge"), counted(job["proteins"] or 0, "protein")
    else:
        parts = counted(job["parts"], "part") if job["parts"] else ""
        outcome, detail = (
            reworded(job["error"] or job["stage"] or parts),
            brief(job["parameters"].get("methods")),
        )
    shown = ("id", "state", "progress", "interactome", "owner", "note", "tags", "submitted_at")
    return {
        **{name: job.get(name) for name in shown},
        "link": f"/jobs/{job['id']}",
        "method": method_of(job),
        "subject": subject_of(job),
        "outcome": outcome,
        "detail": detail,
        "when": ago(job["submitted_at"]),
        "can_cancel": can_cancel(job),
        "can_repeat": can_repeat(job),
    }
