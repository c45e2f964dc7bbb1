"""Record what the bench said, and look it up."""

import secrets
from functools import cache
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.predictions import prediction_in
from pathloom.analysis.requests import Texts
from pathloom.errors import ConflictError, InputError, NotFoundError, listed
from pathloom.formats.observations import (
    POSSIBLE_PARTNERS,
    read_observations,
    refuse_contradictions,
)
from pathloom.formats.tables.marks import sign_of
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings
from pathloom.model.outcomes import MOST_OBSERVATIONS, Outcome, Seen, seen_in
from pathloom.model.pairs import as_pairs
from pathloom.model.parameters import Parameters
from pathloom.result import Result
from pathloom_service.auth.members import Member
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import history
from pathloom_service.operations.uploads import Uploads, read_upload
from pathloom_service.store import jobs, observations
from pathloom_service.store.records import Row

MOSTLY = 0.8
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000)]
AnyCase = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)


def _as_sign(given: object) -> object:
    return sign_of(given) or given or None if isinstance(given, str) else given or None


class Observation(Parameters):
    proteins: Texts
    """One protein, or the two of an interaction."""
    outcome: Annotated[Outcome | None, AnyCase] = None
    """What the experiment showed. With `seen`, it is by default confirmed if a readout changed."""
    seen: Annotated[Seen | None, BeforeValidator(seen_in)] = None
    """What losing or inhibiting the protein did to the readout. It scores the job's prediction."""
    readout: Words = ""
    """What was measured, as the job names it. It may be left out if the job has only one."""
    note: Words = ""
    """What was seen."""
    context: Words = ""
    """Where and how, such as the cell line and the assay."""
    job: str | None = None
    """The job that proposed it."""
    sign: Annotated[Literal[1, -1] | None, BeforeValidator(_as_sign)] = None
    """1 if the first protein activates the second, or -1 if it inhibits it. Later jobs use this."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if len(self.proteins) not in (1, 2):
            raise ValueError(
                "Name one protein, or the two of an interaction. Several go in a spreadsheet"
            )
        if not self.outcome and not self.seen:
            raise ValueError("Give the outcome, or the direction that was seen")
        if self.seen and len(self.proteins) != 1:
            raise ValueError("A direction goes with the one protein that was lost or inhibited")
        if self.sign and (len(self.proteins) != 2 or self.outcome != "confirmed"):
            raise ValueError(
                "A sign goes with two proteins, the one that acts first, and the outcome confirmed"
            )
        return self


class Observations(Parameters):
    observations: list[Observation] = Field(min_length=1, max_length=MOST_OBSERVATIONS)
    """All are recorded, or none."""
    interactome: str | None = None
    """In which to look names up; by default that of the job, or the lab's only one."""


class Spreadsheet(Parameters):
    """How to read a file of observations. A value given here fills the rows that lack one."""

    interactome: str | None = None
    """In which to look names up; by default that of the job, or the lab's only one."""
    outcome: Annotated[Outcome, AnyCase] | None = None
    """The outcome of a file that has no column of outcomes."""
    note: Words = ""
    """The note of rows that have none."""
    context: Words = ""
    """The context of rows that have none."""
    job: str | None = None
    """The job of rows that name none."""
    sheet: str | None = None
    """The sheet of a workbook."""
    columns: list[str] = Field(default_factory=list)
    """ROLE=TITLE or NUMBER, for protein, partner, outcome, seen, readout, note, context or job."""


class Search(Parameters):
    protein: str | None = None
    """Those of this protein and of its interactions."""
    job: str | None = None
    """Those that name this job as their origin."""
    author: str | None = None
    """Those of this member."""
    outcome: Outcome | None = None
    """Those with this outcome."""
    organism: str | None = None
    """Those of this organism."""
    withdrawn: bool = False
    """Those that were withdrawn too, with who did so, when and why."""


class Withdrawal(Parameters):
    ids: Texts = Field(min_length=1)
    """The observations' ids."""
    reason: Annotated[Words, Field(min_length=1)]
    """Why they should no longer count."""


