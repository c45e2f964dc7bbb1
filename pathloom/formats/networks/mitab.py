"""PSI-MITAB 2.5 to 2.8, as IntAct, MINT, DIP, BioGRID and InnateDB write it.

Columns have fixed places. A cell holds items of the form ``database:value(text)``, joined by ``|``.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pathloom.formats.networks.listing import (
    Listing,
    NetworkFormat,
    Request,
    Source,
    best_ids,
    other_species,
    pubmed_ids,
)
from pathloom.formats.networks.weights import WEIGHT_KINDS, read_weights
from pathloom.formats.tables import Table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import sign_of
from pathloom.model.network import Mask
from pathloom.organisms import ACCESSION, ORF

# Where a column comes in a pair, B's follows A's.
_ID, _OTHER_IDS, _ALIASES, _METHOD, _PUBLICATIONS, _TAXON, _TYPE, _SCORES = 0, 2, 4, 6, 8, 9, 11, 14
_ROLE, _MOLECULE, _NEGATIVE, _MECHANISM, _CAUSAL_STATEMENT = 16, 20, 35, 44, 45
_LEAST_WIDTH = 12

_QUOTABLE = r'(?:"(?:[^"\\]|\\.)*"|[^{}])'
_ITEM = re.compile(
    rf"({_QUOTABLE.format(':|')}+):({_QUOTABLE.format('(|')}*)(?:\(({_QUOTABLE.format('|')}*)\))?"
)
_NAMED_SCORES = ("intact-miscore", "miscore", "mint-score", "mentha-score")
_PROTEIN_MOLECULES = ("MI:0326", "MI:0327", "MI:0329")
_OTHER_MOLECULES = re.compile(r"(chebi|chembl|pubchem|rnacentral|complex ?portal|ddbj)[^:]*:", re.I)
# "Genetic interaction", its descendants in psi-mi.obo, and BioGRID's dosage growth defect.
_GENETIC = re.compile(
    r"MI:(0208|079[4-7]|093[35]|127[1-46-9]|128[0-46-8]|129[0-5]|236[7-9]|237\d|238[089]"
    r"|239[0-7]|240[12])|genetic|sensu BioGRID|synthetic|suppress"
)
# Transcriptional regulation, and a change of quantity by expression or repression.
_TO_DNA = re.compile("MI:(2247|2238|2243)")
_REGULATOR, _REGULATED = "MI:2274", "MI:2275"


class Item(NamedTuple):
    database: str
    value: str
    text: str


def _items(cell: str) -> Iterator[Item]:
    for database, value, text in _ITEM.findall(cell):
        yield Item(database.strip('" ').lower(), value.strip('" '), text.strip('" '))


def _recognises(source: Source) -> bool:
    table = source.table
    if table.width < _LEAST_WIDTH:
        return False
    return any(
        ":" in row[_ID] and "taxid:" in row[_TAXON] + row[_TAXON + 1] for row in table.preview
    )


def _read(source: Source, request: Request) -> Listing:
    table = source.table
    optional = [_SCORES, _MOLECULE, _MOLECULE + 1, _NEGATIVE, _MECHANISM, _CAUSAL_STATEMENT]
    optional += [_ROLE, _ROLE + 1]
    table.load([*range(_LEAST_WIDTH), *(at for at in optional if at < table.width)])

    def cells(column: int) -> Coded:
        return table.coded(column) if column < table.width else Coded.repeated("", len(table))

    taxa = [cells(_TAXON + side).sub(r"^taxid:(\d+).*", r"\1") for side in (0, 1)]
    left_out = {
        "negative results left out": cells(_NEGATIVE).test(lambda cell: cell.lower() == "true"),
        "genetic rows left out": cells(_TYPE).test(_is_genetic),
    }
    if not request.protein_dna:
        to_dna = cells(_MECHANISM).test(_TO_DNA.search) | cells(_CAUSAL_STATEMENT).test(
            _TO_DNA.search
        )
        left_out["protein-to-DNA rows left out"] = to_dna
    species = other_species(taxa[0], taxa[1], request, source.name)
    (tails, odd_tails), (heads, odd_heads) = (
        _interactor(
            [cells(at + side) for at in (_ID, _OTHER_IDS, _ALIASES)],
            cells(_MOLECULE + side),
            request,
        )
        for side in (0, 1)
    )
    a_acts, b_acts = (
        cells(_ROLE + side).test(lambda cell: _REGULATOR in cell)
        & cells(_ROLE + 1 - side).test(lambda cell: _REGULATED in cell)
        for side in (0, 1)
    )
    if b_acts.any():
        tails, heads = tails.where(~b_acts, heads), heads.where(~b_acts, tails)
    listing = Listing(
        tails,
        heads,
        directed=a_acts | b_acts | cells(_CAUSAL_STATEMENT).test(lambda cell: ":" in cell),
        evidence=cells(_METHOD).map(lambda c: "|".join(i.text or i.value for i in _items(c))),
        publications=pubmed_ids(cells(_PUBLICATIONS).map(_publications)),
        sign=cells(_CAUSAL_STATEMENT).lookup(sign_of),
        left_out=left_out | {"non-protein rows left out": odd_tails | odd_heads} | species,
    )
    request.report.decide(
        "A row of MITAB is directed only if it has a causal statement or a regulator."
    )
    if request.weights != "none":
        _read_scores(table, cells(_SCORES), listing, request)
    return listing


def _is_genetic(cell: str) -> bool:
    """Whether all of a row's types are genetic, so that it has no physical evidence."""
    return all(_GENETIC.search(item) for item in cell.split("|"))


