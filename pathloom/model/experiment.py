"""An experiment: its tables of changes, and what was done to which cells, for how long."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pathloom.model.measurements import Measurements
from pathloom.report import Report

CONTRAST_COLUMNS = [
    *("table", "contrast", "holds", "kind", "condition", "time", "minutes", "dose", "columns")
]


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """What ``read_experiment`` returns.

    Attributes
    ----------
    name
        What the lab calls it.
    measurements
        Each table by its name, with replicates already grouped into contrasts.
    contrasts
        A row for each contrast of each table, with those of one condition in order of time.
        ``holds`` is genes or sites, and ``kind`` says what the values are. ``condition`` is the
        title less its time, so the contrasts of a series share it. ``time`` is a label, or blank,
        and ``minutes`` is NaN unless the label has a unit. ``columns`` has the titles of the
        replicates that were averaged, joined by ``|``.
    cell_type, perturbation, dose
        As the user stated them, or blank.
    report
        How the tables were read, and their replicates grouped.
    """

    name: str
    measurements: Mapping[str, Measurements]
    contrasts: pd.DataFrame
    cell_type: str = ""
    perturbation: str = ""
    dose: str = ""
    report: Report = field(default_factory=Report)

    def __repr__(self) -> str:
        tables = (
            f"{len(each.values):,} {each.holds} in {each.values.shape[1]:,} contrast(s)"
            for each in self.measurements.values()
        )
        return f"<Experiment {self.name!r}: {'; '.join(tables)}>"

    @property
    def times(self) -> list[str]:
        """The labels of its times, the earliest first."""
        timed = self.contrasts[self.contrasts["time"] != ""]
        return timed.sort_values("minutes", kind="stable")["time"].unique().tolist()

    def series(self) -> dict[str, pd.DataFrame]:
        """For each condition, its rows of ``contrasts`` in order of time."""
        return {
            str(condition): rows.sort_values("minutes", kind="stable")
            for condition, rows in self.contrasts.groupby("condition", sort=False)
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """All its data as plain tables, whose matrices have their contrasts' numbers as titles."""
        tables = {"contrasts": self.contrasts}
        for at, each in enumerate(self.measurements.values()):
            labels = each.values.index.tolist()
            windows = [each.windows.get(label, "") for label in labels]
            silent = each.values.index.isin(each.unexpressed)
            rows = {"name": labels, "window": windows, "unexpressed": silent}
            tables[f"rows {at}"] = pd.DataFrame(rows)
            tables[f"values {at}"] = _numbered(each.values)
            if each.p_values is not None:
                tables[f"p {at}"] = _numbered(each.p_values)
        return tables

    def facts(self) -> dict[str, Any]:
        """What ``tables`` leaves out, as JSON holds it."""
        stated = {"cell_type": self.cell_type, "perturbation": self.perturbation, "dose": self.dose}
        tables = [
            {"name": name, "kinds": list(each.kinds.items()), "adjusted": sorted(each.adjusted)}
            for name, each in self.measurements.items()
        ]
        return {"name": self.name, **stated, "tables": tables, "report": asdict(self.report)}

    @classmethod
    def from_tables(
        cls, tables: Mapping[str, pd.DataFrame], facts: Mapping[str, Any]
    ) -> "Experiment":
        """The experiment that gave these ``tables`` and ``facts``."""
        measurements = {}
        for at, each in enumerate(facts["tables"]):
            rows, kinds = tables[f"rows {at}"], dict(each["kinds"])
            index, known = pd.Index(rows["name"], name="name"), rows[rows["window"] != ""]
            values, p_values = (
                pd.DataFrame(tables[key].to_numpy(float), index, list(kinds), copy=False)
                if (key := f"{part} {at}") in tables
                else None
                for part in ("values", "p")
            )
            windows = dict(zip(known["name"].tolist(), known["window"].tolist(), strict=True))
            silent = frozenset(rows["name"][rows["unexpressed"]].tolist())
            measurements[each["name"]] = Measurements(
                values, p_values, Report(), kinds, frozenset(each["adjusted"]), windows, silent
            )
        stated = {key: facts[key] for key in ("cell_type", "perturbation", "dose")}
        report = Report(**facts.get("report", {}))
        return cls(facts["name"], measurements, tables["contrasts"], **stated, report=report)


def _numbered(matrix: pd.DataFrame) -> pd.DataFrame:
    titles = np.arange(matrix.shape[1]).astype(str)
    return pd.DataFrame(matrix.to_numpy(float), columns=titles, copy=False)
