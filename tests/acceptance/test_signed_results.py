"""Signs, directions, values and states are the same through every interface."""

import io
import json
import pickle
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

import pathloom
from pathloom.drawing.colours import colour_proteins
from pathloom.formats.exports import EXPORTS
from tests.browsers import Visitor, chromium
from tests.labs import http, rows, unique, write

NETWORK = """source,target,interaction,confidence
R,A,activates,0.9
A,B,inhibits,0.8
B,C,pp,0.7
C,T,signals-to,0.6
"""
EDGES = [("R", "A", True, 1), ("A", "B", True, -1), ("B", "C", False, 0), ("C", "T", True, 0)]
VALUES = {"A": -2.5, "B": 0.5, "T": 4.0}
STATES = [("T", 4.0, 1), ("A", -2.5, -1), ("B", 0.5, 1)]


@pytest.fixture(scope="module")
def network(lab, tmp_path_factory):
    """The file, and the options that name it in the lab."""
    file, name = write(tmp_path_factory.mktemp("signed"), "signed.csv", NETWORK), unique("signed")
    lab.load("interactome", file, name=name, organism=name)
    yield file, name
    lab.delete_dataset("interactome", name, with_jobs=True)


def tables_in(content, format):
    """An export's edges and proteins, as another program reads them."""
    match format:
        case "tsv" | "csv":
            return {"edges": pd.read_csv(io.BytesIO(content), sep=None, engine="python")}
        case "xlsx":
            return pd.read_excel(io.BytesIO(content), ["edges", "proteins"], engine="openpyxl")
        case "json":
            return {name: pd.DataFrame(json.loads(content)[name]) for name in ("edges", "proteins")}
        case "graphml":
            graph = nx.read_graphml(io.BytesIO(content))
            proteins = [{"protein": name, **data} for name, data in graph.nodes(data=True)]
            edges = nx.to_pandas_edgelist(graph, "tail", "head")
            return {"edges": edges, "proteins": pd.DataFrame(proteins)}
        case "cx2":
            read = RawCX2NetworkFactory().get_cx2network(json.loads(content))
            nodes = {key: node["v"] for key, node in read.get_nodes().items()}
            ids = {key: node["represents"] for key, node in nodes.items()}
            edges = [
                {"tail": ids[edge["s"]], "head": ids[edge["t"]], **edge["v"]}
                for edge in read.get_edges().values()
            ]
            proteins = pd.DataFrame(nodes.values()).rename(columns={"represents": "protein"})
            return {"edges": pd.DataFrame(edges), "proteins": proteins}


def assert_holds(found, expected):
    """Every column of a table is in another, with the same values."""
    ordered = (
        table[list(expected)].sort_values(expected.columns[0], ignore_index=True)
        for table in (found, expected)
    )
    pd.testing.assert_frame_equal(*ordered, check_dtype=False)


def test_the_library_the_client_and_the_exports_agree_on_every_column(lab, network):
    file, name = network
    asked = {"sources": pd.Series({"R": 2}), "targets": {"T": -1.5}}
    local = pathloom.run("pathlinker", pathloom.read_network(file), **asked)
    job = lab.submit("pathlinker", interactome=name, **asked)
    remote = job.result()
    assert rows(local.edges, "tail", "head", "directed", "sign") == EDGES
    lists = {"lists": remote.provenance["lists"]}
    assert remote.summary | {"provenance": lists} == local.summary
    for table in local.tables:
        pd.testing.assert_frame_equal(
            remote.tables[table][list(local.tables[table])], local.tables[table]
        )
    for made in (local, job):
        for format in ("tsv", "csv", "xlsx", "json", "graphml", "cx2"):
            for table, found in tables_in(made.export(format), format).items():
                assert_holds(found, local.tables[table])
        sif, spras = (made.export(each).decode().splitlines() for each in ("sif", "spras"))
        assert [line.split()[1] for line in sif] == ["activates", "inhibits", "pp", "signals-to"]
        assert [line[-1] for line in spras[1:]] == list("DDUD")
    cypher = """MATCH (a)-[r:PREDICTED {job: $job}]->(b) RETURN a.id AS tail, b.id AS head,
        r.rank AS rank, r.score AS score, r.directed AS directed, r.sign AS sign,
        r.disputed AS disputed"""
    assert_holds(lab.query(cypher, job=job), local.edges)

    negated = lab.submit("pathlinker", interactome=name, sources={"R": -2}, targets={"T": 1.5})
    assert negated.id != job.id


def test_overlapping_saved_lists_keep_the_strongest_value(lab, network, tmp_path):
    name = network[1]
    for title, text in (("one", "A,-3\nB,1\n"), ("two", "A,2\nB,-4\n")):
        file = write(tmp_path, f"{title}.csv", f"gene,score\n{text}")
        lab.load("list", file, name=title, organism=name)
    for order in (["list:one", "list:two"], ["list:two", "list:one"]):
        result = lab.submit("echo", interactome=name, proteins=order).result()
        assert rows(result.proteins, "protein", "value") == [("B", -4), ("A", -3)]
        assert "furthest from zero" in result.notes[0]


def test_a_plugin_of_one_file_answers_with_states_everywhere(stack, lab, network, tmp_path):
    file, name = network
    program = f"""import pathloom, pickle, sys
result = pathloom.run("echo", pathloom.read_network({str(file)!r}), proteins={VALUES}, model="same")
pickle.dump(result, sys.stdout.buffer)"""
    printed = subprocess.check_output([sys.executable, "-c", program], env=stack.variables)
    local = pickle.loads(printed)
    assert rows(local.proteins, "protein", "value", "state") == STATES
    assert local.edges.empty and not local.notes

    hits = write(tmp_path, "hits.csv", "gene,score\nA,-2.5\nB,0.5\nT,4\n")
    shown = stack.run("run", "echo", "--interactome", name, "--proteins", hits).stdout
    assert_holds(pd.read_csv(io.StringIO(shown), sep="\t"), local.proteins)

    request = {"method": "echo", "interactome": name, "proteins": VALUES}
    answer = http(stack, stack.token).post("/api/jobs", json=request).json()
    assert answer["reused"]
    job = lab.job(answer["id"])
    assert_holds(job.result().proteins, local.proteins)
    opposite = lab.submit("echo", interactome=name, proteins=VALUES, model="opposite")
    assert opposite.result().proteins["state"].tolist() == [-1, 1, -1]

    cypher = """MATCH (:Job {id: $job})-[r:INCLUDES]->(p:Protein)
        RETURN p.id AS protein, r.rank AS rank, r.role AS role,
            r.value AS value, r.state AS state"""
    assert_holds(lab.query(cypher, job=job), local.proteins)

    files = {format: job.export(format) for format in EXPORTS}
    for format in ("tsv", "csv", "xlsx", "json", "graphml", "cx2"):
        assert_holds([*tables_in(files[format], format).values()][-1], local.proteins)
    assert files["sif"].split() == [b"T", b"A", b"B"]
    assert b"Inferred down" in files["svg"]
    assert b"3 proteins" in files["methods"]

    with chromium() as browser:
        visitor = Visitor(browser, stack.url).sign_in(stack.token, f"/jobs/{job.id}")
        visitor.sees("Inferred down")
        fills = visitor.page.locator(".all .node path").evaluate_all(
            "shapes => shapes.map((shape) => shape.getAttribute('fill'))"
        )
        assert fills == colour_proteins(local.proteins).fills
        assert visitor.faults == []
