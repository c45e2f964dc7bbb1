"""A lab's own kind of dataset in one file: the antibodies in its freezer."""

import pandas as pd

import pathloom
from pathloom.errors import InputError


class Antibodies(pathloom.DatasetKind):
    """A table of antibodies and the proteins that they bind."""

    name = "antibodies"
    writes = (("Antibody", "BINDS", "Protein"),)

    def read(self, files, options, source):
        try:
            table = pd.read_csv(files[0], dtype=str, usecols=["antibody", "protein"])
        except ValueError:
            raise InputError("The table needs the columns antibody and protein.") from None
        return pathloom.Content({self.name: table}, f"{len(table)} antibodies")

    def onto(self, table, knowledge):
        return table.assign(protein=table["protein"].map(knowledge.identify(table["protein"])))

    def graph(self, dataset, names):
        table = self.open(dataset)
        proteins = table["protein"].map(names.identify(table["protein"]))
        yield pathloom.Links("BINDS", pd.DataFrame({"tail": table["antibody"], "head": proteins}))
