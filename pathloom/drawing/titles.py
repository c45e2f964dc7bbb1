"""A result's title: the question that it answers."""

from functools import partial

from pathloom.errors import counted, listed
from pathloom.result import Result

MOST_NAMED = 4


def title_of(result: Result) -> str:
    """The question that a result answers, in a few words.

    Examples
    --------
    >>> import pathloom
    >>> network = pathloom.Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> title_of(pathloom.run("pathlinker", network, ["EGFR"], ["ELK1"]))
    'From EGFR to ELK1'
    """
    if stated := result.details.get("title"):
        return str(stated)
    about = result.provenance.get("pathway") or result.provenance.get("experiment")
    question = _question(result)
    if context := result.provenance.get("context"):
        question += f", in {context if isinstance(context, str) else listed(context, 2)}"
    return f"{about}: {question}" if about else question[0].upper() + question[1:]


def doubts_on_sources(result: Result) -> list[str]:
    """What a mechanism says if the data speak against its source, or show none."""
    is_doubtful = (
        result.details.get("contradicted_sources") or result.details.get("rooted") is False
    )
    return list(result.details.get("on_sources", ())) if is_doubtful else []


def _question(result: Result) -> str:
    proteins, named = result.proteins, partial(_named, result.symbols)
    if (contrasts := result.details.get("contrasts")) is not None:
        if len(contrasts) > 1:
            return f"what changed in {listed(contrasts, MOST_NAMED)}"
        drawn = [each for each in result.sources if each in set(proteins["protein"])]
        return f"what changed downstream of {named(drawn)}" if drawn else "what changed"
    if "knock_out" in proteins and result.targets:
        after = f" after {named(result.sources)}" if result.sources else ""
        return f"what controls {named(result.targets)}{after}"
    if hits := int((proteins["role"] == "hit").sum()) if "role" in proteins else 0:
        return f"what joins {counted(hits, 'hit')}"
    if result.sources and result.targets:
        return f"from {named(result.sources)} to {named(result.targets)}"
    return result.method or "result"


def _named(symbols: dict[str, str], ids: list[str]) -> str:
    """A protein that is not in the result has no symbol there, so it is only counted."""
    ids = sorted(ids, key=lambda each: each not in symbols)
    known = sum(each in symbols for each in ids) or len(ids)
    return listed((symbols.get(each, each) for each in ids), min(known, MOST_NAMED))
