"""Read tables of protein names into the one long form that ``Names`` is built from."""

import pandas as pd

from pathloom.formats.files import PathLike
from pathloom.formats.name_tables import columnar, id_mapping, mgi, mouse_ids, sgd, string
from pathloom.formats.name_tables.collecting import Collector
from pathloom.formats.name_tables.refusing import refuse_other_files
from pathloom.formats.tables import Choice, read_table
from pathloom.names import Names
from pathloom.organisms import organism_named
from pathloom.report import Report

# For a lab that works on mice, such a table has the names of its own proteins.
_MOUSE_IDS = ("the ids of mouse genes", mouse_ids.recognises, mouse_ids.read)
_LAYOUTS = [
    ("SGD's features", sgd.recognises, sgd.read),
    ("MGI's mouse orthologues", mgi.recognises, mgi.read),
    ("a STRING name table", string.recognises, string.read),
    ("UniProt's id mapping", id_mapping.recognises, id_mapping.read),
    ("a table with a protein on each row", lambda table: True, columnar.read),
]


def read_name_table(
    path: PathLike,
    organism: str | None = None,
    *,
    supplement: bool = False,
    id_column: Choice = None,
    symbol_column: Choice = None,
    sheet: str | None = None,
) -> tuple[pd.DataFrame, Report]:
    """A table from UniProt, HGNC, SGD, STRING or MGI, or a plain one of accessions and symbols.

    The result is sorted, and has the text columns protein, name, kind (id, symbol, key, alias or
    description), standing (whether the entry is reviewed) and organism.

    Args:
        path: The table.
        organism: Leave out the rows of any other; by default the file's commonest is kept.
        supplement: Only add names, and yield to the other tables wherever they have one too.
        id_column: The title or number, from 1, of the column of accessions.
        symbol_column: That of the symbols.
        sheet: The sheet of a workbook.
    """
    table = read_table(path, sheet=sheet, known=columnar.TITLES + string.TITLES)
    refuse_other_files(table)
    table.asked = {"id_column": id_column, "symbol_column": symbol_column}
    found = Collector(table.name, organism_named(organism) if organism else None, table.report)
    layouts = [_MOUSE_IDS, *_LAYOUTS] if found.organism == "human" else _LAYOUTS
    layouts = layouts[-1:] if id_column or symbol_column else layouts
    layout, read = next((name, read) for name, recognises, read in layouts if recognises(table))
    found.report.decide(f"Read {table.name} as {layout}.")
    read(table, found)
    table.account(found.report, "as the format defines")
    names = found.finish()
    if supplement:
        names["standing"] = names["standing"].replace(["approved", "reviewed"], "presumed")
    return names, found.report


def read_names(*paths: PathLike, organism: str | None = None) -> Names:
    """The names in one or more tables of one organism, in any order.

    Parameters
    ----------
    paths
        Tables from UniProt, HGNC, BioMart, STRING, SGD or MGI.
    organism
        The one organism to keep, where a table has several.
    """
    if organism is None and paths[1:] and any(mgi.recognises(read_table(each)) for each in paths):
        organism = "human"
    return Names([read_name_table(path, organism)[0] for path in paths])
