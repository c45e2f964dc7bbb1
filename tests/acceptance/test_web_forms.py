"""What the page does with weights, doubts, mistakes, Back, and a small screen."""

import re

from playwright.sync_api import expect

from pathloom import example
from tests.labs import submit, unique, write
from tests.stacks import wait_until

JARGON = re.compile(r"--[a-z]|\w\.\d+=|Field required|Input should|\bnull\b|in Python|`pathloom")


def sees_plainly(visitor, words, within=None):
    visitor.sees(words, within)
    assert not JARGON.search(visitor.page.locator("body").inner_text())


def test_weights_get_verdicts_typed_or_uploaded(visitor, lab, tmp_path):
    visitor.open_form("rwr")
    visitor.page.get_by_label("Sources (receptors)").fill("EGFR=2, MET=0.5, IGF1R=0.5")
    visitor.sees("2 names found, 1 left out", "sources")
    visitor.sees("MET: unknown", "sources")
    visitor.drop(write(tmp_path, "weights.csv", "gene,weight\nMYC,3\nELK1,\n"), "targets")
    visitor.sees("2 names found", "targets")
    inputs = visitor.run(lab).request["inputs"]
    assert inputs["sources"] == {"P00533": 2, "P08069": 0.5}
    assert inputs["targets"] == {"P01106": 3, "P19419": None}


def test_an_ambiguous_name_is_chosen_by_protein_and_all_names_can_be_seen(
    visitor, own_lab, tmp_path
):
    page, name, others = visitor.page, unique("twins"), [f"GENE{n}" for n in range(42)]
    names = (
        "Entry\tGene names\tProtein names\n"
        "P42771\tCDKN2A\tCyclin-dependent kinase inhibitor 2A\n"
        "Q8N726\tCDKN2A\tTumor suppressor ARF\nQ00987\tMDM2\tE3 ligase Mdm2\n"
    )
    own_lab.load("names", write(tmp_path, "names.tsv", names), name=name, organism=name)
    edges = write(tmp_path, "edges.tsv", "tail\thead\nP42771\tQ00987\nQ8N726\tQ00987\n")
    own_lab.load("interactome", edges, name=name, organism=name)
    visitor.open_form(interactome=name)
    page.get_by_label("Sources (receptors)").fill(", ".join(["CDKN2A", *others]))
    visitor.press("and 19 more")
    visitor.sees("GENE41: unknown", "sources")
    visitor.press("CDKN2A: ambiguous ▾")
    visitor.sees("Cyclin-dependent kinase inhibitor 2A (P42771)")
    visitor.press("CDKN2A, Tumor suppressor ARF (Q8N726)")
    visitor.sees("1 name found", "sources")
    expect(page.get_by_label("Sources (receptors)")).to_have_value(re.compile("^Q8N726, "))
    own_lab.delete_dataset("interactome", name)
    own_lab.delete_dataset("names", name)


def test_back_finds_the_form_the_filters_and_the_query_as_they_were(visitor, lab):
    page, note = visitor.page, unique("again")
    visitor.open_form("pathlinker")
    page.get_by_label("Sources (receptors)").fill("EGFR")
    page.get_by_label("Targets (regulators)").fill("MYC")
    page.get_by_label("Note for the lab").fill(note)
    visitor.unfold("Parameters")
    page.get_by_label("k", exact=True).fill("17")
    first = visitor.run(lab).wait()
    visitor.go_back()
    expect(page.get_by_label("Sources (receptors)")).to_have_value("EGFR")
    assert visitor.run(lab).id == first.id
    assert first.record["parameters"]["k"] == 17

    visitor.open("/jobs")
    page.get_by_placeholder("Search by").fill(note)
    page.get_by_text("Only mine").click()
    expect(page.locator("[data-job]")).to_have_count(1)
    page.locator("[data-job] a").click()
    page.wait_for_url(first.url)
    visitor.go_back()
    expect(page.get_by_placeholder("Search by")).to_have_value(note)
    expect(page.get_by_role("switch")).to_be_checked()
    expect(page.locator("[data-job]")).to_have_count(1)

    visitor.open("/cypher")
    visitor.type_query("RETURN 6 * 7 AS answer")
    visitor.sees("42", "answer")
    visitor.open("/data")
    visitor.go_back()
    expect(page.locator(".cm-content")).to_have_text("RETURN 6 * 7 AS answer")


def test_a_typed_query_gets_its_protein_after_a_named_one(visitor):
    page = visitor.page
    visitor.open("/cypher")
    page.locator("button.item").get_by_text("Protein terms", exact=True).click()
    page.get_by_label("$protein").fill("erbb1")
    for condition, column in (
        ("{symbol: $protein})", "by_symbol"),
        ("{id: $protein})", "by_id"),
        (") WHERE p.symbol IN $protein", "in_symbols"),
        (") WHERE p.id IN $protein", "in_ids"),
    ):
        visitor.type_query(f"MATCH (p:Protein {condition} RETURN DISTINCT p.id AS {column}")
        visitor.sees(column, "answer")
        expect(page.get_by_test_id("answer").get_by_role("cell")).to_have_text(["P00533"])
    page.get_by_label("$protein").fill("P62993")
    visitor.type_query("WITH ['P62993'] AS ids RETURN $protein IN ids AS kept")
    visitor.sees('Sent $protein = "P62993"', "answer")
    expect(page.get_by_test_id("answer").get_by_role("cell")).to_have_text(["yes"])
    page.get_by_label("$protein").fill("NOSUCH")
    visitor.press("Run")
    visitor.sees("No protein in the lab's graph is called 'NOSUCH'", "answer")
    visitor.type_query("RETURN $other AS n, '$5' AS price")
    sees_plainly(visitor, "Fill in $other.", "answer")


