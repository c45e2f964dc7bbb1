"""Resolve the ids of a file as it is loaded, and report what became of them."""

import re
from collections import Counter
from collections.abc import Collection

from pathloom.errors import InputError, listed
from pathloom.names.dates import symbols_behind_date
from pathloom.names.resolver import Names
from pathloom.organisms import ACCESSION, ORF, primary_id_pattern
from pathloom.report import Report

_TABLE_FOR = (
    (r"\d+\.\S+|ENS[A-Z]*P\d+", "STRING's protein.aliases or protein.info file"),
    (r"\d+", "a table of Entrez ids, such as HGNC's or UniProt's id mapping"),
    (r"ENS[A-Z]*G\d+", "a table of Ensembl gene ids, such as HGNC's"),
    (r"\w+_[A-Z]{3,5}", "a UniProt download with the column Entry Name"),
    (ORF.pattern, "SGD_features.tab, for the organism yeast"),
    (ACCESSION.pattern, "a UniProt download for that organism"),
)


def primary_ids(
    ids: Collection[str], names: Names, organism: str | None, file: str, report: Report
) -> dict[str, str]:
    """The primary id of each id that has one. Refuses a file whose ids mostly fit nothing.

    An alias never merges two of the file's proteins.
    """
    ids = sorted(ids)
    matches = names.candidates_of(ids) if names else {}
    unknown = [name for name in ids if not matches.get(name)]
    if dates := [name for name in unknown if "-" in name or "/" in name or name[0].isdigit()]:
        dates = [name for name in dates if symbols_behind_date(name) is not None]
    if dates:
        report.decide(f"These ids look like symbols that became dates: {listed(dates)}.")
    if not names:
        report.decide("No name tables are loaded, so ids stay as given.")
        return {}
    check_fit(ids, names, organism, file, unknown)
    ambiguous = [name for name, found in matches.items() if len(found) > 1]
    for what, kept in (("unknown", unknown), ("ambiguous", ambiguous)):
        report.count(f"{what} ids kept as given", len(kept))
        if kept:
            report.decide(f"These ids are {what}, and were kept as given: {listed(kept)}.")
    if any(found != names.candidates(name) for name, found in matches.items()):
        report.decide("Mouse genes were read as their human orthologues.")
    primary = {name: found[0] for name, found in matches.items() if len(found) == 1}
    spelled = Counter(primary.values())
    if aliases := [n for n, own in primary.items() if spelled[own] > 1 and names.is_alias(n)]:
        report.count("aliases of another id in the file, kept apart", len(aliases))
        report.decide(f"These are only aliases of another id, and stay apart: {listed(aliases)}.")
        for name in aliases:
            del primary[name]
    report.count("ids resolved to a primary id", sum(a != b for a, b in primary.items()))
    return primary


def check_fit(
    ids: Collection[str],
    names: Names,
    organism: str | None,
    file: str,
    unknown: list[str] | None = None,
) -> None:
    """Refuse a file whose ids mostly fit nothing. ``unknown`` saves looking them up again."""
    if unknown is None:
        unknown = [name for name in ids if not names.candidates(name)]
    pattern = primary_id_pattern(organism or names.organism)
    strangers = [name for name in unknown if not pattern.fullmatch(name)]
    if 2 * len(strangers) > len(ids):
        raise InputError(
            f"{len(strangers):,} of the {len(ids):,} ids in {file}, such as "
            f"{listed(strangers[:3])}, fit neither the name tables nor the organism. Load "
            f"{_missing_table(strangers)} with 'pathloom load names', or give another --organism."
        )


def _missing_table(ids: list[str]) -> str:
    for pattern, table in _TABLE_FOR:
        if 2 * sum(bool(re.fullmatch(pattern, name)) for name in ids) > len(ids):
            return table
    return "a name table that has them"
