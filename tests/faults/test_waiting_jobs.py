"""What members do to jobs that still wait, and to the data and methods that these will read."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import neo4j

import pathloom
from pathloom import example
from pathloom.errors import UnavailableError
from tests.labs import SOURCES, TARGETS, as_new_member, submit, unique, write
from tests.stacks import wait_until

ASKED = {"interactome": "example", "sources": SOURCES, "targets": TARGETS}


@contextmanager
def no_work_done(stack):
    workers = stack.processes()["worker"]
    for process in workers:
        process.suspend()
    try:
        yield
    finally:
        for process in workers:
            process.resume()


def test_a_shared_job_stops_only_when_everyone_has_cancelled(lab, stack):
    alice, bob = as_new_member(lab), as_new_member(lab)
    with no_work_done(stack):
        batch = alice.start("batch", **ASKED, methods="pathlinker", grid={"k": range(701, 741)})
        his, also_cancelled = (bob.submit("pathlinker", **ASKED, k=k) for k in (740, 739))
        assert his.id == batch.parts[-1].id
        assert bob.job(his.id).record["place"] <= 4
        assert also_cancelled.cancel().state == "queued"
        assert batch.cancel().state == "cancelled"
        assert [part.state for part in batch.parts] == ["cancelled"] * 39 + ["queued"]
    assert len(his.result().paths) == 740
    batch.delete()
    assert len(his.result().paths) == 740
    wait_until(lambda: lab.query("MATCH (job:Discarded) RETURN job").empty)


def test_a_waiting_evaluation_scores_the_pathway_as_it_was_submitted(lab, stack, tmp_path):
    source = unique("source")
    options = {"source": source, "organism": "example", "replace": True}
    lab.load("pathways", example.FOLDER / "pathways/EGFR-edges.txt", **options)
    request = {"jobs": [submit(lab, k=20).wait()], "against": f"{source}:EGFR"}
    right = lab.start("evaluation", **request).result()["scores"]["fmax"]
    with no_work_done(stack):
        waiting = lab.start("evaluation", **request, force=True)
        lab.load("pathways", write(tmp_path, "EGFR.tsv", "EGFR\tGRB2\nGRB2\tSOS1\n"), **options)
        edited = lab.start("evaluation", **request)
        lab.delete_dataset("pathways", source)
    assert waiting.result()["scores"]["fmax"].equals(right)
    assert not edited.result()["scores"]["fmax"].equals(right)


def test_cypher_sees_an_interactome_whole_or_not_at_all(lab, tmp_path):
    name = unique("organism")
    count = (
        "MATCH (:Protein {organism: $o})-[r:INTERACTS {interactome: $o}]->() RETURN count(r) AS n"
    )

    def load(steps):
        lines = (f"G{n}\tG{n + step}\n" for n in range(3000) for step in range(1, steps + 1))
        file = write(tmp_path, "n.tsv", "#tail\thead\n" + "".join(lines))
        lab.load("interactome", file, name=name, organism=name, directed=True, replace=True)

    seen = set()
    with ThreadPoolExecutor(1) as pool:
        changes = pool.submit(lambda: (load(8), load(1), lab.delete_dataset("interactome", name)))
        while not changes.done():
            with suppress(UnavailableError):
                seen.add(lab.query(count, o=name)["n"][0])
        changes.result()
    assert {0} < seen <= {0, 24_000, 3000}


def test_changed_code_gives_a_new_job_and_a_worker_must_have_the_services(lab, stack, tmp_path):
    first, plain = (lab.submit(method, **ASKED).wait() for method in ("unruly", "shortest-paths"))
    assert first.record["plugins"][0].startswith("unruly 1.0+")
    assert lab.submit("unruly", **ASKED).id == first.id
    fixed = Path(shutil.copytree(stack.packages[0], tmp_path / "plugin"), "lab_methods.py")
    fixed.write_text(fixed.read_text().replace("sources)))", "sources)), notes=['Fixed.'])"))
    library = shutil.copytree(Path(pathloom.__file__).parent, fixed.with_name("pathloom"))
    stack.packages = [fixed.parent]
    stack.down()
    restarted = pathloom.connect(stack.up().url, stack.token)
    assert "Fixed." in restarted.submit("unruly", **ASKED).result().notes
    assert restarted.submit("shortest-paths", **ASKED).id == plain.id

    method = library / "methods/shortest_paths.py"
    method.write_text(f"{method.read_text()}# Changed.\n")
    assert f"is not the service's, {plain.record['code']}" in stack.refusal("up", "worker")
    stack.up()
    changed = restarted.submit("shortest-paths", **ASKED).wait()
    assert changed.id != plain.id and changed.record["code"] != plain.record["code"]


def test_a_query_answers_while_what_it_reads_is_being_deleted(lab, stack):
    url, login = stack.bolt_login()

    def add_and_delete():
        with neo4j.GraphDatabase.driver(url, auth=login) as driver:
            for _ in range(40):
                driver.execute_query("UNWIND range(1, 200) AS n CREATE (:Scrap {n: n})")
                driver.execute_query("MATCH (scrap:Scrap) DELETE scrap")

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(add_and_delete)
        while not writing.done():
            assert len(lab.query("MATCH (scrap:Scrap) RETURN scrap")) <= 400
        writing.result()
