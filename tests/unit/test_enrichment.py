import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from pathloom import Files, Knowledge, analyse, example, read_network, run
from pathloom.analysis.enrichment import EnrichmentOptions, enrich
from pathloom.errors import InputError
from pathloom.formats.gaf import read_annotations
from pathloom.formats.obo import read_ontology
from pathloom.kernels.hypergeometric import hypergeometric_tail
from pathloom.model.ontology import Annotations, Ontology
from tests.knowledge import human_knowledge

PHEROMONE = "YKL178C YHR005C YOR212W YLR229C YHL007C YLR362W YDL159W YBL016W YPL049C YHR084W"


def test_tail_equals_scipys_even_far_below_the_mean():
    cases = np.array(
        [[1, 1, 1, 2], [3, 10, 40, 5000], [5, 9000, 8000, 20000], [900, 2000, 4000, 20000]]
    )
    hits, draws, marked, total = cases.T
    truth = hypergeom.sf(hits - 1, total, marked, draws)
    np.testing.assert_allclose(hypergeometric_tail(*cases.T), truth, rtol=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_parent_child_intersection_equals_its_definition(seed):
    random = np.random.default_rng(seed)
    terms, proteins = (
        [f"T{number}" for number in range(25)],
        [f"P{number}" for number in range(150)],
    )
    graph = nx.DiGraph(
        (term, terms[parent])
        for number, term in enumerate(terms[1:], 1)
        for parent in random.integers(number, size=2)
    )
    direct = pd.DataFrame(
        {"protein": random.choice(proteins, 300), "term": random.choice(terms, 300)}
    )
    ontology = Ontology(
        pd.DataFrame({"id": terms, "name": terms, "aspect": "biological_process"}),
        pd.DataFrame(graph.edges, columns=["child", "parent"]).assign(type="is_a"),
        pd.DataFrame(columns=["old", "new"]),
    )
    background = set(proteins[:130])
    groups = {name: set(random.choice(proteins, size)) for name, size in {"a": 8, "b": 90}.items()}
    annotations = Annotations(ontology, direct.assign(symbol="", evidence="IDA"))
    options = EnrichmentOptions(min_terms=99, order="p")
    found = enrich({**groups, "empty": []}, annotations, background, options)

    has = {
        term: background & set(direct.protein[direct.term.isin({term, *nx.ancestors(graph, term)})])
        for term in terms
    }
    for name, group in groups.items():
        truth = {}
        for term in terms:
            family = has[terms[0]].intersection(*(has[parent] for parent in graph[term]))
            if (hits := len(group & has[term])) and family != has[term]:
                truth[term] = hypergeom.sf(
                    hits - 1, len(family), len(has[term]), len(group & family)
                )
        rows = found[found.group == name].set_index("term")
        assert rows.p.to_dict() == pytest.approx(truth)
        assert rows.p.is_monotonic_increasing
        assert rows.adjusted.tolist() == pytest.approx(np.minimum(rows.p * len(truth), 1))
        assert rows.proteins.to_dict() == {term: sorted(group & has[term]) for term in truth}


SETS = pd.DataFrame(
    [(name, "na", protein) for name in ("ABCD", "DEFG", "STU", "YZ") for protein in name],
    columns=["set", "description", "protein"],
)


def test_gene_sets_are_tested_against_the_whole_background():
    found = enrich({"x": "ABCDZ"}, SETS, "ABCDEFGHIJKLMNOPQRST")
    assert found[["name", "hits", "enriched"]].to_numpy().tolist() == [
        ["ABCD", 4, True],
        ["DEFG", 1, False],
    ]
    assert found.adjusted[0] == pytest.approx(3 / 4845)
    assert len(enrich({"x": "ABCD"}, SETS, "ABCDEFGHIJKLM", EnrichmentOptions(min_terms=0))) == 1


def test_specific_terms_lead_and_redundant_ones_follow_with_nothing_lost():
    background = [f"P{number}" for number in range(1000)]
    ranges = {"broad": (0, 200), "first": (0, 15), "nearly first": (1, 22), "second": (30, 42)}
    rows = [(name, "", id_) for name, ends in ranges.items() for id_ in background[slice(*ends)]]
    sets = pd.DataFrame(rows, columns=SETS.columns)
    groups = {
        "x": background[:15] + background[30:40] + background[100:140],
        "y": background[30:40],
    }
    found = enrich(groups, sets, background, symbols={"P30": "EGFR"})
    assert found[["group", "term", "folded_into"]].to_numpy().tolist() == [
        ["x", "first", ""],
        ["x", "second", ""],
        ["x", "broad", ""],
        ["x", "nearly first", "first"],
        ["y", "second", ""],
        ["y", "broad", "second"],
    ]
    assert found["symbols"][1][:2] == ["EGFR", "P31"]
    assert enrich(groups, sets, background, EnrichmentOptions(order="p"))["term"][0] == "broad"


def test_the_proteins_of_a_wnt_reconstruction_are_about_wnt(data, netpath):
    network, knowledge = human_knowledge(data)
    proteins = run("praug-pathlinker", network, pathway=netpath["Wnt"]).proteins["protein"]
    found = enrich({"all": proteins}, knowledge["annotations"], network.ids).set_index("name")
    assert "CTNNB1" in found[:5]["symbols"]["cell-cell signaling by wnt"]
    assert found["folded_into"]["signaling"] in set(found["term"][found["folded_into"] == ""])


@pytest.mark.parametrize("groups", [{}, {"x": []}, {"x": "H"}])
def test_groups_without_terms_give_an_empty_table(groups):
    assert enrich(groups, SETS, "ABCDH").empty


@pytest.mark.parametrize(
    ("group", "background", "cause"), [("a", "abc", "one organism"), ("E", "ABC", "includes them")]
)
def test_ids_that_do_not_meet_are_refused(group, background, cause):
    with pytest.raises(InputError, match=cause):
        enrich({"x": group}, SETS, background)


def test_the_pheromone_path_matches_ontologizer(data, expected):
    ontology, _ = read_ontology(data / "yeast/go-2012.obo.gz")
    annotations, _ = read_annotations(data / "yeast/sgd.gaf.gz", ontology)
    background = read_network(data / "yeast/dip.tsv.gz").ids
    options = EnrichmentOptions(aspect="all", min_terms=1000)
    found = enrich({"path": PHEROMONE.split()}, annotations, background, options).set_index("term")
    theirs = pd.read_csv(expected / "ontologizer-pheromone.tsv", sep="\t", index_col="ID")
    ours = found.loc[theirs.index]
    np.testing.assert_allclose(ours.p, theirs.p, rtol=1e-6)
    # Ontologizer's Bonferroni factor is 370, where the definition here gives 369.
    np.testing.assert_allclose(ours.adjusted, theirs["p.adjusted"], rtol=3e-3)
    counts = ours[["term_size", "hits", "background_family", "group_family"]].to_numpy()
    np.testing.assert_array_equal(counts, theirs.iloc[:, [1, 3, 4, 5]])


@pytest.fixture
def with_a_set(tmp_path):
    (tmp_path / "sets.gmt").write_text("MAPK\t\tEGFR\tGRB2\tSOS1\tRAF1\n")
    files = Files().load("names", example.FOLDER / "names.tsv")
    files.load("interactome", example.FOLDER / "interactome.tsv")
    return Knowledge(files.load("gene-sets", tmp_path / "sets.gmt"))


def test_hits_are_tested_against_their_jobs_background(with_a_set):
    hits, others = ["EGFR", "GRB2", "SOS1"], ["RAF1", "MYC", "AXIN1"]
    result = run("expand", with_a_set, proteins=hits, background=others, top=0)
    (term,) = analyse("enrichment", with_a_set, job=result, gene_sets="sets")["terms"].itertuples()
    assert term.background_family == 6 and term.p == pytest.approx(4 / 20)


def test_a_complex_counts_as_its_members(with_a_set):
    result = run("shortest-paths", with_a_set, ["EGFR"], ["GRB2"])
    box = pd.DataFrame({"protein": ["SIGNOR-C1"], "members": [["SOS1", "RAF1"]]})
    result.proteins = pd.concat([result.proteins.assign(members=[[], []]), box])
    terms = analyse("enrichment", with_a_set, job=result, gene_sets="sets")["terms"]
    assert terms["hits"].tolist() == [4]
