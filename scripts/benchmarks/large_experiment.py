"""An experiment of Perturb-seq's size, with its activities and causes: service and library."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import public_data, seconds, show
from labs import fresh_lab, metered, programs

import pathloom
from tests.knowledge import lab_knowledge

CONTRASTS, GENES = 1000, 15_000


def write_table(file: Path, seed: int = 0) -> Path:
    """Noise, in which the targets of one regulator move in each contrast."""
    pairs = pathloom.read_regulons(public_data() / "causal/collectri.csv.gz").table
    others = pd.read_csv(public_data() / "human/symbols.tsv", sep="\t").iloc[:, -1].dropna()
    genes = pd.Index([*pairs["target"], *others], name="gene").unique()[:GENES]
    largest = pairs["regulator"].value_counts().index[:CONTRASTS]
    moved = pairs.pivot(index="target", columns="regulator", values="weight")
    moved = moved.reindex(index=genes, columns=largest).fillna(0).add_suffix(" knockdown")
    (np.random.default_rng(seed).normal(size=moved.shape) - moved).round(3).to_csv(file)
    return file


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        first, second = (write_table(Path(folder, f"screen-{seed}.csv"), seed) for seed in (0, 1))
        knowledge = lab_knowledge(public_data())
        pathloom.analyse("upstream", knowledge, values=first, contrast="MYC knockdown")
        library = seconds(partial(pathloom.analyse, "upstream", knowledge, values=second), 1)
        with fresh_lab() as (stack, lab):
            stack.run("load", "dataset", "human")
            taken, megabytes = metered(
                lambda: lab.start("upstream", values=second, interactome="human").result(),
                programs(stack, "service", "worker"),
            )
            query = seconds(partial(lab.query, "measured", protein="MYC"), 1)
    row = {"library s": library, "service s": taken, "ratio": taken / library}
    show([row | {"MB of the largest process": megabytes, "query measured s": query}])


if __name__ == "__main__":
    main()
