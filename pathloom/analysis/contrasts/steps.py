"""The steps from contrasts to a mechanism, which the library and the service's jobs share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from pathloom.analysis.contrasts.activities import MIN_TARGETS, activity_table, score
from pathloom.analysis.contrasts.tables import Contrasts
from pathloom.analysis.contrasts.upstream import candidates_in, ranked_candidates
from pathloom.analysis.contrasts.verdicts import verdict_note, verdicts
from pathloom.errors import listed
from pathloom.knowledge.posing import pose
from pathloom.methods.assembly import from_proteins
from pathloom.methods.causal import MOST_TARGETS, CausalOptions
from pathloom.methods.causal.unexplained import reasons_table
from pathloom.methods.running import run
from pathloom.model.network import Network
from pathloom.model.parameters import Parameters
from pathloom.result import Result
from pathloom.runtime.progress import announce

Tables = dict[str, pd.DataFrame]
# Sources are chosen from this many times as many of the strongest candidates.
SHORTLIST = 3


class ActivityOptions(Parameters):
    min_targets: int = Field(MIN_TARGETS, ge=1, le=10**6)
    """A regulator with fewer measured targets than this gets no score."""
    max_adjusted: float = Field(0.05, gt=0, le=1)
    """A regulator counts as changed if its adjusted p-value is at most this."""
    max_p: float = Field(0.001, gt=0, le=1)
    """A contrast supports a finding if at most this share of its shuffles look as strong."""
    drivers: int = Field(5, ge=0, le=100)
    """How many of the targets that drive each score to list."""


class MechanismOptions(ActivityOptions, CausalOptions):
    top: int = Field(25, ge=1, le=MOST_TARGETS)
    """How many of the most changed regulators to explain."""
    max_sources: int = Field(3, ge=1, le=100)
    """Where no source is given, how many of the upstream candidates the mechanism may start at."""
    source_cost: float = Field(1.0, ge=0, le=1e9)
    """The price of starting at any of those candidates but the best; at least one arc's."""


def assess(contrasts: Contrasts, options: ActivityOptions) -> Tables:
    """The tables ``activities``, with a ``state`` of 1, -1 or 0 in each row, and ``verdicts``."""
    announce("Scoring the regulators")
    scores = score(contrasts, options.min_targets)
    table = activity_table(contrasts, scores, options.drivers)
    found = verdicts(contrasts, scores, table, options.max_adjusted, options.max_p)
    changed = table["contrast"].isin(found.loc[found["supported"], "contrast"])
    changed &= table["adjusted"] <= options.max_adjusted
    table.insert(6, "state", (np.sign(table["score"]) * changed).astype(np.int64))
    return {"activities": table, "verdicts": found}


def find_upstream(activities: pd.DataFrame, network: Network, candidates: Any) -> pd.DataFrame:
    """Without ``candidates``, any protein but the regulators, which would explain themselves."""
    announce("Ranking the upstream candidates")
    scores = activities.pivot(index="regulator", columns="contrast", values="score")
    scores = scores[activities["contrast"].unique()]
    numbers = candidates_in(network, candidates)
    others = numbers[~network.mask(scores.index.tolist())[numbers]]
    return ranked_candidates(
        scores, network, others if candidates is None and len(others) else numbers
    )


def explain(
    tables: Tables,
    network: Network,
    sources: Any,
    options: MechanismOptions,
    symbols: Mapping[str, str],
) -> Result:
    """The mechanism of one contrast, from its tables. Without sources they include ``upstream``."""
    verdict = tables["verdicts"].to_dict("records")[0]
    changed = tables["activities"][tables["activities"]["state"] != 0]
    values = dict(zip(changed["regulator"], changed["score"], strict=True))
    held = [each for each in values if each in network.index][: options.top]
    targets = {each: values[each] for each in held}
    is_given = sources is not None
    starts = {} if is_given else _likely_sources(tables["upstream"], options.max_sources)
    notes = [verdict_note(verdict, options.max_p)]

    def names(proteins: Mapping[str, Any]) -> str:
        arrows = {each: "on" if value > 0 else "off" for each, value in proteins.items()}
        return listed(f"{symbols.get(each) or each} ({way})" for each, way in arrows.items())

    if targets and (is_given or starts):
        own = options.model_dump(include=set(CausalOptions.model_fields))
        # The best candidate is a source, and each other must save enough arcs to earn its price.
        first, others = dict(list(starts.items())[:1]), dict(list(starts.items())[1:])
        result = run("causal", network, first or sources, targets, proteins=others or None, **own)
        notes.append(f"The strongest changes are {names(dict(list(values.items())[:8]))}.")
        if starts:
            notes.append(
                f"No source was given. The candidates that fit best are {names(starts)}. They are "
                "a guess: receptors that share a pathway cannot be told apart."
            )
        _add_absent(result, values, network, held, options.top)
    else:
        result = from_proteins(
            pose(network)[0], np.empty(0, int), scores=np.empty(0), states=np.empty(0, int)
        )
        if values:
            notes.append("The signed network has no route to any regulator that changed.")
    result.method, result.parameters = "mechanism", options.model_dump(mode="json")
    result.notes[:0] = notes
    result.extras = tables | result.extras
    result.details |= {"supported": bool(verdict["supported"]), "contrasts": [verdict["contrast"]]}
    # The signs of the sources that were found are no measurements.
    result.proteins["value"] = result.proteins["protein"].map(values).astype(float)
    return result


def _likely_sources(upstream: pd.DataFrame, most: int) -> dict[str, float]:
    """Of the strongest candidates, on or off, those whose predictions fit the activities best."""
    strongest = upstream.loc[upstream["score"].abs().nlargest(SHORTLIST * most).index]
    best = strongest.loc[strongest["fit"].abs().nlargest(most).index]
    best = best[best["score"] != 0]
    return dict(zip(best["protein"], np.sign(best["score"]).tolist(), strict=True))


def _add_absent(
    result: Result, values: Mapping[str, float], network: Network, held: list[str], top: int
) -> None:
    """List the regulators that would have been targets if the network had them."""
    least = abs(values[held[-1]]) if len(held) == top else 0
    absent = {k: v for k, v in values.items() if k not in network.index and abs(v) >= least}
    if absent:
        rows = reasons_table([(protein, value, "absent", "") for protein, value in absent.items()])
        own = result.extras["unexplained"][rows.columns]
        result.extras["unexplained"] = pd.concat([own, rows], ignore_index=True)
        result.notes.append(
            f"The signed network lacks {len(absent):,} more of the strongest regulators."
        )
