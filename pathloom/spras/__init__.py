"""Run a configuration file of SPRAS, the Signaling Pathway Reconstruction Analysis Streamliner."""

import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pathloom.analysis.overview import overview
from pathloom.errors import InputError
from pathloom.result import Result
from pathloom.runtime.progress import announce
from pathloom.spras import folders
from pathloom.spras.algorithms import plan_runs
from pathloom.spras.configuration import Configuration, read_configuration
from pathloom.spras.datasets import read_dataset, read_gold_standard


@dataclass(frozen=True, eq=False, repr=False)
class SprasRuns:
    """``results`` goes by dataset, and then by the name of the run's folder."""

    results: dict[str, dict[str, Result]]
    # A row for each run, as in the table "summary" of ``overview``.
    summary: pd.DataFrame
    # What the file asks for and was not done, or was done otherwise.
    notes: list[str]
    # Where the output folders were written, if they were.
    folder: Path | None

    def __repr__(self) -> str:
        return f"<SprasRuns: {len(self.summary):,} runs, {len(self.notes):,} notes>"


def run_spras(
    configuration: str | os.PathLike[str],
    *,
    write: bool = True,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
) -> SprasRuns:
    """Run each algorithm and combination of parameters of a SPRAS configuration on each dataset.

    The runs are made in this process, by Pathloom's own methods. No container is used.

    Parameters
    ----------
    configuration
        The YAML file. Its relative paths start at the working folder, or else at the file's
        folder or the one above it, whichever has the data.
    write
        Whether to write SPRAS's output folders.
    out
        Where to write them; by default the file's ``reconstruction_dir``.
    force
        Write even into a folder that holds another program's files.

    Examples
    --------
    >>> runs = run_spras("config/config.yaml")  # doctest: +SKIP
    >>> runs.results["data0"]["data0-allpairs-params-X4Q2T2H"].edges  # doctest: +SKIP

    References
    ----------
    SPRAS, github.com/Reed-CompBio/spras.
    """
    asked, base = read_configuration(Path(configuration).expanduser())
    runs, notes = plan_runs(asked)
    notes += _unhonoured(asked)
    folder = Path(out).expanduser() if out else base / asked.reconstruction_dir
    if write and not force:
        folders.check_is_ours(folder)
    datasets = [read_dataset(each, base, notes) for each in asked.datasets]
    standards = [read_gold_standard(each, base) for each in asked.gold_standards]

    results: dict[str, dict[str, Result]] = {dataset.label: {} for dataset in datasets}
    for done, (dataset, run) in enumerate((d, r) for d in datasets for r in runs):
        announce(name := run.folder(dataset.label), done / len(datasets) / len(runs))
        try:
            results[dataset.label][name] = run.on(dataset)
        except InputError as error:
            notes.append(f"{run.algorithm} did not run on {dataset.label}. {error}")
    notes = list(dict.fromkeys(notes))
    if not any(results.values()):
        raise InputError(f"Nothing in {configuration} could be run. {' '.join(notes[-8:])}")
    summaries = {label: overview(own)["summary"] for label, own in results.items() if own}
    if write:
        for dataset in datasets:
            if own := results[dataset.label]:
                announce(f"Writing the folders of {dataset.label}")
                written = folders.Writer(folder, asked, dataset, own, notes)
                written.write(runs, summaries[dataset.label], standards)
        folders.write_notes(folder, notes)
    summary = pd.concat(summaries, names=["dataset"]).reset_index(0).reset_index(drop=True)
    return SprasRuns(results, summary, notes, folder if write else None)


def _unhonoured(asked: Configuration) -> list[str]:
    analysis = asked.analysis
    is_evaluated = analysis.evaluation.include and asked.gold_standards
    sentences = {
        "immutable_files is not honoured: no revision is added to the folders' names.": (
            asked.immutable_files
        ),
        "analysis.cytoscape is not honoured: no session file is written. Import pathway.txt.": (
            analysis.cytoscape.include
        ),
        "analysis.ml gives only the horizontal form of the clustering.": analysis.ml.include,
        "analysis.ml.labels is not honoured: the PCA always numbers its runs.": (
            analysis.ml.include and not analysis.ml.labels
        ),
        "analysis.ml.kde is not honoured: the PCA has no density estimate.": (
            analysis.ml.include and analysis.ml.kde
        ),
        "analysis.evaluation gives only each run's precision and recall of proteins, as a table: "
        "there is no PCA-chosen pathway, ensemble curve or plot.": is_evaluated,
    }
    notes = [sentence for sentence, applies in sentences.items() if applies]
    notes += [
        f"The gold standard {each.label} is not used, since it lists edges."
        for each in asked.gold_standards
        if is_evaluated and each.edge_files
    ]
    return notes + [f"{key} is not honoured, and has no effect." for key in asked.unknown_keys()]
