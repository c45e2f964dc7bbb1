"""Read a network from any supported format. Each format is one module with a ``FORMAT``."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from pathloom.errors import InputError, NotFoundError
from pathloom.formats.files import PathLike
from pathloom.formats.networks.edge_table import read_edges
from pathloom.formats.networks.graphs import read_graph
from pathloom.formats.networks.listing import Listing, NetworkFormat, Request, Source
from pathloom.formats.networks.rules import settle
from pathloom.formats.networks.unreadable import refuse_unreadable
from pathloom.formats.tables import Choice, Table
from pathloom.model.network import Network
from pathloom.names import Names
from pathloom.organisms import organism_named
from pathloom.report import Report
from pathloom.runtime.plugins import instances_in

_FORMATS = {
    each.name: each for each in sorted(instances_in(__name__, NetworkFormat), key=lambda f: f.order)
}
# Each format's name and its description in a line.
FORMATS = {name: each.description for name, each in sorted(_FORMATS.items())}


@dataclass(frozen=True, eq=False)
class Interactions:
    """One row for each interaction, in an order that depends on the content alone.

    ``table`` has the columns tail, head, confidence, cost, directed, evidence, publications (both
    joined by ``|``) and sign (1, -1 or 0). An undirected interaction has its lesser id as tail,
    and one that both activates and inhibits has a row for each sign.
    """

    table: pd.DataFrame
    report: Report


def read_interactions(
    source: Any,
    *,
    format: str | None = None,
    weights: str | None = None,
    directed: bool | None = None,
    names: Names | None = None,
    organism: str | None = None,
    min_confidence: float | None = None,
    protein_dna: bool = False,
    from_column: Choice = None,
    to_column: Choice = None,
    direction_column: Choice = None,
    sign_column: Choice = None,
    type_column: Choice = None,
    evidence_column: Choice = None,
    publication_column: Choice = None,
    header: bool | None = None,
    sheet: str | None = None,
) -> Interactions:
    """Read a network as a table of interactions, with a report of every decision taken.

    The parameters are those of ``read_network``.

    >>> frame = pd.DataFrame({"a": ["EGFR", "GRB2"], "b": ["GRB2", "EGFR"], "weight": [0.9, 0.9]})
    >>> read_interactions(frame).table[["tail", "head", "confidence", "directed"]]
       tail  head  confidence  directed
    0  EGFR  GRB2         0.9     False
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(
            f"The confidence floor is {min_confidence:g}, and must be from 0 to 1. "
            "STRING's score of 700 is a confidence of 0.7."
        )
    names = Names() if names is None else names
    organism = organism_named(organism) if organism else names.organism
    request = Request(
        None if weights is None else str(weights), directed, names, organism, protein_dna
    )
    request.columns = {
        "from_column": from_column,
        "to_column": to_column,
        "direction_column": direction_column,
        "sign_column": sign_column,
        "type_column": type_column,
        "evidence_column": evidence_column,
        "publication_column": publication_column,
    }
    if isinstance(source, str | os.PathLike):
        name, listing = Path(source).name, list_file(source, request, format, sheet, header)
    elif isinstance(source, pd.DataFrame):
        name = "The data frame"
        listing = read_edges(table := Table.from_frame(source, name), request)
        table.account(request.report)
    elif hasattr(source, "is_directed"):
        name = "The graph"
        listing = read_graph(source, name, request)
    else:
        raise InputError(
            f"A network cannot be read from a {type(source).__name__}. "
            "Give a file's path, a data frame or a networkx graph."
        )
    return Interactions(settle(listing, request, name, min_confidence), request.report)


def read_network(
    source: Any,
    *,
    format: str | None = None,
    weights: str | None = None,
    directed: bool | None = None,
    names: Names | None = None,
    organism: str | None = None,
    min_confidence: float | None = None,
    protein_dna: bool = False,
    from_column: Choice = None,
    to_column: Choice = None,
    direction_column: Choice = None,
    sign_column: Choice = None,
    type_column: Choice = None,
    evidence_column: Choice = None,
    publication_column: Choice = None,
    header: bool | None = None,
    sheet: str | None = None,
) -> Network:
    """Read a network that is ready to run methods on. Its ``report`` says how it was read.

    A column is given by its title or its number from 1, and ``"none"`` says that there is none.

    Args:
        source: A file, a data frame or a networkx graph.
        format: One of ``FORMATS``; by default it is recognised.
        weights: "confidence", "cost", "none", or the column that holds them.
        directed: Whether every row is directed, whatever the source states.
        names: Name tables, to turn names into primary ids.
        organism: Leave out the rows of any other.
        min_confidence: Leave out the rows below this, which is from 0 to 1.
        protein_dna: Keep the rows from a protein to DNA.
        from_column: The column of the proteins that act, or of the first of each pair.
        to_column: The column of the second proteins.
        direction_column: The column that says which rows are directed.
        sign_column: The column of signs, such as 1 and -1, or activation and inhibition.
        type_column: The column of types of interaction, such as ``pp`` or ``inhibits``.
        evidence_column: The column of evidence.
        publication_column: The column of publications.
        header: Whether the first row holds titles.
        sheet: The sheet of a workbook.

    >>> read_network(pd.DataFrame({"kinase": ["MAP2K1"], "substrate": ["MAPK1"]}))
    <Network: 2 proteins, 1 arcs>
    """
    read = read_interactions(
        source,
        format=format,
        weights=weights,
        directed=directed,
        names=names,
        organism=organism,
        min_confidence=min_confidence,
        protein_dna=protein_dna,
        from_column=from_column,
        to_column=to_column,
        direction_column=direction_column,
        sign_column=sign_column,
        type_column=type_column,
        evidence_column=evidence_column,
        publication_column=publication_column,
        header=header,
        sheet=sheet,
    )
    return Network.from_table(read.table, interactions=read.table, names=names, report=read.report)


def list_file(
    path: PathLike,
    request: Request,
    format: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Listing:
    """The rows of a file in any format, before any is resolved, merged or dropped."""
    source = Source(
        path, tuple(t for each in _FORMATS.values() for t in each.titles), sheet, header
    )
    if format is None:
        refuse_unreadable(source)
        chosen = next(each for each in _FORMATS.values() if each.recognises(source))
        # A format with fixed columns would ignore the user's choice of one.
        if any(request.columns.values()) and chosen.name not in ("graphml", "cx2"):
            chosen = _FORMATS["table"]
    elif format.lower() in _FORMATS:
        chosen = _FORMATS[format.lower()]
    else:
        raise NotFoundError.among("network format", format, _FORMATS)
    request.report.decide(f"Read {source.name} in the format {chosen.name!r}.")
    listing = chosen.read(source, request)
    source.account(request.report)
    return listing
