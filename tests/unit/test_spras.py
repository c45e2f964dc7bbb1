"""The overview of many runs, and SPRAS's configuration files."""

import io
import os
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.decomposition import PCA

from pathloom import InputError, LimitError, draw_overview, overview, run, run_spras
from tests.unit.small_graphs import edge_list
from tests.unit.test_published_routes import mixed_problem

EDGES = "R|K1|0.9|U\nK1|NA|0.8|U\nNA|T1|0.9|D\nR|K2|0.6|U\nK2|T1|0.6|U\nK2|T2|0.7|U\nT2|X|0.9|U\n"
NODES = "NODEID|prize|targets|active|dummy\nR|3||true|true\nT1|4.5|True|true|\nT2||TRUE||\nZ|1|||\n"
ALGORITHMS = """
  - {name: pathlinker, include: true, runs: {a: {k: "range(1, 3)"}, b: {k: [2, 100]}}}
  - name: omicsintegrator1
    include: true
    runs: {a: {b: 5, w: 1, d: 10, g: 1e-3, dummy_mode: file}}
  - {name: omicsintegrator2, include: true, runs: {a: {g: -9, w: "np.linspace(0, 5, 2)"}}}
  - {name: meo, include: true, runs: {a: {max_path_length: 3, local_search: true}}}
  - {name: mincostflow, params: {include: true, run1: {flow: 3, capacity: 1}}}
  - {name: allpairs, include: true}
  - {name: bowtiebuilder, include: true}
  - {name: responsenet, include: true}
  - {name: domino, include: true}
  - {name: diamond, include: true, runs: {a: {n: 1}}}
  - {name: rwr, include: true, runs: {a: {alpha: [0.85], threshold: [3, 100]}}}
  - {name: strwr, include: true, runs: {a: {threshold: 4}}}
  - {name: capdsd, include: true}
  - {name: tps, include: false}
"""
REST = """
containers: {framework: docker}
datasets:
  - {label: toy, node_files: [nodes.txt, sources.txt], edge_files: [edges.txt], data_dir: input}
gold_standards:
  - {label: known, node_files: [known.txt], data_dir: input, dataset_labels: [toy]}
reconstruction_settings: {locations: {reconstruction_dir: results}}
analysis: {summary: {include: true}, evaluation: {include: true}, ml: {include: %s, kde: true}}
"""


def write_project(folder, algorithms=ALGORITHMS, ml="false", nodes=NODES):
    files = {"edges": EDGES, "nodes": nodes, "sources": "R\n", "known": "NODEID\nR\nK1\nX\nY\n"}
    for name in ("input", "config"):
        (folder / name).mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "input" / f"{name}.txt").write_text(text.replace("|", "\t"))
    (folder / "config/config.yaml").write_text(f"algorithms: {algorithms}{REST % ml}")
    return folder / "config/config.yaml"


def read(path, **options):
    return pd.read_table(path, keep_default_na=False, **options)


@pytest.mark.parametrize(
    ("how", "metric"), [("ward", "euclidean"), ("average", "cosine"), ("single", "manhattan")]
)
def test_an_overview_agrees_with_networkx_scikit_learn_and_scipy(how, metric):
    network, sources, targets = mixed_problem(5, 20, 45)
    results = {f"k={k}": run("pathlinker", network, sources, targets, k=k) for k in (1, 4, 9, 30)}
    results |= {name: run(name, network, sources, targets) for name in ("meo", "tiedie", "ilp")}
    tables = overview(results, linkage=how, metric=metric)
    graphs = {name: nx.Graph(edge_list(result)) for name, result in results.items()}
    for row, graph in zip(tables["summary"].itertuples(), graphs.values(), strict=True):
        pieces = [graph.subgraph(each) for each in nx.connected_components(graph)]
        assert (row.interactions, row.pieces) == (graph.number_of_edges(), len(pieces))
        assert (row.density, row.diameter) == (nx.density(graph), max(map(nx.diameter, pieces)))
        assert row.mean_path == pytest.approx(
            np.mean([*map(nx.average_shortest_path_length, pieces)])
        )
    held = [set(map(frozenset, graph.edges)) for graph in graphs.values()]
    jaccard = [len(one & other) / len(one | other) for one, other in combinations(held, 2)]
    assert tables["overlap"]["jaccard"].tolist() == pytest.approx(jaccard)
    vectors = np.array([[pair in own for pair in set().union(*held)] for own in held], float)
    pca = PCA(2)
    places = np.abs(pca.fit_transform(vectors))
    assert tables["pca"][["PC1", "PC2"]].abs().to_numpy() == pytest.approx(places, abs=1e-8)
    assert tables["variance"]["share"].to_numpy() == pytest.approx(pca.explained_variance_ratio_)
    merges = linkage(vectors, how, metric.replace("manhattan", "cityblock"))
    assert tables["tree"]["distance"].to_numpy() == pytest.approx(merges[:, 2])


def test_an_overview_takes_empty_and_equal_runs():
    network, sources, targets = mixed_problem(5, 20, 45)
    empty = run("responsenet", network, sources, targets, gamma=0)
    tables = overview({"one": empty, "$other$": empty})
    assert tables["summary"]["interactions"].tolist() == [0, 0]
    assert not tables["pca"][["PC1", "PC2"]].to_numpy().any()
    draw_overview(tables).savefig(io.BytesIO(), dpi=30)
    with pytest.raises(InputError, match="only one run"):
        draw_overview(overview({"one": empty}))


