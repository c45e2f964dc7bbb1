"""Give the jobs of the first release what later ones record, one job at a time."""

import json
from functools import lru_cache

import numpy as np
import pandas as pd
import structlog

from pathloom.model.network import Network
from pathloom_service.store import database, datasets, jobs
from pathloom_service.store.migrations import Step
from pathloom_service.store.records import JobRecord, JobRequest, Row, State

NETWORK_KINDS = ("reconstruction", "consensus")
UNRANKED = ("bowtiebuilder", "pcsf", "responsenet", "shortest-paths")
FORESTS = {"pcsf", "praug-pcsf"}
# The only costs that pcsf had then. They are no longer its default.
LOG_COSTS = {"costs": "log"}

log = structlog.get_logger()


def upgrade_jobs() -> None:
    outdated = database.run("outdated_jobs")
    for done, row in enumerate(outdated):
        if done % 500 == 0:
            log.info("upgrading jobs", done=done, of=len(outdated))
        _upgrade(jobs.describe(row["id"]))
    _network.cache_clear()


def upgraded_request(request: JobRequest) -> Row:
    """What was ``asked`` and the ``inputs``, as they must be to repeat the job."""
    asked, inputs = dict(request["asked"]), dict(request["inputs"])
    if FORESTS & {asked.get("method"), *asked.get("methods", ())}:
        asked["parameters"] = asked.get("parameters", {}) | LOG_COSTS
    if "method" in inputs:
        if inputs["method"] in FORESTS:
            inputs["parameters"] = inputs["parameters"] | LOG_COSTS
        inputs["stored"] = {}
        if inputs["parameters"].get("ordered_locations"):
            inputs["stored"]["locations"] = {"named": None, "state": [inputs["go"]]}
        if inputs["model"]:
            inputs["stored"]["model"] = {"named": inputs["model"], "state": inputs["model"]}
    return {"asked": asked, "inputs": inputs}


def _upgrade(job: JobRecord) -> None:
    request = upgraded_request(jobs.request(job["id"]))
    changes = {
        "request": {name: json.dumps(value) for name, value in request.items()},
        "properties": {"param_costs": LOG_COSTS["costs"]} if job["method"] in FORESTS else {},
        "chunks": None,
        "proteins": None,
    }
    if job["kind"] in NETWORK_KINDS and job["state"] == State.SUCCEEDED:
        changes |= _upgraded_result(job)
    database.run("upgrade_job", job=job["id"], **changes)


def _upgraded_result(job: JobRecord) -> Row:
    stored, method = jobs.output(job["id"]), job["method"]
    edges = _with_directions(stored.tables["edges"], _network(job["interactome_id"]))
    stored.tables["edges"] = edges
    stored.summary["rank_meaning"] = (
        "traversal" if method.startswith("praug") else "none" if method in UNRANKED else "belief"
    )
    if method in FORESTS:
        stored.summary["parameters"] |= LOG_COSTS
    columns = (edges[name].tolist() for name in ("tail", "head", "directed", "sign"))
    stated = {f"{tail}\t{head}": nature for tail, head, *nature in zip(*columns, strict=True)}
    database.run("upgrade_predictions", job=job["id"], stated=stated)
    return {"chunks": jobs.packed(stored), "proteins": datasets.columns(stored.tables["proteins"])}


def _with_directions(edges: pd.DataFrame, network: Network) -> pd.DataFrame:
    arcs = network.find_arcs(*(network.numbers(edges[end]) for end in ("tail", "head")))
    directed, sign = (
        np.where(arcs >= 0, each[arcs], 0) for each in (network.directed, network.sign)
    )
    others = edges.columns.difference(["tail", "head", "rank", "score"], sort=False)
    edges = edges.assign(directed=directed.astype(bool), sign=sign.astype(np.int64))
    return edges[["tail", "head", "rank", "score", "directed", "sign", *others]]


@lru_cache(1)
def _network(version: str) -> Network:
    interactome = datasets.by_id(version)
    return Network.from_table(interactome.table("arcs").join(interactome.table("evidence")["sign"]))


STEP = Step(2, upgrade_jobs)
