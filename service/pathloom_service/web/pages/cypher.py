"""Ask the lab's graph in Cypher."""

import json
import time
from functools import partial

from nicegui import ui

from pathloom_service.operations import typed_queries
from pathloom_service.operations.queries import Parameter, named_queries
from pathloom_service.store.records import ListedJob
from pathloom_service.web import graph_schema
from pathloom_service.web.calls import act, busy, handler, read, reporting
from pathloom_service.web.components import answer
from pathloom_service.web.components.job_list import find_jobs
from pathloom_service.web.components.tabs import Tabs
from pathloom_service.web.drafts import Draft
from pathloom_service.web.frame import page
from pathloom_service.web.widgets import box, empty, icon_button, text
from pathloom_service.web.wording import brief, heading, method_of, subject_of

FIRST_QUERY = """// The best predictions of a job, as a table and as a graph.
MATCH (a:Protein)-[r:PREDICTED {job: $job}]->(b:Protein)
RETURN r.rank AS rank, a.symbol AS tail, b.symbol AS head, r.score AS score, r.directed AS directed
ORDER BY rank LIMIT 50"""
# For screen readers. The element has no option for it.
NAME_EDITOR = """const waiting = setInterval(() => {
    const editor = document.querySelector(".cm-content");
    if (editor) editor.setAttribute("aria-label", "Query"), clearInterval(waiting);
}, 50);"""
RECENT_JOBS = 30


@page("/cypher", "Cypher")
async def cypher() -> None:
    Console(await read(find_jobs, kind="reconstruction", state="succeeded", limit=RECENT_JOBS))


class Console:
    def __init__(self, recent: list[ListedJob]) -> None:
        self._recent = recent
        self._draft = Draft()
        self._asked: list[Parameter] = []
        self._fields: dict[str, ui.input] = {}
        with box("console"):
            with box("card flush pane"):
                Tabs({"Named queries": self._library, "Schema": self._schema})
            with box("stack"):
                with box("card flush"):
                    self._editor = ui.codemirror(
                        FIRST_QUERY,
                        language="Cypher",
                        theme="vscodeLight",
                        line_wrapping=True,
                        keymap={"Mod-Enter": self._run},
                    )
                    ui.run_javascript(NAME_EDITOR)
                    self._draft.keep("query", self._editor)
                    self._editor.on_value_change(self._ask_for_parameters)
                    with box("line toolbar below"):
                        self._parameters = box("line wrap grow")
                        text("Ctrl+Enter", "faint small shortcut")
                        self._button = ui.button("Run", icon="play_arrow", on_click=self._run)
                with box("card flush answer").props("data-testid=answer") as self._answer:
                    about = "Queries can only read, so nothing that you try here can do harm."
                    empty("manage_search", "Run a query, or pick a named one", about)
        self._ask_for_parameters()

    def _library(self) -> None:
        with box():
            for query in named_queries().values():
                with box("item", "button").on("click", partial(self._write, query.cypher)):
                    text(heading(query.name), "strong")
                    text(query.description, "faint small")

    def _schema(self) -> None:
        def entry(pattern: str, properties: str, query: str) -> None:
            with box("item", "button").on("click", partial(self._write, f"{query} LIMIT 25")):
                text(pattern, tag="code")
                text(properties, "faint small")

        with box():
            text("Nodes", tag="h3")
            for label, properties in graph_schema.NODES.items():
                entry(f"(:{label})", properties, f"MATCH (n:{label})\nRETURN n")
        with box():
            text("Relationships", tag="h3")
            for kind, (start, end, properties) in graph_schema.relationships().items():
                pattern = f"(:{start})-[:{kind}]->(:{end})"
                entry(pattern, properties, f"MATCH path = {pattern}\nRETURN path")

    def _write(self, cypher: str) -> None:
        self._editor.value = cypher

    def _ask_for_parameters(self) -> None:
        if (parameters := typed_queries.parameters_of(self._editor.value)) == self._asked:
            return
        self._asked, self._fields = parameters, {}
        with self._parameters.clear():
            for each in parameters:
                newest = self._recent[0]["id"] if self._recent and each.name == "job" else ""
                field = self._fields[each.name] = ui.input(f"${each.name}", value=newest)
                self._draft.keep(f"${each.name}", field).on("keydown.enter", self._run)
                field.props("stack-label")
                field.props.update(title=each.description, placeholder=brief(each.default))
                if each.type in ("job", "jobs") and self._recent:
                    self._offer_jobs(field, several=each.type == "jobs")

    def _offer_jobs(self, field: ui.input, several: bool) -> None:
        def choose(job: str) -> None:
            field.value = f"{field.value}, {job}" if several and field.value else job

        with field.add_slot("append"), icon_button("history", "Choose a recent job"), ui.menu():
            for job in self._recent:
                label = f"{subject_of(job)} · {method_of(job)} · {job['id']}"
                ui.menu_item(label, partial(choose, job["id"])).props("dense")

    @handler
    async def _run(self) -> None:
        with busy(self._button), reporting(self._answer):
            started = time.perf_counter()
            typed = {name: field.value or "" for name, field in self._fields.items()}
            query = await read(typed_queries.with_typed, self._editor.value, typed)
            found = await act(answer.run, query)
            with self._answer.clear():
                if sent := query.parameters.items():
                    values = (f"${name} = {json.dumps(v, ensure_ascii=False)}" for name, v in sent)
                    text(f"Sent {', '.join(values)}", "sent faint", "code")
                answer.show(found, time.perf_counter() - started)
