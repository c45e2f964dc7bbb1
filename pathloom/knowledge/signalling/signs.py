"""Judge each arc's sign by adding up the evidence, in log odds of activation."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pathloom.model.network import Floats

# One curated statement. Further ones add as the square root of their number.
CURATED = 3.0
# The odds of OmniPath's statements, from how often SIGNOR agrees on the pairs that OmniPath has
# from elsewhere. Databases that do not know a sign tend to write an activation, so an activation
# that any of them contests is more often an inhibition.
ACTIVATION, INHIBITION, CONTESTED = 1.4, -2.0, -0.4
# The weight of the tail's habit, which is the mean of its other curated signs.
HABIT = 1.6
# The weight of the same step between other members of either family.
FAMILY = 2.7
# Below these odds a sign is in doubt: if some evidence gives the other sign, and if none does.
DOUBT_IF_OPPOSED, DOUBT = 2.0, 0.6

_PAIR = ["tail", "head"]


def judge_signs(
    arcs: pd.DataFrame, rows: pd.DataFrame, nodes: pd.DataFrame, symbols: Mapping[str, str]
) -> pd.DataFrame:
    """The columns sign, disputed and wrong_way for the ``arcs``, which ``rows`` give by number."""

    def total(values: pd.Series, of: pd.DataFrame) -> Floats:
        return np.bincount(of["arc"], values, len(arcs)).astype(float)

    collected, curated = (rows[(rows["standing"] == "collected") == each] for each in (True, False))
    steps = curated[(curated["standing"] == "curated") & ~curated["transcriptional"]]
    implied = _implied(steps, nodes).merge(arcs[_PAIR].reset_index(names="arc"))
    weight = np.where(curated["direct"], 1, 0.25)
    own = [total(weight * (curated["sign"] == sign), curated) for sign in (1, -1)]
    around = [total(implied["weight"] * (implied["sign"] == sign), implied) for sign in (1, -1)]
    up, down = (own[side] + np.minimum(around[side], 1) for side in (0, 1))
    is_curated = own[0] + own[1] > 0

    contested = collected["contested"]
    odds = np.select([collected["sign"] < 0, contested], [INHIBITION, CONTESTED], ACTIVATION)
    # OmniPath passes SIGNOR on, so its agreement with a curated sign is little news.
    odds = total(odds, collected) * np.where(is_curated, 0.5, 1)
    odds += CURATED * (np.sqrt(up) - np.sqrt(down))
    signs = steps.groupby("arc")["sign"].mean().reindex(arcs.index)
    families = [_families(arcs[end], symbols) for end in _PAIR]
    of_family = _mean_of_others(signs, families, 1)
    odds += FAMILY * of_family + HABIT * _mean_of_others(signs, [arcs["tail"]], 2)

    activates = (up > 0) | (total(contested | (collected["sign"] > 0), collected) > 0)
    inhibits = (down > 0) | (total(contested | (collected["sign"] < 0), collected) > 0)
    opposed = activates & inhibits
    # A habit or a family may cast doubt on a sign, but gives none that no source does.
    sign = np.where(opposed, np.where(odds > 0, 1, -1), np.where(activates, 1, -1))
    forward = total(~collected["reversed"], collected) > 0
    return pd.DataFrame(
        {
            "sign": sign.astype(np.int8),
            "disputed": odds * sign
            < np.where(opposed | (of_family * sign < 0), DOUBT_IF_OPPOSED, DOUBT),
            "wrong_way": ~forward & (up + down == 0),
        }
    )


def _implied(steps: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """What curated steps imply for a pair: through complexes and members, or a molecule."""
    steps = steps[[*_PAIR, "sign"]].drop_duplicates()
    parts = nodes.assign(member=nodes["members"].str.split("|"))
    # The smaller a complex, the more it says of each member.
    parts = parts.assign(weight=(2 / parts["member"].str.len()).clip(upper=1)).explode("member")
    parts = parts[["id", "member", "weight"]].astype({"member": str})
    restraints = steps[steps["sign"] < 0].set_index(_PAIR).index
    parts = parts[~parts.set_index(["member", "id"]).index.isin(restraints)]
    found = [
        steps.merge(parts, left_on=end, right_on="id")
        .drop(columns=end)
        .rename(columns={"member": end})
        for end in _PAIR
    ]
    found += [
        steps.merge(parts, left_on=end, right_on="member").assign(
            **{end: lambda rows: rows["id"], "weight": lambda rows: rows["weight"] / 4}
        )
        for end in _PAIR
    ]
    making = steps[steps["head"].isin(nodes["id"][nodes["kind"] == "molecule"])]
    both = making.merge(steps, left_on="head", right_on="tail", suffixes=("", "_next"))
    found.append(
        both.assign(head=both["head_next"], sign=both["sign"] * both["sign_next"], weight=0.25)
    )
    return pd.concat([each[[*_PAIR, "sign", "weight"]] for each in found])


def _families(ids: pd.Series, symbols: Mapping[str, str]) -> pd.Series:
    """The members of a gene family have symbols that differ only in a last number."""
    stems = {
        each: re.sub(r"(?<=[A-Z])\d[A-Z]?$", "#", symbols.get(each, each)) for each in ids.unique()
    }
    return ids.map({each: stem if each in symbols else each for each, stem in stems.items()})


def _mean_of_others(signs: pd.Series, groups: list[pd.Series], caution: int) -> Floats:
    """The mean sign of the other curated arcs in each arc's group, with some zeros among them."""
    grouped = signs.groupby(groups)
    others = grouped.transform("count") - signs.notna()
    means: Floats = ((grouped.transform("sum") - signs.fillna(0)) / (others + caution)).to_numpy()
    return means
