"""The files of a SPRAS dataset or gold standard."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pathloom.errors import InputError, counted, listed
from pathloom.formats.networks import read_network
from pathloom.formats.tables import read_table
from pathloom.formats.tables.marks import is_flag, is_number
from pathloom.formats.tables.titles import fold
from pathloom.model.network import Network
from pathloom.spras.configuration import DatasetFiles, GoldStandardFiles

ID = "NODEID"
INPUTS = ("prize", "sources", "targets", "active", "dummy")


@dataclass(frozen=True, eq=False)
class Dataset:
    files: DatasetFiles
    network: Network
    # A row for each protein of the network, and numbers: true is 1, and false or blank is 0.
    nodes: pd.DataFrame

    @property
    def label(self) -> str:
        return self.files.label

    def values(self, column: str) -> dict[str, float]:
        """The proteins that have a positive value in a column, of which there must be some."""
        if column not in self.nodes or not (self.nodes[column] > 0).any():
            raise InputError(f"Its node files mark no protein of the network under {column!r}.")
        return self.nodes[column][self.nodes[column] > 0].to_dict()

    def marked(self, column: str) -> list[str]:
        return list(self.values(column))


@dataclass(frozen=True)
class GoldStandard:
    label: str
    datasets: list[str]
    proteins: set[str]


def read_dataset(files: DatasetFiles, base: Path, notes: list[str]) -> Dataset:
    """Of two node files with one column, the first counts, as in SPRAS."""
    edges, *others = files.edge_files
    if unread := [*others, *files.other_files]:
        notes.append(f"{files.label}: as in SPRAS, these files are not read: {listed(unread)}.")
    path = base / files.data_dir / edges
    has_directions = read_table(path).width > 3
    network = read_network(path, weights="confidence", directed=None if has_directions else False)
    nodes = pd.DataFrame(index=pd.Index(network.ids))
    for name in files.node_files:
        table = _node_table(base / files.data_dir / name)
        if absent := sorted(set(table.index) - network.index.keys()):
            notes.append(
                f"{files.label}: the network lacks {counted(len(absent), 'protein')} of {name}: "
                f"{listed(absent)}."
            )
        nodes = nodes.join(table.drop(columns=nodes.columns, errors="ignore"))
    return Dataset(files, network, nodes.fillna(0))


def read_gold_standard(files: GoldStandardFiles, base: Path) -> GoldStandard:
    tables = (_node_table(base / files.data_dir / name) for name in files.node_files)
    proteins = {protein for table in tables for protein in table.index}
    return GoldStandard(files.label, files.dataset_labels, proteins)


def _node_table(path: Path) -> pd.DataFrame:
    """A file of one column marks its proteins under the file's name."""
    table = read_table(path, known=(ID, *INPUTS))
    if table.width == 1:
        table = read_table(path, header=False)
        marked = {path.name.partition(".")[0].lower(): 1.0}
        return pd.DataFrame(marked, sorted({*table.text(0)} - {ID, ID.lower()}))
    ids, columns = table.require(ID), {}
    for at, title in enumerate(table.header):
        name, cells = fold(title) if fold(title) in INPUTS else title, table.sample(at)
        if at == ids or not title:
            continue
        if name == "prize" or (name not in INPUTS and all(map(is_number, cells))):
            columns[name] = table.numbers(at)
        elif name in INPUTS or all(map(is_flag, cells)):
            columns[name] = table.flags(at) * 1.0
    return pd.DataFrame(columns, table.text(ids)).groupby(level=0).max()
