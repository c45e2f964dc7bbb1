"""Tables of regulons: CollecTRI, DoRothEA, TRRUST, OmniPath, PhosphoSitePlus and plain ones."""

import numpy as np
import pandas as pd

from pathloom.errors import ChoiceError, InputError
from pathloom.formats.files import PathLike
from pathloom.formats.networks.listing import pubmed_ids
from pathloom.formats.tables import Table, read_table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import MISSING, is_number, sign_of
from pathloom.model.network import Floats, Mask
from pathloom.model.regulons import Regulons
from pathloom.model.sites import are_sites, centred, parse_sites
from pathloom.names import Names
from pathloom.names.loading import check_fit
from pathloom.organisms import organism_named

# Where a table has several of a role's titles, the first here wins.
_REGULATOR = (
    *("source_genesymbol", "enzyme_genesymbol", "regulator", "tf", "transcription factor"),
    *("kinase", "enzyme", "source"),
)
_TARGET = (
    *("target_genesymbol", "substrate_genesymbol", "sub_gene", "target", "target gene"),
    *("substrate", "gene"),
)
_SITE = ("sub_mod_rsd", "site", "phosphosite", "residue", "residue_type")
_POSITION = ("residue_offset", "position")
_SIGN = (
    *("mor", "mode of regulation", "sign", "effect", "regulation", "mode", "interaction"),
    *("modification", "weight"),
)
_REFERENCES = ("references", "pmid", "pmids", "pubmed", "publications")
_ENDS = ("regulator_column", "target_column")
_WINDOW = ("site_+/-7_aa", "sequence window", "window", "flanking sequence", "sequence")
_MODIFICATIONS = {"phosphorylation": 1, "dephosphorylation": -1}


def read_regulons(
    path: PathLike | pd.DataFrame,
    names: Names | None = None,
    *,
    regulator_column: str | None = None,
    target_column: str | None = None,
    site_column: str | None = None,
    sign_column: str | None = None,
    sheet: str | None = None,
    organism: str | None = None,
) -> Regulons:
    """Read which genes transcription factors control, or which sites kinases phosphorylate.

    Each row has a regulator, a target and a sign. A phosphosite is written ``MAPK1_T185``, or has
    its residue in a column of its own. Rows whose sign is unknown are left out and counted.

    Args:
        path: A table in a file, or a data frame.
        names: Name tables, to turn symbols into primary ids. Without them, names stay as given.
        regulator_column: The title or number, from 1, of the regulators' column.
        target_column: That of the target genes, substrates or phosphosites.
        site_column: That of the residues, such as ``T185``.
        sign_column: That of the signed weights, or of words such as activation and repression.
            ``"none"`` says that every regulator raises its targets, which kinases do by default.
        sheet: The sheet of a workbook.
        organism: Which rows to keep of a table that has several organisms; by default human.

    >>> read_regulons(pd.DataFrame({"kinase": ["MAP2K1"], "substrate": ["MAPK1"], "site": "T185"}))
    <Regulons: 1 regulators, 1 target sites, 1 pairs>

    The layout of source, target and weight is that of CollecTRI (Müller-Dott et al. 2023,
    Nucleic Acids Research 51:10934).
    """
    if isinstance(path, pd.DataFrame):
        table = Table.from_frame(path, "The data frame")
    else:
        table = read_table(path, sheet=sheet, known=(*_REGULATOR, *_TARGET, *_SITE, *_SIGN))
    table.asked = {"regulator_column": regulator_column, "target_column": target_column}
    table.asked |= {"site_column": site_column, "sign_column": sign_column}
    # PhosphoSitePlus has a kinase's everyday name under KINASE, and its symbol under GENE.
    regulator_titles = _REGULATOR if table.find("sub_gene") is None else ("gene",)
    regulator = _column(table, "regulator_column", regulator_titles)
    target = _column(table, "target_column", _TARGET)
    if regulator is None or target is None or regulator == target:
        role = "regulator" if regulator is None else "target"
        doubt = f"{table.name} does not say which column holds the {role}s of regulons."
        choices = table.header or map(str, range(1, table.width + 1))
        raise ChoiceError.asking(doubt, f"{role}_column", choices)
    if (kind := table.find("type")) is not None and "post_translational" in table.coded(kind):
        raise InputError(
            f"{table.name} has interactions between proteins, so it is a network and holds no "
            "regulons. Load it with 'pathloom load interactome'."
        )
    site = _column(table, "site_column", _SITE)
    regulators, targets = table.coded(regulator), table.coded(target)
    keep = ~regulators.test(_is_missing) & ~targets.test(_is_missing)
    table.report.count("rows with no regulator or no target left out", (~keep).sum())
    keep &= _of_organism(table, organism or (names.organism if names else None))
    table.report.decide(
        f"Read regulators from {table.title(regulator)} and targets from {table.title(target)}."
    )
    labels = targets.to_pandas()
    if site is not None:
        residues = _residues(table, site)
        labels, keep = labels + residues.to_pandas(), keep & ~residues.equals("")
    elif not are_sites(top := targets[:40].tolist()) and all(map(_site_label, top)):
        labels = targets.map(lambda cell: _site_label(cell) or cell).to_pandas()
    window = table.find(*_WINDOW) if are_sites(labels[keep][:200].tolist()) else None
    weights = None if sign_column == "none" else _weights(table, sign_column)
    cited, decided = table.find(*_REFERENCES), table.find("sign_decision")
    rows = pd.DataFrame(
        {
            "regulator": regulators.to_pandas(),
            "target": labels,
            "weight": 1.0 if weights is None else np.nan_to_num(weights),
            "references": "" if cited is None else _references(table.coded(cited)).to_pandas(),
            "assumed": False if decided is None else table.coded(decided).test(_is_default),
            "window": "" if window is None else table.coded(window).map(centred).to_pandas(),
        }
    )[keep]
    table.report.count("rows with no sign left out", (rows["weight"] == 0).sum())
    regulons = Regulons.from_table(rows[rows["weight"] != 0], table.report)
    if not len(regulons):
        raise InputError(f"{table.name} has no row with a regulator, a target and a sign.")
    if weights is None and sign_column is None and regulons.target_kind == "genes":
        raise InputError(
            f"{table.name} does not say whether a regulator raises or lowers its target. Give "
            "--sign-column, or --sign-column none if every regulator raises its targets."
        )
    if names:
        known = names
        check_fit(regulons.regulators, known, organism, table.name)
        regulons = regulons.renamed(lambda labels: known.identify(labels, report=table.report))
    table.report.count(
        "pairs whose sign is assumed", regulons.table.get("assumed", pd.Series()).sum()
    )
    table.report.count("regulators", len(regulons.regulators))
    table.report.count(f"target {regulons.target_kind}", regulons.table["target"].nunique())
    return regulons