def test_the_search_finds_what_the_rows_show(visitor, own_lab):
    page, word = visitor.page, unique("starved")
    job = submit(own_lab, targets=["GRB2"], k=3, note=f"{word} cells, second try").wait()
    asked = {"interactome": "example", "sources": ["LRP6"], "targets": ["LEF1"], "force": True}
    batch = own_lab.start("batch", methods=["shortest-paths"], tags=[word], **asked).wait()
    visitor.open("/jobs")
    for words, found, other in (
        ("EGFR, GRB2", job, batch),
        ("LRP6", batch, job),
        ("K=3", job, batch),
        ("shortest-paths", batch, job),
        ("k = 3", job, batch),
        ("LEF1", batch, job),
        ('"second try" cells', job, batch),
    ):
        page.get_by_placeholder("Search by").fill(f"{words} {word}")
        expect(page.locator(f"[data-job={other.id}]")).to_have_count(0)
        expect(page.locator(f"[data-job={found.id}]")).to_be_visible()
    job.annotate(note="rewritten")
    visitor.sees("No job matches")


def test_what_is_typed_before_the_page_connects_stays(visitor):
    page, held = visitor.context.new_page(), []
    page.route_web_socket(re.compile("socket.io"), lambda socket: held.append(socket))
    page.goto(f"{visitor.url}/data")
    page.get_by_label("Organism").fill("humna")
    wait_until(lambda: page.wait_for_timeout(10) or held)[0].connect_to_server()
    page.wait_for_function("() => window.did_handshake")
    page.locator("input[type=file]").set_input_files(example.REGULONS)
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Is “humna” a new organism?", timeout=10_000)
    page.close()


def test_a_corrected_file_loads_under_the_same_name(visitor, own_lab, tmp_path):
    page, name = visitor.page, unique("mended")
    visitor.open("/data")
    page.get_by_label("Organism").fill(name)

    def load(weights):
        rows = "".join(f"G{n}\tG{n + 1}\t{weight}\n" for n, weight in enumerate(weights))
        with page.expect_response(re.compile("/upload/")):
            visitor.drop(write(tmp_path, f"{name}.tsv", f"tail\thead\tweight\n{rows}"))
        visitor.press("Load")

    load(["0.9", "high", "0.8"])
    visitor.press("Yes, load it")
    sees_plainly(visitor, "none under “Weights”", "outcome")
    load(["0.9", "0.75", "0.8"])
    visitor.press("Yes, load it")
    visitor.sees("4 proteins, 3 interactions", "outcome")
    load(["0.9", "0.75"])
    sees_plainly(visitor, "replace it (“Replace”)", "outcome")
    page.get_by_role("switch", name="Replace").click()
    page.get_by_label("Name", exact=True).fill(name)
    visitor.press("Load")
    visitor.sees("3 proteins, 2 interactions", "outcome")
    assert "did not arrive" not in page.locator("body").inner_text()
    expect(page.get_by_role("switch", name="Replace")).not_to_be_checked()
    expect(page.get_by_label("Name", exact=True)).to_have_value("")
    expect(page.get_by_label("Organism")).to_have_value(name)

    job = own_lab.submit("pathlinker", interactome=name, sources=["G0"], targets=["G2"]).wait()
    entry = page.locator(".dataset", has_text=name)
    entry.get_by_text(name, exact=True).click()
    visitor.press_within(entry, "Delete")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"Kept: 1 job of {job.record['owner']}.")
    dialog.get_by_role("checkbox", name="Also delete 1 job of mine").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(entry).to_have_count(0)
    assert own_lab.jobs(interactome=name).empty


def test_regulons_load_from_the_page(visitor, own_lab):
    name = unique("regulons")
    visitor.open("/data")
    visitor.choose("What it is", "Regulons")
    expect(visitor.page.get_by_label("Column of signs")).to_be_attached()
    visitor.page.get_by_label("Organism").fill("humna")
    visitor.page.get_by_label("Name", exact=True).fill(name)
    visitor.drop(example.REGULONS)
    visitor.press("Load")
    visitor.sees("Did you mean human?")
    visitor.press("Go back")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    visitor.page.get_by_label("Organism").fill(name)
    visitor.press("Load")
    visitor.press("Yes, load it")
    visitor.sees("pairs with genes", "outcome")
    own_lab.delete_dataset("regulons", name)


def test_refusals_name_the_pages_own_controls(visitor, own_lab):
    page = visitor.page
    visitor.open_form("netsearch")
    visitor.choose("A curated pathway (optional)", "example:Wnt")
    sees_plainly(visitor, "needs the expression. See the Data page.", "outlook")

    visitor.open(f"/jobs/{submit(own_lab, k=3).wait().id}")
    visitor.press("Edit the note and tags")
    page.get_by_label("Tags, with commas between").fill("x" * 61)
    visitor.press("Save")
    sees_plainly(visitor, "“Tags” should have at most 60 characters.")

    visitor.open("/data")
    visitor.choose("What it is", "Pathways")
    visitor.drop(example.FOLDER / "pathways/Wnt-edges.txt")
    visitor.press("Load")
    sees_plainly(visitor, "“Source” is needed.", "outcome")
