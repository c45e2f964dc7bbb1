import random
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pathloom import InputError, Network, read_list, run
from pathloom.methods.expand.belonging import Hits
from pathloom.methods.expand.connectivity import _matched_lists
from tests.knowledge import disease_lists, human_knowledge, recall, walk_proposals
from tests.unit.small_graphs import edge_list, random_case


def two_complexes(*more):
    """The complexes A and B, of six proteins each, in a ring of 300 others."""
    ring = [f"X{number}" for number in range(300)]
    pairs = [*zip(ring, np.roll(ring, 1), strict=True), ("A0", "X0"), ("B0", "X150"), *more]
    for name in "AB":
        pairs += combinations([f"{name}{number}" for number in range(6)], 2)
    return Network.from_arcs([(str(a), str(b), 0.9) for a, b in pairs], directed=False)


HITS = ["A0", "A1", "A2", "A3", "B0", "B1", "B2", "X70"]
SETS = {name: [f"{name[0]}{number}" for number in range(6)] for name in ("A complex", "B complex")}


def additions(result):
    return result.proteins.query("role == 'intermediate'")["protein"].tolist()


def test_completes_complexes_and_gives_reasons_and_named_modules():
    result = run("expand", two_complexes(), proteins=HITS, gene_sets=SETS, top=5)
    proteins = result.proteins.set_index("protein")
    assert set(additions(result)) == {"A4", "A5", "B3", "B4", "B5"}
    assert proteins["rank"].tolist() == [1] * 8 + [9, 9, 11, 11, 11]
    assert proteins["reason"]["B4"].startswith("Binds 3 hits: B")
    assert proteins["reason"]["B4"].endswith("Shares “B complex” with 3 hits.")
    assert proteins["reason"]["A1"].endswith("Shares “A complex” with 3 hits.")
    assert proteins["module"].to_dict() == {p: "XAB".index(p[0]) for p in proteins.index}
    modules = result.extras["modules"]
    assert modules[["module", "name", "size", "hits"]].to_numpy().tolist() == [
        [1, "A complex", 6, 4],
        [2, "B complex", 6, 3],
    ]
    assert result.details["connectivity"]["interactions"] == 9
    assert result.provenance["knowledge"] == ["gene_sets"]


def test_a_gene_set_alone_can_bring_in_a_protein():
    sets = {"set": ["X10", "X50", "X90", "X200"]}
    result = run("expand", two_complexes(), proteins=sets["set"][:3], gene_sets=sets, top=1)
    assert result.proteins["reason"].iloc[-1] == "Shares “set” with 3 hits."


def test_stronger_hits_count_for_more_and_keep_their_values():
    for strong, weak in ("AB", "BA"):
        values = {f"{strong}1": -9, f"{strong}2": 8, f"{weak}1": 1, f"{weak}2": 1}
        result = run("expand", two_complexes(), proteins=values, top=3)
        assert {protein[0] for protein in additions(result)} == {strong}
        assert result.proteins.set_index("protein")["value"].dropna().to_dict() == values


def test_the_other_rows_of_a_screen_are_the_background_and_give_additions_their_values(tmp_path):
    changes = {"A0": -3, "A1": -2, "A2": -2, "A3": 2.5, "A4": -0.5} | {
        f"X{n}": 0 for n in range(99)
    }
    rows = (f"{gene},{change},{0.01 if change < -1 else 1}" for gene, change in changes.items())
    (tmp_path / "screen.csv").write_text("\n".join(["gene,logFC,padj", *rows]))
    result = run("expand", two_complexes(), proteins=read_list(tmp_path / "screen.csv"), top=2)
    assert result.proteins.set_index("protein")["value"].to_dict() == dict([*changes.items()][:5])
    assert "These additions changed as much as a hit, but the other way: A3." in result.notes


