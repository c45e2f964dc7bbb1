"""After a load, and when a worker starts, do all that the first job would otherwise wait for.

Each idle worker process runs a few trials, and stores nothing. Neo4j plans a statement only by
running it, and plans it anew when the graph has grown, so real jobs are then run and deleted.
"""

import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import structlog

from pathloom.analysis.curation import curation_of
from pathloom.analysis.trials import trials_for
from pathloom.errors import InputError, PathloomError
from pathloom.knowledge.kinds.experiments import ExperimentOptions
from pathloom.knowledge.knowledge import Knowledge
from pathloom.runtime.progress import announce
from pathloom_service.auth.members import FIRST_ADMIN, Member
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import broker, control, results, submission
from pathloom_service.operations.uploads import read_dataset
from pathloom_service.store import jobs, queued
from pathloom_service.store.creation import equal_jobs
from pathloom_service.store.records import ENDED, Row

UNREAD_KINDS = ("list", "expression", "experiment")
# A smaller network is ready at once.
LEAST_PROTEINS = 1000
PATIENCE_SECONDS = 15
# Between them, the first trials write all that a result can.
REAL_JOBS = 2
NOTE = "A trial that warms the workers up, and deletes itself."

# Set once the first worker of this service's life has rehearsed.
has_warmed_up = threading.Event()

log = structlog.get_logger()


def after_load(member: Member, loaded: Row) -> None:
    """Whatever goes wrong here, the load has succeeded."""
    if loaded["changed"] and loaded["kind"] not in UNREAD_KINDS:
        name = loaded["name"] if loaded["kind"] == "interactome" else None
        with suppress(PathloomError, *broker.BROKER_ERRORS):
            _rehearse(member, _likeliest_knowledge(loaded["organism"], name))


def watch_for_workers(stop: threading.Event) -> None:
    known: set[str] = set()
    while not stop.wait(1 if has_warmed_up.is_set() else 0.1):
        with suppress(*broker.BROKER_ERRORS):
            present = broker.present_workers()
            if present - known:
                _after_start()
            known = present


def _after_start() -> None:
    """Whatever goes wrong here, the lab can work."""
    try:
        _rehearse(Member(FIRST_ADMIN, "admin"), _likeliest_knowledge())
    except Exception as error:
        log.warning("the workers were not warmed up", reason=str(error))
    has_warmed_up.set()


def _rehearse(member: Member, knowledge: Knowledge | None) -> None:
    if knowledge is None or len(knowledge.proteins) < LEAST_PROTEINS:
        return
    announce("Getting ready for jobs")
    tried = []
    for kind, request in trials_for(knowledge):
        with broker.rehearsal(kind, request, PATIENCE_SECONDS) as answers, suppress(InputError):
            _ = curation_of(knowledge), knowledge.symbols, submission.resolve(kind, request)
            if "values" in request:
                _read_as_upload(request["values"], knowledge.organism)
        if not any(answers):
            return
        tried.append((kind, request))
    for trial in tried[:REAL_JOBS]:
        if not queued.busy_owners():
            _run_and_delete(member, *trial)


def _likeliest_knowledge(organism: str | None = None, name: str | None = None) -> Knowledge | None:
    """That of the named interactome, or else of the largest."""
    catalog = Catalog()
    names = [name] if name else [each.name for each in catalog.all("interactome", organism)]
    return max(map(catalog.knowledge, names), key=lambda each: len(each.proteins), default=None)


def _read_as_upload(values: Row, organism: str) -> None:
    """The process that reads members' files has its own index of names."""
    with TemporaryDirectory() as folder:
        pd.DataFrame(values).to_csv(file := Path(folder, "trial.csv"), index_label="gene")
        read_dataset("experiment", [file], ExperimentOptions(organism=organism), Catalog())


def _run_and_delete(member: Member, kind: str, request: Row) -> None:
    # Forced, the trial would not look for an equal job, as a real one does.
    equal_jobs([NOTE])
    job = submission.submit(member, kind, {**request, "force": True, "note": NOTE})["id"]
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while jobs.describe(job)["state"] not in ENDED and time.monotonic() < deadline:
            time.sleep(0.02)
        results.fetch(job)
    finally:
        control.delete(member, job)
