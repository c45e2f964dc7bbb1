"""The interactions that OmniPath's web service and clients return."""

import numpy as np

from pathloom.formats.networks.listing import (
    BOTH_SIGNS,
    Listing,
    NetworkFormat,
    Request,
    Source,
    other_species,
    pubmed_ids,
)
from pathloom.formats.networks.weights import choose_weights, read_weights
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import is_flag
from pathloom.formats.tables.titles import fold
from pathloom.model.network import Mask

_ENDS = ("source", "target")
_FLAGS = ("is_directed", "is_stimulation", "is_inhibition")
_CONSENSUS = ("consensus_stimulation", "consensus_inhibition")
_OPTIONAL = (
    *("sources", "references", "type", "consensus_direction", *_FLAGS, *_CONSENSUS),
    *(f"{what}_{end}" for what in ("entity_type", "ncbi_tax_id") for end in _ENDS),
    *(f"{end}_genesymbol" for end in _ENDS),
)


def _recognises(source: Source) -> bool:
    table = source.table
    if table.header:
        return None not in map(table.find, (*_ENDS, *_FLAGS))
    # Without its header nothing says which of the flags is which, and none may pass for a weight.
    flags = [
        at for at in range(2, min(table.width, 10)) if all(map(is_flag, table.sample(at) or "?"))
    ]
    return len(flags) >= len(_FLAGS)


def _read(source: Source, request: Request) -> Listing:
    table = source.table
    ends = [table.require(end) for end in _ENDS]
    table.require("is_directed")
    table.roles |= dict(zip(ends, ("first proteins", "second proteins"), strict=True))
    weights = choose_weights(table, request) if request.weights else {}
    table.load([*ends, *map(table.find, _OPTIONAL), *weights.values()])

    def cells(title: str) -> Coded:
        column = table.find(title)
        return Coded.repeated("", len(table)) if column is None else table.coded(column)

    def flag(title: str) -> Mask:
        column = table.find(title)
        if column is None:
            return np.zeros(len(table), bool)
        return table.flags(column, blank=None if title == "is_directed" else False)

    def sign(up: str, down: str) -> np.ndarray:
        return flag(up).astype(np.int8) - flag(down)

    # Where resources disagree, OmniPath's consensus has the casting vote.
    stated = sign(*_FLAGS[1:])
    stated = np.where(stated == 0, sign(*_CONSENSUS), stated)
    stated[(stated == 0) & flag("is_stimulation") & flag("is_inhibition")] = BOTH_SIGNS
    odd = cells("type").test(lambda cell: "rna" in cell or "small_molecule" in cell)
    proteins, has_complex = [], np.zeros(len(table), bool)
    for end in _ENDS:
        # A complex stays, under the symbols of its members, such as ITGAV_ITGB3.
        labels = cells(f"{end}_genesymbol").sub("^COMPLEX:", "")
        labelled = cells(end).test(lambda cell: cell.startswith("COMPLEX:")) & ~labels.equals("")
        other = cells(f"entity_type_{end}").test(lambda cell: fold(cell) not in ("", "protein"))
        other |= cells(end).test(lambda cell: cell.startswith(("COMPLEX:", "MIMAT", "MI0")))
        odd |= other & ~labelled
        has_complex |= labelled
        proteins.append(labels.where(labelled, cells(end)))
    left_out = {"non-protein rows left out": odd}
    # OmniPath lists each of SIGNOR's complexes once for every choice among its members' families.
    left_out["complexes from SIGNOR alone left out"] = has_complex & cells("sources").equals(
        "SIGNOR"
    )
    if table.find("consensus_direction") is not None:
        outvoted = flag("is_directed") & ~flag("consensus_direction")
        left_out["rows against most sources' direction left out"] = outvoted
    if not request.protein_dna:
        left_out["protein-to-DNA rows left out"] = cells("type").map(fold).equals("transcriptional")
    taxa = [cells(f"ncbi_tax_id_{end}") for end in _ENDS]
    listing = Listing(
        proteins[0],
        proteins[1],
        directed=flag("is_directed"),
        evidence=cells("sources").sub(";", "|"),
        publications=pubmed_ids(cells("references")),
        sign=stated,
        left_out=left_out | other_species(taxa[0], taxa[1], request, source.name),
    )
    request.report.decide("Each row's direction was read from column 'is_directed'.")
    read_weights(table, weights, listing, request)
    return listing


FORMAT = NetworkFormat(
    "omnipath",
    "OmniPath's interactions; each row's direction and sign, unweighted",
    _recognises,
    _read,
    titles=_ENDS + _FLAGS,
)
