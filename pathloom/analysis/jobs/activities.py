"""The activities of transcription factors or kinases in each contrast of an experiment."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field, FiniteFloat

from pathloom.analysis.contrasts.activities import drivers_named, score
from pathloom.analysis.contrasts.conditions import compare_activities
from pathloom.analysis.contrasts.steps import ActivityOptions, Tables, assess
from pathloom.analysis.contrasts.stored import Table, chosen_titles, tables_of
from pathloom.analysis.contrasts.tables import check_p_values, checked
from pathloom.analysis.contrasts.verdicts import verdict_note
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnInteractome
from pathloom.analysis.runs import Results
from pathloom.errors import listed
from pathloom.formats.citation import ULM
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.experiment import Experiment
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
    """The contrasts to take, or a condition for all its times; by default all."""
    experiment: Title | None = None
    """What the lab's queries will call the table; by default its file's name."""
    regulons: Annotated[str | None, form("regulons")] = None
    """Loaded regulons; by default the public ones."""
    check: bool = True
    """Refuse values that look like counts, or like the significant rows alone."""

    def resolved(self, plan: Plan) -> Self:
        titles: dict[str, None] = {}
        for table in self.tables(plan.knowledge):
            if self.check:
                check_p_values(table.measured)
            contrasts = checked(table.contrasts, self.check)
            plan.notes.extend(contrasts.notes)
            scores = score(contrasts, self.min_targets, required=table.measured.holds == "genes")
            is_scored = ~np.isnan(scores.t).all(axis=0)
            if not is_scored.any():
                # The answer then says how few sites were matched, and those may still have effects.
                is_scored = ~is_scored
                plan.notes.append(
                    f"Too few of the sites of {table.name} are known: no kinase has the "
                    f"{self.min_targets} that a score needs."
                )
            titles |= dict.fromkeys(contrasts.values.columns[is_scored])
            if unscored := contrasts.values.columns[~is_scored].tolist():
                plan.notes.append(f"Left out, since no regulator has a score: {listed(unscored)}.")
        name = self.experiment or self.stored(plan.knowledge).name
        plan.parameters["experiment"] = name
        show_contrasts(plan, list(titles))
        settled = {"contrast": list(titles), "experiment": name, "check": False}
        return super().resolved(plan).model_copy(update=settled)

    def stored(self, knowledge: Knowledge) -> Experiment:
        experiment: Experiment = knowledge.get("experiment", str(self.values))
        return experiment

    def tables(self, knowledge: Knowledge) -> list[Table]:
        """The chosen contrasts of each table, beside their regulons and in the same ids."""
        titles = chosen_titles(self.stored(knowledge), self.contrast)
        return tables_of(knowledge, str(self.values), titles, self.regulons)

    def assessed(self, knowledge: Knowledge) -> dict[Table, Tables]:
        """Each table's ``activities`` and ``verdicts``."""
        return {each: assess(each.contrasts, self) for each in self.tables(knowledge)}

    def links(self, found: Any, results: Results) -> Iterator[JobLinks]:
        rows = strongest(found.tables["activities"], MOST_IN_GRAPH)
        shown = ["contrast", "regulator", "score", "p", "adjusted", "size", "state", "drivers"]
        yield JobLinks("ACTIVITY", rows.reindex(columns=shown), "regulator")


def show_contrasts(plan: Plan, titles: list[str]) -> None:
    is_one = len(titles) == 1
    plan.parameters |= {"contrast": titles[0] if is_one else None}
    plan.parameters |= {"contrasts": None if is_one else titles}


def stacked(assessed: dict[Table, Tables], knowledge: Knowledge) -> Tables:
    """The ``activities`` and ``verdicts`` of all the tables, with the drivers by symbol."""
    activities, verdicts = (
        pd.concat([each[name] for each in assessed.values()], ignore_index=True)
        for name in ("activities", "verdicts")
    )
    return {"activities": drivers_named(activities, knowledge.symbols), "verdicts": verdicts}


def strongest(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most so many rows, those whose scores are furthest from zero within each contrast."""
    places = rows["score"].abs().groupby(rows["contrast"]).rank("first", ascending=False)
    return rows if len(rows) <= most else rows.loc[places.nsmallest(most).index]


@declare_analysis("activities", ULM, arguments=("values",))
def activities(knowledge: Knowledge, request: Activities, results: Results) -> Findings:
    """Score each transcription factor or kinase by the t value of a regression of a differential
    table on its targets, and test the scores against shuffled tables.
    """
    tables = stacked(request.assessed(knowledge), knowledge)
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
