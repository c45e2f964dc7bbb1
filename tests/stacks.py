"""A real stack in a home of its own, driven through the command line as a user would."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import httpx
from pathloom_service.stack import processes
from pathloom_service.stack.state import State

import pathloom

PATHLOOM = str(Path(sys.executable).with_name("pathloom"))
PASSED_ON = {"PATHLOOM_CACHE", "PATHLOOM_DATA"}


class Stack:
    """``with Stack(home, lease_seconds=2) as stack`` starts it, and stops it afterwards.

    Keywords are settings. Change ``stack.settings`` and call ``up`` again to apply others.
    ``packages`` are folders that its programs can import from.
    """

    def __init__(self, home, packages=(), **settings):
        self.home = Path(home).resolve()
        self.packages = packages
        self.settings = {"worker_processes": 2} | settings

    def __enter__(self):
        return self.up()

    def __exit__(self, *_):
        self.down()

    @property
    def variables(self):
        """The whole environment of a command that is run in this home."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("PATHLOOM_") or name in PASSED_ON
        }
        own = {"home": self.home} | self.settings
        folders = [*map(str, self.packages), inherited.get("PYTHONPATH")]
        inherited["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        return inherited | {f"PATHLOOM_{name.upper()}": str(value) for name, value in own.items()}

    def run(self, *arguments, check=True, env=None, **options):
        """Run `pathloom ARGUMENTS` to its end. ``options`` go to ``subprocess.run``."""
        done = subprocess.run(
            [PATHLOOM, *map(str, arguments)],
            env=self.variables | (env or {}),
            capture_output=True,
            text=True,
            **options,
        )
        assert done.returncode == 0 or not check, f"{arguments}: {done.stdout}{done.stderr}"
        return done

    def refusal(self, *arguments, **options):
        """The message of a command that must fail, on one line."""
        done = self.run(*arguments, check=False, **options)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return " ".join(done.stderr.split())

    def up(self, *programs):
        self.run("up", *programs)
        return self

    def down(self):
        self.run("down")

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def ready(self):
        return httpx.get(f"{self.url}/ready", trust_env=False).json()

    def processes(self):
        """Each program's live ``psutil.Process``es, the main one first. Quick, unlike status."""
        return processes.find(self.home)

    def pids(self):
        """The main process of each live program, and of the supervisor."""
        return {program: group[0].pid for program, group in self.processes().items()}

    def environment(self):
        """The PATHLOOM_* variables of the service and workers, secrets included."""
        return json.loads((self.home / "run/service.json").read_text())["environment"]

    def bolt_login(self):
        """The address of Neo4j, and its user and password."""
        given = self.environment()
        return given["PATHLOOM_NEO4J_URL"], ("neo4j", given["PATHLOOM_NEO4J_PASSWORD"])

    def log(self, program):
        return (self.home / f"logs/{program}.log").read_text()

    @property
    def url(self):
        return self._connection()["url"]

    @property
    def token(self):
        return self._connection()["token"]

    def _connection(self):
        return json.loads((self.home / "connection.json").read_text())


def wait_until(condition, seconds=120):
    """The first true value of ``condition()``."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.1)
    return value


def free_ports(count):
    state = State()
    for number in range(count):
        state.choose_port(str(number))
    return list(state.ports.values())


def load_and_run(lab, folder, name):
    """Upload a tiny interactome through ``lab``'s CLI, run a job on it, and return its arcs."""
    edges = Path(folder, f"{name}.tsv")
    edges.write_text("tail\thead\tweight\nS\tA\t0.9\nA\tT\t0.9\nS\tB\t0.5\nB\tT\t0.5\n")
    lab.run("load", "interactome", edges, "--name", name, "--directed")
    edges.unlink()
    client = pathloom.connect(url=lab.url, token=lab.token)
    result = client.submit(
        "pathlinker", interactome=name, sources=["S"], targets=["T"], k=1
    ).result()
    return set(zip(result.edges["tail"], result.edges["head"], strict=True))
