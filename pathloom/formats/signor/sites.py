"""The phosphosites in SIGNOR's relations: who writes and erases each, and what it does."""

import numpy as np
import pandas as pd

from pathloom.model.regulons import Regulons
from pathloom.model.sites import centred, parse_sites

_CHANGES = {"phosphorylation": 1, "dephosphorylation": -1}


def site_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """The relations that add a phosphate to a known residue of a protein, or remove one."""
    # Another isoform numbers its residues otherwise.
    canonical = ~rows["idb"].str.contains(r"-(?:[2-9]|\d\d)$")
    rows = rows[rows["mechanism"].isin(_CHANGES) & (rows["typeb"] == "protein") & canonical]
    parsed = {text: parse_sites(text) for text in rows["residue"].unique().tolist()}
    sites = {text: s[0] for text, s in parsed.items() if len(s) == 1 and s[0].residue in "STY"}
    rows = rows[rows["residue"].isin(list(sites))]
    found = [sites[text] for text in rows["residue"].tolist()]
    sequences = zip(rows["sequence"].tolist(), found, strict=True)
    return rows.assign(
        residue=pd.array([site.residue for site in found], str),
        position=np.array([site.position for site in found], int),
        window=pd.array([centred(text, site.residue) for text, site in sequences], str),
        change=rows["mechanism"].map(_CHANGES).astype(int),
    )


def site_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Each site once. It has an effect if at least twice as many relations give it as deny it."""
    effect = rows["sign"] * rows["change"]
    sites = (
        rows.assign(protein=rows["head"], up=effect > 0, down=effect < 0)
        .sort_values("window", ascending=False)
        .groupby(["protein", "residue", "position"], as_index=False)
        .agg(window=("window", "first"), up=("up", "sum"), down=("down", "sum"))
    )
    sites.insert(1, "site", sites["residue"] + sites["position"].astype(str))
    up, down = sites.pop("up"), sites.pop("down")
    return sites.assign(effect=(up >= 2 * down).astype(np.int8) - (down >= 2 * up).astype(np.int8))


def kinase_regulons(rows: pd.DataFrame, nodes: pd.DataFrame) -> Regulons:
    """A complex's sites go to those of its members that are known to act so by themselves."""
    rows = rows[rows["direct"]]
    alone = rows[~rows["tail"].isin(nodes["id"])]
    members = nodes.set_index("id")["members"].str.split("|")
    joint = rows.assign(tail=rows["tail"].map(members)).explode("tail").dropna(subset="tail")
    enzymes = alone[["tail", "change"]].drop_duplicates()
    rows = pd.concat([alone, joint.astype({"tail": str}).merge(enzymes)], ignore_index=True)
    table = {
        "regulator": rows["tail"],
        "target": rows["head"] + "_" + rows["residue"] + rows["position"].astype(str),
        "weight": rows["change"],
        "references": rows["pmid"],
        "window": rows["window"],
    }
    return Regulons.from_table(pd.DataFrame(table))
