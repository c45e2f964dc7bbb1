"""Regulons, the signed network and orthologues in a lab."""

from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from pathloom_service.cli.public_data import load_public

from pathloom.datasets import File, Step
from pathloom.errors import InputError, UnavailableError
from tests.labs import as_new_member, rows, unique, write

SITES = "kinase,substrate,site,pmid\nMAP2K1,MAPK1,T185,11\nMAP2K1,MAPK1,Y187,\n"


def test_regulons_are_queried_replaced_and_deleted(lab, tmp_path):
    name, member = unique("sites"), as_new_member(lab)

    def load(text, **options):
        member.load(
            "regulons", write(tmp_path, "r.csv", text), name=name, organism="example", **options
        )

    def stored():
        found = lab.query("regulation", protein="MAPK1", regulons=name).fillna("")
        return rows(found, "regulator", "site", "sign", "references")

    load(SITES)
    assert stored() == [("MAP2K1", "T185", 1, "11"), ("MAP2K1", "Y187", 1, "")]
    with pytest.raises(InputError, match="--sign-column"):
        load("source,target\nMYC,MAPK1\n", replace=True)
    load("source,target,weight\nMYC,MAPK1,-0.5\n", replace=True)
    assert stored() == [("MYC", "", -1, "")]
    member.delete_dataset("regulons", name)
    assert lab.query("MATCH ()-[r:REGULATES {regulons: $name}]->() RETURN r.site", name=name).empty


def test_genes_with_several_proteins_join_the_interactome_and_complexes_stay(human_lab):
    found = human_lab.query(
        "MATCH (p:Protein {organism: 'human'}) WHERE p.symbol IN ['GNAS', 'CDKN2A', 'NFKB'] "
        "AND EXISTS { (p)-[:REGULATES {regulons: 'collectri'}]-() } RETURN p.id AS id, "
        "EXISTS { (p)-[:INTERACTS {interactome: 'human'}]-() } AS human, "
        "EXISTS { (p)-[:INTERACTS {interactome: 'signalling'}]-() } AS signed ORDER BY id"
    )
    expected = [("NFKB", False, False), ("P42771", True, True), ("P63092", True, True)]
    assert rows(found, "id", "human", "signed") == expected


def test_the_public_tables_know_entry_names_entrez_ids_and_dates(human_lab):
    asked = {"names": ["EGFR_HUMAN", "1956", "1-Dec"], "interactome": "human"}
    entry, entrez, date = human_lab.connection.json("POST", "names", asked)
    assert entry["protein"] == entrez["protein"] == "P00533"
    assert any(label.startswith("BHLHE40") for label in date["labels"])


def test_a_strict_mouse_job_runs_on_the_human_network(human_lab):
    request = {"sources": ["Trf", "Gpi1"], "targets": ["Trp53", "Cyp3a11"], "k": 5}
    result = human_lab.submit("pathlinker", interactome="human", strict=True, **request).result()
    assert result.sources == ["P02787", "P06744"]
    assert {"P04637", "P08684", "P20815"} <= set(result.targets)
    assert "human orthologues" in " ".join(result.notes)


def test_the_makers_layout_of_omnipath_keeps_signs_and_references(lab, data):
    name = unique("signed")
    lab.load("interactome", data / "formats/omnipath.tsv", name=name, organism=name)
    found = lab.query(
        "MATCH ({id: 'P0DP23'})-[r:INTERACTS {interactome: $name}]->({id: 'P48995'}) "
        "RETURN r.sign AS sign, r.publications AS papers",
        name=name,
    )
    lab.delete_dataset("interactome", name)
    assert rows(found, "sign", "papers") == [(-1, "11290752|11983166|12601176")]


def test_a_failed_download_stops_nothing_else_and_a_second_run_finishes(
    lab, tmp_path, monkeypatch, capsys
):
    organism, served = unique("organism"), tmp_path / "served"
    served.mkdir()
    steps = [
        Step("list", name, organism, "The tests", name, (File(name, name, None),))
        for name in ("first", "second")
    ]
    monkeypatch.setattr("pathloom.datasets.plan", lambda *_, **__: steps)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        load = partial(load_public, lab, "any", kegg=False, mirror_url=mirror, renew=False)
        second = write(served, "second", "EGFR\nGRB2\n")
        with pytest.raises(UnavailableError, match=r"could not be loaded: first\."):
            load()
        assert "Loaded list second" in capsys.readouterr().out
        second.rename(served / "first")
        load()
        server.shutdown()
    again, first = sorted(capsys.readouterr().out.splitlines())
    assert first.startswith("Loaded list first") and again.startswith("Already loaded: list second")
