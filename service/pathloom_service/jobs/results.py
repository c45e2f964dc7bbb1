"""A job's result, with the symbols, curation and evidence that it pins."""

import re
from dataclasses import dataclass
from typing import Any

import orjson
import pandas as pd

import pathloom
from pathloom.analysis.curation import curation_of
from pathloom.analysis.declaring import find_analysis
from pathloom.errors import InputError, NotFoundError
from pathloom.formats import exports
from pathloom.formats.citation import datasets_in_words
from pathloom.model.evidence import evidence_for
from pathloom.model.symbols import with_symbols
from pathloom.result import Result
from pathloom_service.jobs import pins
from pathloom_service.jobs import today as present
from pathloom_service.store import jobs
from pathloom_service.store.records import JobRecord


@dataclass(frozen=True)
class Fetched:
    is_network: bool
    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any]


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    content: bytes


def fetch(job: str, today: bool = False) -> Fetched:
    """A job's tables as they were when it finished, or with what the lab knows ``today`` too."""
    return of_record(jobs.describe(job), today)


def of_record(record: JobRecord, today: bool = False) -> Fetched:
    if find_analysis(record["kind"]).is_network:
        result = network_result(record, today=today)
        return Fetched(True, result.tables, result.summary)
    stored = jobs.output(record["id"])
    symbols = pins.knowledge_as_run(record).symbols if record["interactome"] else {}
    tables = {name: with_symbols(table, symbols) for name, table in stored.tables.items()}
    if today:
        return Fetched(False, *present.view(record, tables, stored.summary))
    return Fetched(False, tables, stored.summary)


def network_result(record: JobRecord, evidence: bool = False, today: bool = False) -> Result:
    result, knowledge = jobs.result(record["id"]), pins.knowledge_as_run(record)
    result = result.with_symbols(knowledge.symbols)
    result.provenance["version"] = record["version"]
    pathway = knowledge.pathways.get(record["pathway"] or "")
    result.edges["status"] = curation_of(knowledge).status(result.edges, pathway)
    if evidence:
        known = evidence_for(result.edges, pins.interactions_as_run(record))
        result.edges = result.edges.join(known.drop(columns=result.edges.columns, errors="ignore"))
    if today:
        return Result.from_tables(*present.view(record, result.tables, result.summary))
    return result


def export(
    job: str, format: str, table: str | None = None, today: bool = False, **picture: Any
) -> File:
    """A job as a file. The ``picture`` options are those of ``pathloom.draw``."""
    if format not in exports.EXPORTS:
        raise NotFoundError.among("export format", format, exports.EXPORTS)
    record, chosen = jobs.describe(job), exports.EXPORTS[format]
    if chosen.is_picture and "activities" in (table, record["kind"]):
        content = _draw_activities(of_record(record), format, picture)
    elif find_analysis(record["kind"]).is_network and (table is None or format != "json"):
        result = network_result(record, evidence=table is None, today=today)
        content = exports.export(result, format, table=table, **picture)
    else:
        content = _export_tables(record, of_record(record, today), format, table)
    parts = (
        record["method"],
        record["id"],
        table and re.sub(r"[^A-Za-z0-9]+", "_", table),
        today * "today",
    )
    name = "-".join(filter(None, parts)) + chosen.suffix
    return File(name, chosen.media_type, content)


def _draw_activities(found: Fetched, format: str, picture: dict[str, Any]) -> bytes:
    if "activities" not in found.tables:
        raise NotFoundError.among("table of this job", "activities", found.tables)
    options = {name: picture[name] for name in ("top", "title") if picture.get(name) is not None}
    return pathloom.draw_activities(found.tables["activities"], **options).to_bytes(format)


def _export_tables(record: JobRecord, found: Fetched, format: str, table: str | None) -> bytes:
    if table is not None and table not in found.tables:
        raise NotFoundError.among(f"table of job {record['id']}", table, found.tables)
    tables = found.tables if table is None else {table: found.tables[table]}
    match format:
        case "json":
            records = {name: each.to_dict("records") for name, each in tables.items()}
            return orjson.dumps({**found.summary, **records})
        case "methods":
            return _describe(record, found.summary).encode()
    if tables and (write := exports.EXPORTS[format].write_tables):
        return write(tables)
    raise InputError(
        f"Job {record['id']} has no such export. Tables go out as tsv, csv, xlsx or json."
    )


def _describe(record: JobRecord, summary: dict[str, Any]) -> str:
    """The methods paragraph of a job that is not a reconstruction."""
    kind = find_analysis(record["kind"])
    settings = ", ".join(f"{name} = {value}" for name, value in record["parameters"].items())
    sentences = [
        f"Job {record['id']} ({kind.name}) was run with Pathloom {record['version']}.",
        kind.description,
        f"The method follows {kind.citation}" if kind.citation else "",
        f"The parameters were {settings}." if settings else "",
    ]
    if read := summary.get("datasets"):
        sentences.append(f"It read {datasets_in_words(read)}.")
    elif record["interactome"]:
        checksum = pins.knowledge_as_run(record).interactome.checksum[:12]
        sentences.append(f"The interactome was {record['interactome']} (checksum {checksum}).")
    return " ".join(filter(None, sentences)) + "\n"
