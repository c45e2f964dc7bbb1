import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pathloom import Network, read_network, run
from pathloom.model.nodes import NODE_COLUMNS
from tests.knowledge import human_knowledge, textbook_questions
from tests.unit.geometry import faults_on_a_slide
from tests.unit.small_graphs import edge_list, random_case
from tests.wiring import FURTHER_WIRING, read_wiring, textbook_wiring


def chain(text, confidence=0.9, sign=0):
    return [(*pair, confidence, sign) for pair in pairwise(text.split())]


def check_account(result, known):
    """What every account promises. ``known`` has all the arcs that it could have used."""
    sources, targets = set(result.sources), set(result.targets)
    proteins = result.proteins.set_index("protein")
    regulators = set(proteins.index[proteins.get("regulator", [])])
    assert set(edge_list(result)) <= set(known.edges)
    routes = nx.DiGraph(edge for edge in edge_list(result) if edge[0] not in regulators)
    routes.add_nodes_from(sources | targets)
    for graph_side, ends, others, reached in (
        (nx.ancestors, targets, sources, result.reached_targets),
        (nx.descendants, sources, targets, result.reached_sources),
    ):
        possible = {end for end in ends if graph_side(known, end) & others}
        assert {end for end in ends if graph_side(routes, end) & others} == possible
        assert set(reached) == possible
    for protein in set(proteins.index) - sources - targets - regulators:
        assert nx.ancestors(routes, protein) & sources and nx.descendants(routes, protein) & targets
    for protein in regulators:
        assert protein not in routes and nx.descendants(result.to_networkx(), protein) & targets
    for path in result.paths["proteins"]:
        assert path[0] in sources and path[-1] in targets and nx.is_simple_path(routes, path)


@pytest.mark.parametrize("seed", range(0, 150, 50))
def test_every_protein_is_on_a_route_or_regulates_one_and_no_terminal_is_missed(seed):
    for case in range(seed, seed + 50):
        rng = random.Random(case)
        arcs, sources, targets = random_case(case, 25)
        network = Network.from_arcs(arcs)
        stated = [(*rng.sample(list(network.ids), 2), 1, rng.choice([1, -1])) for _ in range(6)]
        signed = Network.from_arcs(stated) if case % 2 else None
        known = network.to_networkx()
        known.add_edges_from(arc[:2] for arc in stated if signed)
        options = {"size": rng.choice([1, 4, 30]), "signed_network": signed}
        result = run("cascade", network, sources, targets, **options)
        check_account(result, known)
        again = run("cascade", Network.from_arcs(arcs[::-1]), sources, targets, **options)
        pd.testing.assert_frame_equal(again.edges, result.edges)


def test_the_stepwise_route_replaces_a_shortcut_unless_their_signs_differ():
    network = Network.from_arcs(chain("R A B T") + chain("A T"))
    for sign, shown in ((1, False), (-1, True)):
        signed = Network.from_arcs(chain("R A B T", 1, 1) + chain("A T", 1, sign))
        result = run("cascade", network, ["R"], ["T"], signed_network=signed)
        assert set(edge_list(result)) >= set(pairwise("RABT"))
        assert (("A", "T") in edge_list(result)) == shown


@pytest.mark.parametrize("sign", [0, 1])
def test_a_long_stepwise_route_replaces_an_arc_from_source_to_target(sign):
    network = Network.from_arcs(chain("R A B T", sign=sign) + chain("R T", sign=sign))
    assert edge_list(run("cascade", network, ["R"], ["T"])) == list(pairwise("RABT"))


