"""The page never runs or shows something other than what was last given."""

from playwright.sync_api import expect

import pathloom
from pathloom import example
from tests.browsers import Visitor
from tests.labs import submit, unique, write


def test_run_waits_for_the_table_that_is_still_sent(visitor, lab, tmp_path):
    page, held = visitor.page, []
    rows = example.CONTRASTS.read_text().splitlines(keepends=True)
    first = write(tmp_path, f"{unique('A')}.tsv", "".join(rows))
    second = write(tmp_path, f"{unique('B')}.tsv", "".join(rows[:-1]))
    visitor.open_form(question="measurements")
    visitor.drop(first, "table")
    visitor.sees("2\ncontrasts", "outlook")
    page.get_by_label("Note for the lab").fill("kept")
    page.get_by_label("Tags, with commas between").fill("one, two")
    older = visitor.run(lab).wait()

    visitor.open("/jobs")
    page.get_by_placeholder("Search by").fill(first.stem)
    expect(page.locator("[data-job]")).to_have_count(1)
    visitor.open(f"/jobs/{older.id}?tab=Steps")
    expect(page.locator("[data-job]")).to_have_count(older.record["parts"])

    visitor.open(f"/submit?like={older.id}")
    expect(page.get_by_label("Or a stored experiment")).to_have_value(first.stem)
    page.route("**/upload/**", lambda route: held.append(route), times=1)
    visitor.drop(second, "table")
    visitor.press("Run")
    page.wait_for_timeout(700)
    assert "/submit" in page.url
    held[0].continue_()
    newer = visitor.job_reached(lab)
    assert newer.record["parameters"]["experiment"] == second.stem
    assert (newer.record["note"], newer.record["tags"]) == ("kept", ["one", "two"])


def test_a_table_of_25_contrasts_is_one_row_which_opens(visitor, own_lab):
    page, name = visitor.page, unique("doses")
    egf = pathloom.read_measurements(example.CONTRASTS).values["EGF"]
    table = {f"clone {number}": egf * number for number in range(1, 26)}
    job = own_lab.start("mechanism", values=table, experiment=name, interactome="example").wait()
    assert job.record["parts"] >= 25
    visitor.open("/jobs")
    expect(page.locator("[data-job]").first).to_have_attribute("data-job", job.id)
    page.get_by_placeholder("Search by").fill(name)
    expect(page.locator("[data-job]")).to_have_count(1)
    page.locator("[data-job] a").first.click()
    visitor.job_reached(own_lab)
    visitor.tab("Steps")
    expect(page.locator("[data-job]")).to_have_count(25)


def test_after_back_another_file_fills_both_boxes(visitor, lab, tmp_path):
    titles = "Receptors,Transcription factors\n"
    visitor.open_form("shortest-paths")
    visitor.drop(write(tmp_path, "first.csv", f"{titles}EGFR,MYC\n"), "sources")
    visitor.sees("MYC", "targets")
    visitor.run(lab)
    visitor.go_back()
    visitor.drop(write(tmp_path, "second.csv", f"{titles}FZD1,LEF1\n"), "sources")
    expect(visitor.page.get_by_label("Targets (regulators)")).to_have_value("LEF1, ")
    job = visitor.run(lab).wait()

    visitor.open(f"/jobs/{job.id}?tab=Accuracy")
    expect(visitor.button("Score this job")).to_be_disabled()
    visitor.choose("Curated pathway", "example:Wnt")
    visitor.press("Score this job")
    visitor.sees("precision", "score")


def test_pasted_cells_get_the_choices_of_a_file(visitor):
    hits = visitor.page.get_by_label("Hits")
    visitor.open_form(question="hits")
    hits.fill("EGFR, GRB2")
    visitor.sees("2 names found", "proteins")
    hits.fill(
        "gene\ta_logFC\ta_padj\tb_logFC\tb_padj\nMYC\t2\t0.001\t1\t0.9\nJUN\t1\t0.9\t-3\t0.001"
    )
    expect(visitor.page.get_by_test_id("proteins").locator(".chip.good")).to_have_count(0)
    visitor.press("b")
    expect(hits).to_have_value("JUN=-3.0, ")
    hits.fill("gene\tlogFC\tpadj\nMYC\t2\t0.001\nJUN\t1\t0.9")
    visitor.sees("Kept the rows with a p-value of at most 0.05.", "proteins-file")


