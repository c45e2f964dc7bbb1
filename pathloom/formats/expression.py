"""Expression matrices: plain tables and workbooks, PCL, GCT and GEO series matrices."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.formats.files import PathLike
from pathloom.formats.tables import Choice, Table, read_table
from pathloom.formats.tables.cells import Cells, only_rows
from pathloom.formats.tables.choosing import choose_names, genuine_rows, sample_columns
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.marks import MISSING, is_number
from pathloom.formats.tables.rows import SAMPLE_LINES, Row, read_rows
from pathloom.formats.tables.statistics import statistics
from pathloom.formats.tables.titles import P_VALUES, fold
from pathloom.model.network import Ints, Mask
from pathloom.names import Names
from pathloom.names.dates import symbols_behind_date
from pathloom.report import Report

# Titles are matched folded: in lower case, without spaces or punctuation.
_CORNER = re.compile(r"|y?orf|u?id|idref|.*(gene|name|symbol|probe|protein|time|sample|locus).*")
_PROBE = re.compile(r".*_[as]t|ILMN_\d+|A_\d+_P\d+")
# PCL's weights, a spreadsheet's totals, and HTSeq's and STAR's tallies.
_NOT_A_GENE = re.compile(
    r"(?i)eweight|eorder|(grand )?total|sum|mean|average|__\w+"
    "|N_(unmapped|multimapping|noFeature|ambiguous)"
)
# Where a program writes other numbers beside its samples, the first of these that it has.
_SAMPLE_TITLES = (
    r"GSM\d+",
    r"(E: )?LFQ intensity .+|.+ MaxLFQ Intensity",
    r"Reporter intensity corrected .+",
    r"Intensity .+|.+(?<! Unique)(?<! Total) Intensity|.+\.Quantity",
)
# The columns of a probe table, best first.
PROBE_TITLES = ("id", "id_ref", "probe", "probe id", "probe set id", "probe name")
GENE_TITLES = (
    *("orf", "platform_orf", "gene symbol", "symbol", "hgnc symbol", "gene", "gene name"),
    *("gene_assignment", "entrez gene id", "entrez id", "gene id", "uniprot"),
)


@dataclass(frozen=True)
class _Layout:
    """A table and the names of its sample columns."""

    table: Table
    samples: dict[int, str]
    # The GEO platform, whose ids mean nothing without its probe table.
    platform: str = ""


def read_expression(
    path: PathLike,
    *,
    probes: PathLike | None = None,
    names: Names | None = None,
    format: str | None = None,
    column: Choice = None,
    samples: Sequence[str | int] | None = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, Report]:
    """A matrix of genes by samples, with NaN for a missing value.

    The index holds primary ids where ``names`` gives them, and repeats a gene that has several
    probes.

    Args:
        path: A table, or a PCL, GCT or GEO file.
        probes: A table of probes and their genes, such as a GEO platform's.
        names: Name tables, to turn genes into primary ids.
        format: One of ``FORMATS``; by default it is told from the file's first lines.
        column: The title or number, from 1, of the column of genes.
        samples: Those of the columns of samples.
        sheet: The sheet of a workbook.
    """
    format = (format or recognised_format(path)).lower()
    if format not in FORMATS:
        raise NotFoundError.among("expression format", format, FORMATS)
    layout = FORMATS[format](path, sheet)
    table, report = layout.table, layout.table.report
    table.asked = {"column": column}
    if samples:
        picked = map(table.pick, [samples] if isinstance(samples, str) else samples)
        layout = replace(layout, samples={at: _sample_name(table.columns[at]) for at in picked})
    elif not layout.samples:
        layout = replace(layout, samples={c.at: _sample_name(c) for c in _samples(table)})
    table.roles |= dict.fromkeys(layout.samples, "samples")
    if not layout.samples:
        raise InputError(
            f"{table.name} has no column of numbers. Give a matrix with a row for each gene "
            "and a column for each sample."
        )
    values = table.matrix(layout.samples)
    report.count("infinite values taken as missing", np.isinf(values).sum())
    values[np.isinf(values)] = np.nan

    given = _given_genes(layout, probes, names)
    genes = _primary_ids(given, names, report)
    kept = genuine_rows(table, given)
    for what, rows in {
        "weights or totals": given.test(_NOT_A_GENE.fullmatch)
        | table.coded(0).test(_NOT_A_GENE.fullmatch),
        "several genes": genes.test(lambda gene: "///" in gene),
        "no gene": genes.test(lambda gene: gene.lower() in MISSING),
    }.items():
        report.count(f"rows of {what} left out", (kept & rows).sum())
        kept &= ~rows
    if np.isnan(values[kept]).all():
        raise InputError(f"No row of {table.name} has both a gene and a value. Check its columns.")
    index = pd.Index(genes[kept].to_pandas(), name="gene")
    matrix = pd.DataFrame(values[kept], index, _distinct(list(layout.samples.values())))
    table.account(report)
    report.count("rows", len(matrix))
    report.count("genes", index.nunique())
    report.count("samples", matrix.shape[1])
    report.count("missing values", np.isnan(values[kept]).sum())
    return matrix, report


def recognised_format(path: PathLike) -> str:
    openings = [row.cells[0].lower() for row in islice(read_rows(path), 5)]
    if any(re.match(r"#1\.[23]\W*$", opening) for opening in openings):
        return "gct"
    geo = any(opening.startswith(("!series_", "!sample_")) for opening in openings)
    return "geo" if geo else "table"


def _plain(path: PathLike, sheet: str | None) -> _Layout:
    """Ids, perhaps some columns that describe them, and samples. PCL is one such table."""
    table = read_table(path, sheet=sheet, header=True, comments="#!^")
    corner, *others = table.header or [""]
    numeric = all(is_number(cell) or cell.lower() in MISSING for cell in others)
    if numeric and not _CORNER.fullmatch(fold(corner)):
        table = read_table(path, sheet=sheet, header=False, comments="#!^")
        table.report.decide("The first row holds values, so the samples are named by their column.")
    return _Layout(table, {})


def _samples(table: Table) -> list[Column]:
    """The columns that the format marks as samples, or else all numbers but the statistics."""
    numeric = sample_columns(table)
    for row in table.remarks:
        # Perseus gives each column a type, and E stands for expression.
        if row[0].startswith("#!{Type}") and "E" in (types := [row[0][8:], *row[1:]]):
            return [
                column for column, kind in zip(table.columns, types, strict=False) if kind == "E"
            ]
    for pattern in _SAMPLE_TITLES:
        if len(titled := [c for c in numeric if re.fullmatch(pattern, c.title)]) > 1:
            return titled
    found = statistics(table)
    if not any(each.meaning in P_VALUES and not each.is_vague for each in found.values()):
        return numeric
    if not (numeric := [column for column in numeric if column.at not in found]):
        raise table.unsure("samples", "holds the statistics of a comparison, and no samples")
    return numeric


def _sample_name(column: Column) -> str:
    return column.title or f"column {column.at + 1}"


def _gct(path: PathLike, sheet: str | None) -> _Layout:
    """A version, the sizes, a header and, in version 1.3, rows that describe the samples."""
    name = Path(path).name
    top = [row for row in islice(read_rows(path), 8) if not row.cells[0].startswith("#")]
    at = next((at for at, row in enumerate(top[:-1]) if "".join(row.cells).isdigit()), None)
    if at is None or len(top[at].cells) not in (2, 4):
        raise InputError(f"{name} lacks GCT's second line, the numbers of rows and of samples.")
    sizes, header = [*map(int, top[at].cells), 1, 0], top[at + 1]
    row_count, sample_count, gene_fields, sample_fields = sizes[:4]
    table = _under(header, path, lambda lines: np.cumsum(lines > header.line) > sample_fields)
    samples = dict(list(enumerate(header.cells))[1 + gene_fields :])
    if (len(table), len(samples)) != (row_count, sample_count):
        raise InputError(
            f"{name} says that it has {row_count:,} rows and {sample_count:,} samples, but has "
            f"{len(table):,} and {len(samples):,}. Get the whole file, or correct its second line."
        )
    return _Layout(table, samples)


def _series_matrix(path: PathLike, sheet: str | None) -> _Layout:
    """Lines that describe the series and its samples, then a table headed ID_REF."""
    described: dict[str, list[str]] = {}
    rows = read_rows(path)
    for header in rows:
        if fold(header.cells[0]) == "idref":
            break
        described.setdefault(fold(header.cells[0]), header.cells[1:])
    if (first := next(rows, None)) is None or first.cells[0].startswith("!"):
        raise InputError(
            f"{Path(path).name} has no values under ID_REF. For sequencing, GEO keeps them in "
            "the series' supplementary files; give one of those."
        )
    table = _under(header, path, lambda lines: lines > header.line)
    titles = dict(enumerate(described.get("sampletitle", ()), 1))
    samples = {
        column: f"{accession} {titles.get(column, '')}".strip()
        for column, accession in enumerate(header.cells[1:], 1)
    }
    return _Layout(table, samples, platform=[*described.get("sampleplatformid", ()), "GEO"][0])


FORMATS: dict[str, Callable[[PathLike, str | None], _Layout]] = {
    **dict.fromkeys(("table", "tsv", "csv", "xlsx", "pcl"), _plain),
    "gct": _gct,
    "geo": _series_matrix,
}


def _under(header: Row, path: PathLike, is_data: Callable[[Ints], Mask]) -> Table:
    """The table of a format that says itself where its header and its data are."""
    table = read_table(path, header=False, comments="#!")

    def load(columns: list[int]) -> tuple[list[Cells], Ints]:
        loaded, lines = table.loader(columns)
        rows = is_data(lines)
        return [only_rows(column, rows) for column in loaded], lines[rows]

    width = max(table.width, len(header.cells))
    titles = header.cells + [""] * (width - len(header.cells))
    whole = replace(table, header=titles, width=width, loader=load)
    top = (whole.coded(at)[:SAMPLE_LINES].tolist() for at in range(width))
    whole.preview = [list(row) for row in zip(*top, strict=True)]
    return whole


def _given_genes(layout: _Layout, probes: PathLike | None, names: Names | None) -> Coded:
    table, report = layout.table, layout.table.report
    if (
        not (others := [column for column in table.free() if column.cells])
        and not table.asked["column"]
    ):
        raise table.unsure("column", "has no column of genes")
    if not (probes or layout.platform):
        return choose_names(table, others, names)[1]
    looks = [column for column in others if column.kind is Kind.PROBE] or others
    ids = table.coded(table.choose("column", looks[:1]) or 0)
    if probes is not None:
        genes = _read_probes(probes, report)
        if not genes.keys() & ids.distinct():
            raise InputError(
                f"{Path(probes).name} has none of the probes of {table.name}, such as "
                f"{listed(ids[:3].tolist())}. Give the table of {layout.platform or 'its array'}."
            )
        return ids.map(lambda probe: genes.get(probe, ""))
    if layout.platform and ids.test(lambda id_: id_.isdigit() or _PROBE.fullmatch(id_)).any():
        report.decide(
            f"The rows are probes of {layout.platform}, and no probe table was given, so they "
            "will match no protein. Give that platform's table as the probes."
        )
        # A bare probe number would pass for an Entrez id.
        return ids.map(lambda id_: f"{layout.platform}:{id_}" if id_.isdigit() else id_)
    return ids


def _read_probes(path: PathLike, report: Report) -> dict[str, str]:
    """Each probe's gene, or its genes joined by ``///``."""
    table = read_table(path, known=(*PROBE_TITLES, *GENE_TITLES), comments="#!^")
    titled = (table.find(title) for title in GENE_TITLES)
    gene = next((column for column in titled if column is not None and table.sample(column)), None)
    probe = table.find(*PROBE_TITLES) or int(gene == 0)
    if gene is None and table.width != 2:
        raise InputError(
            f"{table.name} needs a column of probes and one of genes. Head them ID and Gene Symbol."
        )
    gene = 1 - probe if gene is None else gene
    table.load([probe, gene])
    report.decide(f"Probes were mapped to genes by {table.title(gene)} of {table.name}.")
    genes: dict[str, dict[str, None]] = {}
    for id_, cell in zip(table.text(probe), table.text(gene), strict=True):
        # Affymetrix writes each gene as "transcript // symbol // description".
        symbols = (part.split("//")[min(part.count("//"), 1)].strip() for part in cell.split("///"))
        known = (symbol for symbol in symbols if symbol.strip("-").lower() not in MISSING)
        genes.setdefault(id_, {}).update(dict.fromkeys(known))
    return {id_: "///".join(symbols) for id_, symbols in genes.items()}


