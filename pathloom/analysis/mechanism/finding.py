"""The mechanism of one condition, with what a reader must know of it in words."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pathloom.analysis.causes.ranking import Causes
from pathloom.analysis.causes.words import Name, cause_note, switched
from pathloom.analysis.contrasts.verdicts import verdict_note
from pathloom.analysis.mechanism.changes import Changes
from pathloom.analysis.mechanism.evidence import ACTIVITY, gather
from pathloom.analysis.mechanism.options import MechanismOptions
from pathloom.analysis.mechanism.papers import add_papers
from pathloom.analysis.mechanism.search import Search
from pathloom.analysis.mechanism.sources import Sources
from pathloom.analysis.mechanism.wiring import wiring_of
from pathloom.errors import counted, listed
from pathloom.methods.causal.unexplained import reasons_table
from pathloom.methods.running import Posed
from pathloom.methods.steps import steps_for
from pathloom.problem import Problem
from pathloom.result import Result

# Sources are in doubt if their reverse explains twice as many regulators, and this many more.
REVERSED = 4
UNROOTED = "The figure has only what was measured, and the strong steps between those."


@dataclass(frozen=True, eq=False)
class Inquiry:
    """One condition's data, and in ``known`` the networks, sets and regulons that bear on them."""

    label: str
    changes: Sequence[Changes]
    times: Sequence[str]
    is_supported: bool
    causes: Causes
    stated: Sources
    known: Problem
    site_effects: pd.Series | None
    options: MechanismOptions

    @cached_property
    def _trusting(self) -> Search:
        """The search that takes the sources at their word."""
        wiring = wiring_of(steps_for(self.known), self.known.regulons)
        evidence, index = gather(self.changes, wiring, self.site_effects), wiring.network.index
        changed = evidence.changed_regulators()
        if not self.options.wants_fewest:
            changed = changed[~(evidence.echoes | evidence.unexpressed)[changed]]
        held = [each for each in self.stated.signs if each in index and self.is_supported]
        signs = {index[each]: self.stated.signs[each] for each in held}
        optional = [] if self.stated.are_given else list(signs)[1:]
        return Search(
            wiring, evidence, signs, changed[: self.options.top], self.times, {}, optional
        )

    @cached_property
    def sources(self) -> Sources:
        """A given source is also in doubt if its own targets, or the routes, favour its reverse."""
        search, stated = self._trusting, self.stated
        if not stated.are_given or not search.sources:
            return stated
        ids, ways = search.wiring.network.ids, search.evidence.ways[ACTIVITY]
        opposed = [ids[node] for node, sign in search.sources.items() if ways[node] == -sign]
        reverse = self._explained(stated.signs)
        if reverse >= REVERSED and self._explained(()) <= min(reverse / 2, reverse - REVERSED):
            opposed = list(stated.signs)
        return stated.doubting(opposed)

    @cached_property
    def search(self) -> Search:
        search, ids = self._trusting, self._trusting.wiring.network.ids
        return replace(search, trust={n: self.sources.trust(ids[n]) for n in search.sources})

    def _explained(self, turned: Container[str]) -> int:
        """How many regulators would be explained if these sources had the other sign."""
        search, ids = self._trusting, self._trusting.wiring.network.ids
        signs = {n: -sign if ids[n] in turned else sign for n, sign in search.sources.items()}
        other = replace(search, sources=signs)
        return other.explained(other.posed(self.options).problem, self.options)

    @property
    def node_names(self) -> Mapping[str, str]:
        return self.search.wiring.network.node_names

    def posed(self) -> Posed:
        posed = self.search.posed(self.options)
        return posed._replace(problem=replace(posed.problem, knowledge=self.known.knowledge))

    def answer(self, verdicts: pd.DataFrame, name: Name) -> Result:
        posed, search = self.posed(), self.search
        result = search.answer(posed.problem, self.options)
        add_papers(result, self.known)
        result.details |= {"supported": self.is_supported, "contrasts": [self.label]}
        own, result.notes = result.notes, self._on_verdicts(verdicts)
        if not self.is_supported:
            if self.causes.standing_out:
                result.notes.append(cause_note(self.causes, name))
            return result
        ids, scores = search.wiring.network.ids, search.evidence.scores[ACTIVITY]
        proteins = result.proteins
        result.posed = posed if result.details["rooted"] and len(search.regulators) else None
        result.sources = sorted(proteins["protein"][proteins["protein"].isin(self.sources.signs)])
        result.targets = sorted(ids[search.regulators])
        result.details["contradicted_sources"] = sorted(self.sources.contradicted)
        result.extras["unexplained"] = self._with_absent(result.extras["unexplained"])

        result.details["on_sources"] = self._on_sources(result, name)
        result.notes += result.details["on_sources"]
        if strongest := {ids[node]: scores[node] for node in search.regulators[:8]}:
            result.notes.append(f"The strongest changes are {switched(strongest, name)}.")
        result.notes += own if self.options.wants_fewest else _on_answer(result)
        if len(doubted := proteins["protein"][proteins["conflict"] != ""]):
            named = listed(map(name, doubted))
            result.notes.append(f"The evidence conflicts on {named}; `conflict` has both sides.")
        if lacking := (search.evidence.unexpressed & search.wiring.is_linked).sum():
            result.notes.append(
                f"No route passes the {lacking:,} proteins of which the table shows no expression."
            )
        return result

    def _on_verdicts(self, verdicts: pd.DataFrame) -> list[str]:
        rows, max_p = verdicts.to_dict("records"), self.options.max_p
        passing = [each for each in rows if each["supported"] or each["p"] <= max_p]
        if self.times and passing:
            return [
                f"{self.label}: {len(passing):,} of its {len(rows):,} contrasts change more than "
                f"shuffled tables do. Its times are {listed(self.times, 20)}."
            ]
        if self.times:
            return [f"{self.label}: the data support nothing at any of {len(self.times):,} times."]
        return [
            verdict_note(each, max_p)
            if each["supported"] or each not in passing
            else f"{each['contrast']}: no one regulator changed significantly, but together they "
            f"changed more than in shuffled tables (p = {each['p']:.2g})."
            for each in sorted(rows, key=lambda each: each not in passing)
        ]

    def _on_sources(self, result: Result, name: Name) -> list[str]:
        sources, causes = self.sources, self.causes
        is_rooted = result.details["rooted"]
        if not sources.are_given:
            advice = f"{UNROOTED} If you know what was perturbed, give it as a source."
            return [f"No source was given. {cause_note(causes, name)}", *[advice] * (not is_rooted)]
        notes, explained = [], len(set(result.reached_targets) - set(sources.signs))
        if wrong := sources.contradicted:
            would = self._explained(wrong)
            notes.append(
                f"The data contradict the source {switched(wrong, name)}. The opposite sign fits "
                f"them better, and explains {counted(would, 'changed regulator')} where this one "
                f"explains {explained}. Check the sign, and which way round the contrast was taken."
            )
            _note_conflicts(result.proteins, wrong)
        elif not is_rooted or (not explained and set(result.targets) - set(sources.signs)):
            notes.append(
                f"No credible route leads from {switched(sources.signs, name)} to a regulator that "
                "changed. It may act through steps that the network lacks, or the table may show "
                "later effects. Try a source further downstream, or none."
            )
            notes += [UNROOTED] * (not is_rooted)
        if notes or (causes.standing_out and not causes.standing_out.keys() & sources.signs.keys()):
            notes.append(f"By the data alone: {cause_note(causes, name)}")
        return notes

    def _with_absent(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add the regulators that would have been tried if the network had them."""
        search = self.search
        scores = pd.concat(
            [e.activities["score"][e.activities["state"] != 0] for e in self.changes]
        )
        scores = scores.sort_values(key=abs, ascending=False, kind="stable")
        tried = np.abs(search.evidence.scores[ACTIVITY, search.regulators])
        least = tried.min() if len(tried) == self.options.top else 0
        lacking = scores[~scores.index.duplicated() & (scores.abs() >= least)]
        lacking = lacking[search.wiring.index.get_indexer(lacking.index) < 0]
        added = reasons_table([(str(each), value, "absent", "") for each, value in lacking.items()])
        return pd.concat([rows[added.columns], added], ignore_index=True)


def _note_conflicts(proteins: pd.DataFrame, wrong: dict[str, int]) -> None:
    for protein, sign in wrong.items():
        is_silent = (proteins["protein"] == protein) & (proteins["conflict"] == "")
        given, seen = ("Up", "down") if sign > 0 else ("Down", "up")
        proteins.loc[is_silent, "conflict"] = f"{given} (as the source), but the table says {seen}."


def _on_answer(result: Result) -> list[str]:
    if not result.details["rooted"]:
        return []
    measured = int((result.proteins["basis"] == "measured").sum())
    note = (
        f"The mechanism explains {len(result.reached_targets):,} of the "
        f"{counted(len(result.targets), 'changed regulator')} that it tried. Of its states, "
        f"{measured:,} were measured and {len(result.proteins) - measured:,} are inferred."
    )
    reasons = result.extras["unexplained"]["reason"].value_counts()
    why = ", ".join(f"{reason}: {count:,}" for reason, count in reasons.items())
    return [f"{note} The table `unexplained` has what is left ({why})." if why else note]
