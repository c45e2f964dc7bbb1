"""What a member stored stays as it was, whatever anyone does later."""

import io
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pandas as pd
import pytest

from pathloom.errors import ConflictError, ForbiddenError, InputError, JobError, NotFoundError
from tests.labs import (
    CHAIN,
    EDGES,
    OTHER_CHAIN,
    as_new_member,
    exports_of,
    is_gone,
    name_of,
    rows,
    unique,
    write,
)
from tests.stacks import wait_until


@pytest.fixture(scope="module")
def chain(lab, tmp_path_factory):
    name, lines = unique("chain"), (f"G{n}\tG{n + 1}\n" for n in range(3001))
    file = write(tmp_path_factory.mktemp("chain"), "n.tsv", "#tail\thead\n" + "".join(lines))
    lab.load("interactome", file, name=name, organism=name)
    yield name
    lab.delete_dataset("interactome", name)


def test_equal_requests_share_a_job_that_goes_with_its_last_claim(bench):
    hers = bench.run(bench.alice, note="hers", tags=["a"]).wait()
    his = bench.run(bench.bob, note="his", tags=["b"])
    assert (his.id, his.record["note"], his.record["tags"]) == (hers.id, "hers", ["a"])
    claims = bench.bob.query(
        "MATCH (u:User)-[s:SUBMITTED]->(j:Job {id: $id}) "
        "RETURN j.owner AS owner, s.note AS note, s.tags AS tags ORDER BY s.submitted_at",
        id=his.id,
    )
    alice = name_of(bench.alice)
    assert rows(claims, "owner", "note", "tags") == [(alice, "hers", ["a"]), (alice, "his", ["b"])]
    assert list(
        bench.bob.jobs(owner=name_of(bench.bob), tag="b", interactome=bench.name)["id"]
    ) == [his.id]
    before = exports_of(his)
    assert hers.preview_deletion()["claimed_by"] == [name_of(bench.bob)]
    hers.delete()
    left = bench.bob.job(his.id).record
    assert (left["owner"], left["note"], left["tags"]) == (name_of(bench.bob), "his", ["b"])
    assert exports_of(his) == before
    with pytest.raises(ForbiddenError):
        hers.delete()
    his.delete()
    assert is_gone(bench.bob, his)
    assert bench.bob.query("MATCH ()-[r:PREDICTED {job: $id}]->() RETURN r", id=his.id).empty


def test_a_job_stays_while_anothers_batch_or_comparison_reads_it(bench):
    bench.load(bench.alice, "pathways", "P.tsv", CHAIN, source="lab")
    held, compared = bench.run(bench.alice).wait(), bench.run(bench.alice, k=9).wait()
    batch = bench.batch(bench.bob).wait()
    comparison = bench.bob.start("compare", first=compared, second=batch.parts[0]).wait()
    before = comparison.export("json")
    held.delete()
    compared.delete()
    scores = bench.bob.start("evaluation", jobs=[batch], against="lab:P")
    assert scores.result()["scores"]["job"].nunique() == 3
    assert comparison.export("json") == before
    assert compared.id not in set(bench.bob.jobs(interactome=bench.name)["id"])
    batch.delete()
    assert not is_gone(bench.bob, held)
    scores.delete()
    assert all(is_gone(bench.bob, job) for job in (held, compared, batch, comparison))


def test_deleting_a_batch_leaves_a_job_that_was_also_asked_for_alone(bench):
    batch = bench.batch(bench.alice).wait()
    first, second, _ = batch.parts
    assert bench.run(bench.alice, k=1).id == first.id
    batch.delete()
    assert (is_gone(bench.alice, first), is_gone(bench.alice, second)) == (False, True)


def test_a_result_keeps_its_curation_and_today_is_a_second_view(bench):
    bench.load(bench.alice, "pathways", "P.tsv", CHAIN, source="lab")
    job = bench.run(bench.bob, pathway="lab:P")
    scores = bench.bob.start("evaluation", jobs=[job]).wait()
    before = exports_of(job), scores.export("json")
    with pytest.raises(ConflictError, match="--replace"):
        bench.load(bench.alice, "pathways", "P.tsv", OTHER_CHAIN, source="lab")
    bench.load(bench.alice, "pathways", "P.tsv", OTHER_CHAIN, source="lab", replace=True)

    today = job.result(today=True)
    statuses = set(rows(today.edges, "tail", "head", "status", "status_today"))
    assert {("S", "A", "pathway", "new"), ("S", "B", "new", "pathway")} <= statuses
    assert "status_today" in today.notes[0]
    assert "status_today" in pd.read_table(io.BytesIO(job.export("tsv", today=True)))
    assert bench.bob.start("evaluation", jobs=[job]).id != scores.id
    assert rows(job.datasets, "kind", "version", "current") == [
        ("interactome", 1, True),
        ("pathways", 1, False),
    ]
    bench.alice.delete_dataset("pathways", "lab", organism=bench.name)
    assert (exports_of(job), scores.export("json")) == before
    assert bench.bob.query("MATCH ({organism: $o})-[c:CURATED]->() RETURN c", o=bench.name).empty


