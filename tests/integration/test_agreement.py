"""Every recommended method, with every filter and every analysis, in the library and a lab."""

from types import SimpleNamespace

import pandas as pd
import pytest

import pathloom
from pathloom import example
from pathloom.model.questions import RECOMMENDED
from tests.labs import rows, unique, write

ROUTES = {"sources": ["EGFR"], "targets": ["MYC", "ELK1"]}
QUESTIONS = {
    "cascade": ROUTES,
    "weave": ROUTES,
    "causal": {"sources": {"EGFR": 1}, "targets": {"MYC": 2, "ELK1": 3}},
    "expand": {"proteins": ["EGFR", "SOS1", "SHC1", "RAF1"], "top": 15},
    "controls": {"sources": ["EGFR"], "targets": ["ELK1"], "top": 15},
    "mechanism": {"values": example.CONTRASTS, "contrast": "EGF", "sources": {"EGFR": 1}},
}
# Every filter takes these out. Only the signed network has NEWK, the shortest way to the targets.
UNWANTED = ["GRB2", "NEWK"]
FLOOR = 0.85
FILTERS = {
    "none": {},
    "confidence": {"subgraph": {"min_confidence": FLOOR}},
    "exclusion": {"subgraph": {"exclude": UNWANTED}},
    "location": {"subgraph": {"locations": ["cytoplasm"]}},
    "expression": {"subgraph": {"min_expression": 5, "samples": ["ours*"]}, "expression": "cells"},
    "context": {"context": "liver"},
    "observations": {"use_observations": True},
}
# Each analysis: the fields that take the job, its others, and a table with the columns to compare.
ANALYSES = [
    ("explain", "job", {"protein": "ELK1"}, "routes", ["proteins"]),
    ("explain", "job", {"protein": "GRB2"}, "routes", ["proteins"]),
    ("compare", "first second", {}, "proteins", ["symbol", "first_rank"]),
    ("support", "job", {"draws": 3}, "proteins", ["symbol", "chance"]),
    ("doubt", "job", {"draws": 3}, "proteins", ["symbol", "frequency"]),
    ("doubt", "job", {"draws": 3, "test": "specificity"}, "proteins", ["symbol", "frequency"]),
    ("enrichment", "job", {"gene_sets": "sets", "paths": 0}, "terms", ["term", "p"]),
    ("candidates", "jobs", {"draws": 0}, "proteins", ["symbol", "score"]),
    ("perturb", "job", {"changes": {"SOS1": -1}}, "effects", ["symbol", "effect"]),
    ("consensus", "jobs", {}, "edges", ["tail_symbol", "head_symbol"]),
    ("evaluation", "jobs", {"against": ["SOS1", "HRAS"], "samples": 1}, "scores", ["fmax"]),
]
# A list of hits has no sources or targets to draw at random.
MEANINGLESS = {("expand", "specificity"): "Test support instead"}
OBO = """format-version: 1.2

[Term]
id: GO:0005737
name: cytoplasm
namespace: cellular_component
"""


@pytest.fixture(scope="module")
def both(lab, tmp_path_factory):
    """The same files and observations in a lab and in this process."""
    folder, name = tmp_path_factory.mktemp("agreement"), unique("organism")
    names = pathloom.read_names(example.FOLDER / "names.tsv").symbols
    signed = pd.read_csv(example.SIGNED_NETWORK, sep="\t", comment="#").assign(confidence=0.9)
    arcs = [("EGFR", "NEWK"), ("NEWK", "ELK1"), ("NEWK", "MYC")]
    shortcut = [(*arc, 1, True, 0.8) for arc in arcs]
    signed = pd.concat([signed, pd.DataFrame(shortcut, columns=signed.columns)])
    levels = [(each, 1 if each in UNWANTED else 9) for each in [*names.values(), "NEWK"]]
    matrix = "gene\tours1\tours2\ttheirs1\ttheirs2\ttheirs3\n" + "".join(
        f"{gene}\t{level}\t{level}\t9\t9\t9\n" for gene, level in levels
    )
    atlas = "Gene\tGene name\tliver\n" + "".join(f"-\t{g}\t{9 * (n - 1)}\n" for g, n in levels)
    gaf = "!gaf-version: 2.2\n" + "".join(
        f"UniProtKB\t{id_}\t{symbol}\t\tGO:0005737\tPMID:1\tIDA\t\tC\t\t\tprotein\ttaxon:1\t20200101\tX\n"
        for id_, symbol in names.items()
        if symbol not in UNWANTED
    )
    sets = "MAPK\t\tEGFR\tGRB2\tSOS1\tHRAS\tRAF1\tELK1\nWNT\t\tFZD1\tAXIN1\tGSK3B\tCTNNB1\n"
    loads = [
        ("names", [example.FOLDER / "names.tsv"], {}),
        ("interactome", [example.FOLDER / "interactome.tsv"], {"name": name}),
        (
            "interactome",
            [write(folder, f"{name}-signed.tsv", signed.to_csv(sep="\t", index=False))],
            {},
        ),
        ("regulons", [example.REGULONS], {}),
        ("expression", [write(folder, "cells.tsv", matrix)], {}),
        ("atlas", [write(folder, "atlas.tsv", atlas)], {}),
        ("gene-sets", [write(folder, "sets.gmt", sets)], {}),
        ("go", [write(folder, "go.obo", OBO), write(folder, "go.gaf", gaf)], {}),
    ]
    files = pathloom.Files(pd.DataFrame({"protein": UNWANTED, "outcome": "refuted"}))
    for kind, paths, options in loads:
        for each in (lab, files):
            each.load(kind, *paths, organism=name, **options)
    for protein in UNWANTED:
        lab.observe(protein, "refuted", interactome=name)
    return SimpleNamespace(lab=lab, name=name, knowledge=pathloom.Knowledge(files, name))


