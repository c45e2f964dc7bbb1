"""Tables of compounds and their targets: Guide to Pharmacology's interactions, and plain ones."""

import html
import re

import numpy as np
import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import PathLike
from pathloom.formats.networks.listing import pubmed_ids
from pathloom.formats.tables import Table, read_table
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.marks import MISSING, sign_of
from pathloom.model.compounds import Compounds
from pathloom.model.network import Floats, Ints, Mask
from pathloom.names import Names
from pathloom.organisms import organism_named

# Where a table has several of a role's titles, the first here wins.
_COMPOUND = ("ligand", "compound", "drug")
_TARGET = ("target uniprot id", "target_uniprot", "target gene symbol", "target", "protein", "gene")
_ACTION = ("action", "gtp_action_set", "effect")
_TYPE = ("type", "gtp_type_set")
_AFFINITIES = ("affinity median", "gtp_affinity_median_set", "affinity high", "affinity low")
GREATEST_AFFINITY = 20
_LOWERS = re.compile(r"inhibit|antagonist|inverse agonist|blocker|negative", re.I)
_RAISES = re.compile(r"agonist|\bactivat|positive|potentiat", re.I)
# A name that starts with an isotope, such as [3H], is a tracer for binding assays.
_TRACER = re.compile(r"\[\d{1,3}m?[A-Z][a-z]?[\],]")


def read_compounds(
    path: PathLike | pd.DataFrame,
    names: Names | None = None,
    *,
    compound_column: str | None = None,
    target_column: str | None = None,
    sign_column: str | None = None,
    sheet: str | None = None,
    organism: str | None = None,
) -> Compounds:
    """Read which proteins compounds inhibit or activate.

    The file is Guide to Pharmacology's ``interactions.csv`` (Harding et al. 2024, Nucleic Acids
    Research 52:D1438), or any table of compound, target and action. A target of several subunits
    counts for each. Radioactive tracers are left out.

    Parameters
    ----------
    path
        A table in a file, or a data frame.
    names
        Name tables, to turn targets into primary ids and leave out those of other organisms.
    compound_column, target_column, sign_column
        The title or number, from 1, of the column of compounds, of targets, and of actions such
        as inhibitor or agonist.
    sheet
        The sheet of a workbook.
    organism
        Which rows to keep of a table that has several organisms; by default human.

    Examples
    --------
    >>> pairs = {"compound": ["trametinib"], "target": "MAP2K1|MAP2K2", "action": "inhibitor"}
    >>> read_compounds(pd.DataFrame(pairs))
    <Compounds: 1 compounds, 2 targets, 2 pairs>
    """
    if isinstance(path, pd.DataFrame):
        table = Table.from_frame(path, "The data frame")
    else:
        table = read_table(path, sheet=sheet, known=(*_COMPOUND, *_TARGET, *_ACTION, *_TYPE))
    table.asked = {"compound_column": compound_column, "target_column": target_column}
    table.asked["sign_column"] = sign_column
    compound = _column(table, "compound_column", _COMPOUND, "compounds")
    target = _column(table, "target_column", _TARGET, "targets")
    action = _column(table, "sign_column", (*_ACTION, *_TYPE), "actions, such as inhibitor")
    rows = pd.DataFrame(
        {
            "compound": table.ids(compound).map(_plain).to_pandas(),
            "target": _targets(table, target).to_pandas(),
            "effect": _effects(table, action),
            "affinity": _affinities(table),
            "selective": _says(table, "selective", "selectivity", "gtp_selectivity_set"),
            "primary": _says(table, "true", "primary target", "gtp_primary_target_set"),
            "type": _cells(table, "ligand type").to_pandas(),
            "references": pubmed_ids(_cells(table, "pubmed id", "gtp_pubmed_ids")).to_pandas(),
        }
    )
    wanted = organism_named(organism or (names.organism if names else None) or "human")
    species = _cells(table, "target species")
    for what, dropped in {
        "rows with no compound or no target": (rows["compound"] == "") | (rows["target"] == ""),
        "rows of other organisms": species.test(lambda c: organism_named(c) not in ("", wanted)),
        "radioactive tracers' rows": rows["compound"].str.contains(_TRACER),
    }.items():
        dropped = np.asarray(dropped)[rows.index]
        table.report.count(f"{what} left out", dropped.sum())
        rows = rows[~dropped]
    rows = rows.assign(target=rows["target"].str.split("|")).explode("target")
    if names:
        labels = rows["target"].unique().tolist()
        ids = names.identify(label for label in labels if names.candidates(label))
        known = rows["target"].isin(ids)
        table.report.count("rows whose target the name tables lack left out", (~known).sum())
        rows = rows[known].assign(target=lambda kept: kept["target"].map(ids))
    if not rows["effect"].any():
        raise InputError(
            f"{table.name} has no row in which a compound inhibits or activates a known protein. "
            "Check --target-column, --sign-column and --organism."
        )
    table.account(table.report, "details")
    compounds = Compounds.from_table(rows, table.report)
    table.report.count("pairs with no known effect", (compounds.table["effect"] == 0).sum())
    table.report.count("compounds", compounds.table["compound"].nunique())
    table.report.count("targets", compounds.table["target"].nunique())
    return compounds


def _column(table: Table, option: str, titles: tuple[str, ...], holds: str) -> int:
    titled = table.find(*titles)
    column = table.choose(option, [] if titled is None else [table.columns[titled]])
    if column is None:
        raise table.unsure(option, f"does not say which column holds the {holds}")
    return column


def _cells(table: Table, *titles: str) -> Coded:
    """The column under one of these titles, or blanks."""
    column = table.find(*titles)
    return Coded.repeated("", len(table)) if column is None else table.ids(column)


def _plain(name: str) -> str:
    return html.unescape(re.sub(r"</?(su[bp]|i|b|small|em)>", "", name, flags=re.I))


def _targets(table: Table, column: int) -> Coded:
    """An antibody against a cytokine has its target in a column of its own."""
    targets = table.ids(column)
    return targets.where(~targets.equals(""), _cells(table, "target ligand uniprot id"))


def _effects(table: Table, action: int) -> Ints:
    def effect(cell: str) -> int:
        signs = {
            -1 if _LOWERS.search(word) else 1 if _RAISES.search(word) else sign_of(word)
            for word in cell.split("|")
        }
        return sum(signs)

    stated = table.coded(action).lookup(effect)
    return np.where(stated != 0, stated, _cells(table, *_TYPE).lookup(effect))


def _affinities(table: Table) -> Floats:
    """The median, or else the middle of the range. A cell may list several measurements."""
    measured = [pd.Series(np.nan, range(len(table)))]
    for column in (at for at in map(table.find, _AFFINITIES) if at is not None):
        cells = pd.Series(table.text(column), dtype=str).str.split("|").explode()
        numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
        is_bad = ~numbers.between(0, GREATEST_AFFINITY) & ~cells.str.lower().isin(MISSING)
        fault = "is not an affinity on a logarithmic scale, such as a pKi of 8.5. Correct it."
        table.refuse(is_bad.groupby(level=0).any().to_numpy(), column, fault)
        measured.append(numbers.astype(float))
    return pd.concat(measured).groupby(level=0).median().round(2).to_numpy(float)


def _says(table: Table, word: str, *titles: str) -> Mask:
    return _cells(table, *titles).test(lambda cell: word in cell.lower().split("|"))