def test_a_result_keeps_its_symbols(bench):
    def names(symbol):
        text = f"Entry\tStatus\tGene names\nP00001\treviewed\t{symbol} A\n"
        bench.load(bench.alice, "names", "names.tsv", text, replace=True)

    unnamed = bench.run(bench.bob).wait()
    before = exports_of(unnamed)
    names("FIRST1")
    named = bench.run(bench.bob).wait()
    names("SECOND1")
    bench.alice.delete_dataset("names", "names", organism=bench.name)
    assert exports_of(unnamed) == before
    assert "FIRST1" in set(named.result().proteins["symbol"])


def test_again_runs_what_was_read_and_says_so(bench):
    bench.load(bench.alice, "list", "ends.txt", "T\nA\n")
    job = bench.run(bench.bob, targets="list:ends").wait()
    bench.load(bench.alice, "list", "ends.txt", "U\nB\n", replace=True)
    repeated, fresh = job.again(), job.again(today=True)
    assert "the list 'ends'" in repeated.record["notes"][0]
    assert (repeated.result().targets, fresh.result().targets) == (["A", "T"], ["B", "U"])


def test_a_job_is_reused_until_something_that_it_read_changes(bench):
    job = bench.run(bench.alice).wait()
    bench.load(bench.bob, "list", "unrelated.txt", "T\nA\n")
    assert bench.run(bench.bob).id == job.id
    bench.load(bench.bob, "pathways", "P.tsv", CHAIN, source="lab")
    assert bench.run(bench.bob).id != job.id


def test_jobs_outlive_their_interactome_and_then_its_versions_go(bench):
    job = bench.run(bench.bob).wait()
    before = exports_of(job)
    changed = EDGES.replace("0.9", "0.1")
    bench.load(
        bench.alice, "interactome", "n.tsv", changed, name=bench.name, directed=True, replace=True
    )
    graph = "MATCH ()-[r:INTERACTS {interactome: $o}]->() RETURN r.confidence AS c ORDER BY c"
    assert list(bench.bob.query(graph, o=bench.name)["c"]) == [0.1, 0.1, 0.3, 0.6, 0.6, 0.8]
    newer = bench.run(bench.bob)
    assert newer.result().paths["proteins"][0] == ["S", "B", "T"]
    bench.alice.delete_dataset("interactome", bench.name, with_jobs=True)
    assert exports_of(job) == before
    later = [job.again(), bench.bob.submit("praug", proteins=f"job:{job.id}")]
    assert [each.result().edges["score"].notna().all() for each in later] == [True, True]
    assert later[0].result().paths["proteins"][0] == ["S", "A", "T"]
    later.append(bench.bob.start("doubt", job=job, draws=2))
    assert "A" in set(later[-1].result()["proteins"]["protein"])
    for each in (job, newer, *later):
        each.delete()
    wait_until(lambda: bench.bob.query("MATCH (n {organism: $o}) RETURN n", o=bench.name).empty)


def test_notes_are_appended_with_their_author_and_time(bench):
    job = bench.run(bench.alice, note="first")
    job.annotate("second")
    bench.run(bench.alice, note="first")
    bench.run(bench.bob).annotate("third", add_tags=["b"])
    job.annotate(add_tags=["a"])
    alice, bob = name_of(bench.alice), name_of(bench.bob)
    written = [(alice, "first"), (alice, "second"), (bob, "third")]
    assert rows(job.note_history, "author", "text") == written
    assert (job.record["note"], job.record["tags"]) == ("second", ["a"])
    stored = bench.bob.query(
        "MATCH (u:User)-[:WROTE]->(n:Note)-[:ABOUT]->(:Job {id: $id}) "
        "RETURN u.name AS author, n.text AS text ORDER BY n.written_at",
        id=job.id,
    )
    assert rows(stored, "author", "text") == written


def test_a_readers_question_holds_nothing_back(bench, lab):
    reader = as_new_member(lab, "reader")
    jobs = [bench.run(bench.alice, k=k) for k in (1, 2)]
    questions = [reader.start("explain", job=job, protein="A").wait() for job in jobs]
    jobs[0].delete()
    assert [is_gone(lab, each) for each in (*jobs, *questions)] == [True, False, True, False]
    bench.alice.delete_dataset("interactome", bench.name, with_jobs=True)
    assert is_gone(lab, questions[1])


