"""A walk through every page, tab and dialog of the site."""

from urllib.parse import urlencode

from playwright.sync_api import expect

FORMS = ("routes", "measurements", "hits", "controls")


def jobs_of_every_look(lab, interactome, sources, targets, hits, table):
    """Finished jobs by name, which between them fill every part of a job's page."""
    on = {"interactome": interactome}
    ends = {"sources": sources, "targets": targets}
    jobs = {
        "cascade": lab.submit("cascade", **on, **ends, note="Long enough for two lines on a phone"),
        "mechanism": lab.start("mechanism", values=table, **on),
        "expand": lab.submit("expand", proteins=hits, **on),
        "controls": lab.submit("controls", sources=sources, targets=targets[:1], **on),
        "batch": lab.start("batch", methods=["pathlinker", "rwr"], **on, **ends),
    }
    first, second = (each.wait() for each in jobs["batch"].wait().parts)
    jobs["compare"] = lab.start("compare", first=first, second=second)
    jobs["candidates"] = lab.start("candidates", jobs=[jobs["cascade"].wait()], draws=25)
    jobs["perturb"] = lab.start("perturb", job=jobs["cascade"], changes={hits[1]: -1})
    assert {name: job.wait().state for name, job in jobs.items()} == dict.fromkeys(
        jobs, "succeeded"
    )
    return jobs


def every_view(visitor, jobs, protein):
    """Show each view in turn, and yield its name once it is still."""
    for name in _views(visitor, jobs, protein):
        expect(visitor.page.locator(".q-linear-progress:visible, .q-spinner")).to_have_count(0)
        visitor.page.wait_for_function(
            "() => !document.getAnimations().some((a) => a.playState == 'running')"
        )
        yield name


def _views(visitor, jobs, protein):
    page, mechanism = visitor.page, jobs["mechanism"].record
    experiment = {"name": mechanism["parameters"]["values"], "organism": mechanism["organism"]}
    for path in (
        *("/", "/results", "/jobs", "/analyses", "/nowhere"),
        *(f"/submit?question={each}" for each in FORMS),
        f"/submit?like={mechanism['id']}",
        f"/experiments?{urlencode(experiment)}",
        f"/proteins?name={protein}&interactome={mechanism['interactome']}",
    ):
        visitor.open(path)
        yield path

    seen = set()
    for name, job in jobs.items():
        visitor.open(f"/jobs/{job.id}")
        yield name
        for tab in page.get_by_role("tab").all_inner_texts()[1:]:
            if tab not in seen:
                seen.add(tab)
                visitor.tab(tab)
                yield f"{name}, {tab}"

    visitor.open(f"/jobs/{jobs['cascade'].id}")
    page.locator(".finder input").fill(protein)
    page.locator(".finder input").press("Enter")
    visitor.press("What if I inhibit this?")
    visitor.sees("Every effect", "what-if")
    yield "what if"
    page.get_by_test_id("inspector").locator("button.item").first.click()
    visitor.sees("An interaction", "inspector")
    yield "an arc"
    visitor.press("Record a result")
    expect(page.get_by_role("dialog")).to_be_visible()
    yield "recording"

    visitor.open("/cypher")
    page.locator("button.item").get_by_text("Protein predictions", exact=True).click()
    page.get_by_label("$protein").fill(protein)
    visitor.press("Run")
    visitor.sees("rows", "answer")
    yield "a query"
    visitor.tab("Graph")
    expect(page.locator(".graph svg")).to_contain_text(protein)
    yield "a query's graph"

    visitor.open("/data")
    yield "/data"
    entry = page.locator(".dataset", has_text="Interactome").first
    entry.locator(".summary").click()
    visitor.press_within(entry, "Delete")
    expect(page.get_by_role("dialog")).to_be_visible()
    yield "deleting a dataset"
