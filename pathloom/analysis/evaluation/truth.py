"""A pathway's positives and negatives in a network, and the choice of its negative set."""

import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.evaluation.curves import Tally
from pathloom.analysis.evaluation.rankings import (
    Level,
    Ranking,
    adjacent_to,
    by_confidence,
    rank_result,
)
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.posing import is_reconstructible
from pathloom.methods.running import run
from pathloom.model.network import Mask, Network
from pathloom.model.pairs import pair_mask
from pathloom.model.parameters import Parameters
from pathloom.model.pathway import Pathway
from pathloom.model.protein_values import as_values
from pathloom.result import Result

# The source of a pathway that is only a list of proteins.
LIST = "list"
# The six methods of Rubel and Ritz (2020), with the parameters that differ from our defaults.
BASE_METHODS: dict[str, dict[str, Any]] = {
    "pathlinker": {},
    "rwr": {"min_edges": 0},
    "shortest-paths": {},
    "responsenet": {},
    "bowtiebuilder": {},
    "pcsf": {"costs": "log"},
}


class EvaluationOptions(Parameters):
    negatives_per_positive: int = Field(default=50, ge=1, le=10_000)
    """How many negatives to sample for each positive."""
    samples: int = Field(default=50, ge=1, le=1_000)
    """How many negative sets to draw. The one most typical for the six base methods is used."""
    ignore_adjacent: bool = False
    """Ignore negative proteins next to a positive, and interactions that share an end with one."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    """Seed of the negative sets."""


@dataclass(frozen=True, eq=False)
class Truth:
    """Which of a network's pairs, or proteins, count for and against a pathway's reconstruction."""

    network: Network
    pathway: Pathway
    level: Level
    positive: Mask
    negative: Mask
    # The negative set in use, a part of ``negative``.
    sampled: Mask
    # How many of the pathway's proteins were a method's inputs, and are not judged.
    given: int = 0

    @cached_property
    def positives(self) -> int:
        return int(np.count_nonzero(self.positive))

    @property
    def curated(self) -> int:
        """How many interactions or proteins the pathway has, in the network or not."""
        return len(getattr(self.pathway, self.level)) - self.given

    @cached_property
    def baseline(self) -> Tally:
        """The tally of the ranking by confidence alone."""
        return self.tally(by_confidence(self.network)[self.level])

    def tally(self, predicted: Result | Ranking) -> Tally:
        if isinstance(predicted, Result):
            predicted = rank_result(self.network, predicted, self.level)
        items, ranks = predicted
        flags = self.positive[items], self.sampled[items], self.negative[items]
        return Tally.count(ranks, *flags, self.positives)

    def resampled(self, options: EvaluationOptions, draw: int) -> "Truth":
        """The same truth with one of its seeded negative sets."""
        return next(self.draws(options, first=draw))

    def draws(self, options: EvaluationOptions, first: int = 0) -> Iterator["Truth"]:
        """The same truth with each of its seeded negative sets."""
        candidates = np.flatnonzero(self.negative)
        size = min(options.negatives_per_positive * self.positives, len(candidates))
        for draw in range(first, options.samples):
            seed = [options.seed, zlib.crc32(self.pathway.key.encode()), draw]
            chosen = np.random.default_rng(seed).choice(candidates, size, False, shuffle=False)
            sampled = np.zeros_like(self.negative)
            sampled[chosen] = True
            yield replace(self, sampled=sampled)


def as_pathway(network: Network, proteins: Any, name: str = "reference") -> Pathway:
    """A list of proteins, by any of their names, as a pathway without interactions."""
    names = list(as_values(proteins, "reference proteins"))
    verdicts = Knowledge.of(network).resolve(names)
    ids = {id_ for each in verdicts for id_ in each.proteins or [each.protein or each.given]}
    return Pathway(LIST, name, name, tuple(sorted(ids)), ())


def run_base_methods(network: Network, pathway: Pathway) -> dict[str, Result]:
    """The six base results for a pathway; none if it lacks sources or targets in the network."""
    if not is_reconstructible(network, pathway):
        return {}
    return {
        name: run(name, network, pathway=pathway, **parameters)
        for name, parameters in BASE_METHODS.items()
    }


def whole_truth(
    network: Network,
    pathway: Pathway,
    level: Level,
    ignore_adjacent: bool = False,
    inputs: Collection[str] = (),
) -> Truth:
    """A pathway's truth before sampling: every negative is in the negative set.

    At the level of proteins, ``inputs`` count neither for nor against.
    """
    if level == "proteins":
        positive = network.mask(pathway.proteins)
    else:
        positive = pair_mask(network, pathway.interactions)
    negative = ~positive
    if ignore_adjacent:
        negative &= ~adjacent_to(network, positive, level)
    if level != "proteins":
        return Truth(network, pathway, level, positive, negative, negative)
    judged = ~network.mask(inputs)
    given = len(set(pathway.proteins).intersection(inputs))
    negative &= judged
    return Truth(network, pathway, level, positive & judged, negative, negative, given)


def choose_truth(
    network: Network,
    pathway: Pathway,
    level: Level,
    options: EvaluationOptions,
    base_results: Mapping[str, Result],
    inputs: Collection[str] = (),
) -> tuple[Truth, pd.DataFrame]:
    """The truth with its most typical negative set, and the table behind that choice.

    The set chosen has the least summed absolute distance from each base method's median Fmax, and
    is the first if there are no base results. The table has sample, label, fmax and chosen.
    """
    whole = whole_truth(network, pathway, level, options.ignore_adjacent, inputs)
    rankings = [rank_result(network, result, level) for result in base_results.values()]
    fmax = np.array(
        [[drawn.tally(ranking).fmax for ranking in rankings] for drawn in whole.draws(options)]
    )
    chosen = int(np.abs(fmax - np.median(fmax, axis=0)).sum(axis=1).argmin())
    samples = np.repeat(np.arange(options.samples), len(rankings))
    spread = {
        "sample": samples,
        "label": list(base_results) * options.samples,
        "fmax": fmax.ravel(),
        "chosen": samples == chosen,
    }
    return whole.resampled(options, chosen), pd.DataFrame(spread)
