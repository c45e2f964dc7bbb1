"""The question that a page answers, beneath links to the others."""

from pathloom_service.web.questions import STARTS
from pathloom_service.web.widgets import box, link, text


def question_bar(current: str) -> None:
    with box("chips question-bar", "nav"):
        for name, each in STARTS.items():
            link(each.has, each.address).classes("current" if name == current else "")
    text(STARTS[current].asks, tag="h1")
