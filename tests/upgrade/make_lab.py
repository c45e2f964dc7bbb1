"""Make a small lab with an earlier release, and write its graph and its answers to one file.

Run it in a checkout of 7f143f3 (schema 1) or f005ac0 (schema 2), with that checkout's Python:

    python - HOME FILE < /path/to/tests/upgrade/make_lab.py

The lab has members, every kind of dataset and every kind of job, in every state. Its data are
the project's own: the example, and small tables that are made up here.
"""

import base64
import gzip
import json
import random
import sys
from pathlib import Path
from tempfile import mkdtemp

import neo4j
from neo4j.time import DateTime

import pathloom
from pathloom import example
from tests.labs import load_example, write
from tests.stacks import Stack

ONTOLOGY = {
    "GO:0005575": ("cellular_component", None),
    "GO:0005886": ("plasma membrane", "GO:0005575"),
    "GO:0005737": ("cytoplasm", "GO:0005575"),
    "GO:0005634": ("nucleus", "GO:0005575"),
}
ASKED = {"interactome": "example", "sources": ["EGFR"], "targets": ["MYC", "ELK1"]}


def load_everything(lab, folder):
    def load(kind, files, **options):
        paths = [write(folder, name, text) for name, text in files.items()]
        lab.load(kind, *paths, **{"organism": "example"} | options)

    load_example(lab)
    symbols = pathloom.read_names(example.FOLDER / "names.tsv").symbols
    obo = "format-version: 1.2\n" + "".join(
        f"\n[Term]\nid: {term}\nname: {name}\nnamespace: cellular_component\n"
        + (f"is_a: {parent}\n" if parent else "")
        for term, (name, parent) in ONTOLOGY.items()
    )
    places = {"EGFR": "GO:0005886", "MYC": "GO:0005634", "ELK1": "GO:0005634"}
    gaf = "!gaf-version: 2.2\n" + "".join(
        f"UniProtKB\t{protein}\t{symbol}\tlocated_in\t{places.get(symbol, 'GO:0005737')}\tPMID:1\t"
        "IDA\t\tC\t\t\tprotein\ttaxon:9606\t20200101\tUniProt\t\t\n"
        for protein, symbol in symbols.items()
    )
    load("go", {"go.obo": obo, "go.gaf": gaf})
    load("gene-sets", {"sets.gmt": "mapk\t\tEGFR\tGRB2\tSOS1\tMAPK1\tELK1\nwnt\t\tWNT3A\tDVL2\n"})
    load("list", {"ends.csv": "gene,weight\nMYC,3\nELK1,1\n"})
    load("list", {"screen.txt": "MYC\nELK1\n"})
    draw = random.Random(0).random
    matrix = "gene\t" + "\t".join(f"sample{n}" for n in range(8)) + "\n"
    for symbol in symbols.values():
        matrix += "\t".join([symbol, *(f"{8 * draw():.2f}" for _ in range(8))]) + "\n"
    load("expression", {"matrix.tsv": matrix})

    # Another organism, whose first interactome came before its names.
    signed = "#tail\thead\tweight\tdirected\tsign\n"
    signed += "AAA1\tBBB1\t0.9\tTrue\t1\nBBB1\tCCC1\t0.8\tTrue\t-1\nAAA1\tDDD1\t0.5\tFalse\t0\n"
    signed += "DDD1\tCCC1\t0.5\tFalse\t0\n"
    load("interactome", {"signed.tsv": signed}, organism="other")
    names = "Entry\tStatus\tGene names\nP00001\treviewed\tAAA1\nP00002\treviewed\tBBB1\n"
    load("names", {"names.tsv": names}, organism="other")
    load("pathways", {"Mine.tsv": "AAA1\tBBB1\nBBB1\tDDD1\n"}, source="lab", organism="other")


