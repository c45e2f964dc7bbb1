"""Sites and windows for a whole column at once. Arrow takes the plainest cells, to save time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.formats.tables.coded import Coded
from pathloom.model.sites import FLANK, GAP, parse_sites
from pathloom.organisms import ACCESSION

_RESIDUE = r"[STY][1-9]\d{0,4}"
_PLAIN = (
    rf"^(?:(?:(?:{ACCESSION.pattern.replace('([', '(?:[')});)?"
    r"(?P<protein>[A-Za-z]{2}[A-Za-z\d]*|[A-RU-Z][A-Z\d]*)[;_-]p?)?"
    rf"(?P<names>{_RESIDUE}(?:;{_RESIDUE})*)(?:;(?P<window>[A-Z_]{{7,}})?)?$"
)
# These names may be read as residues, or as none.
_DOUBTFUL = r"(?i)^(p?[sty]\d.*|p?(ser|thr|tyr).*|na|nan|phospho.*)$"


def sites_in(cells: Coded, bare_numbers: bool) -> tuple[Coded, Coded, Coded]:
    """Each row's protein, its sites' names joined by semicolons, and a lone site's window."""
    plain = pc.extract_regex(cells.texts, _PLAIN)
    proteins, names, windows = (plain.field(at) for at in range(3))
    is_other = pc.or_(plain.is_null(), pc.match_substring_regex(proteins, _DOUBTFUL))
    windows = _centred(pc.if_else(pc.match_substring(names, ";"), "", windows))
    middles = pc.utf8_slice_codeunits(windows, FLANK, FLANK + 1)
    windows = pc.if_else(pc.equal(middles, pc.utf8_slice_codeunits(names, 0, 1)), windows, "")
    others = [parse_sites(text, bare_numbers) for text in cells.texts.filter(is_other).to_pylist()]

    def column(texts: pa.Array, own: list[str]) -> Coded:
        return cells.renamed(pc.replace_with_mask(texts, is_other, pa.array(own, pa.string())))

    return (
        column(proteins, [found[0].protein if found else "" for found in others]),
        column(names, [";".join([site.name for site in found]) for found in others]),
        column(windows, [found[0].window if len(found) == 1 else "" for found in others]),
    )


def windows_in(cells: Coded) -> Coded:
    """The standard window around the middle of each cell's first sequence, or a blank."""
    first = pc.replace_substring_regex(cells.texts, "[;|-].*", "")
    return cells.renamed(_centred(pc.ascii_upper(first)))


def _centred(texts: pa.Array) -> pa.Array:
    is_window = pc.match_substring_regex(texts, r"^[AC-IK-NP-Y_]{7,}$").to_numpy(False)
    lengths = pc.binary_length(texts).to_numpy() * is_window
    padded = pc.binary_join_element_wise(GAP * FLANK, texts, GAP * FLANK, "")
    found = pa.repeat("", len(texts))
    for length in np.unique(lengths[lengths % 2 == 1]).tolist():
        window = pc.utf8_slice_codeunits(padded, length // 2, length // 2 + 2 * FLANK + 1)
        found = pc.if_else(lengths == length, window, found)
    return found
