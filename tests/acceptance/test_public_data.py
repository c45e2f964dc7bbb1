"""Whole tasks on the public data, from the command line alone."""

import gzip
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pathloom
from pathloom.analysis.coexpression import coexpressed
from pathloom.formats.expression import read_expression
from tests.labs import edge_rows, rows, stored_edges
from tests.manual import ROOT, run_page


def table(done):
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


def test_cypher_returns_exactly_the_arcs_that_the_library_computes(
    human_lab, stack, human, netpath
):
    arguments = ["--interactome", "human", "--pathway", "netpath:Wnt", "--json"]
    job = json.loads(stack.run("run", "praug-pathlinker", *arguments).stdout)["id"]
    local = pathloom.run("praug-pathlinker", human, pathway=netpath["Wnt"])
    assert stored_edges(human_lab, job) == edge_rows(local)
    novelty = table(stack.run("query", "novelty", "-p", f"job={job}"))
    edges = human_lab.job(job).result().edges
    assert rows(novelty, "tail", "head", "status") == rows(edges, "tail", "head", "status")
    assert set(novelty["status"]) == {"pathway", "netpath", "kegg", "new"}


def test_a_kgml_pathway_runs_from_inferred_terminals(human_lab, stack, data):
    stack.run("load", "pathways", data / "human/kegg/hsa04330.kgml", "--source", "kgml")
    done = stack.run("run", "pathlinker", "--interactome", "human", "--pathway", "kgml:hsa04330")
    assert "Inferred from list:receptors: NOTCH1" in done.stderr
    assert "pathway" in set(table(done)["status"])


def test_go_gives_terminals_and_a_subgraph(human_lab):
    request = {"interactome": "human", "sources": "GO:0042813", "targets": "TCF7,LEF1", "k": 50}
    free = human_lab.submit("pathlinker", **request).result()
    kept = human_lab.submit("pathlinker", subgraph={"locations": ["nucleus"]}, **request).result()
    assert any(symbol.startswith("FZD") for symbol in free.proteins["symbol"])
    inside = kept.proteins.query("role == 'intermediate'")["protein"].tolist()
    nuclear = human_lab.query(
        "MATCH (p:Protein)-[:LOCATED_IN]->()-[:IS_A|PART_OF*0..]->(:GOTerm {id: 'GO:0005634'}) "
        "WHERE p.organism = 'human' AND p.id IN $ids RETURN DISTINCT p.id AS id",
        ids=inside,
    )
    assert set(nuclear["id"]) == set(inside) != set()


def test_a_datasets_origin_is_its_pinned_address_or_the_mirror(human_lab):
    origins = human_lab.datasets().query("organism == 'human'").set_index("name")["origin"]
    assert origins["human"].startswith("https://raw.githubusercontent.com/Murali-group/")
    assert origins["go"] == "goa_human.gaf.gz, from a local mirror"


def test_gene_sets_are_tested_and_stored(human_lab, stack, data):
    stack.run("load", "gene-sets", data / "formats/hallmark.gmt")
    job = human_lab.submit("pathlinker", interactome="human", pathway="netpath:Wnt", k=100)
    terms = table(stack.run("enrich", job.id, "--gene-sets", "hallmark"))
    enriched = set(terms.query("enriched")["term"])
    assert "HALLMARK_WNT_BETA_CATENIN_SIGNALING" in enriched
    stored = human_lab.query("enrichment", job=job)
    assert set(stored["term"][stored["path"].isna()]) == enriched


@pytest.mark.long
def test_expression_leads_to_stored_paths_and_their_enrichment(human_lab, stack, data, tmp_path):
    (tmp_path / "data").symlink_to(data)
    printed = run_page(ROOT / "docs/how-to/from-expression.md", stack, tmp_path)
    for interactome, ends in (("dip-gasch", ("STE3", "STE12")), ("prostate", ("EGFR", "BCL2"))):
        job = human_lab.jobs(interactome=interactome, method="color-coding")["id"][0]
        paths = human_lab.query("paths", job=job)
        assert {(path[0], path[-1]) for path in paths["proteins"]} == {ends}
        tested = human_lab.job(human_lab.jobs(uses=job)["id"][0]).result()["path_terms"]
        assert tested["group"].nunique() == len(paths)
        assert paths["term"].count() == tested.query("enriched")["group"].nunique()
    assert paths["term"].dropna().iloc[0] in printed

    names = pathloom.read_names(data / "yeast/SGD_features.tab.gz")
    matrix, _ = read_expression(data / "yeast/gasch2000.tsv.gz", names=names)
    network = coexpressed(pathloom.read_network(data / "yeast/dip.tsv.gz", names=names), matrix)
    local = pathloom.run("color-coding", network, ["YKL178C"], ["YHR084W"], length=9, k=10)
    job = human_lab.jobs(interactome="dip-gasch", method="color-coding")["id"][0]
    assert human_lab.query("paths", job=job)["cost"].tolist() == pytest.approx(local.paths["cost"])


