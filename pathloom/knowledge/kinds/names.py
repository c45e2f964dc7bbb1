"""A name table. Proteins that are already stored take their symbols from it."""

from pathlib import Path
from typing import Any

from pathloom.formats.name_tables import read_name_table
from pathloom.formats.option_models import reading_model, reading_of
from pathloom.knowledge.content import Content, NamedOptions
from pathloom.knowledge.registry import DatasetKind
from pathloom.knowledge.sources import Source


class NamesOptions(NamedOptions, reading_model("names")):  # type: ignore[misc]
    supplement: bool = False
    """Only add names: where another table has a name too, that table decides."""


class NameTables(DatasetKind):
    """Tables of names, from UniProt, HGNC, STRING, SGD or MGI. Load these first."""

    name = "names"
    options = NamesOptions
    files = "each"

    def read(self, files: list[Path], options: NamesOptions, source: Source) -> Content:
        reading: dict[str, Any] = reading_of(options, "names") | {"supplement": options.supplement}
        table, report = read_name_table(files[0], options.organism, **reading)
        return Content({"names": table}, f"{len(table):,} names", report)
