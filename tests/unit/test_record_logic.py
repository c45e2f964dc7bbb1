"""The service's decisions about claims, reuse and pins, which need no server."""

import random
from pathlib import Path

import pytest
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.naming import joins
from pathloom_service.jobs.claims import Node, Stake, to_cancel, to_delete
from pathloom_service.jobs.control import edited
from pathloom_service.jobs.creation import as_property
from pathloom_service.jobs.history import parsed_word
from pathloom_service.jobs.reuse import Stored, fingerprinted, identify
from pathloom_service.store.datasets import Version
from pathloom_service.store.patterns import reads_of
from pathloom_service.store.snapshots import EVERYTHING, Snapshot

import pathloom
from pathloom.analysis.planning import Plan
from tests.labs import write

OWN, AS_PART = Stake(), Stake(direct=False)


def linked(**graph):
    for job, node in graph.items():
        for part in node.parts:
            graph[part].wholes.append(job)
        for read in node.inputs:
            graph[read].readers.append(job)
    return graph


def test_cancelling_a_batch_spares_what_is_wanted_elsewhere():
    graph = linked(
        hers=Node({"alice": AS_PART}),
        alone=Node({"alice": OWN}),
        shared=Node({"alice": AS_PART, "bob": OWN}),
        read=Node({"alice": AS_PART}),
        twice=Node({"alice": AS_PART}),
        batch=Node({"alice": OWN}, parts=["hers", "alone", "shared", "read", "twice"]),
        other_batch=Node({"alice": OWN}, parts=["twice"]),
        his_scores=Node({"bob": OWN}, inputs=["read"]),
        her_scores=Node({"alice": OWN}, inputs=["hers"]),
    )
    marked, stopped = to_cancel(graph, [("batch", "alice")])
    assert stopped == ["batch", "hers"]
    assert {job for job, _ in marked} == {"batch", "hers", "shared", "read"}


def test_the_last_to_cancel_stops_a_shared_job():
    graph = linked(job=Node({"alice": Stake(cancelled=True), "bob": OWN}))
    assert to_cancel(graph, [("job", "alice")])[1] == []
    assert to_cancel(graph, [("job", "bob")])[1] == ["job"]


@pytest.mark.parametrize(
    ("asker", "gone"),
    [
        ({"alice": OWN}, ["job", "why"]),
        ({"reader": Stake(holds=False)}, ["job", "why"]),
        ({"bob": OWN}, []),
    ],
)
def test_only_another_members_question_keeps_a_job(asker, gone):
    graph = linked(job=Node({"alice": OWN}), why=Node(asker, is_question=True, inputs=["job"]))
    assert to_delete(graph, [("job", "alice")])[1] == gone


@pytest.mark.parametrize("seed", range(50))
def test_a_deletion_keeps_exactly_what_the_remaining_submissions_reach(seed):
    draw = random.Random(seed)
    graph = {}
    for job in "abcdefgh":
        below = draw.sample(list(graph), min(len(graph), draw.randrange(4)))
        cut = draw.randrange(len(below) + 1)
        graph[job] = Node({}, parts=below[:cut], inputs=below[cut:])
    linked(**graph)

    def reach(job, links):
        below = [each for link in links for each in getattr(graph[job], link)]
        return {job}.union(*(reach(each, links) for each in below))

    submitted = {(job, draw.choice("xyz")) for job in graph if not graph[job].wholes}
    submitted |= {(draw.choice(list(graph)), draw.choice("xyz")) for _ in range(3)}
    for job, member in submitted:
        for each in reach(job, ["parts"]):
            graph[each].claims[member] = Stake(direct=(each, member) in submitted)
    given = draw.choice(sorted(submitted))
    kept = set().union(*(reach(job, ["parts", "inputs"]) for job, _ in submitted - {given}))
    assert to_delete(graph, [given])[1] == sorted(graph.keys() - kept)


class Paths(pathloom.Request):
    k: int = 0


def batch_of(*ks, plugins=()):
    parts = [Plan("reconstruction", Paths(k=k), None, None) for k in ks]
    return fingerprinted(Plan("batch", Paths(), None, None, parts=parts), lambda _: list(plugins))


def test_a_stored_batch_stands_for_a_new_one_only_while_all_its_parts_do():
    whole = batch_of(1, 2, 2)
    one, two = (part.fingerprint for part in whole.parts)
    stored = [Stored("B", whole.fingerprint, "now", ["P1", "P2"]), Stored("P1", one, "now", [])]

    def outcome(more):
        new, reused = identify(batch_of(1, 2), stored + more, lambda snapshot: snapshot == "now")
        return [job.plan.request.k for job in new], reused

    assert outcome([Stored("P2", two, "now", [])]) == ([], ["P1", "P2", "B"])
    assert outcome([Stored("P2", two, "then", [])]) == outcome([]) == ([2, 0], ["P1"])
    assert batch_of(1, 2, plugins=["mine 2"]).fingerprint != whole.fingerprint


