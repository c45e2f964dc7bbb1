"""A lab's own method, found through the entry point beside it, that misbehaves on request."""

import os
import signal
import time
from pathlib import Path
from typing import Literal

import numpy as np
from celery import signals
from numba import njit

import pathloom
from pathloom.methods.assembly import from_arcs
from pathloom.runtime.progress import announce


class UnrulyOptions(pathloom.Options):
    act: Literal["sleep", "spin", "die", "hoard", "raise"] = "sleep"
    seconds: float = 0
    # A file to which each run adds a line with its process id.
    diary: str | None = None


@signals.task_prerun.connect
def break_the_worker(**_):
    """While the home has a file of this name, every message ends its process before it starts."""
    if Path(os.environ["PATHLOOM_HOME"], "broken").exists():
        os._exit(1)


@njit(nogil=True)
def spin(state):
    while state != 1.5:
        state = np.sin(state)
    return state


@pathloom.method("unruly")
def unruly(problem: pathloom.Problem, options: UnrulyOptions) -> pathloom.Result:
    """The arcs that leave the sources, after some mischief."""
    if options.act == "spin":
        spin(1.5)
    if options.diary:
        with Path(options.diary).open("a") as diary:
            print(os.getpid(), file=diary)
    announce("Misbehaving", 0.5)
    match options.act:
        case "sleep":
            time.sleep(options.seconds)
        case "spin":
            spin(1.0)
        case "die":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hoard":
            hoard = []
            while True:
                hoard.append(np.ones(1 << 22))
                time.sleep(0.01)
        case "raise":
            raise ZeroDivisionError("no cells")
    return from_arcs(problem, np.flatnonzero(np.isin(problem.network.tails, problem.sources)))
