"""What single cells say: a missing value, a number, yes or no, a sign, or a protein's role."""

import re
from typing import Literal

from pathloom.formats.tables.titles import fold, words

Role = Literal["sources", "targets"]

MISSING = ("", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "<na>")
# NA may be somebody's gene, so these alone are surely no id.
MISSING_IDS = ("", "-", "--", "---", "#N/A", "UNKNOWN", "nan", "NaN")
# What programs and spreadsheets write where they could not measure or compute a number.
NOT_MEASURED = r"(?i)^(#[a-z/0]+[!?]|n\.? ?d(ef)?\.?|filtered|not (detected|quantified|found)|\.)$"
NO_ROLE = (*MISSING, "intermediate", "other")

_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_YES = ("true", "t", "yes", "y", "d", "directed", "wahr", "vrai", "x")
_NO = ("false", "f", "no", "n", "u", "undirected", "falsch", "faux")
_ROLES: dict[Role, str] = {
    "sources": r"\b(sources?|receptors?|upstream|inputs?|perturbations?)\b|^both$",
    "targets": r"\b(targets?|t ?fs|tf|trs?|transcription\w*|regulators?|downstream|outputs?)\b"
    "|^both$",
}
_HEADING = (
    r"(my |the )?(sources?|receptors?|targets?|t ?fs|transcription\w* \w+|regulators?)( \w+)?"
)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def truth(cell: str) -> bool | None:
    """Yes or no in any usual spelling, such as ``TRUE``, ``1``, ``x`` or ``U``; else None."""
    if is_number(cell):
        return {"0": False, "1": True}.get(re.sub(r"([.,]0+)?([eE]\+?0+)?$", "", cell))
    return True if fold(cell) in _YES else False if fold(cell) in _NO else None


def is_flag(cell: str) -> bool:
    return truth(cell) is not None


def sign_of(text: str) -> int:
    """1 for words or marks of activation, -1 for those of inhibition, and 0 for both or neither."""
    text = re.sub(r"[.,]0+$", "", text.lower().replace("\N{MINUS SIGN}", "-"))
    down = r"inhibit|repress|down[-_ ]?regul|(in|de)activat|decreas|-\|$|^(negative|down|-1)$"
    up = r"(?<!in)(?<!de)activat|stimulat|up[-_ ]?regul|increas|^(positive|up|\+1?|1)$"
    return bool(re.search(up, text)) - bool(re.search(down, text))


def roles_in(text: str) -> set[Role]:
    """The roles that a title or a cell names.

    >>> roles_in("Transcription factors"), roles_in("EGFR")
    ({'targets'}, set())
    """
    spaced = " ".join(words(text))
    return {role for role, pattern in _ROLES.items() if re.search(pattern, spaced)}


def heading_roles(cell: str) -> set[Role]:
    """The roles that a cell among symbols heads. TF is transferrin's symbol, and heads none."""
    if re.fullmatch(r"[A-Z]{1,5}|.*\d.*|.{40,}", cell):
        return set()
    return roles_in(cell) if re.fullmatch(_HEADING, " ".join(words(cell))) else set()
