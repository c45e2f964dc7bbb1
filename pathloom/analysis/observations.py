"""What the bench said about proteins and interactions, set beside results and used by jobs.

A table of observations has the columns protein, partner (empty for a single protein) and outcome,
oldest first. It may also have author, context, note and id.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.knowledge.observations import SUBJECT, standings
from pathloom.model.pairs import ENDS, as_pairs
from pathloom.result import Result


def observed(table: pd.DataFrame, observations: pd.DataFrame) -> pd.DataFrame:
    """``observed`` and ``bench`` for each row of a table of proteins, or of edges."""
    return standings(observations).reindex(_subjects(table), fill_value="").set_axis(table.index)


def touching(observations: pd.DataFrame, *tables: pd.DataFrame) -> pd.DataFrame:
    """The observations of the proteins and the edges in these tables."""
    protein, partner = (observations[name].to_numpy(object) for name in SUBJECT)
    either_way = [
        pd.MultiIndex.from_arrays(ends) for ends in ([protein, partner], [partner, protein])
    ]
    found = [keys.isin(_subjects(table)) for keys in either_way for table in tables]
    return observations[np.any(found, axis=0)].reset_index(drop=True)


def with_observations(result: Result, observations: pd.DataFrame) -> Result:
    """A copy of a result that shows what was observed of its proteins and interactions.

    Parameters
    ----------
    result
        Any result. If no observation touches it, it is returned as it is.
    observations
        A table such as ``lab.observations()`` gives, in the result's ids.

    Returns
    -------
    The result with the column ``observed`` in its edges and proteins, and the observations that
    touch it as ``extras["observations"]``.

    Examples
    --------
    >>> from pathloom import Network, run
    >>> result = run("pathlinker", Network.from_arcs([("R", "T", 0.9)]), ["R"], ["T"])
    >>> seen = pd.DataFrame({"protein": ["T"], "partner": ["R"], "outcome": ["confirmed"]})
    >>> with_observations(result, seen).edges.observed.tolist()
    ['confirmed']
    """
    if observations.empty or (own := touching(observations, result.proteins, result.edges)).empty:
        return result
    edges, proteins = (
        table.assign(observed=observed(table, own)["observed"])
        for table in (result.edges, result.proteins)
    )
    extras = {**result.extras, "observations": own}
    return replace(result, edges=edges, proteins=proteins, extras=extras)


def _subjects(table: pd.DataFrame) -> pd.MultiIndex:
    if ENDS[0] in table:
        return as_pairs(table)
    return pd.MultiIndex.from_arrays([table["protein"].astype(str), [""] * len(table)])
