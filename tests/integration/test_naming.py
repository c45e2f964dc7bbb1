"""Name tables join a protein's spellings in the graph, and what they join parts again."""

import json

import pytest

from tests.labs import CHAIN, exports_of, rows, unique

GRAPH = """
MATCH (p:Protein {organism: $o})-[r]-(other)
RETURN p.id AS id, p.symbol AS symbol, type(r) AS type, properties(r) AS own,
       startNode(r) = p AS leaves, coalesce(other.id, other.name, toString(other.number)) AS other
"""


def graph_of(bench):
    found = bench.bob.query(GRAPH, o=bench.name).to_dict("records")
    return sorted(json.dumps(row, sort_keys=True) for row in found)


def shown(bench, job):
    queries = [bench.bob.query(name, job=job.id).to_csv() for name in ("predictions", "paths")]
    return exports_of(job), queries


@pytest.mark.parametrize(
    "table",
    [
        "uniprot\tsymbol\taliases\nP00001\tA\tB\n",
        "uniprot\tsymbol\tensembl\nP00001\tA\tB\n",
        "uniprot\tsymbol\taliases\nP00001\tGENE\tA B\n",
    ],
)
def test_a_name_table_merges_no_two_proteins_and_leaves_no_trace(bench, table):
    def state():
        (report,) = bench.bob.datasets().set_index("name").loc[[bench.name], "report"]
        today = job.result(today=True).proteins.set_index("protein")["observed_today"]
        return shown(bench, job), report, today["A"], today["B"], len(graph_of(bench))

    bench.load(bench.alice, "pathways", "P.tsv", CHAIN, source="lab")
    job = bench.run(bench.bob, k=3).wait()
    for protein, outcome in (("B", "refuted"), ("A", "confirmed")):
        bench.bob.observe(protein, outcome, job=job)
    before, graph = state(), graph_of(bench)
    bench.load(bench.alice, "names", "names.tsv", table)
    assert state() == before
    symbols = bench.run(bench.alice, k=4).result().proteins.set_index("protein")["symbol"]
    assert (symbols["A"] == symbols["B"]) == ("ensembl" in table)
    bench.run(bench.alice, k=4).delete()
    assert bench.bob.query("MATCH (p {organism: $o})-[r]->(p) RETURN r", o=bench.name).empty
    bench.alice.delete_dataset("names", "names", organism=bench.name)
    assert (state(), graph_of(bench)) == (before, graph)


def test_names_join_the_twins_of_what_was_loaded_before_them(bench):
    second = unique("second")
    by_accession = "#tail\thead\tweight\nP00001\tP00002\t0.7\nP00002\tT\t0.7\n"
    bench.load(bench.alice, "interactome", "m.tsv", by_accession, name=second, directed=True)
    earlier = bench.run(bench.bob).wait()
    before, graph = shown(bench, earlier), graph_of(bench)
    table = "Entry\tStatus\tGene names\n" + "".join(
        f"P0000{number}\treviewed\t{symbol}\n" for number, symbol in enumerate("SAB", 1)
    )
    bench.load(bench.alice, "names", "names.tsv", table)
    later = bench.run(bench.bob, k=3).wait()

    proteins = "MATCH (p:Protein {organism: $o}) RETURN p.id AS id, p.symbol AS symbol ORDER BY id"
    assert rows(bench.bob.query(proteins, o=bench.name), "id", "symbol") == [
        *zip(["P00001", "P00002", "P00003"], "SAB", strict=True),
        ("T", "T"),
        ("U", "U"),
    ]
    between = bench.bob.query(
        "MATCH (:Protein {organism: $o, symbol: 'S'})-[r]->(:Protein {symbol: 'A'}) "
        "RETURN coalesce(r.interactome, r.job) AS origin",
        o=bench.name,
    )
    assert sorted(between["origin"]) == sorted([bench.name, second, earlier.id, later.id])
    assert shown(bench, earlier) == before

    bench.bob.observe(["S", "A"], "refuted", job=later)
    after = shown(bench, later)
    bench.alice.delete_dataset("names", "names", organism=bench.name)
    assert (shown(bench, earlier), shown(bench, later)) == (before, after)
    parted = graph_of(bench)
    assert set(graph) < set(parted)
    assert {json.loads(row)["id"] for row in set(parted) - set(graph)} == set("SABT")
    assert rows(bench.bob.observations(job=later.id), "protein", "partner") == [("A", "S")]
