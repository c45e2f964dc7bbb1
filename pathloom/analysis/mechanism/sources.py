"""Where a mechanism starts, and what the data say of that."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from pathloom.analysis.causes.ranking import Causes
from pathloom.model.protein_values import Values

# The log odds that a user is right about a source, before the data are heard.
STATED = 4.0
# The data contradict a source if they give the other sign these log odds as a cause.
CONTRADICTS = 2.0


@dataclass(frozen=True, eq=False)
class Sources:
    """``signs`` is by id. ``support`` has the log odds that the data give each one's sign."""

    signs: dict[str, int]
    support: dict[str, float]
    # The confidence of a cause that was found, or None if the user gave the sources.
    confidence: float | None = None

    @classmethod
    def of(cls, given: Values | None, causes: Causes, most: int) -> "Sources":
        """A source that has no sign gets the likelier. Without any, the cause that stands out."""
        table = causes.table.set_index("protein")
        if not given:
            signs = dict(list(causes.standing_out.items())[:most])
            support = table["score"][list(signs)].abs().to_dict()
            return cls(signs, support, float(table["confidence"].max()))
        scores = table["score"].reindex(list(given), fill_value=0.0)
        signs = {each: int(np.sign(sign or scores[each] or 1)) for each, sign in given.items()}
        return cls(signs, (scores * pd.Series(signs)).to_dict())

    @property
    def are_given(self) -> bool:
        return self.confidence is None

    @property
    def contradicted(self) -> dict[str, int]:
        return {each: s for each, s in self.signs.items() if self.support[each] <= -CONTRADICTS}

    def trust(self, source: str) -> float:
        odds = self.support[source]
        return self.confidence or float(expit(odds if odds <= -CONTRADICTS else STATED + odds))

    def doubting(self, sources: Iterable[str]) -> "Sources":
        """With these contradicted too, unless they are clearly a cause with their own sign."""
        doubted = (each for each in sources if -CONTRADICTS < self.support[each] < CONTRADICTS)
        return replace(self, support=self.support | dict.fromkeys(doubted, -CONTRADICTS))
