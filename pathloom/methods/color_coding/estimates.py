"""Lower bounds on the key of the rest of a path: the h of A*."""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.methods.color_coding.keys import (
    COST,
    DEAREST,
    HEAD,
    ITEM,
    NEVER,
    TIE,
    Arcs,
    Key,
    key_at,
    lesser,
    plus,
    precedes,
)
from pathloom.methods.color_coding.rules import REFUSED, Rules
from pathloom.model.network import Ints

# After COST and TIE, an estimate has the protein that its walk goes to, and the key of the best
# walk that goes to another.
NEXT, OTHER_COST, OTHER_TIE = 2, 3, 4
COLUMNS = 5
NOWHERE = -1


class Estimates(NamedTuple):
    # By steps left, state and protein.
    table: Ints
    # By steps left and state: the least estimate of any protein that can be stepped to.
    floors: Ints
    # The arcs examined in making them.
    work: int


def table_bytes(rules: Rules, length: int) -> int:
    return length * rules.after.size * COLUMNS * 8


def walk_estimates(arcs: Arcs, rules: Rules, length: int) -> Estimates:
    """The cheapest walk of each length to a target that never turns straight back.

    It takes O(length * states * arcs) time.
    """
    table = np.empty((length, *rules.after.shape, COLUMNS), np.int64)
    floors = np.empty((length, len(rules.after), 2), np.int64)
    return Estimates(table, floors, _fill_walks(arcs, rules, table, floors))


def least_cost_estimates(arcs: Arcs, rules: Rules, length: int) -> Estimates:
    """The paper's estimate: the steps left times the least cost of any arc."""
    rest = np.arange(length) * arcs.rows[:, COST].min(initial=DEAREST // length)
    table = np.zeros((length, *rules.after.shape, COLUMNS), np.int64)
    table[..., COST] = rest[:, None, None]
    table[0, ~rules.ends, COST] = NEVER
    table[1:, ~rules.goes_on, COST] = NEVER
    table[..., NEXT] = NOWHERE
    floors = np.zeros((length, len(rules.after), 2), np.int64)
    floors[..., COST] = rest[:, None]
    return Estimates(table, floors, 0)


def withheld(estimates: Estimates, length: int, pretraversed: int) -> Estimates:
    """Estimates that prune nothing among the first ``pretraversed`` proteins of a path."""
    if not pretraversed:
        return estimates
    table, floors = estimates.table[:length].copy(), estimates.floors[:length].copy()
    early = slice(max(length - pretraversed, 1), length)
    table[early, ..., COST] = table[early, ..., OTHER_COST] = floors[early, :, COST] = -DEAREST
    return Estimates(table, floors, estimates.work)


def origins(estimates: Estimates, rules: Rules, length: int) -> Ints:
    """Rows of key and protein for where a path can start, cheapest first."""
    proteins = np.flatnonzero(rules.first != REFUSED)
    rows = estimates.table[length - 1, rules.first[proteins], proteins]
    rows[:, ITEM] = proteins
    return rows.take(np.argsort(rows[:, COST]), axis=0)


@kernel
def estimate(table: Ints, left: int, state: int, protein: int, previous: int) -> Key:
    """For a path that came to ``protein`` from ``previous`` and has ``left`` steps to go."""
    column = OTHER_COST if table[left, state, protein, NEXT] == previous else COST
    return table[left, state, protein, column], table[left, state, protein, column + 1]


@kernel
def _fill_walks(arcs: Arcs, rules: Rules, table: Ints, floors: Ints) -> int:
    start, rows, _ = arcs
    _, after, goes_on, ends = rules
    states, proteins = after.shape
    work = table.size // COLUMNS
    for left in range(len(table)):
        for state in range(states):
            for protein in range(proteins):
                best = other = (NEVER, 0)
                following = NOWHERE
                if left == 0:
                    if ends[state, protein]:
                        best = (0, 0)
                elif goes_on[state, protein]:
                    floor = key_at(floors[left - 1], state)
                    for arc in range(start[protein], start[protein + 1]):
                        step, head = key_at(rows, arc), rows[arc, HEAD]
                        if not precedes(plus(step, floor), other):
                            break
                        work += 1
                        reached = after[state, head]
                        if reached == REFUSED:
                            continue
                        key = plus(step, estimate(table, left - 1, reached, head, protein))
                        if precedes(key, best):
                            best, other, following = key, best, head
                        else:
                            other = lesser(key, other)
                table[left, state, protein, COST], table[left, state, protein, TIE] = best
                table[left, state, protein, NEXT] = following
                table[left, state, protein, OTHER_COST] = other[0]
                table[left, state, protein, OTHER_TIE] = other[1]
        for state in range(states):
            floor = (NEVER, 0)
            for protein in range(proteins):
                reached = after[state, protein]
                if reached != REFUSED:
                    floor = lesser(floor, estimate(table, left, reached, protein, protein))
            floors[left, state, COST], floors[left, state, TIE] = floor
    return work
