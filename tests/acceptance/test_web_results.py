"""Reading a result, judging it and recording what the bench said, in a browser."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from pathloom import example
from tests.labs import as_new_member, submit, unique


def open_job(visitor, job):
    visitor.open(f"/jobs/{job.wait().id}")
    return job


def panel(visitor):
    """The tab that is open beside the drawing."""
    return visitor.page.locator(".result .pane + .pane > .panel:visible")


def find(visitor, name):
    visitor.page.locator(".finder input").fill(name)
    visitor.page.locator(".finder input").press("Enter")


def tiles_of(scores, suffix):
    return [f"{scores[name + suffix]:.3f}" for name in ("precision", "recall", "fmax", "baseline")]


def test_scores_follow_the_negatives_and_earlier_runs_are_kept(visitor, own_lab):
    job = open_job(visitor, submit(own_lab, pathway="example:EGFR", k=20))
    first = own_lab.start("evaluation", jobs=[job.id], negatives_per_positive=1).result()
    scores = first["scores"].query("level == 'interactions'").iloc[0]
    assert f"{scores.fmax:.3f}" != f"{scores.fmax_all:.3f}"
    visitor.tab("Accuracy")
    tiles = visitor.page.get_by_test_id("score").locator(".number")
    expect(tiles).to_have_text(tiles_of(scores, ""))
    visitor.choose("Against", "All negatives")
    expect(tiles).to_have_text(tiles_of(scores, "_all"))

    expect(panel(visitor)).to_contain_text("negatives per positive 1")
    panel(visitor).get_by_text("Settings", exact=True).click()
    visitor.page.get_by_label("Negatives per positive").fill("2")
    visitor.press("Run with these settings")
    expect(panel(visitor)).to_contain_text("negatives per positive 2")
    panel(visitor).locator(".q-select").first.click()
    visitor.page.get_by_role("option", name="negatives per positive 1").click()
    expect(tiles).to_have_text(tiles_of(scores, ""))


def test_an_edge_of_praug_shows_its_own_rank_and_one_count(visitor, own_lab):
    job = open_job(visitor, submit(own_lab, "praug-pathlinker", pathway="example:EGFR", k=20))
    edges = job.result().by_belief().edges
    pairs = [frozenset(pair) for pair in zip(edges["tail"], edges["head"], strict=True)]
    visitor.sees(f"{len(set(pairs))} interactions", "caption")
    expect(panel(visitor).locator(".figures .number").first).to_have_text(str(len(set(pairs))))
    worse = edges["rank"] > edges.groupby(pd.Series(pairs))["rank"].transform("min")
    row = int(worse.to_numpy().argmax())
    assert worse[row] and row < 15
    visitor.tab("Edges")
    visitor.page.locator(".pickable tbody tr").nth(row).click()
    numbers = visitor.page.get_by_test_id("inspector").locator(".number")
    expect(numbers.first).to_have_text(str(edges["rank"][row]))

    proteins = job.result().proteins.assign(belief=job.result().belief_ranks("proteins"))
    odd = proteins.query("rank != belief and role == 'intermediate'").iloc[0]
    visitor.open(f"/proteins?name={odd.symbol}&interactome=example")
    listed = visitor.page.locator("tr", has=visitor.page.locator(f"a[href='/jobs/{job.id}']"))
    expect(listed.locator("td").first).to_have_text(str(odd.belief))

    open_job(visitor, job)
    visitor.tab("Download")
    paths = pd.read_excel(io.BytesIO(visitor.download("XLSX")), "paths", engine="openpyxl")
    visitor.tab("Paths")
    expect(panel(visitor).locator("tbody tr")).to_have_count(min(len(paths), 12))
    assert len(paths)


def test_candidates_support_and_the_bench(visitor, own_lab, lab, tmp_path):
    # An organism of its own keeps this observation out of the other tests' candidates.
    name = unique("bench")
    lab.load("names", example.FOLDER / "names.tsv", name=name, organism=name)
    lab.load("interactome", example.FOLDER / "interactome.tsv", name=name, organism=name)
    lab.load("pathways", example.FOLDER / "pathways", source="own", organism=name)
    job = open_job(visitor, submit(own_lab, interactome=name, pathway="own:EGFR", k=60))
    own_lab.start("candidates", jobs=[job.id], draws=25).wait()
    visitor.tab("Candidates")
    items = panel(visitor).locator("button.item")
    expect(items.filter(has_text="curated in this pathway").first).to_be_visible()
    expect(items.filter(has_text="in nothing curated").first).to_be_visible()
    visitor.page.get_by_role("switch", name="Only new").click()
    visitor.press("Run with these settings")
    expect(panel(visitor)).to_contain_text("only new yes")
    expect(items.filter(has_text="curated in this pathway")).to_have_count(0)
    visitor.tab("Support")
    expect(panel(visitor)).to_contain_text("Owed is the share")
    expect(panel(visitor)).to_contain_text("draws 25")

    visitor.tab("Candidates")
    first = items.first.locator(".strong").inner_text()
    visitor.tab("Today")
    visitor.sees("Nothing in it was tested", "today")
    find(visitor, first)
    for outcome in ("confirmed", "refuted"):
        visitor.click_twice(visitor.button("Record a result"))
        expect(visitor.page.get_by_role("dialog")).to_have_count(1)
        visitor.page.get_by_role("radio", name=outcome).click()
        visitor.page.get_by_label("What you saw").fill(f"<b>{outcome}</b>")
        visitor.button("Record").dblclick()
        visitor.sees(f"<b>{outcome}</b>", "bench")
        visitor.sees(f"<b>{outcome}</b>", "today")
    outcomes = as_new_member(lab).observations(job=job.id)["outcome"]
    assert outcomes.tolist() == ["confirmed", "refuted"]
    visitor.tab("Candidates")
    expect(items.filter(has=visitor.page.get_by_text(first, exact=True))).to_contain_text("refuted")

    visitor.tab("Details")
    visitor.page.get_by_role("link", name=f"All that the lab knows about {first}").click()
    visitor.sees("own:EGFR · pathlinker", "predicted")
    visitor.sees("replaced, was confirmed", "bench")
    visitor.sees("Not measured", "measured")
    visitor.press("Withdraw")
    visitor.page.get_by_label("Why", exact=True).fill("The wrong plate")
    visitor.page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    expect(visitor.page.get_by_test_id("bench")).not_to_contain_text("refuted")


def test_a_mechanism_shows_its_activities_and_exports_as_drawn(visitor, own_lab):
    job = own_lab.start(
        "mechanism", values=example.CONTRASTS, interactome="example", contrast="EGF"
    )
    open_job(visitor, job)
    visitor.sees("Changed regulator")
    visitor.tab("Activities")
    visitor.page.wait_for_function("() => document.querySelector('img.plot')?.naturalWidth > 0")
    visitor.tab("Download")
    visitor.page.get_by_label("Title").fill("Figure 1")
    visitor.choose("Size", "A column, 8.9 cm")
    drawn = visitor.download("SVG")
    assert drawn == job.export("svg", title="Figure 1", size="column")
    assert b">Figure 1<" in drawn


def test_a_double_click_runs_once_and_a_delete_says_what_goes(visitor, own_lab):
    tag = unique("twice")
    request = {"interactome": "example", "pathways": ["example:Wnt"], "tags": [tag], "force": True}
    batch = open_job(visitor, own_lab.start("batch", methods=["rwr", "pcsf"], **request))
    before = len(own_lab.jobs(kind="batch"))
    visitor.button("Run again").first.dblclick()
    visitor.page.wait_for_url(re.compile(rf"/jobs/(?!{batch.id})"))
    assert len(own_lab.jobs(kind="batch")) == before + 1
    open_job(visitor, batch)
    visitor.page.get_by_label("Delete").click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("Delete this batch?")
    expect(visitor.page.get_by_role("dialog")).to_contain_text(batch.preview_deletion()["summary"])


def test_wnt_offers_only_what_can_work(visitor, human_lab):
    on_wnt = {"interactome": "human", "pathway": "netpath:Wnt"}
    open_job(visitor, human_lab.submit("weave", **on_wnt))
    visitor.tab("Accuracy")
    expect(panel(visitor).locator(".notice")).to_contain_text("was trained on netpath:Wnt")
    expect(visitor.button("Score this job")).to_have_count(0)
    find(visitor, "TMEM88")
    visitor.sees("Not in this interactome")

    job = human_lab.submit("praug-pathlinker", force=True, **on_wnt)
    terms = human_lab.start("enrichment", job=job.id, paths=0).result()["terms"]
    open_job(visitor, job)
    visitor.tab("Enrichment")
    items = panel(visitor).locator(".item")
    expect(items.filter(has_text="Wnt").first).to_be_visible()
    while (more := visitor.button("More terms")).is_visible():
        count = items.count()
        more.click()
        expect(items).not_to_have_count(count)
    assert panel(visitor).locator(".chip").count() == len(terms) > items.count()
