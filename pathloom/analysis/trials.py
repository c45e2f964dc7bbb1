"""Made-up requests that read all the knowledge which the recommended methods take unasked."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pathloom.analysis.running import analyse
from pathloom.knowledge.kinds.regulons import regulons_for, with_targets
from pathloom.knowledge.knowledge import Knowledge

# A kind of job, and its request.
Trial = tuple[str, dict[str, Any]]

TERMINALS = 40
CHANGED_REGULATORS = 5


def trials_for(knowledge: Knowledge) -> Iterator[Trial]:
    """The quickest comes first."""
    proteins = sorted(knowledge.proteins)
    spread = proteins[:: len(proteins) // TERMINALS]
    on = {"interactome": knowledge.interactome.name}
    ends = {"sources": spread[:10], "targets": spread[10:]}
    for method in ("praug-pathlinker", "cascade"):
        yield "reconstruction", {"method": method, **on, **ends}
    if not with_targets(knowledge, "genes"):
        return
    pairs = regulons_for(knowledge, "genes").table
    largest = pairs["regulator"].value_counts().index[:CHANGED_REGULATORS]
    yield "reconstruction", on | {"method": "controls", "targets": [largest[0]]}
    # Noise, in which the targets of the largest regulons have moved.
    genes = sorted({*proteins, *pairs["target"].tolist()})
    moved = pairs[pairs["regulator"].isin(largest)].groupby("target")["weight"].sum()
    noise = np.random.default_rng(0).normal(size=len(genes))
    values = moved.reindex(genes, fill_value=0) + noise
    yield "mechanism", on | {"values": {"trial": values.round(2).to_dict()}}


def run_trial(knowledge: Knowledge, kind: str, request: dict[str, Any]) -> None:
    """Fill this process's caches, and keep nothing else."""
    found = analyse(kind, knowledge, **request)
    if request.get("method") == "cascade":
        analyse("candidates", knowledge, jobs=found, draws=1)
