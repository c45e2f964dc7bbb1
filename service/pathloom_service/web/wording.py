"""Jobs, times and values as a page words them."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, cast
from urllib.parse import urlencode

from pathloom.analysis.runs import label_of
from pathloom.errors import NotFoundError
from pathloom.formats.options import OPTIONS
from pathloom_service.store.records import JobRecord, ListedJob

# The controls that go by other words than their parameter's name.
LABELS = {
    "add_tags": "Tags",
    "cypher": "Query",
    "text": "Search",
    "values": "Table",
    "header": "First row has titles",
    "set_name": "Set",
    **{name: f"Column of {each.role}" for name, each in OPTIONS.items() if name.endswith("column")},
}
HEADINGS = {
    "status": "Curated",
    "status_today": "Curated today",
    "observed_today": "Observed",
    "bench_today": "At the bench",
    "knock_out": "Its loss",
}


def method_of(job: JobRecord) -> str:
    # A lab's own method may have been uninstalled since the job ran.
    with suppress(NotFoundError):
        return label_of(job["kind"], job["method"], job["parameters"])
    return str(job["method"])


def subject_of(job: JobRecord) -> str:
    """Its pathway or experiment, or else the first of its sources and targets, or of its hits."""
    table = [job["parameters"].get(name) for name in ("experiment", "contrast")]
    if any(table):
        return ": ".join(dict.fromkeys(map(str, filter(None, table))))
    listed = cast(ListedJob, job)
    ends = [listed.get("sources", []), listed.get("targets", [])]
    ends = ends if any(ends) else [listed.get("hits", [])]
    named = (", ".join(symbols[:2]) + "…" * (len(symbols) > 2) for symbols in ends if symbols)
    return job["pathway"] or " → ".join(named)


def title_of(job: JobRecord) -> str:
    name = method_of(job) if job["kind"] == "reconstruction" else heading(job["method"])
    return " · ".join(filter(None, [subject_of(job), name]))


def experiment_address(name: str, organism: str | None) -> str:
    return f"/experiments?{urlencode({'name': name, 'organism': organism})}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def heading(name: str) -> str:
    """The name of a column or a parameter, as words."""
    if name in HEADINGS:
        return HEADINGS[name]
    return name if len(name) == 1 else name.replace("_", " ").replace("-", " ").capitalize()


def label_of_field(name: str) -> str:
    return LABELS.get(name) or heading(name)


def ago(moment: str) -> str:
    then = datetime.fromisoformat(moment)
    minutes = int((datetime.now(UTC) - then).total_seconds() // 60)
    if minutes < 60:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return f"{minutes // 60} h ago" if minutes < 24 * 60 else f"{then.day} {then:%b %Y}"


def duration(job: JobRecord) -> str:
    if not (job["started_at"] and job["finished_at"]):
        return ""
    start, end = map(datetime.fromisoformat, (job["started_at"], job["finished_at"]))
    seconds = (end - start).total_seconds()
    return f"{seconds:.2g} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def brief(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
        case list() | tuple():
            return ", ".join(map(brief, value))
        case dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)
