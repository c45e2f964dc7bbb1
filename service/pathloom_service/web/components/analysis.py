"""A further job on a result: its settings, its earlier runs, and what the chosen run found."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from nicegui import ui

from pathloom.analysis.declaring import find_analysis
from pathloom_service.jobs import results, submission
from pathloom_service.jobs.results import Fetched
from pathloom_service.store import jobs
from pathloom_service.store.records import JobRecord, Row
from pathloom_service.web.calls import act, busy, handler, read, reporting, viewer
from pathloom_service.web.components.form import Form
from pathloom_service.web.components.job_list import find_jobs
from pathloom_service.web.components.progress import until_done
from pathloom_service.web.widgets import box, link, notice, text
from pathloom_service.web.wording import ago, brief, heading

# These fields of a request say what it is about, and are no settings.
SUBJECT_FIELDS = {"job", "jobs", "pathway"}


class Analysis(ABC):
    kind: str
    title: str
    purpose: str
    verb: str
    # The field that ``choices`` fills, and its label.
    choice: tuple[str, str] | None = None
    # The settings that show without being asked for.
    prominent: tuple[str, ...] = ()
    # Whether its tables come with what the bench has said by today.
    is_current = False

    def __init__(self, job: JobRecord, mark: Callable[[list[str]], Any]) -> None:
        self.job, self.mark = job, mark
        self._model = find_analysis(self.kind).request
        self._controls, self._place = box("stack tight"), box("stack")
        self._place.props("data-testid=analysis")
        self._shown: str | None = None

    @abstractmethod
    def show(self, found: Fetched) -> None: ...

    def choices(self) -> dict[str, str]:
        """The labels of what the field ``choice`` may be, by value."""
        return {}

    def refusal(self) -> str | None:
        """Why no run of this could succeed, if that is known beforehand."""
        return None

    async def open(self) -> None:
        with reporting(self._place):
            self._choices, self._refusal = await read(lambda: (self.choices(), self.refusal()))
            await self._choose(None)

    async def _choose(self, run: str | None) -> None:
        """Show one of the runs, by default the newest, with its settings in the form."""
        runs = await read(self._runs)
        self._shown = run = run or next(iter(runs), None)
        if self._controls.is_deleted:
            return
        with self._controls.clear():
            self._draw_controls(runs, runs[run]["asked"] if run in runs else {})
        if run is not None:
            await until_done(await read(jobs.describe, run), self._place)
            found = await read(results.fetch, run, self.is_current)
            if self._shown == run and not self._place.is_deleted:
                with self._place.clear():
                    self.show(found)
                    link("All its tables and downloads", f"/jobs/{run}")

    def _runs(self) -> dict[str, Row]:
        """The runs on this result alone, newest first, each with what it ``asked``."""
        found = find_jobs(kind=self.kind, uses=self.job["id"])
        alive = (dict(each) for each in found if each["state"] not in ("failed", "cancelled"))
        asking: list[Row] = [each | {"asked": self._asked(each)} for each in alive]
        own = [self.job["id"]]
        return {each["id"]: each for each in asking if each["asked"].get("jobs", own) == own}

    def _asked(self, run: Row) -> Row:
        """A run that was made as part of another job has no request, but it has parameters."""
        assert self._model is not None
        asked: Row = jobs.request(run["id"])["asked"]
        return asked or self._model(**run["parameters"]).model_dump(exclude_defaults=True)

    def _draw_controls(self, runs: dict[str, Row], asked: Row) -> None:
        text(self.title, tag="h3")
        text(self.purpose, "faint")
        if runs:
            labels = {key: self._label(run) for key, run in runs.items()}
            earlier = ui.select(labels, label="Run shown", value=self._shown)
            earlier.on_value_change(lambda event: self._switch(event.value))
        if self._refusal:
            notice(self._refusal, "warn")
        elif not viewer().has("member"):
            if not runs:
                notice("Nobody has run this yet, and a reader cannot.")
        else:
            self._draw_settings(asked, "Run with these settings" if runs else self.verb)

    def _draw_settings(self, asked: Row, verb: str) -> None:
        assert self._model is not None
        field, label = self.choice or ("", "")
        wanted = asked.get(field)
        is_offered = isinstance(wanted, str) and wanted in self._choices
        value = wanted if is_offered else self._default_choice()
        chosen = ui.select(self._choices, label=label, value=value)
        chosen.set_visibility(len(self._choices) > 1 or (value is None and bool(self._choices)))
        forms = [Form(self._model, asked, without=self._model.model_fields.keys() - self.prominent)]
        with ui.expansion("Settings").props("dense"):
            forms.append(
                Form(self._model, asked, without={*SUBJECT_FIELDS, *self.prominent, field})
            )

        @handler
        async def start() -> None:
            assert self._model is not None
            subject = {"job": self.job["id"], "jobs": [self.job["id"]]}
            request = {name: subject[name] for name in subject if name in self._model.model_fields}
            request |= (
                forms[0].values | forms[1].values | ({field: chosen.value} if chosen.value else {})
            )
            with busy(button), reporting(self._place):
                await self._choose((await act(submission.submit, self.kind, request))["id"])

        with box("line"):
            button = ui.button(verb, on_click=start)
        if self._choices and value is None:
            button.disable()
            chosen.on_value_change(button.enable)

    def _default_choice(self) -> str | None:
        return next(iter(self._choices), None)

    @handler
    async def _switch(self, run: str) -> None:
        with reporting(self._place):
            await self._choose(run)

    def _label(self, run: Row) -> str:
        settings = (
            f"{heading(name).lower()} {brief(value)}"
            for name, value in run["asked"].items()
            if name not in SUBJECT_FIELDS and value not in (None, [])
        )
        about = ", ".join(settings) or "the usual settings"
        return f"{ago(run['submitted_at'])}, by {run['owner']}: {about}"
