"""The Human Protein Atlas's tables of expression in tissues and cell lines."""

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.tables import Table, read_table
from pathloom.names import Names

_SAMPLE, _LEVEL = ("Tissue", "Cell line", "Cell type", "Sample"), ("nTPM", "NX", "TPM", "Value")


def read_atlas(*paths: PathLike, names: Names | None = None) -> pd.DataFrame:
    """Transcripts per million, with a row for each id and a column for each tissue or cell line.

    Parameters
    ----------
    *paths
        The Atlas's long tables, with a row for each gene and sample, or tables with a column for
        each sample after the columns Gene and Gene name.
    names
        Name tables. A gene's level goes to each of its proteins.
    """
    parts = [_levels(read_table(path, known=("Gene", "Gene name")), names) for path in paths]
    levels = pd.concat(parts, axis=1).sort_index()
    return levels.loc[:, ~levels.columns.duplicated()].astype(np.float32)


def _levels(table: Table, names: Names | None) -> pd.DataFrame:
    gene, symbol = table.require("Gene"), table.require("Gene name")
    if (sample := table.find(*_SAMPLE)) is not None:
        level = table.require(*_LEVEL)
        table.load([gene, symbol, sample, level])
        genes, samples = table.coded(gene), table.coded(sample)
        values = np.full((len(genes.texts), len(samples.texts)), np.nan)
        values[genes.codes, samples.codes] = table.numbers(level)
        symbols = np.full(len(values), "", object)
        symbols[genes.codes] = table.text(symbol)
        levels = pd.DataFrame(values, symbols, samples.texts.to_pylist())
    else:
        columns = [at for at in range(table.width) if at not in (gene, symbol) and table.header[at]]
        if not columns:
            raise InputError(f"{table.name} has no column of a tissue or a cell line.")
        titles = [table.header[at] for at in columns]
        levels = pd.DataFrame(table.matrix(columns), table.text(symbol), titles)
    levels = levels.dropna(how="all").dropna(axis=1, how="all")
    levels = levels[levels.index != ""]
    if names:
        if not any(map(names.candidates, levels.index)):
            raise InputError(f"No gene of {table.name} is known. Load the organism's names first.")
        # A gene that the names lack may still be in a network, under its symbol.
        proteins = pd.Series([names.candidates(each) or [each] for each in levels.index]).explode()
        # A gene's own symbol outranks another gene's use of it as an alias.
        exact = np.array([names.match(each)[0] == "exact" for each in levels.index])[proteins.index]
        proteins = proteins[exact | ~proteins.isin(proteins[exact])]
        levels = levels.iloc[proteins.index].set_axis(proteins.astype(str))
    if levels.empty:
        raise InputError(f"{table.name} has no gene with a level.")
    return levels.groupby(level=0).max().rename_axis(None)