def write_string_files(folder, network, symbols):
    """A part of the interactome in the layout of STRING's two downloads, with invented ids."""
    ids = np.array([f"9606.ENSP{90_000_000_000 + n}" for n in range(network.protein_count)])
    pairs = {
        tuple(sorted(ends)): int(1000 * weight)
        for *ends, weight in zip(
            ids[network.tails], ids[network.heads], network.confidence, strict=True
        )
    }
    with gzip.open(folder / "9606.protein.links.v12.0.txt.gz", "wt") as links:
        links.write("protein1 protein2 combined_score\n")
        links.writelines(f"{a} {b} {score}\n{b} {a} {score}\n" for (a, b), score in pairs.items())
    with gzip.open(folder / "9606.protein.info.v12.0.txt.gz", "wt") as info:
        info.write("#string_protein_id\tpreferred_name\tprotein_size\tannotation\n")
        for id, protein in zip(ids, network.ids, strict=True):
            info.write(f"{id}\t{symbols.symbol(protein) or protein}\t100\tA protein; it binds.\n")


@pytest.mark.long
def test_a_spreadsheet_and_string_need_no_reformatting(
    human_lab, stack, data, human, netpath, tmp_path
):
    names = pathloom.read_names(data / "human/uniprot-names.tsv.gz")
    pathways = [netpath[name] for name in ("EGFR1", "Wnt", "TGFbetaReceptor")]
    members = human.mask(protein for each in pathways for protein in each.proteins)
    network = pathloom.Network.from_table(
        human.interactions[
            members[human.numbers(human.interactions["tail"])]
            & members[human.numbers(human.interactions["head"])]
        ]
    )
    write_string_files(tmp_path, network, names)
    receptors = ["EGFR", "ERBB2", "ERBB3", "LRP6", "TGFBR1", "TGFBR2"]
    regulators = {p for each in pathways for p in each.regulators if p in network.index}
    factors = sorted(map(names.symbol, regulators))[:40]
    workbook = openpyxl.Workbook()
    for row in [
        ["Screen hits"],
        [],
        ["Receptors", "Transcription factors"],
        *zip(receptors + [None] * 34, factors, strict=True),
    ]:
        workbook.active.append(row)
    workbook.save(tmp_path / "genes.xlsx")

    run_page(ROOT / "docs/how-to/from-string.md", stack, tmp_path)
    job = human_lab.job(human_lab.jobs(interactome="string")["id"][0])
    verdicts = job.verdicts.groupby("role")["given"].agg(list).to_dict()
    assert verdicts == {"sources": receptors, "targets": factors}
    assert job.verdicts["used"].sum() >= 44
    edges = pd.read_excel(tmp_path / "result.xlsx", engine="openpyxl")
    assert "EGFR" in set(edges["tail_symbol"]) and len(edges) == len(job.result().edges)
    assert job.id in (tmp_path / "methods.txt").read_text()


@pytest.mark.long
def test_the_yeast_study_runs_on_the_workers(human_lab, stack, tmp_path):
    if "yeast" not in set(human_lab.datasets()["name"]):
        stack.run("load", "dataset", "yeast")
    stack.run("benchmark", "color-coding-yeast", "--interactome", "yeast", "--out", tmp_path)
    assert "heromone" in (tmp_path / "chains.tsv").read_text()
    assert (tmp_path / "enrichment.png").exists()
    wrong = stack.refusal("benchmark", "color-coding-yeast", "--interactome", "human")
    assert "yeast" in wrong


def test_sites_and_mouse_genes_are_scored_as_they_were_saved(human_lab, data):
    def scores(file):
        job = human_lab.start("activities", values=data / file, interactome="human")
        return job.result()["activities"].set_index(["contrast", "regulator_symbol"])["score"]

    assert scores("experiments/braf-inhibitor-sites.tsv.gz").droplevel(0)[:5]["MAPK1"] < 0
    rat = scores("experiments/insulin-aicar-rat-sites.tsv.gz")
    assert rat["Ins"][:5]["AKT1"] > 0
    assert rat["AICAR"][:10]["PRKAA1"] > 0
    sites = human_lab.query("sites", protein="GSK3B").query("site == 'S9' and contrast == 'Ins'")
    assert (sites["effect"].tolist(), (sites["value"] > 0).tolist()) == ([-1], [True])
    assert "AKT1" in sites["enzymes"].iloc[0]
    mouse = human_lab.look_up(["ENSMUSG00000059552.13", "13649"], "human")
    assert mouse["symbol"].tolist() == ["TP53", "EGFR"]
