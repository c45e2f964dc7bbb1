"""A table of any length: it is filtered, sorted and paged here, and the browser gets one page."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from nicegui import ui
from nicegui.events import GenericEventArguments

from pathloom.client.json_tables import table_to_json
from pathloom.drawing import EDGE_STYLES
from pathloom.drawing.looks import flags
from pathloom.model.symbols import SYMBOL_COLUMNS
from pathloom_service.web.calls import handler, read
from pathloom_service.web.widgets import box
from pathloom_service.web.wording import brief, heading

LONGEST_CELL = 400
JOB_COLUMNS = ("job", "only_in", "tested_by")
JOB_CELL = """
<q-td :props="props">
  <a v-if="props.value" :href="'/jobs/' + encodeURIComponent(props.value)"
    >{{ props.row.titles[props.value] ?? props.value }}</a>
</q-td>
"""
# A button lets the keyboard reach the row. Its click goes on to the row.
PICKED_CELL = """
<q-td :props="props"><button class="plain">{{ props.value }}</button></q-td>
"""
# A column with a longer cell than this holds sentences, which wrap at a width of their own.
LONGEST_UNBROKEN = 28
# It shows two lines, and all of them once it is clicked.
PROSE_CELL = """
<q-td :props="props">
  <div class="lines" tabindex="-1" :title="props.value">{{ props.value }}</div>
</q-td>
"""
# The ends of a pair that has no direction.
UNORDERED = {"tail": "protein", "head": "partner", "tail_id": "protein_id", "head_id": "partner_id"}
STATUSES = {name: style.label for name, style in EDGE_STYLES.items()}
# The words for the codes in some columns.
WORDS: dict[str, dict[Any, str]] = {
    "sign": {1: "activates", -1: "inhibits"},
    "state": {1: "up", -1: "down"},
    "knock_out": {1: "raises the readout", -1: "lowers the readout"},
    "status": STATUSES,
    "status_today": STATUSES,
}


class Table:
    def __init__(
        self,
        table: pd.DataFrame,
        rows: int = 15,
        on_pick: Callable[[pd.Series], Any] | None = None,
        verbatim: bool = False,
        titles: Mapping[str, str] | None = None,
    ) -> None:
        """``verbatim`` keeps columns and cells as they are. ``titles`` are those of jobs, by id."""
        self._table = (table if verbatim else _symbols_first(_in_words(table))).reset_index(
            drop=True
        )
        self._titles = titles or {}
        labels = {} if {"directed", "sign"} & {*table} else UNORDERED
        self._searched: pd.Series | None = None
        columns = [
            {
                # A column's own name may be anything, so it is only ever a label.
                "name": f"c{place}",
                "field": f"c{place}",
                "label": name if verbatim else heading(labels.get(name, name)),
                "align": "right" if column.dtype.kind in "iuf" else "left",
                "sortable": True,
                "classes": "prose" if name in JOB_COLUMNS or _is_prose(column) else "",
            }
            for place, (name, column) in enumerate(self._table.items())
        ]
        paging = {"page": 1, "rowsPerPage": rows, "rowsNumber": len(table), "sortBy": None}
        with box("stack tight"):
            self._filter = ui.input(placeholder="Filter rows").props("debounce=250 clearable")
            self._filter.props["aria-label"] = "Filter rows"
            self._filter.classes("filter").set_visibility(len(table) > rows)
            self._view = ui.table(
                rows=self._cells(self._table[:rows]),
                columns=columns,
                row_key="row",
                pagination=paging,
            )
        self._view.props(
            'flat dense wrap-cells :rows-per-page-options="[]" no-data-label="No rows"'
        )
        self._view.props("hide-bottom" if 0 < len(table) <= rows else "").classes("grid")
        for place, name in enumerate(self._table):
            if name in JOB_COLUMNS:
                self._view.add_slot(f"body-cell-c{place}", JOB_CELL)
            elif on_pick and not place:
                self._view.add_slot("body-cell-c0", PICKED_CELL)
            elif columns[place]["classes"]:
                self._view.add_slot(f"body-cell-c{place}", PROSE_CELL)
        self._view.on("request", self._turn, ["pagination"])
        self._filter.on_value_change(lambda: self._show({**self._view.pagination, "page": 1}))
        if on_pick:
            self._view.classes("pickable").on(
                "row-click",
                lambda event: on_pick(table.iloc[event.args]),
                js_handler="(_, row) => emit(row.row)",
            )

    async def _turn(self, event: GenericEventArguments) -> None:
        await self._show(event.args["pagination"])

    @handler
    async def _show(self, paging: dict[str, Any]) -> None:
        self._view.rows, count = await read(self._page, paging, self._filter.value or "")
        self._view.pagination = {**paging, "rowsNumber": count}

    def _page(self, paging: dict[str, Any], wanted: str) -> tuple[list[dict[str, Any]], int]:
        table = self._table
        if wanted := wanted.strip().lower():
            if self._searched is None:
                rows = table_to_json(table)["rows"]
                self._searched = pd.Series([brief(row).lower() for row in rows], dtype=str)
            table = table[self._searched.str.contains(wanted, regex=False)]
        if paging.get("sortBy"):
            column = table.iloc[:, int(paging["sortBy"][1:])]
            keys = column.map(brief) if column.dtype == object else column
            order = keys.sort_values(ascending=not paging.get("descending"), kind="stable")
            table = table.loc[order.index]
        first = (paging["page"] - 1) * paging["rowsPerPage"]
        return self._cells(table[first : first + paging["rowsPerPage"]]), len(table)

    def _cells(self, page: pd.DataFrame) -> list[dict[str, Any]]:
        rows = []
        for number, values in zip(page.index.tolist(), table_to_json(page)["rows"], strict=True):
            cells = {f"c{place}": _cell(value) for place, value in enumerate(values)}
            titles = {each: self._titles[each] for each in cells.values() if each in self._titles}
            rows.append({"row": number, "titles": titles, **cells})
        return rows


def _cell(value: Any) -> str:
    whole = brief(value)
    return whole if len(whole) <= LONGEST_CELL else f"{whole[:LONGEST_CELL]}…"


def _is_prose(column: pd.Series) -> bool:
    if column.dtype.kind in "biuf":
        return False
    return any(len(str(each)) > LONGEST_UNBROKEN for each in column[:500].tolist())


def _in_words(table: pd.DataFrame) -> pd.DataFrame:
    """Signs, states and statuses as words. A disputed sign says that it is."""
    known = WORDS | ({"effect": WORDS["sign"]} if "compound" in table else {})
    worded = {
        name: table[name].map(words)
        for name, words in known.items()
        if name in table and table[name].dropna().isin([*words, 0]).all()
    }
    if "sign" in worded and "disputed" in table:
        doubtful = pd.Series(flags(table, "disputed"), table.index, bool)
        worded["sign"] = worded["sign"].astype(object).mask(doubtful, "disputed")
    return table.assign(**worded)


def _symbols_first(table: pd.DataFrame) -> pd.DataFrame:
    """Symbols take the place of ids, which move to the end."""
    named = {ids: symbols for ids, symbols in SYMBOL_COLUMNS.items() if {ids, symbols} <= {*table}}
    order = [named.get(name, name) for name in table if name not in named.values()]
    names = {symbols: ids for ids, symbols in named.items()} | {ids: f"{ids}_id" for ids in named}
    return table[[*order, *named]].rename(columns=names)
