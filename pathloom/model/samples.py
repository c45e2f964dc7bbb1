"""The samples of an expression matrix, by name or by pattern."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from pathloom.errors import InputError, listed


def choose_samples(matrix: pd.DataFrame, patterns: Sequence[str]) -> pd.DataFrame:
    """The columns that match a pattern. A GEO sample matches by its accession or by its title."""
    spellings = []
    for name in map(str, matrix.columns):
        geo = re.fullmatch(r"(GSM\d+) (.+)", name)
        spellings.append([name, *(geo.groups() if geo else ())])
    chosen = np.full(matrix.shape[1], not patterns)
    for pattern in patterns:
        matches = [
            pattern in names or any(fnmatchcase(name, pattern) for name in names)
            for names in spellings
        ]
        if not any(matches):
            raise InputError(f"No sample matches {pattern!r}. There are: {listed(matrix.columns)}.")
        chosen |= matches
    return matrix.loc[:, chosen]
