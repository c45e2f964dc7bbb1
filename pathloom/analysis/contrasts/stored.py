"""A stored experiment's tables beside their regulons, and its contrasts grouped by condition."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pathloom.analysis.contrasts.tables import Contrasts, in_ids
from pathloom.errors import NotFoundError
from pathloom.knowledge.kinds.regulons import regulons_for
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.experiment import Experiment
from pathloom.model.measurements import Measurements
from pathloom.model.regulons import Regulons


@dataclass(frozen=True, eq=False)
class Table:
    """``measured`` is as it was typed. ``contrasts`` and ``unexpressed`` are in the lab's ids."""

    name: str
    measured: Measurements
    contrasts: Contrasts
    unexpressed: frozenset[str]


class Condition(NamedTuple):
    """The contrasts that make one mechanism: each one's table, title and place among ``times``."""

    contrasts: list[tuple[str, str, int]]
    times: list[str]

    @property
    def titles(self) -> list[str]:
        return list(dict.fromkeys(title for _, title, _ in self.contrasts))


def chosen_titles(experiment: Experiment, wanted: list[str] | None) -> list[str]:
    """The contrasts of these titles, in any letter case. A condition stands for all its times."""
    design = experiment.contrasts
    titles, chosen = design["contrast"].unique().tolist(), []
    for name in wanted or titles:
        if name in titles:
            chosen.append(name)
            continue
        named = (
            design[column].str.casefold() == name.casefold() for column in ("contrast", "condition")
        )
        if (rows := next((each for each in named if each.any()), None)) is None:
            raise NotFoundError.among("contrast", name, titles)
        chosen += design["contrast"][rows].tolist()
    return list(dict.fromkeys(chosen))


def tables_of(
    knowledge: Knowledge, name: str, titles: list[str], regulons: str | None
) -> list[Table]:
    """The tables that have any of the titles. Named ``regulons`` serve those that they fit."""
    experiment: Experiment = knowledge.get("experiment", name)
    held = {
        table: (measured, own)
        for table, measured in experiment.measurements.items()
        if (own := tuple(title for title in titles if title in measured.kinds))
    }
    fits = regulons and knowledge.get("regulons", regulons).target_kind
    is_unfit = all(measured.holds != fits for measured, _ in held.values())
    tables = []
    for table, (measured, own) in held.items():
        named = regulons if is_unfit or measured.holds == fits else None
        tables.append(
            _table(table, measured, own, regulons_for(knowledge, measured.holds, named), knowledge)
        )
    return tables


def _table(
    name: str,
    whole: Measurements,
    titles: tuple[str, ...],
    regulons: Regulons,
    knowledge: Knowledge,
) -> Table:
    def derive() -> Table:
        measured = whole.only(titles)
        contrasts, labels = in_known_ids(measured, regulons, knowledge)
        lacking = frozenset(labels.get(each, each) for each in measured.unexpressed)
        return Table(name, measured, contrasts, lacking)

    sites = knowledge.datasets("sites") if whole.holds == "sites" else ()
    return knowledge.remember("table", (name, whole, titles, regulons, sites), derive)


def in_known_ids(
    measured: Measurements, regulons: Regulons, knowledge: Knowledge
) -> tuple[Contrasts, dict[str, str]]:
    windows = known_sites(knowledge)["window"].to_dict() if measured.holds == "sites" else None
    return in_ids(measured, regulons, knowledge.names, knowledge.proteins, windows)


def known_sites(knowledge: Knowledge) -> pd.DataFrame:
    """The window and the effect of each known site, by its label."""
    if (sites := knowledge.get("sites")) is None:
        return pd.DataFrame({"window": [], "effect": []}, pd.Index([], dtype=str))
    labelled = sites.set_index(sites["protein"] + "_" + sites["site"])[["window", "effect"]]
    return labelled[~labelled.index.duplicated()]


def conditions_of(experiment: Experiment, titles: list[str]) -> dict[str, Condition]:
    """The chosen contrasts by condition, in order of time.

    One table of genes and one of sites are of one condition, whatever their titles, unless either
    has several. A contrast that has no time counts as the last of its series.
    """
    design = experiment.contrasts[experiment.contrasts["contrast"].isin(titles)]
    is_ambiguous = design.duplicated(["table", "condition", "time"], keep=False)
    keys = design["condition"].where(~is_ambiguous, design["contrast"])
    of_kind = keys.groupby(design["holds"]).nunique()
    if len(of_kind) > 1 and of_kind.max() == 1 and keys.nunique() > 1:
        keys = pd.Series("", design.index)
    found = {}
    for key, rows in design.groupby(keys, sort=False):
        rows = rows.sort_values("minutes", kind="stable")
        times = [each for each in rows["time"].unique().tolist() if each]
        places = [times.index(each) if each else max(len(times) - 1, 0) for each in rows["time"]]
        members = list(zip(rows["table"], rows["contrast"], places, strict=True))
        condition = Condition(members, times if len(times) > 1 else [])
        own = condition.titles
        unnamed = experiment.name if condition.times else " + ".join(own)
        found[own[0] if len(own) == 1 else str(key) or unnamed] = condition
    return found
