"""A job's answer as it is stored: its tables, and what it writes for Cypher."""

import numpy as np
import pandas as pd

from pathloom.errors import LimitError
from pathloom.result import MAIN_TABLES, Result
from pathloom_service.settings import settings
from pathloom_service.store.datasets import columns
from pathloom_service.store.jobs import Output, Write

# A path's step takes less of a transaction's memory than a prediction, which is also indexed.
STEPS_PER_PREDICTION = 2
# The columns that become properties of INCLUDES and of PREDICTED, where a result has them.
INCLUDED = "rank role score value state basis confidence conflict onset knock_out"
PREDICTED = "rank score directed sign disputed transcriptional"


def network_output(result: Result, organism: str) -> Output:
    """A result with its INCLUDES and PREDICTED relationships, and its paths."""
    edges, proteins, paths = result.edges, result.proteins, result.paths
    limit = settings().max_predictions
    step_count = sum(map(len, paths["proteins"]))
    if len(edges) + step_count // STEPS_PER_PREDICTION > limit:
        size = f"{len(edges):,} predictions" + (
            f" and {step_count:,} steps of paths" * bool(step_count)
        )
        raise LimitError(
            f"The result has {size}, and a job may store {limit:,} predictions, with a step "
            "counting as half of one. Ask for fewer, or run it in the library."
        )
    if len(proteins) > limit:
        raise LimitError(f"The result has {len(proteins):,} proteins; a job may store {limit:,}.")
    ends = [table[name].to_numpy() for table, name in ((edges, "tail"), (edges, "head"))]
    codes, ids = pd.factorize(np.concatenate([proteins["protein"].to_numpy(), *ends]))
    tails, heads = codes[len(proteins) :].reshape(2, -1).tolist()
    places = {protein: place for place, protein in enumerate(ids)}
    steps = [[places.setdefault(each, len(places)) for each in path] for path in paths["proteins"]]
    shared = {"organism": organism, "proteins": list(places)}
    predictions = {"tail": tails, "head": heads, "method": result.method}
    for name, table, shown in (("predicted", edges, PREDICTED), ("included", proteins, INCLUDED)):
        predictions[name] = columns(table[table.columns.intersection(shown.split())])
    routes = {"steps": steps, "rank": paths["rank"].tolist(), "cost": paths["cost"].tolist()}
    writes = [
        Write("write_predictions", len(proteins) + len(edges), shared | predictions),
        Write("write_paths", len(paths), shared | routes),
    ]
    counts = {name: len(table) for name, table in result.tables.items() if name in MAIN_TABLES}
    return Output(result.tables, result.summary, writes, {**counts, "objective": result.objective})
