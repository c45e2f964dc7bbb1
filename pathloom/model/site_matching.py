"""Find measured sites among the known ones, whichever species or isoform numbered them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pathloom.model.sites import (
    FLANK,
    GAP,
    PROTEIN_ID,
    UNSTATED_PROTEIN,
    UNSTATED_RESIDUE,
    Site,
    split_site,
    window_in_name,
)

# Unrelated windows agree in about one residue of ten, and a mouse's and a human's in nine.
_SAME_SITE = 0.7
_OTHER_SITE = 0.5
_FEWEST_COMPARED = 5
_CORE = slice(FLANK - 5, FLANK + 6)


@dataclass(frozen=True)
class SiteMatches:
    """``labels`` has each measured site under its protein's id and, if ``matched``, the known name.

    ``renumbered`` counts the matches whose window was found at another position.
    """

    labels: dict[str, str]
    matched: frozenset[str]
    renumbered: int
    has_windows: bool

    @property
    def note(self) -> str:
        count = f"{len(self.matched):,} of the {len(self.labels):,} measured sites are known sites"
        if self.has_windows:
            return (
                f"{count}; {self.renumbered:,} of them were found by sequence at another position."
            )
        return (
            f"{count}. The table has no sequence windows, so sites were matched by position alone, "
            "which misses most of those of another species or isoform."
        )


def match_sites(
    labels: Iterable[str],
    windows: Mapping[str, str],
    known: Mapping[str, str],
    ids: Mapping[str, str] | None = None,
) -> SiteMatches:
    """Match sites by their window within their protein, and by position where there is no window.

    Parameters
    ----------
    labels
        The measured sites, such as ``Mapk1_T183``.
    windows
        The windows of those that have one.
    known
        Each known site's label, with its window or a blank.
    ids
        The id that the known labels use for each protein of the measured ones.

    Examples
    --------
    >>> known = {"MAPK1_T185": "HDHTGFLTEYVATRW"}
    >>> windows = {"Mapk1_T183": "__HTGFLTEYVAT__"}
    >>> match_sites(["Mapk1_T183"], windows, known, {"Mapk1": "MAPK1"}).labels
    {'Mapk1_T183': 'MAPK1_T185'}
    """
    of_protein: dict[str, dict[str, str]] = defaultdict(dict)
    by_core: dict[str, list[str]] = defaultdict(list)
    for label, window in known.items():
        protein, name = split_site(label)
        of_protein[protein][name] = window
        if window and GAP not in window[_CORE]:
            by_core[window[_CORE]].append(label)
    found, matched, renumbered, has_windows = {}, set(), 0, bool(windows)
    for label in labels:
        typed, name = split_site(label)
        protein = ids.get(typed, typed) if ids else typed
        if not name:
            found[label] = protein
            continue
        window = windows.get(label) or window_in_name(name)
        has_windows |= bool(window)
        own = f"{protein}_{name}"
        if protein in of_protein:
            best = _within(of_protein[protein], name, window)
            match = best and f"{protein}_{best}"
        else:
            # Only a protein with no known name may be any: a paralogue has the same windows.
            same = by_core.get(window[_CORE], []) if _is_unnamed(typed, protein) else []
            match = same[0] if len(same) == 1 else ""
        if match:
            matched.add(label)
            renumbered += bool(window) and split_site(match)[1][1:] != name[1:]
        elif own in known:
            # Its window shows that it is not the known site of that number.
            own = Site(protein, name[0], 0, window).label
        found[label] = match or own
    return SiteMatches(found, frozenset(matched), renumbered, has_windows)


def _is_unnamed(typed: str, protein: str) -> bool:
    return protein == typed and (typed == UNSTATED_PROTEIN or bool(PROTEIN_ID.fullmatch(typed)))


def _within(sites: Mapping[str, str], name: str, window: str) -> str:
    """The name of the site that is meant among one protein's, or a blank."""
    likeness = {each: _likeness(window, other) for each, other in sites.items()} if window else {}
    alike = {each: share for each, share in likeness.items() if share and share >= _SAME_SITE}
    if alike:
        # Repeats in a protein have the same window, and the nearest is the likeliest.
        position = int(name[1:]) if name[1:].isdigit() else 0
        return max(alike, key=lambda each: (alike[each], -abs(int(each[1:]) - position)))
    residues = "STY" if name[0] == UNSTATED_RESIDUE else name[0]
    for each in (residue + name[1:] for residue in residues):
        if each in sites and ((share := likeness.get(each)) is None or share >= _OTHER_SITE):
            return each
    return ""


def _likeness(first: str, second: str) -> float | None:
    """The share of the flanks that two windows have in common; None if too little is known."""
    if not second:
        return None
    if (first[FLANK] == "Y") != (second[FLANK] == "Y"):
        return 0
    pairs = [a == b for a, b in zip(first, second, strict=True) if a != GAP and b != GAP]
    if len(pairs) <= _FEWEST_COMPARED:
        return None
    return (sum(pairs) - (first[FLANK] == second[FLANK])) / (len(pairs) - 1)
