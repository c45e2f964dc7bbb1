from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest

import pathloom
from pathloom.errors import ConflictError, InputError, JobError, LimitError, NotFoundError
from pathloom.example import REGULONS, SIGNED_NETWORK
from pathloom.methods.registry import all_methods
from tests.labs import (
    SOURCES,
    TARGETS,
    as_new_member,
    census,
    edge_rows,
    example_network,
    rows,
    stored_edges,
    submit,
    unique,
)
from tests.stacks import wait_until

PLAIN_METHODS = [
    name for name, each in all_methods().items() if each.options().needs() <= {"sources", "targets"}
]


@pytest.mark.parametrize("method", PLAIN_METHODS)
def test_a_job_stores_and_returns_what_the_library_computes(lab, method):
    # The default hub penalty is made for networks of thousands of proteins.
    parameters = {"g": 0} if method.endswith("pcsf") else {}
    network, known = example_network(), {}
    if "signed_network" in all_methods()[method].options().takes():
        known["signed_network"] = pathloom.read_network(SIGNED_NETWORK, names=network.names)
    if "regulons" in all_methods()[method].options().takes():
        known["regulons"] = pathloom.read_regulons(REGULONS)
    local = pathloom.run(method, network, SOURCES, TARGETS, **known, **parameters)
    job = submit(lab, method, use_corrections=False, **parameters)
    remote = job.result()
    assert len(local.edges) > 0
    for name, table in local.tables.items():
        pd.testing.assert_frame_equal(remote.tables[name][list(table)], table)
    assert (remote.objective, remote.parameters) == (local.objective, local.parameters)
    assert sorted(stored_edges(lab, job)) == sorted(edge_rows(local))


@pytest.mark.parametrize(("method", "parameters"), [("expand", {"top": 10}), ("pcsf", {"g": 0})])
def test_a_job_on_one_list_returns_what_the_library_computes(lab, method, parameters):
    given = {"proteins": {"EGFR": -8, "SOS1": 3, "RAF1": 4, "AXIN1": 2}, **parameters}
    local = pathloom.run(method, example_network(), **given)
    remote = lab.submit(method, interactome="example", **given).result()
    assert set(local.proteins["role"]) == {"hit", "intermediate"}
    for name, table in local.tables.items():
        pd.testing.assert_frame_equal(remote.tables[name][list(table)], table)
    assert (remote.details, remote.notes) == (local.details, local.notes)


def test_paths_are_stored_in_order(lab):
    job = submit(lab, k=7)
    stored = lab.query(
        "MATCH (:Job {id: $job})-[:FOUND]->(path)-[step:STEP]->(p) WITH * ORDER BY step.position "
        "RETURN path.number AS n, path.rank AS rank, path.cost AS cost, collect(p.id) AS proteins "
        "ORDER BY n",
        job=job.wait().id,
    )
    columns = ("rank", "cost", "proteins")
    assert len(stored) == 7
    assert rows(stored, *columns) == rows(job.result().paths, *columns)


def test_an_equal_request_returns_the_stored_job_unless_forced(lab):
    first = submit(lab, k=11, force=False)
    respelled = submit(lab, k="11", sources="P00533", targets=["elk1", "MYC"], force=False)
    assert (respelled.id, respelled.record["reused"]) == (first.id, True)
    assert submit(lab, k=12, force=False).id != first.id
    assert submit(lab, k=11, force=False, subgraph={"min_confidence": 0.5}).id != first.id
    assert submit(lab, k=11).id != first.id


def test_equal_requests_at_once_make_one_job(lab):
    with ThreadPoolExecutor(6) as pool:
        ids = set(pool.map(lambda _: submit(lab, k=13, force=False).id, range(6)))
    assert len(ids) == 1


def test_every_name_keeps_its_verdict(lab):
    job = submit(lab, sources=["P00533", "NOSUCH"], targets=["myc", "ELK1", "1-Mar"])
    verdicts = dict(rows(lab.job(job.id).verdicts, "given", "verdict"))
    assert verdicts["P00533"] == "exact"
    assert (verdicts["NOSUCH"], verdicts["myc"], verdicts["1-Mar"]) == ("unknown", "case", "date")
    assert any("NOSUCH" in note for note in job.result().notes)
    with pytest.raises(InputError, match="NOSUCH"):
        submit(lab, sources=["EGFR", "NOSUCH"], strict=True)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"method": "pathlinkr"}, "Did you mean pathlinker"),
        ({"k": 0}, "k=0"),
        ({"k": "many"}, "valid integer"),
        ({"kk": 1}, "Did you mean k"),
        ({"interactome": "exampel"}, "Did you mean example"),
        ({"pathway": "example:Wnnt"}, "Did you mean example:Wnt"),
        ({"sources": ["NOSUCH"]}, "None of the sources"),
        ({"sources": None}, "needs sources"),
        ({"sources": {"EGFR": "up"}}, "finite number"),
        ({"sources": ["GO:0005886"]}, "pathloom load go"),
        ({"subgraph": {"min_expression": 1}}, "both a matrix"),
    ],
)
def test_a_bad_request_is_explained_and_stores_nothing(lab, given, message):
    before = census(lab).get("Job")
    with pytest.raises(InputError, match=message):
        submit(lab, **given)
    assert census(lab).get("Job") == before


