import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import InputError, example
from tests.labs import as_new_member, census, rows, unique, write

ON_EXAMPLE = {"interactome": "example"}


@pytest.fixture(scope="module")
def values():
    return pathloom.read_measurements(example.CONTRASTS).values


def test_a_table_gives_the_librarys_mechanism_and_is_written_to_the_graph(lab, values, tmp_path):
    name, figure = unique("ligands"), tmp_path / "both.svg"
    # The library below has none of what other tests have told this lab.
    asked = ON_EXAMPLE | {"use_corrections": False, "use_experiments": False}
    result = lab.mechanism(example.CONTRASTS, figure, experiment=name, **asked)
    files = pathloom.Files().load("names", example.FOLDER / "names.tsv")
    files.load("interactome", example.FOLDER / "interactome.tsv", name="example")
    files.load("interactome", example.SIGNED_NETWORK).load("regulons", example.REGULONS)
    files.load("responses", example.RESPONSES)
    wanted = pathloom.mechanism(values, pathloom.Knowledge(files, "example"))
    for table, columns in {
        "edges": ["tail", "head", "sign", "score", "pattern"],
        "proteins": ["symbol", "state", "role", "contrasts", "basis", "confidence"],
        "comparison": ["regulator_symbol", "pattern"],
    }.items():
        assert rows(result.tables[table], *columns) == rows(wanted.tables[table], *columns)
    assert "CTNNB1" in figure.read_text()

    def found(query, *columns, **parameters):
        table = lab.query(query, **parameters)
        return sorted(rows(table[table["experiment"] == name], *columns))

    assert found("switched", "contrast", protein="MYC") == [("EGF",), ("WNT3A",)]
    jobs = result.details["jobs"]
    assert found("switched", "mechanisms", protein="FOXO3", state=-1) == [([jobs["EGF"]],)]
    assert ("WNT3A", -1, "inferred", "AXIN1") in found(
        "states", "contrast", "state", "basis", "cause", protein="GSK3B"
    )
    [(basis, confidence)] = found("states", "basis", "confidence", protein="LEF1")
    assert basis == "measured" and confidence > 0.9
    [(contrast, resembles)] = found("causes", "contrast", "resembles", protein="FZD1")
    assert contrast == "WNT3A" and "FZD1 overexpression" in resembles
    # This gene is a target in the regulons, and is not in the interactome.
    assert found("measured", "contrast", "value", protein="EGR1") == list(
        values.loc["EGR1"].items()
    )
    alike = lab.query("similar-experiments", job=jobs["EGF"])
    alike = alike[alike["other_experiment"] == name]
    assert rows(alike, "other_contrast", "same") == [("WNT3A", ["MYC"])]
    changed = result.extras["activities"].query("state != 0")
    egf, wnt = changed.pivot(index="contrast", columns="regulator", values="score").fillna(0).values
    assert alike["score"].item() == round(egf @ wnt / np.linalg.norm(egf) / np.linalg.norm(wnt), 3)

    alone = as_new_member(lab).start("mechanism", values=name, contrast="EGF", **asked)
    assert alone.id == jobs["EGF"] and b"decoupleR" in alone.export("methods")
    assert b"FOXO3" in alone.export("svg", table="activities")
    assert alone.id in set(lab.jobs()["id"]) and alone.request["asked"]["values"] == name
    alone.delete()
    lab.job(result.provenance["job"]).delete()
    assert not found("switched", "job", protein="MYC")
    assert found("measured", "contrast", protein="FOS") == [("EGF",), ("WNT3A",)]
    lab.delete_dataset("experiment", name, organism="example")
    assert not found("measured", "contrast", protein="FOS")


def test_a_table_is_stored_once_and_never_in_the_place_of_another(lab, values):
    name, bob = unique("ligand"), as_new_member(lab)

    def stored_as(member, table):
        job = member.start("activities", values=table, experiment=name, **ON_EXAMPLE)
        assert job.record["parameters"]["experiment"] == name
        return job.wait().request["asked"]["values"]

    assert stored_as(lab, values["EGF"]) == stored_as(bob, values["EGF"]) == name
    assert stored_as(bob, values["WNT3A"]) == f"{name} (2)"
    by_http = {"values": {"t": (-values["EGF"]).to_dict()}, "experiment": name, **ON_EXAMPLE}
    assert lab.job(lab.connection.json("POST", "jobs/activities", by_http)["id"]).result().notes
    measured = lab.query("measured", protein="FOS").query("experiment == @name")
    assert sorted(measured["value"]) == sorted([*values.loc["FOS"], -values.loc["FOS", "EGF"]])
    assert measured["job"].notna().all() and measured["kind"].notna().all()


