"""Why an answer leaves a target without the state that was measured."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from pathloom.methods.causal.states import ROOT, Question, node_of, state_arcs
from pathloom.model.network import Ints

REASONS = {
    "absent": "The signed network does not have it.",
    "no route": "No signed route leads to it from a source.",
    "wrong sign": "Every route from a source would move it the other way.",
    "contradicted": "The mechanism has it in the opposite state.",
    "conflict": "Its shortest route needs the protein that it goes through in the opposite state.",
    "too costly": "Every route to it is too long or too weak for what it would explain.",
    "not expressed": "The cells do not express it, so its targets answer to something else.",
    "shared targets": "Its score comes from targets that it shares with a stronger regulator.",
    "no cause": "No cause stands out from which a route could start.",
}
# A route is sought first for the fewest conflicts, then for the fewest arcs.
CONFLICT = 2.0**20


class Unexplained(NamedTuple):
    protein: int
    reason: str
    # For a conflict, the protein that would need both states; else -1.
    through: int = -1


def unexplained(question: Question, state: Ints) -> list[Unexplained]:
    """The targets whose state is not the sign of their value, the largest value first."""
    wanted = np.sign(question.values).astype(np.int64)
    missed = np.flatnonzero((wanted != 0) & (state != wanted))
    if not len(missed):
        return []
    missed = missed[np.argsort(-np.abs(question.values[missed]), kind="stable")]
    tails, heads, _ = state_arcs(question)
    is_member = np.zeros(4 * len(state) + 2, bool)
    is_member[node_of(np.flatnonzero(state), state[state != 0])] = True
    lengths = np.where(is_member[heads], 1 / CONFLICT, np.where(is_member[heads ^ 1], CONFLICT, 1))
    matrix = csr_array((lengths, (tails, heads)), (len(is_member),) * 2)
    _, parents = dijkstra(matrix, indices=ROOT, return_predecessors=True)

    found = []
    for protein, node in zip(missed.tolist(), node_of(missed, wanted[missed]), strict=True):
        if state[protein]:
            found.append(Unexplained(protein, "contradicted"))
        elif parents[node] < 0:
            found.append(
                Unexplained(protein, "no route" if parents[node ^ 1] < 0 else "wrong sign")
            )
        elif (through := _conflict(node, parents, is_member)) >= 0:
            found.append(Unexplained(protein, "conflict", through))
        else:
            found.append(Unexplained(protein, "too costly"))
    return found


def reasons_table(rows: list[tuple[str, float, str, str]]) -> pd.DataFrame:
    columns = {"protein": str, "value": float, "reason": str, "through": str}
    table = pd.DataFrame(rows, columns=list(columns)).astype(columns)
    return table.assign(explanation=table["reason"].map(REASONS).astype(str))


def _conflict(node: int, parents: Ints, is_member: np.ndarray) -> int:
    """The last protein on the route to a node that would have to be both up and down."""
    route = set()
    while node != ROOT:
        if is_member[node ^ 1] or node ^ 1 in route:
            return int(node // 2 - 1)
        route.add(node)
        node = parents[node]
    return -1
