"""`pathloom up`, `status` and `down`, on the real servers."""

import json
import socket
import stat
from urllib.parse import urlsplit

import httpx
import neo4j
import psutil
import pytest
import redis
from pathloom_service.stack.state import State, reserving_ports

import pathloom
from tests.labs import load_example
from tests.stacks import Stack, load_and_run, wait_until

PROGRAMS = {"neo4j", "redis", "service", "worker"}
BEST_PATH = {("S", "A"), ("A", "T")}

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    """A stack in a home that is too long for a Unix socket, and awkward to quote."""
    home = tmp_path_factory.mktemp("stack") / ("a lab's 100% home ; é" + "x" * 100)
    with Stack(home) as stack:
        yield stack


def everything(stack):
    return [process for group in stack.processes().values() for process in group]


def survivors(processes):
    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(alive, processes))


def states(stack):
    return {name: program["state"] for name, program in stack.status()["programs"].items()}


def test_up_again_changes_nothing_and_status_says_so(local):
    pids = local.pids()
    assert local.url in local.run("up").stdout
    status = local.status()
    assert status["ready"] and status["url"] == local.url
    assert status["programs"] == {
        name: {"state": "running", "pid": pids[name]} for name in PROGRAMS
    }
    assert httpx.get(f"{status['url']}/ready").json()["workers"] == 1


def test_every_socket_is_on_loopback(local):
    sockets = [each for process in everything(local) for each in process.net_connections()]
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) == 4
    addresses = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
    assert addresses <= {"127.0.0.1", "::ffff:127.0.0.1"}


def test_secrets_are_private(local):
    stored = json.loads((local.home / "secrets.json").read_text())
    secrets = [value for value in stored.values() if isinstance(value, str)]
    assert len(set(secrets)) == 4 and all(len(secret) == 64 for secret in secrets)
    visible = [" ".join(process.cmdline()) for process in everything(local)]
    visible += [local.run(*command).stdout for command in (["status", "--json"], ["logs"])]
    visible += [path.read_text() for path in local.home.rglob("*.log")]
    assert not [secret for secret in secrets if secret in "".join(visible)]
    for name in ("secrets.json", "connection.json", "run", "neo4j", "logs"):
        assert stat.S_IMODE((local.home / name).stat().st_mode) & 0o077 == 0


def test_the_servers_need_the_credentials(local):
    given = json.loads(local.run("credentials", "--json").stdout)
    assert given["PATHLOOM_ADMIN_TOKEN"] == local.token
    url, password = given["PATHLOOM_NEO4J_URL"], given["PATHLOOM_NEO4J_PASSWORD"]
    with neo4j.GraphDatabase.driver(url, auth=("neo4j", password)) as driver:
        assert driver.execute_query("RETURN 1").records[0][0] == 1
    with (
        neo4j.GraphDatabase.driver(url, auth=("neo4j", "neo4j")) as driver,
        pytest.raises(neo4j.exceptions.AuthError),
    ):
        driver.verify_connectivity()
    assert redis.from_url(given["PATHLOOM_REDIS_URL"]).ping()
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", urlsplit(given["PATHLOOM_REDIS_URL"]).port, retry=None).ping()


def test_a_second_home_can_use_existing_servers_but_a_database_has_one_service(local, tmp_path):
    given, pids = local.environment(), local.pids()
    other = Stack(tmp_path / "other")
    try:
        assert other.up("redis").pids()["redis"] != pids["redis"]
        other.settings |= {
            name: given[f"PATHLOOM_{name.upper()}"]
            for name in ("neo4j_url", "neo4j_password", "redis_url")
        }
        refusal = other.refusal("up", "service")
        assert "is using this database" in refusal and "100% home" in refusal
        assert local.pids() == pids
        first = local.processes()["service"][0]
        first.suspend()
        try:
            assert other.up("service").pids().keys() == {"supervisor", "service"}
        finally:
            first.resume()
        wait_until(lambda: not survivors([first]))
        assert states(other)["neo4j"] == states(other)["redis"] == "external"
        assert other.url != local.url and other.token != local.token
        assert httpx.get(f"{other.url}/ready").json()["workers"] == 1
        assert "neo4j-admin" in other.refusal("backup", tmp_path / "lab.zip")
    finally:
        other.down()
    assert not other.processes()
    wait_until(lambda: local.status()["ready"])
    assert {name for name, pid in local.pids().items() if pid != pids[name]} == {"service"}


