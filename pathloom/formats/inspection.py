"""Show how a file would be read, as data that a person or a page can check and correct."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.errors import ChoiceError, InputError, NotFoundError, listed
from pathloom.formats.expression import read_expression, recognised_format
from pathloom.formats.files import PathLike
from pathloom.formats.gmt import is_gmt, read_gene_sets
from pathloom.formats.list_text import top_rows
from pathloom.formats.lists import read_list
from pathloom.formats.measurements import read_parts
from pathloom.formats.name_tables import read_name_table
from pathloom.formats.networks import read_interactions
from pathloom.formats.options import KINDS, OPTIONS
from pathloom.formats.pathways import read_pathways
from pathloom.formats.regulons import read_regulons
from pathloom.formats.tables import Table
from pathloom.formats.tables.choosing import sample_columns
from pathloom.formats.tables.contrasts import find_contrasts
from pathloom.formats.tables.rows import opening_text
from pathloom.formats.tables.statistics import statistics
from pathloom.formats.tables.table import opened
from pathloom.names import Names
from pathloom.report import Report

SHOWN_ROWS = 5
# A matrix may have thousands.
MOST_COLUMNS = 500
_OPTION_OF_ROLE = {each.role: name for name, each in OPTIONS.items() if each.role}


@dataclass
class Reading:
    """How a file is read as one ``kind``. It holds only text, numbers, lists and dicts.

    ``columns`` has each one's number from 1, its title, its role (None if it is ignored) and the
    option that sets that role. ``rows`` are the file's first rows, and ``found`` the first records
    that it yields. ``refusal`` has a message and, where one settles it, an option and its choices.
    """

    file: str
    kind: str
    columns: list[dict[str, Any]] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    contrasts: list[str] = field(default_factory=list)
    found: list[dict[str, Any]] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    refusal: dict[str, Any] | None = None

    def __str__(self) -> str:
        lines = [f"{self.file}, read as {self.kind}:"]
        width = min(max((len(each["title"]) for each in self.columns), default=0), 40)
        for at, each in enumerate(self.columns[:40]):
            cells = ", ".join(row[at][:16] for row in self.rows[:3])
            role = each["role"] or ("" if self.refusal else "ignored")
            lines.append(f"{at + 1:>4}  {each['title'][:40]:<{width}}  {role:<15}  {cells}")
        if self.columns[40:]:
            lines.append("      and more columns")
        if self.contrasts:
            lines.append(f"Contrasts: {listed(self.contrasts, 20)}.")
        others = [each for each in self.decisions if not each.startswith(("Column", "Ignored"))]
        return "\n".join(filter(None, [*lines, str(Report(self.counts, others))]))


def inspect(
    path: PathLike,
    kind: str | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    names: Names | None = None,
) -> Reading:
    """Read a file as a load or a job would, and say how. A refusal is returned, not raised.

    Args:
        path: The file.
        kind: list, measurements, interactome, pathways, expression, regulons, names or
            gene-sets; by default the likeliest.
        options: Keyword arguments of that kind's reader, such as ``{"contrast": "neg"}``.
        names: Name tables, as the reader would be given them.

    >>> from pathloom.example import FOLDER
    >>> reading = inspect(FOLDER / "interactome.tsv")
    >>> reading.kind, reading.columns[0]["role"], reading.refusal
    ('interactome', 'first proteins', None)
    """
    given = {name: value for name, value in (options or {}).items() if value is not None}
    if kind is not None and kind not in KINDS:
        raise NotFoundError.among("kind of file", kind, KINDS)
    possible = [k for k in ([kind] if kind else KINDS) if given.keys() <= set(KINDS[k])]
    if not possible:
        whom = f"A file read as {kind} does not take" if kind else "No kind of file takes"
        raise InputError(f"{whom} all of the options {listed(given)}.")
    first = next((k for k in (_kind_by_format(path), "interactome") if k in possible), possible[0])
    reading, table = _attempt(path, first, given, names)
    if table is not None and reading.refusal and reading.refusal["option"] == "from_column":
        other = _kind_by_numbers(table)
        is_no_network = (
            "seems to be" in reading.refusal["message"] or len(sample_columns(table)) > 2
        )
        if is_no_network and other in possible:
            return _attempt(path, other, given, names)[0]
    return reading


def _kind_by_format(path: PathLike) -> str | None:
    with suppress(InputError):
        if (opening := opening_text(path)).startswith(("<", "[{", "{")):
            return "pathways" if "<pathway" in opening else None
        if recognised_format(path) != "table" or opening.startswith("^"):
            return "expression"
        top = top_rows(path, None)
        return "gene-sets" if is_gmt(path, top) else "list" if len(top) < 2 else None
    return None


def _kind_by_numbers(table: Table) -> str:
    samples = sample_columns(table)
    if (
        len(samples) < 3
        or not table.header
        or any(not s.is_vague for s in statistics(table).values())
    ):
        return "list"
    is_signed = any(cell.startswith("-") for column in samples for cell in column.judged)
    return "measurements" if is_signed else "expression"


def _attempt(
    path: PathLike, kind: str, options: dict[str, Any], names: Names | None
) -> tuple[Reading, Table | None]:
    reading, tables = Reading(Path(path).name, kind), list[Table]()
    token = opened.set(tables)
    try:
        found, report = _read(path, kind, options, names)
        shown = found.iloc[:SHOWN_ROWS, :MOST_COLUMNS].astype(object)
        records = shown.where(shown.notna(), None).to_dict("records")
        reading.found = [{str(key): value for key, value in each.items()} for each in records]
        reading.decisions, reading.counts = list(report.decisions), dict(report.counts)
    except InputError as error:
        option, choices = (
            (error.option, error.choices) if isinstance(error, ChoiceError) else (None, ())
        )
        reading.refusal = {"message": str(error), "option": option, "choices": list(choices)}
    finally:
        opened.reset(token)
    if not tables:
        return reading, None
    # Of a workbook's sheets, the first that gave values.
    valued = (each for each in tables if {"values", "fold changes"} & {*each.roles.values()})
    table = next(valued, tables[-1]) if kind == "measurements" else tables[-1]
    for column in table.columns[:MOST_COLUMNS]:
        role = table.roles.get(column.at)
        described = {"number": column.at + 1, "title": column.title, "role": role}
        reading.columns.append(described | {"option": _OPTION_OF_ROLE.get(role or "")})
    reading.rows = [
        [cell[:200] for cell in row[:MOST_COLUMNS]] for row in table.preview[:SHOWN_ROWS]
    ]
    if "contrast" in KINDS[kind]:
        table.roles = {}
        with suppress(InputError):
            contrasts = find_contrasts(table)
            reading.contrasts = [each.label for each in contrasts] if contrasts[1:] else []
        if kind == "measurements" and reading.found and "contrast" not in options:
            reading.contrasts = list(reading.found[0])[1:]
    return reading, table


def _read(
    path: PathLike, kind: str, options: dict[str, Any], names: Names | None
) -> tuple[pd.DataFrame, Report]:
    match kind:
        case "list":
            proteins = read_list(path, names=names, **options)
            return pd.DataFrame({"name": proteins.names, "value": proteins.values}), proteins.report
        case "measurements":
            parts = read_parts(path, names=names, **options)
            report = parts[0].report
            report.decisions += [
                sentence for each in parts[1:] for sentence in each.report.decisions
            ]
            values = pd.concat([each.values[:SHOWN_ROWS] for each in parts], axis=1)
            return values.reset_index(allow_duplicates=True), report
        case "interactome":
            interactions = read_interactions(path, names=names, **options)
            return interactions.table.drop(columns="cost"), interactions.report
        case "pathways":
            pathways, report = read_pathways(path, "lab", names=names, **options)
            sizes = [(p.id, len(p.proteins), len(p.interactions)) for p in pathways]
            return pd.DataFrame(sizes, columns=["pathway", "proteins", "interactions"]), report
        case "expression":
            matrix, report = read_expression(path, names=names, **options)
            return matrix.reset_index(allow_duplicates=True), report
        case "regulons":
            regulons = read_regulons(path, names, **options)
            return regulons.table, regulons.report
    return read_name_table(path, **options) if kind == "names" else read_gene_sets(path)
