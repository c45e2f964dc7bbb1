"""How well a controls job foresaw a whole screen."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, FiniteFloat

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Job, Request
from pathloom.analysis.runs import Results
from pathloom.errors import InputError, NotFoundError, counted, listed
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.findings import Findings
from pathloom.model.measurements import Measurements
from pathloom.model.parameters import form

# A table without p-values is a list of hits if it has at most this many genes. In a longer one,
# a hit lies this many robust standard deviations from the median.
MOST_HITS, LEAST_DEVIATIONS = 2_000, 3


class ScreenScore(Request):
    job: Job
    """The controls job whose predictions to score."""
    values: Annotated[str | dict[str, dict[str, FiniteFloat | None]], form("experiment")]
    """The screen, as a stored experiment or a table: negative where a loss lowers the readout."""
    contrast: str | None = None
    """The contrast to take, if there are several."""
    max_p: float = Field(0.05, gt=0, le=1)
    """The largest p-value of a hit."""
    reverse: bool = False
    """The screen's values are positive where a loss lowers the readout."""

    def resolved(self, plan: Plan) -> Self:
        if (subject := plan.results.named[0]).method != "controls":
            raise InputError(
                f"A screen scores a controls job, and {subject.id} is {subject.method}."
            )
        return self.model_copy(update={"contrast": self.chosen(plan.knowledge)[1]})

    def chosen(self, knowledge: Knowledge) -> tuple[Measurements, str]:
        tables = knowledge.get("experiment", str(self.values)).measurements.values()
        by_title = {
            title: each for each in tables if each.holds == "genes" for title in each.values
        }
        if not by_title:
            raise InputError("This experiment has sites, and a screen has a value for each gene.")
        if self.contrast is None and len(by_title) > 1:
            raise InputError(f"The screen has the contrasts {listed(by_title)}. Give --contrast.")
        if (title := self.contrast or next(iter(by_title))) not in by_title:
            raise NotFoundError.among("contrast", title, by_title)
        return by_title[title], title

    def properties(self, found: Findings) -> dict[str, Any]:
        return {name: int(found["score"][name].iloc[0]) for name in ("right", "wrong", "no_effect")}

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        columns = ["protein", "rank", "knock_out", "value", "verdict"]
        yield JobLinks("TESTED", found["proposals"][columns].assign(job=self.job))


@declare_analysis("score-screen", arguments=("job", "values"))
def score_screen(knowledge: Knowledge, request: ScreenScore, results: Results) -> Findings:
    """Score a controls job against a whole screen, and list the hits that it did not predict."""
    result, (table, title) = results.named[0].found, request.chosen(knowledge)
    values = table.values[title].dropna() * (-1 if request.reverse else 1)
    is_hit, rule = _hits(values, table, title, request.max_p)
    genes = pd.DataFrame({"value": values, "is_hit": is_hit & (values != 0)})
    genes["protein"] = genes.index.map(knowledge.identify(genes.index.tolist()))
    genes = genes.iloc[np.lexsort((-values.abs(), ~genes["is_hit"]))].drop_duplicates("protein")
    genes = genes[~genes["protein"].isin(result.inputs)].reset_index(drop=True)
    if not (is_known := genes["protein"].isin(knowledge.proteins)).any():
        raise InputError("No gene of the screen is in the network. Are both of one organism?")
    is_list = bool(is_hit.all())

    proposed = result.proteins.query("role == 'intermediate'")
    proposals = proposed[["protein", "rank", "knock_out", "confidence"]].merge(genes, "left")
    agreement = proposals.pop("is_hit").fillna(False).astype(int) * proposals["knock_out"]
    agreement *= np.sign(proposals["value"].fillna(0))
    cases = [agreement > 0, agreement < 0, proposals["value"].notna() | is_list]
    proposals["verdict"] = np.select(cases, ["right", "wrong", "no effect"], "not measured")
    counts = proposals["verdict"].str.replace(" ", "_").value_counts()
    score = {name: int(counts.get(name, 0)) for name in ("right", "wrong", "no_effect")}
    hits = genes[genes["is_hit"]].drop(columns="is_hit")
    share = (is_known & genes["is_hit"]).sum() / (
        len(knowledge.proteins) if is_list else is_known.sum()
    )
    by_chance = round(float(share * sum(score.values())), 2)
    missed = hits[~hits["protein"].isin(proposals["protein"])][["protein", "value"]]
    missed = missed.merge(result.extras["screen"][["protein", "rank", "knock_out"]], "left")
    notes = [
        f"Of {counted(len(proposals), 'proposal')}, {score['right']} are hits in the predicted "
        f"direction and {score['wrong']} in the other. Chance would give {by_chance:g} in all.",
        f"The screen has {counted(len(hits), 'hit')}: {rule}. {len(missed):,} were not proposed; "
        "see `unpredicted`.",
    ]
    if score["wrong"] > score["right"]:
        notes.append("Most directions are wrong. If your values run the other way, give --reverse.")
    row = {**score, "not_measured": int(counts.get("not_measured", 0)), "hits": len(hits)}
    tables = {
        "score": pd.DataFrame([row | {"hits_by_chance": by_chance}]),
        "proposals": proposals,
        "unpredicted": missed,
    }
    return Findings(tables, {"notes": notes, "headline": ["score"]})


def _hits(
    values: pd.Series, table: Measurements, title: str, max_p: float
) -> tuple[pd.Series, str]:
    """Which genes are hits, and the rule in words."""
    if table.p_values is not None and table.p_values[title].notna().any():
        kind = "an adjusted p-value" if title in table.adjusted else "a p-value"
        return table.p_values[title][values.index] <= max_p, f"{kind} of at most {max_p:g}"
    if len(values) <= MOST_HITS:
        return values.notna(), "every gene, since the table is short and has no p-values"
    distances = (values - values.median()).abs()
    rule = f"{LEAST_DEVIATIONS} robust standard deviations from the median, for want of p-values"
    return distances > LEAST_DEVIATIONS * 1.4826 * distances.median(), rule
