"""Workers that are all busy, that cannot run jobs, or that spawn their processes."""

import time
from contextlib import ExitStack, suppress

import neo4j
import psutil
import pytest

from pathloom.errors import JobError
from tests.labs import as_new_member, stored_edges, submit
from tests.stacks import wait_until

HOLD_MEMORY = """
UNWIND range(1, $copies) AS i WITH collect($text) AS held
UNWIND range(1, 1000) AS j RETURN j, size(held)
"""


def test_a_write_waits_while_queries_fill_the_memory_pool(lab, stack):
    job = submit(lab, "unruly", seconds=3)
    wait_until(lambda: job.state == "running")
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login) as driver, ExitStack() as holding:
        full = set()
        for copies in (3000, 300, 30, 3, 1):
            with suppress(neo4j.exceptions.TransientError):
                while True:
                    session = holding.enter_context(driver.session(fetch_size=1))
                    try:
                        session.run(HOLD_MEMORY, copies=copies, text="x" * 50_000).peek()
                    except neo4j.exceptions.TransientError as error:
                        full.add("dbms.memory.transaction.total.max" in error.message)
                        raise
        assert full == {True}
        time.sleep(5)
    assert len(job.result(timeout=120).edges) == len(stored_edges(lab, job)) > 0


def test_a_worker_that_cannot_run_jobs_fails_them_and_fails_up(lab, stack):
    (broken := stack.home / "broken").touch()
    try:
        with pytest.raises(JobError, match="No worker could start it, in 4 tries"):
            submit(lab, k=1).result(timeout=120)
        stack.settings["worker_start_method"] = "fork"
        assert "It cannot run jobs" in stack.refusal("up", "worker")
    finally:
        broken.unlink()
        stack.settings |= {"worker_start_method": "spawn", "job_seconds": 600}
        stack.up("worker")

    # From here on the worker spawns, as on macOS.
    commands = [" ".join(process.cmdline()) for process in stack.processes()["worker"]]
    assert sum("billiard.spawn" in command for command in commands) >= 2
    assert len(submit(lab, k=2).result(timeout=120).paths) == 2
    diary = stack.home / "diary"
    spinning = submit(lab, "unruly", act="spin", diary=str(diary))
    process = int(wait_until(lambda: diary.exists() and diary.read_text()))
    spinning.cancel()
    wait_until(lambda: not psutil.pid_exists(process))
    assert all(job.wait(120).state == "succeeded" for job in [submit(lab, k=k) for k in (1, 2, 3)])


def test_long_jobs_leave_room_for_short_work_and_the_rest_know_their_place(lab, stack):
    stack.settings["job_seconds"] = 600
    stack.up("worker")
    finished = submit(lab, k=3).wait()
    alice, bob = as_new_member(lab), as_new_member(lab)
    jobs = [submit(alice, "unruly", seconds=300) for _ in range(2)]
    try:
        wait_until(lambda: all(job.state == "running" for job in jobs))
        jobs += [submit(alice, "unruly", seconds=300) for _ in range(2)]
        places = [lab.job(job.id).record["place"] for job in jobs]
        assert places == [None, None, 1, 2]
        assert "number 2 in the queue" in lab.job(jobs[3].id).record["stage"]

        assert submit(bob, k=2).wait().state == "succeeded"
        question = as_new_member(lab, "reader").start("explain", job=finished, protein="EGFR")
        assert question.wait().state == "succeeded"
        assert [job.state for job in jobs] == ["running", "running", "queued", "queued"]

        jobs.append(long := submit(bob, "unruly", seconds=300))
        wait_until(lambda: long.state == "running")
        wait_until(lambda: long.state == "queued")
        assert long.record["attempt"] == 0
    finally:
        for job in reversed(jobs):
            job.cancel()
