"""A server and three workers, each on a machine of its own, set up as docs/server.md says.

A machine is a network namespace. This runs in one that has no link to any real network.
"""

import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from pathloom_service.stack import processes

import pathloom
from tests.labs import edge_rows, load_example, stored_edges, submit
from tests.stacks import PATHLOOM, Stack, wait_until

# The server has two addresses, so that a machine can be cut off from either.
NEO4J, REDIS = "192.0.2.1", "192.0.2.2"
PLUGIN = Path(__file__).parents[1] / "plugin"
LEASE = {"lease_seconds": 4}


def ip(*commands, inside=()):
    subprocess.run([*inside, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


class Machine:
    def __init__(self, number, folder, credentials, cleanup):
        holder = cleanup.enter_context(subprocess.Popen(["unshare", "--net", "sleep", "infinity"]))
        cleanup.callback(holder.kill)
        wait_until(lambda: psutil.Process(holder.pid).name() == "sleep")
        self.inside = ["nsenter", f"--target={holder.pid}", "--net"]
        ip(
            f"link add name port{number} type veth peer name cable netns {holder.pid}",
            f"link set dev port{number} master lab up",
        )
        address = f"address add 192.0.2.{10 + number}/24 dev cable"
        ip(address, "link set dev cable up", "link set dev lo up", inside=self.inside)
        self.home, self.cleanup = folder / f"machine-{number}", cleanup
        self.home.mkdir()
        (self.home / "settings.env").write_text(credentials)
        (self.home / "settings.env").chmod(0o600)

    def start_worker(self, *packages):
        variables = Stack(self.home, [*packages, PLUGIN], worker_processes=1, **LEASE).variables
        log = self.cleanup.enter_context((self.home / "log").open("w"))
        marked = variables | processes.mark(self.home, "worker")
        self.worker = subprocess.Popen(
            [*self.inside, PATHLOOM, "worker"], env=marked, stdout=log, stderr=log
        )
        self.cleanup.callback(self.stop_worker)

    def stop_worker(self):
        processes.end(self.home, ["worker"], grace_seconds=10)

    def runs(self, process):
        return process in {each.pid for each in psutil.Process(self.worker.pid).children(True)}

    @contextmanager
    def cut_off_from(self, address):
        ip(f"route add blackhole {address}/32", inside=self.inside)
        yield
        ip(f"route delete blackhole {address}/32", inside=self.inside)


def survive(folder, cleanup):
    ip(
        "link set dev lo up",
        "link add name lab type bridge",
        *(f"address add {each}/24 dev lab" for each in (NEO4J, REDIS)),
        "link set dev lab up",
    )
    listening = {"bolt_host": NEO4J, "redis_host": REDIS, "bolt_port": 7687, "redis_port": 6379}
    server = Stack(folder / "server", [PLUGIN], **listening, **LEASE)
    cleanup.callback(server.down)
    lab = pathloom.connect(server.up("neo4j", "redis", "service").url, server.token)
    lines = server.run("credentials").stdout.splitlines(keepends=True)
    credentials = "".join(line for line in lines if "NEO4J" in line or "REDIS" in line)
    machines = [Machine(number, folder, credentials, cleanup) for number in range(3)]
    for machine in machines:
        machine.start_worker()
    load_example(lab)
    wait_until(lambda: server.ready()["workers"] == 3, 300)

    def amid_a_job(name):
        diary = folder / name
        job = submit(lab, "unruly", seconds=3, diary=str(diary))
        process = int(wait_until(lambda: diary.exists() and diary.read_text()))
        return job, next(each for each in machines if each.runs(process))

    first, machine = amid_a_job("first")
    with machine.cut_off_from(NEO4J):
        jobs = [submit(lab, k=k) for k in range(1, 7)]
        assert first.wait(120).record["attempt"] == 2
    second, machine = amid_a_job("second")
    with machine.cut_off_from(REDIS):
        jobs += [submit(lab, k=k) for k in range(7, 13)]
        assert second.wait(120).record["attempt"] == 1
        assert {job.wait(120).state for job in jobs} == {"succeeded"}
        wait_until(lambda: server.ready()["workers"] == 2)
    wait_until(lambda: server.ready()["workers"] == 3)

    # Each machine takes work again, and what they held on to meanwhile stores nothing more.
    diary = folder / "healed"

    def have_all_worked():
        jobs.extend(submit(lab, "unruly", seconds=1, diary=str(diary)) for _ in machines)
        assert {job.wait(120).state for job in jobs} == {"succeeded"}
        ran = set(map(int, diary.read_text().split()))
        return all(any(map(each.runs, ran)) for each in machines)

    wait_until(have_all_worked)
    for job in (first, second, *jobs):
        assert sorted(stored_edges(lab, job)) == sorted(edge_rows(job.result()))

    library = shutil.copytree(Path(pathloom.__file__).parent, folder / "other/pathloom")
    (library / "errors.py").write_text((library / "errors.py").read_text() + "# Changed.\n")
    machine.stop_worker()
    machine.start_worker(library.parent)
    assert machine.worker.wait(300) != 0
    assert "is not the service's" in (machine.home / "log").read_text()


if __name__ == "__main__":
    assert not any(each.isup for each in psutil.net_if_stats().values()), "Run it under unshare."
    with ExitStack() as stack:
        survive(Path(sys.argv[1]), stack)
