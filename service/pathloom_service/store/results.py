"""A job's answer as it is stored: its tables, and what it writes for Cypher."""

from pathloom.errors import LimitError
from pathloom.result import MAIN_TABLES, Result
from pathloom_service.settings import settings
from pathloom_service.store.datasets import columns
from pathloom_service.store.jobs import Output, Write
from pathloom_service.store.records import Row

# A path's step takes less of a transaction's memory than a prediction, which is also indexed.
STEPS_PER_PREDICTION = 2
# The columns that become properties of INCLUDES and of PREDICTED, where a result has them.
INCLUDED = "rank role score value state basis confidence conflict onset knock_out"
PREDICTED = "rank score directed sign disputed transcriptional"


def network_output(result: Result, organism: str) -> Output:
    """A result with its INCLUDES and PREDICTED relationships, and its paths."""
    edges, proteins, paths = result.edges, result.proteins, result.paths
    limit = settings().max_predictions
    routed = paths["proteins"].tolist()
    step_count = sum(map(len, routed))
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
    places = {protein: place for place, protein in enumerate(proteins["protein"].tolist())}

    def placed(ids: list[str]) -> list[int]:
        return [places.setdefault(each, len(places)) for each in ids]

    tails, heads = placed(edges["tail"].tolist()), placed(edges["head"].tolist())
    steps = list(map(placed, routed))
    shared = {"organism": organism, "proteins": list(places)}
    predictions: Row = {"tail": tails, "head": heads, "method": result.method}
    for name, table, shown in (("predicted", edges, PREDICTED), ("included", proteins, INCLUDED)):
        predictions[name] = columns(table, [each for each in shown.split() if each in table])
    writes = [Write("write_predictions", len(proteins) + len(edges), shared | predictions)]
    if steps:
        routes = {"steps": steps, **columns(paths, ["rank", "cost"])}
        writes.append(Write("write_paths", len(paths), shared | routes))
    counts = {name: len(table) for name, table in result.tables.items() if name in MAIN_TABLES}
    return Output(result.tables, result.summary, writes, {**counts, "objective": result.objective})
