"""What a format's module is given, and what it hands back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pathloom.errors import InputError, listed
from pathloom.formats.files import PathLike
from pathloom.formats.tables import Choice, Table, read_table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import MISSING, MISSING_IDS
from pathloom.formats.tables.rows import opening_text
from pathloom.model.network import Floats, Ints, Mask
from pathloom.names import Names
from pathloom.organisms import TAXA, organism_named
from pathloom.report import Report

# The sign of a row that states both activation and inhibition.
BOTH_SIGNS = 2


@dataclass
class Request:
    """What the user asked for, and the report on which a format records its decisions."""

    weights: str | None = None
    directed: bool | None = None
    names: Names = field(default_factory=Names)
    organism: str | None = None
    protein_dna: bool = False
    report: Report = field(default_factory=Report)
    # The columns that the user chose, by option.
    columns: dict[str, Choice] = field(default_factory=dict)
    by_pathway: bool = False


@dataclass
class Source:
    """A file to recognise and read. ``known`` holds the titles that any format's header has."""

    path: PathLike
    known: tuple[str, ...] = ()
    sheet: str | None = None
    header: bool | None = None

    @property
    def name(self) -> str:
        return Path(self.path).name

    @cached_property
    def opening(self) -> str:
        return opening_text(self.path)

    @cached_property
    def table(self) -> Table:
        return read_table(self.path, known=self.known, sheet=self.sheet, header=self.header)

    def account(self, report: Report) -> None:
        """Report what was decided in reading it as a table, and which columns were used."""
        if (table := vars(self).get("table")) is not None and table.touched:
            for decision in table.report.decisions:
                report.decide(decision)
            table.account(report, "as the format defines")


@dataclass
class Listing:
    """Interactions as a file lists them, a row each, before any is resolved, merged or dropped.

    ``directed`` is None where the file does not say. A weight is NaN where it is blank. Evidence
    and publications are joined by ``|``. ``left_out`` marks the rows to drop, by the reason.
    """

    tails: Coded
    heads: Coded
    directed: Mask | bool | None = None
    confidence: Floats | None = None
    cost: Floats | None = None
    evidence: Coded | None = None
    publications: Coded | None = None
    sign: Ints | None = None
    # Whether the file's way of writing an undirected interaction is two arcs of one weight.
    paired_arcs: bool = False
    left_out: dict[str, Mask] = field(default_factory=dict)
    # The pathways that each row belongs to, joined by ``|``.
    groups: Coded | None = None
    missing_ids: tuple[str, ...] = MISSING_IDS

    def kept(self, report: Report) -> Mask:
        """The rows that are not left out and have both ids. The others are counted."""
        keep = np.ones(len(self.tails), bool)
        missing = self.tails.is_in(self.missing_ids) | self.heads.is_in(self.missing_ids)
        for reason, rows in (self.left_out | {"rows with a missing id left out": missing}).items():
            report.count(reason, np.count_nonzero(keep & rows))
            keep &= ~rows
        return keep

    def leave_out(self, reason: str, rows: Mask) -> None:
        self.left_out[reason] = rows | self.left_out.get(reason, False)


@dataclass(frozen=True)
class NetworkFormat:
    """A module of this package that has a ``FORMAT`` is found by itself.

    Formats are asked whether they recognise a file by rising ``order``.
    """

    name: str
    description: str
    recognises: Callable[[Source], Any]
    read: Callable[[Source, Request], Listing]
    titles: tuple[str, ...] = ()
    order: int = 50


def pubmed_ids(cells: Coded) -> Coded:
    """Publications joined by ``|``, with PubMed ids bare: ``PUBMED:123;TRIP:45`` is ``123|45``."""

    def tidy(cell: str) -> str:
        items = (item.strip() for item in re.split(r"[|;,]", cell))
        kept = (item for item in items if item.lower() not in MISSING and "unassigned" not in item)
        return "|".join(re.sub(r"^[^:]+:(?=\d+$)", "", item) for item in kept)

    return cells.map(tidy)


def best_ids(names: Names, *choices: Coded) -> Coded:
    """For each row, the first choice that names one reviewed protein, one protein, or anything."""

    def merit(name: str) -> int:
        if name in MISSING_IDS:
            return 0
        found = names.candidates(name)
        return 2 + names.is_reviewed(found[0]) if len(found) == 1 else 1

    best, best_merit = choices[0], choices[0].lookup(merit)
    for choice in choices[1:]:
        merits = choice.lookup(merit)
        best, best_merit = best.where(best_merit >= merits, choice), np.maximum(best_merit, merits)
    return best


def other_species(taxa_a: Coded, taxa_b: Coded, request: Request, name: str) -> dict[str, Mask]:
    """The rows that join two species, and those within a species that was not asked for.

    Taxon ids are blank where unknown. With no organism given, the file's commonest is taken.
    """
    both = Coded.stacked(taxa_a, taxa_b).map(lambda t: organism_named(t) if t[:1].isdigit() else "")
    a, b = both.codes.reshape(2, -1)
    blank_a, blank_b = both.equals("").reshape(2, -1)
    crossing = (a != b) & ~blank_a & ~blank_b
    species = Coded(np.where(blank_a, b, a), both.texts)
    stated = ~species.equals("") & ~crossing
    if not stated.any():
        return {"cross-species rows left out": crossing}
    present = sorted(species[stated].distinct())
    wanted = request.organism or ""
    if wanted not in TAXA and not wanted.isdigit():
        wanted = max(present, key=lambda each: (species.equals(each) & stated).sum())
        if len(present) > 1:
            request.report.decide(f"Kept the commonest organism, {wanted}; --organism chooses.")
    elif wanted not in present:
        raise InputError(
            f"{name} has interactions of {listed(present)}, and none of {wanted}. "
            "Give the right --organism."
        )
    request.organism = request.organism or wanted
    return {
        "cross-species rows left out": crossing,
        "rows of other organisms left out": stated & ~species.equals(wanted),
    }
