"""A pull-down as SAINT scores it: a row for every prey of every bait, whether it binds or not."""

from pathloom.formats import differential
from pathloom.formats.networks.listing import Listing, NetworkFormat, Request, Source
from pathloom.formats.networks.weights import choose_weights, read_weights
from pathloom.formats.tables import Table
from pathloom.formats.tables.choosing import choose_names
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.contrasts import find_contrasts
from pathloom.formats.tables.statistics import statistics
from pathloom.formats.tables.titles import P_VALUES

_PROBABILITIES = ("SaintScore", "AvgP")


def _titled(table: Table, word: str) -> list[Column]:
    return [column for column in table.columns if column.says(word)]


def _recognises(source: Source) -> bool:
    table = source.table
    if not (_titled(table, "bait") and _titled(table, "prey")):
        return False
    return any(each.meaning in P_VALUES[:-1] for each in statistics(table).values())


def _read(source: Source, request: Request) -> Listing:
    table = source.table
    ends = []
    for word, role in (("bait", "first proteins"), ("prey", "second proteins")):
        at, cells = choose_names(table, _titled(table, word), request.names)
        table.roles[at] = role
        ends.append(cells)
    listing = Listing(ends[0], ends[1], directed=False)
    table.asked = {"group_column": "none"}
    contrast = find_contrasts(table)[0]
    score = table.find(*_PROBABILITIES)
    weights = {} if score is None else {"confidence": score}
    if request.weights:
        weights = choose_weights(table, request)
    table.roles |= dict.fromkeys(weights.values(), "weights")
    read_weights(table, weights, listing, request)
    # With --weights, the user's own floor decides instead.
    if request.weights is None and (p := differential.p_values(table, contrast)) is not None:
        most = differential.DEFAULT_MAX_P
        listing.leave_out(f"preys with a p-value above {most:g} left out", ~(p <= most))
    elif score is not None:
        listing.leave_out("preys of no confidence left out", table.numbers(score) == 0)
    return listing


FORMAT = NetworkFormat(
    "pull-down",
    "SAINT's baits and preys; those with a false discovery rate above 0.05 are left out",
    _recognises,
    _read,
    order=80,
)
