"""Wait for a job to end without holding a thread."""

import asyncio
import threading
from collections import defaultdict
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from pathloom_service.jobs import broker, queue
from pathloom_service.store import jobs
from pathloom_service.store.records import ENDED, JobRecord

# News from Redis wakes a waiter at once; this bounds the delay when the news is lost.
POLL_SECONDS = 1.0

_waiters: defaultdict[str, set[asyncio.Event]] = defaultdict(set)


def listen() -> None:
    """Start passing the news of ended jobs to the running event loop."""
    loop = asyncio.get_running_loop()

    def relay() -> None:
        for job in broker.endings():
            loop.call_soon_threadsafe(_wake, job)

    threading.Thread(target=relay, daemon=True).start()


async def wait_for(job: str, seconds: float) -> JobRecord:
    """The job when it has ended, or as it is after ``seconds``."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    news = asyncio.Event()
    _waiters[job].add(news)
    try:
        while True:
            news.clear()
            found = await run_in_threadpool(jobs.describe, job)
            if found["state"] in ENDED:
                return queue.with_places([found])[0]
            if clock() >= deadline:
                return (await run_in_threadpool(queue.with_places, [found]))[0]
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), min(POLL_SECONDS, deadline - clock()))
    finally:
        _waiters[job].discard(news)
        if not _waiters[job]:
            del _waiters[job]


def _wake(job: str) -> None:
    for news in _waiters.get(job, ()):
        news.set()