def record(member: Member, given: Observations) -> Row:
    """Store observations. The answer has them as ``observations``, and ``notes`` for the user."""
    member.require("member", "record observations")
    knowledge = _knowledge_for(given)
    ids = _ids(knowledge, [name for each in given.observations for name in each.proteins])
    proposals, entry = cache(_proposals), secrets.token_hex(5)
    rows: list[Row] = []
    unproposed, unscored, answers = [], [], cache(lambda job: _answer(job, knowledge))
    experiments = [(ids[each.proteins[0]], each.context.lower()) for each in given.observations]
    # One readout that stays put does not refute a protein that moved another.
    moved = {
        key
        for key, e in zip(experiments, given.observations, strict=True)
        if e.seen in ("up", "down")
    }
    for number, each in enumerate(given.observations, 1):
        ends = sorted(ids[name] for name in each.proteins)
        if len(set(ends)) < len(ends):
            raise InputError(f"{' and '.join(each.proteins)} are one protein. Name it once.")
        found = proposals(each.job).items() if each.job else ()
        methods = [method for method, proposed in found if tuple(ends) in proposed]
        properties = each.model_dump(exclude={"proteins"})
        if each.seen:
            is_moved = experiments[number - 1] in moved
            properties["outcome"] = each.outcome or ("confirmed" if is_moved else "refuted")
            answer = answers(each.job) if each.job else None
            if answer and (said := prediction_in(answer, ends[0], each.readout, knowledge.respell)):
                properties |= {"readout": said.readout, "expected": said.expected}
                methods = said.methods
            else:
                unscored.append(each.proteins[0] + f" on {each.readout}" * bool(each.readout))
        elif each.job and not methods:
            unproposed.append("-".join(each.proteins))
        properties |= {"id": f"o{entry}-{number:05}", "methods": methods}
        ends = [ids[name] for name in each.proteins] if each.sign else ends
        rows.append({"ends": ends, "properties": properties})
    observations.add(member.name, knowledge.organism, rows)
    stored = observations.search(ids=[row["properties"]["id"] for row in rows])
    remarks = {
        "Not proposed by the job, so counted for no method": unproposed,
        "No job that was named predicts a direction for these, so they score nothing": unscored,
    }
    notes = [f"{words}: {listed(names)}." for words, names in remarks.items() if names]
    return {"observations": stored.to_dict("records"), "notes": notes}


def record_file(member: Member, uploads: Uploads, options: Spreadsheet) -> Row:
    """Store the observations of a spreadsheet. The ``notes`` also say how it was read."""
    member.require("member", "record observations")
    columns = dict(each.partition("=")[::2] for each in options.columns)
    table, report = read_upload(
        read_observations, uploads, sheet=options.sheet, columns=columns, outcome=options.outcome
    )
    defaults = options.model_dump(include={"note", "context", "job"})
    rows = [
        {
            **{name: row[name] or default for name, default in defaults.items()},
            "proteins": [row["protein"], row["partner"]],
            **{name: row[name] for name in ("outcome", "seen", "readout") if row[name]},
        }
        for row in table.to_dict("records")
    ]
    given = {"observations": rows, "interactome": options.interactome}
    parsed = Observations.parse(given, uploads.files[0].name)
    knowledge = _knowledge_for(parsed)
    _refuse_unread_partners(table, knowledge)
    refuse_contradictions(table, uploads.files[0].name, knowledge.respell)
    answer = record(member, parsed)
    counts = [f"{number:,} {what}." for what, number in report.counts.items()]
    return {**answer, "notes": [*report.decisions, *counts, *answer["notes"]]}


def search(wanted: Search) -> list[Row]:
    """Observations, oldest first."""
    proteins = history.protein_ids(wanted.protein) if wanted.protein else None
    filters = wanted.model_dump(exclude={"protein"})
    return list(observations.search(proteins=proteins, **filters).to_dict("records"))


