"""Fill a lab's disk during loads and write-backs, and check that it recovers by itself.

    python scripts/full_disk.py --runs 10

The lab's home is a small filesystem in memory, which only this process sees. It needs Linux.
Each run takes away all the free space at a random moment of a write, so that Neo4j meets the end of
the disk, and gives it back a little later. Nothing is restarted by hand.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import neo4j

import pathloom
from pathloom.errors import UnavailableError
from pathloom.runtime.progress import listening
from tests.faults.test_outages import LARGE, Faults
from tests.labs import (
    edge_rows,
    example_network,
    http,
    is_gone,
    load_example,
    stored_edges,
    submit,
    write,
)
from tests.stacks import Stack, wait_until

DISK_MB, RESERVE_MB = 700, 64
PROTEINS, DEGREE = 800, 75


class Trial:
    def __init__(self, stack, disk, scratch):
        self.stack, self.filler, self.scratch = stack, disk / "filler", scratch
        self.lab = pathloom.connect(stack.url, stack.token)
        self.draw, self.server = random.Random(0), None
        load_example(self.lab)
        self.first = submit(self.lab, **LARGE).wait()
        self.edges = sorted(edge_rows(pathloom.run("pathlinker", example_network(), **LARGE)))

    def fill(self, leave=0):
        with self.filler.open("ab") as file, suppress(OSError):
            while (room := shutil.disk_usage(self.filler).free - leave) > 0:
                os.posix_fallocate(file.fileno(), self.filler.stat().st_size, max(room // 2, 4096))

    def fill_behind_a_write(self):
        """Fill the disk after Pathloom's check for space, and before Neo4j has written."""
        self.server.suspend()
        self.fill(leave=self.draw.choice([0, 0, 100_000]))
        self.server.resume()

    def check_refusal(self):
        ready = http(self.stack).get("/ready")
        assert ready.status_code == 503 and "nearly full" in ready.json()["disk"]
        assert "nearly full" in self.stack.run("status").stdout
        try:
            submit(self.lab, k=1)
        except UnavailableError as refusal:
            assert "nearly full" in str(refusal), refusal
        else:
            raise AssertionError("a job was stored on a full disk")

    def free_and_check(self):
        """Returns whether Neo4j had halted."""
        self.check_refusal()
        time.sleep(self.draw.uniform(0, 2))
        has_halted = not http(self.stack).get("/ready").json()["neo4j"]
        self.filler.unlink()
        wait_until(lambda: http(self.stack).get("/ready").is_success, 300)
        assert sorted(stored_edges(self.lab, self.first)) == self.edges
        return has_halted

    def nearly_full(self):
        unwanted = submit(self.lab, k=2).wait()
        self.fill(leave=RESERVE_MB << 19)
        assert sorted(edge_rows(self.first.result())) == self.edges
        unwanted.delete()
        assert is_gone(self.lab, unwanted)
        assert not self.free_and_check()
        left = "MATCH ()-[r:PREDICTED {job: $id}]->() RETURN r"
        wait_until(lambda: self.lab.query(left, id=unwanted.id).empty)

    def load(self):
        name = f"n{self.draw.getrandbits(32)}"
        steps = range(1, DEGREE + 1)
        lines = (f"G{n}\tG{(n + step) % PROTEINS}\n" for n in range(PROTEINS) for step in steps)
        file = write(self.scratch, "large.tsv", "#tail\thead\n" + "".join(lines))

        def strike(stage, _):
            if stage == "Writing interactions" and not self.filler.exists():
                time.sleep(self.draw.uniform(0.1, 0.3))
                self.fill_behind_a_write()

        with suppress(UnavailableError), listening(strike):
            self.lab.load("interactome", file, name=name, organism=name)
        has_halted = self.free_and_check()
        wait_until(lambda: name in set(self.lab.datasets()["name"]), 300)
        count = "MATCH ()-[r:INTERACTS {interactome: $name}]->() RETURN count(r) AS n"
        assert self.lab.query(count, name=name)["n"][0] == PROTEINS * DEGREE
        return has_halted

    def write_back(self):
        url, login = self.stack.bolt_login()
        with neo4j.GraphDatabase.driver(url, auth=login) as driver:
            faults = Faults(self.stack, self.lab, driver)
            faults.amid_write_back(jobs=1)
            self.fill_behind_a_write()
        has_halted, job = self.free_and_check(), faults.large[-1]
        assert sorted(edge_rows(job.result(timeout=300))) == self.edges
        assert sorted(stored_edges(self.lab, job)) == self.edges
        return has_halted


def survive(runs, scratch):
    (disk := scratch / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", f"-osize={DISK_MB}m", "tmpfs", disk], check=True)
    with Stack(disk / "home", min_free_mb=RESERVE_MB, worker_processes=1) as stack:
        trial, supervisor = Trial(stack, disk, scratch), stack.pids()["supervisor"]
        try:
            trial.nearly_full()
            for run in range(1, runs + 1):
                for strike in (trial.load, trial.write_back):
                    trial.server = stack.processes()["neo4j"][0]
                    how = "Neo4j halted and came back" if strike() else "writes waited"
                    print(f"{strike.__name__} {run} of {runs} survived: {how}", flush=True)
            assert stack.pids()["supervisor"] == supervisor
        except BaseException:
            trial.filler.unlink(missing_ok=True)
            print(stack.run("logs", "-n", "8").stdout, file=sys.stderr)
            raise


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.scratch:
        survive(given.runs, given.scratch)
    else:
        with tempfile.TemporaryDirectory() as folder:
            again = [sys.executable, *sys.argv, f"--scratch={folder}"]
            sys.exit(subprocess.run(["unshare", "--map-root-user", "--mount", *again]).returncode)
