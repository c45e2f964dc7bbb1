"""What most likely caused each contrast of an experiment."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic.json_schema import SkipJsonSchema

from pathloom.analysis.causes.known import library_of, perturbed_experiments
from pathloom.analysis.causes.library import profile_of
from pathloom.analysis.causes.ranking import Causes, rank_causes
from pathloom.analysis.causes.words import cause_note, naming
from pathloom.analysis.contrasts.steps import Tables
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.jobs.activities import MOST_SENTENCES, Activities, stacked, strongest
from pathloom.analysis.mechanism.changes import Changes
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Texts
from pathloom.analysis.runs import Results
from pathloom.errors import InputError, listed
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.causal import check_signed
from pathloom.model.findings import Findings
from pathloom.model.network import Network
from pathloom.model.parameters import form
from pathloom.runtime.progress import announce

# Cypher gets this many of each contrast's candidates, with these columns.
IN_GRAPH = 50
SHOWN = ["score", "rank", "fit", "confidence", "stands_out", "resembles", "shared_genes"]
# All that causes need of the activities. The rest is let go, since it may be large.
SCORED = ["contrast", "regulator", "score", "state"]
# Where there are many contrasts, each keeps only its likeliest causes, to stay within these rows.
MOST_ROWS = 200_000


class Upstream(Activities, Filters):
    signed_network: Annotated[str | None, form("interactome")] = None
    """A loaded signed network; by default the interactome if it is signed, else the public one."""
    candidates: Annotated[Texts | None, form("names")] = None
    """Where the signal may have started: names, list:NAME or a GO id. By default anywhere."""
    responses: Annotated[str | None, form("responses")] = None
    """A loaded library of measured responses; by default the public one."""
    use_experiments: bool = True
    """Also compare with the lab's own experiments whose perturbation is stated."""
    # Those of them that there were when the request was made.
    compared: SkipJsonSchema[list[str] | None] = None

    def resolved(self, plan: Plan) -> Self:
        knowledge, name = plan.knowledge, plan.resolver.signed_network(self.signed_network)
        request = super().resolved(plan).model_copy(update={"signed_network": name})
        network = request.network(knowledge)
        for table in request.tables(knowledge):
            if not network.mask(table.contrasts.regulators.tolist()).any():
                raise InputError(
                    "None of the regulators is in the signed network. The two may be of different "
                    "organisms, or use ids for which no names were loaded."
                )
        knowledge.datasets("responses", self.responses)
        plan.parameters.pop("compared", None)
        own = perturbed_experiments(knowledge, str(self.values)) if self.use_experiments else []
        return request.model_copy(update={"candidates": self._candidates(plan), "compared": own})

    def network(self, knowledge: Knowledge) -> Network:
        network = knowledge.get("interactome", self.signed_network) or knowledge.network
        check_signed(network)
        return network

    def _candidates(self, plan: Plan) -> list[str] | None:
        if not self.candidates or self.candidates == ["all"]:
            return None
        offered = plan.resolver.proteins("candidates", self.candidates)
        if not self.network(plan.knowledge).mask(offered).any():
            raise InputError("None of the candidates is in the signed network.")
        return sorted(offered)

    def causes(
        self, knowledge: Knowledge, changes: Sequence[Changes], is_supported: bool
    ) -> Causes:
        """The causes of one contrast, or of a series as a whole."""
        profiles, activities = [], []
        for kind in dict.fromkeys(each.holds for each in changes):
            own = [each for each in changes if each.holds == kind]
            profiles.append(_mean([profile_of(each.values) for each in own]))
            activities.append(_mean([each.activities["score"] for each in own]))
        library = library_of(knowledge, self.responses, self.compared or ())
        restriction, network = knowledge.restriction, self.network(knowledge)

        def allows(ids: pd.Index) -> Any:
            allowed = ids.isin(self.candidates) if self.candidates else np.ones(len(ids), bool)
            return allowed & restriction.allows(ids.tolist()) if restriction else allowed

        causes = rank_causes(pd.concat(profiles), activities, network, library, allows)
        return causes.named(naming(knowledge), may_stand_out=is_supported)

    def links(self, found: Any, results: Results) -> Iterator[JobLinks]:
        yield from super().links(found, results)
        if (table := found.tables.get("upstream")) is not None:
            verdicts = found.tables["verdicts"]
            rows = table[~table["contrast"].isin(unsupported(verdicts, self.max_p))]
            rows = strongest(rows, IN_GRAPH * rows["contrast"].nunique())
            yield JobLinks("UPSTREAM", rows[["contrast", "protein", *SHOWN]])


def _mean(series: list[pd.Series]) -> pd.Series:
    return series[0] if len(series) == 1 else pd.concat(series, axis=1).mean(axis=1)


def unsupported(verdicts: pd.DataFrame, max_p: float) -> list[str]:
    """The contrasts that look no stronger than their shuffles in any table."""
    passes = (
        (verdicts["supported"] | (verdicts["p"] <= max_p))
        .groupby(verdicts["contrast"], sort=False)
        .any()
    )
    return passes.index[~passes].tolist()


def cause_tables(causes: dict[str, Causes]) -> Tables:
    """The tables ``upstream`` and ``resemblances``, with each contrast's rows in turn."""
    most = MOST_ROWS // len(causes)
    parts = {
        "upstream": {title: each.top(most).table for title, each in causes.items()},
        "resemblances": {title: each.resemblances for title, each in causes.items()},
    }
    return {
        name: pd.concat(own, names=["contrast"]).reset_index(0).reset_index(drop=True)
        for name, own in parts.items()
    }


@declare_analysis("upstream", arguments=("values",))
def upstream(knowledge: Knowledge, request: Upstream, results: Results) -> Findings:
    """Rank the likely causes of a differential table by the measured responses that it resembles,
    by each regulator's own activity, and by a signed walk to the regulators that changed.
    """
    assessed, titles, causes = request.assessed(knowledge), request.contrast or [], {}
    tables = stacked(assessed, knowledge)
    scores = {table: assessed.pop(table)["activities"][SCORED] for table in list(assessed)}
    empty = unsupported(tables["verdicts"], request.max_p)
    for done, title in enumerate(titles):
        announce("Ranking the causes", done / len(titles))
        changes = [
            Changes.of(t, title, own) for t, own in scores.items() if title in t.measured.kinds
        ]
        found = request.causes(knowledge, changes, title not in empty)
        causes[title] = found.top(MOST_ROWS // len(titles))
    name = naming(knowledge)
    notes = [f"{title}: {cause_note(causes[title], name)}" for title in titles[:MOST_SENTENCES]]
    if empty:
        notes.append(f"The regulators support nothing in {listed(empty)}, so doubt that ranking.")
    return Findings(cause_tables(causes) | tables, {"notes": notes, "headline": ["upstream"]})
