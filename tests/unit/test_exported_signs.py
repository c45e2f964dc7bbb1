"""What every export carries: directions, signs, values, states, extras and the order of belief."""

import json
from dataclasses import replace
from io import BytesIO

import networkx as nx
import pandas as pd
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

import pathloom
from pathloom import InputError
from pathloom.drawing import layout
from pathloom.example import FOLDER
from pathloom.formats.exports import EXPORTS
from tests.unit.results import along

EXTRA = [{"protein": "T", "reason": "=no route"}]


def measured():
    result = along([["R", "A", "T"]])
    result.proteins = result.proteins.assign(
        value=result.proteins["protein"].map({"R": 1.0, "T": -2.5}),
        state=result.proteins["protein"].map({"R": 1, "A": 1, "T": -1}),
    )
    result.edges["sign"] = [1, -1]
    result.extras = {"unexplained": pd.DataFrame(EXTRA)}
    return result


def table(result, format="csv", **options):
    return pd.read_csv(BytesIO(result.export(format, **options)))


def sheets(result):
    return pd.read_excel(BytesIO(result.export("xlsx")), sheet_name=None, engine="openpyxl")


def test_an_undirected_file_is_exported_undirected_and_an_inhibition_as_one(tmp_path):
    def export(text, source, target, format):
        (tmp_path / "network.csv").write_text(text)
        network = pathloom.read_network(tmp_path / "network.csv")
        return pathloom.run("pathlinker", network, [source], [target]).export(format).decode()

    plain = export("a,b,weight\nA,B,0.9\nB,C,0.9\n", "C", "A", "spras")
    assert plain == "Node1\tNode2\tRank\tDirection\nB\tC\t1\tU\nA\tB\t1\tU\n"
    signed = "source,interaction,target\nPTEN,inhibits,AKT1\nAKT1,inhibits,FOXO3\n"
    assert export(signed, "PTEN", "FOXO3", "sif") == "PTEN\tinhibits\tAKT1\nAKT1\tinhibits\tFOXO3\n"


def test_values_states_and_extras_reach_every_format_that_can_hold_them():
    result = measured()
    last = table(result).iloc[-1]
    assert last[["sign", "head_value", "head_state", "tail_state"]].tolist() == [-1, -2.5, -1, 1]
    assert table(result, table="unexplained")["reason"].tolist() == ["'=no route"]
    assert sheets(result)["unexplained"].to_dict("records") == EXTRA
    assert json.loads(result.export("json"))["extras"] == {"unexplained": EXTRA}
    graph = nx.read_graphml(BytesIO(result.export("graphml")))
    assert (graph.nodes["T"]["value"], graph.nodes["T"]["state"]) == (-2.5, -1)
    assert json.loads(graph.graph["table_unexplained"]) == EXTRA
    with pytest.raises(InputError, match="These can: json, tsv, csv, xlsx"):
        result.export("sif", table="proteins")


@pytest.mark.parametrize("dropped", [[], ["state"]])
def test_cx2_has_the_figures_colours(dropped):
    result = measured()
    result.proteins = result.proteins.drop(columns=dropped)
    network = RawCX2NetworkFactory().get_cx2network(json.loads(result.export("cx2")))
    style = network.get_visual_properties()
    attribute = style["nodeMapping"]["NODE_BACKGROUND_COLOR"]["definition"]["attribute"]
    fills = {node["v"]["name"]: node["v"][attribute] for node in network.get_nodes().values()}
    assert fills == {node.label: node.colour for node in layout(result).nodes}
    assert fills["R"] != fills["T"]
    assert style["default"]["edge"]["EDGE_TARGET_ARROW_SHAPE"] == "none"
    assert network.get_opaque_aspects()[-1] == {"pathloom_unexplained": EXTRA}


def test_proteins_without_edges_are_exported():
    whole = measured()
    result = replace(whole, edges=whole.edges[:0], paths=whole.paths[:0])
    assert all(result.export(format) for format in EXPORTS)
    assert table(result)["state"].tolist() == [1, 1, -1]
    assert next(iter(sheets(result))) == "proteins"
    assert result.export("sif").split() == [b"R", b"A", b"T"]
    assert len(nx.read_graphml(BytesIO(result.export("graphml")))) == 3


def test_sif_keeps_apart_two_proteins_of_one_gene():
    result = along([["P42771", "Q8N726", "P04637"]])
    symbols = {"P42771": "CDKN2A", "Q8N726": "CDKN2A", "P04637": "TP53"}
    last = result.with_symbols(symbols).export("sif").splitlines()[-1]
    assert last == b"CDKN2A_Q8N726\tsignals-to\tTP53"


def test_a_traversal_is_exported_by_belief_and_with_its_best_routes():
    names = pathloom.read_names(FOLDER / "names.tsv")
    network = pathloom.read_network(FOLDER / "interactome.tsv", names=names)
    result = pathloom.run("praug-pathlinker", network, ["EGFR"], ["ELK1", "MYC"], k=20)
    believed = result.by_belief().edges["rank"].tolist()
    assert believed != sorted(believed)
    book = sheets(result)
    assert table(result)["rank"].tolist() == book["edges"]["rank"].tolist() == believed
    routes = [path.split("|") for path in book["paths"]["symbols"]]
    assert sorted((path[0], path[-1]) for path in routes) == [("EGFR", "ELK1"), ("EGFR", "MYC")]
    graph = result.to_networkx()
    assert all(nx.is_path(graph, path.split("|")) for path in book["paths"]["proteins"])
