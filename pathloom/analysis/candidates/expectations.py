"""What losing a candidate should do to each readout of the results that it was drawn from."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from pathloom.analysis.perturbation import effects_of
from pathloom.analysis.perturbation.circuit import circuit_of
from pathloom.methods.controls.report import Ground, Grounds, by_steps
from pathloom.methods.controls.screen import Screen, screen
from pathloom.methods.steps import steps_for
from pathloom.model.network import Ints
from pathloom.model.outcomes import DIRECTIONS
from pathloom.problem import Problem
from pathloom.result import Result

MOST_READOUTS = 4
# No change is expected from a protein that ranks worse than this for a readout.
LAST_EFFECTIVE_RANK = 1_000
OF_HITS = "the hits' activity"
# Below this confidence no direction is predicted.
LEAST_CONFIDENCE, UNSURE = 0.7, "unsure"
# In a signed result of up to this many proteins, a member's effects follow the result's own steps.
MOST_DRAWN = 300


class Expectations:
    """A screen for each of the first few readouts. A list of hits is one readout."""

    def __init__(self, problem: Problem, results: Sequence[Result]) -> None:
        self.network, self.compounds = problem.network, problem.compounds
        self._screens: dict[str, tuple[Problem, Screen]] = {}
        measured = results[0].details.get("readout", "activity")
        for name, ends in list(_readouts(problem, results).items())[:MOST_READOUTS]:
            # A source that is also measured is no stimulus of its own.
            own = replace(problem, targets=ends, sources=np.setdiff1d(problem.sources, ends))
            self._screens[name] = own, screen(own, measured)
        self._grounds: dict[str, Grounds] = {}
        self._drawn: dict[str, pd.DataFrame] = {}
        self._circuit, first = None, results[0]
        is_signed = (first.edges["sign"] != 0).mean() > 0.5 and len(first.proteins) <= MOST_DRAWN
        if is_signed and first.targets and first.method != "controls":
            self._circuit = circuit_of(first, steps_for(problem), ())

    def __bool__(self) -> bool:
        return bool(self._screens)

    @cached_property
    def hits(self) -> list[str]:
        """The hits that are the readout, strongest first."""
        own = self._screens.get(OF_HITS)
        return self.network.ids[own[0].targets].tolist() if own else []

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Each protein's rank for each readout, the best first. A hit has rank 0 for the hits."""
        columns = {}
        for name, (_, own) in self._screens.items():
            ranked = own.ranked()[:LAST_EFFECTIVE_RANK]
            ranks = pd.Series(np.arange(1, len(ranked) + 1), self.network.ids[ranked])
            columns[name] = pd.concat([pd.Series(0, self.hits), ranks])
        table = pd.DataFrame(columns)
        return table.iloc[np.lexsort((table.mean(axis=1), table.min(axis=1)))]

    def of(self, proteins: Collection[str]) -> pd.DataFrame:
        """For each protein and readout, what is ``expected``, and with what ``confidence``."""
        rows = []
        for protein, ranks in self.ranks.reindex(list(proteins)).iterrows():
            for name, (problem, own) in self._screens.items():
                effect, confidence = -float(ranks[name] == 0), np.nan
                if (drawn := self._as_drawn(protein)) is not None:
                    readout = self.network.ids[problem.targets[0]]
                    effect, confidence = drawn.loc[readout, ["effect", "confidence"]]
                elif ranks[name] > 0:
                    at = self.network.index[protein]
                    effect, confidence = -own.direction[at], round(own.confidence[at], 2)
                words = UNSURE if confidence < LEAST_CONFIDENCE else DIRECTIONS[np.sign(effect)]
                rows.append((protein, name, words, confidence))
        return pd.DataFrame(rows, columns=["protein", "readout", "expected", "confidence"])

    def reason(self, protein: str) -> str:
        """The ground of its greatest effect, or nothing if none is expected."""
        if (drawn := self._as_drawn(protein)) is not None:
            ends = {self.network.ids[e.targets[0]]: name for name, (e, _) in self._screens.items()}
            end, row = next(drawn[drawn.index.isin(ends)].iterrows())
            return by_steps(ends[end], row["effect"], row["route"])
        if protein in self.hits:
            return "It is one of your hits."
        return self.ground(protein).reason if protein in self.ranks.index else ""

    def _as_drawn(self, protein: str) -> pd.DataFrame | None:
        """What its loss does along the result's own signed steps, if they lead to a readout."""
        if self._circuit is None or protein not in self._circuit.index:
            return None
        if protein not in self._drawn:
            self._drawn[protein] = effects_of(self._circuit, {protein: -1}).set_index("protein")
        ends = [self.network.ids[problem.targets[0]] for problem, _ in self._screens.values()]
        effects = self._drawn[protein]
        return (
            effects if set(ends) <= set(effects.index) and effects["effect"][ends].any() else None
        )

    def is_sure(self, protein: str) -> bool:
        """Whether it has a direction for the readout for which it ranks best."""
        _, own = self._screens[self._best_readouts[protein]]
        return bool(own.confidence[self.network.index[protein]] >= LEAST_CONFIDENCE)

    def ground(self, protein: str) -> Ground:
        """The ground of its effect on the readout for which it ranks best."""
        name = self._best_readouts[protein]
        if name not in self._grounds:
            self._grounds[name] = Grounds(*self._screens[name], name)
        return self._grounds[name].of(self.network.index[protein])

    @cached_property
    def _best_readouts(self) -> dict[str, str]:
        return dict(self.ranks.idxmin(axis=1).items())


def _readouts(problem: Problem, results: Sequence[Result]) -> dict[str, Ints]:
    network = problem.network
    given = pd.concat([result.proteins for result in results])
    given = given[given["protein"].isin(network.ids)].drop_duplicates("protein")
    targets = given[given["role"].isin(["target", "both"])].sort_values("rank", kind="stable")
    if len(ends := network.numbers(targets["protein"])):
        if results[0].method == "controls":
            return {" and ".join(sorted(map(network.label, ends))): np.sort(ends)}
        return {network.label(end): np.array([end]) for end in ends.tolist()}
    hits = given[given["role"] == "hit"]
    signs = np.sign(hits.reindex(columns=["value"])["value"].fillna(0))
    # Hits in opposite directions are no one readout, so the commoner direction is taken.
    hits = hits[signs * (signs.sum() or -1) >= 0] if signs.min() < 0 < signs.max() else hits
    strongest = np.argsort(
        -hits.reindex(columns=["value"])["value"].abs().to_numpy(), kind="stable"
    )
    return {OF_HITS: network.numbers(hits["protein"].iloc[strongest])} if len(hits) else {}
