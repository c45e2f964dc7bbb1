"""What the service's benchmarks share: a stack of their own, large networks and a memory meter."""

import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from harness import public_data

import pathloom
from pathloom.client.lab import Lab

sys.path.append(str(Path(__file__).parents[2]))
from tests.stacks import Stack


@contextmanager
def fresh_lab(**settings: Any) -> Iterator[tuple[Stack, Lab]]:
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder, "home"), **settings) as stack:
        yield stack, pathloom.connect(stack.url, stack.token)


def load_human(lab: Lab, name: str = "human") -> None:
    lab.load("interactome", public_data() / "human/interactome.tsv.gz", name=name)


def load_netpath(lab: Lab) -> None:
    lab.load("pathways", public_data() / "human/netpath", source="netpath")


def hub_network(arcs: int, seed: int = 0) -> pd.DataFrame:
    """An undirected edge table with hubs, thirty arcs to a protein as in the human interactome."""
    random = np.random.default_rng(seed)
    ends = (arcs // 30 * random.random((2, arcs // 2)) ** 2).astype(int)
    tails, heads = np.char.add("G", ends.astype(str))
    weights = random.uniform(0.05, 0.99, len(tails)).round(3)
    return pd.DataFrame({"a": tails, "b": heads, "weight": weights})


def programs(stack: Stack, *names: str) -> list[psutil.Process]:
    found = stack.processes()
    return [process for name in names for process in found[name]]


def metered(work: Callable[[], Any], processes: Iterable[psutil.Process]) -> tuple[float, float]:
    """The seconds that the work takes, and the most MB that any of the processes holds in it."""
    watched, done, peak = list(processes), threading.Event(), 0

    def sample() -> None:
        nonlocal peak
        while True:
            for process in watched:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
            if done.wait(0.05):
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    start = time.perf_counter()
    try:
        work()
        taken = time.perf_counter() - start
    finally:
        done.set()
        sampler.join()
    return taken, peak / 2**20
