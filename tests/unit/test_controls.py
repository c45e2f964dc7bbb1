import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import Network
from pathloom.kernels.signed_walks import StrongestRoutes
from tests.unit.geometry import faults_on_a_slide

SIGNS = ["R>A", "A>B", "B>T", "P|B", "K|P", "Q>C", "C>T", "T>AFTER", "T>OTHER"]


def signed(arcs=SIGNS):
    rows = [(*arc.replace("|", ">").split(">"), 0.9, 1 if ">" in arc else -1) for arc in arcs]
    return Network.from_arcs(rows)


def run(**given):
    pairs = [arc.replace("|", ">").split(">") for arc in [*SIGNS, "P>MATE", "B>GENE"]]
    network = Network.from_arcs([(*pair, 0.9) for pair in pairs], directed=False)
    given = {"targets": ["T"], "signed_network": signed()} | given
    return pathloom.run("controls", network, **given)


def test_directions_multiply_along_routes():
    found = run().proteins.set_index("protein")
    assert found["knock_out"][["B", "A", "P", "K"]].tolist() == [-1, -1, 1, -1]
    assert found.loc["K", "route"] == "K ⊣ P ⊣ B → T"
    assert found.loc["B", "rank"] < found.loc["A", "rank"]


def test_a_partner_with_no_signed_step_is_inferred():
    result = run()
    mate = result.proteins.set_index("protein").loc["MATE"]
    assert mate[["basis", "knock_out", "route"]].tolist() == ["inferred", 1, "MATE — P ⊣ B → T"]
    assert result.edges.query("tail == 'MATE'")[["directed", "sign"]].values.tolist() == [
        [False, 0]
    ]
    assert faults_on_a_slide(result) == []


def test_a_stimulus_chooses_its_branch():
    for source, on, off in (("R", "B", "C"), ("Q", "C", "B")):
        ranks = run(sources=[source]).extras["screen"].set_index("protein")["rank"]
        assert ranks[on] < ranks[off]


def test_top_counts_only_proposals():
    result = run(top=1, sources=["R"])
    assert (result.proteins["role"] == "intermediate").sum() == 1
    assert {*result.edges["tail"], *result.edges["head"]} <= set(result.proteins["protein"])


def test_a_gene_that_acts_on_nothing_is_read_by_its_expression():
    pairs = pd.DataFrame({"regulator": ["T"], "target": ["GENE"], "weight": [-1]})
    result = run(targets=["GENE"], regulons=pathloom.Regulons.from_table(pairs))
    assert result.details["readout"] == "expression"
    assert result.proteins.set_index("protein")["knock_out"][["T", "P"]].tolist() == [1, -1]
    assert result.edges.query("head == 'GENE' and sign != 0")["transcriptional"].tolist() == [True]


def test_a_readout_that_nothing_controls_says_so():
    assert any("Nothing is known" in note for note in run(readout="expression").notes)


def test_compounds_name_their_other_targets_in_the_result():
    pairs = [("broad", "B", -1, False), ("broad", "A", -1, False), ("narrow", "B", -1, True)]
    table = pd.DataFrame(pairs, columns=["compound", "target", "effect", "selective"])
    found = run(compounds=pathloom.Compounds.from_table(table)).proteins.set_index("protein")
    assert found.loc["B", "compounds"] == "narrow; broad (also A)"


def test_a_network_without_signs_is_refused():
    with pytest.raises(pathloom.InputError, match="activations and inhibitions"):
        run(signed_network=None)


@pytest.mark.parametrize("seed", range(10))
def test_strongest_routes_against_every_path(seed):
    random = np.random.default_rng(seed)
    tails, heads = np.array([pair for pair in np.ndindex(7, 7) if pair[0] < pair[1]]).T
    weights = random.uniform(-1, 1, len(tails)) * (random.random(len(tails)) < 0.5)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(zip(tails, heads, weights, strict=True))
    routes = StrongestRoutes(tails, heads, weights, np.eye(7)[0])
    for end in range(1, 7):
        paths = nx.all_simple_edge_paths(graph, 0, end)
        products = np.array([np.prod([graph.edges[e]["weight"] for e in path]) for path in paths])
        for sign in (1, -1):
            arcs = routes.arcs_to(end, sign)
            found = 0 if arcs is None else weights[arcs].prod() * sign
            assert found == pytest.approx((products * sign).max(initial=0))
