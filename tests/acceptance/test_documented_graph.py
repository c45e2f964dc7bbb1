"""docs/cypher.md and the page's summary, against a lab that has run everything."""

import re

import pandas as pd
from pathloom_service.web import graph_schema

from pathloom import example
from tests.labs import submit, unique
from tests.manual import ROOT

# The service's own, and what the test plug-ins write.
UNDOCUMENTED = {
    *("ASKED", "HOLDS", "PINS", "BINDS", "CAN_STAIN", "Antibody"),
    *("Chunk", "Discarded", "FormerId", "Lab", "Moving", "Outdated", "Request", "Service"),
    *("Session", "Snapshot", "Unlinked", "Unnamed", "Version"),
}


def run_everything(lab, data):
    on = {"interactome": "example"}
    paths = submit(lab, pathway="example:EGFR", k=5)
    paths.annotate("For the schema")
    wnt = lab.submit("pathlinker", interactome="human", pathway="netpath:Wnt", k=5)
    controls = lab.submit("controls", targets=["MYC"], **on).wait()
    symbols = controls.result().proteins["symbol"]
    screen = pd.Series([(-2.0, 2.0)[at % 2] for at in range(len(symbols))], symbols)
    sites = data / "experiments/insulin-aicar-rat-sites.tsv.gz"
    started = [
        lab.submit("praug", proteins=f"job:{paths.id}"),
        lab.start("evaluation", jobs=[paths], samples=1),
        lab.start("candidates", jobs=[paths], draws=20),
        lab.start("enrichment", job=wnt),
        lab.start("enrichment", job=wnt, gene_sets="reactome"),
        lab.start("upstream", values=example.CONTRASTS, experiment=unique("table"), **on),
        lab.start("activities", values=sites, interactome="human"),
        lab.start("score-screen", job=controls, values=screen),
    ]
    for job in started:
        job.result()
    lab.observe("AXIN1", "inconclusive", **on)


def test_the_graph_has_what_is_documented_and_nothing_else(human_lab, data):
    run_everything(human_lab, data)
    page = (ROOT / "docs/cypher.md").read_text()
    patterns = " ".join(re.findall(r"^\| (`\(.*?) \| ", page, re.M))
    documented = set(re.findall(r"[A-Z]\w+", patterns))
    types = human_lab.query("MATCH ()-[r]->() RETURN DISTINCT type(r) AS type, keys(r) AS keys")
    labels = human_lab.query("MATCH (n) UNWIND labels(n) AS label RETURN DISTINCT label")
    assert {*types["type"], *labels["label"]} - UNDOCUMENTED == documented

    types = types[types["type"].isin(documented - {"SCORED"})].explode("keys").dropna()
    mentioned = set(re.findall(r"`(\w+)`", page))
    lacking = {tuple(row) for row in types.to_numpy() if row[1] not in mentioned}
    assert not lacking, str(sorted(lacking))
    assert graph_schema.RELATIONSHIPS.keys() == set(filter(str.isupper, documented))
    assert graph_schema.NODES.keys() <= documented
