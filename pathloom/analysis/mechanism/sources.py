"""Where a mechanism starts, and what the data say of that."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from pathloom.analysis.causes.ranking import Causes
from pathloom.model.protein_values import Values

# The data contradict a source if they give the other sign these log odds as a cause.
CONTRADICTS = 2.0


@dataclass(frozen=True, eq=False)
class Sources:
    """``signs`` is by id. ``support`` has the log odds that the data give each one's sign."""

    signs: dict[str, int]
    support: dict[str, float]
    trust: dict[str, float]
    are_given: bool

    @classmethod
    def of(cls, given: Values | None, causes: Causes, most: int) -> "Sources":
        """A source that has no sign gets the likelier. Without any, the cause that stands out."""
        table = causes.table.set_index("protein")
        if not given:
            signs = dict(list(causes.standing_out.items())[:most])
            support = table["score"][list(signs)].abs().to_dict()
            return cls(signs, support, dict.fromkeys(signs, table["confidence"].max()), False)
        scores = table["score"].reindex(list(given), fill_value=0.0)
        signs = {each: int(np.sign(sign or scores[each] or 1)) for each, sign in given.items()}
        support = (scores * pd.Series(signs)).to_dict()
        trust = {
            each: expit(CONTRADICTS + odds) if odds <= -CONTRADICTS else expit(4 + odds)
            for each, odds in support.items()
        }
        return cls(signs, support, trust, True)

    @property
    def contradicted(self) -> dict[str, int]:
        return {each: s for each, s in self.signs.items() if self.support[each] <= -CONTRADICTS}
