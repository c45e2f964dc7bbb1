"""Compounds, and the proteins that they inhibit or activate."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pathloom.errors import NotFoundError
from pathloom.report import Report

# Each column, with its value where a table lacks it.
COLUMNS: dict[str, object] = {
    "compound": "",
    "target": "",
    "effect": 0,
    "affinity": np.nan,
    "selective": False,
    "primary": False,
    "type": "",
    "references": "",
}
# A dose that saturates a compound's best target also reaches those up to thirty times weaker.
DOSE_WINDOW = 1.5
MOST_LISTED = 3


@dataclass(frozen=True, eq=False, repr=False)
class Compounds:
    """Compounds and their targets.

    ``table`` has a row for each pair, sorted. ``effect`` is -1 if the compound inhibits the target,
    1 if it activates it, and 0 if it is only known to bind or reports disagree. ``affinity`` is
    minus the logarithm of a molar Kd, Ki, IC50 or EC50. ``selective`` and ``primary`` are the
    source's own judgements, ``type`` is the compound's class, and ``references`` has PubMed ids
    joined by ``|``.
    """

    table: pd.DataFrame
    report: Report = field(default_factory=Report)

    @classmethod
    def from_table(cls, table: pd.DataFrame, report: Report | None = None) -> "Compounds":
        """Build from the columns compound, target and effect, and any others that are known.

        Parameters
        ----------
        table
            A pair that is listed twice gets its median affinity and all its references.
        report
            What was decided in reading the table.

        Examples
        --------
        >>> pairs = {"compound": "ibrutinib", "target": ["BTK", "BLK"], "effect": -1}
        >>> Compounds.from_table(pd.DataFrame(pairs))
        <Compounds: 1 compounds, 2 targets, 2 pairs>
        """
        table = table.assign(**{k: value for k, value in COLUMNS.items() if k not in table})
        pairs = table.groupby(["compound", "target"], as_index=False).agg(
            least=("effect", "min"),
            most=("effect", "max"),
            affinity=("affinity", "median"),
            selective=("selective", "any"),
            primary=("primary", "any"),
            type=("type", "first"),
        )
        pairs["effect"] = np.sign(pairs["least"] + pairs["most"]).astype(np.int8)
        cited: dict[tuple[str, str], set[str]] = {}
        for compound, target, papers in table[["compound", "target", "references"]].to_numpy():
            cited.setdefault((compound, target), set()).update(papers.split("|"))
        keys = zip(pairs["compound"].tolist(), pairs["target"].tolist(), strict=True)
        pairs["references"] = ["|".join(sorted(cited[key] - {""})) for key in keys]
        return cls(pairs[list(COLUMNS)], report or Report())

    def __repr__(self) -> str:
        compounds, targets = self.table[["compound", "target"]].nunique()
        return f"<Compounds: {compounds:,} compounds, {targets:,} targets, {len(self):,} pairs>"

    def __len__(self) -> int:
        return len(self.table)

    def renamed(self, identify: Callable[[Iterable[str]], Mapping[str, str]]) -> "Compounds":
        """The same compounds, with the targets under the ids that ``identify`` gives them."""
        ids = identify(self.table["target"].unique().tolist())
        table = self.table.assign(target=self.table["target"].map(ids))
        return replace(self, table=Compounds.from_table(table).table)

    def find(self, name: str) -> str | None:
        """The compound of this name, whatever its letter case, spaces and hyphens."""
        spellings = self._spellings.get(_folded(name), [])
        return name if name in spellings else spellings[0] if len(spellings) == 1 else None

    def targets_of(self, name: str) -> pd.DataFrame:
        """The rows of the targets that a working dose of a compound changes, strongest first."""
        if (compound := self.find(name)) is None:
            raise NotFoundError.among("compound", name, self.table["compound"].unique())
        rows = self.active[self.active["compound"] == compound]
        return rows.sort_values("affinity", ascending=False, kind="stable")

    def for_proteins(self, proteins: Iterable[str], labels: Mapping[str, str]) -> pd.DataFrame:
        """The best few inhibitors, and then activators, of each protein.

        ``also_acts_on`` names a compound's other targets among ``labels``, which has names by id.
        """
        rows = self.active[self.active["target"].isin(list(proteins))]
        rows = rows.groupby(["target", "effect"]).head(MOST_LISTED)
        rows = rows.sort_values(["target", "effect"], kind="stable", ignore_index=True)
        others = self.active[self.active["compound"].isin(rows["compound"])]
        reached: dict[str, list[str]] = {}
        for compound, target in zip(others["compound"], others["target"], strict=True):
            reached.setdefault(compound, []).extend([target] * (target in labels))
        also = [
            ", ".join(sorted(labels[other] for other in reached[compound] if other != target))
            for compound, target in zip(rows["compound"], rows["target"], strict=True)
        ]
        rows = rows.rename(columns={"target": "protein", "others": "other_targets"})
        shown = ["protein", "compound", "effect", "affinity", "selective", "other_targets"]
        return rows[shown].assign(also_acts_on=pd.array(also, str), references=rows["references"])

    @cached_property
    def active(self) -> pd.DataFrame:
        """The pairs with a known effect at a working dose, the best tool for each target first.

        A compound that the source calls selective comes first, then one that was made for the
        target, then one with few other targets, and then the most potent.
        """
        rows = self.table[self.table["effect"] != 0]
        best = rows.groupby("compound")["affinity"].transform("max")
        rows = rows[rows["primary"] | ~(rows["affinity"] < best - DOSE_WINDOW)]
        rows = rows.assign(others=rows.groupby("compound")["target"].transform("size") - 1)
        order = ["selective", "primary", "others", "affinity"]
        return rows.sort_values(order, ascending=[False, False, True, False], kind="stable")

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self.table["compound"].unique().tolist():
            spellings.setdefault(_folded(name), []).append(name)
        return spellings


def in_words(tools: pd.DataFrame, proteins: Iterable[str]) -> ExtensionArray:
    """For each protein, a cell that lists its rows of ``Compounds.for_proteins``."""
    texts: dict[str, list[str]] = {}
    for row in tools.to_dict("records"):
        also = row["also_acts_on"]
        remarks = ", ".join(["activator"] * (row["effect"] > 0) + [f"also {also}"] * bool(also))
        text = row["compound"] + f" ({remarks})" * bool(remarks)
        texts.setdefault(row["protein"], []).append(text)
    return pd.array(["; ".join(texts.get(protein, ())) for protein in proteins], str)


def _folded(name: str) -> str:
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "", name.strip().casefold())
