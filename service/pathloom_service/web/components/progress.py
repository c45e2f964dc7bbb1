"""Follow a job to its end."""

import asyncio

from nicegui import ui

from pathloom.errors import JobError, UnavailableError
from pathloom_service.jobs import waiting
from pathloom_service.store.records import ENDED, JobRecord
from pathloom_service.web.widgets import box, text

NEWS_SECONDS = 0.7


class Progress:
    def __init__(self, stage: str = "") -> None:
        with box("stack tight progress") as self.element:
            self._stage = text("", "faint")
            self._bar = ui.linear_progress(show_value=False, size="6px").props(
                "rounded aria-label=Progress"
            )
        self.show(stage, None)

    def show(self, stage: str, fraction: float | None) -> None:
        percent = f" ({fraction:.0%})" if fraction else ""
        self._stage.text = stage[:1].upper() + stage[1:] + percent
        self._bar.value = fraction or 0
        self._bar.props["indeterminate"] = not fraction

    def show_job(self, job: JobRecord) -> None:
        idle = "Waiting for its turn" if job["state"] == "queued" else "Running"
        self.show(job["stage"] or idle, job["progress"])

    async def next_state(self, job: JobRecord) -> JobRecord:
        """Show a job's progress until its state changes, sitting out outages."""
        state = job["state"]
        while job["state"] == state:
            if self.element.is_deleted:
                raise asyncio.CancelledError
            self.show_job(job)
            try:
                job = await waiting.wait_for(job["id"], NEWS_SECONDS)
            except UnavailableError as error:
                job = {**job, "stage": str(error)}
                await asyncio.sleep(NEWS_SECONDS)
        return job


async def until_done(job: JobRecord, place: ui.element) -> JobRecord:
    """The job once it has succeeded, with its progress shown in a ``place`` meanwhile."""
    if job["state"] not in ENDED and not place.is_deleted:
        with place.clear():
            progress = Progress()
        while job["state"] not in ENDED:
            job = await progress.next_state(job)
    if job["state"] != "succeeded":
        raise JobError(f"Job {job['id']} {job['state']}. {job['error']}")
    return job