def ask(both, method, **more):
    """The job, and the result in this process."""
    request = QUESTIONS[method] | more
    if method == "mechanism":
        job = both.lab.start(method, interactome=both.name, **request)
        return job, pathloom.analyse(method, both.knowledge, **request)
    job = both.lab.submit(method, interactome=both.name, **request)
    return job, pathloom.run(method, both.knowledge, **request)


def test_no_recommended_method_is_left_out():
    assert set(RECOMMENDED) <= QUESTIONS.keys()


@pytest.mark.parametrize("filtered", FILTERS)
@pytest.mark.parametrize("method", QUESTIONS)
def test_the_library_and_the_lab_agree_and_heed_the_filter(both, method, filtered):
    job, result = ask(both, method, **FILTERS[filtered])
    started = []
    for kind, fields, request, *_ in ANALYSES:
        started.append(both.lab.start(kind, **dict.fromkeys(fields.split(), job.id), **request))
    edges = ["tail_symbol", "head_symbol", "sign", "score"]
    assert rows(job.result().edges, *edges) == rows(result.edges, *edges)
    assert len(result.edges)

    def check(table):
        cells = " ".join(table.astype(str).to_numpy().ravel())
        if filtered == "confidence":
            assert "NEWK" not in cells
        elif filtered != "none":
            assert not any(each in cells for each in UNWANTED)

    check(result.edges[edges])
    if filtered == "none":
        assert set(UNWANTED) & set(result.proteins["symbol"])
    if filtered == "confidence":
        weak = both.knowledge.network.interactions.query("confidence < @FLOOR")
        assert not set(rows(weak, "tail", "head")) & set(rows(result.edges, "tail", "head"))
    for (kind, fields, request, table, columns), stored in zip(ANALYSES, started, strict=True):
        own = {**dict.fromkeys(fields.split(), result), **request}
        if reason := MEANINGLESS.get((method, request.get("test"))):
            with pytest.raises(pathloom.InputError, match=reason):
                pathloom.analyse(kind, both.knowledge, **own)
            assert reason in stored.wait().record["error"]
            continue
        here, there = pathloom.analyse(kind, both.knowledge, **own), stored.result()
        assert rows(here.tables[table], *columns) == rows(there.tables[table], *columns), kind
        check(here.tables[table][columns])
        if request.get("protein") == "GRB2" and filtered not in ("none", "confidence"):
            assert "filter removed it" in here.notes[0] and here.notes[0] == there.notes[0]


def test_a_mechanism_is_explained_and_described_by_what_it_read(both):
    inhibited = -pathloom.read_measurements(example.CONTRASTS).values
    job, result = ask(both, "mechanism", values=inhibited, sources={"EGFR": -1})
    for symbol in result.proteins["symbol"]:
        found = both.lab.start("explain", job=job, protein=symbol).result()
        assert len(found["routes"]) and found["routes"]["in_result"].all()
    paragraph = job.export("methods").decode()
    assert f"network was the signed network “{both.name}-signed”" in paragraph
    assert "regulons “regulons”" in paragraph and "EGFR (P00533, inhibited)" in paragraph


def test_noise_reaches_a_method_that_reads_no_weights(both):
    found = pathloom.analyse("doubt", both.knowledge, job=ask(both, "causal")[1], draws=40)
    assert 0 < found["interactions"]["frequency"].min() < 1


@pytest.mark.parametrize(
    ("method", "change", "sentence"),
    [
        ("expand", {"proteins": ["EGFR", "SOS1", "SHC1", "MYC"]}, "has these hits: MYC."),
        ("causal", {"targets": {"MYC": 5, "ELK1": 3}}, "in the second: MYC."),
        ("mechanism", {"contrast": "WNT3A"}, "contrasts is"),
    ],
)
def test_a_comparison_names_the_inputs_that_differ(both, method, change, sentence):
    first, second = (ask(both, method, **each)[0] for each in ({}, change))
    notes = " ".join(both.lab.start("compare", first=first, second=second).result().notes)
    assert sentence in notes and "targets are the same" not in notes


def test_another_members_signed_file_changes_no_job(both, tmp_path):
    job = ask(both, "cascade")[0].wait()
    other = write(tmp_path, "mine.tsv", "source\ttarget\tsign\nEGFR\tMYC\t1\nEGFR\tELK1\t-1\n")
    both.lab.load("interactome", other, name=unique("mine"), organism=both.name)
    assert ask(both, "cascade")[0].id == job.id
    assert sum(job.datasets["kind"] == "interactome") == 2
