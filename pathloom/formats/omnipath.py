"""OmniPath's signed interactions as statements, with the disagreements among its sources."""

import numpy as np

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.networks.listing import pubmed_ids
from pathloom.formats.tables import read_table
from pathloom.formats.tables.coded import Coded
from pathloom.model.network import Mask
from pathloom.model.statements import Statements, statement_table
from pathloom.names import Names
from pathloom.report import Report

_NEEDED = ("source", "target", "is_stimulation", "is_inhibition")
_OPTIONAL = (
    *("consensus_direction", "consensus_stimulation", "consensus_inhibition"),
    *("sources", "references", "type"),
)


def read_omnipath(path: PathLike, *, names: Names | None = None) -> Statements:
    """Read the signed interactions between proteins, for ``build_signalling``.

    OmniPath lists a complex once for each combination of its members' families, and takes most
    of them from SIGNOR, so its complexes are left out.

    Parameters
    ----------
    path
        A table from OmniPath's web service or one of its clients.
    names
        Name tables, which give primary ids.
    """
    table, report = read_table(path, known=_NEEDED), Report()
    columns = {title: table.require(title) for title in _NEEDED}
    columns |= {title: at for title in _OPTIONAL if (at := table.find(title)) is not None}
    table.load(columns.values())

    def flag(title: str, absent: bool = False) -> Mask:
        return table.flags(columns[title]) if title in columns else np.full(len(table), absent)

    def cells(title: str) -> Coded:
        return table.coded(columns[title]) if title in columns else Coded.repeated("", len(table))

    up, down = flag("is_stimulation"), flag("is_inhibition")
    consensus = flag("consensus_stimulation").astype(np.int8) - flag("consensus_inhibition")
    tails, heads = (_proteins(table.ids(columns[end]), names) for end in _NEEDED[:2])
    known = ~tails.equals("") & ~heads.equals("")
    report.count("rows of complexes or unknown proteins left out", np.count_nonzero(~known))
    kept = known & (up | down)
    if not kept.any():
        raise InputError(f"{table.name} has no signed interaction between known proteins.")
    statements = statement_table(
        tail=tails[kept].to_pandas(),
        head=heads[kept].to_pandas(),
        sign=np.where(up & down, consensus, up.astype(np.int8) - down)[kept],
        standing="collected",
        evidence=cells("sources").map(_databases)[kept].to_pandas(),
        publications=pubmed_ids(cells("references"))[kept].to_pandas(),
        transcriptional=cells("type").map(str.lower).equals("transcriptional")[kept],
        contested=(up & down)[kept],
        reversed=~flag("consensus_direction", absent=True)[kept],
    )
    return Statements(statements, report=report)


def _proteins(cells: Coded, names: Names | None) -> Coded:
    """Primary ids, and a blank for whatever is not a protein."""
    labels = [each for each in cells.distinct() if not each.upper().startswith("COMPLEX:")]
    if not names:
        return cells.map(lambda cell: "" if cell.upper().startswith("COMPLEX:") else cell)
    found = {label: names.candidates(label) for label in labels}
    ids = {label: each[0] for label, each in found.items() if len(each) == 1}
    several = names.identify(label for label, each in found.items() if len(each) > 1)
    ids |= {label: protein for label, protein in several.items() if protein != label}
    return cells.map(lambda cell: ids.get(cell, ""))


def _databases(sources: str) -> str:
    """``HPRD_KEA`` is HPRD as KEA passes it on, and so no further database."""
    first_hand = {each.split("_")[0] for each in sources.split(";")} - {""}
    return "|".join(["OmniPath", *sorted(first_hand)])
