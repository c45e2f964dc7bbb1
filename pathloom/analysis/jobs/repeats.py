"""Tests that ask a job's question again and again. The draws are spread over parts."""

from collections.abc import Iterator
from typing import Self

import pandas as pd

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.doubt import DoubtOptions, summarise, tally
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Job, Request
from pathloom.analysis.runs import Results
from pathloom.analysis.support import SupportOptions, draw, judge
from pathloom.analysis.support.shuffles import choose_shuffle
from pathloom.knowledge.fingerprints import learned_notes
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings


class Repeated(Request):
    job: Job
    """The job to test."""


class Draws(Repeated, DoubtOptions):
    span: tuple[int, int]


class Shuffles(Repeated, SupportOptions):
    span: tuple[int, int]


class Doubt(Repeated, DoubtOptions):
    def resolved(self, plan: Plan) -> Self:
        plan.method = self.test
        _spread(plan, "draws", Draws(**self.model_dump(), span=(0, self.draws)), 13)
        return self

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        for table in found.tables.values():
            rows = table.rename(columns={"tail": "protein"})
            yield JobLinks("DOUBTED", rows.assign(job=self.job, test=self.test))


class Support(Repeated, SupportOptions):
    def resolved(self, plan: Plan) -> Self:
        if self.shuffle and (subject := plan.results.named[0]).state == "succeeded":
            choose_shuffle(*subject.posed.as_searched()[:2], self.shuffle)
        # Tests that differ only in their level or number of draws share these parts.
        shared = self.model_dump(include={"job", "shuffle", "seed"})
        _spread(plan, "shuffles", Shuffles(**shared, span=(0, self.draws)), 25)
        return self

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        rows = found["proteins"][["protein", "chance", "owed", "q", "supported"]]
        rows = rows.rename(columns={"chance": "frequency"})
        yield JobLinks("DOUBTED", rows.assign(job=self.job, test="support"))

    def properties(self, found: Findings) -> dict[str, object]:
        return dict(found["verdict"][["shuffle", "p", "supported"]].to_dict("records")[0])


def _spread(plan: Plan, kind: str, whole: Draws | Shuffles, size: int) -> None:
    subject = plan.results.named[0]
    if subject.kind != "reconstruction" and subject.state == "succeeded":
        _ = subject.posed
    for first in range(0, whole.span[1], size):
        span = first, min(first + size, whole.span[1])
        plan.part(kind, whole.model_copy(update={"span": span}))


def _drawn(results: Results) -> list[dict[str, pd.DataFrame]]:
    return [each.tables for each in results.of_parts()]


@declare_analysis("draws", is_part=True)
def draws(knowledge: Knowledge, request: Draws, results: Results) -> Findings:
    """Some of the draws of a doubt job."""
    return Findings(tally(*results.named[0].posed.as_searched(), request, range(*request.span)))


@declare_analysis("shuffles", is_part=True)
def shuffles(knowledge: Knowledge, request: Shuffles, results: Results) -> Findings:
    """Some of the draws of a support job."""
    return Findings(draw(*results.named[0].posed.as_searched(), request, range(*request.span)))


@declare_analysis("doubt", arguments=("job",))
def doubt(knowledge: Knowledge, request: Doubt, results: Results) -> Findings:
    """Count how often each of a job's proteins and interactions survives noise on what its method
    read (robustness), or appears for random inputs of matched degree (specificity).
    """
    tables = summarise(results.named[0].found, _drawn(results), request)
    cause = "noise on the network" if request.test == "robustness" else "random inputs"
    note = f"Frequency is the share of {request.draws:,} draws with {cause} that find it."
    return Findings(tables, {"notes": [note]})


@declare_analysis("support", arguments=("job",))
def support(knowledge: Knowledge, request: Support, results: Results) -> Findings:
    """Test whether a job's result, and each protein in it, is supported by the data, by repeating
    it with the targets, their values or the sources shuffled.
    """
    subject = results.named[0]
    result = subject.found.with_symbols(knowledge.symbols)
    tables = judge(*subject.posed.as_searched()[:2], result, _drawn(results), request)
    notes = [tables["verdict"]["sentence"].iloc[0], *learned_notes([result])]
    shown = {name: tables[name] for name in ("proteins", "verdict")}
    return Findings(shown, {"notes": notes, "headline": ["proteins"]})
