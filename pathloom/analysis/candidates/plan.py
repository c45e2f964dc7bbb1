"""A plan for the bench: positive controls, new proteins, and a sheet for what is seen."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathloom.analysis.candidates.expectations import Expectations
from pathloom.analysis.novelty import NEW, Literature
from pathloom.analysis.observations import observed
from pathloom.model.compounds import in_words
from pathloom.model.pairs import ENDS
from pathloom.model.pathway import Pathway
from pathloom.result import Result

CONTROL, UNCURATED, KNOWN = "positive control", "new", "known"
MOST_CONTROLS = 4
# The controls come from among this many of the known proteins with the greatest effects.
LIKELY_CONTROLS = 10
# A control's direction is at least this sure.
SURE = 0.8
SHEET = [
    "purpose",
    "protein",
    "readout",
    "expected",
    "confidence",
    "compounds",
    "methods",
    "reason",
]


@dataclass(frozen=True)
class Bench:
    """All that a plan is drawn from."""

    results: Sequence[Result]
    expected: Expectations
    literature: Literature
    pathway: Pathway | None
    observations: pd.DataFrame | None

    def plan(self, members: pd.DataFrame, top: int, controls: bool, beyond: bool) -> pd.DataFrame:
        """The results' ranked ``members``, with positive controls and proteins from beyond."""
        chosen = self._controls(members)[: min(MOST_CONTROLS, top // 4) * controls]
        known = pd.DataFrame({"protein": chosen}, dtype=str).merge(members, "left")
        table = _arranged(members, known, self._new()[: top * beyond], top)
        if self.observations is not None and "observed" in table:
            table[["observed", "bench"]] = observed(table, self.observations)
        return table

    def symbols(self, proteins: Iterable[str]) -> dict[str, str]:
        network = self.expected.network
        own = (each for each in proteins if network.names and each in network.index)
        return {each: network.label(network.index[each]) for each in own}

    def _controls(self, members: pd.DataFrame) -> list[str]:
        """Known proteins or hits with a sure, strong effect; first those with an inhibitor."""
        expected = self.expected
        known = {*members["protein"][~members["novelty"].isin(NEW)], *expected.hits}
        ranked = expected.ranks.index[expected.ranks.index.isin(known - self._refuted())]
        effects = expected.of(ranked[: 5 * LIKELY_CONTROLS])
        is_sure = effects["expected"].isin(["up", "down"]) & ~(effects["confidence"] < SURE)
        best: list[str] = effects["protein"][is_sure].unique().tolist()[:LIKELY_CONTROLS]
        if expected.compounds is not None:
            inhibited = set(expected.compounds.active.query("effect < 0")["target"])
            best.sort(key=lambda protein: protein not in inhibited)
        return best

    def _new(self) -> pd.DataFrame:
        """The uncurated partners of proteins that control a readout, best first."""
        expected, ids = self.expected, self.expected.network.ids
        closed = self._refuted().union(*(each.proteins["protein"] for each in self.results))
        outside = [
            each for each in expected.ranks.index if each not in closed and expected.is_sure(each)
        ]
        partners = ((protein, expected.ground(protein).partner) for protein in outside)
        pairs = [(protein, ids[partner]) for protein, partner in partners if partner is not None]
        links = pd.DataFrame(pairs, columns=ENDS, dtype=str)
        ends = {protein for result in self.results for protein in result.inputs}
        table = pd.DataFrame({"protein": links["tail"], "votes": 0, "methods": "controls"})
        table = table.join(self.literature.of_proteins(table["protein"], links, ends, self.pathway))
        return table[table["novelty"].isin(NEW)].reset_index(drop=True)

    def _refuted(self) -> set[str]:
        if self.observations is None or self.observations.empty:
            return set()
        tested = self.observations[["protein"]]
        return set(tested["protein"][observed(tested, self.observations)["observed"] == "refuted"])


def _arranged(
    members: pd.DataFrame, controls: pd.DataFrame, beyond: pd.DataFrame, top: int
) -> pd.DataFrame:
    """The controls, the results' new proteins, those from ``beyond``, and then the others.

    ``members`` is in its own order, in which the promising new ones lead.
    """
    members = members[~members["protein"].isin(controls["protein"])]
    is_new = members["novelty"].isin(NEW)
    leading = is_new & ~members.get("unspecific", is_new & False).fillna(False).astype(bool)
    leading &= members.get("observed", "") != "refuted"
    room = top - len(controls)
    own = members[leading][: max(room // 2, room - len(beyond))]
    parts = [controls, own, beyond, members.drop(own.index)]
    table = pd.concat([part for part in parts if len(part)] or [members], ignore_index=True)[:top]
    table = table.reindex(columns=members.columns)
    texts = members.select_dtypes("str").columns
    table[texts] = table[texts].fillna("").astype(str)
    flags = members.select_dtypes(bool).columns
    table[flags] = table[flags].fillna(False).astype(bool)
    # No result voted for a hit, or for a protein from beyond.
    table = table.fillna({"votes": 0, "score": 0})
    purposes = np.where(table["novelty"].isin(NEW), UNCURATED, KNOWN).astype(object)
    purposes[: len(controls)] = CONTROL
    table.insert(1, "purpose", pd.array(purposes, str))
    return table.assign(rank=np.arange(1, len(table) + 1), votes=table["votes"].astype(np.int64))


def with_expectations(
    proteins: pd.DataFrame, expected: Expectations, labels: Mapping[str, str]
) -> dict[str, pd.DataFrame]:
    """The proteins with what to expect of each, their compounds, and the sheet to fill in."""
    effects = expected.of(proteins["protein"])
    words = (
        (effects["readout"] + " " + effects["expected"]).groupby(effects["protein"]).agg("; ".join)
    )
    proteins = proteins.assign(expected=proteins["protein"].map(words).astype(str), compounds="")
    grounds = pd.Series(map(expected.reason, proteins["protein"]), dtype=str)
    proteins["reason"] = (grounds + " " + proteins["reason"]).str.strip()
    tables = {}
    if expected.compounds is not None:
        tables["compounds"] = expected.compounds.for_proteins(proteins["protein"], labels)
        proteins["compounds"] = in_words(tables["compounds"], proteins["protein"])
    sheet = effects.merge(proteins.drop(columns="expected"), on="protein")[SHEET]
    return {"proteins": proteins, "sheet": sheet.assign(seen="", context="", note=""), **tables}
