"""A library of responses in Enrichr's layout: GMT lines of the genes that went up, and down."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.gmt import read_gene_sets
from pathloom.model.responses import Responses
from pathloom.report import Report

_WAY = re.compile(r"(.*?)[\s_-]+(up|down|dn)", re.IGNORECASE)
_ACCESSION = re.compile(r"\bG(?:SE|DS)\d+", re.IGNORECASE)


def read_responses(*paths: PathLike) -> Responses:
    """Read a library of measured responses, from which ``upstream`` recognises causes.

    Parameters
    ----------
    *paths
        GMT files, or folders of them. A line is an experiment's title, a description and genes.
        The title begins with the perturbation, as in ``TP53 knockdown GSE1234``, and a GEO
        accession in it names its series. Whether the genes went up or down is the last word of the
        title, or else of the file's name.

    Examples
    --------
    >>> from pathloom import example
    >>> read_responses(example.RESPONSES)
    <Responses: 16 experiments in 16 series>
    """
    files = [each for path in map(Path, paths) for each in _files(path)]
    if not files:
        raise InputError("Give a file of responses, or a folder that holds some.")
    genes = pd.concat(map(_signed_genes, files), ignore_index=True).drop_duplicates()
    report = Report()
    both_ways = genes.duplicated(["experiment", "gene"], keep=False)
    report.count("genes listed as both up and down left out", both_ways.sum() // 2)
    genes = genes[~both_ways].sort_values(["experiment", "gene"], ignore_index=True)
    if genes.empty:
        raise InputError("Every gene of these responses is listed as both up and down.")
    numbers, titles = pd.factorize(genes["experiment"])
    genes = genes.assign(experiment=numbers.astype(np.int32)).astype({"gene": "category"})
    series = [found[0].upper() if (found := _ACCESSION.search(each)) else each for each in titles]
    experiments = pd.DataFrame({"experiment": titles, "perturbation": titles, "series": series})
    report.count("experiments", len(titles))
    report.count("changed genes", len(genes))
    return Responses(experiments, genes, report)


def _files(path: Path) -> list[Path]:
    return sorted(path.glob("[!.]*")) if path.is_dir() else [path]


def _signed_genes(path: Path) -> pd.DataFrame:
    sets = read_gene_sets(path)[0]
    lines, titles = pd.factorize(sets["set"])
    of_file = _WAY.fullmatch(path.name.partition(".")[0])
    experiments, signs = [], []
    for title in titles.tolist():
        own = _WAY.fullmatch(title)
        if not (way := own or of_file):
            raise InputError(
                f"{path.name} does not say whether the genes of {title!r} went up or down. In a "
                "library of responses, each title or else the file's name ends in up or down."
            )
        experiments.append(_plain(own[1] if own else title))
        signs.append(1 if way[2].lower() == "up" else -1)
    columns = {
        "experiment": pd.array(experiments, str).take(lines),
        "gene": sets["protein"],
        "sign": np.array(signs, np.int8)[lines],
    }
    return pd.DataFrame(columns)


def _plain(title: str) -> str:
    """Enrichr writes a Greek letter as an HTML entity for each of its bytes."""
    return re.sub(
        r"&Icirc;&\w+;",
        lambda letter: (
            html.unescape(letter[0]).encode("latin-1", "replace").decode(errors="ignore")
        ),
        title,
    )
