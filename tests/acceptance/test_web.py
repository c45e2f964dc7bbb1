"""A biologist's work, done in a browser."""

import pytest
from pathloom_service.web.components.drawing import room_for
from playwright.sync_api import expect

import pathloom
from pathloom.drawing import layout
from tests.labs import submit, unique, write

SCRIPT, IMAGE = "<script>alert(1)</script>", "<img/src=x/onerror=alert(1)>"


def test_from_pasted_symbols_to_a_downloaded_file(visitor, lab, member):
    page, earlier = visitor.page, submit(lab, k=10).wait()
    visitor.open_form("pathlinker")
    page.get_by_label("Sources (receptors)").fill("egfr\nNOSUCH\n")
    visitor.sees("egfr → EGFR", "sources")
    visitor.sees("NOSUCH: unknown", "sources")
    page.get_by_label("Targets (regulators)").fill("MYC, EL")
    visitor.press("ELK1")
    visitor.sees("2 names found", "targets")
    expect(page.locator(f"a[href='/jobs/{earlier.id}']")).to_contain_text("100% alike")
    visitor.unfold("Parameters")
    page.get_by_label("k", exact=True).fill("0")
    visitor.sees("“k” should be at least 1.", "outlook")
    page.get_by_label("k", exact=True).fill("23")

    job = visitor.run(lab)
    visitor.sees("succeeded", "state")
    assert (job.record["owner"], job.record["parameters"]["k"]) == (member[0], 23)
    result = job.result()
    drawn = layout(result, room=room_for(result, len(result.edges)))
    places = page.locator(".all .node").evaluate_all(
        "nodes => nodes.map((node) => [node.textContent, node.getAttribute('transform')])"
    )
    assert places == [[node.label, f"translate({node.x:g} {node.y:g})"] for node in drawn.nodes]
    colours = page.locator(".all .edge").evaluate_all("e => e.map((x) => x.getAttribute('color'))")
    assert all(colour.lower().encode() in job.export("svg") for colour in set(colours))

    visitor.press("EGFR")
    visitor.sees("Source", "inspector")
    expect(page.locator(f"a[href='/jobs/{earlier.id}']")).to_contain_text("rank 1")
    visitor.press("Why is it here?")
    visitor.sees("EGFR is a source", "inspector")
    page.get_by_test_id("inspector").locator("button.item").first.click()
    visitor.sees("An interaction", "inspector")
    visitor.sees("other job", "inspector")

    page.get_by_role("slider").press("Home")
    best = len(layout(job.result(), top=1).edges)
    visitor.sees(f"Top {best} of", "caption")
    expect(page.locator(".all .edge")).to_have_count(best)
    visitor.tab("Download")
    assert visitor.download("TSV") == job.export("tsv")
    assert f"Top {best} of".encode() in visitor.download("SVG")
    visitor.tab("Paths")
    page.locator(".pickable tbody tr").last.click()
    expect(page.locator(".node.marked")).to_have_count(len(job.result().paths["proteins"][11]))

    visitor.open("/cypher")
    page.get_by_text("Predictions", exact=True).click()
    expect(page.locator(".cm-content")).to_contain_text("best first")
    page.get_by_label("$job").fill(job.id)
    visitor.press("Run")
    visitor.sees(f"{len(job.result().edges)} rows", "answer")
    assert visitor.download("TSV").count(b"\n") == len(job.result().edges) + 1
    visitor.tab("Graph")
    expect(page.locator(".graph svg")).to_contain_text("ELK1")
    visitor.type_query("CREATE (:Protein)")
    visitor.sees("can only read", "answer")


def test_a_batch_its_comparison_and_its_scores(visitor, lab):
    page = visitor.page
    visitor.open_form("shortest-paths")
    visitor.choose("A curated pathway (optional)", "example:Wnt")
    page.get_by_label("Also run (optional)").click()
    page.get_by_role("option", name="rwr", exact=True).click()
    page.keyboard.press("Escape")
    page.get_by_text("Use only part of the interactome").click()
    page.get_by_label("Min confidence").fill("0.0123")
    batch = visitor.run(lab)
    assert batch.parts[0].request["inputs"]["subgraph"] == {"min_confidence": 0.0123}
    visitor.sees("A batch of 2 jobs")
    expect(page.locator(".jobs .succeeded")).to_have_count(2)
    for checkbox in page.get_by_role("checkbox").all():
        checkbox.click()
    visitor.press("Compare")
    expect(page.get_by_role("link", name="The first: example:Wnt")).to_be_visible()
    assert "null" not in page.locator("main").inner_text()

    visitor.open(f"/jobs/{batch.id}")
    visitor.press("Overview")
    page.wait_for_url(lambda url: batch.id not in url)
    expect(page.get_by_role("cell", name="shortest-paths").first).to_be_visible()
    visitor.open(f"/jobs/{batch.id}")
    visitor.press("Score")
    expect(page.locator(".curves svg")).to_contain_text("shortest-paths")

    visitor.open(f"/jobs/{batch.parts[0].id}")
    visitor.tab("Accuracy")
    visitor.press("Score this job")
    visitor.sees("by confidence alone")
    visitor.tab("Candidates")
    visitor.press("Find candidates")
    expect(page.locator(".panel:visible button.item").first).to_be_visible()


