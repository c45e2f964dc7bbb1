"""The labs that earlier releases made: their graphs and their answers, from `make_lab.py`."""

import base64
import gzip
import json
from datetime import datetime
from pathlib import Path

import neo4j
from pathloom_service.stack.state import State
from pathloom_service.store.migrations import migrations, statements_of

import pathloom
from tests.labs import rows


def read_lab(schema):
    file = Path(__file__).with_name(f"schema-{schema}.json.gz")
    old = json.loads(gzip.decompress(file.read_bytes()))
    return old | {"schema": schema, "ids": {name: job["id"] for name, job in old["jobs"].items()}}


def decoded(properties):
    def value_of(stored):
        if not isinstance(stored, dict):
            return stored
        return (
            base64.b64decode(stored["bytes"])
            if "bytes" in stored
            else datetime.fromisoformat(stored["time"])
        )

    return {name: value_of(stored) for name, stored in properties.items()}


def write_graph(driver, old):
    with driver.session() as session:
        for number in range(1, old["schema"] + 1):
            for statement in statements_of(migrations()[number]):
                session.run(statement).consume()
    nodes = driver.execute_query(
        "UNWIND $nodes AS node CREATE (n:$(node[0])) SET n = node[1] RETURN collect(elementId(n))",
        nodes=[[labels, decoded(properties)] for labels, properties in old["nodes"]],
    ).records[0][0]
    driver.execute_query(
        "UNWIND $links AS link MATCH (a) WHERE elementId(a) = link[1] "
        "MATCH (b) WHERE elementId(b) = link[2] CREATE (a)-[r:$(link[0])]->(b) SET r = link[3]",
        links=[
            [kind, nodes[a], nodes[b], decoded(rest)] for kind, a, b, rest in old["relationships"]
        ],
    )


def driver_of(stack):
    state = State.model_validate_json((stack.home / "secrets.json").read_bytes())
    url, login = f"bolt://127.0.0.1:{state.ports['neo4j']}", ("neo4j", state.neo4j_password)
    return neo4j.GraphDatabase.driver(url, auth=login, notifications_min_severity="OFF")


def back_up(stack, old):
    """Start the servers on an old lab's graph, which no service has seen yet, and back it up."""
    stack.up("neo4j", "redis")
    with driver_of(stack) as driver:
        write_graph(driver, old)
    stack.run("backup", stack.home.parent / "old.zip")


def restored(stack, old):
    stack.run("restore", stack.home.parent / "old.zip", "--overwrite")
    return pathloom.connect(stack.url, old["tokens"]["reader"])


def assert_whole(lab, old):
    for name, before in old["jobs"].items():
        record = lab.job(before["id"]).record
        # A job on a table now pins that table too, as an experiment.
        same = before.keys() - {"parameters", "snapshot"}
        same = {"owner", "submitted_at"} if name.startswith("queued") else same
        assert {key: record[key] for key in same} == {key: before[key] for key in same}, name
        assert record["parameters"].items() >= before["parameters"].items(), name
    for name, answer in old["results"].items():
        job = lab.job(old["ids"][name])
        new = job.raw_result()
        assert new["summary"].get("notes") == answer["summary"].get("notes"), name
        for table, before in answer["tables"].items():
            after = new["tables"][table]
            places = [after["columns"].index(column) for column in before["columns"]]
            assert [[row[at] for at in places] for row in after["rows"]] == before["rows"], name
        assert job.export("json") and job.export("methods"), name
    described = ("kind", "organism", "name", "checksum", "owner", "size")
    # A migration may add datasets, of kinds that the old release did not have.
    datasets = lab.datasets()
    datasets = datasets[datasets["kind"].isin({each["kind"] for each in old["datasets"]})]
    assert rows(datasets, *described) == [tuple(map(d.get, described)) for d in old["datasets"]]
    said = ("id", "outcome", "context", "note", "job", "author", "at")
    assert [tuple(map(each.get, said)) for each in lab.observations().to_dict("records")] == [
        tuple(map(each.get, said)) for each in old.get("observations", [])
    ]
    lacking = lab.query(
        "MATCH (job:Job) WHERE job.proteins <> COUNT { (job)-[:INCLUDES]->() } "
        "OR job.edges <> COUNT { ()-[:PREDICTED {job: job.id}]->() } RETURN job.id"
    )
    assert lacking.empty
