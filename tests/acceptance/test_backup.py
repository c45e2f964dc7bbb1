"""`pathloom backup` and `restore`, on the real servers."""

import shutil
from collections import Counter
from contextlib import contextmanager
from zipfile import ZipFile

import neo4j
import pytest

import pathloom
from tests.labs import as_new_member, new_member, rows
from tests.stacks import Stack, load_and_run, wait_until

pytestmark = pytest.mark.long


@contextmanager
def bolt(stack):
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login) as driver:
        yield lambda text: driver.execute_query(text).records


def graph(stack):
    """Every node, relationship, index and constraint, by content. The service's heartbeat aside."""

    def content(node):
        return repr((sorted(node.labels), sorted(node.items())))

    with bolt(stack) as cypher:
        # A job that has just ended leaves its first snapshot for the sweeper to remove.
        unused = "MATCH (s:Snapshot) WHERE NOT EXISTS { (:Job {snapshot: s.id}) } RETURN s"
        wait_until(lambda: not cypher(unused))
        return {
            "nodes": Counter(content(node) for (node,) in cypher("MATCH (n:!Service) RETURN n")),
            "relationships": Counter(
                (content(tail), arc.type, repr(sorted(arc.items())), content(head))
                for tail, arc, head in cypher("MATCH (a)-[r]->(b) RETURN a, r, b")
            ),
            "schema": {
                statement
                for kind in ("INDEXES", "CONSTRAINTS")
                for (statement,) in cypher(f"SHOW {kind} YIELD createStatement")
            },
        }


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    with Stack(folder / "a home") as stack:
        load_and_run(stack, folder, "first")
        yield stack


@pytest.fixture(scope="module")
def refuted(local):
    """One member's job, and the candidates for it before they refute the best one."""
    admin = pathloom.connect(local.url, local.token)
    name, token = new_member(admin)
    job = pathloom.connect(local.url, token).submit("pathlinker", sources=["S"], targets=["T"])
    before = admin.start("candidates", jobs=[job], draws=0).result(), job.export("tsv", "proteins")
    said = ["--outcome", "Refuted", "--note", "=no band", "--context", "HeLa", "--job", job.id]
    local.run("observe", "A", *said, env={"PATHLOOM_TOKEN": token})
    return name, job.id, *before


@pytest.fixture(scope="module")
def backup(local, refuted):
    file = local.home.parent / "the lab.zip"
    pids = local.pids()
    local.run("backup", file.name, cwd=file.parent)
    assert {name for name, pid in local.pids().items() if pid != pids[name]} == {"neo4j"}
    assert local.status()["ready"]
    return file


def test_nothing_is_overwritten_unasked(local, backup):
    assert "--overwrite" in local.refusal("backup", backup)
    assert "--overwrite" in local.refusal("restore", backup)
    assert backup.stat().st_mode & 0o077 == 0


def test_a_bad_file_changes_nothing(local, backup, tmp_path):
    before, pids = graph(local), local.pids()
    good = backup.read_bytes()
    middle = len(good) // 2
    (tmp_path / "cut").write_bytes(good[:middle])
    (tmp_path / "flipped").write_bytes(
        good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]
    )
    with ZipFile(tmp_path / "foreign", "w") as archive:
        archive.writestr("neo4j.dump", "not a dump")
    for name in ("cut", "flipped", "foreign", "missing"):
        assert "Nothing has changed" in local.refusal("restore", tmp_path / name, "--overwrite")
    assert (graph(local), local.pids()) == (before, pids)


@pytest.fixture(scope="module")
def wiped_and_restored(local, backup):
    """The graph and the admin's token from before."""
    before = graph(local), local.token
    local.down()
    shutil.rmtree(local.home)
    local.run("restore", backup)
    return before


def test_backup_wipe_and_restore_return_an_identical_graph(local, wiped_and_restored, tmp_path):
    before, token = wiped_and_restored
    assert {"INTERACTS", "PREDICTED"} <= {kind for _, kind, _, _ in before["relationships"]}
    assert graph(local) == before
    assert local.token != token
    assert load_and_run(local, tmp_path, "second") == {("S", "A"), ("A", "T")}


def test_an_observation_reaches_a_colleague_through_a_backup(local, refuted, wiped_and_restored):
    author, job, earlier, exported = refuted
    colleague = as_new_member(pathloom.connect(local.url, local.token))
    later = colleague.start("candidates", jobs=[job], draws=0).result()
    assert earlier["proteins"].protein.tolist() == ["A", "B"]
    assert rows(later["proteins"], "protein", "observed") == [("B", ""), ("A", "refuted")]
    assert rows(later["observations"], "author", "job") == [(author, job)]

    cypher = "MATCH (u:User)-[o:OBSERVED]->(p) RETURN u.name, p.id, o.note, o.at < datetime()"
    assert colleague.query(cypher).to_numpy().tolist() == [[author, "A", "=no band", True]]
    assert rows(colleague.query("hit-rate"), "method", "hit_rate") == [("pathlinker", 0)]

    stored = colleague.job(job)
    assert stored.export("tsv", "proteins") == exported
    for format in ("json", "cx2", "graphml"):
        assert f"refuted by {author} (HeLa): =no band".encode() in stored.export(format, today=True)
    assert b"'=no band" in stored.export("tsv", "observations_today", today=True)


def test_a_newer_store_is_refused_and_the_earlier_graph_comes_back(local, tmp_path):
    before = graph(local)
    with bolt(local) as cypher:
        cypher("MATCH (lab:Lab) SET lab.schema = lab.schema + 1000")
    local.run("backup", tmp_path / "newer.zip")
    with bolt(local) as cypher:
        cypher("MATCH (lab:Lab) SET lab.schema = lab.schema - 1000")

    message = local.refusal("restore", tmp_path / "newer.zip", "--overwrite")
    assert "newer than this program" in message
    assert local.status()["ready"]
    assert graph(local) == before


def test_scheduled_backups_are_made_pruned_and_reported(local, tmp_path):
    assert "No backups are scheduled" in local.run("status").stdout
    folder = tmp_path / "unmounted/backups"
    local.settings |= {"backup_folder": folder, "backup_hours": 0.001, "backup_keep": 1}
    local.up("neo4j")
    wait_until(lambda: local.status()["backups"]["error"])
    assert "The last backup failed" in local.run("status").stdout

    folder.mkdir(parents=True)
    (folder / "mine.zip").touch()
    (first,) = wait_until(lambda: list(folder.glob("pathloom-*.zip")), seconds=300)
    wait_until(lambda: not first.exists(), seconds=300)
    local.settings["backup_hours"] = 24
    local.up("neo4j")
    report = local.status()["backups"]
    assert (report["kept"], report["error"]) == (1, None)
    assert {str(file) for file in folder.iterdir()} == {report["latest"], str(folder / "mine.zip")}
    assert ZipFile(report["latest"]).namelist() == ["neo4j.dump"]
    assert "Backups: 1 of 1 kept" in local.run("status").stdout
