"""Ask a question of the lab's data."""

from urllib.parse import urlencode

from pathloom.analysis.declaring import find_analysis
from pathloom.errors import InputError, NotFoundError
from pathloom.methods.registry import all_methods, find_method
from pathloom.model.questions import QUESTIONS
from pathloom_service.operations import previews
from pathloom_service.store import jobs
from pathloom_service.store.records import Row
from pathloom_service.web.calls import read, viewer
from pathloom_service.web.components.analysis_form import (
    AnalysisForm,
    analysis_links,
    other_analyses,
)
from pathloom_service.web.components.job_form import JobForm
from pathloom_service.web.components.method_form import MethodForm, question_of
from pathloom_service.web.components.question_bar import question_bar
from pathloom_service.web.components.table_form import ANALYSES, TableForm
from pathloom_service.web.frame import page
from pathloom_service.web.widgets import box, choice, empty, link_button, text
from pathloom_service.web.wording import heading


@page("/submit", "New job")
async def submit(
    question: str = "routes",
    method: str | None = None,
    like: str | None = None,
    on: str | None = None,
    analysis: str | None = None,
    job: str | None = None,
    experiment: str | None = None,
) -> None:
    """``like`` is a job whose request to start from, if need be ``on`` another interactome.

    An ``analysis`` may come with the ``job`` or the ``experiment`` that it is about.
    """
    if question not in QUESTIONS:
        raise NotFoundError.among("question", question, QUESTIONS)
    given = await read(_request_of, like, viewer().name) if like else {}
    if analysis:
        given |= await read(_request_about, analysis, job)
    stated = {
        "interactome": on,
        "values": experiment,
        "method": method and find_method(method).name,
    }
    given |= {name: value for name, value in stated.items() if value}
    form: type[JobForm] = MethodForm
    if "analysis" not in given and "method" in given:
        question = question_of(given)
    elif given.get("analysis") in ANALYSES or (
        "analysis" not in given and question == "measurements"
    ):
        question, form = "measurements", TableForm
    elif "analysis" in given:
        form = AnalysisForm
    if form is AnalysisForm:
        text(heading(given["analysis"]), tag="h1")
        text(find_analysis(given["analysis"]).description.replace("`", ""), "faint")
    else:
        question_bar(question)
    if not (interactomes := await read(previews.interactomes)):
        with box("card"), empty("hub", "No interactome yet", "A job needs a network to search."):
            link_button("Load data", "/data")
    elif like and given["interactome"] and given["interactome"] not in interactomes:
        reason = f"The interactome {given['interactome']}, which this job ran on, has been deleted."
        addresses = {
            name: f"/submit?{urlencode({'like': like, 'on': name})}" for name in interactomes
        }
        choice("Which interactome should it use?", reason, addresses)
    else:
        await form(question, interactomes, given).start()


@page("/analyses", "Analyses")
async def analyses() -> None:
    with box("stack narrow"):
        text("Other analyses", tag="h1")
        with box("card"):
            analysis_links(other_analyses())


def _request_about(analysis: str, job: str | None) -> Row:
    model = find_analysis(analysis).request
    if analysis not in ANALYSES and find_analysis(analysis) not in other_analyses():
        raise InputError(f"{heading(analysis)} is not started from this form.")
    given: Row = {"analysis": analysis}
    for name in model.fields_holding("job", "jobs")[:1] if job else ():
        given[name] = [job] if name in model.fields_holding("jobs") else job
        given["interactome"] = jobs.describe(str(job))["interactome"]
    return given


def _request_of(job: str, member: str) -> Row:
    record, asked = jobs.describe(job), jobs.request(job)["asked"] or {}
    asked["interactome"] = record["interactome"]
    for claim in record["claims"]:
        if claim["member"] == member:
            asked |= {"note": claim["note"], "tags": claim["tags"]}
    if record["kind"] != "reconstruction":
        return asked | _request_about(record["kind"], None)
    if asked.get("method") not in all_methods():
        asked.pop("method", None)
    return {**asked, "pathway": record["pathway"]}
