"""Regulons: which genes a transcription factor controls, or which sites a kinase phosphorylates."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.model.sites import split_site
from pathloom.report import Report

COLUMNS = ["regulator", "target", "weight", "references"]


@dataclass(frozen=True, eq=False, repr=False)
class Regulons:
    """Regulators and their targets. One regulator with its targets is a regulon.

    ``table`` has a row for each pair, sorted, with the columns regulator, target, weight and
    references. The weight is positive if the regulator raises the target, and negative if it
    lowers it. References are PubMed ids joined by ``|``, or blank. ``target_kind`` says whether
    the targets are genes or phosphosites, which are written ``MAPK1_T185``. ``windows`` has the
    sequence around each site, where it is known. If the source assumed some signs, as CollecTRI
    does where no paper gives one, the column assumed marks them.
    """

    table: pd.DataFrame
    target_kind: Literal["genes", "sites"] = "genes"
    report: Report = field(default_factory=Report)
    windows: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_table(cls, table: pd.DataFrame, report: Report | None = None) -> "Regulons":
        """Build from the columns regulator, target, weight and, if known, references and window.

        A pair that is listed twice keeps its strongest weight and all its references. One that
        is listed with both signs says nothing of its regulator's activity, and is left out.

        >>> pairs = {"regulator": ["MYC", "MYC"], "target": ["CDK4", "CDKN1A"], "weight": [1, -1]}
        >>> Regulons.from_table(pd.DataFrame(pairs))
        <Regulons: 1 regulators, 2 target genes, 2 pairs>
        """
        report = report or Report()
        known = table[table["window"].fillna("") != ""] if "window" in table else None
        windows = {} if known is None else dict(zip(known["target"], known["window"], strict=True))
        marks = ["assumed"] if "assumed" in table and table["assumed"].any() else []
        table = table.reindex(columns=COLUMNS + marks, fill_value="").astype({"weight": float})
        if not np.isfinite(table["weight"]).all() or not table["weight"].all():
            raise InputError("Each weight of a regulon must be a positive or negative number.")
        repeated = table.duplicated(COLUMNS[:2], keep=False)
        if repeated.any():
            table = pd.concat([table[~repeated], _merged(table[repeated], report)])
        table = table.sort_values(COLUMNS[:2], ignore_index=True)
        sites = [bool(split_site(target)[1]) for target in table["target"].unique().tolist()]
        return cls(table, "sites" if 2 * sum(sites) > len(sites) else "genes", report, windows)

    def __repr__(self) -> str:
        targets = f"{self.table['target'].nunique():,} target {self.target_kind}"
        return f"<Regulons: {len(self.regulators):,} regulators, {targets}, {len(self):,} pairs>"

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def regulators(self) -> list[str]:
        return self.table["regulator"].unique().tolist()

    def renamed(self, identify: Callable[[Iterable[str]], Mapping[str, str]]) -> "Regulons":
        """The same regulons under other ids. ``identify`` maps proteins' present ids to those."""
        targets = self.table["target"].unique().tolist()
        of_sites = self.target_kind == "sites"
        parts = {target: split_site(target) if of_sites else (target, "") for target in targets}
        ids = identify({*self.regulators, *(protein for protein, _ in parts.values())})
        new = {old: f"{ids[of]}_{at}" if at else ids[of] for old, (of, at) in parts.items()}
        table = self.table.assign(
            regulator=self.table["regulator"].map(ids), target=self.table["target"].map(new)
        )
        windows = {new[old]: window for old, window in self.windows.items() if old in new}
        return replace(self, table=Regulons.from_table(table).table, windows=windows)


def _merged(rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    def united(cells: pd.Series) -> str:
        return "|".join(sorted(set("|".join(cells).split("|")) - {""}))

    pairs = rows.groupby(COLUMNS[:2], as_index=False).agg(
        least=("weight", "min"), most=("weight", "max"), references=("references", united)
    )
    opposed = pairs["least"] * pairs["most"] < 0
    report.count("duplicates merged", len(rows) - len(pairs))
    report.count("pairs with both signs left out", opposed.sum())
    pairs["weight"] = pairs["most"].where(pairs["most"] > 0, pairs["least"])
    if "assumed" in rows:
        pairs["assumed"] = rows.groupby(COLUMNS[:2])["assumed"].all().to_numpy()
    return pairs.loc[~opposed, rows.columns]
