"""A whole table of changes: a signed value for each gene or site in each contrast."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import pandas as pd

from pathloom.model.sites import are_sites
from pathloom.report import Report

ValueKind = Literal["log2 fold change", "t", "z", "statistic", "difference", "score", "unstated"]


@dataclass(frozen=True, eq=False)
class Measurements:
    """Tables with a row for each name, as it was typed, and a column for each contrast.

    Attributes
    ----------
    values
        The signed values, with NaN for what is missing. A site is written ``MAPK1_T185``.
    p_values
        The p-values in the same shape, or None if there are none.
    report
        How the table was read.
    kinds
        What each contrast's values are: log2 fold change, t, z, statistic, difference, score, or
        unstated where the table does not say.
    adjusted
        The contrasts whose p-values are adjusted for multiple testing.
    windows
        The 15 residues around each site, where the table gives them.
    unexpressed
        The genes with a mean of less than one read, where the table gives that.
    """

    values: pd.DataFrame
    p_values: pd.DataFrame | None = None
    report: Report = field(default_factory=Report)
    kinds: Mapping[str, ValueKind] = field(default_factory=dict)
    adjusted: frozenset[str] = frozenset()
    windows: Mapping[str, str] = field(default_factory=dict, repr=False)
    unexpressed: frozenset[str] = field(default=frozenset(), repr=False)

    def __post_init__(self) -> None:
        kinds = {title: self.kinds.get(title, "unstated") for title in self.values.columns.tolist()}
        object.__setattr__(self, "kinds", kinds)

    @cached_property
    def holds(self) -> Literal["genes", "sites"]:
        return "sites" if are_sites(self.values.index[:200].tolist()) else "genes"

    def only(self, contrasts: Iterable[str]) -> "Measurements":
        """These contrasts alone, in this order."""
        kept = list(contrasts)
        p_values = None if self.p_values is None else self.p_values[kept]
        adjusted = self.adjusted.intersection(kept)
        return replace(self, values=self.values[kept], p_values=p_values, adjusted=adjusted)

    def retitled(self, titles: Mapping[str, str]) -> "Measurements":
        """The same contrasts, with these new titles for the old."""
        return replace(
            self,
            values=self.values.rename(columns=titles),
            p_values=None if self.p_values is None else self.p_values.rename(columns=titles),
            kinds={titles.get(title, title): kind for title, kind in self.kinds.items()},
            adjusted=frozenset(titles.get(title, title) for title in self.adjusted),
        )