def test_no_route_is_a_result_with_its_reason(lab):
    result = submit(lab, subgraph={"min_confidence": 1}).result()
    assert result.edges.empty
    assert "route" in " ".join(result.notes)


def test_a_subgraph_leaves_proteins_and_weak_interactions_out(lab):
    result = submit(
        lab, "praug-rwr", subgraph={"exclude": ["GRB2"], "min_confidence": 0.7}
    ).result()
    assert "GRB2" not in set(result.proteins["symbol"])
    assert result.edges["score"].min() >= 0.7
    assert result.provenance["subgraph_checksum"]


def test_praug_over_a_stored_job_equals_its_variant(lab):
    base = submit(lab, pathway="example:EGFR", k=5)
    over = lab.submit("praug", proteins=f"job:{base.id}")
    variant = submit(lab, "praug-pathlinker", pathway="example:EGFR", k=5)
    assert edge_rows(over.result()) == edge_rows(variant.result())
    linked = lab.query("MATCH (:Job {id: $id})-[:AUGMENTS]->(b) RETURN b.id AS id", id=over.id)
    assert linked["id"].tolist() == [base.id]


def test_an_oracle_stays_within_its_pathway(lab):
    result = submit(lab, "praug-gt-edges", pathway="egfr").result()
    assert set(result.edges["status"]) == {"pathway"}


def test_results_and_the_named_query_agree_on_what_is_new(lab):
    job = submit(lab, "rwr", pathway="example:EGFR", tau=1)
    edges = job.result().edges
    assert set(edges["status"]) == {"pathway", "other", "new"}
    columns = ("tail", "head", "status")
    assert set(rows(lab.query("novelty", job=job), *columns)) == set(rows(edges, *columns))


def test_a_result_past_the_limit_is_refused_before_it_is_written(lab):
    job = submit(lab, k=40_000)
    with pytest.raises(JobError, match="may store 100,000"):
        job.result()
    assert stored_edges(lab, job) == []


def test_a_batch_past_the_limit_is_refused_at_once(lab):
    with pytest.raises(LimitError, match="6,000 jobs"):
        lab.start("batch", interactome="example", methods="pathlinker", grid={"k": range(6000)})


def test_deleting_a_job_removes_all_that_it_wrote(lab):
    wait_until(lambda: lab.jobs(state="queued").empty and lab.jobs(state="running").empty)
    before = census(lab)
    batch = lab.start(
        "batch", interactome="example", methods="pathlinker,rwr", pathways="example:*", force=True
    ).wait()
    after_batch = census(lab)
    subject = batch.parts[0]
    for kind, request in (
        ("evaluation", {"jobs": [batch]}),
        ("doubt", {"job": subject, "draws": 3}),
        ("candidates", {"jobs": [subject], "draws": 2}),
        ("consensus", {"jobs": [batch], "pathway": "Wnt"}),
    ):
        reader = lab.start(kind, **request)
        reader.result()
        reader.delete()
        assert census(lab) == after_batch, kind
    lab.start("explain", job=subject, protein="GRB2").result()
    batch.delete()
    assert census(lab) == before
    with pytest.raises(NotFoundError):
        lab.job(subject.id)


def test_an_ended_job_cannot_be_cancelled_but_can_be_run_again(lab):
    job = submit(lab, k=3).wait()
    with pytest.raises(ConflictError, match="succeeded"):
        job.cancel()
    again = job.again()
    assert again.id != job.id
    assert edge_rows(again.result()) == edge_rows(job.result())


def test_history_is_searchable(lab):
    member, tag = as_new_member(lab), unique("tag")
    wnt = submit(member, "rwr", pathway="example:Wnt", tags=[tag], note="Knock-down's <b>plan</b>")
    egfr = submit(member, "shortest-paths", tags=[tag]).wait()
    wnt.wait()
    today = datetime.now(UTC).date()

    def found(**filters):
        return list(lab.jobs(tag=tag, **filters).get("id", []))

    assert found() == found(owner=wnt.record["owner"]) == [egfr.id, wnt.id]
    assert found(method="rwr") == found(pathway="example:wnt") == found(text="DOWN'S") == [wnt.id]
    assert egfr.id in found(protein="elk1")
    assert found(protein="NOSUCH") == found(since=today + timedelta(days=1)) == []
    assert len(found(since=today - timedelta(days=1), until=today)) == 2
    assert found(similar_to=submit(lab, targets=["MYC"]).id) == [egfr.id]
    egfr.annotate(note="seen", add_tags=["kept"], remove_tags=[tag])
    assert (found(), egfr.record["tags"], egfr.record["note"]) == ([wnt.id], ["kept"], "seen")
