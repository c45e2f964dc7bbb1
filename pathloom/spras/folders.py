"""SPRAS's output folders."""

import io
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml
from scipy.cluster.hierarchy import fcluster

from pathloom.analysis.overview import overview
from pathloom.drawing.overview import draw_overview, jaccard_matrix
from pathloom.errors import InputError
from pathloom.formats.exports import export, table_to_tsv
from pathloom.result import Result
from pathloom.spras.algorithms import Run
from pathloom.spras.configuration import Configuration
from pathloom.spras.datasets import Dataset, GoldStandard

NOTES = "pathloom-notes.txt"
SUMMARY_TITLES = {
    "run": "Name",
    "proteins": "Number of nodes",
    "interactions": "Number of edges",
    "pieces": "Number of connected components",
    "density": "Density",
    "max_degree": "Max degree",
    "median_degree": "Median degree",
    "diameter": "Max diameter",
    "mean_path": "Average path length",
}
PLOTS = {"pca": "pca", "hac-horizontal": "tree", "jaccard-heatmap": "overlap"}
# SPRAS cuts its tree of runs at this distance.
CLUSTER_DISTANCE = 0.5


def check_is_ours(folder: Path) -> None:
    """Runs have the names that SPRAS gives them, so its own results could be overwritten."""
    try:
        names = {each.name for each in folder.iterdir()}
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot write into {folder}: {error.strerror}.") from None
    if names and NOTES not in names:
        raise InputError(
            f"{folder} holds files that Pathloom did not write. Choose another folder with out, "
            "or overwrite them with force."
        )


def write_notes(folder: Path, notes: list[str]) -> None:
    lines = ["These folders were written by Pathloom, not by SPRAS.", *notes, ""]
    _write(folder / NOTES, "\n".join(lines).encode())


@dataclass(frozen=True)
class Writer:
    """Writes what belongs to one dataset."""

    folder: Path
    asked: Configuration
    dataset: Dataset
    results: dict[str, Result]
    notes: list[str]

    def write(self, runs: list[Run], summary: pd.DataFrame, standards: list[GoldStandard]) -> None:
        label, analysis = self.dataset.label, self.asked.analysis
        # First, so that a folder which was left half written is still known as ours.
        write_notes(self.folder, self.notes)
        made = {run.folder(label): run for run in runs if run.folder(label) in self.results}
        self._log(f"datasets-{label}", self.dataset.files.model_dump())
        for name, run in made.items():
            self._log(f"parameters-{run.algorithm}-params-{run.hash}", run.values)
            _write(self.folder / name / "pathway.txt", export(self.results[name], "spras"))
            _write(self.folder / name / NOTES, "\n".join([*self.results[name].notes, ""]).encode())
        if analysis.summary.include:
            self._summarise(summary, made)
        groups = {
            algorithm: [name for name in made if made[name].algorithm == algorithm]
            for algorithm in Counter(run.algorithm for run in made.values())
        }
        if analysis.ml.include:
            self._compare("", list(made))
            for algorithm, names in groups.items():
                if analysis.ml.aggregate_per_algorithm and len(names) > 1:
                    self._compare(f"{algorithm}-", names)
        for standard in standards:
            if analysis.evaluation.include and standard.proteins and label in standard.datasets:
                self._evaluate(standard, "", list(made))
                for algorithm in groups if analysis.evaluation.aggregate_per_algorithm else ():
                    self._evaluate(standard, f"for-{algorithm}-", groups[algorithm])

    def _log(self, name: str, content: dict[str, object]) -> None:
        _write(self.folder / "logs" / f"{name}.yaml", yaml.safe_dump(content).encode())

    def _path(self, name: str) -> str:
        return str(self.folder / name / "pathway.txt")

    def _proteins(self, name: str) -> set[str]:
        """Those of pathway.txt, which lists only interactions."""
        return {*self.results[name].edges["tail"], *self.results[name].edges["head"]}

    def _summarise(self, summary: pd.DataFrame, made: dict[str, Run]) -> None:
        proteins = [self._proteins(name) for name in made]
        table = summary.assign(run=[*map(self._path, made)], proteins=[*map(len, proteins)])
        table = table[list(SUMMARY_TITLES)].rename(columns=SUMMARY_TITLES)
        for column, values in self.dataset.nodes.items():
            marked = set(values.index[values > 0])
            table[f"Nodes in {column}"] = [len(own & marked) for own in proteins]
        values = (json.dumps(run.values, sort_keys=True) for run in made.values())
        table["Parameter combination"] = list(values)
        _write(self.folder / f"{self.dataset.label}-pathway-summary.txt", table_to_tsv(table))

    def _compare(self, prefix: str, names: list[str]) -> None:
        learning, folder = self.asked.analysis.ml, self.folder / f"{self.dataset.label}-ml"

        def save(name: str, table: pd.DataFrame) -> None:
            _write(folder / f"{prefix}{name}.txt", table_to_tsv(table))

        files = (io.BytesIO(export(self.results[name], "spras")) for name in names)
        edges = pd.concat(pd.read_table(file, dtype=str, na_filter=False) for file in files)
        counts = edges.value_counts(["Node1", "Node2", "Direction"]) / len(names)
        ensemble = counts.reset_index(name="Frequency")
        save("ensemble-pathway", ensemble[["Node1", "Node2", "Frequency", "Direction"]])
        if len(names) < 2:
            self.notes.append(f"{self.dataset.label} has one run, so there is nothing to cluster.")
            return
        tables = for_pca = overview(
            {name: self.results[name] for name in names}, **learning.options
        )
        filled = {name: self.results[name] for name in names if len(self.results[name].edges)}
        if learning.remove_empty_pathways and 1 < len(filled) < len(names):
            for_pca = overview(filled, **learning.options)
        places = for_pca["pca"].drop(columns="method").rename(columns={"run": "datapoint_labels"})
        save("pca-coordinates", places)
        shares = (f"{name}: {100 * share:.8f}\n" for name, share in for_pca["variance"].values)
        _write(folder / f"{prefix}pca-variance.txt", "".join(shares).encode())
        save("jaccard-matrix", jaccard_matrix(tables).reset_index(names=""))
        clusters = fcluster(tables["tree"].to_numpy(float), CLUSTER_DISTANCE, "distance")
        save("hac-clusters-horizontal", pd.DataFrame({"algorithm": names, "labels": clusters}))
        for name, panel in PLOTS.items():
            picture = io.BytesIO()
            draw_overview(for_pca if panel == "pca" else tables, [panel]).savefig(picture, dpi=120)
            _write(folder / f"{prefix}{name}.png", picture.getvalue())

    def _evaluate(self, standard: GoldStandard, infix: str, names: list[str]) -> None:
        rows = []
        for name in names:
            found = self._proteins(name)
            hits = len(found & standard.proteins)
            rows.append(
                (self._path(name), hits / max(len(found), 1), hits / len(standard.proteins))
            )
        table = pd.DataFrame(rows, columns=["Pathway", "Precision", "Recall"])
        folder = self.folder / f"{self.dataset.label}-{standard.label}-eval"
        _write(folder / f"pr-per-pathway-{infix}nodes.txt", table_to_tsv(table))


def _write(file: Path, content: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
