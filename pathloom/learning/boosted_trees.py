"""Gradient-boosted trees. LightGBM grows them; they are kept and applied as plain numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pathloom.errors import InputError, PathloomError
from pathloom.kernels.trees import NO_FORK, Table, Trees, sum_of_leaves
from pathloom.learning.wiring import Features
from pathloom.model.network import Floats, Ints, Mask

# A leaf's value, or [column, threshold, tree for values up to it, tree for those above].
Tree = float | list[Any]
DEPTH = 6
LARGEST_NUMBER = 1e30
SETTINGS = {
    "objective": "binary",
    "max_depth": DEPTH,
    "num_leaves": 40,
    "min_data_in_leaf": 15,
    "learning_rate": 0.06,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_delta_step": 2,
    "max_bin": 63,
    "use_missing": False,
    # Workers are forked, which OpenMP's threads do not survive.
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}


@dataclass(frozen=True, eq=False)
class Rows:
    """Proteins or pairs to score: their features, and a first guess that the trees correct."""

    items: Ints
    names: list[str]
    table: Table
    log_odds: Floats

    @classmethod
    def of(cls, items: Ints, features: Features, log_odds: Floats) -> "Rows":
        table = np.empty((len(features), len(items)), np.float32)
        for row, values in zip(table, features.values(), strict=True):
            row[:] = values
        return cls(items, list(features), table.T, log_odds)


@dataclass(frozen=True, eq=False)
class Forest:
    features: list[str]
    trees: list[Tree]

    @classmethod
    def grow(
        cls, names: list[str], table: Table, labels: Mask, log_odds: Floats, size: int, seed: int
    ) -> "Forest":
        """Learn what to add to ``log_odds``."""
        try:
            import lightgbm
        except OSError as error:
            raise PathloomError(
                "Training needs the OpenMP library. On a Mac, run `brew install libomp`; on Debian "
                f"or Ubuntu, install libgomp1. The cause: {str(error).splitlines()[0]}"
            ) from None

        data = lightgbm.Dataset(table, labels, init_score=log_odds)
        booster = lightgbm.train({**SETTINGS, "seed": seed}, data, size)
        grown = booster.dump_model()["tree_info"]
        return cls(names, [_plain(each["tree_structure"]) for each in grown])

    def probabilities(self, rows: Rows) -> Floats:
        if rows.names != self.features:
            raise InputError(
                "This model for weave has other features than this version of Pathloom. "
                "Train it again."
            )
        log_odds = rows.log_odds + sum_of_leaves(np.ascontiguousarray(rows.table.T), self.arrays)
        return np.exp(-np.logaddexp(0, -log_odds))

    @cached_property
    def arrays(self) -> Trees:
        """The trees as the kernel takes them. Raises ValueError if one is malformed."""
        forks = 2**DEPTH - 1
        columns = np.full((len(self.trees), forks), NO_FORK, np.int32)
        thresholds = np.zeros(columns.shape, np.float32)
        leaves = np.zeros((len(self.trees), 2 * forks + 1))
        for number, root in enumerate(self.trees):
            waiting = [(root, 0, DEPTH)]
            while waiting:
                tree, node, below = waiting.pop()
                if not isinstance(tree, list):
                    leaves[number, node] = _number(tree)
                    continue
                column, threshold, low, high = tree
                if not below or type(column) is not int or not 0 <= column < len(self.features):
                    raise ValueError("a tree is too deep, or asks for a feature that is not there")
                columns[number, node], thresholds[number, node] = column, _number(threshold)
                waiting += (low, 2 * node + 1, below - 1), (high, 2 * node + 2, below - 1)
        return Trees.of(columns, thresholds, leaves)


def _number(value: Any) -> float:
    if not isinstance(value, int | float) or not abs(value) < LARGEST_NUMBER:
        raise ValueError("a tree holds something other than a number")
    return value


def _plain(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    children = _plain(node["left_child"]), _plain(node["right_child"])
    return [node["split_feature"], float(f"{node['threshold']:.5g}"), *children]