def test_an_edge_has_only_the_direction_sign_and_evidence_that_are_stated():
    def table(*rows):
        columns = ["tail", "head", "directed", "sign", "evidence", "publications"]
        rows = pd.DataFrame(rows, columns=columns).assign(confidence=0.9, cost=0.05)
        return Network.from_table(rows, interactions=rows)

    network = table(
        ("A", "R", False, 0, "pull down", ""),
        ("A", "B", False, 0, "two hybrid", "1"),
        ("T", "X", False, 0, "", ""),
    )
    signed = table(
        ("A", "B", True, -1, "SIGNOR", "2"),
        ("B", "A", True, 1, "the other way", "3"),
        ("B", "T", True, 1, "KEGG", ""),
        ("B", "T", True, -1, "SPIKE", ""),
    )
    result = run("cascade", network, ["R"], ["T"], signed_network=signed, size=2)
    assert result.edges.drop(columns=["rank", "score"]).to_numpy().tolist() == [
        ["R", "A", False, 0, False, "interactome", "pull down", ""],
        ["A", "B", True, -1, False, "interactome|signed network", "two hybrid|SIGNOR", "1|2"],
        ["B", "T", True, 0, True, "signed network", "KEGG|SPIKE", ""],
    ]


def test_a_side_input_is_marked_as_a_regulator():
    network = Network.from_arcs(chain("R A T", sign=1) + chain("BRAKE A", sign=-1) + chain("A END"))
    proteins = run("cascade", network, ["R"], ["T"]).proteins.set_index("protein")
    assert proteins["regulator"].to_dict() == {"R": False, "A": False, "T": False, "BRAKE": True}
    assert proteins["reason"]["BRAKE"] == "Inhibits A, which is on a route."


def test_gene_sets_choose_between_equal_routes_and_the_result_says_what_it_used():
    network = Network.from_arcs(chain("R A T") + chain("R B T"))
    for member in "AB":
        result = run("cascade", network, ["R"], ["T"], gene_sets={"set": ["R", member]}, size=1)
        assert result.paths["proteins"].tolist() == [["R", member, "T"]]
        assert result.provenance["knowledge"] == ["gene_sets"]
    foreign = run("cascade", network, ["R"], ["T"], gene_sets={"set": ["x", "y"]})
    assert foreign.provenance["knowledge"] == []
    assert foreign.notes == [
        "This draws on the interactome alone.",
        "Nothing in the gene sets fits this network's proteins.",
    ]


def test_the_signed_network_does_not_bring_back_a_protein_that_was_filtered_out():
    network = Network.from_arcs(chain("R A T") + chain("R B T", 0.2))
    signed = Network.from_arcs(chain("R A T", 1, 1))
    without = network.restrict(~network.mask(["A"]))
    result = run("cascade", without, ["R"], ["T"], signed_network=signed)
    assert edge_list(result) == [("R", "B"), ("B", "T")]


def test_a_reweighted_copy_is_judged_by_its_own_weights():
    network = Network.from_arcs(chain("R A T") + chain("R B T", 0.2))
    known = {"signed_network": Network.from_arcs(chain("A B", 1, 1)), "gene_sets": {"set": "RABT"}}
    for each, best in ((network, "A"), (network.reweighted(1.1 - network.confidence), "B")):
        paths = run("cascade", each, ["R"], ["T"], size=1, **known).paths
        assert paths["proteins"].tolist() == [["R", best, "T"]]
        assert paths["cost"][0] == pytest.approx(-2 * np.log10(0.9))


def test_separate_routes_are_joined_where_the_network_allows_it():
    apart = chain("R A T") + chain("S B U")
    joined = run(
        "cascade", Network.from_arcs(apart + chain("A X Y B", 0.1)), [*"RS"], [*"TU"], size=2
    )
    assert nx.is_weakly_connected(joined.to_networkx())
    assert "took 2 more" in joined.notes[0]
    assert "separate parts" in run("cascade", Network.from_arcs(apart), [*"RS"], [*"TU"]).notes[0]


def with_complex(*arcs, members=("K1", "K2", "K3")):
    """A signed network in which KK is a complex and M a molecule; and an interactome for it."""
    rows = [*arcs, *((member, "KK", 0.5, 1) for member in members)]
    nodes = [
        ("KK", "complex", "The kinase", *["|".join(members)] * 2),
        ("M", "molecule", "cAMP", "", ""),
    ]
    signed = replace(Network.from_arcs(rows), nodes=pd.DataFrame(nodes, columns=NODE_COLUMNS))
    proteins = sorted(set(signed.ids) - {"KK", "M"})
    return Network.from_arcs([(protein, "ELSE", 0.1) for protein in proteins]), signed


