"""The databases and papers behind the steps that a result shows."""

import numpy as np
import pandas as pd

from pathloom.methods.steps import Steps
from pathloom.model.evidence import EVIDENCE_COLUMNS, evidence_of_arc, rows_of_arc
from pathloom.model.network import Ints
from pathloom.problem import Problem
from pathloom.result import Result


def add_evidence(result: Result, problem: Problem, steps: Steps, arcs: Ints | None = None) -> None:
    """Give the edges the columns stated_by, evidence and publications, each joined by ``|``.

    They also get mechanism and direct, if the signed network has them. ``arcs`` are the edges'
    numbers among the ``steps``, and by default those between their ends.
    """
    network, edges, signed = steps.network, result.edges, problem.signed_network
    if arcs is None:
        arcs = network.find_arcs(*(network.numbers(edges[end]) for end in ("tail", "head")))
    cells = [_cells(problem, steps, arc) for arc in arcs.tolist()]
    for place, column in enumerate(["stated_by", *EVIDENCE_COLUMNS]):
        edges[column] = pd.array(["|".join(each[place]) for each in cells], str)
    if signed is not None and signed.interactions is not None and "direct" in signed.interactions:
        mechanism, direct = (signed.interactions[name].array for name in ("mechanism", "direct"))
        rows = [rows_of_arc(signed, arc) for arc in steps.in_signed[arcs].tolist()]
        edges["mechanism"] = pd.array(
            ["|".join(mechanism[row] for row in own) for own in rows], str
        )
        edges["direct"] = np.array([any(direct[row] for row in own) for own in rows], bool)


def _cells(problem: Problem, steps: Steps, arc: int) -> list[dict[str, None]]:
    network, signed, own = steps.network, problem.signed_network, steps.in_signed[arc]
    ends = network.ids[[network.tails[arc], network.heads[arc]]]
    stated = {"interactome": evidence_of_arc(problem.network, *ends)}
    if signed is not None and own >= 0:
        ends = signed.ids[[signed.tails[own], signed.heads[own]]]
        stated["signed network"] = evidence_of_arc(signed, *ends)
    found: list[dict[str, None]] = [{}, {}, {}]
    for name, texts in stated.items():
        if texts is not None:
            for items, new in zip(found, [[name], *texts], strict=True):
                items.update(dict.fromkeys(new))
    return found
