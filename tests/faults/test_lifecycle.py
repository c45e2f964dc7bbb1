"""Jobs that die, hang, hoard or outlast their lease."""

import psutil
import pytest

from pathloom.errors import JobError, LimitError
from tests.labs import as_new_member, rows, stored_edges, submit, write
from tests.stacks import wait_until


@pytest.fixture
def diary(tmp_path):
    return write(tmp_path, "diary", "")


def unruly(lab, diary, **parameters):
    return submit(lab, "unruly", diary=str(diary), **parameters)


def runs(diary):
    return list(map(int, diary.read_text().split()))


def test_a_labs_own_method_has_a_form_and_a_praug_variant(lab, stack):
    assert "seconds" in stack.run("methods", "praug-unruly").stdout
    assert set(submit(lab, "unruly").result().edges["tail_symbol"]) == {"EGFR"}
    assert len(set(submit(lab, "praug-unruly").result().edges["tail_symbol"])) > 1


def test_a_job_that_raises_fails_once_with_the_reason(lab, diary):
    with pytest.raises(JobError, match="ZeroDivisionError: no cells"):
        unruly(lab, diary, act="raise").result()
    assert len(runs(diary)) == 1


def test_a_job_that_kills_its_process_fails_at_the_cap(lab, diary):
    with pytest.raises(JobError, match=r"Gave up after 4 attempts\. (.*SIGKILL|Its worker)"):
        unruly(lab, diary, act="die").result()
    assert len(runs(diary)) == 4


def test_a_job_that_outlasts_its_lease_runs_once_and_shows_progress(lab, diary):
    job = unruly(lab, diary, seconds=7)
    wait_until(lambda: job.state and job.record["stage"] == "Misbehaving")
    assert (job.record["state"], job.record["progress"]) == ("running", 0.5)
    assert len(job.result().edges) == len(stored_edges(lab, job)) > 0
    assert (len(runs(diary)), job.record["attempt"]) == (1, 1)


def test_a_stalled_attempt_that_wakes_up_stores_nothing(lab, diary):
    job = unruly(lab, diary, seconds=1)
    stalled = psutil.Process(wait_until(lambda: runs(diary))[0])
    stalled.suspend()
    try:
        edges = job.result(timeout=60).edges
    finally:
        stalled.resume()
    for later in [submit(lab, "unruly", seconds=1) for _ in range(2)]:
        later.wait()
    assert job.record["attempt"] == 2
    assert len(stored_edges(lab, job)) == len(edges)


def test_cancelling_stops_a_running_kernel(lab, diary):
    job = unruly(lab, diary, act="spin")
    (process,) = wait_until(lambda: runs(diary))
    assert job.cancel().state == "cancelled"
    wait_until(lambda: not psutil.pid_exists(process), seconds=10)
    assert stored_edges(lab, job) == []
    assert len(submit(lab, k=2).result().paths) == 2
    assert runs(diary) == [process]


def test_cancelling_a_batch_cancels_its_parts(lab):
    batch = batch_of_sleepers(lab, 6, seconds=10).cancel()
    assert {part.state for part in batch.parts} == {"cancelled"}


def test_the_limits_on_time_and_memory_end_a_job(lab, diary):
    slow, large = unruly(lab, diary, act="spin"), unruly(lab, diary, act="hoard")
    with pytest.raises(JobError, match="memory limit of 1,500 MB"):
        large.result()
    with pytest.raises(JobError, match="time limit of 12 s"):
        slow.result()
    assert len(runs(diary)) == 2


def test_an_upload_past_the_limit_is_refused(lab, tmp_path):
    with pytest.raises(LimitError, match="limit of 8 MB"):
        lab.load("interactome", write(tmp_path, "large.tsv", "A\tB\n" * 2_200_000))
    with pytest.raises(LimitError, match="limit of 8 MB"):
        lab.start("activities", values=tmp_path / "large.tsv", interactome="example")


def batch_of_sleepers(lab, count, seconds):
    grid = {"seconds": [seconds + number / 1e6 for number in range(count)]}
    request = {"interactome": "example", "pathways": "example:EGFR", "force": True}
    return lab.start("batch", methods="unruly", grid=grid, **request)


def test_a_large_batch_does_not_hold_up_another_members_job(lab):
    batch = batch_of_sleepers(as_new_member(lab), 80, seconds=0.5)
    single = submit(as_new_member(lab), k=1).wait()
    batch.cancel()
    overtakers = lab.query(
        "MATCH (single:Job {id: $single}), (:Job {id: $batch})<-[:IN_BATCH]-(part) "
        "WHERE single.submitted_at < part.started_at < single.started_at RETURN part.id AS id",
        single=single,
        batch=batch,
    )
    assert single.state == "succeeded"
    assert len(rows(overtakers, "id")) <= 4
