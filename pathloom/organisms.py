"""Organisms go by plain names. Common ones have known NCBI taxon ids."""

import re

TAXA = {
    "human": ("9606",),
    "yeast": ("559292", "4932"),
    "mouse": ("10090",),
    "rat": ("10116",),
    "fly": ("7227",),
    "worm": ("6239",),
    "zebrafish": ("7955",),
    "arabidopsis": ("3702",),
    "xenopus": ("8355",),
    "fission-yeast": ("284812", "4896"),
}
_LATIN = {
    "homo sapiens": "human",
    "saccharomyces cerevisiae": "yeast",
    "mus musculus": "mouse",
    "rattus norvegicus": "rat",
    "drosophila melanogaster": "fly",
    "caenorhabditis elegans": "worm",
    "danio rerio": "zebrafish",
    "arabidopsis thaliana": "arabidopsis",
    "xenopus laevis": "xenopus",
    "schizosaccharomyces pombe": "fission-yeast",
}
# Without spaces or punctuation: homosapiens, and hsapiens for "H. sapiens".
_SPELLINGS = {
    genus[:length] + species: name
    for latin, name in _LATIN.items()
    for genus, species in [latin.split()]
    for length in (1, None)
}
_BY_TAXON = {taxon: name for name, taxa in TAXA.items() for taxon in taxa}

ACCESSION = re.compile(r"[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d([A-Z][A-Z0-9]{2}\d){1,2}")
ORF = re.compile(r"Y[A-P][LR]\d{3}[WC](-[A-Z])?|Q0\d{3}|R0\d{3}[WC]")
ENSEMBL_GENES = {"ENSG": "human", "ENSMUSG": "mouse", "ENSRNOG": "rat"}
STRING_ID = re.compile(r"\d+\.[A-Za-z]\S{2,}")


def organism_named(text: str) -> str:
    """The plain name for a taxon id, a Latin name or a plain name. Others stay as they are.

    >>> organism_named("9606"), organism_named("Mus musculus (Mouse)"), organism_named("Axolotl")
    ('human', 'mouse', 'axolotl')
    """
    text = text.strip().lower().removesuffix(".0")
    taxon = re.match(r"(?:(?:ncbi)?tax(?:on|id)[: _])?(\d+)\b", text)
    if taxon and taxon[1] in _BY_TAXON:
        return _BY_TAXON[taxon[1]]
    return _SPELLINGS.get("".join(re.findall(r"[a-z]+", text)[:2]), text)


def primary_id_pattern(organism: str | None) -> re.Pattern[str]:
    """What primary ids look like: ORFs for yeast, and UniProt accessions for the rest."""
    return ORF if organism == "yeast" else ACCESSION


def accession_age(accession: str) -> tuple[int, str]:
    """A key that sorts UniProt's accessions roughly in the order in which they were given out.

    >>> min(["O95467", "Q5JWF2", "P84996", "P63092", "P0DPQ6"], key=accession_age)
    'P63092'
    """
    # The P0C and P0D series came after P, Q and O had run out.
    recent = accession[:1] not in "PQO" or (accession[:2] == "P0" and accession[2:3].isalpha())
    return 3 if recent else "PQO".index(accession[:1]), accession
