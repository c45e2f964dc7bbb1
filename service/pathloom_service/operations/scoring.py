"""Whether a job can be scored, and an evaluation's scores in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pathloom.errors import InputError
from pathloom_service.jobs import submission

Negatives = Literal["sampled", "all"]


@dataclass(frozen=True)
class Scorable:
    can: bool
    # Why not, or else what to bear in mind.
    reason: str


@dataclass(frozen=True)
class Score:
    fmax: float
    precision: float | None
    recall: float | None
    baseline: float
    is_prediction: bool
    sentence: str


def scorable(job: str, against: str | None = None) -> Scorable:
    """What submitting an evaluation would meet. Nothing is stored."""
    try:
        plan = submission.resolve("evaluation", {"jobs": [job], "against": against})
    except InputError as error:
        return Scorable(False, str(error))
    return Scorable(True, " ".join(plan.notes))


def score(row: Mapping[str, Any], negatives: Negatives) -> Score:
    """A row of the table "scores" or "composite", against one kind of negatives.

    The curve that goes with it is ``precision`` or ``precision_all`` in the table "curves".
    """
    suffix = "_all" if negatives == "all" else ""
    fmax, baseline = row[f"fmax{suffix}"], row[f"baseline{suffix}"]
    against = "all other" if negatives == "all" else "a sample of the other"
    sentence = (
        f"Against {against} {row['level']} of the interactome, the best balance of precision and "
        f"recall (Fmax, from 0 to 1) is {fmax:.3f}. "
        f"Ranking by confidence alone gives {baseline:.3f}."
    )
    if knowledge := row.get("knowledge"):
        sentence += f" This is no prediction: the method read {knowledge}."
    peak = row.get(f"precision{suffix}"), row.get(f"recall{suffix}")
    return Score(fmax, *peak, baseline, not knowledge, sentence)
