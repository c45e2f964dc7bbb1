import csv
import json
import subprocess
import sys
from io import BytesIO, StringIO
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

import pathloom
from pathloom import InputError
from pathloom.drawing import EDGE_STYLES, layout
from pathloom.errors import LimitError
from pathloom.formats.cells import inert
from pathloom.formats.citation import methods_paragraph
from pathloom.formats.exports import EXPORTS, export, format_for, table_to_tsv, tables_to_xlsx
from tests.unit.results import AWKWARD, along, annotated, empty, random_result


def tsv_rows(content):
    return list(csv.reader(StringIO(content.decode(), newline=""), delimiter="\t"))


def lines(result, format):
    return [line.split("\t") for line in export(result, format).decode().splitlines()]


def workbook(content):
    return openpyxl.load_workbook(BytesIO(content))


def cx2_network(result):
    return RawCX2NetworkFactory().get_cx2network(json.loads(export(result, "cx2")))


def arcs(result):
    return list(zip(result.edges["tail"], result.edges["head"], strict=True))


@pytest.mark.parametrize(
    "text", ["=1", "+A1", "-A1", "@x", "-2+3", " =1", "\t=1", '"=1"', "\uff1d1"]
)
def test_a_formula_is_neutralised(text):
    assert inert(text) == "'" + text


@pytest.mark.parametrize("text", ["", "-", "+", "-1", "-1.5e-07", "+.5", "NKX2-1", "0071", "a=b"])
def test_ids_and_numbers_are_left_alone(text):
    assert inert(text) == text