def test_every_value_of_an_experiment_too_large_for_the_graph_can_be_queried(lab, values):
    name, shape = unique("screen"), (len(values), 300)
    titles = [f"guide {chr(97 + each % 26)}{chr(97 + each // 26)}" for each in range(shape[1])]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=shape), values.index, titles)
    job = lab.start("activities", values=table, experiment=name, **ON_EXAMPLE).wait()
    found = lab.query("measured", protein="FOS").query("experiment == @name")
    assert dict(rows(found, "contrast", "value")) == table.loc["FOS"].to_dict()
    assert set(found["job"]) == {job.id} and found["value"].abs().is_monotonic_decreasing
    in_graph = "MATCH (:Experiment {id: $name})-[r:MEASURED]->() RETURN count(r) AS n"
    # The example names only some of these genes.
    assert 20_000 < lab.query(in_graph, name=name)["n"].item() <= 50_000 < table.size
    job.delete()
    lab.delete_dataset("experiment", name, organism="example")


def test_one_command_ends_in_a_figure(stack, lab, tmp_path):
    figure = tmp_path / "wnt.png"
    options = "--interactome", "example", "--contrast", "WNT3A", "--sources", "FZD1=1"
    done = stack.run("mechanism", example.CONTRASTS, *options, "--figure", figure)
    assert "TCF7L2 (on)" in done.stderr and "GSK3B\tCTNNB1" in done.stdout
    assert figure.read_bytes().startswith(b"\x89PNG")


def test_a_shuffled_table_gets_activities_but_no_mechanism(lab, values, tmp_path):
    shuffled = pd.Series(np.random.default_rng(0).permutation(values["EGF"]), values.index)
    result = lab.mechanism(shuffled, tmp_path / "none.png", **ON_EXAMPLE)
    assert result.proteins.empty and "support nothing" in result.notes[0]
    assert len(result.extras["activities"]) and not list(tmp_path.iterdir())


def test_activities_and_upstream_are_jobs_of_their_own(lab, values):
    findings = lab.start(
        "upstream", values=values, candidates=["EGFR", "FZD1"], **ON_EXAMPLE
    ).result()
    best = findings["upstream"].query("rank == 1")
    assert rows(best, "contrast", "symbol") == [("EGF", "EGFR"), ("WNT3A", "FZD1")]
    job = lab.start("activities", values=values, **ON_EXAMPLE)
    assert job.result()["comparison"]["regulator_symbol"][0] == "MYC"
    assert b"TCF7L2" in job.export("svg")


def test_bad_input_is_refused_and_stores_nothing(lab, values, tmp_path):
    egf, before = values["EGF"], census(lab)
    significant = pd.DataFrame({"t": egf, "padj": 0.05 * np.exp(-egf.abs())}).to_csv()
    for table, request, cause in [
        (2**egf, {}, "like counts"),
        (write(tmp_path, "hits.csv", significant), {}, "cut to the significant rows"),
        (egf[:40], {}, "that activities need"),
        (egf.rename("YAL{}C".format), {}, "another organism"),
        (egf.rename("{}_S12".format), {}, "No regulons of example sites"),
        (egf, {"signed_network": "example"}, "activate and which inhibit"),
        (egf, {"contrast_sources": {"EFG": ["EGFR"]}}, "Did you mean EGF"),
    ]:
        with pytest.raises(InputError, match=cause):
            lab.start("mechanism", values=table, **ON_EXAMPLE, **request)
    with pytest.raises(InputError, match="a value for each target"):
        lab.submit("causal", sources=["EGFR"], targets=["MYC"], **ON_EXAMPLE)
    assert all(census(lab).get(each) == before.get(each) for each in ("Job", "Dataset"))


def test_the_labs_own_experiments_teach_it_causes(lab, values, tmp_path):
    egf, name = values["EGF"], unique("knockout")
    file = write(tmp_path, "before.tsv", (-egf).sample(frac=1, random_state=0).to_csv(sep="\t"))
    noisy = egf + np.random.default_rng(0).normal(size=len(egf))

    def ask(**more):
        job = lab.start("upstream", values=noisy, **ON_EXAMPLE, **more)
        return job.id, job.result()["upstream"].set_index("symbol").loc["SOS1"]

    first, before = ask()
    stated = {"name": name, "perturbation": "SOS1 knockout", "organism": "example"}
    as_new_member(lab).load("experiment", file, **stated)
    try:
        second, after = ask()
        assert second != first and after["score"] > before["score"] + 3
        assert list(after["resembles"]) == [f"the reverse of {name}: EGF"]
        assert ask(use_experiments=False)[1]["score"] == before["score"]
        own = lab.mechanism(name, **ON_EXAMPLE).proteins.query("role == 'source'")
        assert rows(own, "symbol", "state") == [("SOS1", -1)]
    finally:
        lab.delete_dataset("experiment", name, organism="example")
    assert lab.job(second).result()["resemblances"]["own"].any()
    assert ask()[1]["score"] == before["score"]


def test_dexamethasone_is_put_down_to_its_receptor_on_the_human_data(human_lab, data):
    file = data / "experiments/dexamethasone-deseq2.csv.gz"
    result = human_lab.mechanism(file, interactome="human")
    assert [result.symbols[each] for each in result.sources] == ["NR3C1"]
    stored = human_lab.query("predictions", job=result.provenance["job"])
    assert len(stored) == len(result.edges) > 10
    states = human_lab.query("states", protein="DUSP1")
    assert (1, "measured", "NR3C1") in rows(states, "state", "basis", "cause")
