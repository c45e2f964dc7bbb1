"""Which two columns of a table hold the proteins that interact."""

import re
from collections import Counter
from itertools import permutations

import pyarrow.compute as pc

from pathloom.errors import InputError
from pathloom.formats.networks.listing import Listing
from pathloom.formats.networks.relations import holds_relations
from pathloom.formats.tables import Table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind, name_ranks, same_proteins
from pathloom.formats.tables.marks import heading_roles, is_number
from pathloom.formats.tables.statistics import statistics
from pathloom.formats.tables.titles import FOLD_CHANGES, fold, naming
from pathloom.names import Names

Pair = tuple[Column, Column]

PAIRS = (("tail", "head"), ("source", "target"), ("from", "to"), ("bait", "prey"), ("u", "v"))
# Words for the protein that acts, and for the one that it acts on.
_ACTING = (
    ("kinases?|kin|enzymes?|phosphatases?", "substrates?|sub|targets?"),
    ("regulators?|tfs?|transcriptionfactors?", "targets?"),
    ("ligands?", "receptors?"),
    ("upstream", "downstream"),
    ("regulators?|tfs?|transcriptionfactors?|kinases?", "genes?|proteins?"),
)
_NO_PROTEIN = re.compile(r"(?i)(chebi|chembl|pubchem\S*|cid|drugbank|hmdb|rnacentral|mirbase):")
_SWAPS = (("1", "2"), ("a", "b"), ("src", "dst"), ("src", "tgt"), *PAIRS[:4])


def choose_ends(table: Table, described: list[Column], names: Names) -> Pair:
    """The user's two columns, a pair that is titled as one, or the only two that hold names.

    ``described`` are columns whose titles give them another use.
    """
    free = [column for column in table.free() if column not in described]
    given = [table.choose(option) for option in ("from_column", "to_column")]
    if None in given:
        _refuse_other_layouts(table)
        # Genes called NA and nan make their column look empty.
        stated = [c for c in free if c.kind is Kind.EMPTY and fold(c.title) in ("tail", "head")]
        if (
            stated
            and given == [None, None]
            and any(stated[0].top)
            and table.find("tail") is not None
        ):
            given = [table.find("tail"), table.find("head")]
            table.roles |= {at: "ends" for at in given if at is not None}
    if None in given:
        ranks = name_ranks(free, names)
        fit = [c for c in free if c.at in ranks and not holds_relations(c.judged)]
        if given != [None, None]:
            other = "to_column" if given[1] is None else "from_column"
            best = min((ranks[column.at][:2] for column in fit), default=())
            rest = table.choose(other, [column for column in fit if ranks[column.at][:2] == best])
            given = [rest if at is None else at for at in given]
        else:
            pair = _titled_pair(table, fit, ranks) or _only_pair(table, fit, ranks, names)
            given = [table.choose("from_column", pair[:1]), table.choose("to_column", pair[1:])]
    if given[0] is None or given[1] is None or given[0] == given[1]:
        raise table.unsure("to_column", "needs two different columns of proteins")
    return table.columns[given[0]], table.columns[given[1]]


def acting_rule(first: Column, second: Column) -> int | None:
    """Which of the pairs of words says that the first column acts on the second, if any does."""
    rules = (
        at
        for at, (acts, target) in enumerate(_ACTING)
        if first.says(acts) and second.says(target) and not second.says(acts)
    )
    return next(rules, None)


def stand_ins(table: Table, ends: Pair) -> list[Column]:
    """Another pair of the same proteins, such as tail_symbol and head_symbol."""
    pairs = permutations(
        [c for c in table.free() if c.kind < Kind.WHOLE and naming(c.title) > 0], 2
    )
    twins = (pair for pair in pairs if _are_twins(*pair) and pair[0].kind is not ends[0].kind)
    return list(next(twins, ()))


def ids_of(table: Table, column: Column, stand_in: Column | None) -> Coded:
    ids = table.ids(column.at)
    if stand_in is None or not (blank := ids.equals("")).any():
        return ids
    table.roles[stand_in.at] = "names, where the first is blank"
    return ids.where(~blank, table.ids(stand_in.at))


def without_prefixes(listing: Listing) -> None:
    """Read ``uniprotkb:P31749`` as an accession, and leave out the ids of chemicals and RNAs."""
    for end in ("tails", "heads"):
        cells: Coded = getattr(listing, end)
        if pc.any(pc.match_substring(cells.texts, ":")).as_py():
            listing.leave_out("non-protein rows left out", cells.test(_NO_PROTEIN.match))
            setattr(listing, end, cells.sub(r"(?i)^uniprot(kb)?:", ""))


def _are_twins(first: Column, second: Column) -> bool:
    """Whether two titles differ only as the second of a pair does from the first."""
    one, other = fold(first.title), fold(second.title)
    return any(
        one[: found.start()] + swapped + one[found.end() :] == other
        for part, swapped in _SWAPS
        for found in re.finditer(part, one)
    )