def test_a_module_is_not_named_after_a_term_that_the_list_is_not_rich_in():
    sets = {f"set {n}": [f"X{n}", f"X{n + 1}"] for n in range(200)}
    sets["A complex"] = [f"A{n}" for n in range(6)]
    result = run("expand", two_complexes(), proteins=["A0", "X10", "X50"], gene_sets=sets, top=10)
    modules = result.extras["modules"]
    assert len(modules) and modules["name"].str.startswith("Around").all()


def test_the_background_limits_the_proposals_and_the_random_lists():
    network, hits = two_complexes(), HITS[:4]
    screened = ["A1", "A2", "A3", "A4"]
    result = run("expand", network, proteins=hits, background=screened)
    assert additions(result) == ["A4"]
    assert result.details["connectivity"]["p"] == 1
    assert "added to it: A0." in result.notes[1]
    wider = run("expand", network, proteins=hits, background=screened, beyond_background=True)
    assert "A5" in additions(wider)
    assert run("expand", network, proteins=hits).details["connectivity"]["p"] < 0.05
    with pytest.raises(InputError, match="no protein besides the hits"):
        run("expand", network, proteins=hits, background=hits)


def test_random_lists_have_distinct_proteins_of_the_hits_degrees_with_equal_chances():
    degrees = np.repeat([1, 2, 50], 40)
    hits = Hits(np.array([0, 1, 2, 100]), np.ones(4), np.arange(120) != 5)
    lists = _matched_lists(degrees, hits, 4000)
    assert (np.sort(degrees[lists]) == [1, 1, 1, 50]).all()
    assert (np.diff(np.sort(lists)) > 0).all()
    counts = np.bincount(lists.ravel())[:40]
    assert counts[5] == 0 and np.delete(counts, 5) == pytest.approx(4000 * 3 / 39, rel=0.25)


def test_lists_of_hubs_are_not_called_connected_for_their_degrees():
    graph = nx.barabasi_albert_graph(1500, 4, seed=0)
    network = Network.from_arcs([(str(a), str(b), 0.9) for a, b in graph.edges], directed=False)
    hubs = [str(protein) for protein in sorted(graph, key=graph.degree)[-300:]]
    lists = (random.Random(seed).sample(hubs, 40) for seed in range(40))
    tests = [run("expand", network, proteins=each, top=0, draws=100).details for each in lists]
    assert sum(test["connectivity"]["p"] < 0.05 for test in tests) <= 5


def test_every_addition_has_a_reason_whatever_the_order_of_the_rows():
    for seed in range(40):
        arcs, hits, _ = random_case(seed, 20)
        one, other = (
            run("expand", Network.from_arcs(rows), proteins=hits, draws=100)
            for rows in (arcs, arcs[::-1])
        )
        pd.testing.assert_frame_equal(one.proteins, other.proteins)
        graph = nx.Graph(arc[:2] for arc in arcs)
        near = {p for hit in hits for p in nx.ego_graph(graph, hit, 2)} - set(hits)
        assert set(additions(one)) == near
        for protein, reason in one.proteins[["protein", "reason"]][len(hits) :].to_numpy():
            bound = len(set(graph[protein]) & set(hits))
            assert reason.startswith(f"Binds {bound} hit" if bound else "Shares partners with")
        assert one.details["connectivity"]["interactions"] == graph.subgraph(hits).size()
        assert all(set(edge) & set(hits) for edge in edge_list(one))


@pytest.mark.long
def test_recalls_far_more_hidden_disease_genes_than_a_random_walk(data):
    network, knowledge = human_knowledge(data)
    known = {name: knowledge[name] for name in ("annotations", "gene_sets")}
    ours, walk = [], []
    for given, hidden in disease_lists(data, network)[1::8]:
        result = run("expand", network, proteins=given, top=100, draws=100, **known)
        ours.append(recall(additions(result), hidden))
        walk.append(recall(walk_proposals(network, given), hidden))
    assert np.mean(ours) >= max(0.23, 1.8 * np.mean(walk))