def test_a_snapshot_holds_until_a_lookup_would_find_something_else():
    def dataset(kind, name, checksum="1"):
        return Version(f"{name}{checksum}", kind, name, "human", checksum, "alice")

    lab = [dataset("list", "screen"), dataset("list", "other"), dataset("pathways", "kegg")]
    catalog = Catalog(lab)
    assert catalog.get("list", "screen") and not catalog.get("list", "receptors")
    catalog.all("pathways", "human")
    waiting = Snapshot(frozenset({EVERYTHING}), catalog.versions)
    finished = waiting.narrowed(catalog.lookups)
    assert [each.name for each in finished.versions] == ["screen", "kegg"]
    unrelated = [*lab, dataset("list", "new")]
    assert finished.holds_for(unrelated) and not waiting.holds_for(unrelated)
    for changed in (
        [dataset("list", "screen", "2"), *lab[1:]],
        [*lab, dataset("list", "receptors")],
        [*lab, dataset("pathways", "netpath")],
        lab[:2],
    ):
        assert not finished.holds_for(changed)


def test_an_id_joins_its_protein_unless_it_is_an_alias_or_a_network_holds_both(tmp_path):
    table = "uniprot\tsymbol\taliases\tentrez\nP00001\tAAA\tOLD\t11\nP00002\tBBB\t\t22\n"
    names = pathloom.read_names(write(tmp_path, "names.tsv", table))
    ids = ["AAA", "OLD", "old", "11", "bbb", "22", "P00002", "X"]
    everything = {"AAA": "P00001", "11": "P00001", "bbb": "P00002", "22": "P00002"}
    assert joins(ids, names, [["AAA", "OLD", "22"]]) == everything
    assert joins(ids, names, [["AAA", "11"], ["22", "P00002"]]) == {"bbb": "P00002"}

    file = write(tmp_path, "n.tsv", "#tail\thead\nAAA\tOLD\nOLD\tBBB\n11\t22\n")
    assert set(pathloom.read_network(file, names=names).ids) == {"P00001", "OLD", "P00002"}
    file.write_text("#tail\thead\nOLD\tBBB\n")
    assert set(pathloom.read_network(file, names=names).ids) == {"P00001", "P00002"}


def test_an_older_form_sends_only_what_was_changed_in_it():
    change = edited({"note": "old", "tags": ["a", "b"]}, "old", "a, c")
    assert (change.note, change.add_tags, change.remove_tags) == (None, ["c"], ["b"])


@pytest.mark.parametrize(
    ("word", "values"),
    [
        ("k=300", ["300", 300]),
        ("strict=True", ["True", True]),
        ("costs=log", ["log"]),
        ("EGFR", []),
    ],
)
def test_a_word_of_a_search_may_name_a_parameters_value(word, values):
    assert parsed_word(word)["values"] == values


@pytest.mark.parametrize(
    ("value", "stored"), [([1, 2], [1, 2]), ([1, "a"], '[1, "a"]'), (2**63, str(2**63)), ({}, "{}")]
)
def test_a_parameter_that_neo4j_cannot_hold_is_stored_as_json(value, stored):
    assert as_property(value) == stored


def test_the_release_has_one_version_wherever_it_is_named():
    root = Path(__file__).parents[2]
    assert f"\nversion: {pathloom.__version__}\n" in (root / "CITATION.cff").read_text()
    assert (root / "CHANGELOG.md").read_text().split("\n## ")[1].startswith(pathloom.__version__)


@pytest.mark.parametrize(
    ("cypher", "waits"),
    [
        ("MATCH (u:User)-[:SUBMITTED]->(j:Job) RETURN count(j), (1 + 2)", False),
        ("MATCH (a:Protein)-[r:PREDICTED {job: 'INTERACTS'}]->(b) RETURN r // (n)--()", False),
        ("MATCH ()-[r:INTERACTS {interactome: 'other'}]-() RETURN r", False),
        ("MATCH ()-[r:INTERACTS {interactome: $other}]-() RETURN r", False),
        ("MATCH ()-[r:INTERACTS {interactome: $new}]-() RETURN r", True),
        ("MATCH ()-[r:INTERACTS {interactome: 'n' + 'ew'}]-() RETURN r", True),
        ("MATCH (j:Job) RETURN COUNT { (:Protein)<-[:CURATED | INTERACTS*2]-() }", True),
        ("MATCH (j:Job), (p:Protein {organism: 'human'}) RETURN count(p)", True),
        ("MATCH (j:Job)-->(x) RETURN x", True),
        ("MATCH ()-[r:!PREDICTED]-() RETURN r", True),
        ("MATCH ()-[r:PREDICTED|!ON]-() RETURN r", True),
        ("MATCH ()-[r:`INTERACTS`]-() RETURN r", True),
        ("MATCH ()-[r:$($new)]-() RETURN r", True),
        ("match (n) return n", True),
        ("MATCH (n IS Protein) RETURN n", True),
        ("CALL db.labels()", True),
    ],
)
def test_a_query_waits_for_an_interactome_only_if_it_may_read_it(cypher, waits):
    reads = reads_of(cypher, {"other": "other", "new": "new"})
    assert reads.overlaps([("Protein", "INTERACTS", "Protein")], "new") == waits
