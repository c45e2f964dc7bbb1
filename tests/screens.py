"""Genetic screens and textbook controls of readouts."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

TEXTBOOK_CONTROLS = Path(__file__).with_name("data") / "textbook-controls.tsv"


class Screen(NamedTuple):
    name: str
    # The sources, targets and context, as far as there are any.
    question: dict
    # By symbol: -1 if losing it lowers the readout, and 1 if that raises it.
    hits: dict[str, int]

    def score(self, symbols, knock_outs):
        """How many proposals are hits in the right direction, and how many in the wrong one."""
        products = [self.hits.get(e, 0) * way for e, way in zip(symbols, knock_outs, strict=True)]
        return products.count(1), products.count(-1)

    def score_of(self, result):
        proposed = result.proteins.query("role == 'intermediate'")
        return self.score(proposed["symbol"], proposed["knock_out"])


def _question(row):
    given = {
        "sources": row.stimulus.split(),
        "targets": row.readout.split(),
        "context": row.context,
    }
    return {name: value for name, value in given.items() if value}


def genetic_screens(data):
    hits = pd.read_csv(data / "experiments/screen-hits.tsv.gz", sep="\t", index_col="gene")
    rows = pd.read_csv(data / "experiments/screens.tsv", sep="\t").fillna("").itertuples()
    return [
        Screen(
            row.screen, _question(row), hits["knock_out"][hits["screen"] == row.screen].to_dict()
        )
        for row in rows
    ]


def textbook_controls():
    return [
        Screen(
            row.question,
            _question(row),
            dict.fromkeys(row.lowers.split(), -1) | dict.fromkeys(row.raises.split(), 1),
        )
        for row in pd.read_csv(TEXTBOOK_CONTROLS, sep="\t").fillna("").itertuples()
    ]
