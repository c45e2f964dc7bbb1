"""A network result: the drawing and its tables, and beside them all that explains it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from nicegui import ui

from pathloom.drawing import readable_count
from pathloom.errors import listed
from pathloom.methods.best_routes import best_routes
from pathloom.model.pairs import as_pairs
from pathloom.result import Result
from pathloom_service.jobs import pins, results
from pathloom_service.operations import JobRecord, evidence, job_filters
from pathloom_service.web.calls import handler, read
from pathloom_service.web.components.analyses import Accuracy, Candidates, Enrichment, Support
from pathloom_service.web.components.analysis import Analysis
from pathloom_service.web.components.drawing import Drawing, Picture, picture
from pathloom_service.web.components.exporting import downloads
from pathloom_service.web.components.extras import table_view
from pathloom_service.web.components.inspector import Inspector
from pathloom_service.web.components.job_facts import job_facts
from pathloom_service.web.components.table import Table
from pathloom_service.web.components.tabs import Tabs
from pathloom_service.web.widgets import box, empty, facts, figures, notice, text
from pathloom_service.web.wording import heading

MOST_TERMINALS = 20
RANK_MEANINGS = {
    "belief": "Rank 1 is the most believable.",
    "traversal": "The most believable come first. Rank only counts the steps of a traversal.",
    "none": "This method does not rank what it finds.",
}
EDGE_MEANING = "An interaction has a row for each direction in which it was found."


def load(job: JobRecord) -> tuple[Result, Picture, dict[str, str], dict[str, str]]:
    """The result, its first picture, and its sources, targets and filters in words."""
    result, symbols = results.network_result(job).by_belief(), pins.scope_as_run(job).symbols
    missed = {*result.sources} - {*result.reached_sources}
    missed |= {*result.targets} - {*result.reached_targets}
    groups = {"Sources": result.sources, "Targets": result.targets, "Not reached": [*missed]}
    terminals = {
        name: listed(sorted(symbols.get(each) or each for each in group), MOST_TERMINALS)
        for name, group in groups.items()
    }
    return (
        result,
        picture(result, readable_count(result)),
        terminals,
        job_filters.described(job["id"]),
    )


def _for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """The table with signs and states as words."""
    words = {"sign": {1: "activates", -1: "inhibits"}, "state": {1: "up", -1: "down"}}
    return table.assign(**{name: table[name].map(words[name]) for name in words if name in table})


class NetworkResult:
    def __init__(
        self,
        job: JobRecord,
        result: Result,
        first: Picture,
        terminals: dict[str, str],
        filters: dict[str, str],
    ) -> None:
        self._job, self._result, self._terminals = job, result, terminals
        self._filters = filters
        self._drawing: Drawing | None = None
        with box("result"):
            with box("card flush pane"):
                self._views = Tabs(
                    {
                        "Network": partial(self._network, first),
                        "Edges": self._edges,
                        "Proteins": self._proteins,
                        **{
                            heading(name): partial(table_view, job["id"], name, table)
                            for name, table in result.extras.items()
                            if len(table)
                        },
                        "Today": self._today,
                    }
                )
                with self._views.bar:
                    self._finder()
            with box("card flush pane"):
                self._sides = Tabs(
                    {
                        "Details": self._details,
                        "Paths": self._paths,
                        "Candidates": self._analysis(Candidates),
                        "Support": self._analysis(Support),
                        "Enrichment": self._analysis(Enrichment),
                        "Accuracy": self._analysis(Accuracy),
                        "Download": lambda: downloads(job["id"], self._drawing),
                    }
                )

    def _network(self, first: Picture) -> None:
        if self._result.proteins.empty:
            reason = " ".join(self._result.notes) or "The method connected no source to a target."
            empty("link_off", "Nothing was found", reason)
        else:
            with box("network"):
                self._drawing = Drawing(self._result, first, self._select)

    def _edges(self) -> None:
        text(f"{RANK_MEANINGS[self._result.rank_meaning]} {EDGE_MEANING}", "faint")
        Table(
            _for_reading(self._result.edges),
            on_pick=lambda row: self._select([row["tail"], row["head"]]),
        )

    def _proteins(self) -> None:
        Table(
            _for_reading(self._result.proteins), on_pick=lambda row: self._select([row["protein"]])
        )

    def _finder(self) -> None:
        @handler
        async def find() -> None:
            if name := (field.value or "").strip():
                own = [each for each, symbol in self._result.symbols.items() if symbol == name]
                await self._select(own[:1] or [await read(evidence.find_protein, self._job, name)])

        symbols = self._result.proteins.get("symbol", self._result.proteins["protein"])
        field = ui.input(placeholder="Find a protein", autocomplete=symbols[:1000].tolist())
        with field.classes("finder").on("keydown.enter", find).add_slot("prepend"):
            ui.icon("search")

    def _details(self) -> None:
        result = self._result
        self._inspector = Inspector(self._job, result, self._select)
        with box("stack") as self._overview:
            reached = {
                f"{role} reached": f"{len(getattr(result, f'reached_{role}'))} of {len(given)}"
                for role in ("sources", "targets")
                if (given := getattr(result, role))
            }
            sizes = {
                "interactions": f"{as_pairs(result.edges).nunique():,}",
                "proteins": f"{len(result.proteins):,}",
            }
            figures(sizes | reached)
            if len(result.proteins):
                text("Click a protein or an edge to see its evidence.", "faint")
                for note in result.notes:
                    notice(note)
            facts(self._terminals)
            job_facts(self._job, self._filters)

    async def _paths(self) -> None:
        paths, about = self._result.paths, "The paths that the method found."
        if paths.empty:
            paths = await read(best_routes, self._result)
            about = "The best-scored route from each source to each target, along these edges."
        if paths.empty:
            remedy = "To see the routes through a protein, click it and ask why it is here."
            empty("route", "No paths to list", remedy)
            return
        routes = [", ".join(map(self._inspector.symbol, path)) for path in paths["proteins"]]
        text(f"{about} Click one to see it in the network.", "faint")
        Table(
            paths.assign(path=routes).filter(["rank", "path", "cost"]),
            12,
            on_pick=lambda row: self._mark(list(paths["proteins"][row.name])),
        )

    def _analysis(self, kind: type[Analysis]) -> Callable[[], Any]:
        return lambda: kind(self._job, self._mark).open()

    async def _today(self) -> None:
        found = await read(results.fetch, self._job["id"], True)
        notice(found.summary["notes"][0])
        for name in ("observations_today", "proteins", "edges"):
            if len(table := found.tables.get(name, ())):
                text(heading(name), tag="h3")
                Table(_for_reading(table), 8)

    def _mark(self, ids: list[str]) -> None:
        if self._drawing:
            self._views.choose("Network")
            self._drawing.mark(ids)

    @handler
    async def _select(self, ids: list[str]) -> None:
        if self._drawing:
            self._drawing.mark(ids)
        await self._inspector.show(ids)
        self._overview.set_visibility(not ids)
        if ids:
            self._sides.choose("Details")
