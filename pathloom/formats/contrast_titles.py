"""What a contrast's title says of its replicate, its time and its dose."""

import math
import re
from typing import NamedTuple

_MINUTES = {"s": 1 / 60, "m": 1, "h": 60, "d": 1440, "w": 10_080}
_AMOUNT = r"\d+(?:[.,p]\d+)?"
_UNIT = r"(?i:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|w(?:ee)?ks?|dpi|hpi|h)|[smd]"
# Not the end of a name such as IL6, nor a symbol such as POLR2H, though EGF10min has a time.
_TIME = re.compile(
    r"(?<![\d.,])(?!(?<=[A-Z])\d+H(?![A-Za-z]))(?:(?<![A-Za-z])[Tt](?=\d))?"
    rf"({_AMOUNT})[ _.-]?({_UNIT})(?![a-z\d]|[A-Z](?![a-z]))"
    rf"|(?<![A-Za-z])(?i:(day|week|hour|min))[ _.-]?({_AMOUNT})(?![\d])"
)
# TP53, TP63 and TP73 are genes.
_STEP = re.compile(
    r"(?<![A-Za-z\d])(?:[Tt]|[Tt]ime[ _]?|(?:TP|tp)(?![5-7]3))(\d+(?:\.\d+)?)(?![A-Za-z\d])"
)
_DOSE = re.compile(
    rf"(?<![\d.,])({_AMOUNT})[ _]?([pnuµμm]M|[pnuµμm]g[ _./]?(?:m[lL]|kg)|[nuµμm]g|Gy|I?U/m[lL])"
    r"(?![a-z])"
)
_REPLICATE = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?:(?i:(?:bio|tech)?[ _.]?rep(?:l|licate)?|bio"
    r"|exp(?:eriment)?|run|batch|donor|mouse|br|tr)[ _.#-]?(?:\d+|[A-F])"
    r"|(?<![\dA-Za-z])[Rr]\d)(?![A-Za-z\d])"
)
_NUMBERED = re.compile(r"(.*[^\d\W_].*?)[ _.]([1-9]\d?|[A-Fa-f])|(.+) \((\d+)\)")
_AVERAGE = re.compile(
    r"(?i)(?<![a-z])(mean|average|avg|median)(?![a-z])([ _.]*(log2?[ _.]*)?(ratio|fc))?"
)
_VERSUS = re.compile(r"(?i)[\W_](?:vs?|versus|over)[\W_]| ?/ ")


class Title(NamedTuple):
    """``condition`` is the title less its time. ``minutes`` is NaN for a time with no unit."""

    condition: str
    time: str
    minutes: float
    dose: str
    # Orders the times that have no unit, such as T1 and T2.
    step: float


def without_replicate(title: str) -> tuple[str, bool]:
    """A title less its replicate's number, and whether a word says that it is one.

    >>> without_replicate("EGF_8 min_Rep2"), without_replicate("KO_2")
    (('EGF_8 min', True), ('KO', False))
    """
    if (stem := _REPLICATE.sub("", title)) != title:
        return _tidy(stem), True
    found = _NUMBERED.fullmatch(title)
    is_time = any(each.end() == len(title) for each in _TIME.finditer(title))
    return (_tidy(found[1] or found[3]) if found and not is_time else title), False


def without_average(title: str) -> str:
    return _tidy(_AVERAGE.sub("", title))


def key_of(title: str) -> str:
    """A title without the spaces, marks and letter case in which replicates may differ."""
    title = re.sub(r"(?<=\d)[\W_]+(?=\d)", "x", title.casefold())
    return re.sub(r"[^\w+]+|_", "", re.sub(r"-(?![a-z\d])", "minus", title))


def parse_title(title: str) -> Title:
    """Of a comparison such as ``24h vs 0h``, the first side gives the time and the dose.

    >>> parse_title("EGF_10nM_8 min")[:4]
    ('EGF_10nM', '8 min', 8.0, '10 nM')
    """
    first = _VERSUS.split(title)[0]
    dose = f"{_number(found[1]):g} {found[2]}" if (found := _DOSE.search(first)) else ""
    if found := _TIME.search(_DOSE.sub(lambda each: " " * len(each[0]), first)):
        amount, unit = _number(found[1] or found[4]), (found[2] or found[3]).lower()[0]
        label = f"{amount:g} {'min' if unit == 'm' else unit}"
        minutes = step = amount * _MINUTES[unit]
    elif found := _STEP.search(first):
        label, minutes, step = found[0], math.nan, float(found[1])
    else:
        return Title(title, "", math.nan, dose, math.nan)
    # The other side may be matched in time, as in "EGF 5min vs control 5min".
    rest = title[: found.start()] + title[found.end() :].replace(found[0], "")
    return Title(_tidy(rest), label, minutes, dose, step)


def _number(text: str) -> float:
    return float(re.sub("[,p]", ".", text))


def _tidy(text: str) -> str:
    return re.sub(r"([ _.])[ _.]+", r"\1", text.replace("()", "")).strip(" _.:,")
