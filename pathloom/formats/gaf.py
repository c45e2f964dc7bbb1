"""GO annotations in GAF 1.0 to 2.2."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd

from pathloom.errors import InputError, listed
from pathloom.formats.files import PathLike, open_text
from pathloom.formats.tables import Table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.rows import clean
from pathloom.model.network import Ints, Mask
from pathloom.model.ontology import Annotations, Ontology
from pathloom.names import Names
from pathloom.organisms import ORF, TAXA, organism_named
from pathloom.report import Report

DATABASE, ID, SYMBOL, QUALIFIER, TERM, EVIDENCE, SYNONYMS, KIND, TAXON = (
    0,
    1,
    2,
    3,
    4,
    6,
    10,
    11,
    12,
)
GO_ID = re.compile(r"GO:\d{7}")


def read_annotations(
    path: PathLike, ontology: Ontology, names: Names | None = None, organism: str | None = None
) -> tuple[Annotations, Report]:
    """The annotations of proteins, on the ontology's current terms and on primary ids.

    NOT annotations, RNAs, complexes, unknown terms and, if ``organism`` is given, the rows of
    other organisms are left out and counted.

    Parameters
    ----------
    path
        A GAF file.
    ontology
        From ``read_ontology``.
    names
        Name tables, which give each protein its primary id.
    organism
        The one organism to keep.
    """
    table = _read_columns(path)
    # Someone who opened the file in a spreadsheet may have given its columns titles.
    kept = table.coded(TERM).test(GO_ID.fullmatch)
    if not kept.any():
        raise _not_gaf(path)
    table.refuse(~kept & (np.arange(len(table)) > 0), TERM, "is not a GO id. Correct the row.")
    for column in (ID, TAXON):
        table.refuse(
            kept & table.coded(column).equals(""), column, "is blank. Is the file cut short?"
        )
    report = table.report
    reasons = {
        "annotations of other organisms": _of_other_organisms(table, organism, kept, report),
        "NOT annotations": table.coded(QUALIFIER).test(re.compile(r"(?i)(^|\|)\s*not\b").search),
        "annotations of RNAs and complexes": table.coded(KIND).test(
            re.compile("RNA|complex").search
        ),
    }
    for what, rows in reasons.items():
        report.count(f"{what} left out", (kept & rows).sum())
        kept &= ~rows

    columns = {"protein": ID, "symbol": SYMBOL, "term": TERM, "evidence": EVIDENCE}
    found = pd.DataFrame({name: table.coded(at)[kept].to_pandas() for name, at in columns.items()})
    found["protein"], found["former_ids"] = _identify(table, kept, names, report)
    found["evidence"] = found["evidence"].str.upper()
    found = _on_current_terms(found, ontology, report)
    if found.empty:
        raise InputError(
            f"No annotation in {table.name} puts a protein in a term of this ontology. "
            "Give the full ontology, of the same date as the annotations or later."
        )
    distinct = found.drop_duplicates().sort_values(list(columns), ignore_index=True)
    report.count("repeated annotations merged", len(found) - len(distinct))
    report.count("annotations", len(distinct))
    report.count("annotated proteins", distinct["protein"].nunique())
    return Annotations(ontology, distinct), report


def _read_columns(path: PathLike) -> Table:
    """GAF is tab-separated and never quoted, and a row may end anywhere in its last columns."""
    columns = range(TAXON + 1)
    with open_text(path) as text:
        try:
            frame = pd.read_csv(
                text,
                sep="\t",
                names=columns,
                usecols=columns,
                dtype="category",
                quoting=csv.QUOTE_NONE,
                na_filter=False,
                skip_blank_lines=False,
                index_col=False,
            )
        except pd.errors.ParserError:
            raise _not_gaf(path) from None
    cells = [Coded.of(map(clean, frame[at].cat.categories))[frame[at].cat.codes] for at in columns]
    skipped = cells[DATABASE].test(lambda cell: cell.startswith(("!", "#")))
    skipped |= cells[ID].equals("") & cells[TERM].equals("")
    rows = np.flatnonzero(~skipped)

    def load(wanted: list[int]) -> tuple[list[Coded], Ints]:
        return [cells[at][rows] for at in wanted], rows + 1

    return Table(Path(path).name, [], len(columns), [], load)


def _not_gaf(path: PathLike) -> InputError:
    return InputError(
        f"{Path(path).name} is not in GAF, which has 15 or 17 tab-separated columns and a GO id in "
        "the fifth. Give a file such as goa_human.gaf.gz; GPAD is not read."
    )


def _of_other_organisms(table: Table, organism: str | None, rows: Mask, report: Report) -> Mask:
    # A second taxon is the other party of an interaction, such as a virus.
    taxa = table.coded(TAXON).map(lambda cell: cell.split("|")[0].rpartition(":")[2])
    present = sorted(taxa[rows].distinct())
    wanted = TAXA.get(organism_named(organism)) if organism else None
    if wanted is None:
        if len(set(map(organism_named, present))) > 1:
            report.decide(f"The annotations of several taxa were kept: {listed(present)}.")
        return np.zeros(len(table), bool)
    if not set(wanted) & set(present):
        raise InputError(
            f"{table.name} has no annotations for {organism}, only for taxon {listed(present)}. "
            "Give that organism's file, or name another organism."
        )
    return ~taxa.test(wanted.__contains__)


def _identify(
    table: Table, rows: Mask, names: Names | None, report: Report
) -> tuple[pd.Series, pd.Series]:
    """Each row's primary id and former ORFs. No network uses the ids of a database such as SGD."""
    ids = table.coded(ID)[rows]
    _, first = np.unique(ids.codes, return_index=True)
    columns = (
        table.coded(at)[rows][first].tolist() for at in (ID, DATABASE, SYMBOL, SYNONYMS, TAXON)
    )
    primary, former, unresolved = {}, {}, 0
    for given, database, symbol, synonyms, taxon in zip(*columns, strict=True):
        spellings = [given] if database == "UniProtKB" else [given, symbol]
        orfs = []
        if organism_named(taxon.split("|")[0].rpartition(":")[2]) == "yeast":
            orfs = [name for name in (given, symbol, *synonyms.split("|")) if ORF.fullmatch(name)]
        matches = (names.candidates(name) for name in orfs[:1] or spellings) if names else ()
        resolved = [match[0] for match in matches if len(match) == 1]
        primary[given] = [*resolved, *orfs, given][0]
        former[given] = "|".join(sorted(set(orfs) - {primary[given]}))
        unresolved += not resolved
    if names:
        report.count("proteins that are not in the name tables", unresolved)
    else:
        report.decide("No name tables are loaded, so ids stay as given, or become a yeast ORF.")
    proteins = ids.map(lambda given: primary.get(given, ""))
    return proteins.to_pandas(), ids.map(lambda given: former.get(given, "")).to_pandas()


def _on_current_terms(found: pd.DataFrame, ontology: Ontology, report: Report) -> pd.DataFrame:
    current = ontology.index.get_indexer(found["term"]) >= 0
    former = found[~current]
    moved = former.merge(ontology.replaced, left_on="term", right_on="old")
    unknown = former["term"][~former["term"].isin(moved["old"].unique())]
    report.count("annotations moved to a term's current id", len(former) - len(unknown))
    report.count("annotations to unknown or obsolete terms left out", len(unknown))
    if len(unknown):
        report.decide(f"The ontology has no current term for {listed(sorted(set(unknown)), 3)}.")
    return pd.concat([found[current], moved.assign(term=moved["new"])[found.columns]])