def test_a_deleted_interactome_and_an_ambiguous_name_are_asked_about(visitor, own_lab, tmp_path):
    page, name, targets = visitor.page, unique("gone"), [f"T{number}" for number in range(12)]
    names = "Entry\tGene names\nP42771\tCDKN2A\nQ8N726\tCDKN2A\nQ00987\tMDM2\n"
    names += "".join(f"Q1{number:04}\t{each}\n" for number, each in enumerate(targets))
    own_lab.load("names", write(tmp_path, "names.tsv", names), name=name, organism=name)
    arcs = [("P42771", "Q00987"), ("Q8N726", "Q00987"), *(("Q00987", each) for each in targets)]
    edges = write(tmp_path, "edges.tsv", "tail\thead\n" + "".join(f"{a}\t{b}\n" for a, b in arcs))
    own_lab.load("interactome", edges, name=name, organism=name, directed=False)
    job = submit(own_lab, interactome=name, sources=["Q8N726"], targets=targets).wait()
    visitor.open(f"/proteins?name=CDKN2A&interactome={name}")
    page.get_by_role("link", name="Q8N726").click()
    visitor.sees("Not tested at the bench")

    visitor.open("/cypher")
    page.locator("button.item").get_by_text("Protein predictions", exact=True).click()
    page.get_by_label("$protein").fill("Q8N726")
    visitor.press("Run")
    visitor.tab("Graph")
    expect(page.locator(".graph svg")).to_contain_text("MDM2")
    assert arrows(page) == ["none"]

    own_lab.delete_dataset("interactome", name, keep_jobs=True)
    visitor.open(f"/jobs/{job.id}")
    page.get_by_text("and 4 more").click()
    expect(page.locator(".facts details")).to_contain_text("T9", use_inner_text=True)
    visitor.press("MDM2")
    page.get_by_role("link", name="All that the lab knows about MDM2").click()
    visitor.sees("has been deleted. This page uses the version that the job ran on.")
    visitor.open(f"/submit?like={job.id}")
    visitor.sees("which this job ran on, has been deleted")
    page.get_by_role("link", name="example", exact=True).click()
    expect(page.get_by_label("Sources (receptors)")).to_have_value("Q8N726, ")
    job.delete()


def arrows(page):
    links = "(graph) => getElement(graph).options.series[0].links.map((link) => link.symbol[1])"
    return page.locator(".graph").evaluate(links)


def test_a_phone_starts_readable_pinches_and_scrolls(visitor, stack, member, own_lab):
    job = submit(own_lab, pathway="example:EGFR", k=30, force=False).wait()
    screen = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    phone = Visitor(visitor.context.browser, stack.url, **screen).sign_in(
        member[1], f"/jobs/{job.id}"
    )
    visitor.open(f"/jobs/{job.id}")

    def label_pixels(page):
        return 8 * page.locator(".all .node").first.evaluate("(node) => node.getCTM().a")

    page, fingers = phone.page, phone.context.new_cdp_session(phone.page)
    page.wait_for_function(
        "() => { const b = document.querySelector('.all').getBBox(); return b.width < 300 }"
    )
    assert label_pixels(page) >= 11 and label_pixels(visitor.page) >= 11

    def touch(moves):
        for step, points in enumerate([*moves, []]):
            kind = "touchEnd" if not points else "touchMove" if step else "touchStart"
            placed = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": placed})

    touch([[(150 - d, 560), (190 + d, 560)] for d in range(0, 50, 10)])
    assert label_pixels(page) > 20
    touch([[(150, y)] for y in range(600, 380, -20)])
    page.wait_for_function("() => scrollY > 100")
    phone.press("Show all")
    phone.button("GRB2").tap()
    expect(page.locator("h2.subject")).to_be_in_viewport()
    phone.tab("Paths")
    page.locator(".pickable tbody tr").first.tap()
    expect(page.locator(".node.marked").first).to_be_in_viewport()
    assert phone.faults == []
    phone.context.close()
