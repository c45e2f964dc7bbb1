"""Which regulators changed: their scores, cut where the table beats its own shuffles."""

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.contrasts.activities import MIN_TARGETS, activity_table, score
from pathloom.analysis.contrasts.tables import Contrasts
from pathloom.analysis.contrasts.verdicts import verdicts
from pathloom.model.parameters import Parameters
from pathloom.runtime.progress import announce

Tables = dict[str, pd.DataFrame]


class ActivityOptions(Parameters):
    min_targets: int = Field(MIN_TARGETS, ge=1, le=10**6)
    """A regulator with fewer measured targets than this gets no score."""
    max_adjusted: float = Field(0.05, gt=0, le=1)
    """A regulator counts as changed if its adjusted p-value is at most this."""
    max_p: float = Field(0.001, gt=0, le=1)
    """A contrast supports a finding if at most this share of its shuffles look as strong."""
    drivers: int = Field(5, ge=0, le=100)
    """How many of the targets that drive each score to list."""


def assess(contrasts: Contrasts, options: ActivityOptions) -> Tables:
    """The tables ``activities``, with a ``state`` of 1, -1 or 0 in each row, and ``verdicts``."""
    announce("Scoring the regulators")
    scores = score(contrasts, options.min_targets, required=False)
    table = activity_table(contrasts, scores, options.drivers)
    found = verdicts(contrasts, scores, table, options.max_adjusted, options.max_p)
    changed = table["contrast"].isin(found.loc[found["supported"], "contrast"])
    changed &= table["adjusted"] <= options.max_adjusted
    table.insert(6, "state", (np.sign(table["score"]) * changed).astype(np.int64))
    return {"activities": table, "verdicts": found}