def run_everything(admin, alice, bob, reader, folder):
    jobs = {"pathlinker": alice.submit("pathlinker", **ASKED, k=5, note="First try", tags=["egfr"])}
    first = jobs["pathlinker"]
    grid = {"methods": ["pathlinker", "pcsf"], "grid": {"k": [5, 3], "g": [0]}}
    jobs["batch"] = bob.start("batch", **ASKED, **grid)
    jobs["pcsf"] = alice.submit("pcsf", interactome="example", pathway="example:Wnt", g=0)
    jobs["praug"] = alice.submit("praug", proteins=f"job:{first.id}")
    jobs["praug-pcsf"] = alice.submit("praug-pcsf", interactome="example", pathway="EGFR", g=0)
    jobs["located"] = alice.submit(
        "color-coding", **ASKED, length="3-6", k=3, ordered_locations=True
    )
    subgraph = {"subgraph": {"min_expression": 1}, "expression": "matrix"}
    jobs["filtered"] = alice.submit("rwr", **ASKED, **subgraph)
    jobs["weighted"] = alice.submit("responsenet", **ASKED | {"targets": "list:ends"})
    jobs["listed"] = alice.submit("shortest-paths", **ASKED | {"targets": "list:screen"})
    jobs["signed"] = alice.submit(
        "pathlinker", interactome="signed", sources="AAA1", targets="CCC1"
    )
    jobs["training"] = alice.start("training", interactome="example", pathways="example:Wnt")
    jobs["weave"] = alice.submit("weave", **ASKED, model=jobs["training"])
    jobs["evaluation"] = bob.start("evaluation", jobs=[jobs["batch"]], against="example:EGFR")
    jobs["consensus"] = bob.start("consensus", jobs=[jobs["batch"]], min_votes=2)
    jobs["doubt"] = alice.start("doubt", job=jobs["pcsf"], draws=3)
    jobs["candidates"] = alice.start("candidates", jobs=[first], top=3, draws=2)
    jobs["enrichment"] = alice.start("enrichment", job=first, paths=2)
    jobs["gene-sets"] = alice.start("enrichment", job=first, paths=0, gene_sets="sets")
    jobs["explain"] = reader.start("explain", job=first, protein="GRB2")
    jobs["compare"] = bob.start("compare", first=first, second=jobs["praug"])
    jobs["coexpression"] = alice.start(
        "coexpression", interactome="example", expression="matrix", name="coexpressed"
    )
    jobs["imputation"] = alice.start("imputation", expression="matrix", neighbours=[1, 3])
    jobs["study"] = alice.start("study", interactome="example", source="example")
    jobs["failed"] = alice.submit("pathlinker", **ASKED, k=40_000)
    for job in jobs.values():
        job.wait()
    replaced = write(folder, "screen.txt", "JUN\nFOS\n")
    admin.load("list", replaced, organism="example", replace=True)
    return jobs


def run_tables(alice, bob, jobs, folder):
    """What schema 2 added for differential tables, and for doubting and testing a result."""
    on_example, first = {"interactome": "example"}, jobs["pathlinker"]
    table = {"values": example.CONTRASTS, **on_example}
    values = pathloom.read_measurements(example.CONTRASTS).values
    jobs["activities"] = alice.start("activities", **table)
    jobs["upstream"] = alice.start("upstream", **table, candidates=["EGFR", "FZD1"])
    jobs["mechanisms"] = alice.start("mechanism", **table, experiment="ligands", note="Both")
    jobs["mechanism"] = bob.start(
        "mechanism", values=values["EGF"], experiment="ligands", **on_example, tags=["egf"]
    )
    jobs["sourced"] = bob.start("mechanism", **table, contrast="WNT3A", sources={"FZD1": 1})
    # Another table under a name that is in use.
    jobs["namesake"] = bob.start("activities", values=-values, experiment="ligands", **on_example)

    sites = [f"{gene}_S{number}" for gene in values.index[:40] for number in range(1, 6)]
    kinases = [(("MAPK1", "AKT1", "GSK3B")[at % 3], site) for at, site in enumerate(sites[:90])]
    text = "source\ttarget\tweight\n" + "".join(f"{k}\t{site}\t1\n" for k, site in kinases)
    alice.load("regulons", write(folder, "kinases.tsv", text), organism="example")
    noise, raised = random.Random(1).gauss, {site for k, site in kinases if k == "MAPK1"}
    text = "site\tt\n" + "".join(f"{s}\t{noise(0, 1) + 3 * (s in raised):.3f}\n" for s in sites)
    jobs["sites"] = alice.start("activities", values=write(folder, "sites.tsv", text), **on_example)

    jobs["cascade"] = alice.submit("cascade", **ASKED)
    jobs["causal"] = alice.submit("causal", **ASKED | {"targets": {"MYC": 1, "ELK1": 1}})
    jobs["expand"] = bob.submit("expand", **on_example, proteins="EGFR,GRB2,SOS1,MAPK1,ELK1")
    jobs["support"] = alice.start("support", job=first, draws=20)
    jobs["overview"] = bob.start("overview", jobs=[jobs["batch"]])
    jobs["shared"] = bob.submit("pathlinker", **ASKED, k=6, note="His", tags=["b"])
    alice.submit("pathlinker", **ASKED, k=6, note="Hers").annotate("Hers, again")
    alice.observe("GRB2", "refuted", context="HeLa", job=first)
    bob.observe(["SOS1", "GRB2"], "confirmed", note="Twice", job=first)
    jobs["heeding"] = bob.submit("pathlinker", **ASKED, k=5, use_observations=True)
    jobs["observed"] = bob.start("candidates", jobs=[first], top=5, draws=20)
    for job in jobs.values():
        job.wait()


