"""Tables for a terminal, TSV for a pipe, and progress on standard error."""

import csv
import json
import re
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pathloom.formats.cells import cell_text, inert
from pathloom.model.symbols import SYMBOL_COLUMNS
from pathloom.runtime.progress import listening

Record = dict[str, Any]
# Another member's text must not steer this terminal.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
QUIET_SECONDS = 2
NARROWEST_CELL = 16


def say(*lines: str) -> None:
    for line in lines:
        print(CONTROL.sub("?", line), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def records_of(table: Record) -> list[Record]:
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def print_records(records: list[Record], columns: Sequence[str], as_json: bool) -> None:
    """JSON has every field; a table has the chosen ``columns``."""
    if as_json:
        print_json(records)
    else:
        print_table({"columns": columns, "rows": [[r[c] for c in columns] for r in records]})


def print_table(table: Record, most: int | None = None) -> None:
    """A terminal gets at most ``most`` rows, and a pipe gets all."""
    if sys.stdout.isatty():
        return print_readable(table, most)
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    for row in (table["columns"], *table["rows"]):
        writer.writerow(inert(cell_text(value)) for value in row)
    return None


def print_readable(table: Record, most: int | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = table["rows"][:most]
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(table["columns"]):
        is_number = all(row[place] is None or type(row[place]) in (int, float) for row in rows)
        shown.add_column(
            Text(_brief(name)), justify="right" if is_number else "left", overflow="fold"
        )
    for row in rows:
        shown.add_row(*(Text(_brief(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 120).print(shown)
    if hidden := len(table["rows"]) - len(rows):
        say(f"... and {hidden:,} more rows. Pipe or export this to get them all.")


def print_preview(table: Record, most: int) -> None:
    """The start of a table at a line a row, with symbols for ids and long cells cut to fit."""
    hidden = {ids for ids, symbols in SYMBOL_COLUMNS.items() if symbols in table["columns"]}
    titles = {symbols: ids for ids, symbols in SYMBOL_COLUMNS.items() if ids in hidden}
    if {"proteins", "symbols"} <= set(table["columns"]):
        hidden.add("proteins")
    rows = table["rows"][:most]
    cells = {
        name: [row[place] for row in rows]
        for place, name in enumerate(table["columns"])
        if name not in hidden
    }
    first = [name for name in ("route", "step", "rank", *titles) if name in cells]
    cells = {name: cells[name] for name in first} | cells
    cells = {titles.get(name, name): column for name, column in cells.items()}
    widths = {name: max(map(len, [name, *map(_brief, cells[name])])) for name in cells}
    # A term's name is what its row is read for.
    floors = {name: max(len(name), NARROWEST_CELL) for name in cells} | {"name": 3 * NARROWEST_CELL}
    while sum(widths.values()) + 2 * len(widths) > shutil.get_terminal_size().columns:
        widest = max(widths, key=lambda name: widths[name] - floors[name])
        if widths[widest] > floors[widest]:
            widths[widest] -= 1
        elif len(widths) > 1:
            widths.popitem()
        else:
            break

    def cut(value: Any, width: int) -> Any:
        return value if len(_brief(value)) <= width else f"{_brief(value)[: width - 1]}…"

    columns = ([cut(value, width) for value in cells[name]] for name, width in widths.items())
    print_readable({"columns": list(widths), "rows": list(zip(*columns, strict=True))})
    left = [f"{len(table['rows']) - len(rows):,} more rows"] * (len(table["rows"]) > len(rows))
    if left := left + [name for name in cells if name not in widths]:
        say(f"Not shown: {', '.join(left)}. A pipe or an export has all.")


def _brief(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_brief, value))
    return f"{value:.4g}" if isinstance(value, float) else CONTROL.sub("?", cell_text(value))


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar on a terminal; elsewhere a line for each stage, and now and then within one."""
    if not sys.stderr.isatty():
        last_stage, last_fraction, last_time = "", 0.0, 0.0

        def line(stage: str, fraction: float | None) -> None:
            nonlocal last_stage, last_fraction, last_time
            has_moved = fraction and fraction != last_fraction
            is_due = has_moved and time.monotonic() > last_time + QUIET_SECONDS
            if (stage != last_stage and stage != "succeeded") or is_due:
                say(f"{stage} ({fraction:.0%})" if fraction else stage)
                last_stage, last_fraction, last_time = stage, fraction or 0, time.monotonic()

        with listening(line):
            yield
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    parts = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*parts, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Waiting", total=None)

        def advance(stage: str, fraction: float | None) -> None:
            bar.tasks[0].total = None if fraction is None else 1
            bar.update(task, description=CONTROL.sub("?", stage), completed=fraction or 0)

        with listening(advance):
            yield
