"""What a pool's processes do. A spawned process knows only what importing this module sets up."""

from contextlib import suppress
from typing import Any

from celery import Task, shared_task, signals
from pathloom_service import logs
from pathloom_service.jobs import broker, pins
from pathloom_service.store import migrations, tenancy

from pathloom.analysis.declaring import all_analyses
from pathloom.errors import UnavailableError
from pathloom_workers import rehearsing
from pathloom_workers.runner import run_job


@shared_task(name=broker.TASK, bind=True)
def run(task: Task, job: str) -> None:
    pool = task.request.hostname
    queue, _, worker = pool.partition("@")
    try:
        if job == broker.TRIAL:
            _try_out()
            broker.report_fitness(pool, fault="")
        else:
            with rehearsing.working:
                run_job(job, task.request.id, worker, is_short=queue == broker.SHORT_QUEUE)
    except (migrations.NewerStoreError, tenancy.OtherCodeError) as error:
        broker.report_fitness(pool, str(error))


def _try_out() -> None:
    all_analyses()
    pins.note_code()
    with suppress(UnavailableError):
        migrations.stored_version()
        tenancy.require_same_code()


@signals.task_failure.connect
def _report_failure(task_id: str, exception: BaseException, **_: Any) -> None:
    job, _dot, pool = task_id.partition(".")
    if job == broker.TRIAL:
        broker.report_fitness(pool, f"{type(exception).__name__}: {exception}")
    else:
        broker.report_death(task_id, f"The process that ran it died. {exception}")


@signals.worker_process_init.connect
def _listen_for_rehearsals(sender: str, **_: Any) -> None:
    if not sender.startswith(broker.SHORT_QUEUE):
        rehearsing.listen()


@signals.setup_logging.connect
def _keep_own_logging(**_: Any) -> None:
    logs.configure()
