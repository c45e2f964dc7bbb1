"""A kind of dataset and an analysis that a lab adds, each in one file of tests/plugin."""

import json

import pytest

from pathloom import InputError
from tests.labs import census, http, rows, submit, unique, write

FREEZER = "antibody,protein\nab-1,GRB2\nab-2,EGFR\nab-3,AXIN1\n"


def test_they_work_through_the_command_line_the_client_the_api_and_cypher(stack, lab, tmp_path):
    name, job, file = unique("freezer"), submit(lab, k=5), write(tmp_path, "freezer.csv", FREEZER)
    job.wait()
    before = census(lab)
    done = stack.run("load", "antibodies", file, "--name", name, "--organism", "example")
    assert "3 antibodies" in done.stdout
    bound = "MATCH (a:Antibody)-[:BINDS]->(p:Protein) RETURN a.id AS id, p.symbol AS symbol"
    assert ("ab-3", "AXIN1") in rows(lab.query(bound), "id", "symbol")

    by_client = lab.start("stainable", job=job, antibodies=name)
    wanted = [("ab-1", "GRB2"), ("ab-2", "EGFR")]
    assert rows(by_client.result()["stainable"], "antibody", "symbol") == wanted
    assert name in set(by_client.datasets["name"]) and name.encode() in by_client.export("methods")
    stained = (
        "MATCH (:Job {id: $job})-[r:CAN_STAIN]->(p) RETURN r.antibody AS id, p.symbol AS symbol"
    )
    assert sorted(rows(lab.query(stained, job=job.id), "id", "symbol")) == wanted
    by_command = json.loads(stack.run("stainable", job.id, "--antibodies", name, "--json").stdout)
    assert by_command["id"] == by_client.id
    with http(stack, stack.token) as api:
        asked = api.post("/api/jobs/stainable", json={"job": job.id, "antibodies": name, "most": 1})
        assert "/api/datasets/antibodies" in api.get("/api/openapi.json").json()["paths"]
    shorter = lab.job(asked.json()["id"])
    assert len(shorter.result()["stainable"]) == 1
    with pytest.raises(InputError, match="Did you mean most"):
        lab.start("stainable", job=job, mots=1)

    for each in (by_client, shorter):
        each.delete()
    lab.delete_dataset("antibodies", name, organism="example")
    assert lab.query(bound).empty and lab.query(stained, job=job.id).empty
    assert census(lab).get("Antibody") is before.get("Antibody") is None
