"""The directions that a job predicted, so that the bench's can be set beside them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pathloom.analysis.candidates.expectations import LAST_EFFECTIVE_RANK
from pathloom.errors import InputError, listed
from pathloom.model.findings import Findings
from pathloom.model.outcomes import DIRECTIONS
from pathloom.result import Result


class Prediction(NamedTuple):
    # As the job calls it.
    readout: str
    expected: str
    methods: list[str]


def prediction_in(
    found: Result | Findings, protein: str, readout: str, respell: Callable[[list[str]], list[str]]
) -> Prediction | None:
    """What a screen, a plan or an intervention said that a protein's loss would do to a readout.

    The ``readout`` may be blank if there is only one. ``respell`` turns names into ids.
    """
    options = [
        each for each in _predictions(found, protein) if each.expected in DIRECTIONS.values()
    ]
    if not readout and len(options) > 1:
        names = listed(each.readout for each in options)
        raise InputError(f"The job has a prediction for each of {names}. Name the readout.")
    wanted = respell([readout])[0].casefold()
    for each in options:
        spellings = respell([each.readout, *each.readout.split(" and ")])
        if not readout or wanted in map(str.casefold, spellings):
            return each
    return None


def _predictions(found: Result | Findings, protein: str) -> list[Prediction]:
    tables = found.tables
    if isinstance(found, Result):
        if "screen" not in tables:
            return []
        readout = " and ".join(sorted(found.symbols.get(each, each) for each in found.targets))
        own = tables["screen"][tables["screen"]["protein"] == protein]
        ways = own["knock_out"] * (own["rank"] <= LAST_EFFECTIVE_RANK)
        return [Prediction(readout, DIRECTIONS[way], [found.method]) for way in ways]
    if "sheet" in tables:
        rows = tables["sheet"][tables["sheet"]["protein"] == protein].to_dict("records")
        return [
            Prediction(
                row["readout"], row["expected"], list(filter(None, row["methods"].split(", ")))
            )
            for row in rows
        ]
    if found.summary.get("changes") == {protein: -1}:
        effects = tables["effects"][tables["effects"]["protein"] != protein]
        pairs = zip(effects.get("symbol", effects["protein"]), effects["effect"], strict=True)
        return [Prediction(name, DIRECTIONS[np.sign(way)], ["perturb"]) for name, way in pairs]
    return []