def test_a_killed_worker_comes_back_and_leaves_no_pool_behind(local):
    parent, *pool = local.processes()["worker"]
    assert len(pool) >= 2
    # Stopped, the pool cannot notice by itself that its parent has gone.
    for process in pool:
        process.suspend()
    parent.kill()
    wait_until(lambda: not survivors(pool))
    wait_until(lambda: local.pids().get("worker"))


def test_a_program_is_restarted_however_often_it_dies(local):
    for _ in range(5):
        victim = wait_until(lambda: local.processes().get("redis"))[0]
        victim.kill()
        wait_until(lambda victim=victim: not survivors([victim]))
    wait_until(lambda: local.status()["ready"])


def test_a_new_setting_reaches_the_service_and_spares_the_servers(local):
    pids = local.pids()
    (local.home / "settings.env").write_text("PATHLOOM_QUERY_ROWS=1234\n")
    local.up("service")
    assert local.processes()["service"][0].environ()["PATHLOOM_QUERY_ROWS"] == "1234"
    assert {name for name, pid in local.pids().items() if pid != pids[name]} == {"service"}


def test_a_setting_given_as_a_variable_outlasts_the_next_up(local):
    kept = local.run("up", "service", env={"PATHLOOM_QUERY_MB": "7"}).stderr
    assert "PATHLOOM_QUERY_MB" in kept and "settings.env" in kept
    pids = local.pids()
    assert "Kept" not in local.run("up", "service").stderr
    assert local.pids() == pids and local.environment()["PATHLOOM_QUERY_MB"] == "7"


def test_down_needs_no_supervisor_and_the_data_survives(local, tmp_path):
    assert load_and_run(local, tmp_path, "kept") == BEST_PATH
    url, token, before = local.url, local.token, local.environment()
    supervisor = local.processes()["supervisor"][0]
    running = [supervisor, *supervisor.children(recursive=True)]
    supervisor.kill()
    assert set(states(local).values()) == {"unsupervised"}
    local.down()
    assert not survivors(running)
    assert set(states(local).values()) == {"stopped"} and local.status()["url"] is None

    with socket.create_server(("127.0.0.1", urlsplit(before["PATHLOOM_REDIS_URL"]).port)):
        local.up()
    assert local.environment()["PATHLOOM_REDIS_URL"] != before["PATHLOOM_REDIS_URL"]
    assert (local.url, local.token) == (url, token)
    stored = pathloom.connect(url=url, token=token).query(
        "MATCH ()-[r:INTERACTS {interactome: 'kept'}]->() RETURN count(r) AS arcs"
    )
    assert stored["arcs"][0] == 4


def test_a_labs_only_interactome_need_not_be_named_beside_the_example(local, tmp_path):
    load_and_run(local, tmp_path, "kept")
    lab = pathloom.connect(local.url, local.token)
    load_example(lab)
    assert lab.submit("pathlinker", sources="S", targets="T").record["interactome"] == "kept"


def test_a_port_that_is_taken_is_refused_and_nothing_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        stack = Stack(tmp_path, port=port)
        assert f"port {port}" in stack.refusal("up")
    assert not stack.processes()


def test_a_port_that_a_starting_stack_has_chosen_is_left_to_it(tmp_path):
    starting, stack = State(), Stack(tmp_path)
    with reserving_ports():
        starting.choose_port("redis")
        (tmp_path / "secrets.json").write_text(starting.model_dump_json())
        try:
            stack.up("redis")
            socket.create_server(("127.0.0.1", starting.ports["redis"])).close()
        finally:
            stack.down()


def test_a_home_that_was_never_started(tmp_path):
    stack = Stack(tmp_path / "unused")
    assert set(states(stack).values()) == {"stopped"}
    stack.down()
    assert not stack.home.exists()
    assert "PATHLOOM_NEO4J_URL" in stack.refusal("worker")
    assert "pathloom up" in stack.refusal("credentials")
    assert "no database" in stack.refusal("backup", tmp_path / "lab.zip")
