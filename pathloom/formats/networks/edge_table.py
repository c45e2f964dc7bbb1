"""A table with an interaction on each row: PathLinker's, SPRAS's, SIGNOR's, or a lab's own."""

import re

import numpy as np

from pathloom.formats.networks.ends import (
    PAIRS,
    acting_rule,
    choose_ends,
    ids_of,
    stand_ins,
    without_prefixes,
)
from pathloom.formats.networks.listing import (
    BOTH_SIGNS,
    Listing,
    NetworkFormat,
    Request,
    Source,
    pubmed_ids,
)
from pathloom.formats.networks.relations import apply_relations, holds_relations, is_not_protein
from pathloom.formats.networks.weights import (
    CONFIDENCE,
    COST,
    WEIGHT_KINDS,
    choose_weights,
    read_weights,
)
from pathloom.formats.tables import Table
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.marks import MISSING, is_number, sign_of
from pathloom.formats.tables.titles import fold, naming
from pathloom.model.network import Ints

# Of the titles that a table has for a role, the first here is taken.
DIRECTION = ("directed", "is_directed", "direction", "directionality")
SIGN = ("sign", "effect", "mor", "mode of regulation", "action", "regulation")
TYPE = ("interaction", "interaction_type", "relation", "relationship", "type", "mode", "annotation")
EVIDENCE = ("evidence", "db_sources", "edge_type", "sources", "method", "interaction_data_source")
PUBLICATIONS = (
    *("publications", "pmids", "pmid", "pubmed", "pubmed_id", "interaction_pubmed_id"),
    *("references", "citation"),
)
PATHWAY = ("pathway", "pathways", "pathway_name", "pathway_id")
DESCRIBING = (*DIRECTION, *SIGN, *TYPE, *EVIDENCE, *PUBLICATIONS, *COST, *CONFIDENCE, "mechanism")

_STEMS = ("protein", "node", "interactor", "gene", "participant", "entity")
TITLES = (
    *(title for pair in PAIRS for title in pair),
    *(stem + end for stem in _STEMS for end in "12ab"),
    *(*COST, *CONFIDENCE, *DIRECTION),
)
_DESCRIBING = {*map(fold, DESCRIBING + PATHWAY)}
_ARROW = r"[<|]?-+[>|]?"
_UNIT = r"[-+\N{MINUS SIGN}]?1([.,]0+)?"


def read_edges(
    table: Table,
    request: Request,
    ends: tuple[int, int] | None = None,
    directed: bool | None = None,
) -> Listing:
    """The interactions of a table. ``directed`` holds for rows that state nothing else."""
    table.asked = request.columns | {
        "weights": None if request.weights in WEIGHT_KINDS else request.weights
    }
    if ends is None:
        described = [column for column in table.columns if fold(column.title) in _DESCRIBING]
        tail, head = choose_ends(table, described, request.names)
    else:
        tail, head = (table.columns[at] for at in ends)
        table.roles |= dict.fromkeys(ends, "ends")

    def titled(*titles: str) -> list[Column]:
        free = {fold(column.title): column for column in table.free() if column.cells}
        return [free[key] for key in map(fold, titles) if key in free][:1]

    marks = titled(*DIRECTION) or [c for c in table.free() if _holds_directions(c)]
    direction = table.choose("direction_column", marks) if request.directed is None else None
    sign = table.choose("sign_column", _sign_columns(table, titled(*SIGN), head, request))
    effects = (
        _effect_flags(table) if sign is None and table.asked.get("sign_column") is None else []
    )
    table.roles |= dict.fromkeys(effects, "signs")
    evidence = table.choose("evidence_column", titled(*EVIDENCE))
    typed = (
        titled(*TYPE)
        or [c for c in table.free() if naming(c.title) < 1 and holds_relations(c.judged)][:1]
    )
    kind = table.choose("type_column", typed)
    mechanism = table.find("mechanism") if table.asked.get("type_column") is None else None
    cited = [c for c in table.free() if not c.title and c.holds(r"\d{7,8}([;,|]\d+)*")]
    publications = table.choose("publication_column", titled(*PUBLICATIONS) or cited[:1])
    pathway = table.choose("pathway_column", titled(*PATHWAY) if request.by_pathway else [])
    node_types = [c.at for c in table.free() if re.fullmatch("type[ab]", fold(c.title))]
    table.roles |= {at: "types" for at in (*node_types, mechanism) if at is not None}
    disputed = table.find("disputed") if sign is not None else None
    table.roles |= {} if disputed is None else {disputed: "disputed signs"}
    weights = choose_weights(table, request)
    others = stand_ins(table, (tail, head)) if ends is None else []
    table.load([*table.roles, *(column.at for column in others)])

    tails, heads = map(ids_of, (table, table), (tail, head), others or (None, None))
    listing = Listing(tails, heads, groups=None if pathway is None else table.coded(pathway))
    listing.missing_ids = ("",)
    without_prefixes(listing)
    if sign is None and _are_signs(table, weights.get("confidence")):
        sign = weights.pop("confidence")
        table.roles[sign] = "signs"
    read_weights(table, weights, listing, request)
    if sign is not None:
        listing.sign = _signs(table, sign)
    elif effects:
        up, down = map(table.flags, effects)
        listing.sign = np.where(up & down, BOTH_SIGNS, up.astype(np.int8) - down).astype(np.int8)
    as_listed = (fold(tail.title), fold(head.title)) == ("tail", "head")
    if direction is not None:
        _read_directions(table, direction, listing, blank=as_listed or directed)
    elif as_listed and request.directed is None:
        listing.directed = listing.paired_arcs = True
        request.report.decide("The header says tail and head, so rows are arcs as listed.")
    elif directed is None and acting_rule(tail, head) is not None:
        directed = True
        request.report.decide(f"By their titles, column {tail} acts on column {head}.")
    elif directed is None and listing.sign is not None and listing.sign.any():
        directed = True
        request.report.decide(
            "A sign is the first protein's effect on the second, so it is directed."
        )
    types = [table.coded(at) for at in (kind, sign, mechanism) if at is not None]
    apply_relations(listing, types, request, directed)
    if disputed is not None and listing.sign is not None:
        listing.sign = np.where(table.flags(disputed), BOTH_SIGNS, listing.sign).astype(np.int8)
    if (
        source := next((at for at in (evidence, mechanism, kind) if at is not None), None)
    ) is not None:
        listing.evidence = table.coded(source).map(lambda e: "" if e.lower() in MISSING else e)
    if publications is not None:
        listing.publications = pubmed_ids(table.coded(publications))
    for column in node_types:
        listing.leave_out("non-protein rows left out", table.coded(column).test(is_not_protein))
    return listing


