"""From a spreadsheet to a drawn answer, for each of a lab's questions."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from pathloom import example
from tests.labs import submit, unique, write


def ask(visitor, having):
    visitor.open("/")
    visitor.page.get_by_role("link", name=having).click()
    visitor.page.wait_for_url(lambda url: url != f"{visitor.url}/")
    visitor.wait_until_live()


def sees_drawn(visitor, *symbols):
    for symbol in symbols:
        expect(visitor.page.locator(".all .node").get_by_text(symbol, exact=True)).to_be_visible()


def test_one_workbook_of_receptors_and_regulators_gives_a_cascade(visitor, lab, tmp_path):
    ends = {"Receptors": ["EGFR", None], "Transcription factors": ["MYC", "ELK1"]}
    pd.DataFrame(ends).to_excel(tmp_path / "ends.xlsx", index=False)
    ask(visitor, "Receptors and transcription factors")
    visitor.choose("Interactome", "example")
    visitor.drop(tmp_path / "ends.xlsx", "sources")
    visitor.sees("1 name found", "sources")
    visitor.sees("2 names found", "targets")
    expect(visitor.page.get_by_test_id("targets-file").locator("th.used")).to_contain_text(
        "Transcription factors"
    )
    job = visitor.run(lab)
    sees_drawn(visitor, "EGFR", "GRB2", "ELK1", "MYC")
    assert job.record["method"] == "cascade"


def test_a_differential_table_gives_a_mechanism(visitor, lab):
    page = visitor.page
    ask(visitor, "An experiment")
    visitor.choose("Interactome", "example")
    visitor.drop(example.CONTRASTS, "table")
    visitor.sees("2\ncontrasts", "outlook")
    visitor.unfold("It differs by contrast")
    page.get_by_label("Perturbed in WNT3A").fill("FZD1=1")
    both = visitor.run(lab)
    sees_drawn(visitor, "ELK1", "FZD1")
    assert both.record["parameters"]["contrasts"] == ["EGF", "WNT3A"]

    visitor.go_back()
    visitor.sees("2\ncontrasts", "outlook")
    page.get_by_test_id("table-file").get_by_text("Correct the reading").click()
    page.get_by_label("Contrast", exact=True).click()
    page.get_by_role("option", name="EGF", exact=True).click()
    page.keyboard.press("Escape")
    page.get_by_label("What you perturbed").fill("EGFR=1")
    one = visitor.run(lab)
    sees_drawn(visitor, "EGFR", "ELK1")
    states = one.result().proteins.set_index("symbol")["state"]
    assert (one.record["parameters"]["contrast"], states["ELK1"]) == ("EGF", 1)

    page.get_by_role("link", name="The experiment ").click()
    expect(page.locator(f"a.item[href='/jobs/{one.id}']")).to_be_visible()
    page.get_by_role("tab", name="Genes").click()
    expect(page.get_by_role("columnheader", name="EGF")).to_be_visible()
    page.get_by_role("link", name="Find what changed").click()
    visitor.sees("1\ncontrast", "outlook")
    page.get_by_text("Only the regulators that changed").click()
    assert visitor.run(lab).wait().record["kind"] == "activities"


def test_a_misread_column_of_hits_is_corrected(visitor, lab, tmp_path):
    page, hits = visitor.page, ["EGFR", "GRB2", "SOS1", "RAF1", "MAPK1"]
    rows = "".join(f"TP53,{hit},{5 - place}\n" for place, hit in enumerate(hits))
    ask(visitor, "A list of hits")
    visitor.choose("Interactome", "example")
    visitor.drop(write(tmp_path, "screen.csv", f"gene,partner,score\n{rows}"), "proteins")
    used = page.get_by_test_id("proteins-file").locator("th.used")
    expect(used.first).to_contain_text("names")
    visitor.unfold("Correct the reading")
    visitor.choose("Column of names", "gene")
    expect(page.get_by_label("Hits")).to_have_value("TP53=5.0, ")
    visitor.choose("Column of names", "partner")
    visitor.sees("5 names found", "proteins")
    job = visitor.run(lab)
    sees_drawn(visitor, *hits)
    assert job.record["method"] == "expand"
    assert sorted(job.request["inputs"]["proteins"].values()) == [1, 2, 3, 4, 5]
    visitor.open("/jobs")
    expect(page.locator(f"[data-job={job.id}]")).to_contain_text("EGFR, GRB2…")


def test_a_readout_gives_its_controls_and_what_inhibiting_one_would_do(visitor, lab, tmp_path):
    page = visitor.page
    ask(visitor, "A readout")
    visitor.choose("Interactome", "example")
    visitor.drop(write(tmp_path, "readout.csv", "gene\nELK1\n"), "targets")
    job = visitor.run(lab)
    assert job.record["method"] == "controls"
    sees_drawn(visitor, "ELK1", "MAPK1")
    visitor.sees("Its loss lowers the readout")

    def places():
        return page.locator(".all .node").evaluate_all(
            "n => n.map((x) => x.getAttribute('transform'))"
        )

    before = places()
    visitor.press("MAPK1")
    visitor.press("What if I inhibit this?")
    visitor.sees("Goes down")
    visitor.sees("ELK1", "what-if")
    assert places() == before
    visitor.tab("Download")
    assert b"What if MAPK1 is inhibited?" in visitor.download("SVG")
    visitor.press("Back to the result")
    visitor.sees("Its loss lowers the readout")

    lab.start("candidates", jobs=[job.id], draws=0).wait()
    visitor.tab("Candidates")
    visitor.sees("positive control")
    sheet = pd.read_excel(io.BytesIO(visitor.download("Download the sheet to fill in")))
    note = unique("plate")
    sheet[:1].assign(seen="down", note=note).to_excel(tmp_path / "sheet.xlsx", index=False)
    ask(visitor, "Months of work")
    visitor.drop(tmp_path / "sheet.xlsx")
    visitor.press("Record")
    visitor.sees(note, "observed")
    visitor.sees("ELK1: down", "observed")
    lab.withdraw(lab.observations().query("note == @note")["id"].tolist(), reason="A test")


def test_a_disputed_sign_shows_its_papers_and_is_corrected(visitor, own_lab, tmp_path):
    page, name = visitor.page, unique("disputed")
    arcs = "tail\thead\tsign\tdisputed\tpubmed\nR\tA\t1\tfalse\t11\nA\tT\t1\ttrue\t22\n"
    own_lab.load("interactome", write(tmp_path, "arcs.tsv", arcs), name=name, organism=name)
    levels = "gene\tliver\tthymus\nR\t9\t9\nA\t9\t9\nT\t9\t1\n"
    own_lab.load("expression", write(tmp_path, "own.tsv", levels), name="own", organism=name)
    asked = {"interactome": name, "sources": ["R"], "targets": ["T"]}
    visitor.open(f"/jobs/{own_lab.submit('cascade', **asked).wait().id}")
    visitor.sees("Sign disputed")
    visitor.press("T")
    page.get_by_test_id("inspector").locator("button.item").click()
    visitor.sees("PubMed 22", "arc")
    visitor.press("Correct the sign")
    page.get_by_role("radio", name="A inhibits T").click()
    visitor.press("Record")
    visitor.sees("A inhibits T", "bench")
    page.get_by_role("link", name="Change and run").click()
    visitor.wait_until_live()
    visitor.choose("Cell type or tissue (optional)", "own")
    result = visitor.run(own_lab).result()
    assert result.edges.set_index("head").loc["T", ["sign", "disputed"]].tolist() == [-1, False]
    assert result.provenance["context"] == "own"


@pytest.mark.parametrize(
    ("having", "label", "typed"),
    [
        ("Receptors and", "Sources (receptors)", "EGFR"),
        ("A list of hits", "Hits", "EGFR GRB2 SOS1 RAF1"),
        ("A readout", "Readout", "MYC"),
        ("An experiment", None, None),
    ],
)
def test_each_question_can_be_asked_by_keyboard(visitor, lab, having, label, typed):
    page, keys, tab_to = visitor.page, visitor.page.keyboard, visitor.tab_to
    # The browser takes a moment to heed a new listener, and a key can come sooner.
    page.on("filechooser", lambda _: None)
    visitor.open("/")
    tab_to(page.get_by_role("link", name=having))
    with page.expect_navigation():
        keys.press("Enter")
    visitor.wait_until_live()
    if not label:
        tab_to(page.get_by_test_id("table").get_by_role("button", name="Drop your table"))
        with page.expect_file_chooser() as chooser:
            keys.press("Enter")
        chooser.value.set_files(example.CONTRASTS)
        visitor.sees("contrasts.tsv", "table")
    tab_to(page.get_by_role("combobox", name="Interactome", exact=True))
    keys.press("Enter")
    option = page.get_by_role("option", name="example", exact=True)
    expect(option).to_be_visible()
    while "focused" not in option.get_attribute("class"):
        keys.press("ArrowDown")
    keys.press("Enter")
    expect(option).to_have_count(0)
    if label:
        tab_to(page.get_by_role("textbox", name=label, exact=True))
        keys.type(typed)
    if having == "Receptors and":
        tab_to(page.get_by_label("Targets (regulators)"))
        keys.type("ELK1")
    tab_to(visitor.button("Run"))
    keys.press("Enter")
    visitor.job_reached(lab)
    tab_to(page.locator(".all .node").first)
    keys.press("Enter")
    expect(page.locator("h2.subject")).to_be_visible()


def test_what_was_found_is_looked_up_and_tested_by_keyboard(visitor, own_lab):
    page, keys, note = visitor.page, visitor.page.keyboard, unique("keys")
    job = submit(own_lab, k=5, note=note).wait()

    def enter(element):
        visitor.tab_to(element)
        keys.press("Enter")

    visitor.open("/")
    with page.expect_navigation():
        enter(page.get_by_role("link", name="Months of work"))
    visitor.wait_until_live()
    visitor.tab_to(page.get_by_placeholder("Search by"))
    keys.type(note)
    expect(page.locator("[data-job]")).to_have_count(1)
    with page.expect_navigation():
        enter(page.get_by_role("link", name="What we found"))
    visitor.wait_until_live()
    expect(page.get_by_test_id("today")).to_be_visible()
    visitor.tab_to(page.get_by_role("tab", name="Today"))
    keys.press("ArrowLeft")
    keys.press("Enter")
    enter(page.locator(".pickable tbody button").first)
    enter(visitor.button("Record a result"))
    visitor.tab_to(page.get_by_role("radio", name="confirmed"))
    keys.press("Space")
    visitor.tab_to(page.get_by_label("What you saw"))
    keys.type(note)
    enter(visitor.button("Record"))
    visitor.sees(note, "bench")
    own_lab.withdraw(own_lab.observations(job=job.id)["id"].tolist(), reason="A test")


def test_a_refused_result_keeps_what_was_typed(visitor, own_lab):
    page, job = visitor.page, submit(own_lab, k=5).wait()
    visitor.open(f"/jobs/{job.id}")
    visitor.press("GRB2")
    visitor.press("Record a result")
    page.get_by_role("radio", name="refuted").click()
    page.get_by_label("What you saw").fill("Three blots")
    job.delete()
    visitor.press("Record")
    visitor.sees("There is no job")
    expect(page.get_by_label("What you saw")).to_have_value("Three blots")


def test_a_doubt_is_settled_by_a_click(visitor, tmp_path):
    table = "gene,a_logFC,a_padj,b_logFC,b_padj\nMYC,2,0.001,1,0.9\nJUN,1,0.9,-3,0.001\n"
    visitor.open_form(question="hits")
    visitor.drop(write(tmp_path, "two.csv", table), "proteins")
    visitor.sees("Choose with “Contrast”.", "proteins-file")
    visitor.press("b")
    expect(visitor.page.get_by_label("Hits")).to_have_value("JUN=-3.0, ")
    visitor.press("Put two.csv away")
    expect(visitor.page.get_by_label("Hits")).to_have_value("")


def test_a_result_leads_to_candidates_and_observations(visitor, own_lab):
    page, note = visitor.page, unique("blot")
    job = submit(own_lab, pathway="example:EGFR", k=20, note=note).wait()
    own_lab.observe(["GRB2"], outcome="confirmed", note=note, job=job)
    ask(visitor, "Months of work")
    visitor.sees(note, "observed")
    page.get_by_placeholder("Search by").fill(note)
    expect(page.locator("[data-job]")).to_have_count(1)
    page.get_by_role("link", name="What to test").click()
    expect(visitor.button("Find candidates")).to_be_visible()
    sees_drawn(visitor, "GRB2")
    visitor.go_back()
    page.get_by_role("link", name="What we found").click()
    visitor.sees(note, "today")


def test_a_labs_own_method_gets_its_form(visitor, lab, tmp_path):
    visitor.open_form("echo", question="hits")
    expect(visitor.page.get_by_test_id("sources")).to_be_hidden()
    expect(visitor.page.get_by_test_id("background")).to_be_hidden()
    visitor.drop(write(tmp_path, "signed.tsv", "gene\tscore\nEGFR\t2\nMYC\t-3\n"), "proteins")
    visitor.sees("2 names found", "proteins")
    visitor.unfold("Parameters")
    visitor.page.get_by_role("textbox", name="Model").fill("opposite")
    job = visitor.run(lab)
    sees_drawn(visitor, "EGFR", "MYC")
    states = job.result().proteins.set_index("symbol")["state"].to_dict()
    assert states == {"MYC": 1, "EGFR": -1}


def test_a_labs_own_dataset_and_analysis_get_their_forms(visitor, own_lab, tmp_path):
    page, name = visitor.page, unique("freezer")
    visitor.open("/data")
    visitor.choose("What it is", "Antibodies")
    page.get_by_label("Organism").fill("example")
    visitor.drop(write(tmp_path, f"{name}.csv", "antibody,protein\nab-1,GRB2\nab-2,LEF1\n"))
    visitor.press("Load")
    visitor.sees("2 antibodies", "outcome")
    visitor.open(f"/jobs/{submit(own_lab, k=3, force=False).wait().id}?tab=More")
    page.get_by_role("link", name="Stainable").click()
    visitor.choose("Antibodies", name)
    assert visitor.run(own_lab).record["kind"] == "stainable"
    expect(page.get_by_role("cell")).to_have_text(["ab-1", "GRB2", "P62993"])
    own_lab.delete_dataset("antibodies", name, with_jobs=True)


def test_the_header_looks_a_protein_up_in_the_forms_interactome(visitor):
    visitor.open_form(interactome="example-signed (example)")
    expect(visitor.page.locator("input[name=interactome]")).to_have_value("example-signed")
    visitor.page.get_by_label("Look up a protein").fill("her2")
    visitor.page.keyboard.press("Enter")
    visitor.page.wait_for_url("**/proteins?name=her2&interactome=example-signed")
    expect(visitor.page.locator("h1")).to_have_text("ERBB2")
