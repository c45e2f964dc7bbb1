"""Ask a question of the lab's data."""

from urllib.parse import urlencode

from pathloom.errors import InputError, NotFoundError
from pathloom.methods.registry import all_methods, find_method
from pathloom.model.questions import QUESTIONS
from pathloom_service.operations import Row, jobs, previews
from pathloom_service.web.calls import read, viewer
from pathloom_service.web.components.method_form import MethodForm, question_of
from pathloom_service.web.components.question_bar import question_bar
from pathloom_service.web.components.table_form import ANALYSES, TableForm
from pathloom_service.web.frame import page
from pathloom_service.web.widgets import box, choice, empty, link_button


@page("/submit", "New job")
async def submit(
    question: str = "routes",
    method: str | None = None,
    like: str | None = None,
    on: str | None = None,
) -> None:
    """``like`` is a job whose request to start from, if need be ``on`` another interactome."""
    if question not in QUESTIONS:
        raise NotFoundError.among("question", question, QUESTIONS)
    given = await read(_request_of, like, viewer().name) if like else {}
    if on:
        given["interactome"] = on
    if method:
        given["method"] = find_method(method).name
    if "method" in given:
        question = question_of(given)
    elif "analysis" in given:
        question = "measurements"
    question_bar(question)
    if not (interactomes := await read(previews.interactomes)):
        with box("card"), empty("hub", "No interactome yet", "A job needs a network to search."):
            link_button("Load data", "/data")
        return
    if like and given["interactome"] not in interactomes:
        reason = f"The interactome {given['interactome']}, which this job ran on, has been deleted."
        addresses = {
            name: f"/submit?{urlencode({'like': like, 'on': name})}" for name in interactomes
        }
        choice("Which interactome should it use?", reason, addresses)
        return
    is_table = question == "measurements" and "method" not in given
    await (TableForm if is_table else MethodForm)(question, interactomes, given).start()


def _request_of(job: str, member: str) -> Row:
    record, asked = jobs.describe(job), jobs.request(job)["asked"] or {}
    asked["interactome"] = record["interactome"]
    for claim in record["claims"]:
        if claim["member"] == member:
            asked |= {"note": claim["note"], "tags": claim["tags"]}
    if record["kind"] in ANALYSES and "values" in asked:
        return {**asked, "analysis": record["kind"]}
    if record["kind"] != "reconstruction":
        raise InputError(f"Job {job} did not come from this form, so it cannot be changed here.")
    if asked.get("method") not in all_methods():
        asked.pop("method", None)
    return {**asked, "pathway": record["pathway"]}
