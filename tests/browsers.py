"""Headless Chromium on a stack's web page."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 40_000


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


class Visitor:
    """A browser profile of its own, which notes all that a page should never do."""

    def __init__(self, browser, url, **options):
        self.url, self.faults = url, []
        options.setdefault("viewport", {"width": 1366, "height": 768})
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on(
            "dialog", lambda dialog: self.faults.append(dialog.dismiss() or "a script ran")
        )
        self.page.on("request", lambda request: self._check_host(request.url))
        self.page.on("websocket", lambda socket: self._check_host(f"http{socket.url[2:]}"))

    def _check_host(self, address):
        if not address.removeprefix("blob:").startswith(f"{self.url}/"):
            self.faults.append(f"a request to {address}")

    def sign_in(self, token, path="/"):
        self.page.goto(self.url + path)
        self.page.get_by_label("Your token").fill(token)
        self.press("Sign in")
        self.wait_until_live()
        return self

    def open(self, path):
        self.page.goto(self.url + path)
        self.wait_until_live()

    def wait_until_live(self):
        self.page.wait_for_function("() => window.did_handshake")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def click_twice(self, element, until=None):
        """On one spot: at once, again 200 ms later, and again once ``until`` returns."""
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.dblclick(*spot)
        self.page.wait_for_timeout(200)
        self.page.mouse.click(*spot)
        if until:
            until()
            self.page.mouse.click(*spot)
            self.page.wait_for_timeout(200)

    def tab_to(self, element):
        expect(element).to_be_visible()
        for _ in range(100):
            self.page.keyboard.press("Tab")
            if element.evaluate("(each) => each == document.activeElement"):
                return
        pytest.fail(f"Tab never reached {element}")

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def choose(self, label, option):
        self.page.locator(".q-select", has=self.page.get_by_label(label, exact=True)).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        # Until its menu is gone, the list may take the focus back from the next field.
        expect(self.page.locator("[id^=q-portal--menu]")).to_have_count(0)

    def unfold(self, title):
        self.page.locator(".q-expansion-item .q-item__label").get_by_text(title, exact=True).click()

    def press_within(self, fold, name):
        """A click can miss a button while the fold around it still slides open."""
        button = fold.get_by_role("button", name=name)
        expect(button).to_be_visible()
        expect(fold.locator("[style*=transition].q-expansion-item__content")).to_have_count(0)
        button.click()

    def drop(self, file, within=None):
        place = self.page.get_by_test_id(within) if within else self.page
        place.locator("input[type=file]").set_input_files(file)

    def open_form(self, method=None, interactome="example", question="routes"):
        self.open(f"/submit?question={question}")
        self.choose("Interactome", interactome)
        if method:
            self.unfold("Other methods")
            self.choose("Method", method)

    def run(self, lab):
        """Press Run, and return the job to which that leads."""
        self.press("Run")
        return self.job_reached(lab)

    def job_reached(self, lab):
        self.page.wait_for_url(re.compile(r"/jobs/\w+"))
        self.wait_until_live()
        return lab.job(re.search(r"/jobs/(\w+)", self.page.url)[1])

    def go_back(self):
        self.page.go_back()
        self.wait_until_live()

    def type_query(self, cypher):
        self.page.locator(".cm-content").fill(cypher)
        self.press("Run")

    def sees(self, words, within=None):
        place = self.page.get_by_test_id(within) if within else self.page.locator("body")
        expect(place).to_contain_text(words, use_inner_text=True)

    def download(self, words):
        with self.page.expect_download() as started:
            self.page.get_by_text(words, exact=True).click()
        return started.value.path().read_bytes()
