"""What further jobs say of a result: candidates, support, enrichment and accuracy."""

from functools import partial
from typing import Any

import pandas as pd
from nicegui import ui

from pathloom.drawing.looks import items_of
from pathloom.errors import counted
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs.results import Fetched
from pathloom_service.operations import scoring
from pathloom_service.web.components.analysis import Analysis
from pathloom_service.web.components.bench import TONES
from pathloom_service.web.components.curves import curves
from pathloom_service.web.components.exporting import download_address
from pathloom_service.web.components.table import Table
from pathloom_service.web.widgets import box, facts, link, notice, text

TERMS_AT_ONCE = 25
PLANNED = ("expected", "compounds")
NOVELTIES = {"this pathway": "known in this pathway", "not checked": "not curated"}


class Candidates(Analysis):
    kind, title, verb = "candidates", "What to test next", "Find candidates"
    prominent, is_current = ("only_new",), True
    purpose = (
        "A plan for the bench: positive controls and new proteins, each with the effect to expect "
        "from its loss. What the bench refuted comes last."
    )

    def show(self, found: Fetched) -> None:
        # The first note only explains today's columns.
        for note in found.summary["notes"][1:]:
            notice(note)
        if "sheet" in found.tables and self._shown:
            sheet = download_address(self._shown, "xlsx", table="sheet")
            link("Download the sheet to fill in", sheet).props("download")
        for name, ends in (("proteins", ["protein"]), ("interactions", ["tail", "head"])):
            table = found.tables[name]
            if "observed_today" in table:
                table = table.assign(observed=table["observed_today"])
                table = table.sort_values("observed", key=lambda x: x == "refuted", kind="stable")
            symbols = [each for each in table if each.endswith("symbol")] or ends
            with box():
                text(name.capitalize() if len(table) else f"No {name} to propose", tag="h3")
                for row in table.to_dict("records"):
                    with box("item", "button") as item:
                        with box("line wrap"):
                            text(" · ".join(row[each] for each in symbols), "strong")
                            for label in _labels(row):
                                text(label, f"chip {TONES.get(label, '')}")
                        facts({name.capitalize(): items_of(row.get(name)) for name in PLANNED})
                        text(row.get("reason") or "", "faint small")
                    item.on("click", partial(self.mark, [row[each] for each in ends]))


def _labels(row: dict[Any, Any]) -> list[str]:
    labels = [row.get("observed"), NOVELTIES.get(row.get("novelty", ""), row.get("novelty"))]
    if row.get("purpose") == "positive control":
        labels.insert(0, row["purpose"])
    if row.get("supported") is True:
        labels.insert(0, "supported")
    return [each for each in labels if each and isinstance(each, str)]


class Support(Analysis):
    kind, title, verb = "support", "Do your data support this?", "Test the support"
    purpose = (
        "Repeats the job with your data shuffled. A protein that comes back whatever the data say "
        "owes nothing to your experiment."
    )

    def show(self, found: Fetched) -> None:
        verdict, *others = found.summary["notes"]
        notice(verdict, "good" if found.tables["verdict"]["supported"].iloc[0] else "warn")
        for note in others:
            notice(note)
        text(
            "Owed is the share of a protein's place that your data earned, from 0 to 1. Q is the "
            "share of false findings to expect among the proteins that do at least as well.",
            "faint small",
        )
        table = found.tables["proteins"].filter(["protein", "symbol", "owed", "q", "supported"])
        Table(table, on_pick=lambda row: self.mark([row["protein"]]))

    def refusal(self) -> str | None:
        is_repeatable = self.job["kind"] == "reconstruction"
        return None if is_repeatable else "Only the job of a single method can be repeated so."


class Enrichment(Analysis):
    kind, title, verb = "enrichment", "What these proteins do", "Test enrichment"
    choice = "gene_sets", "Terms"
    purpose = (
        "Finds the processes, or gene sets, that have more of these proteins than chance would "
        "give. P is that chance, adjusted for the number of terms tried."
    )

    def choices(self) -> dict[str, str]:
        knowledge = Catalog().knowledge_of(self.job)
        sets = {
            each.name: each.name for each in knowledge.source.all("gene-sets", knowledge.organism)
        }
        return ({"": "Gene Ontology"} if knowledge.datasets("go") else {}) | sets

    def refusal(self) -> str | None:
        return None if self.choices() else "Load GO or gene sets on the Data page first."

    def show(self, found: Fetched) -> None:
        text(" ".join(found.summary["notes"]), "faint")
        terms = found.tables["terms"]
        terms = terms.assign(folded_into=terms.get("folded_into", ""))
        leaders, place = terms[terms["folded_into"] == ""], box()

        def show_more() -> None:
            shown = len(place.default_slot.children)
            with place:
                for term in leaders[shown : shown + TERMS_AT_ONCE].itertuples():
                    with box("item"):
                        _term(term)
                        _folded(terms[terms["folded_into"] == term.term])
            more.set_visibility(shown + TERMS_AT_ONCE < len(leaders))

        more = ui.button("More terms", on_click=show_more, color=None).classes("quiet")
        show_more()


def _term(term: Any) -> None:
    with box("line top-aligned"):
        text(term.name or term.term, "strong grow")
        text(f"p = {term.adjusted:.2g}", "chip good" if term.enriched else "chip")
    names = ", ".join(getattr(term, "symbols", term.proteins))
    with box("faint small", "details"):
        text(f"{term.term} · {counted(len(term.proteins), 'protein')}", tag="summary")
        text(names)


def _folded(terms: pd.DataFrame) -> None:
    if len(terms):
        with box("folded", "details"):
            text(counted(len(terms), "similar term"), "faint small", "summary")
            for term in terms.itertuples():
                _term(term)


class Accuracy(Analysis):
    kind, title, verb = "evaluation", "How much of a known pathway is here", "Score this job"
    choice = "against", "Curated pathway"
    purpose = (
        "Precision is the share of the predictions that the curated pathway has. Recall is the "
        "share of that pathway which was predicted."
    )

    def choices(self) -> dict[str, str]:
        own = self.job["pathway"]
        keys = [own] if own else Catalog().knowledge_of(self.job).pathways
        return {key: key for key in keys if scoring.scorable(self.job["id"], key).can}

    def _default_choice(self) -> str | None:
        return self.job["pathway"]

    def refusal(self) -> str | None:
        if self.choices():
            return None
        first = self.job["pathway"] or next(iter(Catalog().knowledge_of(self.job).pathways), None)
        if first is None:
            return "Load a curated pathway on the Data page first."
        return scoring.scorable(self.job["id"], first).reason

    def show(self, found: Fetched) -> None:
        curves(found.tables)
        for note in found.summary["notes"]:
            notice(note, "warn")