def withdraw(member: Member, given: Withdrawal) -> list[Row]:
    """Have observations count no longer. They stay on the record, and no finished job changes."""
    member.require("member", "withdraw observations")
    ids = list(dict.fromkeys(given.ids))
    found = observations.search(ids=ids, withdrawn=True)
    if missing := sorted(set(ids) - set(found["id"])):
        raise NotFoundError(f"There is no observation {listed(missing)}.")
    for author in found["author"].unique():
        member.require_ownership(author, "withdraw an observation")
    if done := found["id"][found["withdrawn_by"] != ""].tolist():
        raise ConflictError(f"These were withdrawn already: {listed(done)}.")
    observations.withdraw(ids, member.name, given.reason)
    return list(observations.search(ids=ids, withdrawn=True).to_dict("records"))


def _refuse_unread_partners(table: pd.DataFrame, knowledge: Knowledge) -> None:
    """Without its partner, a refuted interaction would stand for good as a refuted protein."""
    own = knowledge.respell(table["protein"].tolist())
    for title, cells in table.attrs.get(POSSIBLE_PARTNERS, {}).items():
        # Small numbers are Entrez ids too.
        filled = [row for row in zip(own, knowledge.respell(cells), cells, strict=True) if row[2]]
        others = sum(
            protein != other and other in knowledge.proteins and not cell.isdecimal()
            for protein, other, cell in filled
        )
        if others > MOSTLY * len(filled):
            raise InputError(
                f"The {title} names other proteins. If the rows are interactions, choose it with "
                "`--column partner=TITLE`; if not, give `--column partner=none`."
            )


def _knowledge_for(given: Observations) -> Knowledge:
    catalog, interactome = Catalog(), given.interactome
    named = dict.fromkeys(each.job for each in given.observations if each.job)
    records = [jobs.describe(job) for job in named]
    knowledge = (
        catalog.knowledge_of(records[0])
        if records and not interactome
        else catalog.knowledge(interactome)
    )
    if others := [each["id"] for each in records if each["organism"] != knowledge.organism]:
        raise InputError(
            f"These jobs are not on a {knowledge.organism} interactome: {listed(others)}."
        )
    return knowledge


def _ids(knowledge: Knowledge, names: list[str]) -> dict[str, str]:
    """Each name's id. A protein that the interactome lacks can still be observed."""
    verdicts = knowledge.names.resolve(sorted(set(names)), knowledge.nodes())
    unclear = [
        each.given + (f" ({' or '.join(each.candidates)})" if each.candidates else " (unknown)")
        for each in verdicts
        if each.protein is None
    ]
    if unclear:
        raise InputError(
            f"Nothing was recorded, since these name no one protein: {listed(unclear, 20)}. "
            "Give the id of each."
        )
    return {e.given: e.protein for e in verdicts if e.protein}


def _answer(job: str, knowledge: Knowledge) -> Result | Findings | None:
    """Only what was stored before an observation can have predicted it."""
    record = jobs.describe(job)
    if record["state"] != "succeeded":
        return None
    if find_analysis(record["kind"]).is_network:
        return jobs.result(job).with_symbols(knowledge.symbols)
    output = jobs.output(job)
    return Findings(output.tables, output.summary)


def _proposals(job: str) -> dict[str, set[tuple[str, ...]]]:
    """The proteins and pairs that each method added, in a job or in those that it drew on."""
    record, request = jobs.describe(job), jobs.request(job)
    if find_analysis(record["kind"]).is_network and "jobs" not in request["inputs"]:
        if record["state"] != "succeeded":
            return {}
        result = jobs.result(job)
        added = set(result.proteins["protein"]) - result.inputs
        return {result.method: {*as_pairs(result.edges), *((protein,) for protein in added)}}
    parts = [
        part
        for part in jobs.describe_all(request["parts"])
        if find_analysis(part["kind"]).is_network
    ]
    behind = request["inputs"].get("jobs", [part["id"] for part in parts])
    merged: dict[str, set[tuple[str, ...]]] = {}
    for each in behind:
        for method, proposed in _proposals(each).items():
            merged.setdefault(method, set()).update(proposed)
    if record["kind"] == "candidates" and record["state"] == "succeeded":
        # A plan also has proteins from beyond its results.
        planned = jobs.output(job).tables["proteins"].query("methods == 'controls'")
        merged.setdefault("controls", set()).update((protein,) for protein in planned["protein"])
    return merged
