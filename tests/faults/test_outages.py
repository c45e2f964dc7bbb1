"""SIGKILL for every program, while ten clients submit jobs and another loads an interactome."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, permutations

import neo4j
import pytest

import pathloom
from pathloom.errors import UnavailableError
from pathloom.runtime.progress import listening
from tests.labs import as_new_member, edge_rows, example_network, rows, submit, write
from tests.stacks import wait_until

CLIENTS, JOBS_EACH = 10, 20
METHODS = ("pathlinker", "praug-pathlinker", "rwr", "shortest-paths", "bowtiebuilder")
TERMINALS = ("EGFR", "ERBB2", "SRC", "MYC", "ELK1", "JUN", "FOS", "STAT3")
LOADED_ARCS = 200_000
LARGE = {"sources": ["EGFR"], "targets": ["MYC", "ELK1"], "k": 3000}
WRITING = """
SHOW TRANSACTIONS YIELD currentQuery, parameters
WHERE currentQuery CONTAINS 'STEP' AND parameters.job = $id RETURN 1
"""
STORED = "MATCH (job:Job {id: $id, state: 'succeeded'}) RETURN 1"
# One statement sees one job twice only if it commits in between, so a bad row is asked for again.
PARTIAL = """
MATCH (job:Job {tags: ['fault']}) WHERE $job IS NULL OR job.id = $job
WITH job, job.state AS state, coalesce(job.edges, 0) AS edges
WHERE COUNT { ()-[:PREDICTED {job: job.id}]->() } <> edges
RETURN job.id AS id
"""


def patiently(attempt, errors=UnavailableError):
    deadline = time.monotonic() + 240
    while True:
        try:
            return attempt()
        except errors:
            assert time.monotonic() < deadline
            time.sleep(0.3)


def requests_of(client):
    draw = random.Random(client)
    for _ in range(JOBS_EACH):
        source, target = draw.choice(list(permutations(TERMINALS, 2)))
        method = draw.choice(METHODS)
        own = {"k": draw.randint(1, 200)} if "pathlinker" in method else {}
        yield method, {"sources": [source], "targets": [target], **own}


class Faults:
    """Kills programs, and holds the clients back so that each kill meets some of their jobs."""

    def __init__(self, stack, lab, driver):
        self.stack, self.lab, self.driver = stack, lab, driver
        self.permits = threading.Semaphore(0)
        self.large = []
        # Planned now, it is quick enough later to catch a write in the act.
        driver.execute_query(WRITING, id="")

    def kill(self, program, among=slice(1)):
        for process in wait_until(lambda: self.stack.processes().get(program, [])[among]):
            process.kill()

    def submit_large(self):
        self.large.append(patiently(lambda: submit(self.lab, tags=["fault"], **LARGE)))
        return self.large[-1]

    def await_write_back(self, meanwhile=lambda: None):
        """Wait until Neo4j is storing the last large job. False if that was over unseen."""
        job, deadline = self.large[-1].id, time.monotonic() + 120
        while not self.driver.execute_query(WRITING, id=job).records:
            if self.driver.execute_query(STORED, id=job).records:
                return False
            assert time.monotonic() < deadline
            meanwhile()
            time.sleep(0.02)
        return True

    def amid_write_back(self, jobs):
        self.permits.release(jobs)
        wait_until(lambda: self.submit_large() and self.await_write_back())

    def kill_neo4j_amid_load_and_write_back(self):
        self.submit_large()
        service = self.stack.processes()["service"][0]
        polls = count(1)

        def release_locks():
            # The service may have stopped inside a submission, on whose locks the workers wait.
            if next(polls) % 200 == 0:
                service.resume()
                time.sleep(0.05)
                service.suspend()

        # This holds the load where it is.
        service.suspend()
        try:
            self.await_write_back(release_locks)
            self.kill("neo4j")
        finally:
            service.resume()


def load_through(faults, file, name, fault):
    """Load a file, with a fault partway. It finishes by itself, and nothing shows before."""
    lab = faults.lab

    def partway(stage, fraction):
        if stage == "Writing proteins":
            faults.permits.release(40)
        elif stage == "Writing interactions" and fraction and not struck:
            struck.append(fault())

    struck = []
    with pytest.raises(UnavailableError), listening(partway):
        lab.load("interactome", file, name=name, organism=name)
    assert name not in set(patiently(lab.datasets)["name"])
    wait_until(lambda: name in set(patiently(lab.datasets)["name"]), seconds=240)
    count = "MATCH ()-[r:INTERACTS {interactome: $name}]->() RETURN count(r) AS n"
    assert patiently(lambda: lab.query(count, name=name))["n"][0] == LOADED_ARCS


@pytest.fixture
def driver(stack):
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login, max_transaction_retry_time=0) as opened:
        yield opened


def test_every_acknowledged_job_ends_with_the_librarys_result_stored_once(
    stack, lab, driver, tmp_path
):
    lines = (f"G{n}\tG{(n + step) % 5000}\n" for n in range(5000) for step in range(1, 41))
    file = write(tmp_path, "large.tsv", "#tail\thead\n" + "".join(lines))
    faults, finished, partial = Faults(stack, lab, driver), threading.Event(), []
    members = [as_new_member(lab) for _ in range(CLIENTS)]

    def client(number):
        acknowledged = []
        for method, given in requests_of(number):
            faults.permits.acquire()
            job = patiently(lambda: submit(members[number], method, tags=["fault"], **given))  # noqa: B023
            acknowledged.append((job, method, given))
        return acknowledged

    def observer():
        while not finished.wait(0.3):
            with suppress(neo4j.exceptions.DriverError, neo4j.exceptions.TransientError):
                for (job,) in driver.execute_query(PARTIAL, job=None).records:
                    time.sleep(2)
                    partial.extend(driver.execute_query(PARTIAL, job=job).records)

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        watching = pool.submit(observer)
        clients = [pool.submit(client, number) for number in range(CLIENTS)]
        try:
            faults.amid_write_back(jobs=40)
            faults.kill("worker", among=slice(1, None))
            faults.amid_write_back(jobs=40)
            faults.kill("redis")
            faults.amid_write_back(jobs=40)
            faults.kill("worker")
            load_through(faults, file, "first", lambda: faults.kill("service"))
            load_through(faults, file, "second", faults.kill_neo4j_amid_load_and_write_back)
        finally:
            faults.permits.release(CLIENTS * JOBS_EACH)
            try:
                jobs = [each for future in clients for each in future.result()]
                for job, _, _ in jobs:
                    job.wait(timeout=240)
            finally:
                finished.set()
        watching.result()

    jobs += [(job, "pathlinker", LARGE) for job in faults.large]
    network = example_network()
    assert len({job.id for job, _, _ in jobs}) == CLIENTS * JOBS_EACH + len(faults.large)
    for job, method, given in jobs:
        local = pathloom.run(method, network, **given)
        assert edge_rows(job.result()) == edge_rows(local)
        stored = lab.query(
            "MATCH (a)-[r:PREDICTED {job: $job}]->(b) "
            "RETURN a.id AS tail, b.id AS head, r.rank AS rank, r.score AS score",
            job=job,
        )
        assert sorted(rows(stored, "tail", "head", "rank", "score")) == sorted(edge_rows(local))
        paths = lab.query("RETURN COUNT { (:Job {id: $job})-[:FOUND]->() } AS n", job=job)
        assert paths["n"][0] == len(local.paths)
    assert partial == []
    assert max(job.record["attempt"] for job, _, _ in jobs) > 1
    assert stack.status()["ready"]
