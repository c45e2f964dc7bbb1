"""Every route of the API, for no token, a revoked token and each role."""

import json

import pytest

import pathloom
from pathloom.errors import AuthenticationError, ConflictError, ForbiddenError
from tests.labs import as_new_member, http, new_member, submit, unique, write
from tests.stacks import wait_until

OPEN = {"/health", "/ready"}
ROLES = ("reader", "member", "admin")
# A member may do these to what is their own. The routes are tried on the admin's.
FOR_ADMINS = {
    ("POST", "/api/members"),
    ("PATCH", "/api/members/{name}"),
    ("POST", "/api/members/{name}/token"),
    ("DELETE", "/api/members/{name}/token"),
    ("POST", "/api/observations/withdrawal"),
    ("PATCH", "/api/jobs/{job}"),
    ("POST", "/api/jobs/{job}/cancel"),
    ("GET", "/api/jobs/{job}/deletion"),
    ("DELETE", "/api/jobs/{job}"),
    ("GET", "/api/datasets/{kind}/{name}/deletion"),
    ("DELETE", "/api/datasets/{kind}/{name}"),
}
# These store nothing that stays in the lab's history.
QUESTIONS = (
    *("query", "names", "lists/read", "contrasts/read", "files/inspect", "sign-in-links"),
    *("jobs/explain", "jobs/compare", "jobs/overview", "jobs/perturb"),
)


@pytest.fixture(scope="module")
def routes(stack):
    with http(stack, stack.token) as client:
        paths = client.get("/api/openapi.json").json()["paths"]
    found = [(verb.upper(), path) for path, verbs in paths.items() for verb in verbs]
    assert len(found) > 40 and set(found) >= FOR_ADMINS
    return [*found, ("GET", "/api/openapi.json")]


def least_role(verb, path):
    if (verb, path) in FOR_ADMINS:
        return "admin"
    return "reader" if verb == "GET" or path.removeprefix("/api/") in QUESTIONS else "member"


@pytest.fixture
def call(lab, tmp_path):
    """Calls a route on things of the admin's, with a body that passes for its form."""
    job = submit(lab, k=1).wait()
    saved = unique("list")
    lab.load("list", write(tmp_path, "l.txt", "EGFR\nMYC\n"), name=saved, organism="example")
    load = lab.connection.json("GET", "loads")[0]["id"]
    other, _ = new_member(lab)
    seen = lab.observe("MYC", "inconclusive", job=job)["id"].tolist()
    lab.withdraw(seen, "It is here to be refused")

    def send(client, verb, path):
        name = saved if "datasets" in path else "MYC" if "proteins" in path else other
        url = path.format(job=job.id, kind="list", name=name, format="tsv", load=load)
        if verb == "POST" and path.startswith("/api/datasets/"):
            given = {"source": "lab"} if path.endswith("pathways") else {}
            return client.post(url, files={"files": ("empty.txt", b"")}, params=given)
        if path == "/api/experiments/jobs/{kind}":
            return client.post(path.format(kind="activities"), files={"files": ("empty.txt", b"")})
        if path == "/api/observations/file":
            return client.post(url, files={"file": ("empty.txt", b"")})
        body = {
            "/api/members": {"name": unique("new")},
            "/api/observations": {"observations": [{"proteins": ["NOSUCH"], "outcome": "refuted"}]},
            "/api/observations/withdrawal": {"ids": seen, "reason": "A mistake"},
        }.get(path, {})
        return client.request(verb, url, json=None if verb in ("GET", "DELETE") else body)

    return send


@pytest.mark.parametrize("token", ["none", "unknown", "revoked"])
def test_every_route_needs_a_live_token(lab, stack, routes, call, token):
    name, revoked = new_member(lab, "admin")
    lab.connection.send("DELETE", f"members/{name}/token")
    with http(stack, {"none": None, "unknown": "0" * 64, "revoked": revoked}[token]) as client:
        statuses = {route: call(client, *route).status_code for route in routes}
    assert statuses == {route: 200 if route[1] in OPEN else 401 for route in routes}


@pytest.mark.parametrize("role", ROLES)
def test_every_route_holds_each_role_to_its_rights(lab, stack, routes, call, role):
    deleting_last = sorted(routes, key=lambda route: route[0] == "DELETE")
    with http(stack, new_member(lab, role)[1]) as client:
        statuses = {route: call(client, *route).status_code for route in deleting_last}
    refused = {route for route, status in statuses.items() if status == 403}
    assert refused == {r for r in routes if ROLES.index(least_role(*r)) > ROLES.index(role)}
    assert set(statuses.values()) <= {200, 201, 202, 204, 403, 409, 422}, statuses


def test_members_read_all_but_change_only_their_own(lab, tmp_path):
    owner, other = as_new_member(lab), as_new_member(lab)
    job, name = submit(owner, k=2).wait(), unique("list")
    owner.load("list", write(tmp_path, "l.txt", "EGFR\nMYC\n"), name=name, organism="example")
    seen = other.job(job.id)
    assert len(seen.result().paths) == 2
    changed = write(tmp_path, "m.txt", "JUN\nFOS\n")
    for attempt in (
        seen.delete,
        seen.cancel,
        lambda: seen.annotate("mine"),
        lambda: other.delete_dataset("list", name),
        lambda: other.load("list", changed, name=name, organism="example", replace=True),
    ):
        with pytest.raises(ForbiddenError, match=job.record["owner"]):
            attempt()
    assert job.annotate("mine").record["note"] == "mine"
    job.delete()
    owner.delete_dataset("list", name)


def test_a_token_is_stored_hashed_and_can_be_renewed(lab):
    name, token = new_member(lab)
    stored = lab.query("MATCH (u:User) RETURN properties(u) AS user")["user"].tolist()
    (own,) = (user for user in stored if user["name"] == name)
    assert token not in str(stored)
    with pytest.raises(AuthenticationError):
        pathloom.connect(lab.connection.url, own["token_hash"]).jobs()

    member = pathloom.connect(lab.connection.url, token)
    renewed = member.connection.json("POST", f"members/{name}/token")["token"]
    with pytest.raises(AuthenticationError):
        member.jobs()
    assert (
        pathloom.connect(lab.connection.url, renewed).connection.json("GET", "me")["name"] == name
    )


def test_a_changed_role_holds_at_once_and_the_first_admin_stays(lab):
    name, token = new_member(lab)
    lab.connection.send("PATCH", f"members/{name}", {"role": "reader"})
    with pytest.raises(ForbiddenError, match="A reader cannot submit"):
        submit(pathloom.connect(lab.connection.url, token))
    with pytest.raises(ConflictError, match="always an admin"):
        lab.connection.send("PATCH", "members/admin", {"role": "reader"})


def test_metrics_and_logs_tell_of_jobs_and_hold_no_token(lab, stack):
    job = submit(lab, k=1).wait()
    with http(stack, stack.token) as client:
        metrics = client.get("/metrics").text
    assert 'pathloom_up{part="neo4j"} 1.0' in metrics
    assert 'pathloom_jobs{state="succeeded"}' in metrics
    line = wait_until(lambda: [row for row in stack.log("worker").splitlines() if job.id in row])[0]
    assert json.loads(line).items() >= {"event": "job ended", "job": job.id}.items()
    assert stack.token not in stack.log("service") + stack.log("worker")
