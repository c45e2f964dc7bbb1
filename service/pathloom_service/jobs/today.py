"""The second view of a finished job: its result beside what the lab knows today.

The result's own columns stay as they were. Whatever may change goes in columns of its own.
"""

from datetime import UTC, datetime

import pandas as pd

from pathloom.analysis.curation import curation_of
from pathloom.analysis.observations import observed, touching
from pathloom.knowledge.knowledge import Knowledge
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.store.records import JobRecord, Row

Tables = dict[str, pd.DataFrame]


def additions(table: pd.DataFrame, job: JobRecord, knowledge: Knowledge) -> dict[str, pd.Series]:
    """The columns that curation adds to a table of interactions or of proteins."""
    pathway = knowledge.pathways.get(job["pathway"] or "")
    if "tail" in table:
        return {"status_today": curation_of(knowledge).status(table, pathway)}
    return {"status_today": curation_of(knowledge).protein_status(table["protein"], pathway)}


def view(job: JobRecord, tables: Tables, summary: Row) -> tuple[Tables, Row]:
    """A job's tables with today's columns, and its summary with a note that says so."""
    if job["interactome_id"] is None:
        return tables, summary
    knowledge, day = Catalog().knowledge_of(job), f"{datetime.now(UTC):%Y-%m-%d}"
    label = f"The column status_today says what the lab's pathways hold on {day}."
    shown = {
        name: table.assign(**additions(table, job, knowledge))
        for name, table in tables.items()
        if ({"tail", "head"} <= set(table) or "protein" in table) and "outcome" not in table
    }
    if shown and len(seen := touching(knowledge.observations(), *shown.values())):
        shown = {name: t.join(observed(t, seen).add_suffix("_today")) for name, t in shown.items()}
        shown["observations_today"] = seen
        label += " The columns observed_today and bench_today say what its bench has found."
    label += " The job's own columns are as they were when it finished."
    return tables | shown, {**summary, "notes": [label, *summary.get("notes", [])]}
