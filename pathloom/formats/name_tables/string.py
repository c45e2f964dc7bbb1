"""STRING's ``protein.info`` and ``protein.aliases`` files."""

import re

import pandas as pd

from pathloom.formats.name_tables.collecting import Collector
from pathloom.formats.tables import Table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import is_number
from pathloom.model.network import Mask
from pathloom.organisms import ACCESSION, STRING_ID

TITLES = ("string_protein_id", "protein_external_id", "preferred_name", "alias", "source")

# The aliases file also lists structures, diseases and descriptions, which name no one protein.
_SOURCES = {
    "symbol": r"Ensembl_HGNC(_symbol)?|BioMart_HUGO",
    "key": r"(\w+_)?UniProt_(AC|ID|GN_Name|DR_GeneID)|Ensembl_gene|KEGG_GENEID"
    r"|Ensembl_HGNC_(entrez_id|uniprot_ids|ensembl_gene_id|Entrez_Gene_ID\S*|UniProt_ID\S*)",
    "alias": r"(\w+_)?UniProt_GN(_Synonyms|_OrderedLocusNames)?|\w*external_synonym\w*|SGD\w*"
    r"|Ensembl_HGNC_(alias_symbol|prev_symbol|synonym|Previous_Symbols|Aliases|Synonyms)",
}


def recognises(table: Table) -> bool:
    return table.width > 1 and bool(STRING_ID.fullmatch(table.preview[0][0]))


def read(table: Table, found: Collector) -> None:
    ids = table.coded(0)
    keep = found.rows_of_organism(ids.sub(r"\..*", ""))
    bare = ids.sub(r"^\d+\.", "")
    # STRING's ids for yeast are ORFs, which are primary.
    is_yeast = found.organism == "yeast"
    proteins = bare if is_yeast else ids
    standing = Coded.repeated("presumed" if is_yeast else "foreign", len(ids))

    def add(names: Coded, kind: str, rows: Mask = keep) -> None:
        found.add(proteins[rows], names[rows], kind, standing[rows])

    add(proteins, "id")
    if not is_yeast:
        add(bare, "key")
    # The third column of protein.info is a length, and that of protein.aliases a database.
    if table.width != 3 or any(map(is_number, table.sample(2))):
        add(table.coded(1), "symbol")
        if table.width > 3:
            annotation = table.coded(3).sub(r";.*|^annotation not available$", "")
            add(annotation.sub(r"\.$", ""), "description")
        return

    def from_source(pattern: str) -> Mask:
        source = re.compile(pattern)
        return keep & table.coded(2).test(lambda cell: any(map(source.fullmatch, cell.split())))

    aliases = table.coded(1)
    for kind, pattern in _SOURCES.items():
        add(aliases, kind, from_source(pattern))
    approved = set(ids[from_source(_SOURCES["symbol"])].distinct())
    add(
        aliases, "symbol", from_source(r"(\w+_)?UniProt_GN_Name") & ~ids.test(approved.__contains__)
    )
    if not is_yeast:
        keys = from_source(_SOURCES["key"])
        chosen = from_source(r"Ensembl_HGNC_(uniprot_ids|UniProt_ID\S*)")[keys]
        accessions = Coded.of(_clear_accessions(ids[keys], aliases[keys], chosen))
        found.add(accessions, accessions, "id", Coded.repeated("presumed", len(accessions)))


def _clear_accessions(ids: Coded, aliases: Coded, chosen: Mask) -> list[str]:
    """The accessions that are a protein's only one: HGNC's choice, or else not unreviewed."""
    unreviewed = {name.partition("_")[0] for name in aliases.distinct() if "_" in name}
    rows = aliases.test(lambda name: ACCESSION.fullmatch(name) and name not in unreviewed)
    pairs = pd.DataFrame(
        {"id": ids.codes[rows], "name": aliases[rows].tolist(), "chosen": chosen[rows]}
    )
    pairs = pairs[pairs.chosen == pairs.groupby("id").chosen.transform("max")].drop_duplicates()
    return pairs.drop_duplicates("id", keep=False).name.tolist()
