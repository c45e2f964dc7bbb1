"""Every view fits its screen, and has no serious fault of accessibility."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from pathloom import example
from tests.acceptance.views import every_view, jobs_of_every_look
from tests.browsers import Visitor

CUT_OFF = """() => [...document.querySelectorAll('h1, .q-tab, .note, .q-btn, nav a, td, th')]
    .filter((each) => each.checkVisibility() && !each.closest('.q-table__middle'))
    .filter((each) => each.getBoundingClientRect().right > innerWidth
                   || each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.innerText)"""


def too_wide(page):
    spills = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return page.evaluate(CUT_OFF) + ["the page"] * spills


def inaccessible(page):
    return [
        (fault["id"], node["html"][:200])
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


@pytest.mark.long
@pytest.mark.parametrize(
    ("width", "checks"), [(375, [too_wide]), (768, [too_wide]), (1366, [too_wide, inaccessible])]
)
def test_every_view_fits_and_is_accessible(signed_in, stack, lab, width, checks):
    hits = ["EGFR", "GRB2", "SOS1", "RAF1", "MAPK1"]
    jobs = jobs_of_every_look(lab, "example", ["EGFR"], ["ELK1", "MYC"], hits, example.CONTRASTS)
    screen = {"width": width, "height": 768}
    visitor = Visitor(signed_in.context.browser, stack.url, viewport=screen)

    def faults():
        return [fault for check in checks for fault in check(visitor.page)]

    visitor.page.goto(stack.url)
    visitor.sees("Your token")
    found = {"signing in": faults()}
    visitor.sign_in(stack.token)
    found |= {view: faults() for view in every_view(visitor, jobs, "GRB2")}
    visitor.context.close()
    assert {view: each for view, each in found.items() if each} == {}
