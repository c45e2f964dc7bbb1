"""The first answer after a load, and after a restart, against warm ones. Each request is new."""

import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from harness import public_data, seconds, show
from labs import fresh_lab
from pathloom_workers import kernels

import pathloom
from pathloom.client.job import Job
from pathloom.client.lab import Lab

RECEPTORS = ["EGFR", "INSR", "MET", "KIT", "IL6ST", "TLR4", "FGFR1", "NTRK1", "TGFBR1", "PDGFRB"]
REGULATORS = ["MYC", "ELK1", "STAT3", "RELA", "FOXO1", "JUN", "CREB1", "SMAD3", "FOS", "NFATC1"]
WARM_RUNS = 7
numbers = count()


def ends() -> dict:
    random = np.random.default_rng(next(numbers))
    drawn = {"sources": (RECEPTORS, 2), "targets": (REGULATORS, 4)}
    return {role: random.choice(*how, replace=False).tolist() for role, how in drawn.items()}


def requests(lab: Lab, folder: Path) -> dict[str, Callable[[], object]]:
    table = pathloom.read_measurements(public_data() / "experiments/foxa2-knockout-limma.csv.gz")
    files = []
    for number in range(2 * WARM_RUNS):
        files.append(folder / f"table-{next(numbers)}.csv")
        (table.values * (1 + number / 1000 + len(files))).to_csv(files[-1])

    def job(method: str) -> Job:
        return lab.submit(method, interactome="human", **ends())

    return {
        "cascade": lambda: job("cascade").result(),
        "controls": lambda: job("controls").result(),
        "mechanism": lambda: lab.mechanism(files.pop(), interactome="human"),
        "candidates": lambda: lab.start("candidates", jobs=[job("cascade")]).result(),
    }


def first_and_warm(work: str, run: Callable[[], object]) -> dict:
    first = seconds(run, 1)
    warm = seconds(run, WARM_RUNS)
    return {"work": work, "s": first, "warm s": warm, "ratio": first / warm}


def main() -> None:
    kernels.compile_all()
    with fresh_lab() as (stack, lab), tempfile.TemporaryDirectory() as folder:
        rows = [{"work": "load", "s": seconds(partial(stack.run, "load", "dataset", "human"), 1)}]
        rows.append(first_and_warm("candidates", requests(lab, Path(folder))["candidates"]))
        for work in ("cascade", "mechanism", "controls"):
            stack.down()
            rows.append({"work": "up", "s": seconds(stack.up, 1)})
            lab = pathloom.connect(stack.url, stack.token)
            rows.append(first_and_warm(work, requests(lab, Path(folder))[work]))
    show(rows)


if __name__ == "__main__":
    main()
