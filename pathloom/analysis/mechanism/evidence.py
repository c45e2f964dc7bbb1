"""What the user's own tables say of each protein: by its targets, its sites and its gene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pathloom.analysis.mechanism.changes import Changes
from pathloom.analysis.mechanism.wiring import Wiring
from pathloom.model.network import Floats, Ints, Mask
from pathloom.model.nodes import kinds_of

ACTIVITY, SITES, EXPRESSION = KINDS = range(3)
# The kinds that speak of a protein's activity itself.
DIRECT = [ACTIVITY, SITES]
# For each kind, the most log odds that it can give, and the score that gives three quarters of it.
# A gene's own change counts for least, since it is often feedback.
MOST_ODDS, STRONG = np.array([[2.6], [2.4], [1.8]]), np.array([[4.0], [4.0], [8.0]])
# What a measurement counts for if it is not clear.
UNCLEAR = 0.4
# A table of this many genes is taken to list all that the cells express.
WHOLE_TRANSCRIPTOME = 10_000
CLEAR_TREND = 0.12
NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Evidence:
    """``scores``, ``clear`` and ``onsets`` have a row for each kind, and a column for each node.

    A score is positive if it says that the protein is more active. In a series it is the strongest
    in the direction of the first clear change. ``sites`` has the regulatory sites that clearly
    changed, in the columns node, site, z, effect and time.
    """

    scores: Floats
    clear: Mask
    onsets: Ints
    sites: pd.DataFrame
    unexpressed: Mask
    # For a regulator with too few measured targets, how those with enough moved: from -1 to 1.
    trend: Floats
    # Whether a changed regulator's score only echoes a stronger one's, whose targets it shares.
    echoes: Mask

    @cached_property
    def odds(self) -> Floats:
        """The log odds that each node went up and not down, by its own measurements alone."""
        odds = MOST_ODDS * np.tanh(self.scores / STRONG)
        odds[ACTIVITY, self.echoes] *= UNCLEAR
        return np.where(self.clear, odds, UNCLEAR * odds).sum(axis=0)

    @cached_property
    def ways(self) -> Ints:
        """The sign of each clear measurement, and 0 for the others."""
        return (np.sign(self.scores) * self.clear).astype(np.int8)

    def changed_regulators(self) -> Ints:
        """Those that clearly changed, the strongest first."""
        nodes = np.flatnonzero(self.clear[ACTIVITY])
        return nodes[np.argsort(-np.abs(self.scores[ACTIVITY, nodes]), kind="stable")]

    def with_regulators(self, old: Ints, new: Ints, values: Floats) -> "Evidence":
        """As if the ``new`` regulators had changed by these values, and not the ``old``."""
        scores, clear, onsets = self.scores.copy(), self.clear.copy(), self.onsets.copy()
        echoes = self.echoes.copy()
        scores[ACTIVITY, old], clear[ACTIVITY, old] = 0, False
        scores[ACTIVITY, new], clear[ACTIVITY, new], echoes[new] = values, True, False
        onsets[ACTIVITY, new[onsets[ACTIVITY, new] == NEVER]] = 0
        return replace(self, scores=scores, clear=clear, onsets=onsets, echoes=echoes)


def gather(tables: Sequence[Changes], wiring: Wiring, site_effects: pd.Series | None) -> Evidence:
    """``site_effects`` is 1 or -1 for each site whose phosphorylation changes its own protein."""
    index, is_protein = wiring.index, kinds_of(wiring.network) == "protein"
    shape = max(each.time for each in tables) + 1, len(KINDS), len(index)
    scores, clear = np.zeros(shape), np.zeros(shape, bool)
    sites, trend, is_distinct = [], np.zeros(len(index)), np.zeros(len(index), bool)

    def note(time: int, kind: int, score: pd.Series, is_clear: Mask) -> None:
        nodes = index.get_indexer(score.index)
        held = (nodes >= 0) & score.notna().to_numpy()
        scores[time, kind, nodes[held]] += score.to_numpy()[held]
        clear[time, kind, nodes[held]] |= is_clear[held]

    for table in tables:
        activities = table.activities
        note(table.time, ACTIVITY, activities["score"], activities["state"].to_numpy() != 0)
        unscored = _among(index, activities.index[activities["score"].isna()])
        trend[unscored] += np.nan_to_num(np.tanh(activities["score"] / 3).mean()) / shape[0]
        is_distinct |= _among(index, activities.index[activities["distinct"]])
        if table.holds == "genes":
            note(table.time, EXPRESSION, table.z, table.is_clear)
            continue
        assert site_effects is not None
        own = _regulatory_sites(table, site_effects)
        pull = own["z"] * own["effect"] * np.where(own["clear"], 1, UNCLEAR)
        # Neighbouring sites are often one peptide, so they do not add up in full.
        says = (pull * pull.abs()).groupby(own["protein"]).sum()
        says = np.sign(says) * np.sqrt(says.abs())
        backed = own["clear"] & (pull * says.reindex(own["protein"]).to_numpy(float) > 0)
        note(table.time, SITES, says, says.index.isin(own["protein"][backed]))
        sites.append(own[own["clear"]].assign(time=table.time))

    trend[scores[:, ACTIVITY].any(axis=0)] = 0
    # A protein whose sites were seen is there, whatever its gene says.
    unexpressed = _unexpressed(tables, index) & ~scores[:, SITES].any(axis=0) & is_protein
    echoes = clear[:, ACTIVITY].any(axis=0) & ~is_distinct
    rest = _first_changes(sites, index), unexpressed, np.tanh(trend / CLEAR_TREND), echoes
    return Evidence(*_over_time(scores, clear), *rest)


def _unexpressed(tables: Sequence[Changes], index: pd.Index) -> Mask:
    genes = [each for each in tables if each.holds == "genes"]
    lacking = np.full(len(index), bool(genes))
    for each in genes:
        is_unlisted = ~_among(index, each.z.index) & (len(each.z) >= WHOLE_TRANSCRIPTOME)
        lacking &= is_unlisted | _among(index, list(each.unexpressed))
    return lacking


def _among(index: pd.Index, ids: Any) -> Mask:
    mask = np.zeros(len(index) + 1, bool)
    mask[index.get_indexer(ids)] = True
    return mask[:-1]


def _regulatory_sites(table: Changes, effects: pd.Series) -> pd.DataFrame:
    effects = effects[effects != 0]
    rows = effects.index.get_indexer(table.z.index)
    known = rows >= 0
    parts = [label.rpartition("_") for label in table.z.index[known].tolist()]
    columns = {
        "protein": pd.array([each[0] for each in parts], str),
        "site": pd.array([each[2] for each in parts], str),
        "z": table.z.to_numpy()[known],
        "effect": effects.to_numpy()[rows[known]],
        "clear": table.is_clear[known],
    }
    return pd.DataFrame(columns)


def _over_time(scores: Floats, clear: Mask) -> tuple[Floats, Mask, Ints]:
    ever, first = clear.max(axis=0), clear.argmax(axis=0)
    way = np.sign(np.take_along_axis(scores, first[None], axis=0)[0])
    strongest = way * (scores * way).max(axis=0)
    return np.where(ever, strongest, scores.mean(axis=0)), ever, np.where(ever, first, NEVER)


def _first_changes(sites: list[pd.DataFrame], index: pd.Index) -> pd.DataFrame:
    columns = ["protein", "site", "z", "effect", "time"]
    rows = pd.concat(sites) if sites else pd.DataFrame(columns=columns)
    rows = rows.sort_values("time", kind="stable").drop_duplicates(["protein", "site"])
    return rows[columns].assign(node=index.get_indexer(rows["protein"]))
