"""SIGNOR's release: signed steps, complexes, small molecules, kinases and their sites."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.networks.listing import pubmed_ids
from pathloom.formats.signor.entities import Entities, read_groups
from pathloom.formats.signor.sites import kinase_regulons, site_rows, site_table
from pathloom.formats.tables import read_table
from pathloom.model.nodes import MEMBERSHIP
from pathloom.model.regulons import Regulons
from pathloom.model.statements import Statements, statement_table
from pathloom.names import Names
from pathloom.report import Report

_NEEDED = ("entitya", "typea", "ida", "entityb", "typeb", "idb", "effect", "mechanism")
_OPTIONAL = ("residue", "sequence", "pmid")
_ENDS = {"tail": "typea", "head": "typeb"}
_OF_EXPRESSION = "transcriptional|translation regulation|by expression|by repression"
# A complex with this many steps, all of them activating ubiquitinations, only hands ubiquitin on.
_FEWEST_TRANSFERS = 10


@dataclass(frozen=True, eq=False)
class Signor:
    """``sites`` has a row for each phosphosite: protein, site (such as T185), residue, position,
    window (15 residues around it, or blank) and effect, which is 1 if phosphorylation there
    activates its own protein, -1 if it inhibits it, and 0 if that is unknown or in doubt. In
    ``kinases``, a phosphatase has the weight -1.
    """

    statements: Statements
    kinases: Regulons
    sites: pd.DataFrame


def read_signor(
    path: PathLike,
    complexes: PathLike | None = None,
    families: PathLike | None = None,
    *,
    names: Names | None = None,
) -> Signor:
    """Read SIGNOR's table of relations, with its lists of the members of complexes and families.

    What is said of a family is said of each member. Drugs, RNAs, phenotypes, fusion proteins,
    metabolic conversions and other species' proteins are left out.

    Parameters
    ----------
    path
        A release, or any table in its columns.
    complexes, families
        The lists of members, from SIGNOR's download page or its API.
    names
        Name tables, which give primary ids and tell human proteins from others.
    """
    report = Report()
    rows = _read_rows(path)
    entities = Entities(rows, read_groups(complexes), read_groups(families), names or Names())
    kept = rows.assign(tail=entities.nodes_of(rows, "a"), head=entities.nodes_of(rows, "b"))
    kept = kept.explode("tail").explode("head").dropna(subset=["tail", "head"])
    report.count(
        "rows of drugs, RNAs, phenotypes or other species left out",
        len(rows) - kept.index.nunique(),
    )
    kept = kept.astype({"tail": str, "head": str}).reset_index(drop=True)
    kept = _without_transfers(kept, report)
    sites, steps = site_rows(kept), _steps(kept, report)
    if steps.empty:
        raise InputError(f"{read_table(path).name} has no signed step between known proteins.")
    formed = (kept[end][kept[kind] == "complex"] for end, kind in _ENDS.items())
    nodes = entities.describe(set(pd.concat([steps["tail"], steps["head"], *formed]).unique()))
    table = pd.concat([steps, _memberships(nodes)], ignore_index=True)
    return Signor(
        Statements(table, nodes, report), kinase_regulons(sites, nodes), site_table(sites)
    )


def _read_rows(path: PathLike) -> pd.DataFrame:
    table = read_table(path, known=_NEEDED)
    columns = {title: table.require(title) for title in _NEEDED}
    columns |= {title: at for title in _OPTIONAL if (at := table.find(title)) is not None}
    direct = table.find("direct")
    table.load([*columns.values(), direct])
    cells = {title: table.coded(at) for title, at in columns.items()}
    for title in ("typea", "typeb", "effect", "mechanism"):
        cells[title] = cells[title].map(str.lower)
    for title in ("ida", "idb", "sequence"):
        if title in cells:
            cells[title] = cells[title].map(str.upper)
    if "pmid" in cells:
        cells["pmid"] = pubmed_ids(cells["pmid"]).sub("^Other$", "")
    rows = pd.DataFrame({title: each.to_pandas() for title, each in cells.items()})
    rows = rows.reindex(columns=[*_NEEDED, *_OPTIONAL], fill_value="").astype(str)
    effect = rows["effect"].str
    return rows.assign(
        sign=effect.startswith("up").to_numpy(np.int8) - effect.startswith("down").to_numpy(),
        direct=True
        if direct is None
        else table.coded(direct).test(lambda cell: cell[:1].lower() in ("t", "y", "1")),
    )


def _without_transfers(rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    transfers = (rows["mechanism"] == "ubiquitination") & (rows["sign"] > 0)
    of_complex = transfers[rows["typea"] == "complex"].groupby(rows["tail"]).agg(["all", "size"])
    carriers = of_complex.index[of_complex["all"] & (of_complex["size"] >= _FEWEST_TRANSFERS)]
    unwanted = rows["tail"].isin(carriers) | rows["head"].isin(carriers)
    report.count("transfers of ubiquitin left out", unwanted.sum())
    return rows[~unwanted]


def _steps(rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    """A molecule takes part only if it acts on a protein, and only through proteins."""
    rows = rows[(rows["sign"] != 0) & (rows["tail"] != rows["head"])]
    acts, is_made = (rows[kind].isin(["smallmolecule", "chemical"]) for kind in _ENDS.values())
    metabolic = is_made & (acts | ~rows["head"].isin(rows["tail"][acts & ~is_made]))
    report.count("metabolic steps left out", metabolic.sum())
    rows = rows[~metabolic]
    return statement_table(
        tail=rows["tail"],
        head=rows["head"],
        sign=rows["sign"],
        evidence="SIGNOR",
        publications=rows["pmid"],
        mechanism=rows["mechanism"],
        direct=rows["direct"],
        transcriptional=(rows["mechanism"] + rows["effect"]).str.contains(_OF_EXPRESSION),
    )


def _memberships(nodes: pd.DataFrame) -> pd.DataFrame:
    complexes = nodes[nodes["members"] != ""]
    pairs = complexes.assign(member=complexes["members"].str.split("|")).explode("member")
    return statement_table(
        tail=pairs["member"].to_numpy(),
        head=pairs["id"].to_numpy(),
        sign=1,
        standing="member",
        evidence="SIGNOR",
        mechanism=MEMBERSHIP,
        direct=True,
    )