def test_the_list_is_live_searched_and_paged(visitor, own_lab):
    page, tag = visitor.page, unique("listed")
    visitor.open("/jobs")
    page.get_by_placeholder("Search").fill(tag)
    visitor.sees("No job matches")
    grid = {"k": list(range(1, 28))}
    asked = {"interactome": "example", "pathways": ["example:Wnt"], "methods": ["pathlinker"]}
    own_lab.start("batch", **asked, grid=grid, tags=[tag], force=True).wait()
    expect(page.locator(".jobs .succeeded")).to_have_count(25)
    visitor.press("Older jobs")
    visitor.sees("26 to 28")
    visitor.button("Run again").last.click()
    visitor.sees("Submitted again")


def test_a_result_without_paths_shows_its_best_routes(visitor, own_lab):
    subject = submit(own_lab, "praug-pathlinker").wait()
    visitor.open(f"/jobs/{subject.id}")
    visitor.tab("Paths")
    best = submit(own_lab, k=1).result()
    symbols = dict(zip(best.proteins["protein"], best.proteins["symbol"], strict=True))
    route = ", ".join(symbols[protein] for protein in best.paths["proteins"][0])
    expect(visitor.page.locator(".pickable tbody tr").first).to_contain_text(route)


def test_a_job_is_followed_cancelled_and_deleted(visitor, own_lab):
    subject = submit(own_lab, "praug-pathlinker", force=False).wait()
    long = own_lab.start("doubt", job=subject.id, test="robustness", draws=1000)
    visitor.open(f"/jobs/{long.id}")
    visitor.click_twice(visitor.button("Cancel"), lambda: visitor.sees("Cancelled by"))
    assert visitor.page.url.endswith(long.id)
    assert own_lab.jobs(kind="doubt", uses=subject.id)["id"].tolist() == [long.id]
    assert long.state == "cancelled"
    visitor.press("Delete")
    visitor.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    visitor.page.wait_for_url("**/jobs")
    with pytest.raises(pathloom.errors.NotFoundError):
        own_lab.job(long.id)


def test_uploaded_markup_stays_text(visitor, own_lab, tmp_path):
    page, name = visitor.page, unique("markup")
    visitor.open("/data")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Organism").fill(name)
    rows = [("R", SCRIPT), (SCRIPT, IMAGE), (IMAGE, "{{7*7}}"), ("{{7*7}}", "MYC")]
    text = "".join(f"{tail}\t{head}\t0.9\t{IMAGE}\n" for tail, head in rows)
    network = write(tmp_path, "<b>edges.tsv", f"tail\thead\tweight\tevidence\n{text}")
    page.locator("input[type=file]").set_input_files(network)
    visitor.press("Load")
    visitor.press("Yes, load it")
    visitor.sees("5 proteins, 4 interactions", "outcome")
    expect(page.locator(".dataset", has_text=name)).to_contain_text("<b>edges.tsv")

    visitor.open_form("pathlinker", name)
    receptors = write(tmp_path, "receptors.csv", "gene\nR\n<script>\n")
    visitor.drop(receptors, "sources")
    visitor.sees("<script>: unknown", "sources")
    page.get_by_label("Targets (regulators)").fill("gene\tweight\nMYC\t2\nJUN\t1\n")
    page.get_by_label("Note for the lab").fill(SCRIPT)
    page.get_by_label("Tags, with commas between").fill(IMAGE)
    job = visitor.run(own_lab)
    assert job.wait().request["inputs"]["targets"] == {"MYC": 2}

    visitor.open(f"/jobs/{job.id}")
    expect(page.locator(".note")).to_have_text(SCRIPT)
    expect(page.locator(".all .node", has_text="{{7*7}}")).to_be_visible()
    page.locator(".all .node", has_text="<script>").click()
    visitor.sees(SCRIPT, "inspector")
    visitor.sees(IMAGE, "inspector")
    visitor.tab("Edges")
    expect(page.get_by_role("cell", name=IMAGE).first).to_be_visible()
    visitor.open("/jobs")
    expect(page.locator(f"[data-job={job.id}]")).to_contain_text(SCRIPT + IMAGE)

    visitor.open("/cypher")
    predicted = f"MATCH path = ()-[:PREDICTED {{job: '{job.id}'}}]->()"
    visitor.type_query(f"{predicted} RETURN path AS `{IMAGE}`, 1 AS `:alert(1)`")
    visitor.sees(f"R - {SCRIPT}", "answer")
    visitor.tab("Graph")
    expect(page.locator(".graph svg")).to_contain_text("<script>")
    own_lab.delete_dataset("interactome", name, with_jobs=True)
