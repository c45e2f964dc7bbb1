"""The evidence for a protein or an interaction of a result, and who else predicted it."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from nicegui import ui

from pathloom.drawing.looks import edge_styles, items_of
from pathloom.model.evidence import EVIDENCE_COLUMNS
from pathloom.result import Result
from pathloom_service.jobs import results, submission
from pathloom_service.operations import evidence
from pathloom_service.operations.interventions import WhatIf
from pathloom_service.store.records import JobRecord, Row
from pathloom_service.web.calls import act, handler, read, reporting, viewer
from pathloom_service.web.components.bench import Bench, seen_for
from pathloom_service.web.components.drawing import swatch
from pathloom_service.web.components.grounds import (
    arc_evidence,
    citations,
    in_words,
    protein_findings,
)
from pathloom_service.web.components.job_list import job_line
from pathloom_service.web.components.progress import Progress, until_done
from pathloom_service.web.components.what_if import what_if_button
from pathloom_service.web.widgets import (
    box,
    chips,
    facts,
    figures,
    icon_button,
    link,
    quiet_button,
    text,
)
from pathloom_service.web.wording import brief, counted

MOST_PARTNERS = 10

Select = Callable[[list[str]], Any]


class Inspector:
    def __init__(
        self,
        job: JobRecord,
        result: Result,
        select: Select,
        on_record: Callable[[], Any],
        suppose: Callable[[WhatIf], Awaitable[None]],
    ) -> None:
        self._job, self._result, self._select = job, result, select
        self._on_record, self._suppose = on_record, suppose
        self._symbols = result.symbols
        self._asked: list[str] = []
        self.element = box("stack").props("data-testid=inspector")

    def symbol(self, protein: str) -> str:
        return self._symbols.get(protein, protein)

    async def show(self, ids: list[str]) -> None:
        """One id is a protein, two are an interaction, and none clears the place."""
        self._asked = ids
        if not ids:
            self.element.clear()
            return
        with reporting(self.element):
            edges, found = await read(self._look_up, ids)
            if ids is self._asked:
                with self.element.clear():
                    (self._protein if len(ids) == 1 else self._interaction)(ids, edges, found)

    def _look_up(self, ids: list[str]) -> tuple[pd.DataFrame, Row]:
        """The result's rows for these ids, one for each partner, and what the lab knows."""
        edges = self._result.edges
        for protein in ids:
            edges = edges[(edges["tail"] == protein) | (edges["head"] == protein)]
        edges = edges.assign(partner=edges["head"].where(edges["tail"] == ids[0], edges["tail"]))
        seen = seen_for(ids, self._job["organism"])
        if len(ids) == 2:
            # The arc that was asked for comes before its reverse.
            edges = edges.sort_values("tail", key=lambda tails: tails != ids[0])
            return edges, {**evidence.of_interaction(self._job, *ids), "seen": seen}
        edges = edges.drop_duplicates("partner")
        partners = edges["partner"].tolist()[:MOST_PARTNERS]
        return edges, {**evidence.of_protein(self._job, ids[0], partners), "seen": seen}

    def _protein(self, ids: list[str], edges: pd.DataFrame, found: Row) -> None:
        (protein,) = ids
        self._title(found["symbol"], " · ".join(filter(None, [protein, found["name"]])))
        own = self._result.proteins[self._result.proteins["protein"] == protein]
        for row in own.to_dict("records"):
            protein_findings(row, self._result.rank_meaning == "belief")
        if own.empty:
            chips(["Not in this result"], "warn")
        facts(
            {
                "Curated in": _pathways(found["pathways"]) or "no loaded pathway",
                "Found in (today)": found["locations"],
            }
        )
        with box("stack tight start") as answer:
            question = "Why is it absent?" if own.empty else "Why is it here?"
            quiet_button(question, "route").on_click(partial(self._explain, protein, answer))
        if len(own):
            what_if_button(self._job["id"], self._result, protein, self._suppose)
        if len(edges):
            with box("stack tight"):
                text(f"{counted(len(edges), 'interaction')} in this result", tag="h3")
                self._partners(protein, edges, found["pairs"])
        Bench(ids, found["symbol"], found["seen"], self._job, self._job["id"], self._on_record)
        self._other_jobs(found["other_jobs"], protein)
        where = urlencode(
            {"name": protein, "interactome": self._job["interactome"], "job": self._job["id"]}
        )
        link(f"All that the lab knows about {found['symbol']}", f"/proteins?{where}")

    def _partners(self, protein: str, edges: pd.DataFrame, pairs: dict[str, Row]) -> None:
        with box():
            shown = edges[:MOST_PARTNERS]
            for edge, style in zip(
                shown.itertuples(), edge_styles(self._result, shown), strict=True
            ):
                pair = pairs[edge.partner]
                with box("item line", "button") as item:
                    swatch(style)
                    text(self.symbol(edge.partner), "strong")
                    sources = items_of(getattr(edge, "evidence", None)) or pair["evidence"]
                    text(", ".join(map(in_words, sources)), "faint small clip grow")
                    if pair["confidence"] is not None:
                        text(f"{pair['confidence']:.2f}", "small").props("title=Confidence")
                item.on("click", partial(self._select, [protein, edge.partner]))
        if rest := edges["partner"].tolist()[MOST_PARTNERS:]:
            with box("faint small", "details"):
                text(f"And {len(rest):,} more", tag="summary")
                text(", ".join(map(self.symbol, rest)))

    def _interaction(self, ids: list[str], edges: pd.DataFrame, found: Row) -> None:
        self._title(" · ".join(map(self.symbol, ids)), "An interaction")
        for edge in edges[:1].itertuples():
            numbers = {"rank": f"{edge.rank:,}", "the method's score": brief(edge.score)}
            if found["confidence"] is not None:
                numbers["the interactome's confidence"] = brief(found["confidence"])
            figures(numbers)

        def correct(ends: list[str], names: list[str]) -> Awaitable[None]:
            return bench.correct(ends, names)

        cited = arc_evidence(self._result, edges, correct if viewer().has("member") else None)
        for edge in edges[1:].itertuples():
            text(f"In the other direction it has rank {edge.rank:,}.", "faint")
        further = ([e for e in found[name] if e not in cited] for name in EVIDENCE_COLUMNS)
        with box("stack tight"):
            if any(rest := list(further)):
                text(f"{'Further evidence' if cited else 'Evidence'} for the pair", tag="h3")
                citations(rest[0], rest[1])
            elif not cited:
                text(f"{self._job['interactome']} names no evidence for it.", "faint")
        facts({"Curated in": _pathways(found["pathways"]) or "no loaded pathway"})
        with box("line"):
            for protein in ids:
                button = quiet_button(f"About {self.symbol(protein)}")
                button.on_click(partial(self._select, [protein]))
        bench = Bench(
            ids,
            " · ".join(map(self.symbol, ids)),
            found["seen"],
            self._job,
            self._job["id"],
            self._on_record,
        )
        self._other_jobs(found["other_jobs"], None)

    def _title(self, name: str, subtitle: str) -> None:
        with box("line top-aligned"):
            with box("grow"):
                text(name, "subject", "h2")
                text(subtitle, "faint")
            icon_button("close", "Close").on_click(partial(self._select, []))

    def _other_jobs(self, others: Row, protein: str | None) -> None:
        with box("stack tight"):
            count = others["count"]
            text(
                f"Predicted by {counted(count, 'other job') if count else 'no other job'}", tag="h3"
            )
            with box():
                for job in others["newest"]:
                    job_line(job, f"rank {job['rank']:,}" if job["rank"] else "")
            if protein and count > len(others["newest"]):
                link("See them all", f"/jobs?{urlencode({'protein': protein})}")

    @handler
    async def _explain(self, protein: str, place: ui.element) -> None:
        with place.clear():
            Progress("Asking")
        with reporting(place):
            request = {"job": self._job["id"], "protein": protein}
            question = await until_done(await act(submission.submit, "explain", request), place)
            found = await read(results.fetch, question["id"])
            if place.is_deleted:
                return
            with place.clear(), box("notice stack tight"):
                for sentence in found.summary["notes"]:
                    text(sentence)
                link("The routes, step by step", f"/jobs/{question['id']}")


def _pathways(pathways: list[Row]) -> list[str]:
    return [f"{each['name']} ({each['key'].partition(':')[0]})" for each in pathways]
