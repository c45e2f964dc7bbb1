"""What several contrasts share, and where they differ."""

from collections import ChainMap
from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from pathloom.errors import counted
from pathloom.methods.assembly import shared_ranks
from pathloom.result import Result

# Two scores differ if they are this many standard errors apart; each has an error of about 1.
DIFFERENT = 1.96 * np.sqrt(2)
# What an arc has alike in every mechanism.
OF_ARC = [
    *("disputed", "transcriptional", "stated_by", "evidence", "publications", "mechanism", "direct")
]
PATTERNS = ["shared", "opposite", "specific", "unclear"]


def compare_activities(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each regulator that changed in any contrast, from a table that has ``state``.

    It is "shared" if it moved the same way in all, and "opposite" if it moved both ways. It is
    "specific" if some contrast in which it did not move has a clearly smaller score, and "unclear"
    otherwise: to be significant in one contrast and not in another is no evidence of a difference.
    """
    table = table[table["regulator"].isin(table.loc[table["state"] != 0, "regulator"])]
    rows, count = [], table["contrast"].nunique()
    for regulator, own in table.groupby("regulator", sort=False):
        titles, score, state = (own[name].to_numpy() for name in ("contrast", "score", "state"))
        strongest = score[state != 0][np.argmax(np.abs(score[state != 0]))]
        if state.min() < 0 < state.max():
            pattern = "opposite"
        elif state.all():
            pattern = "shared" if len(state) == count else "unclear"
        else:
            gap = (strongest - score[state == 0]) * np.sign(strongest)
            pattern = "specific" if gap.max() > DIFFERENT else "unclear"
        on, off = ([str(each) for each in titles[state == sign]] for sign in (1, -1))
        rows.append((regulator, pattern, on, off, strongest))
    found = pd.DataFrame(rows, columns=["regulator", "pattern", "on", "off", "strongest"])
    order = np.lexsort((-found["strongest"].abs(), found["pattern"].map(PATTERNS.index)))
    return found.take(order).reset_index(drop=True)


def combine(results: Mapping[str, Result]) -> Result:
    """The union of each contrast's mechanism, with a ``pattern`` for each protein and arc.

    Only the contrasts that have a mechanism are compared. A score is the mean over those.
    """
    told = {title: each for title, each in results.items() if len(each.proteins)}
    first = next(iter(results.values()))
    states, arcs = (_stacked(told, name, first) for name in ("proteins", "edges"))
    extras = {
        name: _stacked(results, name, first)
        for name in dict.fromkeys(name for each in results.values() for name in each.extras)
    }
    extras = {"comparison": compare_activities(extras["activities"]), **extras}
    state_of = states.set_index(["contrast", "protein"])["state"]
    arcs["state"] = state_of.reindex(pd.MultiIndex.from_frame(arcs[["contrast", "head"]])).array
    edges = _union(arcs, ["tail", "head"], len(told), "sign").assign(directed=True)
    proteins = _union(states, ["protein"], len(told), "state")
    if told:
        of_arcs = arcs.groupby(["tail", "head"])[[*arcs.filter(OF_ARC)]].first()
        edges = edges.join(of_arcs, ["tail", "head"]) if len(edges) else edges
        proteins = proteins.join(_grounds(states), "protein")
        proteins["confidence"] = proteins["confidence"].where(proteins["state"] != 0)
        # What every other mechanism could have used about as well is no real difference.
        possible = pd.concat([arcs, extras["alternatives"]])
        _mark_unclear(edges, possible, ["tail", "head"], len(told))
        ends = possible.melt("contrast", ["tail", "head"], value_name="protein")
        comparison = extras["comparison"]
        alike = comparison.loc[comparison["pattern"].isin(["shared", "unclear"]), "regulator"]
        measured = pd.DataFrame(product(told, alike), columns=["contrast", "protein"])
        _mark_unclear(proteins, pd.concat([ends, measured]), ["protein"], len(told))
    roles = states.groupby("protein")["role"].agg(_role)
    proteins["role"] = proteins["protein"].map(roles).astype(str)

    def united(name: str) -> list[str]:
        return sorted({protein for each in told.values() for protein in getattr(each, name)})

    lists = ("sources", "targets", "reached_sources", "reached_targets")
    counts = proteins["pattern"].value_counts()
    tally = ", ".join(f"{counts[name]:,} {name}" for name in PATTERNS if name in counts)
    notes = [each.notes[0] for each in results.values()]
    for title, each in results.items():
        notes += (f"{title}: {note}" for note in each.details.get("on_sources", ()))
    if len(told) > 1:
        notes.append(
            f"The {len(told)} mechanisms have {counted(len(proteins), 'protein')}: {tally}."
        )
    return Result(
        edges,
        proteins,
        first.paths,
        method=first.method,
        parameters=first.parameters,
        notes=notes,
        extras=extras | {"states": states, "arcs": arcs.drop(columns="state")},
        details={
            "supported": any(each.details["supported"] for each in results.values()),
            "contrasts": list(results),
            "node_names": dict(ChainMap(*(e.details.get("node_names", {}) for e in told.values()))),
        },
        **{name: united(name) for name in lists},  # type: ignore[arg-type]
    )


def _stacked(results: Mapping[str, Result], name: str, model: Result) -> pd.DataFrame:
    """One table of each result, one below the other, with the contrast first."""
    tables = [
        # The activities of a series keep the titles of its times.
        each.tables[name].assign(contrast=each.tables[name].get("contrast", title))
        for title, each in results.items()
        if name in each.tables
    ]
    table = pd.concat(tables or [model.tables[name].assign(contrast="")], ignore_index=True)
    return table[["contrast", *table.columns.drop("contrast")]]


def _union(rows: pd.DataFrame, keys: list[str], count: int, kept: str) -> pd.DataFrame:
    """One row for each key. The column ``kept`` has what the contrasts agree on, or else 0."""
    groups = rows.groupby(keys, sort=False)
    table = (groups["score"].sum() / max(count, 1)).to_frame()
    table[kept] = groups[kept].min().where(groups[kept].nunique() == 1, 0)
    cases = [groups["state"].nunique() > 1, groups.size() == count]
    table["pattern"] = pd.array(np.select(cases, ["opposite", "shared"], "specific"), str)
    table["contrasts"] = groups["contrast"].agg(lambda titles: ", ".join(map(str, titles)))
    table = table.sort_values("score", ascending=False, kind="stable").reset_index()
    table.insert(len(keys), "rank", shared_ranks(table["score"]))
    return table


def _grounds(states: pd.DataFrame) -> pd.DataFrame:
    """A state that several mechanisms share is as well founded as in the weakest of them."""
    groups = states.groupby("protein")
    table = groups[[*states.filter(["kind", "members"])]].first()
    table["basis"], table["confidence"] = groups["basis"].min(), groups["confidence"].min()
    doubted = states[states["conflict"] != ""]
    conflicts = (doubted["contrast"].astype(str) + ": " + doubted["conflict"]).groupby(
        doubted["protein"]
    )
    return table.assign(
        conflict=conflicts.agg(" ".join).reindex(table.index, fill_value="").astype(str)
    )


def _mark_unclear(table: pd.DataFrame, possible: pd.DataFrame, keys: list[str], count: int) -> None:
    everywhere = (possible.groupby(keys)["contrast"].nunique() == count).rename("everywhere")
    is_unclear = table.join(everywhere, keys)["everywhere"].eq(True)
    table.loc[is_unclear & (table["pattern"] == "specific"), "pattern"] = "unclear"


def _role(roles: pd.Series) -> str:
    is_source, is_target = (roles.isin([each, "both"]).any() for each in ("source", "target"))
    return ["intermediate", "source", "target", "both"][is_source + 2 * is_target]
