"""Novelty, reasons, observations and honest scores, in the library."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import Entry, Literature, Network, Pathway, candidates, evaluate, explain, run
from pathloom.analysis.dependence import Dependence
from pathloom.errors import InputError
from pathloom.knowledge.fingerprints import fingerprint, mark_learned
from pathloom.knowledge.observations import standings

MIDDLE = {"A": 0.9, "B": 0.8, "C": 0.7, "D": 0.6, "E": 0.5}
FAN = Network.from_arcs(
    [(*arc, weight) for m, weight in MIDDLE.items() for arc in (("R", m), (m, "T"))]
)
OWN = Pathway("lab", "P", "P", ("A", "R", "T"), (("A", "R"), ("A", "T")), ("R",), ("T",))


def seen(*rows):
    return pd.DataFrame(rows, columns=["protein", "partner", "outcome", "author", "context"])


def test_candidates_come_newest_first_with_their_references():
    other = Pathway("kegg", "1", "1", ("B", "R"), (("B", "R"),))
    cited = [("C", "R", "11|22"), ("R", "D", "22"), *(("X", f"Y{n}", "22") for n in range(100))]
    table = pd.DataFrame(cited, columns=["tail", "head", "publications"])
    asked = {"literature": Literature([OWN, other], {"intact": table}), "pathway": OWN}
    results = [run("pathlinker", FAN, pathway=OWN)]
    found = candidates(results, **asked)
    assert found["proteins"][
        ["protein", "novelty", "known_in", "references"]
    ].to_numpy().tolist() == [
        ["D", "screens only", "", "22"],
        ["E", "no reference", "", ""],
        ["C", "published", "", "11"],
        ["B", "known elsewhere", "kegg:1", ""],
        ["A", "this pathway", "lab:P", ""],
    ]
    assert found["interactions"].set_index(["tail", "head"]).novelty["R", "C"] == "published"
    assert "".join(candidates(results, **asked, new_first=False)["proteins"].protein) == "ABCDE"
    assert "".join(candidates(results, **asked, only_new=True)["proteins"].protein) == "DE"


def test_there_may_be_no_new_candidate():
    results = [run("pathlinker", FAN, pathway=OWN, k=1)]
    support = pathloom.support("pathlinker", FAN, ["R"], ["T"], k=1, draws=20)
    found = candidates(results, support=[support], pathway=OWN, only_new=True)
    assert found["proteins"].empty and found["interactions"].empty


def test_without_references_publication_is_not_checked():
    rows = [
        ("R", "A", "two hybrid", 0),
        ("R", "B", "SPIKE regulation=acetylation", 0),
        ("C", "R", "", -1),
    ]
    table = pd.DataFrame(rows, columns=["tail", "head", "evidence", "sign"]).assign(publications="")
    literature = Literature(interactomes={"lab": table}, gene_sets={"S": ["R", "D"], "U": ["E"]})
    found = candidates([run("pathlinker", FAN, ["R"], ["T"])], literature=literature)["proteins"]
    assert dict(zip(found.protein, found.known_in, strict=True)) == {
        "A": "",
        "E": "",
        "B": "SPIKE",
        "C": "lab",
        "D": "S",
    }
    assert found.reason[0].endswith("publication was not checked.")


def test_what_was_refuted_comes_last_until_its_author_takes_it_back():
    results = [run("pathlinker", FAN, ["R"], ["T"])]
    refuted = ("A", "", "refuted", "x", "HeLa")
    found = candidates(results, observations=seen(refuted, ("T", "B", "refuted", "y", "")))
    assert "".join(found["proteins"].protein) == "BCDEA"
    assert found["proteins"].reason.iloc[-1].endswith("At the bench: refuted by x (HeLa).")
    last = found["interactions"][-3:]
    assert set(last["tail"] + last["head"]) == {"RA", "AT", "BT"}
    for later, standing in [
        (("inconclusive", "x", "hela"), "inconclusive"),
        (("inconclusive", "y", "HeLa"), "refuted"),
        (("confirmed", "x", "HEK293"), "conflicting"),
    ]:
        assert standings(seen(refuted, ("A", "", *later))).observed.tolist() == [standing]


@pytest.mark.parametrize("seed", range(5))
def test_lost_targets_agree_with_networkx(seed):
    random = np.random.default_rng(seed)
    ends = random.choice(list("RSABCDEFTU"), (16, 2))
    edges = pd.DataFrame(ends, columns=["tail", "head"]).assign(directed=random.random(16) < 0.6)
    result = replace(
        run("pathlinker", FAN, ["R"], ["T"]), edges=edges, sources=[*"RS"], targets=[*"TU"]
    )
    graph = nx.DiGraph([*ends, *ends[~edges.directed][:, ::-1]])
    graph.add_edges_from(["*R", "*S"])

    def reached(nodes=(), arcs=()):
        return nx.descendants(nx.restricted_view(graph, nodes, arcs), "*") & {*"TU"}

    lost_without = Dependence(result).lost_without
    for protein in "ABCDEF":
        assert lost_without([protein]) == sorted(reached() - reached([protein]))
    for tail, head in ends:
        rest = reached(arcs=[(tail, head), (head, tail)])
        assert lost_without([tail, head]) == sorted(reached() - rest)


@pytest.mark.parametrize(
    ("method", "parameters", "reason"),
    [
        ("pathlinker", {"k": 2}, "with k=40 it ranks 4 of 5"),
        ("praug-pathlinker", {"k": 2}, "with k=40 it ranks 4 of 5"),
        ("weave", {"top": 2}, "falls past the cut"),
        ("rwr", {"tau": 0.1, "min_edges": 0}, "with tau=1 it ranks 4 of 5"),
        ("cascade", {"size": 1}, "it ranks 4 of 5"),
        ("shortest-paths", {}, "the result reaches T without it, at a cost of 0.09151"),
        ("pcsf", {"prize": 50, "g": -9}, "the result reaches T without it"),
    ],
)
def test_every_method_gives_a_reason_for_an_absence(method, parameters, reason):
    assert reason in explain(FAN, run(method, FAN, ["R"], ["T"], **parameters), "D")[0][0]


def test_the_inputs_alone_score_nothing():
    found = run("pathlinker", FAN, pathway=OWN, k=1)
    inputs = replace(found, edges=found.edges[:0], proteins=found.proteins.query("protein != 'A'"))
    scores = evaluate(FAN, [Entry("inputs", OWN, inputs), Entry("path", OWN, found)])["scores"]
    columns = ["fmax", "positives", "coverage"]
    assert scores.query("level == 'proteins'")[columns].to_numpy().tolist() == [
        [0, 1, 1],
        [1, 1, 1],
    ]


def test_a_list_is_a_truth_and_a_score_on_knowledge_is_no_prediction():
    plain = run("pathlinker", FAN, ["R"], ["T"], k=3)
    read = replace(plain, provenance={"knowledge": ["gene_sets"]})
    truth = ["A", "C", "R", "ELSEWHERE"]
    scores = evaluate(FAN, [Entry("plain", truth, plain), Entry("read", truth, read)])["scores"]
    columns = ["level", "fmax_all", "recall_all", "is_prediction", "knowledge"]
    assert scores[columns].to_numpy().tolist() == [
        ["proteins", 0.8, 1, True, ""],
        ["proteins", 0.8, 1, False, "gene sets"],
    ]


def test_a_model_that_learned_the_pathway_says_so_in_all_that_is_made_of_its_result():
    result = run("pathlinker", FAN, ["R"], ["T"])
    result.provenance["trained_on"] = {"copy:P": fingerprint(OWN)}
    mark_learned(result, None, [replace(OWN, receptors=("X",), regulators=("Y",))])
    assert not any("learned" in note for note in result.notes)
    mark_learned(result, None, [OWN])
    note = result.notes[0]
    assert note.startswith("The model learned from lab:P itself")
    assert note in result.export("methods").decode()
    assert note in pathloom.consensus([result]).notes
    assert note in pathloom.compare(result, result)[0]
    assert note in explain(FAN, result, "A")[0]
    assert not evaluate(FAN, [Entry("", ["A"], result)])["scores"].is_prediction.any()


def test_a_spreadsheet_of_observations_is_read_by_its_titles(tmp_path):
    file = tmp_path / "bench.csv"
    file.write_text(
        "Round 2\n\nProtein;Symbol;Call;Assay\nP62993;GRB2;REFUTED;co-IP\n;;;\nQ07889;SOS1;;\n"
    )
    with pytest.raises(InputError, match="--column outcome=TITLE"):
        pathloom.read_observations(file)
    table, report = pathloom.read_observations(file, columns={"outcome": "call"})
    assert table.to_numpy().tolist() == [["P62993", "", "refuted", "", "co-IP", "", "", ""]]
    assert report.counts["rows without an outcome left out"] == 1
    with pytest.raises(InputError, match=r"line 4: 'co-IP' .* is no outcome"):
        pathloom.read_observations(file, columns={"outcome": 4})
