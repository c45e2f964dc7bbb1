"""A lab of schema version 2 opens whole, and so does its backup."""

import pytest

import pathloom
from tests.labs import edge_rows, rows
from tests.stacks import Stack
from tests.upgrade.labs import assert_whole, back_up, read_lab, restored

OLD = read_lab(2)
IDS = OLD["ids"]


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("upgrade") / "home")
    try:
        back_up(stack, OLD)
        yield stack.up()
    finally:
        stack.down()


@pytest.fixture(scope="module")
def alice(upgraded):
    return pathloom.connect(upgraded.url, OLD["tokens"]["alice"])


def test_everything_opens_as_it_was(alice):
    assert_whole(alice, OLD)
    measured = alice.query("measured", protein="EGR1")
    assert {IDS["activities"], IDS["namesake"]} <= set(measured["job"])
    written = rows(alice.job(IDS["shared"]).note_history, "author", "text")
    assert written == [("bob", "His"), ("alice", "Hers"), ("alice", "Hers, again")]


def test_jobs_that_were_waiting_are_run_by_this_release_and_say_so(alice):
    pcsf, mechanism = (alice.job(IDS[name]).wait() for name in ("queued", "queued mechanism"))
    assert edge_rows(pcsf.result()) == edge_rows(alice.job(IDS["pcsf"]).result())
    assert "MYC" in set(mechanism.result().proteins["symbol"])
    stored = alice.job(IDS["mechanism"]).result().proteins
    assert not any(stored["basis"]) and stored["confidence"].isna().all()
    assert pcsf.record["version"] == pathloom.__version__
    assert b"Pathloom 0.1.0" in alice.job(IDS["pcsf"]).export("methods")


def test_old_jobs_can_be_run_again_but_answer_no_new_request(alice):
    names = ("replaced", "deleted", "heeding", "activities", "upstream", "sites", "mechanisms")
    again = {name: alice.job(IDS[name]).again() for name in (*names, "sourced")}
    assert {job.wait().record["error"] for job in again.values()} == {None}
    for name in names[:3]:
        assert edge_rows(again[name].result()) == edge_rows(alice.job(IDS[name]).result()), name
    asked = alice.job(IDS["shared"]).request["asked"]
    assert not alice.start("reconstruction", **asked).record["reused"]


def test_each_pathway_of_a_shared_source_has_its_loader(alice):
    found = alice.pathways()
    assert rows(found[found["organism"] == "third"], "pathway", "owner") == [
        ("lab:Hers", "alice"),
        ("lab:His", "bob"),
    ]


def test_what_names_had_joined_or_merged_parts_again(alice):
    for name in ("merged", "joined"):
        stored = rows(alice.query("predictions", job=IDS[name]), "tail", "head", "rank", "score")
        assert sorted(stored) == sorted(edge_rows(alice.job(IDS[name]).result()))
    assert alice.query("MATCH (p)-[r:PREDICTED]->(p) RETURN r").empty
    paths = alice.query("paths", job=IDS["merged"])["proteins"].tolist()
    assert paths == alice.job(IDS["merged"]).result().paths["proteins"].tolist()
    alice.delete_dataset("names", "later")
    nodes = alice.query("MATCH (p:Protein {organism: 'third'}) RETURN p.id AS id ORDER BY id")
    assert "".join(nodes["id"]) == "ABSTXY"


def test_an_old_backup_is_restored_whole(upgraded):
    assert_whole(restored(upgraded, OLD), OLD)