def _primary_ids(genes: Coded, names: Names | None, report: Report) -> Coded:
    genes = genes.map(lambda gene: gene if gene.strip("-") else "")
    given = [gene for gene in genes.distinct() if gene.lower() not in MISSING]
    primary = {}
    for gene in given:
        # Of "DDR1 /// MIR4640" only one is a protein.
        parts = map(str.strip, gene.split("///"))
        found = {id_ for part in parts for id_ in names.candidates(part)} if names else set()
        if len(found) == 1:
            primary[gene] = found.pop()
    unresolved = [gene for gene in given if gene not in primary and "///" not in gene]
    if dates := [gene for gene in unresolved if gene[0].isdigit() and symbols_behind_date(gene)]:
        report.decide(f"These ids look like symbols that became dates: {listed(dates)}.")
    if not names:
        report.decide("No name tables are loaded, so ids stay as given.")
    elif unresolved:
        report.count("unknown or ambiguous genes kept as given", len(unresolved))
        report.decide(f"The name tables give no single protein for {listed(unresolved, 3)}.")
    return genes.map(lambda gene: primary.get(gene, gene))


def _distinct(titles: list[str]) -> list[str]:
    """Replicates often share a title. The second becomes ``title (2)``."""
    seen: Counter[str] = Counter()
    distinct = []
    for title in titles:
        seen[title] += 1
        distinct.append(title if seen[title] == 1 else f"{title} ({seen[title]})")
    return distinct