def test_a_configuration_runs_and_writes_the_folders_of_spras(tmp_path):
    runs, folder = run_spras(write_project(tmp_path, ml="true")), tmp_path / "results"
    assert runs.folder == folder and len(runs.summary) == 16
    pathways = {name: read(folder / name / "pathway.txt") for name in runs.results["toy"]}
    # The manual of SPRAS shows these names for the same parameters.
    assert {"toy-pathlinker-params-VQL7BDZ", "toy-rwr-params-GGZCZBU"} <= pathways.keys()
    assert (folder / "logs/parameters-pathlinker-params-VQL7BDZ.yaml").read_text() == "k: 100\n"

    def rows(algorithm):
        table = next(table for name, table in pathways.items() if f"-{algorithm}-" in name)
        return set(table["Node1"] + " " + table["Node2"] + " " + table["Direction"])

    assert rows("pathlinker") == rows("omicsintegrator1") == {"K1 R U", "K1 NA U", "NA T1 D"}
    assert {"R K1 D", "K1 NA D", "R K2 D"} <= rows("meo")
    graph = nx.DiGraph(line.split("|")[:2] for line in EDGES.split())
    graph.add_edges_from([(b, a) for a, b in graph.edges if (a, b) != ("NA", "T1")])
    shares = nx.pagerank(graph, personalization=dict.fromkeys(["R", "T1", "T2"], 1))
    walk = next(each for each in runs.results["toy"].values() if each.method == "spras-rwr")
    assert walk.proteins["protein"].tolist() == sorted(shares, key=shares.get, reverse=True)[:3]

    first = read(folder / "toy-pathway-summary.txt").iloc[0]
    assert first[["Number of nodes", "Max diameter", "Nodes in targets"]].tolist() == [4, 3, 1]
    scores = read(folder / "toy-known-eval/pr-per-pathway-nodes.txt")
    assert scores.iloc[0].tolist() == [first["Name"], 0.5, 0.5]
    assert read(folder / "toy-ml/jaccard-matrix.txt", index_col=0).shape == (16, 16)
    assert (folder / "toy-ml/pca.png").read_bytes().startswith(b"\x89PNG")
    notes = (folder / "pathloom-notes.txt").read_text()
    for named in ("capdsd was not run", "no effect: d, g", "kde", "containers", "nodes.txt: Z"):
        assert named in notes and any(named in note for note in runs.notes)
    assert "tps" not in notes


def test_the_results_of_spras_itself_are_not_overwritten(tmp_path):
    file = write_project(tmp_path, "[{name: pathlinker, include: true}]")
    theirs = tmp_path / "results/toy-pathlinker-params-VQL7BDZ/pathway.txt"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    with pytest.raises(InputError, match="did not write"):
        run_spras(file)
    assert run_spras(file, write=False).folder is None and theirs.read_text() == "theirs"
    run_spras(file, force=True)
    assert run_spras(file).folder and theirs.read_text().startswith("Node1")


def test_a_node_file_from_a_spreadsheet_reads_as_a_clean_one(tmp_path):
    forest = "[{name: omicsintegrator2, include: true, runs: {a: {g: -9}}}]"
    saved = "My prizes\n\n" + NODES.replace("|", ";").replace(".", ",").replace("prize", "Prize")
    objectives = [
        result.objective
        for nodes in (NODES, saved)
        for result in run_spras(write_project(tmp_path, forest, nodes=nodes), write=False)
        .results["toy"]
        .values()
    ]
    assert objectives == pytest.approx([6.8, 6.8], abs=1e-6)


def grid(value):
    return {"algorithms": f"[{{name: pathlinker, include: true, runs: {{a: {{k: {value}}}}}}}]"}


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (grid('"print(1)"'), InputError, "k should be of the type int"),
        (grid('"range(1, 5, 0)"'), InputError, "k should be of the type int"),
        (grid("[]"), InputError, "k should be of the type int"),
        (grid('"range(1000000000000)"'), LimitError, "over 1,000 runs"),
        (grid("-1"), InputError, "Nothing in .* could be run.*k=-1"),
        ({"algorithms": "[{name: pathlinker}]"}, InputError, "algorithms.0.include"),
        ({"algorithms": "[oops"}, InputError, "not valid YAML"),
        ({"ml": "true, metric: cosine"}, InputError, "needs metric=euclidean"),
        ({"nodes": "NODEID|prize\nR|high\n"}, InputError, "'high' in column 'prize'"),
        ({"nodes": "gene|prize\nR|1\n"}, InputError, "NODEID"),
        (grid(1) | {"nodes": "NODEID|prize\nR|1\n"}, InputError, "no protein .* 'targets'"),
    ],
)
def test_a_bad_configuration_is_explained_and_writes_nothing(tmp_path, change, error, message):
    with pytest.raises(error, match=message):
        run_spras(write_project(tmp_path, **change))
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("docker", "2020-13-45", "not valid YAML: month"),
        ("docker", "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("docker", "9" * 5000, "not valid YAML"),
        ("edges.txt", '"edges\\0.txt"', "no NUL"),
        ("edges.txt", "e" * 300, "at most 255 bytes"),
        ("results", '"a\\0"', "no NUL"),
        ("results", "input/loop", "Cannot write into"),
        ("edges.txt", "loop", "not here"),
        ("known.txt", "loop", "no ordinary file"),
        ("sources.txt", "pipe", "no ordinary file"),
        ("edges.txt", "pipe", "no ordinary file"),
    ],
    ids=lambda text: text[:20],
)
def test_impossible_text_and_files_are_refused(tmp_path, old, new, message):
    file = write_project(tmp_path, "[{name: pathlinker, include: true}]")
    file.write_text(file.read_text().replace(old, new))
    (tmp_path / "input/loop").symlink_to("loop")
    os.mkfifo(tmp_path / "input/pipe")
    with pytest.raises(InputError, match=message):
        run_spras(file)
    for name in ("loop", "pipe"):
        with pytest.raises(InputError, match=r"Cannot read|not an ordinary file"):
            run_spras(tmp_path / "input" / name)