def change_data(alice, bob, jobs, folder):
    """Datasets that were replaced, deleted, shared or named after jobs had read them."""

    def load(member, kind, name, text, organism="third", **options):
        member.load(kind, write(folder, name, text), organism=organism, **options)

    def run(name, interactome):
        asked = {"interactome": interactome, "sources": "S", "targets": "T", "k": 3}
        jobs[name] = bob.submit("pathlinker", **asked).wait()

    edges = "#tail\thead\tweight\nS\tA\t0.9\nA\tT\t0.9\nS\tB\t0.6\nB\tT\t0.6\nA\tB\t0.8\n"
    load(alice, "interactome", "changed.tsv", edges)
    load(alice, "pathways", "Hers.tsv", "S\tA\nA\tT\n", source="lab", credit="Her group")
    run("replaced", "changed")
    load(alice, "interactome", "changed.tsv", edges.replace("0.9", "0.2"), replace=True)
    load(bob, "pathways", "His.tsv", "S\tB\nB\tT\n", source="lab")
    load(alice, "interactome", "reused.tsv", edges.replace("0.6", "0.7"))
    run("deleted", "reused")
    alice.delete_dataset("interactome", "reused", with_jobs=True)
    load(alice, "interactome", "reused.tsv", "#tail\thead\nX\tY\n")
    run("joined", "changed")
    bob.observe(["S", "A"], "refuted", job=jobs["joined"])
    load(alice, "names", "later.tsv", "uniprot\tsymbol\nP00001\tS\nP00002\tA\n")

    # That release merged B into A, as it is an alias.
    load(bob, "interactome", "merged.tsv", edges, "fourth")
    run("merged", "merged")
    load(alice, "names", "alias.tsv", "uniprot\tsymbol\taliases\nP00001\tA\tB\n", "fourth")
    regulons = example.REGULONS.read_text().splitlines(keepends=True)[:-1]
    load(alice, "regulons", "example.tsv", "".join(regulons), "example", replace=True)


def plain(properties):
    def encoded(value):
        if isinstance(value, bytes | bytearray):
            return {"bytes": base64.b64encode(value).decode()}
        return {"time": value.to_native().isoformat()} if isinstance(value, DateTime) else value

    return {name: encoded(value) for name, value in properties.items()}


def graph_of(stack):
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login) as driver:
        nodes = [node for (node,) in driver.execute_query("MATCH (n) RETURN n").records]
        links = [link for (link,) in driver.execute_query("MATCH ()-[r]->() RETURN r").records]
    numbers = {node.element_id: number for number, node in enumerate(nodes)}
    return {
        "nodes": [[sorted(node.labels), plain(node)] for node in nodes],
        "relationships": [
            [link.type, *(numbers[end.element_id] for end in link.nodes), plain(link)]
            for link in links
        ],
    }


def main(home, file):
    folder = Path(mkdtemp())
    with Stack(home) as stack:
        admin = pathloom.connect(stack.url, stack.token)
        has_versions = hasattr(admin, "connection")
        api = admin.connection if has_versions else admin.transport
        tokens = {
            name: api.json("POST", "members", {"name": name, "role": role})["token"]
            for name, role in {"alice": "member", "bob": "member", "reader": "reader"}.items()
        }
        alice, bob, reader = (pathloom.connect(stack.url, token) for token in tokens.values())
        load_everything(alice, folder)
        jobs = run_everything(admin, alice, bob, reader, folder)
        if has_versions:
            run_tables(alice, bob, jobs, folder)
            change_data(alice, bob, jobs, folder)
        results = {name: job.raw_result() for name, job in jobs.items() if name != "failed"}
        stack.down()
        stack.up("neo4j", "redis", "service")
        jobs["cancelled"] = bob.submit("pathlinker", **ASKED, k=7).cancel()
        jobs["queued"] = bob.submit(
            "pcsf", interactome="example", pathway="example:Wnt", g=0, force=True
        )
        if has_versions:
            asked = {"values": example.CONTRASTS, "interactome": "example", "contrast": "EGF"}
            jobs["queued mechanism"] = alice.start("mechanism", **asked, force=True)
        lab = {
            "tokens": tokens,
            "jobs": {name: admin.job(job.id).record for name, job in jobs.items()},
            "results": results,
            "datasets": api.json("GET", "datasets"),
            "observations": api.json("GET", "observations") if has_versions else [],
            **graph_of(stack),
        }
    Path(file).write_bytes(gzip.compress(json.dumps(lab).encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
