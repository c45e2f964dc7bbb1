"""How long submitting, cancelling and deleting a batch of 2,000 take, beside one warm job."""

import argparse
import time
from itertools import count

from harness import seconds, show
from labs import fresh_lab, load_human, load_netpath

from pathloom.client.lab import Lab

SIZE = 2000


def measure(lab: Lab, request: dict, rounds: int) -> None:
    def warm_job() -> None:
        lab.submit("pathlinker", **request, force=True).result()

    seconds(warm_job, 5)
    warm = seconds(warm_job, 10)
    asked = {**request, "methods": "pathlinker"}
    if "pathway" in asked:
        asked["pathways"] = asked.pop("pathway")
    rows, first = [], count(1000, SIZE)
    for number in range(1, rounds + 1):
        grid, made = {"k": range(start := next(first), start + SIZE)}, []
        steps = {
            "submit": lambda made=made, grid=grid: made.append(
                lab.start("batch", **asked, grid=grid)
            ),
            "cancel": lambda made=made: made[0].cancel(),
            "delete": lambda made=made: made[0].delete(),
        }
        for name, step in steps.items():
            taken = seconds(step, 1)
            rows.append({"round": number, "request": name, "s": taken, "warm jobs": taken / warm})
        # Clearing up goes on behind, and is not what is measured.
        while not lab.query("MATCH (job:Discarded) RETURN job.id LIMIT 1").empty:
            time.sleep(0.5)
    print(f"A warm job takes {warm:.3f} s from submission to result.")
    show(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2)
    rounds = parser.parse_args().rounds
    with fresh_lab() as (_, fresh):
        load_human(fresh)
        load_netpath(fresh)
        measure(fresh, {"pathway": "netpath:Wnt"}, rounds)
