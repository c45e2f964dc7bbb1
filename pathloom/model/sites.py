"""A phosphosite is a protein, a residue and a position. This is the one parser of its spellings."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from pathloom.organisms import ACCESSION

# A window has this many residues on each side of its site, and GAP where one is not known.
FLANK = 7
GAP = "_"
UNSTATED_RESIDUE = "X"
UNSTATED_PROTEIN = "?"

_LETTERS = {"ser": "S", "thr": "T", "tyr": "Y", "his": "H", "lys": "K", "cys": "C"}
_LABEL = re.compile(r"(.+)_([A-Z]\d+|(?=.{5})[A-Z]*[sty][A-Z]*)")
_AMINO_ACIDS = "[ACDEFGHIKLMNPQRSTUVWXY_]"
_WINDOW = re.compile(rf"{_AMINO_ACIDS}{{7,}}")
PROTEIN_ID = re.compile(rf"(?:{ACCESSION.pattern})(-\d+)?|[NXY]P_\d+(\.\d+)?|ENS[A-Z]*\d+(\.\d+)?")
_OTHER_MODIFICATION = re.compile(r"\d+x(?!Phospho)[\w:+ -]+\[[^\]]*\]")
_REMARK = re.compile(r"(\d+x)?\bPhospho\w*|\d+xPhospho|(?<=\d) ?\([\d.]+%?\)", re.IGNORECASE)
_PHOSPHATE = re.compile(
    r"([STY])(?:[(\[](?:(?i:ph|p|phospho[^\])]*\)?|unimod:21)|\+?(?:79\.9\d*|80(?:\.0*)?|166\.9\d*"
    r"|167|181|243)[\d.]*|1|0\.(?:7[5-9]|[89])\d*)[)\]]|[*#@])|p([STY])"
)


class _Spelling:
    """One residue, a run of them such as ``S93sT95t``, and further ones after separators."""

    def __init__(self, letters: str) -> None:
        one = rf"(?:p-?)?({letters})[-_ (]?([1-9]\d{{0,4}})"
        run = rf"(?:{one}(?:[sty](?!\d))?(?:-?[pP])?)+(?![A-Za-z\d])"
        self.one = re.compile(one)
        self.several = re.compile(rf"(?<![A-Za-z\d]){run}(?:[\W_]+{run})*")


# Other residues count only where these are missing, since C3 and K1 are names too.
_SPELLINGS = (_Spelling("(?i:Ser|Thr|Tyr)|[STYsty]"), _Spelling("(?i:His|Lys|Cys)|[HKC]"))
_NUMBER_FIRST = re.compile(r"(?<![A-Za-z\d])([1-9]\d{0,4})[-_ ]?([STY])$")
_NUMBER_ALONE = re.compile(r"(.+?)[;_@:~ ]([1-9]\d{0,4})(?:;([A-Z_]*))?")


class Site(NamedTuple):
    """``protein`` is blank if the text named none, and ``position`` 0 if only a window is known."""

    protein: str
    residue: str
    position: int
    window: str = ""

    @property
    def name(self) -> str:
        """Such as ``T185``. With no position it is the sequence, with the site in lower case."""
        if self.position:
            return f"{self.residue}{self.position}"
        marked = self.window[:FLANK] + self.residue.lower() + self.window[FLANK + 1 :]
        return marked.replace(GAP, "")

    @property
    def label(self) -> str:
        return f"{self.protein or UNSTATED_PROTEIN}_{self.name}"


def split_site(label: str) -> tuple[str, str]:
    """A site's protein and name, from the label that Pathloom gives it. Others have no name.

    >>> split_site("MAPK1_T185"), split_site("MAPK1")
    (('MAPK1', 'T185'), ('MAPK1', ''))
    """
    site = _LABEL.fullmatch(label)
    return (site[1], site[2]) if site else (label, "")


def are_sites(labels: Iterable[str]) -> bool:
    """Whether most of the first labels are those of sites."""
    found = [bool(_LABEL.fullmatch(str(label))) for label in islice(labels, 200)]
    return 2 * sum(found) > len(found)


def parse_sites(text: str, bare_numbers: bool = False) -> list[Site]:
    """The sites in a cell, however it spells them. Of several proteins, the first is taken.

    Parameters
    ----------
    text
        Residues, with or without their protein and window.
    bare_numbers
        Whether a number after a name is a position, as in ``LARP7;256``.

    Examples
    --------
    >>> [site.label for site in parse_sites("PRAG1-pS737-pS740")]
    ['PRAG1_S737', 'PRAG1_S740']
    >>> [parse_sites(text)[0].name for text in ("Ser473", "STAT3;Y705;", "1xPhospho [S9(100)]")]
    ['S473', 'Y705', 'S9']
    """
    if "(" in text or "hospho" in text:
        text = _REMARK.sub("", _OTHER_MODIFICATION.sub("", text) if "xPhospho" in text else text)
    for spelling in _SPELLINGS:
        if found := spelling.several.search(text):
            protein = _protein(text[: found.start()])
            # MSstats names the protein again before each site.
            again = text[: found.start()].strip(" _")
            if again and again in text[found.end() :]:
                rest = text[found.start() :].replace(again, "")
                found, text = spelling.several.match(rest) or found, rest
            residues = dict.fromkeys(spelling.one.findall(found[0]))
            sites = [Site(protein, _letter(acid), int(at)) for acid, at in residues]
            if len(sites) == 1 and (after := _WINDOW.search(text, found.end())):
                return [sites[0]._replace(window=centred(after[0], sites[0].residue))]
            return sites
    if found := _NUMBER_FIRST.search(text):
        return [Site(_protein(text[: found.start()]), found[2], int(found[1]))]
    if bare_numbers and (found := _NUMBER_ALONE.fullmatch(text)):
        window = centred(found[3] or "")
        residue = window[FLANK] if window else UNSTATED_RESIDUE
        return [Site(_protein(found[1]), residue, int(found[2]), window)]
    return []


def _letter(acid: str) -> str:
    return _LETTERS.get(acid.lower()) or acid.upper()


def _protein(text: str) -> str:
    """A symbol if there is one among the names, since it also serves for another organism."""
    text = text.strip(" _-.:;,|~@([")
    if text.isalnum():
        return text
    names = [name for name in re.split(r"[;|:~ ,/()\[\]]+", text) if name not in ("", "sp", "tr")]
    if len(names) == 1 and any(map(PROTEIN_ID.fullmatch, parts := names[0].split("_", 1))):
        names = parts
    names = [name for name in names if name not in ("NA", "nan")]
    symbols = (name for name in names if not PROTEIN_ID.fullmatch(name) and "_" not in name)
    return next(symbols, names[0] if names else "")


def centred(sequence: str, residue: str = "") -> str:
    """The standard window around the middle of a sequence, or a blank if ``residue`` is not there.

    >>> centred("ARTSsFAEP"), centred("ARTSSFAEP", "Y")
    ('___ARTSSFAEP___', '')
    """
    sequence, middle = sequence.upper(), len(sequence) // 2
    if len(sequence) % 2 == 0 or not _WINDOW.fullmatch(sequence):
        return ""
    return around(sequence, middle) if residue in ("", sequence[middle]) else ""


def around(sequence: str, at: int) -> str:
    return (GAP * FLANK + sequence + GAP * FLANK)[at : at + 2 * FLANK + 1]


def peptide_windows(peptide: str) -> list[str]:
    """What a peptide shows of the window of each residue that it marks as phosphorylated.

    >>> peptide_windows("_FS(ph)PVLGR_"), peptide_windows("AARyK")
    (['______FSPVLGR__'], ['____AARYK______'])
    """
    marked = re.sub(r"^\[?[A-Z-]+\]?\.|\.\[?[A-Z-]+\]?$", "", peptide)
    marked = _PHOSPHATE.sub(lambda found: (found[1] or found[2]).lower(), marked)
    marked = re.sub(r"^n?\[[^\]]*\]|\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\)|[^A-Za-z]", "", marked)
    return [around(marked.upper(), at) for at, acid in enumerate(marked) if acid in "sty"]


def window_in_name(name: str) -> str:
    """The window of a site that has no position, and is named by its sequence."""
    return "" if name[-1:].isdigit() else next(iter(peptide_windows(name)), "")
