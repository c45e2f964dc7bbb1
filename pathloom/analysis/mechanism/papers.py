"""The databases and papers behind a mechanism's edges."""

import numpy as np
import pandas as pd

from pathloom.methods.steps import steps_for
from pathloom.methods.steps.evidence import add_evidence
from pathloom.model.nodes import MEMBERSHIP
from pathloom.problem import Problem
from pathloom.result import Result


def add_papers(result: Result, known: Problem) -> None:
    """Give the edges their evidence. That of a regulon's pair is the regulon's own."""
    steps, edges = steps_for(known), result.edges
    network = steps.network
    tails, heads = (network.numbers(edges[end]) for end in ("tail", "head"))
    arcs = network.find_arcs(tails, heads)
    is_written = edges.get("transcriptional", pd.Series(False, edges.index)).to_numpy(bool)
    is_listed = is_written & ((arcs < 0) | ~network.transcriptional[arcs])
    is_part = ~is_written & (arcs < 0)
    arcs[is_part] = network.find_arcs(heads[is_part], tails[is_part])
    add_evidence(result, known, steps, np.maximum(arcs, 0))
    if "mechanism" not in edges:
        edges["mechanism"] = pd.array([""] * len(edges), str)
    edges.loc[is_part, "mechanism"] = MEMBERSHIP
    if known.regulons is not None and is_listed.any():
        table, pairs = known.regulons.table, edges.loc[is_listed, ["tail", "head"]]
        table = table[table["regulator"].isin(pairs["tail"])].set_index(["regulator", "target"])
        papers = table["references"].reindex(pd.MultiIndex.from_frame(pairs)).fillna("")
        edges.loc[is_listed, "publications"] = papers.array
        edges.loc[is_listed, ["stated_by", "evidence"]] = "regulons"
        edges.loc[is_listed, "mechanism"] = "transcriptional regulation"
        if "direct" in edges:
            edges.loc[is_listed, "direct"] = False
