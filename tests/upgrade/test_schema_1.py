"""A lab of schema version 1 opens whole, and so does its backup."""

import subprocess

import pytest

import pathloom
from pathloom.errors import ConflictError
from tests.labs import edge_rows, rows
from tests.stacks import PATHLOOM, Stack, wait_until
from tests.upgrade.labs import assert_whole, back_up, driver_of, read_lab, restored

OLD = read_lab(1)
IDS = OLD["ids"]
OUTDATED = "MATCH (request:Outdated) RETURN count(request)"


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The old lab, backed up, and then started by a service that is killed amid the migration."""
    folder = tmp_path_factory.mktemp("upgrade")
    stack = Stack(folder / "home")
    try:
        back_up(stack, OLD)
        with driver_of(stack) as driver, driver.session() as session:
            kill_the_migration(stack, driver, session)
        yield stack.up()
    finally:
        stack.down()


def kill_the_migration(stack, driver, session):
    def count(cypher):
        return driver.execute_query(cypher).records[0][0]

    # The migration stops at this job, whose result it must write to.
    with session.begin_transaction() as obstacle:
        obstacle.run(
            "MATCH ()-[r:PREDICTED {job: $id}]->() SET r.x = 1", id=IDS["located"]
        ).consume()
        with subprocess.Popen([PATHLOOM, "up", "service"], env=stack.variables) as starting:
            jobs = count("MATCH (job:Job) RETURN count(job)")
            wait_until(lambda: 0 < count(OUTDATED) < jobs, 600)
            service = stack.processes()["service"][0]
            service.kill()
            starting.kill()
        assert 0 < count(OUTDATED) < jobs
        assert count("MATCH (lab:Lab) RETURN lab.schema") == 1
        obstacle.rollback()


@pytest.fixture(scope="module")
def alice(upgraded):
    return pathloom.connect(upgraded.url, OLD["tokens"]["alice"])


def test_a_killed_migration_finishes_and_everything_opens_as_it_was(alice):
    assert_whole(alice, OLD)


def test_old_results_have_directions_signs_and_the_meaning_of_their_ranks(alice):
    job = alice.job(IDS["signed"])
    assert rows(job.result().edges, "tail", "head", "directed", "sign") == [
        ("AAA1", "BBB1", True, 1),
        ("BBB1", "CCC1", True, -1),
        ("AAA1", "DDD1", False, 0),
        ("DDD1", "CCC1", False, 0),
    ]
    stored = alice.query("MATCH ()-[r:PREDICTED {job: $id}]->() RETURN r.sign AS sign", id=job.id)
    assert sorted(stored["sign"]) == [-1, 0, 0, 1]
    meanings = [alice.job(IDS[name]).result().rank_meaning for name in ("signed", "praug", "pcsf")]
    assert meanings == ["belief", "traversal", "none"]
    twins = "MATCH (p:Protein {organism: 'other', symbol: 'AAA1'}) RETURN p.id AS id"
    assert list(alice.query(twins)["id"]) == ["P00001"]


def test_old_jobs_are_repeated_and_doubted_as_they_ran(alice):
    names = ("pcsf", "praug-pcsf", "praug", "located", "filtered", "weighted", "weave", "batch")
    old = {name: alice.job(IDS[name]) for name in names}
    new = {name: job.again() for name, job in old.items()}
    for name in names[:-1]:
        assert rows(new[name].result().edges, "tail", "head") == rows(
            old[name].result().edges, "tail", "head"
        ), name
    assert new["pcsf"].record["parameters"]["costs"] == "log"
    assert new["batch"].parts[-1].record["parameters"]["costs"] == "log"
    assert edge_rows(alice.job(IDS["queued"]).result()) == edge_rows(old["pcsf"].result())
    doubts = [alice.start("doubt", job=each["pcsf"], draws=3) for each in (old, new)]
    assert doubts[0].result()["proteins"].equals(doubts[1].result()["proteins"])
    for name in ("located", "weave"):
        assert len(alice.start("doubt", job=old[name], draws=2).result()["proteins"])
    with pytest.raises(ConflictError, match="other proteins"):
        alice.job(IDS["listed"]).again()


def test_old_jobs_have_claims_and_notes_and_keep_what_they_show(alice):
    job = alice.job(IDS["pathlinker"])
    assert [claim["member"] for claim in job.record["claims"]] == ["alice", "bob"]
    assert rows(job.note_history, "author", "text") == [("alice", "First try")]
    before = job.export("tsv")
    alice.delete_dataset("pathways", "example")
    alice.delete_dataset("names", "example")
    job.delete()
    assert (job.export("tsv"), alice.job(job.id).record["owner"]) == (before, "bob")


def test_an_old_backup_is_restored_whole(upgraded):
    assert_whole(restored(upgraded, OLD), OLD)
