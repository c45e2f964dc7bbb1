"""Run work on members' files in a helper process, under a cap on memory and processor time.

A small file can make a parser ask for any amount of memory, or abort its process. Helpers are kept
from one file to the next, so that their imports and their caches of names are paid for once.
"""

import multiprocessing
import pickle
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import Empty, Full, LifoQueue
from typing import Any, TypeVar

import cloudpickle
import psutil

from pathloom.errors import InputError, LimitError, PathloomError
from pathloom.knowledge.registry import dataset_kinds
from pathloom.runtime.progress import announce, listening

Value = TypeVar("Value")

CHECK_SECONDS = 0.02
# A helper that holds more than this after its work is replaced.
IDLE_MB = 1024
ADVICE = "If it is a workbook, delete any stray cells far from the table, or save the table as CSV."


class _Helper:
    def __init__(self) -> None:
        # A fork of the service would inherit locks that its other threads hold.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()
        self._usage = psutil.Process(self._process.pid)
        self._has_started = False

    def ask(self, work: Callable[[], Any], megabytes: int, seconds: float) -> tuple[str, Any]:
        """``("value", what it returned)`` or ``("error", what it raised)``."""
        if not self._has_started:
            self._has_started = self._pipe.recv()
        most, deadline = self.megabytes() + megabytes, self._seconds() + seconds
        self._pipe.send_bytes(cloudpickle.dumps(work))
        while True:
            if self._pipe.poll(CHECK_SECONDS):
                kind, content = pickle.loads(self._pipe.recv_bytes())
                if kind != "progress":
                    return kind, content
                announce(*content)
            if self.megabytes() > most:
                raise LimitError(
                    f"Reading this took more memory than the limit of {megabytes:,} MB. {ADVICE}"
                )
            if self._seconds() > deadline:
                raise LimitError(f"Reading this took more processor time than {seconds:g} s.")

    def _seconds(self) -> float:
        """Time on the clock would also count the machine's other work against the file."""
        used = self._usage.cpu_times()
        return float(used.user + used.system)

    def megabytes(self) -> int:
        return int(self._usage.memory_info().rss) >> 20

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


_idle: LifoQueue[_Helper] = LifoQueue(2)


def isolated(work: Callable[[], Value], megabytes: int, seconds: float) -> Value:
    """What ``work`` returns or raises in a helper. Its progress is announced here."""
    helper, is_reusable = _take(), False
    try:
        kind, content = helper.ask(work, megabytes, seconds)
        is_reusable = helper.megabytes() < IDLE_MB
    except (EOFError, OSError, psutil.Error):
        raise InputError(
            f"This crashed its reader: it is damaged, or needs too much memory. {ADVICE}"
        ) from None
    finally:
        if is_reusable:
            _keep(helper)
        else:
            helper.end()
            prepare()
    if kind == "error":
        raise content
    value: Value = content
    return value


def prepare() -> None:
    """Have a helper started before the next file comes."""
    if _idle.empty():
        _keep(_Helper())


def _take() -> _Helper:
    with suppress(Empty):
        while not (helper := _idle.get_nowait()).is_alive():
            helper.end()
        return helper
    return _Helper()


def _keep(helper: _Helper) -> None:
    try:
        _idle.put_nowait(helper)
    except Full:
        helper.end()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    dataset_kinds()
    with suppress(EOFError, OSError):
        pipe.send(True)
        with listening(lambda *progress: pipe.send(("progress", progress))):
            while True:
                pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(work: bytes) -> bytes:
    error: Exception
    try:
        return bytes(cloudpickle.dumps(("value", pickle.loads(work)())))
    except PathloomError as refusal:
        error = refusal
    except MemoryError:
        error = LimitError(f"Reading this needs more memory than the server has. {ADVICE}")
    except Exception:
        error = RuntimeError(traceback.format_exc())
    return pickle.dumps(("error", error))
