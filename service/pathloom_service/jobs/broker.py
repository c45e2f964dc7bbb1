"""Redis: messages that carry a job's id, and news. Nothing here has to survive."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import cast

import orjson
import redis
from celery import Celery
from kombu.exceptions import OperationalError

from pathloom.errors import InputError
from pathloom_service.settings import settings
from pathloom_service.store import queued
from pathloom_service.store.records import Row

TASK = "pathloom.run_job"
QUEUE = "pathloom"
SHORT_QUEUE = "pathloom-short"
# Stands for a job in the message that tries a new pool out.
TRIAL = "trial"
PRIORITIES = range(10)
ENDINGS = "pathloom.endings"
REHEARSALS = "pathloom.rehearsals"
WORKERS = "pathloom.workers"
DEATHS = "pathloom.deaths"
FITNESS = "pathloom.fitness"
SHORTAGE = "pathloom.shortage"
PRESENCE_SECONDS = 10
BROKER_ERRORS = (redis.RedisError, OperationalError, OSError)


def _url() -> str:
    if (url := settings().redis_url) is None:
        raise InputError("PATHLOOM_REDIS_URL is not set. Set it, or use `pathloom up`.")
    return url.get_secret_value()


@cache
def connection() -> redis.Redis:
    return redis.Redis.from_url(
        _url(), decode_responses=True, socket_timeout=2, socket_connect_timeout=2, retry=None
    )


@cache
def celery() -> Celery:
    app = Celery("pathloom", broker=_url())
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_transport_options={
            "priority_steps": list(PRIORITIES),
            "sep": ":",
            "socket_connect_timeout": 2,
            "socket_timeout": 10,
            "max_retries": 0,
        },
    )
    return app


def dispatch(jobs: Iterable[str]) -> None:
    """Send a message for each of these jobs that can run. What is lost, the sweeper sends again."""
    if not (ids := list(jobs)):
        return
    runnable = queued.runnable(ids)
    with suppress(*BROKER_ERRORS), celery().producer_or_acquire() as producer:
        for job, priority in runnable.items():
            delivery = f"{job}.{secrets.token_hex(4)}"
            celery().send_task(TASK, [job], task_id=delivery, priority=priority, producer=producer)


def offer_short(job: str) -> None:
    """Send a second message for a job, to the processes that are kept for short work."""
    delivery = f"{job}.{secrets.token_hex(4)}.{SHORT_QUEUE}"
    celery().send_task(TASK, [job], task_id=delivery, queue=SHORT_QUEUE)


def send_trial(pool: str) -> None:
    celery().send_task(TASK, [TRIAL], task_id=f"{TRIAL}.{pool}", queue=pool)


def report_fitness(pool: str, fault: str) -> None:
    """Say why a pool cannot run jobs, or with no fault that it can."""
    with suppress(*BROKER_ERRORS):
        connection().set(f"{FITNESS}.{pool}", fault, ex=60)


def take_fitness(pool: str) -> str | None:
    return cast(str | None, connection().getdel(f"{FITNESS}.{pool}"))


def jobs_with_messages() -> dict[str, None]:
    """Their ids, in the order in which workers will take them."""
    pipeline = connection().pipeline(transaction=False)
    for priority in PRIORITIES:
        pipeline.lrange(f"{QUEUE}:{priority}" if priority else QUEUE, 0, -1)
    messages = (message for queue in pipeline.execute() for message in reversed(queue))
    return dict.fromkeys(orjson.loads(each)["headers"]["id"].partition(".")[0] for each in messages)


def report_shortage(reason: str | None) -> None:
    """Tell the workers on other machines whether the database's disk is nearly full."""
    connection().set(SHORTAGE, reason or "", ex=PRESENCE_SECONDS)


def reported_shortage() -> str | None:
    with suppress(*BROKER_ERRORS):
        return cast(str | None, connection().get(SHORTAGE)) or None
    return None


def announce_ending(job: str) -> None:
    with suppress(*BROKER_ERRORS):
        connection().publish(ENDINGS, job)


def endings() -> Iterator[str]:
    """The ids of jobs as they end, for ever. Some are missed while Redis is down."""
    return _news(ENDINGS)


@contextmanager
def rehearsal(kind: str, request: Row, seconds: float) -> Iterator[list[bool]]:
    """Have workers' processes rehearse a job meanwhile. The list then says which of them did."""
    ticket, deadline = f"{REHEARSALS}.{secrets.token_hex(4)}", time.monotonic() + seconds
    asked = connection().publish(_rehearsal_channel(), orjson.dumps([ticket, kind, request]))
    answers: list[bool] = []
    yield answers
    while len(answers) < asked and time.monotonic() < deadline:
        if answer := connection().blpop([ticket], timeout=1):
            answers.append(answer[1] == "1")


def rehearsals() -> Iterator[tuple[str, str, Row]]:
    return (orjson.loads(message) for message in _news(_rehearsal_channel()))


def answer_rehearsal(ticket: str, has_run: bool) -> None:
    with suppress(*BROKER_ERRORS):
        steps = connection().pipeline()
        steps.rpush(ticket, int(has_run))
        steps.expire(ticket, 60)
        steps.execute()


def _rehearsal_channel() -> str:
    # Unlike keys, channels are shared by all the databases of a Redis.
    return f"{REHEARSALS}.{connection().get_connection_kwargs().get('db', 0)}"


def _news(channel: str) -> Iterator[str]:
    while True:
        with suppress(*BROKER_ERRORS), connection().pubsub() as subscription:
            subscription.subscribe(channel)
            while True:
                if message := subscription.get_message(ignore_subscribe_messages=True, timeout=30):
                    yield message["data"]
        time.sleep(1)


def report_presence(worker: str, present: bool = True) -> None:
    with suppress(*BROKER_ERRORS):
        now = connection().time()[0]
        connection().zadd(WORKERS, {worker: now if present else 0})


def present_workers() -> set[str]:
    connection().zremrangebyscore(WORKERS, 0, connection().time()[0] - PRESENCE_SECONDS)
    return set(map(str, connection().zrange(WORKERS, 0, -1)))


def report_death(delivery: str, reason: str) -> None:
    """Say that the process running a message died, so that its job need not wait out its lease."""
    with suppress(*BROKER_ERRORS):
        connection().hset(DEATHS, delivery, reason)


def take_deaths() -> dict[str, str]:
    with suppress(*BROKER_ERRORS):
        together = connection().pipeline()
        together.hgetall(DEATHS)
        together.delete(DEATHS)
        return dict(together.execute()[0])
    return {}