def _titled_pair(table: Table, fit: list[Column], ranks: dict[int, tuple[int, ...]]) -> Pair | None:
    merits = {}
    titled = [column for column in fit[:200] if column.title and naming(column.title) >= 0]
    for pair in permutations(titled, 2):
        is_exact = tuple(fold(column.title) for column in pair) in PAIRS
        kinds = [column.kind for column in pair]
        if (rule := acting_rule(*pair)) is not None:
            way = (0, rule)
        elif is_exact or (_are_twins(*pair) and (max(kinds) < Kind.WHOLE or naming(pair[0].title))):
            way = (2 - is_exact, 0)
        else:
            continue
        unknown = ranks[pair[0].at][0] or ranks[pair[1].at][0]
        numbered = max(kinds) >= Kind.WHOLE
        gappy = any(4 * len(column.cells) < 3 * len(column.top) for column in pair)
        merits[pair] = unknown, numbered, gappy, way, kinds[0] != kinds[1], max(kinds)
    least = min(merits.values(), default=None)
    if len(best := [pair for pair, merit in merits.items() if merit == least]) > 1:
        strongest = max(naming(a.title) + naming(b.title) for a, b in best)
        best = [(a, b) for a, b in best if naming(a.title) + naming(b.title) == strongest]
    if len(best) > 1:
        rivals = list(dict.fromkeys(column for pair in best for column in pair))
        raise table.unsure("from_column", "could have its proteins (see --to-column) in", rivals)
    return best[0] if best else None


def _only_pair(
    table: Table, fit: list[Column], ranks: dict[int, tuple[int, ...]], names: Names
) -> Pair:
    """With no titles to go by, two columns of the same kind of id, and no third like them."""
    fit = [c for c in fit if naming(c.title) >= 0 and not c.says("sites?|residues?")]
    if any(
        each.meaning in FOLD_CHANGES and not each.is_vague for each in statistics(table).values()
    ):
        raise table.unsure("from_column", "seems to be a list with fold changes, and no network")
    if table.header[:1] == [""] and len(fit) > 2:
        fit = [column for column in fit if column.at]
    for unlikely in (
        lambda column: ranks[column.at][0],
        lambda column: column.kind is Kind.COUNTER,
        lambda column: column.is_numeric,
        lambda column: column.is_flags,
        lambda column: column.kind > Kind.WHOLE,
    ):
        if len(likely := [column for column in fit if not unlikely(column)]) >= 2:
            fit = likely
    kinds = Counter(column.kind for column in fit)
    if len(fit) > 2 and max(kinds.values()) == 2:
        fit = [c for c in fit if c.kind is min(kind for kind in kinds if kinds[kind] == 2)]
    if len(fit) > 2 and not table.header and Kind.COUNTER not in kinds and fit[0].is_numeric:
        fit = fit[:2]
    if len(fit) != 2:
        doubt = "could have its proteins (see --to-column) in" if fit[2:] else ""
        lack = "needs two columns of proteins, and seems to be a list or another kind of table"
        raise table.unsure("from_column", doubt or lack, fit if doubt else ())
    first, second = fit
    are_alike = first.kind is second.kind or (first.is_numeric and second.is_numeric)
    is_same = same_proteins(first, second, names) if table.preview[1:] or names else None
    is_list = is_same or any(heading_roles(column.title) for column in fit)
    is_list |= second.mostly(heading_roles) or first.mostly(heading_roles)
    if is_list or not (are_alike or is_same is False or set(first.cells) & set(second.cells)):
        doubt = "seems to be a list, and not to pair different proteins (see --to-column) in"
        raise table.unsure("from_column", doubt, fit)
    return first, second


def _refuse_other_layouts(table: Table) -> None:
    top, *rows = [table.header, *table.preview] if table.header else table.preview or [[]]
    down = [row[0] for row in rows]
    across = top[1 : len(rows) + 1]
    is_square = len(rows) == min(len(top), 199) and not any(map(is_number, top))
    is_labelled = len(across) > 2 and across == down[: len(across)]
    numbers = all(is_number(cell) for row in rows[:3] for cell in row[is_labelled:])
    if len(top) > 2 and (is_square or is_labelled) and numbers and not any(map(naming, top[1:])):
        raise InputError(
            f"{table.name} is an adjacency matrix. Give a table with an interaction on each row."
        )
    sections = [table.header, *table.titles, *table.preview]
    folded = [{fold(cell) for cell in row} for row in sections if len(row) > 1]
    has_nodes = any(len({"nodename", "nodeid", "nodetype"} & row) > 1 for row in folded)
    if has_nodes and any({"source", "target"} <= row for row in folded):
        raise InputError(
            f"{table.name} has a section of nodes and one of edges between their ids. Export the "
            "network as SIF, GraphML or a table with the names of two proteins on each row."
        )
    joined = any(column.holds(r"\S+ \(.+\) \S+") for column in table.columns)
    if joined and table.find("interaction") is not None and table.find("target") is None:
        raise InputError(
            f"{table.name} is a table from Cytoscape, which has no column for each end. Export "
            "the network instead, as CX2, GraphML or SIF."
        )
