"""What an experiment can say about a prediction."""

from typing import Literal, get_args

Outcome = Literal["confirmed", "refuted", "inconclusive"]
OUTCOMES = get_args(Outcome)
# What the loss of a protein did to a readout, or is expected to do.
Seen = Literal["up", "down", "no effect"]
DIRECTIONS: dict[int, Seen] = {1: "up", -1: "down", 0: "no effect"}
MOST_OBSERVATIONS = 10_000
_SPELLINGS = {
    "up": "up higher increased increase raised 1 +1 1.0",
    "down": "down lower decreased decrease lowered reduced -1 -1.0",
    "no effect": "noeffect nochange none unchanged same 0 0.0",
}


def seen_in(given: object) -> object:
    """The direction that a word or a sign stands for. Anything else stays as it is.

    >>> seen_in("Reduced"), seen_in(0), seen_in("maybe")
    ('down', 'no effect', 'maybe')
    """
    word = "".join(str(given).lower().replace("\N{MINUS SIGN}", "-").split())
    found = (seen for seen, words in _SPELLINGS.items() if word in words.split())
    return None if given is None else next(found, given)