def _column(table: Table, option: str, titles: tuple[str, ...]) -> int | None:
    # The symbol's column of a pair such as regulator_symbol and regulator_id.
    ends = ("", "symbol", "gene symbol", "gene", "name", "id") if option in _ENDS else ("",)
    titled = table.find(*(f"{title} {end}" for end in ends for title in titles))
    return table.choose(option, [] if titled is None else [table.columns[titled]])


def _site_label(cell: str) -> str:
    found = parse_sites(cell)
    return found[0].label if len(found) == 1 and found[0].protein else ""


def _is_default(decision: str) -> bool:
    """CollecTRI writes an activation where no paper gives the sign, or the factor's usual one."""
    return decision.lower() not in ("pmid", *MISSING)


def _is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def _of_organism(table: Table, organism: str | None) -> Mask:
    wanted, keep = organism_named(organism or "human"), np.ones(len(table), bool)
    for title in ("kin_organism", "sub_organism", "ncbi_tax_id", "ncbi_tax_id_target"):
        if (column := table.find(title)) is not None:
            keep &= table.coded(column).test(lambda cell: organism_named(cell) in ("", wanted))
    if not keep.any():
        raise InputError(f"{table.name} has no rows for {wanted}. Give the right --organism.")
    table.report.count("rows of other organisms left out", (~keep).sum())
    return keep


def _residues(table: Table, site: int) -> Coded:
    """What follows the protein in each site's label, such as ``_T185``."""

    def suffix(cell: str) -> str:
        return f"_{found[0].name}" if len(found := parse_sites(cell)) == 1 else ""

    cells = table.coded(site)
    if (position := table.find(*_POSITION)) is not None and not cells.test(suffix).any():
        cells = Coded.of(cells.to_numpy() + table.coded(position).sub(r"\.0$", "").to_numpy())
    suffixes = cells.map(suffix)
    unread = suffixes.equals("") & ~cells.equals("")
    table.refuse(unread, site, "is not a residue such as T185. Give --site-column.")
    table.report.decide(f"Read residues from {table.title(site)}.")
    table.report.count("rows with no residue left out", suffixes.equals("").sum())
    return suffixes


def _weights(table: Table, given: str | None) -> Floats | None:
    """Signed weights, with 0 or NaN where the sign is unknown; None if the table has no signs."""

    def flagged(prefix: str) -> Floats | None:
        up, down = table.find(f"{prefix}_stimulation"), table.find(f"{prefix}_inhibition")
        if up is None or down is None:
            return None
        return table.flags(up, False).astype(float) - table.flags(down, False)

    if given is None and (stated := flagged("is")) is not None:
        table.report.decide("Read signs from columns 'is_stimulation' and 'is_inhibition'.")
        consensus = flagged("consensus")
        return stated if consensus is None else np.where(stated == 0, consensus, stated)
    if (column := _column(table, "sign_column", _SIGN)) is None:
        return None
    table.report.decide(f"Read signs from {table.title(column)}.")
    cells = table.coded(column)
    if any(map(is_number, cells.distinct())):
        weights = table.numbers(column, "weight")
        table.refuse(np.isinf(weights), column, "is not finite. Correct this weight.")
        return weights
    minus = {"-": -1} if "+" in cells else {}
    return cells.lookup(lambda c: (_MODIFICATIONS | minus).get(c.lower()) or sign_of(c)).astype(
        float
    )


def _references(cells: Coded) -> Coded:
    return pubmed_ids(cells.sub(r"^(\d+)\.0$", r"\1")).map(
        lambda cell: "|".join(sorted(set(cell.split("|"))))
    )
