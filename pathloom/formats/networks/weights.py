"""Which column weighs a network's interactions, and what its numbers mean."""

import numpy as np

from pathloom.errors import InputError
from pathloom.formats.networks.listing import Listing, Request
from pathloom.formats.tables import Table
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.marks import is_number
from pathloom.formats.tables.titles import P_VALUES, fold, statistic_in
from pathloom.model.network import Floats

WEIGHT_KINDS = ("confidence", "cost", "none")
COST = ("cost", "edge_cost", "costs")
CONFIDENCE = ("confidence", "weight", "edge_weight", "combined_score", "probability", "score")

_WEIGHT_WORDS = "conf(idence)?|weights?|scores?|prob(ability)?|strength|reliability|cost"
_GRADE = "[A-E]|(?i:high(est)?|medium|low)"


def choose_weights(table: Table, request: Request) -> dict[str, int]:
    """The columns that hold confidences and costs, among those with no other use."""
    asked = request.weights
    if asked == "none":
        return {}
    if asked is not None and asked not in WEIGHT_KINDS:
        column = table.columns[table.pick(asked)]
        found = {"cost" if column.says("cost") else "confidence": column}
    else:
        found = _titled(table, request)
    if asked in WEIGHT_KINDS and not found:
        raise InputError(f"{table.name} has no column of weights. Leave out --weights {asked}.")
    if asked in WEIGHT_KINDS:
        found = {asked: found.get(asked, next(iter(found.values())))}
    table.roles |= {column.at: "weights" for column in found.values()}
    return {kind: column.at for kind, column in found.items()}


def _titled(table: Table, request: Request) -> dict[str, Column]:
    spare = [column for column in table.free() if column.cells and not column.holds(_GRADE)]
    by_title = {fold(column.title): column for column in spare}
    found = {
        kind: by_title[key]
        for kind, titles in (("confidence", CONFIDENCE), ("cost", COST))
        for key in map(fold, reversed(titles))
        if key in by_title
    }
    is_result = table.find("rank", "KSP index") is not None and request.weights is None
    if is_result and all(fold(column.title) == "score" for column in found.values()):
        request.report.decide("The ranks and scores of a result are not confidences.")
        return {}
    if found or not (column := _only_other(table, spare, request.weights is not None)):
        return found
    return {"cost" if column.says("cost") else "confidence": column}


def _only_other(table: Table, spare: list[Column], is_asked: bool) -> Column | None:
    """The one column that may be the weight, though its title is none of the usual ones."""
    numeric = [
        c for c in spare if any(map(is_number, c.judged)) and (c.at or c.kind is Kind.NUMBER)
    ]
    fractions = [column for column in numeric if column.kind is Kind.NUMBER]
    if table.header:
        choices = [
            column for column in numeric if column.says(_WEIGHT_WORDS) or fold(column.title) == "w"
        ]
        doubtful = numeric if is_asked else [c for c in fractions if c.holds(r"0?[.,].*|1|.*e-.*")]
    else:
        # A bad cell where the weight belongs must be refused, not turn the network unweighted.
        counted = [c for c in numeric if c.kind is not Kind.COUNTER or len(c.cells) < 3]
        choices, doubtful = fractions or counted or [c for c in spare if c.at == 2], []
    if len(found := choices or doubtful) > 1:
        raise table.unsure("weights", "could have its weights, or else none, in", found)
    if not found or is_asked:
        return found[0] if found else None
    statistic = statistic_in(found[0].title)
    if (statistic and statistic.meaning in P_VALUES) or found[0].says("dist.*|length|evalue"):
        doubt = "needs --weights cost, confidence or none, since a lower value seems better in"
        raise table.unsure("weights", doubt, found)
    if not choices:
        raise table.unsure("weights", "may have confidences, or else none, in", found)
    return found[0]


def read_weights(
    table: Table, columns: dict[str, int], listing: Listing, request: Request, scale: int = 1
) -> None:
    """Set the listing's confidences and costs, refusing any that is out of range."""
    for kind, column in columns.items():
        values: Floats = table.numbers(column, "weight, or give --weights none")
        if kind == "cost":
            bad = (values < 0) | np.isinf(values)
            table.refuse(bad, column, "is not a cost. Costs are finite and not negative.")
            listing.cost = values
        else:
            remedy = "Give --weights cost, --weights none, or for signs --sign-column."
            fault = f"is not a confidence from 0 to {scale:,}. {remedy}"
            table.refuse((values < 0) | (values > scale), column, fault)
            listing.confidence = values / scale if scale > 1 else values
        if not np.isnan(values).all():
            table.roles[column] = "weights"
            meaning = "costs" if kind == "cost" else f"confidences from 0 to {scale:,}"
            divided = f", and divided by {scale:,}" if scale > 1 else ""
            request.report.decide(
                f"Weights in {table.title(column)} were read as {meaning}{divided}."
            )