def _holds_directions(column: Column) -> bool:
    """Arrows, or D and U. With no title, true and false can mean nothing else either."""
    untitled_flags = not column.title and column.is_flags and not column.is_numeric
    return untitled_flags or (column.holds("[DU]|[<|]-+[>|]?|-+[>|]") and column.at > 1)


def _sign_columns(
    table: Table, titled: list[Column], head: Column, request: Request
) -> list[Column]:
    """Logic models, such as CARNIVAL's, write 1 and -1 where others write a type."""
    # An effect with fractions is a size, and says nothing of who acts on whom.
    if titled and not (titled[0].says("effect") and titled[0].kind is Kind.NUMBER):
        return titled
    units = [c for c in table.free() if c.cells and all(re.fullmatch(_UNIT, x) for x in c.judged)]
    if sure := [
        c for c in units if fold(c.title) in map(fold, TYPE) or (not c.title and 0 < c.at < head.at)
    ]:
        return sure
    signed = [c for c in units if c.title and -1 in map(sign_of, c.judged)]
    unknown = [c for c in signed if fold(c.title) not in _DESCRIBING]
    if unknown and table.asked.get("sign_column") is None and request.directed is not False:
        raise table.unsure("sign_column", "may have signs, or else none, in", unknown)
    return [column for column in signed if column not in unknown]


def _effect_flags(table: Table) -> list[int]:
    """A column of true and false for activation and one for inhibition, if it has both."""
    flags = [c for c in table.free() if c.is_flags]
    # OmniPath's consensus_stimulation comes after its is_stimulation.
    by_sign = {sign_of(column.title): column.at for column in reversed(flags)}
    return [by_sign[1], by_sign[-1]] if {1, -1} <= by_sign.keys() else []


def _are_signs(table: Table, column: int | None) -> bool:
    """Whether all of a column's weights are 1 or -1, as CollecTRI's are."""
    if column is None or len(table.coded(column).texts) > 8 or table.asked.get("sign_column"):
        return False
    cells = [cell for cell in table.coded(column).distinct() if cell.lower() not in MISSING]
    return -1 in map(sign_of, cells) and all(re.fullmatch(_UNIT, cell) for cell in cells)


def _signs(table: Table, column: int) -> Ints:
    cells = table.coded(column)
    others = [cell for cell in cells.distinct() if not is_number(cell)]
    if len(others) < len(cells.distinct()) and not any(map(sign_of, others)):
        return np.sign(np.nan_to_num(table.numbers(column, "sign"))).astype(np.int8)
    # A dash is a minus among pluses, and otherwise a blank.
    minus = -1 if "+" in cells else 0
    return cells.lookup(lambda cell: minus if cell == "-" else sign_of(cell))


def _read_directions(table: Table, column: int, listing: Listing, blank: bool | None) -> None:
    """Set each row's direction from true and false, or from arrows as Reactome draws them."""
    cells = table.coded(column)
    if not all(re.fullmatch(_ARROW, cell) for cell in cells.distinct()) or cells.distinct() == [
        "-"
    ]:
        remedy = "Choose another with --direction-column, or give --directed or --undirected."
        listing.directed = table.flags(column, blank, remedy)
        return
    forward = cells.test(lambda arrow: not arrow.endswith("-"))
    backward = cells.test(lambda arrow: not arrow.startswith("-"))
    listing.directed, kept = forward != backward, forward | ~backward
    tails, heads = listing.tails, listing.heads
    listing.tails, listing.heads = tails.where(kept, heads), heads.where(kept, tails)
    blunt = cells.test(("-|", "|-", "|-|").__contains__)
    listing.sign = np.where(blunt, -1, 0 if listing.sign is None else listing.sign).astype(np.int8)


def _read(source: Source, request: Request) -> Listing:
    return read_edges(source.table, request)


FORMAT = NetworkFormat(
    "table",
    "Two columns of proteins, with optional weight, direction, evidence and sign",
    recognises=lambda source: True,
    read=_read,
    titles=TITLES,
    order=100,
)
