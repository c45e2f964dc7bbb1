"""A worker: two Celery pools under one parent, which holds the imports and the kernels.

One pool takes the queue in order. The other has a single process, which is kept for short work.
"""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import warnings
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

import billiard
import structlog
from celery import platforms
from pathloom_service import logs
from pathloom_service.jobs import broker, pins
from pathloom_service.settings import settings

from pathloom.analysis.declaring import all_analyses
from pathloom.methods.registry import all_methods
from pathloom.warming import warm_up
from pathloom_workers import kernels, tasks
from pathloom_workers.presence import Presence

log = structlog.get_logger()


def main() -> None:
    logs.configure()
    name = f"{socket.gethostname()}.{os.getpid()}"
    all_analyses()
    pins.note_code()
    all_methods()
    if not kernels.are_compiled():
        kernels.compile_in_background()
    elif _start_method() == "fork":
        warm_up()
    # Forked pools inherit all this; frozen, it is neither scanned nor copied.
    gc.freeze()
    log.info("worker starting", processes=settings().worker_processes)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    regular, short = _start_pool(name, is_short=False), _start_pool(name, is_short=True)
    try:
        while regular.sentinel not in wait([regular.sentinel, short.sentinel]):
            regular.join(1)
            short = _start_pool(name, is_short=True)
        regular.join()
        sys.exit(regular.exitcode)
    finally:
        for child in multiprocessing.active_children():
            child.terminate()


def _start_method() -> str:
    return settings().worker_start_method or billiard.get_start_method()


def _start_pool(name: str, is_short: bool) -> BaseProcess:
    context: Any = multiprocessing.get_context(_start_method())
    process: BaseProcess = context.Process(target=_run_pool, args=(name, is_short))
    process.start()
    return process


def _run_pool(name: str, is_short: bool) -> None:
    platforms.set_pdeathsig("SIGKILL")
    # Celery warns root about pickle, but these messages are JSON.
    warnings.filterwarnings("ignore", "(?s).*superuser privileges")
    logs.configure()
    limits, app = settings(), broker.celery()
    # Messages are acknowledged early: leases in Neo4j, not Redis, bring back a lost job.
    app.conf.update(
        imports=[tasks.__name__],
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_lost_wait=1,
        worker_pool_start_method=_start_method(),
        # A spawned process imports everything anew before it answers.
        worker_proc_alive_timeout=120,
        worker_max_memory_per_child=limits.job_memory_mb * 1024 // 2,
        # The watchdog ends a job on time; this ends one that never lets the watchdog run.
        task_time_limit=limits.job_seconds + 60,
    )
    app.steps["consumer"].add(Presence)
    pool = f"{broker.SHORT_QUEUE if is_short else broker.QUEUE}@{name}"
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--hostname={pool}",
            f"--concurrency={1 if is_short else limits.worker_processes}",
            # Its own queue brings the trial message. Presence then adds that of the jobs.
            f"--queues={pool}",
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )
