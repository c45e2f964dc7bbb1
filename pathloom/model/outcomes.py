"""What an experiment can say about a prediction."""

from typing import Literal, get_args

Outcome = Literal["confirmed", "refuted", "inconclusive"]
OUTCOMES = get_args(Outcome)
MOST_OBSERVATIONS = 10_000
