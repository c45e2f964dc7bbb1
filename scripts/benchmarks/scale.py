"""A lab of the usual size beside one ten times as large, and throughput with one worker and two."""

import subprocess
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pandas as pd
from harness import seconds, show
from labs import Stack, fresh_lab, hub_network, metered, programs

from pathloom.client.lab import Lab
from tests.stacks import PATHLOOM, wait_until

SIZES = {"usual": (500_000, 500), "tenfold": (5_000_000, 5000)}
SOURCES = ["G900", "G2000", "G7000"]
TARGETS = [f"G{number}" for number in range(1000, 15_000, 1000)]
BATCH_JOBS = 250


def fill(lab: Lab, interactome: str, count: int) -> None:
    """Store this many small jobs, each batch of them between other proteins."""
    for first in range(0, count, BATCH_JOBS):
        terminals = {"sources": [f"G{first + 50}"], "targets": [f"G{first + 60}", f"G{first + 70}"]}
        grid = {"k": range(1, BATCH_JOBS // 2 + 1), "weighted": [False, True]}
        request = {"methods": "praug-pathlinker", "grid": grid, "force": True, **terminals}
        lab.start("batch", interactome=interactome, **request).result()


def measure(stack: Stack, lab: Lab, name: str, arcs: int, jobs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "network.tsv")
        hub_network(arcs).to_csv(file, sep="\t", index=False)
        load = partial(lab.load, "interactome", file, name=name, organism=name, directed=False)
        found = dict(
            zip(("load s", "load MB"), metered(load, programs(stack, "service")), strict=True)
        )

    def job():
        submitted = lab.submit(
            "praug-pathlinker", interactome=name, sources=SOURCES, targets=TARGETS, force=True
        )
        submitted.result()
        return submitted

    found["first job s"], found["worker MB"] = metered(job, programs(stack, "worker"))
    stored = len(lab.jobs(kind="reconstruction", limit=10_000))
    fill(lab, "usual", jobs - stored)
    found["warm job s"] = seconds(job, 9)
    one, other = job(), job()
    questions = {
        "predictions": {"job": one},
        "novelty": {"job": one},
        "agreement": {"jobs": [one, other]},
        "differences": {"first": one, "second": other},
        "protein-predictions": {"protein": SOURCES[0]},
        "evidence": {"protein": SOURCES[0], "interactome": name},
        "method-ranking": {},
    }
    for query, given in questions.items():
        found[f"query {query} s"] = seconds(partial(lab.query, query, **given), 9)
    found["list of jobs s"] = seconds(lab.jobs, 9)
    found["search for text s"] = seconds(partial(lab.jobs, text="nowhere"), 9)
    return found


def throughput(stack: Stack, lab: Lab) -> list[dict[str, float]]:
    """Small jobs, whose cost is the queue's and Neo4j's, and jobs that compute for a while."""
    grid = {"alpha": [0.5 + n / 1000 for n in range(40)]}
    heavy = {"methods": "rwr", "grid": grid, "sources": SOURCES, "targets": TARGETS, "force": True}

    def computing() -> None:
        lab.start("batch", interactome="tenfold", **heavy).result()

    def rates(workers: int) -> dict[str, float]:
        computing()
        small = BATCH_JOBS / seconds(partial(fill, lab, "usual", BATCH_JOBS), 1)
        return {"workers": workers, "small jobs/s": small, "rwr jobs/s": 40 / seconds(computing, 1)}

    rows = [rates(1)]
    with ExitStack() as running:
        second = subprocess.Popen(
            [PATHLOOM, "worker"], env=stack.variables, stderr=subprocess.DEVNULL
        )
        running.enter_context(second)
        running.callback(second.terminate)
        wait_until(lambda: stack.ready()["workers"] == 2)
        return [*rows, rates(2)]


def main() -> None:
    with fresh_lab(worker_processes=1) as (stack, lab):
        table = pd.DataFrame({name: measure(stack, lab, name, *SIZES[name]) for name in SIZES})
        table["growth"] = table["tenfold"] / table["usual"]
        show(table.reset_index(names="measure").to_dict("records"))
        show(throughput(stack, lab))


if __name__ == "__main__":
    main()
