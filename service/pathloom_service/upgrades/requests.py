"""Give each job the typed request of its analysis, and make its table of values an experiment."""

import json
from typing import Any

import pandas as pd

from pathloom.analysis.declaring import all_analyses
from pathloom.formats.experiments import read_experiment
from pathloom.knowledge.content import LoadOptions
from pathloom.knowledge.kinds.experiments import experiment_content
from pathloom.knowledge.sources import Lookup
from pathloom.model.measurements import Measurements
from pathloom_service.auth.members import Member
from pathloom_service.datasets.attachments import with_free_name
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.storing import keep
from pathloom_service.store import database, jobs, snapshots
from pathloom_service.store.datasets import Version
from pathloom_service.store.migrations import Step
from pathloom_service.store.records import JobRecord, Row
from pathloom_service.store.snapshots import Snapshot

ON_TABLES = ("activities", "upstream", "mechanism")
# Each part of a test of robustness ran this many draws.
DRAWS_PER_PART = 13


def type_requests() -> None:
    # A job comes before its parts, whose contrasts are then found in its own experiment.
    made: dict[str, Version] = {}
    for row in database.run("jobs_with_untyped_requests"):
        job, request = jobs.describe(row["id"]), jobs.request(row["id"])
        asked, inputs = request["asked"], request["inputs"]
        snapshot = snapshots.find(job["snapshot"])
        if job["kind"] in ON_TABLES:
            made[job["id"]] = table = made.get(job["batch"] or "") or _experiment(job, asked)
            asked |= {"values": table.name, "contrast": list(asked["values"])}
            lookups = snapshot.lookups | {Lookup(table.kind, table.organism, table.name)}
            snapshot = Snapshot(lookups, (*snapshot.versions, table))
        typed = _typed(job, asked, inputs)
        rewritten = {"asked": json.dumps(asked), "inputs": json.dumps(typed)}
        jobs.rewrite_request(job["id"], rewritten, snapshot if job["kind"] in ON_TABLES else None)


def _typed(job: JobRecord, asked: Row, inputs: Row) -> Row:
    kind, stored = job["kind"], inputs.get("stored", {})
    fields: dict[str, Any] = dict(inputs)
    if kind == "reconstruction":
        fields |= {name: each["named"] for name, each in stored.items() if name != "model"}
        fields["use_observations"] = "observations" in inputs
    elif kind in ON_TABLES:
        fields = asked | {
            name: inputs[name] for name in ("sources", "candidates") if name in inputs
        }
        fields |= {"interactome": job["interactome"], "contrast_sources": {}}
    elif kind == "batch":
        fields = {"methods": job["parameters"]["methods"], "interactome": job["interactome"]}
    else:
        fields |= inputs.get("parameters", {}) | inputs.get("options", {})
    if kind == "evaluation":
        fields["jobs"] = [each["job"] for each in inputs["entries"]]
        fields["against"] = job["parameters"].get("against")
    if kind == "draws":
        fields["span"] = inputs["first"], min(inputs["first"] + DRAWS_PER_PART, fields["draws"])
    if "signed_network" in stored or kind in ON_TABLES[1:]:
        # A blank stands for the default, as against a job that read none.
        fields["signed_network"] = fields.get("signed_network") or ""
    known = all_analyses()[kind].request.model_fields
    return {name: value for name, value in fields.items() if name in known}


def _experiment(job: JobRecord, asked: Row) -> Version:
    """Its values stay in the graph where they are, on the job that scored them."""
    table = Measurements(pd.DataFrame(asked["values"], dtype=float))
    content = experiment_content(
        read_experiment(table, replicates=False), asked.get("experiment"), in_graph=False
    )
    options = LoadOptions(organism=str(job["organism"]))
    content, is_stored = with_free_name(content, options.organism)
    if not is_stored:
        owner = Member(job["owner"], "member")
        keep(
            owner,
            "experiment",
            content,
            options,
            Catalog(),
            files=f"the request of job {job['id']}",
        )
    return Catalog().find("experiment", content.name, options.organism)


STEP = Step(3, type_requests)
