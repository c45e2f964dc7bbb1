"""Mouse genes' Ensembl and Entrez ids, as MGI's gene models or BioMart list them."""

from pathloom.formats.name_tables.collecting import Collector
from pathloom.formats.tables import Table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.names.index import ORTHOLOGUE


def _columns(table: Table) -> tuple[list[Column], list[Column]]:
    """The columns of symbols, and those of ids."""
    symbols = [c for c in table.columns if c.kind is Kind.SYMBOL and c.says("symbol|genename")]
    ensembl = [column for column in table.columns if column.holds(r"ENSMUSG\d+")]
    entrez = [c for c in table.columns if c.says("entrez|ncbi") and c.says("id|entrez(gene)?$")]
    entrez = [column for column in entrez if not column.says("start|end|chromosome|strand")]
    return symbols, ensembl and ensembl + entrez


def recognises(table: Table) -> bool:
    """With accessions, it is a table of the mouse's own proteins."""
    return all(_columns(table)) and all(c.kind is not Kind.ACCESSION for c in table.columns)


def read(table: Table, found: Collector) -> None:
    """Each id stands for its mouse symbol, whose human orthologues MGI's other table has."""
    symbols, ids = _columns(table)
    genes = table.coded(symbols[0].at)
    for column in ids:
        cells = table.coded(column.at).sub(r"^null$|\.0$", "")
        found.add(genes, cells, ORTHOLOGUE, Coded.repeated("unstated", len(genes)))
    found.report.count("mouse genes", len(genes.distinct()))
