"""From a prediction, through another member's sheet, to the score in Cypher."""

import openpyxl
import pandas as pd
import pytest

import pathloom
from pathloom import example
from tests.labs import as_new_member, name_of, rows, unique, write

COMPOUNDS = "compound,target,action\ntrametinib,MAP2K1,inhibitor\nsorafenib,RAF1,inhibitor\n"
SCORE = ["right", "wrong", "no_effect"]


@pytest.fixture(scope="module")
def predicted(lab, tmp_path_factory):
    """One member's screen in the computer, on an organism of its own."""
    name, alice = unique("organism"), as_new_member(lab)
    alice.load("names", example.FOLDER / "names.tsv", organism=name)
    alice.load("interactome", example.FOLDER / "interactome.tsv", organism=name, name=name)
    alice.load("interactome", example.SIGNED_NETWORK, organism=name, name=f"{name}-signed")
    file = write(tmp_path_factory.mktemp("compounds"), "drugs.csv", COMPOUNDS)
    alice.load("compounds", file, organism=name, name=name)
    return alice, alice.submit("controls", interactome=name, sources="EGFR", targets="ELK1", top=8)


def score(lab):
    table = lab.query("hit-rate").set_index("method").reindex(index=["controls"], columns=SCORE)
    return table.fillna(0).iloc[0]


def test_a_filled_in_sheet_scores_the_prediction(lab, stack, predicted, tmp_path):
    (alice, job), bob, before = predicted, as_new_member(lab), score(lab)
    plan = alice.start("candidates", jobs=job.id, draws=0)
    planned = plan.result()["proteins"]
    assert planned.loc[0, ["purpose", "expected"]].tolist() == ["positive control", "ELK1 down"]
    assert planned.loc[0, "compounds"] in ("trametinib", "sorafenib")
    stack.run("export", plan.id, file := tmp_path / "plan.xlsx")

    book = openpyxl.load_workbook(file)
    titles = [cell.value for cell in book["sheet"][1]]
    lowering = [row for row in book["sheet"].rows if row[titles.index("expected")].value == "down"]
    for row, seen in zip(lowering, ["Down", "lower", "up", "none"], strict=False):
        row[titles.index("seen")].value = seen
    book.save(file)
    recorded = bob.observe(file, context="HeLa")
    assert recorded["outcome"].tolist() == ["confirmed"] * 3 + ["refuted"]
    assert (score(lab) - before).tolist() == [2, 1, 1]
    stored = lab.query(
        "MATCH (u:User)-[o:OBSERVED {job: $job}]->(:Protein) "
        "RETURN u.name AS author, o.expected AS expected, o.seen AS seen ORDER BY o.id",
        job=plan.id,
    )
    assert set(rows(stored, "author", "expected")) == {(name_of(bob), "down")}
    assert stored["seen"].tolist() == ["down", "down", "up", "no effect"]

    bob.observe(recorded["protein"][2], seen=-1, job=job, context="hela")
    assert (score(lab) - before).tolist() == [3, 0, 1]
    bob.withdraw(recorded["id"][:1].tolist(), "The wrong plate")
    assert (score(lab) - before).tolist() == [2, 0, 1]


def test_contradictory_rows_get_a_question(predicted, tmp_path):
    alice, job = predicted
    text = "gene,readout,seen,plate\nRAF1,ELK1,down,1\nP04049,elk1,up,2\n"
    file = write(tmp_path, "bench.csv", text)
    with pytest.raises(pathloom.InputError, match=r"both 'down' and 'up'.*Which stands"):
        alice.observe(file, job=job)
    assert alice.observations(author=name_of(alice)).empty
    assert alice.observe(file, job=job, columns={"context": "plate"})["expected"].eq("down").all()


def test_a_whole_screen_scores_the_job(lab, stack, predicted, tmp_path):
    alice, job = predicted
    first, second, third = job.result().proteins.query("knock_out < 0")["symbol"][:3]
    genes = [(first, -2, 0.001), (second, 2, 0.001), (third, -0.1, 0.9), ("AXIN1", -3, 0.0001)]
    file = tmp_path / "screen.tsv"
    pd.DataFrame(genes, columns=["gene", "log2FC", "FDR"]).to_csv(file, sep="\t", index=False)
    assert "1 are hits in the predicted" in stack.run("score-screen", job.id, file).stderr
    found = alice.start("score-screen", job=job.id, values=file).result()
    assert found["score"].loc[0, [*SCORE, "not_measured"]].tolist() == [1, 1, 1, 5]
    assert found["unpredicted"]["symbol"].tolist() == ["AXIN1"]
    tested = lab.query(
        "MATCH (:Job {id: $job})-[:TESTED {verdict: 'wrong'}]->(p) RETURN p.symbol AS symbol",
        job=job,
    )
    assert set(tested["symbol"]) == {second}


def test_a_compound_is_tried_by_name(lab, stack, predicted):
    _, job = predicted
    done = stack.run("perturb", job.id, "--changes", "Trametinib", "--versus", "RAF1=1")
    assert "trametinib is taken to inhibit MAP2K1" in done.stderr
    assert "ELK1 is the readout that best tells them apart" in done.stderr
    with pytest.raises(pathloom.InputError, match="Did you mean trametinib"):
        lab.start("perturb", job=job.id, changes={"trametinb": -1})
    targets = lab.query(
        "MATCH (:Compound {id: 'sorafenib'})-[r:ACTS_ON]->(p) RETURN p.symbol, r.effect"
    )
    assert ["RAF1", -1] in targets.to_numpy().tolist()
