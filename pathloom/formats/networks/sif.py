"""Cytoscape's simple interaction format: a node, a relation, and one or more other nodes."""

import re
from itertools import islice

from pathloom.errors import InputError
from pathloom.formats.networks.listing import Listing, NetworkFormat, Request, Source
from pathloom.formats.networks.relations import apply_relations, holds_relations
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import is_number
from pathloom.formats.tables.rows import is_comment, read_rows
from pathloom.formats.tables.titles import fold, naming

_RELATION_TITLES = ("interaction", "interactiontype", "relation", "relationship", "type")
_RESIDUES = re.compile(r"([STY]\d+;?)+")


def _recognises(source: Source) -> bool:
    is_named = re.search(r"\.sif(\.|$)", source.name, re.IGNORECASE)
    if not is_named and not any(holds_relations(c.judged) for c in source.table.columns[1:3]):
        return False
    rows = [
        row.cells for row in islice(read_rows(source.path, source.sheet), 100) if len(row.cells) > 2
    ]
    if any(is_number(cell) and not cell.isdigit() for row in rows for cell in row[2:]):
        return False
    # Under a header, cells past the third are more columns and not more nodes.
    if any(len(row) > 3 and fold(row[1]) in _RELATION_TITLES for row in rows):
        return False
    if is_named:
        return bool(rows)
    # A header says more than SIF can, and a number after the third cell is no node.
    is_table = any(row[3:] and (is_number(row[-1]) and not is_number(row[2])) for row in rows)
    has_header = (
        bool(rows) and naming(rows[0][0]) > 0 and naming(rows[0][2]) > 0 and rows[0][0].isalpha()
    )
    return not (is_table or has_header) and holds_relations([row[1] for row in rows])


def _has_annotations(source: Source) -> bool:
    """Whether the cells past the third are addresses and sites, as CausalPath's are."""
    rows = islice(read_rows(source.path, source.sheet), 200)
    further = [cell for row in rows for cell in row.cells[3:] if cell]
    odd = sum("://" in cell or bool(_RESIDUES.fullmatch(cell)) for cell in further)
    return 2 * odd > len(further)


def _read(source: Source, request: Request) -> Listing:
    tails: list[str] = []
    relations: list[str] = []
    heads: list[str] = []
    last = 2 if _has_annotations(source) else None
    if last:
        request.report.decide("Cells past the third are addresses or sites, and were ignored.")
    for line, (tail, *rest) in read_rows(source.path, source.sheet):
        if is_comment(tail) or (not tails and len(rest) > 1 and fold(rest[0]) in _RELATION_TITLES):
            continue
        if len(rest) == 1 and tails:
            raise InputError(
                f"{source.name}, line {line:,}: a SIF line is a node, a relation and other nodes, "
                "and this has two cells. Complete it, or give --format table."
            )
        others = [head for head in rest[1:last] if head]
        request.report.count("lines with no interaction left out", not others)
        tails += [tail] * len(others)
        relations += rest[:1] * len(others)
        heads += others
    listing = Listing(Coded.of(tails), Coded.of(heads), evidence=Coded.of(relations))
    types = Coded.of(relations)
    # Logic models, such as CARNIVAL's, write activation as 1 and inhibition as -1.
    is_logic = set(types.distinct()) <= {"1", "+1", "-1"}
    apply_relations(listing, [types], request, is_logic or None)
    return listing


FORMAT = NetworkFormat(
    "sif",
    "Cytoscape's SIF; pp is undirected, and pd is directed and left out unless asked for",
    _recognises,
    _read,
    order=90,
)