def _interactor(ids: list[Coded], molecule: Coded, request: Request) -> tuple[Coded, Mask]:
    """One side's proteins, from its id, other ids and aliases, and the rows where it is none."""

    def first(
        *databases: str, text: str = "", pattern: re.Pattern[str] | None = None
    ) -> list[Coded]:
        def pick(cell: str) -> str:
            for item in _items(cell):
                value = re.sub(r"-(\d+|PRO_\d+)$", "", item.value) if pattern else item.value
                fits = pattern is None or pattern.fullmatch(value)
                if fits and item.database.startswith(databases) and item.text.startswith(text):
                    return value
            return ""

        return [column.map(pick) for column in ids]

    choices = first("", pattern=ORF) if request.organism == "yeast" else []
    choices += first("uniprot", "swiss", pattern=ACCESSION)
    choices += first("entrez", "geneid", "ensembl", "refseq")[:2] + first("", text="gene name")
    proteins = best_ids(request.names, *choices)
    unnamed = proteins.equals("")
    proteins = proteins.where(~unnamed, ids[0].map(lambda cell: cell.partition("|")[0]))
    stated = molecule.test(lambda cell: "MI:" in cell)
    is_protein = molecule.test(lambda cell: any(term in cell for term in _PROTEIN_MOLECULES))
    # Version 2.5 has no molecule types, and there a protein is known by its ids.
    return proteins, np.where(stated, ~is_protein, unnamed | ids[0].test(_OTHER_MOLECULES.match))


def _publications(cell: str) -> str:
    items = list(_items(cell))
    pubmed = [item.value for item in items if item.database == "pubmed" and item.value.isdigit()]
    return "|".join(pubmed or (f"doi:{item.value}" for item in items if item.database == "doi"))


def _score(name: str, cell: str) -> str:
    return next((item.value for item in _items(cell) if item.database == name), "")


def _read_scores(table: Table, scores: Coded, listing: Listing, request: Request) -> None:
    """Take a score of a known scale. Authors' own scores have any scale, and are ignored."""
    asked = request.weights
    names = _NAMED_SCORES if asked is None or asked in WEIGHT_KINDS else (asked.lower(),)
    for name in names:
        values = scores.map(partial(_score, name))
        if not values.equals("").all():
            table.replace(_SCORES, values)
            request.report.decide(f"Of MITAB's scores, {name} was taken.")
            kind = "cost" if asked == "cost" else "confidence"
            read_weights(table, {kind: _SCORES}, listing, request)
            return
    request.report.decide(f"It has no score named {' or '.join(names)}; others were ignored.")


FORMAT = NetworkFormat(
    "mitab",
    "PSI-MITAB 2.5 to 2.8; directed by causal statements, weighted by a named score",
    _recognises,
    _read,
    titles=("ID(s) interactor A", "ID(s) interactor B", "ID interactor A", "ID interactor B"),
)
