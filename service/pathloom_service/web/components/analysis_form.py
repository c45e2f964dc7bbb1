"""The form for any analysis. Its controls follow from the request that it declares."""

from pathloom.analysis.declaring import Analysis, all_analyses, find_analysis
from pathloom_service.operations import evidence
from pathloom_service.store.records import Row
from pathloom_service.web.calls import read
from pathloom_service.web.components.form import Form, stored_fields
from pathloom_service.web.components.job_form import COMMON, JobForm
from pathloom_service.web.components.job_list import find_jobs
from pathloom_service.web.components.table_form import ANALYSES
from pathloom_service.web.widgets import box, link, text
from pathloom_service.web.wording import ago, heading, label_of_field, title_of

# These have forms of their own.
ASKED_ELSEWHERE = {"reconstruction", "batch", *ANALYSES}
RECENT_JOBS = 50


def other_analyses() -> list[Analysis]:
    found = (each for each in all_analyses().values() if not each.is_part)
    return sorted((e for e in found if e.name not in ASKED_ELSEWHERE), key=lambda e: e.name)


def analysis_links(analyses: list[Analysis], job: str | None = None) -> None:
    with box():
        for each in analyses:
            address = f"/submit?analysis={each.name}" + f"&job={job}" * bool(job)
            with link("", address).classes("item"):
                text(heading(each.name), "strong")
                text(each.description.replace("`", ""), "faint small")


class AnalysisForm(JobForm):
    def _draw_inputs(self) -> None:
        self._declared = find_analysis(self._given["analysis"])
        model = self._declared.request
        self._jobs = model.fields_holding("job", "jobs")
        self._lists = [*self._jobs, *stored_fields(model)]
        with box("halves"):
            self._choose_interactome()
            self._choose_context()
        others = model.model_fields.keys() - self._lists
        self._chosen = Form(model, self._given, self._check, others, self._lists, self._draft)
        for role in model.fields_holding("proteins"):
            field = model.model_fields[role]
            genes = self._add_box(role, label_of_field(role), field.description or "")
            genes.draw_sheet()
            genes.adapt(True, not field.is_required(), None)

    def _draw_method(self) -> None:
        model = self._declared.request
        text("Settings", tag="h2")
        elsewhere = {*COMMON, *self._lists, *self._boxes}
        self._settings = Form(model, self._given, self._check, elsewhere, draft=self._draft)
        with box("folds"):
            self._draw_filters()

    async def _on_offer(self) -> dict[str, dict[str, str]]:
        jobs = await read(self._offered_jobs) if self._jobs else {}
        return await super()._on_offer() | {"job": jobs, "jobs": jobs}

    def _offered_jobs(self) -> dict[str, str]:
        """The results on this interactome: those that the form came with, and the newest."""
        name, given = self._interactome.value, (self._given.get(each) for each in self._jobs)
        ids = [id_ for each in given if each for id_ in ([each] if isinstance(each, str) else each)]
        newest = find_jobs(interactome=name, state="succeeded", limit=RECENT_JOBS)
        return {
            job["id"]: f"{title_of(job)} · {job['owner']}, {ago(job['submitted_at'])}"
            for job in [*evidence.listed_jobs(ids), *(e for e in newest if e["edges"] is not None)]
            if job["interactome"] == name
        }

    def _offer(self, stored: dict[str, dict[str, str]]) -> list[str]:
        return self._chosen.offer(stored)

    def _adapt(self) -> None:
        self._show_filters(self._declared.request)

    def _prompt(self) -> str | None:
        return None

    def _request(self) -> tuple[str, Row]:
        request = self._chosen.values | self._settings.values | self._filters()
        request |= {role: names for role, each in self._boxes.items() if (names := each.names())}
        if "interactome" in self._declared.request.model_fields:
            request["interactome"] = self._interactome.value
        return self._declared.name, request
