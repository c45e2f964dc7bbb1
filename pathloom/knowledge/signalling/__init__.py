"""One signed network from the statements of several sources."""

from itertools import pairwise

import numpy as np
import pandas as pd

from pathloom.knowledge.signalling.signs import judge_signs
from pathloom.model.network import Floats, Ints, Network, cost_of
from pathloom.model.regulons import Regulons
from pathloom.model.statements import Statements, statement_table
from pathloom.names import Names
from pathloom.report import Report

# What each adds to an arc's support, of which 1 is a curator's reading of one paper.
INDIRECT, PUBLICATIONS, DATABASES = 0.25, 0.25, 0.15


def build_signalling(
    *sources: Statements | Network, regulons: Regulons | None = None, names: Names | None = None
) -> Network:
    """A network with one arc for each ordered pair, whose sign is the best judgement of all.

    Its ``interactions`` have a row for each arc. ``confidence`` is the weight of evidence, which
    is 0.5 for one curated paper and under 0.1 for one database that cites none. ``evidence``
    (the databases), ``publications`` and ``mechanism`` are joined by ``|``. ``direct`` says that
    a curator found the step direct, ``disputed`` that its sign is in real doubt, and
    ``transcriptional`` that it changes how much of the head is made. Complexes and small molecules
    are described in its ``nodes``, and each member has an arc to its complex.

    Parameters
    ----------
    *sources
        What ``read_signor`` (its ``statements``) and ``read_omnipath`` give, and any signed
        networks of the lab's own, whose arcs count as curated.
    regulons
        Transcription factors' targets. An arc that is among them, and that no curator describes
        otherwise, is marked as transcriptional.
    names
        The name tables with which the sources were read.

    Examples
    --------
    >>> ours = Network.from_arcs([("CSK", "FYN", 1, -1), ("FYN", "VAV1", 1, 1)])
    >>> theirs = Network.from_arcs([("CSK", "FYN", 1, 1)])
    >>> build_signalling(ours, theirs).interactions[["tail", "head", "disputed"]]
      tail  head  disputed
    0  CSK   FYN      True
    1  FYN  VAV1     False
    """
    stated = [statements_of(each) if isinstance(each, Network) else each for each in sources]
    nodes = pd.concat([each.nodes for each in stated]).drop_duplicates("id")
    rows = pd.concat([each.table for each in stated], ignore_index=True)
    rows = rows[rows["tail"] != rows["head"]]
    rows = _only_the_best_kind(rows.assign(arc=rows.groupby(["tail", "head"]).ngroup()))
    rows = rows.sort_values("arc", ignore_index=True)
    table = rows.drop_duplicates("arc")[["tail", "head"]].reset_index(drop=True)
    table = table.join(judge_signs(table, rows, nodes, names.symbols if names else {}))
    arcs = rows["arc"].to_numpy()
    for column in ("evidence", "publications", "mechanism"):
        table[column] = _united(rows[column].tolist(), arcs, len(table))
    table["direct"] = rows.groupby("arc")["direct"].any()
    table["transcriptional"] = _transcriptional(table, rows, regulons)
    table["confidence"] = _weights(table, rows)

    report = Report()
    for each in stated:
        for what, number in each.report.counts.items():
            report.count(what, number)
    report.count(
        "arcs left out since most sources give the other direction", table["wrong_way"].sum()
    )
    table = table[~table.pop("wrong_way")].reset_index(drop=True)
    table = table.assign(cost=cost_of(table["confidence"].to_numpy()), directed=True)
    report.count("arcs with a disputed sign", table["disputed"].sum())
    report.count("transcriptional arcs", table["transcriptional"].sum())
    nodes = nodes.sort_values("id", ignore_index=True)
    return Network.from_table(table, interactions=table, nodes=nodes, names=names, report=report)


def statements_of(network: Network, name: str = "") -> Statements:
    """A signed network's arcs as curated statements. ``name`` joins the evidence for each."""
    table = network.interactions
    if table is None:
        arcs, signs = network.signed_arcs
        ends = {"tail": network.ids[network.tails[arcs]], "head": network.ids[network.heads[arcs]]}
        table = pd.DataFrame(ends).assign(sign=signs, directed=network.directed[arcs])
    table = table[(table["sign"] != 0) & table["directed"]]
    given = table.columns.intersection(["tail", "head", "sign", "evidence", "publications"])
    rows = statement_table(**{column: table[column] for column in given}, direct=True)
    return Statements(rows.assign(evidence=(name + "|" + rows["evidence"]).str.strip("|")))


def _only_the_best_kind(rows: pd.DataFrame) -> pd.DataFrame:
    """An arc is one step. What acts on a protein may also change its gene, or join its complex."""
    is_collected = rows["standing"] == "collected"
    kind = 2 * (rows["standing"] == "member") + rows["transcriptional"]
    best = kind.where(~is_collected).groupby(rows["arc"]).transform("min")
    return rows[is_collected | (kind == best)]


def _transcriptional(
    table: pd.DataFrame, rows: pd.DataFrame, regulons: Regulons | None
) -> "pd.Series[bool]":
    marked = rows.groupby("arc")["transcriptional"]
    curated = rows[rows["standing"] != "collected"].groupby("arc")["transcriptional"].any()
    likely = marked.all()
    if regulons is not None:
        known = pd.MultiIndex.from_frame(regulons.table[["regulator", "target"]])
        # Regulons also list what acts on a factor, so the tail must not be known for such steps.
        steps = rows[rows["standing"] == "curated"]
        share = table["tail"].map(steps.groupby("tail")["transcriptional"].mean())
        likely |= pd.MultiIndex.from_frame(table[["tail", "head"]]).isin(known) & ~(share < 0.25)
    likely[curated.index] = curated
    return likely


def _weights(table: pd.DataFrame, rows: pd.DataFrame) -> Floats:
    read = np.where(rows["direct"], 1, INDIRECT**2) * (rows["standing"] != "collected")
    cited, listed = (table[column].str.count(r"[^|]+") for column in ("publications", "evidence"))
    support = np.sqrt(np.bincount(rows["arc"], read))
    support += PUBLICATIONS * np.log1p(cited) + DATABASES * np.log(listed.clip(lower=1))
    return np.round(1 - 0.5 ** np.maximum(support, 0.1), 4)


def _united(cells: list[str], arcs: Ints, count: int) -> pd.Series:
    """For each arc, the distinct items of its rows, which stand together."""
    starts = np.searchsorted(arcs, np.arange(count + 1)).tolist()
    joined = ("|".join(cells[start:end]) for start, end in pairwise(starts))
    return pd.Series(["|".join(sorted({*text.split("|")} - {""})) for text in joined], dtype=str)