def test_a_complex_takes_over_its_members_steps_and_each_member_counts():
    arcs = chain("R M A K1", 1, 1) + chain("KK T", 1, -1) + chain("BRAKE A", 1, -1)
    network, signed = with_complex(*arcs)
    result = run("cascade", network, ["R"], ["T"], signed_network=signed, size=4)
    assert result.paths["proteins"].tolist() == [["R", "M", "A", "KK", "T"]]
    assert result.edges["stated_for"].tolist() == ["", "", "A on K1", ""]
    assert result.proteins[["symbol", "kind", "members"]].to_numpy().tolist()[1:4] == [
        ["cAMP", "molecule", []],
        ["A", "protein", []],
        ["The kinase", "complex", ["K1", "K2", "K3"]],
    ]
    larger = run("cascade", network, ["R"], ["T"], signed_network=signed, size=5)
    assert set(larger.proteins["protein"]) - set(result.proteins["protein"]) == {"BRAKE"}


def test_a_complex_loses_the_members_that_were_filtered_out_and_goes_with_most_of_them():
    network, signed = with_complex(*chain("R KK T", 1, 1))
    for gone, members in ((["K1"], [["K2", "K3"]]), (["K1", "K2"], [])):
        result = run(
            "cascade", network.restrict(~network.mask(gone)), "R", "T", signed_network=signed
        )
        assert [each for each in result.proteins.get("members", []) if each] == members


def test_a_source_that_only_the_signed_network_has_reaches_the_targets():
    network, signed = with_complex(*chain("R M KK T", 1, 1))
    lacking = Network.from_arcs([(p, "ELSE", 0.1) for p in set(network.ids) - {"R", "ELSE"}])
    result = run("cascade", lacking, "R", "T", signed_network=signed)
    assert result.paths["proteins"].tolist() == [["R", "M", "KK", "T"]]


def test_finds_the_textbook_steps_in_one_connected_account(data):
    network, knowledge = human_knowledge(data)
    found = 0
    for question in textbook_questions(data):
        result = run("cascade", network, question.sources, question.targets, **knowledge)
        found += question.steps_in(result)
        assert nx.is_weakly_connected(result.to_networkx())
        assert result.reached_targets == result.targets
        between = result.proteins.query("role == 'intermediate' and kind != 'molecule'")
        shown = {each for row in between.itertuples() for each in row.members or [row.symbol]}
        assert 28 <= len(shown) <= 30
    assert found >= 52


def wiring_of(questions, data):
    network, knowledge = human_knowledge(data)
    results = [run("cascade", network, q.sources, q.targets, **knowledge) for q in questions]
    verdicts = (q.verdicts(result) for q, result in zip(questions, results, strict=True))
    return Counter(verdict for each in verdicts for verdict in each.values()), results


def test_has_the_textbook_wiring(data):
    verdicts, results = wiring_of(textbook_wiring(data), data)
    assert verdicts["holds"] >= 72 and verdicts["wrong"] <= 1
    assert pd.concat(result.edges["disputed"] for result in results).mean() <= 0.1
    assert [fault for result in results for fault in faults_on_a_slide(result)] == []


def test_has_the_wiring_of_questions_that_it_was_not_fitted_to(data):
    verdicts, _ = wiring_of(read_wiring(FURTHER_WIRING), data)
    assert verdicts["holds"] >= 0.8 * verdicts.total()


def test_follows_the_pheromone_pathway_in_a_yeast_interactome_alone(data):
    network = read_network(data / "yeast/scott2006-costs.txt", weights="cost", directed=False)
    result = run("cascade", network, ["YKL178C"], ["YHR084W"])
    check_account(result, network.to_networkx())
    ste4, ste11, ste7, fus3 = "YOR212W", "YLR362W", "YDL159W", "YBL016W"
    assert {ste4, ste11, ste7, fus3} <= set(result.proteins["protein"])
    assert not result.edges["directed"].any()
