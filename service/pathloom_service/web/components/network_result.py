"""A network result: the drawing and its tables, and beside them all that explains it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from nicegui import ui

from pathloom.drawing import readable_count
from pathloom.drawing.titles import doubts_on_sources
from pathloom.methods.best_routes import best_routes
from pathloom.model.pairs import as_pairs
from pathloom.result import Result
from pathloom_service.jobs import pins, results
from pathloom_service.operations import evidence, job_filters
from pathloom_service.operations.interventions import WhatIf
from pathloom_service.store.records import JobRecord
from pathloom_service.web.calls import handler, read
from pathloom_service.web.components.analyses import Accuracy, Candidates, Enrichment, Support
from pathloom_service.web.components.analysis import Analysis
from pathloom_service.web.components.analysis_form import analysis_links, other_analyses
from pathloom_service.web.components.drawing import Drawing, Picture, picture
from pathloom_service.web.components.exporting import downloads
from pathloom_service.web.components.extras import table_view
from pathloom_service.web.components.inspector import Inspector
from pathloom_service.web.components.job_facts import job_facts, jobs_named
from pathloom_service.web.components.job_list import JobList
from pathloom_service.web.components.table import Table
from pathloom_service.web.components.tabs import Tabs
from pathloom_service.web.components.today import today
from pathloom_service.web.widgets import box, empty, facts, figures, notice, text
from pathloom_service.web.wording import heading

RANK_MEANINGS = {
    "belief": "Rank 1 is the most believable.",
    "traversal": "The most believable come first. Rank only counts the steps of a traversal.",
    "none": "This method does not rank what it finds.",
}
EDGE_MEANING = "An interaction has a row for each direction in which it was found."


@dataclass(frozen=True)
class Loaded:
    result: Result
    first: Picture
    # The symbols of its inputs, by what they are.
    terminals: dict[str, list[str]]
    filters: dict[str, str]
    # The titles of the jobs that it names.
    titles: dict[str, str]


def load(job: JobRecord) -> Loaded:
    result = results.network_result(job, evidence=True).by_belief()
    symbols = pins.knowledge_as_run(job).symbols
    missed = {*result.sources} - {*result.reached_sources}
    missed |= {*result.targets} - {*result.reached_targets}
    hits = result.inputs - {*result.sources, *result.targets}
    groups = {
        "Sources": result.sources,
        "Targets": result.targets,
        "Hits": hits,
        "Not reached": missed,
    }
    terminals = {
        name: sorted(symbols.get(each) or each for each in group) for name, group in groups.items()
    }
    first = picture(result, readable_count(result))
    return Loaded(result, first, terminals, job_filters.described(job["id"]), jobs_named(job))


class NetworkResult:
    def __init__(self, job: JobRecord, loaded: Loaded) -> None:
        self._job, self._loaded = job, loaded
        self._result = result = loaded.result
        self._drawing: Drawing | None = None
        with box("result"):
            with box("card flush pane"):
                self._views = Tabs(
                    {
                        "Network": self._network,
                        "Edges": self._edges,
                        "Proteins": self._proteins,
                        **{
                            heading(name): partial(table_view, job["id"], name, table)
                            for name, table in result.extras.items()
                            if len(table)
                        },
                        **({"Steps": self._steps} if job["parts"] else {}),
                        "Today": partial(today, job["id"]),
                        "More": self._more,
                    },
                    changing=["Today"],
                )
            with box("card flush pane side") as self._side:
                self._sides = Tabs(
                    {
                        "Details": self._details,
                        "Paths": self._paths,
                        "Candidates": self._analysis(Candidates),
                        "Support": self._analysis(Support),
                        "Enrichment": self._analysis(Enrichment),
                        "Accuracy": self._analysis(Accuracy),
                        "Download": lambda: downloads(job["id"], self._drawing),
                    },
                    changing=["Candidates"],
                )
                self._finder().move(target_index=1)

    def _network(self) -> None:
        if self._result.proteins.empty:
            reason = " ".join(self._result.notes) or "The method connected no source to a target."
            empty("link_off", "Nothing was found", reason)
        else:
            with box("network"):
                self._drawing = Drawing(self._result, self._loaded.first, self._select)

    def _edges(self) -> None:
        text(f"{RANK_MEANINGS[self._result.rank_meaning]} {EDGE_MEANING}", "faint")
        Table(
            self._result.edges,
            on_pick=lambda row: self._select([row["tail"], row["head"]]),
        )

    def _proteins(self) -> None:
        Table(self._result.proteins, on_pick=lambda row: self._select([row["protein"]]))

    def _finder(self) -> ui.input:
        @handler
        async def find() -> None:
            if name := (field.value or "").strip():
                own = [each for each, symbol in self._result.symbols.items() if symbol == name]
                found = own[:1] or [await read(evidence.find_protein, self._job, name)]
                await self._select(found, seek=True)

        symbols = self._result.proteins.get("symbol", self._result.proteins["protein"])
        field = ui.input(placeholder="Find a protein", autocomplete=symbols[:1000].tolist())
        field.props["aria-label"] = "Find a protein"
        with field.classes("finder").on("keydown.enter", find).add_slot("prepend"):
            ui.icon("search")
        return field

    def _details(self) -> None:
        result = self._result
        self._inspector = Inspector(
            self._job, result, self._select, self._views.renew, self._suppose
        )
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
                doubts = doubts_on_sources(result)
                for note in dict.fromkeys([*result.details.get("on_sources", ()), *result.notes]):
                    notice(note, "warn" if note in doubts else "")
            facts(self._loaded.terminals)
            job_facts(self._job, self._loaded.titles, self._loaded.filters)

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

    def _more(self) -> None:
        text("Other analyses of this result, the lab's own included.", "faint")
        on_jobs = [each for each in other_analyses() if each.request.fields_holding("job", "jobs")]
        tabbed = [each.kind for each in (Candidates, Support, Enrichment, Accuracy)]
        analysis_links([each for each in on_jobs if each.name not in tabbed], self._job["id"])

    async def _steps(self) -> None:
        text("The jobs that this one is made of.", "faint")
        await JobList(lambda: {"batch": self._job["id"]}, lambda: None).start()

    async def _suppose(self, what_if: WhatIf) -> None:
        if self._drawing:
            self._views.choose("Network")
            await self._drawing.suppose(what_if)
            _scroll_to(self._views.bar)

    def _mark(self, ids: list[str]) -> None:
        if self._drawing:
            self._views.choose("Network")
            self._drawing.mark(ids, seek=True)

    @handler
    async def _select(self, ids: list[str], seek: bool = False) -> None:
        if self._drawing:
            self._drawing.mark(ids, seek)
        await self._inspector.show(ids)
        self._overview.set_visibility(not ids)
        if ids:
            self._sides.choose("Details")
            self._sides.scroll_to_top()
            _scroll_to(self._side)


def _scroll_to(element: ui.element) -> None:
    """On a narrow screen the details lie below the drawing."""
    ui.run_javascript(f"getHtmlElement({element.id}).scrollIntoView({{block: 'nearest'}})")
