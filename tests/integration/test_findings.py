"""Support, reasons, scores against lists and observations, through the service."""

import pytest

from pathloom.errors import ForbiddenError, InputError
from pathloom.example import FOLDER
from tests.labs import as_new_member, rows, submit, unique, write


@pytest.fixture
def own(lab):
    """The example as an organism of its own, so that no other test meets these observations."""
    name = unique("bench")
    lab.load("names", FOLDER / "names.tsv", name=name, organism=name)
    lab.load("interactome", FOLDER / "interactome.tsv", name=name, organism=name)
    yield name
    lab.delete_dataset("interactome", name, with_jobs=True)
    lab.delete_dataset("names", name)


def test_support_is_stored_and_candidates_share_its_draws(lab):
    job = submit(lab, k=10).wait()
    tested = lab.start("support", job=job, draws=30)
    found = tested.result()
    assert found.notes[0] == found["verdict"].sentence[0]
    assert "of 30 runs with random targets" in found.notes[0]
    columns = "protein", "chance", "owed", "q", "supported"
    assert rows(lab.query("support", job=job), *columns) == rows(found["proteins"], *columns)

    advice = lab.start("candidates", jobs=[job], draws=30)
    table = advice.result()["proteins"].set_index("protein")
    assert tested.id in advice.request["parts"]
    owed = found["proteins"].set_index("protein").owed
    table = table[table.votes > 0]
    assert table.owed.to_dict() == pytest.approx(owed[table.index].to_dict(), abs=1e-3)
    assert table.query("purpose != 'positive control'").unspecific.is_monotonic_increasing
    assert any("Publication was not checked" in note for note in advice.result().notes)
    with pytest.raises(InputError, match="no differing values"):
        lab.start("support", job=job, shuffle="values")


def test_filters_are_shown_and_named_as_the_reason_for_an_absence(lab, stack, tmp_path):
    plain = submit(lab, k=20)
    symbols = set(plain.result().proteins.symbol)
    levels = "".join(
        f"{name}\t{1 if name == 'GRB2' else 9}\t{2 if name == 'GRB2' else 8}\n" for name in symbols
    )
    matrix = unique("liver")
    file = write(tmp_path, "liver.tsv", "gene\ta\tb\n" + levels)
    lab.load("expression", file, name=matrix, organism="example")
    subgraph = {"min_expression": 5, "exclude": ["SRC"]}
    job = submit(lab, k=20, subgraph=subgraph, expression=matrix).wait()
    words = f"median expression of at least 5 in {matrix}"

    def reason(protein):
        return lab.start("explain", job=job, protein=protein).result().notes[0]

    assert reason("GRB2").endswith(f"this filter removed it, or all its interactions: {words}.")
    assert reason("SRC").endswith("without SRC.")
    assert words in stack.run("show", job.id).stdout
    compared = lab.start("compare", first=plain, second=job).result().notes
    assert f"Only the second has this filter: {words}." in compared
    measured = lab.protein("GRB2", "example")["measured"]
    assert {each["name"]: each["value"] for each in measured}[matrix] == 1.5


def test_a_list_is_a_truth_and_a_grid_gives_a_choice(lab):
    def scorable(job, **against):
        return lab.connection.json("GET", f"jobs/{job.id}/scorable", **against)

    job = submit(lab, k=1)
    added = job.result().proteins.query("role == 'intermediate'").symbol.tolist()
    assert "no stored pathway" in scorable(job)["reason"]
    assert scorable(job, against="example:EGFR")["can"]
    scores = lab.start("evaluation", jobs=[job], against=[*added, "EGFR"]).result()["scores"]
    assert rows(scores, "level", "fmax_all", "positives") == [("proteins", 1, len(added))]

    grid = {"methods": "pathlinker", "pathways": "example:*", "grid": {"k": [1, 20]}}
    batch = lab.start("batch", interactome="example", **grid)
    chosen = lab.start("evaluation", jobs=[batch], samples=1).result()["chosen"]
    assert set(rows(chosen, "label", "settings", "pathways")) == {("pathlinker k=20", 2, 2)}


def test_a_spreadsheet_is_recorded_whole_or_not_at_all(lab, own, tmp_path):
    job = submit(lab, interactome=own, k=20, targets={"MYC": -2.5, "ELK1": 1}).wait()
    sheet = "Gene;Partner;Result;Cell line;Assay\ngrb2;;Confirmed;HeLa;siRNA\nSOS1;GRB2;refuted;;\n"
    with pytest.raises(InputError, match="NOSUCH"):
        lab.observe(write(tmp_path, "bad.csv", sheet + "NOSUCH;;refuted;;\n"), job=job)
    with pytest.raises(ForbiddenError):
        as_new_member(lab, "reader").observe("GRB2", "refuted", job=job)
    with pytest.raises(InputError, match="one protein, or the two"):
        lab.observe(["GRB2", "SOS1", "SRC"], "refuted", job=job)
    with pytest.raises(InputError, match="'Binds' names other proteins"):
        lab.observe(write(tmp_path, "pairs.csv", "Gene,Binds\nGRB2,SOS1\n"), "refuted", job=job)
    assert lab.observations(organism=own).empty

    stored = lab.observe(write(tmp_path, "bench.csv", sheet + "SRC;;;;\n"), job=job)
    assert rows(stored, "symbol", "partner_symbol", "outcome", "context") == [
        ("GRB2", "", "confirmed", "HeLa, siRNA"),
        ("GRB2", "SOS1", "refuted", ""),
    ]
    about = lab.protein("GRB2", own)
    assert about["observed"]["standing"] == "confirmed"
    assert len(about["observed"]["observations"]) == 2
    assert [each["id"] for each in about["predicted"]["jobs"]] == [job.id]
    assert [each["value"] for each in lab.protein("MYC", own)["measured"]] == [-2.5]


def test_a_job_can_heed_observations_and_records_which(lab, own):
    def run(**given):
        return submit(lab, "bowtiebuilder", interactome=own, force=False, **given)

    first = run()
    one, other = first.result().proteins.query("role == 'intermediate'").symbol[:2]
    refuted = lab.observe([one], outcome="refuted", job=first)
    assert run().id == first.id
    heeding = run(use_observations=True)
    assert one not in set(heeding.result().proteins.symbol)
    assert heeding.result().provenance["observations"] == refuted.id.tolist()
    assert "1 bench observation" in lab.start("explain", job=heeding, protein=one).result().notes[0]

    lab.observe([other], outcome="refuted", job=first)
    lab.observe([other], outcome="confirmed", note="The first blot was mislabelled.", job=first)
    assert run(use_observations=True).id != heeding.id
    assert len(heeding.result().extras["observations_used"]) == 1
    first.delete()
    rate = lab.query("hit-rate").set_index("method").loc["bowtiebuilder"]
    assert rate[["tested", "confirmed", "refuted", "hit_rate"]].tolist() == [2, 1, 1, 0.5]
