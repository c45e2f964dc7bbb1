"""One job, of any kind and in any state."""

from nicegui import ui

from pathloom.analysis.declaring import find_analysis
from pathloom.drawing import title_of as question_of
from pathloom_service.jobs import control, submission
from pathloom_service.operations import evidence
from pathloom_service.store import jobs
from pathloom_service.store.records import ENDED, JobRecord
from pathloom_service.web.calls import act, handler, read, reporting, viewer
from pathloom_service.web.components import findings, network_result
from pathloom_service.web.components.job_facts import job_facts, jobs_named
from pathloom_service.web.components.job_list import (
    JobList,
    analysis_buttons,
    can_cancel,
    can_change,
    can_repeat,
    cancel,
)
from pathloom_service.web.components.progress import Progress
from pathloom_service.web.frame import page, search_within
from pathloom_service.web.widgets import (
    answer_of,
    box,
    confirmed,
    dialog_titled,
    empty,
    icon_button,
    notice,
    quiet_button,
    text,
)
from pathloom_service.web.wording import ago, method_of, title_of

OUTCOMES = {"failed": ("error_outline", "This job failed"), "cancelled": ("block", "Cancelled")}


@page("/jobs/{job}", "Job")
async def show(job: str, reused: bool = False) -> None:
    (found,) = await read(lambda: evidence.with_terminals([jobs.describe(job)]))
    search_within(found["interactome"])
    await JobPage(found).draw()
    if reused:
        ui.notify("The lab had already run exactly this job, so here it is.")


class JobPage:
    def __init__(self, job: JobRecord) -> None:
        self._job, self._id = job, job["id"]
        self._kind = find_analysis(job["kind"])
        self._repeating = False
        self._could_cancel = False
        self._title = title_of(job)
        ui.page_title(f"{self._title} · Pathloom")
        self._head, self._body = box("line top-aligned job-head"), box("stack job-body")

    async def draw(self) -> None:
        job = self._job
        if job["state"] == "succeeded" and self._kind.is_network:
            loaded = await read(network_result.load, job)
            self._title = question_of(loaded.result)
            with self._body.clear():
                network_result.NetworkResult(job, loaded)
        elif job["state"] == "succeeded" and job["kind"] != "batch":
            found, named = await read(findings.load, job)
            with self._body.clear():
                findings.findings(job, found, named)
        else:
            with self._body.clear():
                await (self._batch() if job["kind"] == "batch" else self._without_result())
        self._draw_head()
        if job["state"] not in ENDED:
            self._progress.show_job(job)
            with ui.context.client:
                ui.timer(0, self._follow, once=True)

    async def _follow(self) -> None:
        with reporting(self._body):
            self._job = await self._progress.next_state(self._job)
            await self.draw()

    async def _without_result(self) -> None:
        job = self._job
        with box("split"):
            with box("card"):
                if job["state"] in OUTCOMES:
                    empty(*OUTCOMES[job["state"]], job["error"] or "").classes(job["state"])
                else:
                    promise = "The job goes on if you leave this page."
                    with empty("hourglass_top", "The result will appear here", promise):
                        self._progress = Progress()
            with box("card"):
                job_facts(job, await read(jobs_named, job))

    async def _batch(self) -> None:
        job = self._job
        with box("card flush"):
            with box("line toolbar"):
                if job["state"] in OUTCOMES:
                    notice(job["error"] or "", "warn").classes("grow")
                elif job["state"] == "succeeded":
                    text(f"A batch of {job['parts']:,} jobs", "grow", "h2")
                    if viewer().has("member"):
                        analysis_buttons([self._id])
                else:
                    self._progress = Progress()
            listing = JobList(
                lambda: {"batch": self._id},
                lambda: empty("delete_outline", "No jobs", "This batch's jobs were deleted."),
            )
        await listing.start()

    def _draw_head(self) -> None:
        job, may_change = self._job, can_change(self._job)
        with self._head.clear():
            with box("grow"):
                with box("line"):
                    text(self._title, "clip", "h1")
                    text(job["state"], f"state {job['state']}").props("data-testid=state")
                with box("line about"):
                    about = method_of(job), self._id, job["owner"], ago(job["submitted_at"])
                    text(" · ".join(about), "faint")
                    for tag in dict.fromkeys(tag for each in job["claims"] for tag in each["tags"]):
                        text(tag, "chip")
                    for claim in filter(lambda each: each["note"], job["claims"]):
                        signed = f"{claim['member']}: " * (len(job["claims"]) > 1)
                        text(f"{signed}{claim['note']}", "note")
            if can_repeat(job):
                quiet_button("Run again", "replay").on_click(self._again)
            # Cancel keeps its place once the job ends, so that a late click starts nothing.
            self._could_cancel |= can_cancel(job)
            if self._could_cancel:
                quiet_button("Cancel", "block").on_click(self._cancel).set_enabled(can_cancel(job))
            if job["kind"] != "batch" and not self._kind.is_part and viewer().has("member"):
                quiet_button("Change and run", "tune").props["href"] = f"/submit?like={self._id}"
            if may_change:
                icon_button("edit_note", "Edit the note and tags").on_click(self._annotate)
                icon_button("delete_outline", "Delete").on_click(self._delete)

    @handler
    async def _cancel(self) -> None:
        await cancel(self._id)

    @handler
    async def _again(self) -> None:
        if self._repeating:
            return
        self._repeating = True
        try:
            repeated = await act(submission.submit_again, self._id)
        except Exception:
            self._repeating = False
            raise
        ui.navigate.to(f"/jobs/{repeated['id']}")

    @handler
    async def _delete(self) -> None:
        summary = (await act(control.preview_deletion, self._id))["summary"]
        what = "batch" if self._job["kind"] == "batch" else "job"
        if await confirmed(f"Delete this {what}?", summary, "Delete"):
            await act(control.delete, self._id)
            ui.navigate.to("/jobs")

    @handler
    async def _annotate(self) -> None:
        claims = (await read(jobs.describe, self._id))["claims"]
        own = next((each for each in claims if each["member"] == viewer().name), claims[0])

        @handler
        async def save() -> None:
            saved = await act(
                control.annotate, self._id, control.edited(own, note.value, tags.value)
            )
            self._job |= {"note": saved["note"], "tags": saved["tags"], "claims": saved["claims"]}
            dialog.close()
            self._draw_head()

        with dialog_titled("Note and tags") as dialog:
            note = ui.textarea("Note for the lab", value=own["note"] or "").props("autofocus")
            tags = ui.input("Tags, with commas between", value=", ".join(own["tags"]))
            with box("line end"):
                quiet_button("Discard").on_click(dialog.close)
                ui.button("Save", on_click=save)
        await answer_of(dialog)
