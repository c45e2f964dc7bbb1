"""How soon the web page is usable: the Wnt PRAUG result, and a list of 5,000 jobs.

It needs chromium on PATH, and a running lab with `pathloom load dataset human`. A lab with fewer
than 5,000 jobs is given small ones, tagged "benchmark", until it has that many.
"""

import argparse
import shutil
import sys
from collections.abc import Callable
from itertools import cycle

from harness import seconds, show
from pathloom_service.cli.web import signed_link
from playwright.sync_api import Page, sync_playwright

import pathloom
from pathloom.client.lab import Lab

BATCH_JOBS = 1000
# A page is usable when its content is there and its WebSocket is open.
USABLE = "(selector) => window.did_handshake && document.querySelector(selector)"


def fill(lab: Lab, wanted: int) -> int:
    """Make sure that the lab lists this many jobs, and return how many it does."""
    count = "MATCH (job:Job) WHERE job.listed RETURN count(job) AS jobs"
    while (missing := wanted - int(lab.query(count)["jobs"][0])) > 0:
        print(f"Running jobs: {missing:,} to go.", file=sys.stderr)
        penalties = [1 + step / 1000 for step in range(min(missing, BATCH_JOBS))]
        lab.start(
            "batch",
            interactome="human",
            pathways=["netpath:Wnt"],
            methods=["pathlinker"],
            grid={"k": [5], "edge_penalty": penalties},
            tags=["benchmark"],
            force=True,
        ).wait()
    return wanted - missing


def measure(page: Page, lab: Lab, result: str, jobs: int) -> dict[str, float]:
    def until(selector: str) -> None:
        page.wait_for_function(USABLE, arg=selector)

    def visit(address: str, selector: str) -> Callable[[], None]:
        def load() -> None:
            page.goto(address, wait_until="commit")
            until(selector)

        return load

    def pick() -> None:
        protein = next(proteins)
        page.locator(f".all .node[aria-label='{protein}']").click()
        page.locator(".subject", has_text=protein).wait_for()

    def slide() -> None:
        caption = page.get_by_test_id("caption")
        before = caption.inner_text()
        page.get_by_role("slider").press(next(ends))
        caption.filter(has_not_text=before).wait_for()

    def search() -> None:
        words, selector = next(searches)
        page.get_by_placeholder("Search").fill(words)
        until(selector)

    listing = f"{lab.connection.url}/jobs"
    page.goto(signed_link(lab, listing)[0])
    until(".jobs td")
    times = {"open the Wnt PRAUG result": seconds(visit(result, ".drawing .node"))}
    proteins = cycle(page.locator(".all .node text").all_text_contents())
    times["click a protein"] = seconds(pick)
    ends = cycle(["End", "Home"])
    times["slide to the most edges, and back"] = seconds(lambda: (slide(), slide()))
    times[f"open the list of {jobs:,} jobs"] = seconds(visit(listing, ".jobs td"))
    searches = cycle([("no such words", ".empty"), ("Wnt", ".jobs td")])
    times["search it"] = seconds(search)
    # Routing requests turns the browser's cache off.
    page.route("**/nothing", lambda route: route.abort())
    times["open the result, with nothing cached"] = seconds(visit(result, ".drawing .node"))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=5000, help="how many jobs the lab must list")
    wanted = parser.parse_args().jobs
    program = shutil.which("chromium") or sys.exit("Put chromium on PATH.")
    lab = pathloom.connect()
    wnt = lab.submit("praug-pathlinker", interactome="human", pathway="netpath:Wnt", k=500).wait()
    jobs = fill(lab, wanted)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        times = measure(page, lab, wnt.url, jobs)
    show([{"action": action, "seconds": median} for action, median in times.items()])


if __name__ == "__main__":
    main()