def test_a_batch_whose_jobs_all_failed_has_failed(bench):
    bench.load(bench.alice, "pathways", "P.tsv", CHAIN, source="lab")
    batch = bench.alice.start(
        "batch",
        interactome="example",
        methods="pathlinker",
        pathways="example:EGFR",
        grid={"k": [40_002]},
    )
    with pytest.raises(JobError, match=r"None of its 1 jobs succeeded.*may store 100,000"):
        batch.result()
    assert batch.state == "failed"


def test_search_finds_proteins_parameters_and_words_in_any_order(bench):
    alone = bench.run(bench.alice, k=300, targets="U", note="Repeat the knock-down in May").wait()
    batch = bench.batch(bench.alice, ks=(1, 30)).wait()
    one, thirty = (part.id for part in batch.parts)

    def found(**filters):
        return set(bench.bob.jobs(interactome=bench.name, **filters).get("id", []))

    assert found(text="k=300") == found(text="may KNOCK-down") == {alone.id}
    assert found(text="k=30") == {thirty, batch.id}
    assert found(protein="A") >= {one, thirty, batch.id}
    assert found(protein="U") == {alone.id}
    assert found(text="may june") == set()


def test_an_admin_withdraws_a_revoked_members_refutation_on_the_record(bench, lab, stack):
    leaver = as_new_member(lab)
    (seen,) = leaver.observe("A", "refuted", interactome=bench.name)["id"]
    lab.connection.send("DELETE", f"members/{name_of(leaver)}/token")
    heeding = bench.run(bench.bob, use_observations=True).wait()
    before = exports_of(heeding)
    with pytest.raises(ForbiddenError):
        bench.bob.withdraw(seen, "I disagree")
    with pytest.raises(NotFoundError, match="o-none"):
        lab.withdraw([seen, "o-none"], "The antibody was wrong")
    stack.run("withdraw", seen, "--reason", "The antibody was wrong")
    with pytest.raises(ConflictError, match="already"):
        lab.withdraw(seen, "Another reason")

    later = bench.run(bench.bob, use_observations=True)
    assert ["A" in set(job.result().proteins["protein"]) for job in (heeding, later)] == [0, 1]
    assert exports_of(heeding) == before
    assert bench.bob.observations(organism=bench.name).empty
    record = bench.bob.observations(organism=bench.name, withdrawn=True)
    assert rows(record, "outcome", "withdrawn_by", "withdrawn_for") == [
        ("refuted", "admin", "The antibody was wrong")
    ]


def test_a_query_waits_only_for_a_load_that_writes_what_it_reads(bench, stack):
    job, name = bench.run(bench.bob).wait(), unique("second")
    count = "MATCH ()-[r:INTERACTS {interactome: $name}]->() RETURN count(r) AS n"
    loading = "MATCH (d:Version {name: $name, state: 'loading'}) RETURN d"
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login) as driver, ThreadPoolExecutor() as pool:
        with driver.session() as session, session.begin_transaction() as obstacle:
            # The load stops at this node, which it must link.
            obstacle.run(
                "MATCH (p:Protein {organism: $o, id: 'S'}) DETACH DELETE p", o=bench.name
            ).consume()
            load = pool.submit(
                bench.load, bench.alice, "interactome", "m.tsv", EDGES, name=name, directed=True
            )
            wait_until(lambda: len(bench.bob.query(loading, name=name)))
            waiting = pool.submit(bench.bob.query, count, name=name)
            assert len(bench.bob.query("predictions", job=job.id)) == 4
            assert bench.bob.query(count, name=bench.name)["n"][0] == 6
            assert not load.done() and not waiting.done()
            obstacle.rollback()
        assert waiting.result()["n"][0] == 6


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("expand", {"proteins": [f"G{n}" for n in range(3001)]}, "takes up to 3,000"),
        ("expand", {"proteins": "G1,G2", "background": "G1"}, "besides the hits"),
        ("cascade", {"sources": {"G1": 0, "G2": 0}, "targets": "G5"}, "sources is 0"),
        ("tiedie", {"sources": "G1", "targets": {"G5": 0}}, "targets is 0"),
        ("praug-pcsf", {"sources": {"G1": 1e30}, "targets": "G5"}, "prizes up to"),
    ],
)
def test_lists_that_a_method_cannot_use_are_refused_before_a_job_is_stored(
    chain, members, method, given, message
):
    with pytest.raises(InputError, match=message):
        members[0].submit(method, interactome=chain, **given)
    assert members[0].jobs(interactome=chain).empty