def test_listing_formats_and_datasets_imports_nothing_heavy():
    code = (
        "import sys, pathloom.formats.exports, pathloom.datasets;"
        "print({'pandas', 'numpy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("format", EXPORTS)
def test_every_format_is_found_by_name_repeatable_and_leaves_the_result_alone(format, tmp_path):
    result = annotated()
    path = result.save(tmp_path / f"wnt{EXPORTS[format].suffix}".upper())
    assert format_for(path) == format
    assert path.read_bytes() == export(result, format) != b""
    for name, table in annotated().tables.items():
        pd.testing.assert_frame_equal(result.tables[name], table)


def test_an_empty_result_exports():
    files = {format: export(empty(), format) for format in EXPORTS}
    assert tsv_rows(files["tsv"]) == [["tail", "head", "rank", "score", "directed", "sign"]]
    assert json.loads(files["json"])["edges"] == []
    assert len(nx.read_graphml(BytesIO(files["graphml"]))) == 0
    assert cx2_network(empty()).get_nodes() == {}
    assert workbook(files["xlsx"])["edges"].max_row == 1
    assert b"No route." in files["svg"]
    assert files["png"].startswith(b"\x89PNG")
    assert files["pdf"].startswith(b"%PDF")


def test_mistakes_name_the_remedy(tmp_path):
    with pytest.raises(InputError, match="Did you mean graphml"):
        export(annotated(), "graphm")
    with pytest.raises(InputError, match=r"-paths\.txt"):
        annotated().save(tmp_path / "wnt.txt")
    with pytest.raises(InputError, match="No such file"):
        annotated().save(tmp_path / "missing" / "wnt.tsv")
    assert not list(tmp_path.iterdir())
    assert annotated().save(tmp_path / "wnt.txt", "sif").read_text().startswith("EGFR\t")


def test_tsv_has_symbols_beside_ids_and_exact_numbers():
    result = annotated()
    table = pd.read_csv(BytesIO(export(result, "tsv")), sep="\t", dtype=str)
    assert list(table)[:6] == ["tail", "head", "tail_symbol", "head_symbol", "rank", "score"]
    assert list(map(float, table["score"])) == result.edges["score"].tolist()
    assert lines(result, "tsv")[1] == [
        *["R", "A", "EGFR", "SEPT2", "1", "-0.5"],
        *["True", "1", "pathway", "binding", "1|22", "0"],
    ]


def test_any_table_becomes_cells():
    table = pd.DataFrame(
        {
            "=name": ["=1", None],
            "mixed": [-1, "-x"],
            "nested": [{"k": [1]}, [["a", "b"], None]],
            "array": [np.array([1, 2]), np.array([], int)],
            "when": pd.to_datetime(["2020-01-02", None]),
            "big": [2**62, 1],
            "float": [np.inf, np.nan],
        }
    )
    first = ["-1", '{"k": [1]}', "1|2", "2020-01-02 00:00:00", str(2**62), "inf"]
    assert tsv_rows(table_to_tsv(table)) == [
        ["'=name", *list(table)[1:]],
        ["'=1", *first],
        ["", "'-x", "a|b|", "", "", "1", ""],
    ]
    assert list(workbook(tables_to_xlsx({"t": table}))["t"].values)[1] == ("=1", *first)


def test_workbook_holds_every_table():
    result = annotated()
    sheets = pd.read_excel(BytesIO(export(result, "xlsx")), sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["edges", "proteins", "paths", "methods"]
    assert sheets["edges"]["score"].tolist() == result.edges["score"].tolist()
    assert sheets["paths"].iloc[0].tolist() == [1, 1.0, "EGFR|SEPT2|B|T", "R|A|B|T"]
    assert sheets["methods"].iloc[0, 0] == methods_paragraph(result)


def test_workbook_keeps_within_excels_limits():
    wide = pd.DataFrame([range(60)])
    long = pd.DataFrame({"a": ["x" * 40_000], "b": [True]})
    book = workbook(tables_to_xlsx({"a/b": wide, "A:B": long, "<&>" * 20: pd.DataFrame()}))
    assert book.sheetnames == ["a b", "A B 2", ("<&>" * 20)[:31]]
    assert book["a b"]["BH2"].value == 59
    text, flag = list(book["A B 2"].values)[1]
    assert (len(text), text[-5:]) == (32_767, "[cut]")
    assert flag is True
    assert len(workbook(tables_to_xlsx({})).sheetnames) == 1
    with pytest.raises(LimitError, match="TSV"):
        tables_to_xlsx({"tall": pd.DataFrame(index=range(2**20))})


def test_json_rebuilds_the_result():
    result = along([["R", "A", "T"], ["R", "T"]])
    result.provenance = {"job": "j1"}
    document = json.loads(export(result, "json"))
    assert document.pop("methods_paragraph") == methods_paragraph(result)
    for name, table in result.tables.items():
        assert document.pop(name) == table.to_dict("records")
    assert document == {**result.summary, "extras": {}}


@pytest.mark.parametrize("result", [random_result(1, 40, 200), along([AWKWARD])])
def test_graphml_reads_back_equal(result):
    graph, expected = nx.read_graphml(BytesIO(export(result, "graphml"))), result.to_networkx()
    assert graph.is_directed()
    assert dict(graph.nodes.items()) == dict(expected.nodes.items())
    assert dict(graph.edges.items()) == dict(expected.edges.items())


def test_graphml_types_its_attributes_and_leaves_gaps_out():
    result = annotated()
    result.edges.loc[0, "evidence"] = "bell\x07"
    result.edges.loc[0, "score"] = -np.inf
    graph = nx.read_graphml(BytesIO(export(result, "graphml")))
    first = graph.edges["R", "A"]
    assert (first["publications"], first["evidence"]) == ("1|22", r"bell\x07")
    assert (first.get("score"), first["directed"]) == (None, True)
    assert graph.edges["A", "B"]["sign"] == -1
    assert not {"sign", "publications", "tail_symbol"} & graph.edges["B", "T"].keys()


@pytest.mark.parametrize("result", [random_result(2, 40, 200), along([AWKWARD])])
def test_cx2_reads_back_equal(result):
    network, expected = cx2_network(result), result.to_networkx()
    nodes = {number: node["v"] for number, node in network.get_nodes().items()}
    ids = {number: node["represents"] for number, node in nodes.items()}
    proteins = {ids[n]: {"rank": node["rank"], "role": node["role"]} for n, node in nodes.items()}
    assert proteins == dict(expected.nodes.items())
    edges = {(ids[each["s"]], ids[each["t"]]): each["v"] for each in network.get_edges().values()}
    edges = {arc: {k: v for k, v in row.items() if k.islower()} for arc, row in edges.items()}
    assert {each.pop("interaction") for each in edges.values()} == {"signals-to"}
    assert edges == dict(expected.edges.items())
    assert "<script>" not in network.get_network_attributes()["description"]


def test_cx2_has_the_layout_and_a_style_on_declared_attributes():
    result = annotated()
    network = cx2_network(result)
    drawn = {node.id: node for node in layout(result).nodes}
    for node in network.get_nodes().values():
        same = drawn[node["v"]["represents"]]
        assert (node["v"]["name"], node["x"], node["y"]) == (same.label, same.x * 1.5, same.y * 1.5)
    assert network.get_edges()[0]["v"]["publications"] == ["1", "22"]

    head, *middle, status = json.loads(export(result, "cx2"))
    aspects = {name: aspect for each in middle for name, aspect in each.items()}
    assert head["CXVersion"] == "2.0"
    assert status["status"][0]["success"]
    counts = {each["name"]: each["elementCount"] for each in aspects.pop("metaData")}
    assert counts == {name: len(aspect) for name, aspect in aspects.items()}
    style, declared = aspects["visualProperties"][0], aspects["attributeDeclarations"][0]
    for kind in ("node", "edge"):
        for mapping in style[f"{kind}Mapping"].values():
            definition = mapping["definition"]
            assert declared[f"{kind}s"][definition["attribute"]]["d"] == definition["type"]
    assert aspects["edges"][0]["v"]["EDGE_LINE_COLOR"] == EDGE_STYLES["pathway"].colour


@pytest.mark.parametrize("format", ["tsv", "graphml", "cx2", "sif"])
def test_pathloom_reads_its_own_exports(format, tmp_path):
    result = random_result(3, 30, 80)
    network = pathloom.read_network(result.save(tmp_path / f"result.{format}"), directed=True)
    assert set(network.to_networkx().edges) == set(arcs(result))


def test_sif_and_spras_tell_directed_from_undirected():
    result = annotated()
    assert lines(result, "sif")[:2] == [["EGFR", "activates", "SEPT2"], ["SEPT2", "pp", "B"]]
    assert [" ".join(row) for row in lines(result, "spras")] == [
        *["Node1 Node2 Rank Direction", "R A 1 D", "A B 1 U", "B T 1 D"],
        *["R B 2 D", "A T 2 U", "R T 2 D"],
    ]


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx", "graphml", "cx2", "sif"])
def test_signs_and_directions_read_back(format, tmp_path):
    network = pathloom.Network.from_arcs(
        [("A", "B", 1), ("B", "C", 1), ("C", "D", 1), ("D", "E", 1)]
    )
    result = pathloom.run("pathlinker", network, "A", "E")
    stated = {"directed": [True, True, False, True], "sign": [1, -1, 0, 0]}
    result.edges = result.edges.assign(**stated)
    table = pathloom.read_network(result.save(tmp_path / f"result.{format}")).interactions
    assert table[list(stated)].to_dict("list") == stated
    assert table["tail"].tolist() == list("ABCD")


def test_cx2_has_the_figures_marks_and_no_export_settles_a_disputed_sign():
    result = along([list("ABCDEF")])
    result.edges = result.edges.assign(
        directed=[True, True, True, True, False],
        sign=[1, -1, 0, -1, 0],
        disputed=[False, False, False, True, None],
    )
    arrows = [e["v"]["EDGE_TARGET_ARROW_SHAPE"] for e in cx2_network(result).get_edges().values()]
    assert arrows == ["triangle", "tee", "open_delta", "open_diamond", "none"]
    assert lines(result, "sif")[3] == ["D", "signals-to", "E"]
    assert b"Sign disputed" in export(result, "svg")


def test_cx2_keeps_the_modules():
    result = random_result(3, 12, 15)
    result.proteins["module"] = np.arange(len(result.proteins)) % 2 + 1
    result.extras["modules"] = pd.DataFrame({"module": [1, 2], "name": ["repair", "a|b"]})
    network = cx2_network(result)
    fields = network.get_network_attributes()["__Annotations"]
    notes = [dict(pair.split("=", 1) for pair in each.split("|")) for each in fields]
    assert [each["text"] for each in notes[::2]] == ["repair", "a/b"]
    for node in network.get_nodes().values():
        frame = notes[1::2][node["v"]["module"] - 1]
        assert 0 < node["x"] - float(frame["x"]) < float(frame["width"])
        assert 0 < node["y"] - float(frame["y"]) < float(frame["height"])


def test_pathlinker_files_number_tied_paths_and_give_probabilities():
    result = annotated()
    assert lines(result, "pathlinker-paths") == [
        ["#KSP", "path_length", "path"],
        ["1", "1.00000e-01", "R|A|B|T"],
        ["2", "1.00000e-02", "R|B|A|T"],
        ["3", "1.00000e-02", "R|T"],
    ]
    edges = lines(result, "pathlinker-edges")
    assert edges[0] == ["#tail", "head", "KSP index", "path cost"]
    assert edges[-1] == ["R", "T", "3", "1.00000e-02"]
    result.paths = result.paths.iloc[:0]
    assert lines(result, "pathlinker-edges")[1] == ["R", "A", "1", "-5.00000e-01"]


def test_awkward_names_stay_text():
    result = along([AWKWARD])
    result.proteins["symbol"] = result.proteins["protein"]
    safe = [[inert(end).replace("\r", r"\r") for end in arc] for arc in arcs(result)]
    for format in ("tsv", "spras", "pathlinker-edges"):
        assert [row[:2] for row in tsv_rows(export(result, format))[1:]] == safe
    assert [len(row) for row in lines(result, "sif")] == [3] * len(safe)

    content = export(result, "xlsx")
    cells = workbook(content)["proteins"]["B"][1:]
    sheet = pd.read_excel(
        BytesIO(content), "proteins", engine="calamine", keep_default_na=False, dtype=str
    )
    assert sheet["symbol"].tolist() == AWKWARD
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}

    picture = ElementTree.fromstring(export(result, "svg"))
    texts = {each.text for each in picture.iter("{http://www.w3.org/2000/svg}text")}
    assert {r"$\frac{$", "<r>&amp;]]></r>", "a b"} <= texts
    assert not [each for each in picture.iter() if each.tag.endswith("script")]
    assert "<script>" not in result._repr_html_()
