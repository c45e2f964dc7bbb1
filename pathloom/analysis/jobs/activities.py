"""The activities of transcription factors or kinases in each contrast of an experiment."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import BeforeValidator, Field, FiniteFloat

from pathloom.analysis.contrasts.activities import drivers_named, score
from pathloom.analysis.contrasts.conditions import compare_activities
from pathloom.analysis.contrasts.steps import ActivityOptions, Tables, assess
from pathloom.analysis.contrasts.tables import Contrasts, check_p_values, checked, in_ids
from pathloom.analysis.contrasts.verdicts import verdict_note
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnInteractome
from pathloom.analysis.runs import Results
from pathloom.errors import NotFoundError, listed
from pathloom.formats.citation import ULM
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.kinds.regulons import regulons_for
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings
from pathloom.model.parameters import form

# The notes give this many contrasts a sentence each, and Cypher gets this many activities.
MOST_SENTENCES, MOST_IN_GRAPH = 12, 50_000

Title = Annotated[str, Field(min_length=1, max_length=200)]
Titles = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


class Activities(OnInteractome, ActivityOptions):
    values: Annotated[str | dict[Title, dict[str, FiniteFloat | None]], form("experiment")]
    """A stored experiment, or a whole table from limma, DESeq2 or the like, which is then stored.
    Over HTTP a table is, for each contrast, the value of every gene or site by name."""
    contrast: Titles | None = None
    """The contrasts to take; by default all."""
    experiment: Title | None = None
    """What the lab's queries will call the table; by default its file's name."""
    regulons: Annotated[str | None, form("regulons")] = None
    """Loaded regulons; by default the public ones."""
    check: bool = True
    """Refuse values that look like counts, or like the significant rows alone."""

    def resolved(self, plan: Plan) -> Self:
        titles: dict[str, None] = {}
        for contrasts in self.contrasts(plan.knowledge):
            is_scored = pd.DataFrame(score(contrasts, self.min_targets).t).notna().any().to_numpy()
            titles |= dict.fromkeys(contrasts.values.columns[is_scored])
            plan.notes.extend(contrasts.notes)
            if unscored := contrasts.values.columns[~is_scored].tolist():
                plan.notes.append(f"Left out, since no regulator has a score: {listed(unscored)}.")
        name = self.experiment or plan.knowledge.get("experiment", str(self.values)).name
        plan.parameters |= {"experiment": name, "contrast": None, "contrasts": list(titles)}
        if len(titles) == 1:
            plan.parameters |= {"contrast": next(iter(titles)), "contrasts": None}
        settled = {"contrast": list(titles), "experiment": name, "check": False}
        return super().resolved(plan).model_copy(update=settled)

    def contrasts(self, knowledge: Knowledge) -> list[Contrasts]:
        """The chosen contrasts of each table, beside their regulons and in the same ids."""
        tables = knowledge.get("experiment", str(self.values)).measurements.values()
        titles = [title for table in tables for title in table.values.columns]
        folded, wanted = {str(title).casefold(): title for title in titles}, self.contrast or titles
        for title in (
            each for each in wanted if each not in titles and each.casefold() not in folded
        ):
            raise NotFoundError.among("contrast", title, titles)
        chosen = dict.fromkeys(
            each if each in titles else folded[each.casefold()] for each in wanted
        )
        found = []
        for table in tables:
            if own := [title for title in chosen if title in table.values]:
                if self.check:
                    check_p_values(table.only(own))
                regulons = regulons_for(knowledge, table.holds, self.regulons)
                contrasts = in_ids(table.only(own), regulons, knowledge.names, knowledge.proteins)[
                    0
                ]
                found.append(checked(contrasts, self.check))
        return found

    def assessed(self, knowledge: Knowledge) -> Tables:
        """The tables ``activities`` and ``verdicts``."""
        parts = [assess(each, self) for each in self.contrasts(knowledge)]
        tables = {name: pd.concat([e[name] for e in parts], ignore_index=True) for name in parts[0]}
        return tables | {"activities": drivers_named(tables["activities"], knowledge.symbols)}

    def links(self, found: Any, results: Results) -> Iterator[JobLinks]:
        rows = strongest(found.tables["activities"], MOST_IN_GRAPH)
        shown = ["contrast", "regulator", "score", "p", "adjusted", "size", "state", "drivers"]
        yield JobLinks("ACTIVITY", rows.reindex(columns=shown), "regulator")


def strongest(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most so many rows, those whose scores are furthest from zero within each contrast."""
    places = rows["score"].abs().groupby(rows["contrast"]).rank("first", ascending=False)
    return rows if len(rows) <= most else rows.loc[places.nsmallest(most).index]


@declare_analysis("activities", ULM, arguments=("values",))
def activities(knowledge: Knowledge, request: Activities, results: Results) -> Findings:
    """Score each transcription factor or kinase by the t value of a regression of a differential
    table on its targets, and test the scores against shuffled tables.
    """
    tables = request.assessed(knowledge)
    verdicts = tables["verdicts"]
    notes = [
        verdict_note(each, request.max_p) for each in verdicts[:MOST_SENTENCES].to_dict("records")
    ]
    if len(verdicts) > 1:
        tables["comparison"] = compare_activities(tables["activities"])
        supported = verdicts["supported"].sum()
        notes.append(f"{supported:,} of the {len(verdicts):,} contrasts support a finding.")
    if len(tables["activities"]) > MOST_IN_GRAPH:
        notes.append(f"Cypher has the {MOST_IN_GRAPH:,} strongest of the scores.")
    return Findings(tables, {"notes": notes, "headline": ["activities"]})
