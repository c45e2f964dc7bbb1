"""A query's answer as a table, and as a graph where it is one."""

from dataclasses import dataclass, field
from typing import Any

import orjson
import pandas as pd
from nicegui import ui

from pathloom.client.json_tables import table_from_json
from pathloom.drawing.labels import one_line
from pathloom.drawing.style import FAINT_INK, INK
from pathloom.formats.exports import table_to_tsv
from pathloom.studies.praug_plots import PALETTE
from pathloom_service.auth.members import Member
from pathloom_service.operations import queries
from pathloom_service.store.records import Row
from pathloom_service.web.calls import handler, read
from pathloom_service.web.components.table import Table
from pathloom_service.web.components.tabs import Tabs
from pathloom_service.web.widgets import empty, notice, quiet_button, text
from pathloom_service.web.wording import brief, counted

MOST_NODES, MOST_LINKS = 300, 1500
# Pairs of columns that make each row an edge, the most readable first.
ENDS = (
    ("tail_symbol", "head_symbol"),
    ("first_symbol", "second_symbol"),
    ("symbol", "partner_symbol"),
    ("tail", "head"),
)
# These are stored one way round, which means nothing unless they say that they are directed.
EITHER_WAY = ("INTERACTS", "PREDICTED", "CURATED")


@dataclass
class Graph:
    # Each node's label and caption by id. By start, end and type: whether a link has an arrow.
    nodes: dict[str, tuple[str, str]] = field(default_factory=dict)
    links: dict[tuple[str, str, str], bool] = field(default_factory=dict)

    def add(self, start: str, end: str, kind: str, is_directed: bool) -> None:
        self.links[start, end, kind] = self.links.get((start, end, kind)) or is_directed


@dataclass(frozen=True)
class Answer:
    table: pd.DataFrame
    graph: Graph


def run(member: Member, query: queries.Query) -> Answer:
    found, graph = orjson.loads(queries.answer(member, query)), Graph()
    rows = [[_readable(value, graph) for value in row] for row in found["rows"]]
    table = table_from_json({**found, "rows": rows})
    ends = next((list(pair) for pair in ENDS if {*pair} <= {*table}), None)
    if ends and not graph.nodes:
        for row in table.dropna(subset=ends).to_dict("records"):
            tail, head = (brief(row[end]) for end in ends)
            graph.nodes |= {tail: ("Protein", tail), head: ("Protein", head)}
            # The order of two columns is no direction. Only a column that says so gives one.
            onward = any(row.get(name) is True for name in ("directed", "acts_on_partner"))
            graph.add(tail, head, "", onward)
            if row.get("partner_acts_on_it") is True:
                graph.add(head, tail, "", True)
    return Answer(table, graph)


def _readable(value: Any, graph: Graph) -> Any:
    """A value for a cell. Its nodes and relationships are added to the ``graph``."""
    match value:
        case {"_id": str(key), "_labels": [*_, str(label)], **properties}:
            names = (properties.get(name) for name in ("symbol", "name", "id", "number"))
            graph.nodes[key] = label, brief(next(filter(None, names), label))
            return f"(:{label} {brief(properties)})"
        case {"_type": str(kind), "_start": str(start), "_end": str(end), **properties}:
            graph.add(start, end, kind, properties.get("directed", kind not in EITHER_WAY) is True)
            return f"[:{kind} {brief(properties)}]"
        case {"_nodes": [{"_id": _}, *_] as nodes, "_relationships": list(links)}:
            _readable([nodes, links], graph)
            return " - ".join(graph.nodes.get(brief(each["_id"]), ("", "?"))[1] for each in nodes)
        case list():
            return [_readable(each, graph) for each in value]
        case dict():
            return {name: _readable(each, graph) for name, each in value.items()}
    return value


def show(answer: Answer, seconds: float) -> None:
    @handler
    async def download() -> None:
        ui.download.content(await read(table_to_tsv, answer.table), "answer.tsv")

    if answer.table.empty:
        empty("search_off", "No rows", "The query ran, and nothing matched it.")
        return
    views: dict[str, Any] = {"Table": lambda: Table(answer.table, 10, verbatim=True)}
    if answer.graph.nodes:
        views["Graph"] = lambda: _draw(answer.graph)
    with Tabs(views).bar:
        text(f"{counted(len(answer.table), 'row')} in {seconds:.2f} s", "faint small")
        quiet_button("TSV", "download").props("dense").on_click(download)


async def _draw(graph: Graph) -> None:
    options = await read(_options, graph)
    (series,) = options["series"]
    if len(graph.nodes) > MOST_NODES or len(series["links"]) == MOST_LINKS:
        notice(f"The graph shows at most {MOST_NODES} nodes and {MOST_LINKS:,} links, the first.")
    ui.echart(options, renderer="svg").classes("graph")


def _options(graph: Graph) -> Row:
    places = {key: place for place, key in zip(range(MOST_NODES), graph.nodes, strict=False)}
    links = [
        (places[start], places[end], kind, is_directed)
        for (start, end, kind), is_directed in graph.links.items()
        if start in places and end in places
    ][:MOST_LINKS]
    points = _points(len(places), links)
    labels = list(dict.fromkeys(graph.nodes[key][0] for key in places))
    series = {
        "type": "graph",
        "roam": True,
        "preserveAspect": True,
        **{"left": 50, "right": 70, "top": 45, "bottom": 25},
        "symbolSize": 13,
        "edgeSymbolSize": 7,
        "lineStyle": {"color": FAINT_INK, "opacity": 0.45},
        "label": {"show": True, "position": "right", "color": INK, "fontSize": 11},
        "labelLayout": {"hideOverlap": True},
        "emphasis": {"focus": "adjacency", "edgeLabel": {"show": True, "formatter": "{c}"}},
        "categories": [{"name": label} for label in labels],
        "data": [
            {
                "id": str(place),
                "name": one_line(graph.nodes[key][1]),
                "category": labels.index(graph.nodes[key][0]),
                "x": round(900 * points[place][0]),
                "y": round(400 * points[place][1]),
            }
            for key, place in places.items()
        ],
        "links": [
            {
                "source": a,
                "target": b,
                "value": kind,
                "symbol": ["none", "arrow" if tip else "none"],
            }
            for a, b, kind, tip in links
        ],
    }
    return {
        "animation": False,
        "color": list(PALETTE),
        "textStyle": {"fontFamily": "Roboto"},
        "legend": {"top": 0, "left": 0, "icon": "circle", "data": labels},
        "series": [series],
    }


def _points(count: int, links: list[tuple[int, int, str, bool]]) -> dict[int, Any]:
    """Points whose distances follow the steps between them, with strangers a step further still."""
    import networkx as nx

    graph = nx.empty_graph(count)
    graph.add_edges_from(link[:2] for link in links)
    steps = dict(nx.shortest_path_length(graph))
    apart = 1 + max(max(row.values()) for row in steps.values())
    distances = {a: {b: row.get(b, apart) for b in graph} for a, row in steps.items()}
    return dict(nx.kamada_kawai_layout(graph, dist=distances))
